"""The automaton's steering: the best of a handful of courses that sets up no collision."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from decklog.domain.boards.square_grid import HEADINGS, step
from decklog.domain.systems.approaches import movement
from decklog.domain.systems.approaches.movement import Passage, Waters
from decklog.domain.systems.approaches.orders import Move
from decklog.domain.systems.approaches.scenario import ALLIES
from decklog.domain.systems.approaches.state import EAST, State, Vessel
from decklog.domain.systems.approaches.steaming import after_steaming

_DISASTER = 1_000
_FORESIGHT = 2
"""Turns after this one."""


def best_move(vessel: Vessel, cost: Callable[[Passage], int], state: State) -> Move:
    """It rams nothing but a submarine, and leaves no one on its side bound to ram, if it can."""
    waters, hazard = Waters(vessel, state), _hazards(vessel, state)
    courses = _courses(vessel, reversed(movement.speeds(vessel, state)), state)
    ways = [(order, waters.passage(order)) for order in courses]
    ways.sort(key=lambda pair: cost(pair[1]) + hazard(pair[1]))
    accidents: dict[Move, int] = {}
    for order, way in ways:
        if not _is_an_accident(way, state):
            accidents[order] = _accidents_after(way.vessel, state)
            if not accidents[order]:
                break
    return min(accidents, key=accidents.__getitem__, default=ways[0][0])


def _is_an_accident(way: Passage, state: State) -> bool:
    rams = way.rams
    return bool(rams and (rams.side == way.vessel.side or not state.class_of(rams).submarine))


def _hazards(vessel: Vessel, state: State) -> Callable[[Passage], int]:
    """She should cross no friend's bows, keep out of the convoy's way, and keep sea room."""
    merchants = state.merchants()
    lanes = {step(ship.at, ship.heading, n) for ship in merchants for n in range(3)}
    friends = (v for v in state.warships(vessel.side) if v.speed and v.name != vessel.name)
    across_their_bows = {
        (step(friend.at, friend.heading, n), heading)
        for friend in friends
        for n in range(1, 2 + (friend.speed > 2))
        for heading in HEADINGS
        if (friend.heading - heading) % 180
    }
    # A merchantman may be slowed or turned before an escort moves again.
    swept = {
        (ship.at.x + east, ship.at.y + north)
        for ship in (merchants if vessel.side == ALLIES else ())
        for east in range(ship.speed + 1)
        for north in ((0,) if ship.heading == EAST else (-1, 0, 1))
    }

    def hazard(way: Passage) -> int:
        end = way.vessel
        ahead = [step(end.at, end.heading, n) for n in range(1, max(end.speed, 2))]
        boxed_in = not all(map(state.is_water, ahead))
        bearing_down = end.speed > 1 and end.heading % 180 != EAST and ahead[0] in swept
        rams_a_friend = bool(way.rams and way.rams.side == end.side)
        risks = ((end.at, end.heading) in across_their_bows) + way.stopped_short + 3 * rams_a_friend
        return _DISASTER * risks + 150 * bearing_down + 15 * (boxed_in + (end.at in lanes))

    return hazard


def _accidents_after(end: Vessel, state: State) -> int:
    """The collisions to come even if her whole side then slows down. The sooner count for more."""
    state, accidents = state.with_vessels(end), 0
    done = {end.name, *state.turn.acted}
    for turns_left in range(_FORESIGHT, -1, -1):
        for vessel in state.warships(end.side):
            if vessel.speed and vessel.name not in done:
                way = _slowest_clear_way(vessel, state)
                accidents += (1 + turns_left) * _is_an_accident(way, state)
                state = state.with_vessels(way.outcome)
        if not turns_left or not any(vessel.speed for vessel in state.warships(end.side)):
            break
        state, done = after_steaming(state, state.merchants()), set()
    return accidents


def _slowest_clear_way(vessel: Vessel, state: State) -> Passage:
    courses = _courses(vessel, movement.speeds(vessel, state), state)
    for way in map(Waters(vessel, state).passage, courses):
        if not way.rams:
            break
    return way


def _courses(vessel: Vessel, speeds: Iterable[int], state: State) -> Iterator[Move]:
    most = movement.sharpest_turn(vessel, state)
    return (Move(vessel.name, speed, turns) for speed in speeds for turns in _turns(speed, most))


@lru_cache(maxsize=64)
def _turns(speed: int, most: int) -> list[tuple[int, ...]]:
    """Straight on, or a steady turn that starts in the first, second or last square."""
    if not speed:
        return [(), (-45,), (45,), (-90,), (90,)]
    steady = (
        (0,) * start + (turn,) * squares
        for start in sorted({0, 1, speed - 1} & set(range(speed)))
        for squares in range(1, min(speed - start, 180 // most) + 1)
        for turn in dict.fromkeys((-45, 45, -most, most))
    )
    return [(), *steady]
