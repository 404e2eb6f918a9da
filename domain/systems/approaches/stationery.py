"""Western Approaches on paper: a card for each vessel, and the rules and tables in force."""

from collections.abc import Iterator

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import COMPASS, Arc
from decklog.domain.stationery import (
    Box,
    Chart,
    Group,
    Lookup,
    Section,
    Stationery,
    Steps,
    Track,
    house,
    parent,
    ruling,
    scores,
    signed,
    unless_changed,
)
from decklog.domain.system import AnySystem
from decklog.domain.systems.approaches import (
    damage,
    gunnery,
    movement,
    submarines,
    tables,
    torpedoes,
    victory,
)
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS, SIDES, Class, Listing
from decklog.domain.systems.approaches.state import (
    ASDIC,
    DEEP,
    EAST,
    THROWER,
    Harm,
    State,
    Vessel,
    launch,
    square_name,
    top_speed,
)
from decklog.domain.words import counted, listed

_KEY = "Under a harm box is her top speed once it is crossed. Cross off what is knocked out."
_HARMS = {Harm.SOUND: 0, Harm.DAMAGED: 1, Harm.WRECKED: 2, Harm.SINKING: 4}
"""The boxes crossed. The third is for a Damaged result on a ship that is Wrecked."""


class ApproachesStationery(Stationery):
    credit = (
        "Unmarked rules are from “Western Approaches”, amendments to Panzer Eight’s WW2 Coastal "
        "Wargame Rules."
    )

    def charts(self, system: AnySystem, view: State) -> Iterator[Group]:
        for side, title in zip(SIDES, ("The convoy", "The attackers"), strict=True):
            listings = (listing for listing in view.scenario.vessels if listing.side == side)
            ranked = sorted(listings, key=lambda listing: view.class_of(listing).cargo > 0)
            yield Group(title, [_chart(listing, view) for listing in ranked], _KEY)

    def reference(self, system: AnySystem, view: State) -> Iterator[Section]:
        sections = (_turn, _seeing, _moving, _guns, _damage, _torpedoes, _submarines, _victory)
        return (section(view) for section in sections)


def _chart(listing: Listing, state: State) -> Chart:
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
    return Chart(
        listing.name,
        particulars,
        (Track.of("Harm", harms, harm, grave=1), _tubes(vessel, kind)),
        tuple(_fittings(vessel, kind, state)),
        _whereabouts(vessel, state, seen=seen),
        "sinking" if vessel.harm is Harm.SINKING else gone,
    )


def _tubes(vessel: Vessel, kind: Class) -> Track:
    """In each arc, the last boxes are the torpedoes that she still has."""
    boxes = (
        Box(arc.replace("starboard", "stbd"), kind.tubes[i:].count(arc) > vessel.tubes.count(arc))
        for i, arc in enumerate(kind.tubes)
    )
    return Track("Tubes", tuple(boxes))


def _fittings(vessel: Vessel, kind: Class, state: State) -> Iterator[Box]:
    for name, mount in damage.mounts(vessel, state).items():
        gun = state.scenario.guns[mount.gun]
        blind = listed((arc for arc in Arc if arc not in mount.arcs), "or")
        caption = f"{name}: range {gun.range}, attack {gun.attack}" + f", not {blind}" * bool(blind)
        yield Box(caption, name in vessel.knocked_out or (gun.light and _HARMS[vessel.harm] > 1))
    if kind.asdic:
        yield Box(ASDIC, ASDIC in vessel.knocked_out)
    if kind.depth_charges:
        yield Box("Depth charges", THROWER in vessel.knocked_out)
    if kind.submarine:
        yield Box("Crew broken", vessel.broken)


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


def _in_play(state: State) -> dict[str, Class]:
    return {listing.type: state.class_of(listing) for listing in state.scenario.vessels}


def _turn(state: State) -> Section:
    return Section.of(
        "The turn",
        Steps(
            (
                f"Visibility: the spotting range is {state.scenario.visibility} less a d6.",
                "The convoy moves.",
                "The attacker moves each sea card up to one square.",
                "From the winner of the initiative, the sides activate a vessel in turn. She moves "
                "and then spots and fires, or the other way about.",
                "Torpedoes run.",
            )
        ),
        ruling("Initiative is a d6 each; throw ties again. Merchantmen move only in step 2."),
    )


def _seeing(state: State) -> Section:
    low = [name for name, kind in _in_play(state).items() if kind.low]
    return Section.of(
        "Seeing",
        f"A {listed(['sea card', *low], 'or')} is seen at the spotting range. For any other vessel "
        "add her defence. Anything on the surface is seen at 1. Ships, land and smoke block sight.",
        "A spotted card shows a vessel on the surface, or nothing. After nothing it stays, until "
        "ASDIC finds a decoy or a boat at periscope depth.",
        ruling("Corners do not block. Each firer must see for herself. Firing reveals a boat."),
    )


def _moving(state: State) -> Section:
    fast = listed(name for name, kind in _in_play(state).items() if kind.fast)
    return Section.of(
        "Moving",
        "Use her whole speed. She may turn 45° in each square entered"
        + f", or 90° if fast ({fast})" * bool(fast)
        + f". Staying put, she may turn {movement.TURN_ON_THE_SPOT}°. At speed "
        f"{movement.SPEED_TO_EVADE} or more she may give up a square to evade.",
        parent("Speed changes by 1 a turn" + ", or 2 if fast" * bool(fast) + "."),
        f"A square holds {movement.STACK} ships, on the same or opposite headings. Any other "
        "heading is a collision: the rammer is Damaged, and the rammed ship Wrecked if larger, or "
        "else Sinking.",
        ruling("Size is defence, and equal is larger. Evading lasts until her next activation."),
    )


