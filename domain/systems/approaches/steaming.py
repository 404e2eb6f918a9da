"""The convoy's step: how merchantmen steer when they are left to themselves."""

from collections.abc import Iterator
from itertools import product

from decklog.domain.boards.open_table import Point, turn_between
from decklog.domain.boards.square_grid import step
from decklog.domain.systems.approaches.facts import Finished, Moved
from decklog.domain.systems.approaches.movement import Passage, Waters, speeds
from decklog.domain.systems.approaches.orders import Move
from decklog.domain.systems.approaches.state import EAST, SeaTable, State, Vessel

_TURNS_ON_THE_SPOT = ((0,), (-45,), (45,), (-90,), (90,))


def steam(table: SeaTable) -> None:
    """Each merchantman that has not been moved makes what way she can."""
    waiting = [ship for ship in table.state.merchants() if ship.name not in table.state.turn.acted]
    if waiting:
        after = after_steaming(table.state, waiting)
        table.declare(Moved(tuple(after[ship.name] for ship in waiting)))
        table.declare(Finished(tuple(ship.name for ship in waiting)))


def after_steaming(state: State, ships: list[Vessel]) -> State:
    """The leaders move first. None of them will run into anything."""
    wrecks = {vessel.at for vessel in state.on_the_surface() if not vessel.afloat}
    for ship in sorted(ships, key=lambda ship: -ship.at.x):
        way = _best_course(ship, wrecks, state)
        state = state.with_vessels(ship.but(speed=0, wake=()) if way.rams else way.outcome)
    return state


def _best_course(ship: Vessel, wrecks: set[Point], state: State) -> Passage:
    def drawback(way: Passage) -> tuple[bool, bool, int, int]:
        end = way.vessel
        off_course = abs(turn_between(end.heading, EAST)) // 45
        progress = state.scenario.length + 9 if end.gone else end.at.x
        badness = 3 * _peril(end, wrecks, state) + off_course - 2 * progress
        return way.rams is not None, way.stopped_short, badness, -end.speed

    ways = map(Waters(ship, state).passage, _courses(ship, state))
    straight_on = next(ways)
    hindered = straight_on.rams or straight_on.stopped_short
    if ship.heading == EAST and not hindered and not _peril(straight_on.vessel, wrecks, state):
        return straight_on
    return min(straight_on, *ways, key=drawback)


def _courses(ship: Vessel, state: State) -> Iterator[Move]:
    """The first is straight on, as fast as she can go."""
    for speed in reversed(speeds(ship, state)):
        for turns in product((0, -45, 45), repeat=min(speed, 2)) if speed else _TURNS_ON_THE_SPOT:
            yield Move(ship.name, speed, turns)


def _peril(ship: Vessel, wrecks: set[Point], state: State) -> int:
    """The nearer she is to running on to land, a wreck or the edge, the higher."""
    for squares in range(1, min(ship.speed, 2) + 2):
        at = step(ship.at, ship.heading, squares)
        if at in wrecks or state.is_land(at) or not 0 <= at.y < state.scenario.width:
            return 5 - squares
    return 0
