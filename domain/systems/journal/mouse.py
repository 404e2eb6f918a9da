"""What a click on the map means."""

from decklog.domain.boards.open_table import Point
from decklog.domain.map_input import MapInput
from decklog.domain.system import Order
from decklog.domain.systems.journal import rules
from decklog.domain.systems.journal.map import nearest_square
from decklog.domain.systems.journal.model import JournalScenario, State


class JournalMapInput(MapInput):
    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order:
        square = nearest_square(at, view.scenario)
        if unit:
            return rules.MoveCounter(unit, square)
        return rules.PlaceCounter(f"Counter {len(view.counters) + 1}", square)

    def starting_place(self, scenario: JournalScenario, at: Point) -> str:
        return nearest_square(at, scenario)
