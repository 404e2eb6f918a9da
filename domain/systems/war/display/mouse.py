"""What a click on the map means, and what is shaded for a selected unit."""

from collections.abc import Iterator

from decklog.domain.boards.open_table import Point
from decklog.domain.map_input import MapInput
from decklog.domain.scene import (
    Shape,
)
from decklog.domain.system import Order
from decklog.domain.systems.war.display.board import board_of
from decklog.domain.systems.war.display.map import rings_round, within
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.rules.marching import March


class WarMapInput(MapInput):
    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        """Rings the places that the force could get to in this turn."""
        if force := view.realms[side].forces.get(unit):
            yield from rings_round(view, sorted(within(view, force, 24 * view.calendar.turn_days)))

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order | None:
        points = board_of(view.scenario).points
        return (
            March(unit, min(points, key=lambda place: at.range_to(points[place]))) if unit else None
        )
