"""The automaton's steering: the best of a handful of courses that sets up no collision."""

from collections.abc import Callable, Iterable, Iterator

from decklog.domain.boards.square_grid import step
from decklog.domain.systems.approaches import movement
from decklog.domain.systems.approaches.movement import Passage
from decklog.domain.systems.approaches.orders import Move
from decklog.domain.systems.approaches.scenario import ALLIES
from decklog.domain.systems.approaches.state import EAST, State, Vessel

_DISASTER = 1_000
_FORESIGHT = 2
"""Turns after this one."""


def best_move(vessel: Vessel, cost: Callable[[Passage], int], state: State) -> Move:
    """It rams nothing but a submarine, and leaves no one on its side bound to ram, if it can."""
    courses = _courses(vessel, reversed(movement.speeds(vessel, state)), state)
    ways = {order: movement.passage(vessel, order, state) for order in courses}
    ranked = sorted(ways, key=lambda order: cost(ways[order]) + _hazard(ways[order], state))
    accidents: dict[Move, int] = {}
    for order in [order for order in ranked if not _is_an_accident(ways[order], state)]:
        accidents[order] = _accidents_after(ways[order].vessel, state)
        if not accidents[order]:
            break
    return min(accidents, key=accidents.__getitem__, default=ranked[0])


def _is_an_accident(way: Passage, state: State) -> bool:
    rams = way.rams
    return bool(rams and (rams.side == way.vessel.side or not state.class_of(rams).submarine))


def _hazard(way: Passage, state: State) -> int:
    """She should cross no friend's bows, keep out of the convoy's way, and keep sea room."""
    end, merchants = way.vessel, state.merchants()
    ahead = [step(end.at, end.heading, n) for n in range(1, max(end.speed - 1, 1) + 1)]
    boxed_in = any(not state.is_on_board(at) or state.is_land(at) for at in ahead)
    in_the_way = any(
        end.at in (m.at, step(m.at, m.heading), step(m.at, m.heading, 2)) for m in merchants
    )
    across_her_bows = any(
        end.at in (step(v.at, v.heading, n) for n in range(1, 2 + (v.speed > 2)))
        and v.speed
        and (v.heading - end.heading) % 180
        for v in state.warships(end.side)
        if v.name != end.name
    )
    # A merchantman may be slowed or turned before this vessel moves again.
    bearing_down = (
        end.speed > 1
        and end.side == ALLIES
        and end.heading % 180 != EAST
        and any(
            0 <= ahead[0].x - m.at.x <= m.speed and abs(ahead[0].y - m.at.y) <= (m.heading != EAST)
            for m in merchants
        )
    )
    rams_a_friend = bool(way.rams and way.rams.side == end.side)
    risks = across_her_bows + way.stopped_short + 3 * rams_a_friend
    return _DISASTER * risks + 150 * bearing_down + 15 * (boxed_in + in_the_way)


def _accidents_after(end: Vessel, state: State) -> int:
    """The collisions to come even if her whole side then slows down. The sooner count for more."""
    state, accidents = state.with_vessels(end), 0
    done = {end.name, *state.turn.acted}
    for turns_left in range(_FORESIGHT, -1, -1):
        for vessel in state.warships(end.side):
            if vessel.speed and vessel.name not in done:
                way = _slowest_clear_way(vessel, state)
                accidents += (1 + turns_left) * _is_an_accident(way, state)
                state = state.with_vessels(
                    way.vessel.but(speed=0) if way.stopped_short else way.vessel
                )
        if turns_left:
            state, done = movement.after_steaming(state), set()
    return accidents


def _slowest_clear_way(vessel: Vessel, state: State) -> Passage:
    for order in _courses(vessel, movement.speeds(vessel, state), state):
        way = movement.passage(vessel, order, state)
        if not way.rams:
            break
    return way


def _courses(vessel: Vessel, speeds: Iterable[int], state: State) -> Iterator[Move]:
    """Straight on, or a steady turn that starts in the first, second or last square."""
    most = movement.sharpest_turn(vessel, state)
    for speed in speeds:
        yield Move(vessel.name, speed)
        if not speed:
            yield from (Move(vessel.name, 0, (turn,)) for turn in (-45, 45, -90, 90))
        for start in sorted({0, 1, speed - 1} & set(range(speed))):
            for squares in range(1, min(speed - start, 180 // most) + 1):
                for turn in dict.fromkeys((-45, 45, -most, most)):
                    yield Move(vessel.name, speed, (0,) * start + (turn,) * squares)