def _guns(state: State) -> Section:
    near, far = gunnery.Shot(1, 2), gunnery.Shot(2, 2)
    every = near.but(firer_evading=True, target_evading=True, submarine=True)
    slow = every.but(target_speed=gunnery.CRAWL, firer_speed=gunnery.FULL_SPEED).modifiers
    fast = every.but(target_speed=gunnery.FULL_SPEED).modifiers
    modifiers = ((cause.capitalize(), signed(slow[cause] or fast[cause])) for cause in slow)
    names = {mount.gun for kind in _in_play(state).values() for mount in kind.guns}
    guns = {name: gun for name, gun in state.scenario.guns.items() if name in names}
    rows = ((name + " (light)" * gun.light, gun.range, gun.attack) for name, gun in guns.items())
    usual = {name: tables.GUNS.get(name) for name in guns}
    return Section.of(
        "Guns",
        f"A d6 for each gun straddles on {near.needs}+ within half range, and otherwise on "
        f"{far.needs}+. If it needs 7 or more, two sixes running do it.",
        Lookup.of(("Add to the die for", ""), modifiers),
        ruling("There are four arcs of 90°. A diagonal is in both of its arcs."),
        unless_changed(house("The guns, and most speeds and defences on the charts."), guns, usual),
        Lookup.of(("Gun", "Range", "Attack"), rows),
    )


def _damage(state: State) -> Section:
    throw = damage.Opposed(0, 0)
    damaged, wrecked = (scores(roll, damage.KNOCKED_OUT) for roll in damage.KNOCK_OUTS.values())
    least = {result: margin for margin, result in damage.RESULTS}
    rows = (
        (
            scores(throw, Harm.DAMAGED),
            f"Damaged: speed −2, but at least 1. Light guns at half. Knock-outs on {damaged}.",
        ),
        (
            scores(throw, Harm.WRECKED),
            f"Wrecked: speed −4. No light guns. Knock-outs on {wrecked}.",
        ),
        (f"{least[Harm.SINKING]}+", "Sinking: she cannot move or fire, and is an obstacle."),
    )
    return Section.of(
        "Damage",
        "Throw d6 + attack, less d6 + defence. Under 1 does nothing.",
        Lookup.of(("Score", "Result"), rows),
        "Throw to knock out each larger gun, thrower and ASDIC. Damaged twice is Wrecked, and "
        "Wrecked twice is Sinking.",
        ruling(
            "Throw once in each new state. Round a half up. Wrecked on a Damaged ship is Wrecked, "
            "and two more Damaged results sink a Wrecked one."
        ),
    )


def _torpedoes(state: State) -> Section:
    plain = torpedoes.Meeting(2)
    end_on, periscope, evading = (
        plain.but(**{cause: True}).needs - plain.needs
        for cause in ("end_on", "periscope", "evading")
    )
    return Section.of(
        "Torpedoes",
        f"Place it one square away, in its arc. It runs {torpedoes.RUN} squares in each step 5. "
        f"It hits if a d6 reaches the distance from its launch, plus {end_on} against bow or "
        f"stern, {periscope} from periscope depth, and {evading} if she is evading. A 1 "
        "always misses, and a 6 hits. MTBs are immune.",
        ruling("A miss runs on, and may hit friends. No fast or submerged boat is hit."),
    )


def _submarines(state: State) -> Section:
    charges = submarines.DepthCharges(1)
    sunk, surfaces, breaks, _ = (scores(charges, result) for result in submarines.Pattern)
    leaves = state.scenario.options.diving_leaves_the_game
    return Section.of(
        "Submarines",
        "Unless harmed, she may dive after moving, which counts as evading. "
        + (
            "That takes her out of the game."
            if leaves
            else f"One marker is periscope depth, and {DEEP} are deep, where she may add one a "
            "turn. She cannot move while under."
        ),
        f"ASDIC searches within {submarines.SONAR_RANGE}, but not astern. On "
        f"{scores(submarines.SONAR, submarines.CONTACT)} it settles a card, or takes a marker from "
        f"a boat with over {DEEP}.",
        "A warship leaving her square may drop charges: a d6 for each marker, and the highest "
        f"counts. On {surfaces} she surfaces. On {breaks} her crew breaks, and she stays deep.",
        ruling(
            f"On {sunk} she is sunk. Any ASDIC may search, in place of firing. One level of depth "
            "in an activation, and no torpedoes from deep."
        ),
    )


def _victory(state: State) -> Section:
    scenario = state.scenario
    _, escorts = victory.tasks(state)[ALLIES]
    attackers = sum(listing.side == AXIS for listing in scenario.vessels)
    return Section.of(
        "Victory",
        f"The convoy must get a ship across for each escort: {escorts}. The attacker must sink one "
        f"for each of his vessels, {attackers}, and one more for each that he loses. If both "
        "succeed, it is a draw.",
        ruling(
            "So it is if neither does. Only merchantmen count, "
            + ("a tanker as two" if scenario.options.tankers_count_two else "by hulls")
            + ". Play ends when none can move and no torpedo runs, or after "
            f"{counted(scenario.turns, 'turn')}."
        ),
    )
