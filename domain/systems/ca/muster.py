"""A roster of ships, whose classes are the counters."""

from collections.abc import Collection

from decklog.domain.errors import BadField
from decklog.domain.roster import RosterHints, Written
from decklog.domain.schema import conform
from decklog.domain.systems.ca.rulebook import completed
from decklog.domain.systems.ca.scenario import Tables


class CaMuster(RosterHints):
    def classes(self, scenario: Written) -> Collection[str]:
        try:
            tables = completed(conform(scenario.get("tables", {}), Tables))
        except BadField:
            return ()  # The fault is reported when the whole scenario is checked.
        return [counter.name for counter in tables.counters]
