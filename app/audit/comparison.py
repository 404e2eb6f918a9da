"""Finds where two copies of a log part."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

import msgspec

from decklog.domain.frozen import Frozen
from decklog.domain.log.entries import Entry
from decklog.domain.words import counted, listed

_LONGEST_VALUE = 120


class Comparison(Frozen):
    """They agree up to entry `common`. If both go on, they part at the entry after it."""

    common: int
    lengths: tuple[int, int]
    parts_at: int | None = None
    difference: str = ""

    def __str__(self) -> str:
        if self.parts_at == 1:
            return "These are different campaigns: they differ from entry 1."
        if self.parts_at:
            parting = f"and part at entry {self.parts_at}. {self.difference}"
            return f"They agree up to entry {self.common}, {parting}"
        if more := abs(self.lengths[0] - self.lengths[1]):
            longer = "first" if self.lengths[0] > self.common else "second"
            return f"They agree up to entry {self.common}. The {longer} goes on for {more:,} more."
        return f"They agree in {counted(self.common, 'entry', 'entries')}, which is all of both."


def compare(first: Iterable[Entry], second: Iterable[Entry]) -> Comparison:
    """Finds where two logs part. A sealed entry agrees with the same entry opened."""
    common, in_first, in_second, difference = 0, 0, 0, ""
    for ours, theirs in zip_longest(first, second):
        in_first += ours is not None
        in_second += theirs is not None
        if ours and theirs and not difference:
            difference = _difference(ours, theirs)
            common += not difference
    return Comparison(common, (in_first, in_second), common + 1 if difference else None, difference)


def _difference(ours: Entry, theirs: Entry) -> str:
    if _identity(ours) == _identity(theirs):
        return ""
    if ours.is_sealed or theirs.is_sealed:
        return "It is sealed in at least one of them."
    a, b = (msgspec.json.decode(entry.event) | {"lane": entry.lane} for entry in (ours, theirs))
    if a.get("kind") != b.get("kind"):
        return f"The first has {_brief(a.get('kind'))}, and the second {_brief(b.get('kind'))}."
    keys = [key for key in a | b if a.get(key) != b.get(key)]
    told = (
        f"{key} is {_brief(a.get(key))} in the first and {_brief(b.get(key))} in the second"
        for key in keys[:3]
    )
    return (
        f"Both have {_brief(a.get('kind'))}, but {listed(told) or 'with a different salt or link'}."
    )


def _identity(entry: Entry) -> tuple[int, str, str, str]:
    """All of an entry that is the same whether it is sealed or opened."""
    try:
        digest = entry.fingerprint().hex()
    except ValueError:
        digest = entry.salt + entry.digest
    return entry.n, entry.lane, entry.link, digest


def _brief(value: Any) -> str:
    text = msgspec.json.encode(value).decode()
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"
