"""What a click on the map means, and what is shaded for a selected unit."""

from collections.abc import Iterator

from decklog.domain.boards.open_table import Point
from decklog.domain.kit.hex_chart import HexChart, HexMapInput
from decklog.domain.scene import Shape
from decklog.domain.system import Order
from decklog.domain.systems.ca.display.map import range_marks
from decklog.domain.systems.ca.model import Phase, State
from decklog.domain.systems.ca.rules import auxiliaries, movement


class CaMapInput(HexMapInput):
    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        chart, ship, berth = HexChart(view.scenario.sea), view[unit], view.berths[unit]
        if view.turn.phase is Phase.GUNNERY:
            yield from range_marks(berth, view.profile(ship).performance, chart)
        elif view.turn.phase is Phase.TORPEDOES:
            yield from range_marks(berth, view.profile(ship).torpedoes, chart)
        elif view.turn.phase is Phase.MOVEMENT and unit not in view.acted:
            yield chart.reach(pose.at for pose in movement.Helm(ship, view).ends())

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order | None:
        there = HexChart(view.scenario.sea).name_at(at)
        if view.turn.phase is Phase.PLOT:
            return auxiliaries.PlotSubmarine(there, auxiliaries.earliest_turn(view))
        return movement.Move(unit, there) if unit and view.turn.phase is Phase.MOVEMENT else None
