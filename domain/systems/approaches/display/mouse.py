"""What a click on the map means, and what is shaded for a selected unit."""

from collections.abc import Iterator
from itertools import product

from decklog.domain.boards.open_table import Point
from decklog.domain.map_input import MapInput
from decklog.domain.scene import (
    Shape,
)
from decklog.domain.system import Order
from decklog.domain.systems.approaches.display.map import CELL, MARGIN, block
from decklog.domain.systems.approaches.model import Phase, State, square_name
from decklog.domain.systems.approaches.rules import (
    activations,
    movement,
    sea_cards,
)
from decklog.domain.systems.approaches.scenario import ApproachesScenario


class ApproachesMapInput(MapInput):
    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        return (block(view, (*at, *at), "reach") for at in _moves(view, side, unit))

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order | None:
        square = _square_at(at)
        if view.turn.step is Phase.SET_UP:
            return sea_cards.Lay((square_name(square),))
        return _moves(view, side, unit).get(square)

    def starting_place(self, scenario: ApproachesScenario, at: Point) -> tuple[int, ...]:
        return tuple(max(each, 0) for each in _square_at(at))


def _square_at(point: Point) -> Point:
    return Point(*((each - MARGIN) // CELL for each in point))


def _moves(state: State, side: str, name: str) -> dict[Point, movement.Move]:
    """For each square, the plainest safe move that ends there, of at most three turns."""
    ready = (
        state.merchants() if state.turn.step is Phase.CONVOY else activations.actors(side, state)
    )
    vessel = next((each for each in ready if each.name == name), None)
    if vessel is None or vessel.markers or (state.turn.active and state.turn.active.moved):
        return {}
    waters = movement.Waters(vessel, state.with_units(vessel))
    found: dict[Point, movement.Move] = {}
    for speed in sorted(movement.speeds(vessel, state), key=lambda s: abs(s - vessel.speed)):
        most = movement.sharpest_turn(vessel, speed, state)
        angles = range(-most, most + 1, movement.TURN)
        # The shorter come first, so that a move lists no turns after its last real one.
        every = (turns for n in range(min(speed, 3) + 1) for turns in product(angles, repeat=n))
        for turns in sorted(every, key=lambda turns: sum(map(abs, turns))):
            move = movement.Move(name, speed, turns)
            way = waters.passage(move)
            if not (way.rams or way.stopped_short):
                found.setdefault(way.vessel.at, move)
    return found
