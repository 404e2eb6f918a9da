"""Turns references from one imported table to another into calls, where that makes no loop."""

from collections import defaultdict


class Calls:
    """The calls that have been made so far among the tables of one file."""

    def __init__(self) -> None:
        self._called: dict[str, set[str]] = defaultdict(set)
        self._allowed: dict[tuple[str, str], bool] = {}

    def call(self, caller: str, table: str) -> str:
        """The words that call a table, or nothing if it would come back to the caller."""
        if (caller, table) not in self._allowed:
            self._allowed[caller, table] = not ({*table} & {*"[]"} or self._leads(table, caller))
        if not self._allowed[caller, table]:
            return ""
        self._called[caller].add(table)
        return f"[[{table}]]"

    def _leads(self, start: str, end: str) -> bool:
        reached, edge = {start}, {start}
        while edge and end not in reached:
            edge = {called for name in edge for called in self._called[name]} - reached
            reached |= edge
        return end in reached
