"""Western Approaches, for a mouse."""

from collections.abc import Iterator
from itertools import product

from decklog.domain.boards.open_table import Point
from decklog.domain.log.events import Fact
from decklog.domain.map_input import MapInput, Mark
from decklog.domain.scene import Shape
from decklog.domain.system import Order
from decklog.domain.systems.approaches import activations, movement, scenes
from decklog.domain.systems.approaches import facts as f
from decklog.domain.systems.approaches.orders import Lay, Move
from decklog.domain.systems.approaches.scenario import ApproachesScenario
from decklog.domain.systems.approaches.state import Harm, State, Step, square_name


class ApproachesAids(MapInput):
    def ruler(self, view: State) -> tuple[int, str]:
        return 5 * scenes.CELL, "5 squares"

    def clocks(self, view: State) -> Iterator[str]:
        return (
            f"A torpedo from {t.firer} is running, at {square_name(t.at)}." for t in view.torpedoes
        )

    def mark(self, before: State, fact: Fact) -> Mark:
        if isinstance(fact, f.Harmed) and fact.vessel.harm is Harm.SINKING:
            return "loss"
        return "contact" if isinstance(fact, f.Revealed) else ""

    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        return (scenes.block(view, (*at, *at), "reach") for at in _moves(view, side, unit))

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order | None:
        square = scenes.square_at(at)
        if view.turn.step is Step.SET_UP:
            return Lay((square_name(square),))
        return _moves(view, side, unit).get(square)

    def placed(self, scenario: ApproachesScenario, unit: str, at: Point) -> ApproachesScenario:
        there = tuple(max(each, 0) for each in scenes.square_at(at))
        return scenario.but(
            vessels=tuple(v.but(at=there) if v.name == unit else v for v in scenario.vessels)
        )


def _moves(state: State, side: str, name: str) -> dict[Point, Move]:
    """For each square, the plainest safe move that ends there, of at most three turns."""
    ready = state.merchants() if state.turn.step is Step.CONVOY else activations.actors(side, state)
    vessel = next((each for each in ready if each.name == name), None)
    if vessel is None or vessel.markers or (state.turn.active and state.turn.active.moved):
        return {}
    state, sharpest = state.with_vessels(vessel), movement.sharpest_turn(vessel, state)
    found: dict[Point, Move] = {}
    for speed in sorted(movement.speeds(vessel, state), key=lambda s: abs(s - vessel.speed)):
        every = product(range(-sharpest, sharpest + 1, 45), repeat=min(speed, 3))
        for turns in sorted(every, key=lambda turns: sum(map(abs, turns))):
            move = Move(name, speed, turns)
            way = movement.Waters(vessel, state).passage(move)
            if not (way.rams or way.stopped_short):
                found.setdefault(way.vessel.at, move)
    return found
