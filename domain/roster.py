"""What a rule set tells the reader of a roster."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, ClassVar

Written = Mapping[str, Any]
"""A scenario or a unit as its file gives it, which nothing has checked yet."""


class RosterHints:
    nowhere: ClassVar[object] = None
    """Stands for a unit's `at` until she is deployed. With None, the rules deploy no unit."""

    def classes(self, scenario: Written) -> Collection[str]:
        """The classes that a unit may be of. If there are none, a class is any text."""
        return ()

    def classes_of(self, side: str, scenario: Written) -> Collection[str]:
        """The classes that a unit of one side may be of. The side is as it was typed."""
        return self.classes(scenario)

    def needs_the_rest(self, units: Sequence[Written]) -> bool:
        """Whether these units can only join the scenario's own roster, and not take its place."""
        return False

    def deployed(self, scenario: Any, unplaced: Sequence[int]) -> Mapping[int, Mapping[str, Any]]:
        """The `at`, and any facing, for the units at these indexes. The scenario is unprepared.

        A unit that needs no place is left out.
        """
        return {}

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
