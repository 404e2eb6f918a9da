"""The journal, for a mouse."""

from decklog.domain.boards.open_table import Point
from decklog.domain.log.events import Fact
from decklog.domain.map_input import MapInput, Mark
from decklog.domain.system import Order
from decklog.domain.systems.journal import map as journal_map
from decklog.domain.systems.journal import model
from decklog.domain.systems.journal.model import JournalScenario, State


class JournalAids(MapInput):
    def mark(self, before: State, fact: Fact) -> Mark:
        if isinstance(fact, model.Revealed):
            return "contact"
        return "loss" if isinstance(fact, model.Removed) else ""

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order:
        square = journal_map.nearest_square(at, view.scenario)
        if unit:
            return model.MoveCounter(unit, square)
        return model.PlaceCounter(f"Counter {len(view.counters) + 1}", square)

    def placed(self, scenario: JournalScenario, unit: str, at: Point) -> JournalScenario:
        there = journal_map.nearest_square(at, scenario)
        return scenario.but(
            counters=tuple(c.but(at=there) if c.name == unit else c for c in scenario.counters)
        )
