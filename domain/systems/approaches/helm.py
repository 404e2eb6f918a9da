"""The automaton's steering: the best of a handful of courses."""

from collections.abc import Callable, Iterator

from decklog.domain.boards.square_grid import step
from decklog.domain.systems.approaches import movement
from decklog.domain.systems.approaches.movement import Passage
from decklog.domain.systems.approaches.orders import Move
from decklog.domain.systems.approaches.scenario import ALLIES
from decklog.domain.systems.approaches.state import EAST, State, Vessel

_DISASTER = 1_000


def best_move(vessel: Vessel, cost: Callable[[Passage], int], state: State) -> Move:
    """It tries to ram nothing but a submarine, to cross no friend's bows, and to keep sea room."""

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
        across_her_bows = any(
            end.at in (step(v.at, v.heading, n) for n in range(1, 2 + (v.speed > 2)))
            and v.speed
            and (v.heading - end.heading) % 180
            for v in state.warships(vessel.side)
            if v.name != vessel.name
        )
        risks = across_her_bows + 2 * (rams is not None and not prey) + way.stopped_short
        # A merchantman may be slowed or turned before this vessel moves again.
        bearing_down = (
            end.speed > 1
            and end.side == ALLIES
            and end.heading % 180 != EAST
            and any(
                0 <= ahead[0].x - m.at.x <= m.speed
                and abs(ahead[0].y - m.at.y) <= (m.heading != EAST)
                for m in state.merchants()
            )
        )
        return cost(way) + _DISASTER * risks + 150 * bearing_down + 15 * (boxed_in + in_the_way)

    ranked = sorted(_courses(vessel, state), key=total)
    sound = (order for order in ranked if total(order) < _DISASTER // 2)
    later = movement.after_steaming(state.with_vessels(vessel.but(gone=True)))
    return next(
        (order for order in sound if _leaves_a_way_out(vessel, order, state, later)), ranked[0]
    )


def _leaves_a_way_out(vessel: Vessel, order: Move, state: State, later: State) -> bool:
    """Whether she could move again without a collision, once the convoy has steamed on."""
    end = movement.passage(vessel, order, state).vessel
    ways = (movement.passage(end, then, later) for then in _courses(end, later))
    return any(way.rams is None for way in ways)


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
