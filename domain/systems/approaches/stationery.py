"""Western Approaches on paper: a card for each vessel."""

from collections.abc import Iterator

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import COMPASS, Arc
from decklog.domain.printouts import BoxTrack, CardGroup, RecordCard, Section, Stationery, TickBox
from decklog.domain.system import AnySystem
from decklog.domain.systems.approaches import damage, reference
from decklog.domain.systems.approaches.scenario import AXIS, SIDES, Class, Listing
from decklog.domain.systems.approaches.state import (
    ASDIC,
    EAST,
    THROWER,
    Harm,
    State,
    Vessel,
    launch,
    square_name,
    top_speed,
)
from decklog.domain.words import listed

_KEY = "Under a harm box is her top speed once it is crossed. Cross off what is knocked out."
_HARMS = {Harm.SOUND: 0, Harm.DAMAGED: 1, Harm.WRECKED: 2, Harm.SINKING: 4}
"""The boxes crossed. The third is for a Damaged result on a ship that is Wrecked."""


class ApproachesStationery(Stationery):
    credit = (
        "Unmarked rules are from “Western Approaches”, amendments to Panzer Eight’s WW2 Coastal "
        "Wargame Rules."
    )

    def charts(self, system: AnySystem, view: State) -> Iterator[CardGroup]:
        for side, title in zip(SIDES, ("The convoy", "The attackers"), strict=True):
            listings = (listing for listing in view.scenario.vessels if listing.side == side)
            ranked = sorted(listings, key=lambda listing: view.class_of(listing).cargo > 0)
            yield CardGroup(title, [_chart(listing, view) for listing in ranked], _KEY)

    def reference(self, system: AnySystem, view: State) -> Iterator[Section]:
        return reference.sections(view)


def _chart(listing: Listing, state: State) -> RecordCard:
    kind, seen = state.class_of(listing), listing not in state.unseen()
    vessel = state[listing.name] if seen else launch(listing, Point(0, 0), EAST, state.scenario)
    damaged, wrecked = (top_speed(vessel.but(harm=h, markers=0), kind) for h in damage.KNOCK_OUTS)
    harm = _HARMS[vessel.harm] + (vessel.weakened and vessel.harm is Harm.WRECKED)
    harms = (f"Damaged\n{damaged}", f"Wrecked\n{wrecked}", f"+ Dam.\n{wrecked}", "Sinking\n0")
    particulars = (
        listing.type.capitalize(),
        f"speed {kind.speed}",
        f"defence {kind.defence}",
        *[f"torpedo attack {kind.torpedo_attack}"] * bool(kind.tubes),
        *["starts Damaged"] * listing.damaged,
    )
    gone = ("across" if kind.cargo else "gone") * vessel.gone
    return RecordCard(
        listing.name,
        particulars,
        (BoxTrack.of("Harm", harms, harm, grave=1), _tubes(vessel, kind)),
        tuple(_fittings(vessel, kind, state)),
        _whereabouts(vessel, state, seen=seen),
        "sinking" if vessel.harm is Harm.SINKING else gone,
    )


def _tubes(vessel: Vessel, kind: Class) -> BoxTrack:
    """In each arc, the last boxes are the torpedoes that she still has."""
    boxes = (
        TickBox(
            arc.replace("starboard", "stbd"), kind.tubes[i:].count(arc) > vessel.tubes.count(arc)
        )
        for i, arc in enumerate(kind.tubes)
    )
    return BoxTrack("Tubes", tuple(boxes))


def _fittings(vessel: Vessel, kind: Class, state: State) -> Iterator[TickBox]:
    for name, mount in damage.mounts(vessel, state).items():
        gun = state.scenario.guns[mount.gun]
        blind = listed((arc for arc in Arc if arc not in mount.arcs), "or")
        caption = f"{name}: range {gun.range}, attack {gun.attack}" + f", not {blind}" * bool(blind)
        yield TickBox(
            caption, name in vessel.knocked_out or (gun.light and _HARMS[vessel.harm] > 1)
        )
    if kind.asdic:
        yield TickBox(ASDIC, ASDIC in vessel.knocked_out)
    if kind.depth_charges:
        yield TickBox("Depth charges", THROWER in vessel.knocked_out)
    if kind.submarine:
        yield TickBox("Crew broken", vessel.broken)


def _whereabouts(vessel: Vessel, state: State, *, seen: bool) -> dict[str, str]:
    placed = seen and not vessel.gone
    blanks = {
        "Square": f"{square_name(vessel.at)} {COMPASS[vessel.heading // 45]}" * placed,
        "Speed": (str(vessel.speed) + ", evading" * vessel.evading) * placed,
    }
    hidden = next((each for each in state.hidden if each.vessel == vessel.name), None)
    if vessel.side == AXIS:
        blanks["Card"] = hidden.card + ", submerged" * hidden.submerged if hidden else ""
    if state.class_of(vessel).submarine:
        blanks["Markers"] = str(vessel.markers or "")
    return blanks
