"""The automaton's steering: the best of a handful of courses."""

from collections.abc import Callable, Iterator

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import step
from decklog.domain.systems.approaches import movement
from decklog.domain.systems.approaches.movement import Passage
from decklog.domain.systems.approaches.orders import Move
from decklog.domain.systems.approaches.state import State, Vessel

_DISASTER = 1_000


def best_move(vessel: Vessel, cost: Callable[[Passage], int], state: State) -> Move:
    """It rams nothing but a submarine, crosses no friend's bows, and keeps sea room."""

    ships = [other for other in state.on_the_surface() if other.name != vessel.name]

    def total(order: Move) -> int:
        way = movement.passage(vessel, order, state)
        end, rams = way.vessel, way.rams
        prey = rams and rams.side != vessel.side and state.class_of(rams).submarine
        ahead = [step(end.at, end.heading, n) for n in range(1, max(end.speed - 1, 1) + 1)]
        boxed_in = any(not state.is_on_board(at) or state.is_land(at) for at in ahead)
        in_the_way = any(
            end.at in (m.at, step(m.at, m.heading), step(m.at, m.heading, 2))
            for m in state.merchants()
        )
        fouled = any(
            ahead[0] == _next_place(v, state) and (v.heading - end.heading) % 180 for v in ships
        )
        across_her_bows = any(
            end.at == step(v.at, v.heading) and v.speed and (v.heading - end.heading) % 180
            for v in state.warships(vessel.side)
            if v.name != vessel.name
        )
        risks = (
            across_her_bows
            + 2 * (rams is not None and not prey)
            + way.stopped_short
            + (fouled and end.speed > 0)
        )
        return cost(way) + _DISASTER * risks + 15 * boxed_in + 15 * in_the_way

    return min(_courses(vessel, state), key=total)


def _next_place(ship: Vessel, state: State) -> Point:
    """The convoy will have moved again before she does."""
    return step(ship.at, ship.heading, ship.speed) if state.class_of(ship).cargo else ship.at


def _courses(vessel: Vessel, state: State) -> Iterator[Move]:
    """Straight on, or a steady turn that starts in the first, second or last square."""
    most = movement.sharpest_turn(vessel, state)
    for speed in reversed(movement.speeds(vessel, state)):
        yield Move(vessel.name, speed)
        if not speed:
            yield from (Move(vessel.name, 0, (turn,)) for turn in (-45, 45, -90, 90))
        for start in sorted({0, 1, speed - 1} & set(range(speed))):
            for squares in range(1, min(speed - start, 180 // most) + 1):
                for turn in dict.fromkeys((-45, 45, -most, most)):
                    yield Move(vessel.name, speed, (0,) * start + (turn,) * squares)
