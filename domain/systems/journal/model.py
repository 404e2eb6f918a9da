"""The journal's scenario and state."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Annotated

from msgspec import Meta

from decklog.domain.frozen import Frozen
from decklog.domain.invariants import between, distinct
from decklog.domain.kit.units import SideOrBlank
from decklog.domain.log.lanes import OPEN
from decklog.domain.system import Name, Scenario
from decklog.domain.words import identity, match_name

Remark = Annotated[str, Meta(max_length=1_000)]

_side = attrgetter("side")
_side_and_name = attrgetter("side", "name")
_spelling = lru_cache(maxsize=16_384)(identity)


class Place(Frozen):
    name: Name
    at: Name


class Counter(Frozen, omit_defaults=True):
    """`at` is a square, such as `C4`. `remarks` is whatever the players want to keep with it."""

    name: Name
    at: Name
    side: SideOrBlank = ""
    hidden: bool = False
    remarks: Remark = ""

    @property
    def lane(self) -> str:
        return self.side if self.hidden else OPEN


class JournalScenario(Scenario, kw_only=True):
    sides: Annotated[tuple[Name, ...], Meta(max_length=12)] = ()
    columns: Annotated[int, Meta(ge=1, le=52)] = 12
    rows: Annotated[int, Meta(ge=1, le=52)] = 8
    places: tuple[Place, ...] = ()
    counters: tuple[Counter, ...] = ()


class State(Frozen, dict=True):
    """The counters are in order of side and name, unless an override has just disturbed them."""

    scenario: JournalScenario
    counters: Annotated[tuple[Counter, ...], distinct(lambda c: f"{c.side} {c.name}".strip())] = ()
    turn: Annotated[int, between(1, 1_000_000_000)] = 1
    heading: str = ""
    result: str | None = None

    def without(self, counter: Counter) -> "State":
        if self._is_in_order:
            return self._spliced(counter, ())
        others = (c for c in self.counters if _side_and_name(c) != _side_and_name(counter))
        return self.but(counters=tuple(others))

    def with_counter(self, counter: Counter) -> "State":
        if self._is_in_order:
            return self._spliced(counter, (counter,))
        return self.with_counters([counter])

    def with_counters(self, counters: Iterable[Counter]) -> "State":
        new = {_side_and_name(counter): counter for counter in counters}
        others = (c for c in self.counters if _side_and_name(c) not in new)
        return self.but(counters=tuple(sorted((*others, *new.values()), key=_side_and_name)))

    def called(self, name: str) -> Iterator[Counter]:
        """Yields each side's counter of exactly that name."""
        if not self._is_in_order:
            yield from (counter for counter in self.counters if counter.name == name)
            return
        first = 0
        while first < len(self.counters):
            side = self.counters[first].side
            yield from self.counters[self._span(side, name)]
            first = bisect_right(self.counters, side, key=_side)

    def seen_by(self, side: str) -> dict[str, Counter]:
        """The counters that a side can see, by name. Where two share a name, it means its own."""
        return _seen(self.counters, side)

    def seen_as(self, name: str, side: str) -> dict[str, Counter]:
        """The part of `seen_by` that has exactly that name."""
        return _seen(self.called(name), side)

    def name_like(self, typed: str, side: str) -> str | None:
        """The name of any counter that a side can see, and could not tell from the one typed."""
        spelling = _spelling(typed)
        alike = [counter for counter in self.counters if _spelling(counter.name) == spelling]
        return match_name(typed, _seen(alike, side))

    @property
    def title(self) -> str:
        return f"Turn {self.turn}: {self.heading}" if self.heading else f"Turn {self.turn}"

    @cached_property
    def _is_in_order(self) -> bool:
        return list(self.counters) == sorted(self.counters, key=_side_and_name)

    def _span(self, side: str, name: str) -> slice:
        """Where a counter is, or where it would go."""
        first = bisect_left(self.counters, (side, name), key=_side_and_name)
        return slice(first, bisect_right(self.counters, (side, name), first, key=_side_and_name))

    def _spliced(self, old: Counter, new: tuple[Counter, ...]) -> "State":
        counters = list(self.counters)
        counters[self._span(old.side, old.name)] = new
        state = self.but(counters=tuple(counters))
        vars(state)["_is_in_order"] = True  # Or the next fact would have to look at every counter.
        return state


def _seen(counters: Iterable[Counter], side: str) -> dict[str, Counter]:
    visible = (c for c in counters if c.side == side or not c.hidden)
    return {c.name: c for c in sorted(visible, key=lambda counter: counter.side == side)}
