"""Sailing, marching and landing. House: all of the numbers."""

from collections.abc import Callable, Iterator
from itertools import count

from decklog.domain.boards.open_table import Point, turn_between
from decklog.domain.systems.landing.facts import Joined, Landed, Moved
from decklog.domain.systems.landing.scenario import Weapon
from decklog.domain.systems.landing.state import INCH, LandingTable, State, Unit, inches
from decklog.domain.words import match_name

MOVED, LANDED = "moved", "landed"
CLOSE_TO_THE_WIND = 45


def can_move(unit: Unit) -> bool:
    return MOVED not in unit.done and (unit.ship or not unit.cannon)


def allowance(unit: Unit, bearing: int, state: State) -> int:
    house = state.house
    if not unit.ship:
        return 0 if unit.cannon else house.troop_move * INCH
    against = abs(turn_between(bearing, state.scenario.wind_from)) <= CLOSE_TO_THE_WIND
    return (house.into_the_wind if against else house.ship_move) * INCH


def obstacle(unit: Unit, to: Point, state: State) -> str | None:
    """Why it cannot go straight there, if it cannot."""
    most = allowance(unit, unit.at.bearing_to(to), state)
    if unit.at.range_to(to) > most:
        wind = " against the wind" * (unit.ship and most != state.house.ship_move * INCH)
        far = inches(unit.at.range_to(to))
        return f"That is {far} inches, and {unit.name} moves {inches(most)}{wind}."
    if to != unit.at and not state.area.holds(to):
        return "That is off the table."
    if state.water.is_crossed(unit.at, to):
        return f"{unit.name} would {'run aground' if unit.ship else 'have to cross the water'}."
    return None


def best_move(unit: Unit, cost: Callable[[Point], int], state: State) -> Point:
    """The least costly of the places on a fan of bearings that it can reach."""
    places = (
        unit.at.moved(bearing, step - 2)
        for bearing in range(0, 360, 15)
        for step in range(INCH, allowance(unit, bearing, state) + 1, INCH)
    )
    costs = {at: cost(at) for at in (Point(round(x, -1), round(y, -1)) for x, y in places)}
    staying = cost(unit.at)
    better = sorted((at for at in costs if costs[at] < staying), key=costs.__getitem__)
    return next((at for at in better if not obstacle(unit, at, state)), unit.at)


def move(name: str, to: Point, table: LandingTable) -> None:
    unit = table.state[name]
    heading = unit.at.bearing_to(to) if to != unit.at else unit.heading
    table.declare(Moved(unit.but(at=to, heading=heading, done=(*unit.done, MOVED))))


def comrades(unit: Unit, state: State) -> list[Unit]:
    """The troops that these troops touch, and so may join."""
    troops = [other for other in state.of(unit.side) if not (other.ship or other.cannon)]
    touching = (other for other in troops if other != unit and not unit.range_to(other))
    return [] if unit.ship or unit.cannon else list(touching)


def join(name: str, into: str, table: LandingTable) -> None:
    """Whatever either has done in this turn, the two together have done."""
    unit, host = table.state[name], table.state[into]
    table.declare(Joined(host.but(men=host.men + unit.men, done=(*host.done, *unit.done)), name))


def beach_beside(at: Point, state: State) -> Point | None:
    """Where men would step ashore from a ship here, if she touches the shore."""
    water = state.water
    for edge in water.nearest_edges(at):
        if at.range_to(edge) > 2 * INCH:
            break
        for bearing in (at.bearing_to(edge), *range(0, 360, 45)):
            ashore = edge.moved(bearing, INCH)
            if state.area.holds(ashore) and not water.holds(ashore):
                return ashore
    return None


def can_land(unit: Unit, state: State) -> bool:
    return unit.ship and LANDED not in unit.done and bool(beach_beside(unit.at, state))


def boatload(ship: Unit, state: State) -> int:
    return min(ship.men, state.house.men_landed * state.house.men_to_a_figure)


def land(name: str, men: int, table: LandingTable) -> None:
    """They join any of their own troops on that beach, and neither move nor fire a second time."""
    state = table.state
    ship = state[name]
    at = beach_beside(ship.at, state)
    assert at is not None
    new = Unit(next(_party_names(ship, state)), ship.side, at, 0, heading=ship.heading)
    party = next(iter(comrades(new, state)), new)
    party = party.but(
        men=party.men + men, done=(*party.done, MOVED, *(d for d in ship.done if d in list(Weapon)))
    )
    table.declare(Landed(ship.but(men=ship.men - men, done=(*ship.done, LANDED)), party))


def _party_names(ship: Unit, state: State) -> Iterator[str]:
    names = (f"Party {n} from {ship.name[:80]}" for n in count(1))
    return (name for name in names if not match_name(name, (unit.name for unit in state.units)))
