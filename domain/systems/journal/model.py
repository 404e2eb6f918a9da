"""The journal's scenario and state."""

from typing import Annotated

from msgspec import Meta

from decklog.domain.frozen import Frozen
from decklog.domain.invariants import between, distinct
from decklog.domain.kit.units import SideOrBlank
from decklog.domain.log.lanes import OPEN
from decklog.domain.system import Name, Scenario

Remark = Annotated[str, Meta(max_length=1_000)]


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


class State(Frozen):
    scenario: JournalScenario
    counters: Annotated[tuple[Counter, ...], distinct(lambda c: f"{c.side} {c.name}".strip())] = ()
    turn: Annotated[int, between(1, 1_000_000_000)] = 1
    heading: str = ""
    result: str | None = None

    def without(self, counter: Counter) -> "State":
        others = (c for c in self.counters if (c.side, c.name) != (counter.side, counter.name))
        return self.but(counters=tuple(others))

    def with_counter(self, counter: Counter) -> "State":
        counters = (*self.without(counter).counters, counter)
        return self.but(counters=tuple(sorted(counters, key=lambda c: (c.side, c.name))))

    def seen_by(self, side: str) -> dict[str, Counter]:
        """The counters that a side can see, by name. Where two share a name, it means its own."""
        visible = (c for c in self.counters if c.side == side or not c.hidden)
        return {c.name: c for c in sorted(visible, key=lambda counter: counter.side == side)}

    @property
    def title(self) -> str:
        return f"Turn {self.turn}: {self.heading}" if self.heading else f"Turn {self.turn}"
