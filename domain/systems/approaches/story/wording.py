"""The period's words for vessels, and for where a thing lay from the convoy."""

import re
from collections.abc import Iterable, Sequence

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import distance
from decklog.domain.story.voice import a_or_some, clauses, named, number, tally
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS, Listing
from decklog.domain.systems.approaches.state import ASDIC, THROWER, Harm, State, Vessel, top_speed
from decklog.domain.words import listed, plural_of, spoken

YARDS_A_SQUARE = 500
SIDE_NAMES = {ALLIES: "the Allies", AXIS: "the Axis"}
INSIDE = "inside the convoy"

_KINDS = {
    "freighter": "merchantman",
    "s-boot": "E-boat",
    "vosper": "motor torpedo boat",
    "elco": "PT boat",
    "higgins": "PT boat",
    "mas": "MAS boat",
    "fairmile": "motor gunboat",
}
_MOST_INTRODUCED = 6

Unit = Vessel | Listing


def kind_of(unit: Unit) -> str:
    """A campaign's escorts each have a class of their own, such as `sloop-2`."""
    kind = re.sub(r"-\d+$", "", unit.type)
    if kind == "submarine" and re.match(r"U\W?\d", unit.name):
        return "U-boat"
    return _KINDS.get(kind, spoken(kind))


def torpedoes(count: int) -> str:
    return a_or_some(count, "torpedo")


def by_kind(units: Iterable[Unit]) -> str:
    return tally(map(kind_of, units))


def by_name(units: Sequence[Unit]) -> str:
    """`the sloop Stork, and the corvettes Aubretia and Bluebell`."""
    if len(units) > _MOST_INTRODUCED:
        return by_kind(units)
    kinds = {kind: [u.name for u in units if kind_of(u) == kind] for kind in map(kind_of, units)}
    return clauses([_titled(kind, names) for kind, names in kinds.items()])


def _titled(kind: str, names: Sequence[str]) -> str:
    """A U-boat's name says what she is."""
    title = f"the {plural_of(kind) if names[1:] else kind} " * (kind != "U-boat")
    return title + listed(names)


def ships(names: Iterable[str]) -> str:
    """Each once, or their number if there are many."""
    return named(list(dict.fromkeys(names)), "ships")


def yards(squares: int) -> str:
    return f"{squares * YARDS_A_SQUARE:,} yards"


def station(at: Point, state: State) -> str:
    """`on the port bow`, of a convoy that is bound east. Ships that cannot move are left out."""
    convoy = _main_body(state)
    if not convoy:
        return "in open water"
    ahead, to_port = _beyond(at.x, [p.x for p in convoy]), _beyond(at.y, [p.y for p in convoy])
    if not (ahead or to_port):
        return INSIDE
    if 3 * abs(to_port) < abs(ahead):
        return "ahead" if ahead > 0 else "astern"
    part = "beam" if 3 * abs(ahead) < abs(to_port) else "bow" if ahead > 0 else "quarter"
    return f"on the {'port' if to_port > 0 else 'starboard'} {part}"


def whereabouts(at: Point, state: State, *, briefly: bool = False) -> str:
    """`1,500 yards out on the convoy's port bow`, measured from the nearest of its ships."""
    where = station(at, state)
    apart = min((distance(at, ship) for ship in _main_body(state)), default=0)
    if where == INSIDE or not apart:
        return where
    if where in ("ahead", "astern"):
        return f"{yards(apart)} {where}" + " of the convoy" * (not briefly)
    where = where if briefly else where.replace("the", "the convoy's")
    return f"{yards(apart)} out {where}" if apart > 1 else f"close in {where}"


def _main_body(state: State) -> list[Point]:
    afloat = state.merchants()
    return [ship.at for ship in [ship for ship in afloat if not is_stopped(ship, state)] or afloat]


def _beyond(value: int, others: Sequence[int]) -> int:
    return max(value - max(others), 0) + min(value - min(others), 0)


def is_stopped(ship: Vessel, state: State) -> bool:
    return ship.harm is Harm.WRECKED and not top_speed(ship, state.class_of(ship))


def gear(parts: Sequence[str], ship: Vessel, state: State) -> str:
    """What has been knocked out: `her ASDIC and two guns`."""
    kind, fittings = state.class_of(ship), [part for part in parts if part in (ASDIC, THROWER)]
    guns = len(parts) - len(fittings)
    lost = [f"her {listed(fittings)}"] * bool(fittings)
    if guns and kind.submarine:
        return listed([*lost, "her deck gun"])
    return listed(lost + ["a gun" if guns == 1 else f"{number(guns)} guns"] * bool(guns))
