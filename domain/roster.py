"""What a rule set tells the reader of a roster."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

Written = Mapping[str, Any]
"""A scenario or a unit as its file gives it, which nothing has checked yet."""


class RosterHints:
    def classes(self, scenario: Written) -> Collection[str]:
        """The classes that a unit may be of. If there are none, a class is any text."""
        return ()

    def tallies(self, scenario: Written) -> Mapping[str, Collection[str]]:
        """Keys that hold a list such as `80 foot, 20 horse`, with what may head a column of it."""
        return {}

    def supplied(self, scenario: Any, units: Sequence[Written]) -> Iterable[str]:
        """A sentence for each thing that the prepared scenario gave to units that lacked it."""
        return ()


def own_names(scenario: Written, key: str) -> list[str]:
    """The keys of one of the scenario's tables."""
    table = scenario.get(key)
    return list(table) if isinstance(table, Mapping) else []
