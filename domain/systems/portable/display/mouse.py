"""What a click on the map means, and what is shaded for a selected unit."""

from collections.abc import Iterator

from decklog.domain.boards.open_table import Point
from decklog.domain.kit.hex_chart import HexChart, HexMapInput
from decklog.domain.scene import Shape
from decklog.domain.systems.portable.model import Phase, State
from decklog.domain.systems.portable.rules import gunnery, movement
from decklog.domain.systems.portable.rules.movement import Move


class PortableMapInput(HexMapInput):
    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        chart, ship = HexChart(view.scenario.sea), view[unit]
        if view.turn.step is Phase.FIRE:
            ready = (salvo for salvo in view.turn.ready if salvo.ship == unit)
            yield from (chart.ring(ship.at, gunnery.reach(salvo, view)) for salvo in ready)
        elif ship in movement.yet_to_move(side, view):
            yield chart.reach(course.end for course in movement.courses(ship, view))

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Move | None:
        if not unit or view.turn.step is not Phase.MOVE:
            return None
        return Move(unit, HexChart(view.scenario.sea).name_at(at))
