"""The record sheets as one side knows them, on the screen and as cards to print."""

from collections.abc import Iterator

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import Arc
from decklog.domain.map_input import UnitCard
from decklog.domain.printouts import BoxTrack, CardGroup, RecordCard, TickBox
from decklog.domain.scene import Sheet
from decklog.domain.systems.approaches.model import (
    ASDIC,
    EAST,
    THROWER,
    Harm,
    Hidden,
    State,
    Vessel,
    direction_of,
    square_name,
    top_speed,
    under_way,
)
from decklog.domain.systems.approaches.rules import damage, seeing
from decklog.domain.systems.approaches.scenario import AXIS, SIDES, Class, Listing
from decklog.domain.words import commas, counted, listed

_COLUMNS = ("Name", "Class", "Square", "Heading", "Speed", "State", "Torpedoes", "Knocked out")
_KEY = "Under a harm box is her top speed once it is crossed. Cross off what is knocked out."
_HARMS = {Harm.SOUND: 0, Harm.DAMAGED: 1, Harm.WRECKED: 2, Harm.SINKING: 4}
"""The boxes crossed. The third is for a Damaged result on a ship that is Wrecked."""


def sheets(view: State) -> Iterator[Sheet]:
    for side, title in zip(SIDES, ("The convoy", "Attackers seen"), strict=True):
        if rows := tuple(_row(vessel, view) for vessel in view.units_of(side)):
            yield Sheet(title, _COLUMNS, rows)
    under = {hidden.card: _with_depth(hidden.vessel, hidden) for hidden in view.hidden}
    if rows := tuple(
        (c.letter, square_name(c.at), "nothing" if c.blank else "", under.get(c.letter, ""))
        for c in view.cards
    ):
        yield Sheet("Sea cards", ("Card", "Square", "Has shown", "Under it"), rows)


def _with_depth(text: str, hidden: Hidden) -> str:
    return f"{text}, submerged" if hidden.submerged else text


def _departure(vessel: Vessel, state: State) -> str:
    if not vessel.gone:
        return ""
    return "across" if state.class_of(vessel).cargo else "gone"


def _row(vessel: Vessel, state: State) -> tuple[str, ...]:
    notes = (
        vessel.harm is not Harm.SOUND and vessel.harm,
        vessel.evading and "evading",
        vessel.markers and vessel.depth,
        vessel.broken and "crew broken",
        _departure(vessel, state),
    )
    place = (square_name(vessel.at), direction_of(vessel.heading), str(vessel.speed))
    if vessel.gone:
        place = ("", "", "")
    tubes = ", ".join(f"{vessel.tubes.count(arc)} {arc}" for arc in dict.fromkeys(vessel.tubes))
    return vessel.name, vessel.type, *place, commas(notes), tubes, listed(vessel.knocked_out)


def unit_cards(view: State) -> Iterator[tuple[str, UnitCard]]:
    """What is known of each vessel and sea card on the map, under its name there."""
    yield from ((vessel.name, _unit_card(vessel, view)) for vessel in view.vessels)
    for hidden in view.hidden:
        where = ("Hidden", f"under card {hidden.card}")
        yield hidden.vessel, [where, *_unit_card(seeing.uncovered(hidden, view), view)]
    for card in view.cards:
        seen = "nothing on the surface" if card.blank else "not yet"
        rows = [("Square", square_name(card.at)), ("Spotted", seen)]
        if under := view.under(card.letter):
            rows.append(("Under it", _with_depth(under.vessel, under)))
        yield card.map_name, rows


def _unit_card(vessel: Vessel, state: State) -> UnitCard:
    row, kind = dict(zip(_COLUMNS, _row(vessel, state), strict=True)), state.class_of(vessel)
    row["Square"] = row["Square"] and f"{row['Square']}, heading {row['Heading']}"
    if row["Speed"] and (top := top_speed(vessel, kind)):
        row["Speed"] += f" of {top}"
    guns = damage.mounts(vessel, state).items()
    row |= {
        "Defence": str(kind.defence),
        "Cargo": counted(kind.cargo, "point") if kind.cargo else "",
        "Guns": commas(f"{name} (range {state.scenario.guns[m.gun].range})" for name, m in guns),
        "Hunts with": commas((kind.asdic and ASDIC, kind.depth_charges and "depth charges")),
    }
    return [(key, text) for key, text in row.items() if text and key not in ("Name", "Heading")]


def cards(view: State) -> Iterator[CardGroup]:
    for side, title in zip(SIDES, ("The convoy", "The attackers"), strict=True):
        listings = (listing for listing in view.scenario.vessels if listing.side == side)
        ranked = sorted(listings, key=lambda listing: view.class_of(listing).cargo > 0)
        yield CardGroup(title, [_card(listing, view) for listing in ranked], _KEY)


def _card(listing: Listing, state: State) -> RecordCard:
    kind = state.class_of(listing)
    vessel = state.seen(listing.name) or under_way(listing, Point(0, 0), EAST, state.scenario)
    damaged, wrecked = (top_speed(vessel.but(harm=h, markers=0), kind) for h in damage.KNOCK_OUTS)
    crossed = 3 if vessel.weakened and vessel.harm is Harm.WRECKED else _HARMS[vessel.harm]
    harms = (f"Damaged\n{damaged}", f"Wrecked\n{wrecked}", f"+ Dam.\n{wrecked}", "Sinking\n0")
    particulars = [listing.type.capitalize(), f"speed {kind.speed}", f"defence {kind.defence}"]
    if kind.tubes:
        particulars.append(f"torpedo attack {kind.torpedo_attack}")
    if listing.damaged:
        particulars.append("starts Damaged")
    return RecordCard(
        listing.name,
        tuple(particulars),
        (BoxTrack.of("Harm", harms, crossed, grave=1), _tubes(vessel, kind)),
        tuple(_fittings(vessel, kind, state)),
        _whereabouts(vessel, state),
        "sinking" if vessel.harm is Harm.SINKING else _departure(vessel, state),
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
        caption = (f"{name}: range {gun.range}", f"attack {gun.attack}", blind and f"not {blind}")
        is_silenced = gun.light and vessel.harm in (Harm.WRECKED, Harm.SINKING)
        yield TickBox(commas(caption), name in vessel.knocked_out or is_silenced)
    if kind.asdic:
        yield TickBox(ASDIC, ASDIC in vessel.knocked_out)
    if kind.depth_charges:
        yield TickBox("Depth charges", THROWER in vessel.knocked_out)
    if kind.submarine:
        yield TickBox("Crew broken", vessel.broken)


def _whereabouts(vessel: Vessel, state: State) -> dict[str, str]:
    blanks = {"Square": "", "Speed": ""}
    if state.seen(vessel.name) and not vessel.gone:
        blanks["Square"] = f"{square_name(vessel.at)} {direction_of(vessel.heading)}"
        blanks["Speed"] = f"{vessel.speed}, evading" if vessel.evading else str(vessel.speed)
    if vessel.side == AXIS:
        hidden = state.hiding_place(vessel.name)
        blanks["Card"] = _with_depth(hidden.card, hidden) if hidden else ""
    if state.class_of(vessel).submarine:
        blanks["Markers"] = str(vessel.markers or "")
    return blanks
