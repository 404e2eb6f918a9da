"""What a click on the map means, and what is shaded for a selected unit."""

from collections.abc import Iterator
from decimal import Decimal

from decklog.domain.boards.open_table import Point, turn_between
from decklog.domain.map_input import MapInput
from decklog.domain.scene import (
    Line,
    Region,
    Shape,
)
from decklog.domain.systems.convoy.model import (
    KNOTS_TO_THE_INCH,
    YARDS_TO_THE_INCH,
    Phase,
    State,
)
from decklog.domain.systems.convoy.rules.movement import Steer


class ConvoyMapInput(MapInput):
    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        ship = view.ships.get(unit)
        if not (view.action and ship and ship.at):
            return
        at, turn = ship.at, view.scenario.house.greatest_turn
        if view.action.phase is Phase.MOVEMENT:
            ways = range(ship.heading - turn, ship.heading + turn + 1, 5)
            yield Region(((at, *(at.moved(way, ship.best_pace) for way in ways)),), "reach")
        elif view.action.phase is Phase.FIRE and ship.working_turrets:
            yards = view.gun_range(ship)
            yield Line(tuple(at.moved(way, yards) for way in range(0, 361, 5)), "arc")

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Steer | None:
        """Steers her as near to that point as her helm and her speed allow."""
        ship = view.ships.get(unit)
        if not (view.action and view.action.phase is Phase.MOVEMENT and ship and ship.at):
            return None
        most, yards = view.scenario.house.greatest_turn, ship.at.range_to(at)
        turn = max(min(turn_between(ship.heading, ship.at.bearing_to(at)), most), -most)
        knots = Decimal(KNOTS_TO_THE_INCH * yards // YARDS_TO_THE_INCH)
        return Steer(unit, turn, knots=knots if yards < ship.best_pace else None)
