"""The journal's scenario, state, orders and facts."""

from typing import Annotated

from msgspec import Meta

from decklog.domain.frozen import Frozen
from decklog.domain.invariants import between, distinct, one_of
from decklog.domain.log.events import Fact
from decklog.domain.system import Name, Order, Scenario

Remark = Annotated[str, Meta(max_length=1_000)]
Side = Annotated[str, one_of("a side", lambda state: state.scenario.sides, blank=True)]


class Place(Frozen):
    name: Name
    at: Name


class Counter(Frozen, omit_defaults=True):
    """`at` is a square, such as `C4`. `remarks` is whatever the players want to keep with it."""

    name: Name
    at: Name
    side: Side = ""
    hidden: bool = False
    remarks: Remark = ""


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


class PlaceCounter(Order, tag="place"):
    """Put a new counter on a square, or at a named place."""

    counter: Name
    at: Name
    hidden: bool = False


class MoveCounter(Order, tag="move"):
    """Move a counter."""

    counter: Name
    to: Name


class MarkCounter(Order, tag="mark"):
    """Write on a counter: its strength, say, or its damage."""

    counter: Name
    text: Remark = ""


class RevealCounter(Order, tag="reveal"):
    """Show one of your hidden counters to everyone."""

    counter: Name


class RemoveCounter(Order, tag="remove"):
    """Take a counter off the map."""

    counter: Name


class NextTurn(Order, tag="turn"):
    """Begin the next turn, with a title if you like."""

    title: Remark = ""


class End(Order, tag="end"):
    """End the campaign for good, and open its secrets."""

    result: Remark = ""


CounterOrder = MoveCounter | MarkCounter | RevealCounter | RemoveCounter
ORDERS = (PlaceCounter, MoveCounter, MarkCounter, RevealCounter, RemoveCounter, NextTurn, End)


class PositionTaken(Fact, tag="journal.position"):
    """One lane's counters. Only the open lane's has the turn and the result."""

    version: int
    counters: tuple[Counter, ...]
    turn: int = 0
    heading: str = ""
    result: str | None = None


class Placed(Fact, tag="journal.placed"):
    counter: Counter


class Moved(Fact, tag="journal.moved"):
    counter: Counter
    start: str


class Marked(Fact, tag="journal.marked"):
    counter: Counter


class Revealed(Fact, tag="journal.revealed"):
    counter: Counter


class Removed(Fact, tag="journal.removed"):
    counter: Counter


class TurnBegun(Fact, tag="journal.turn-begun"):
    turn: int
    heading: str = ""


class Ended(Fact, tag="journal.ended"):
    result: str


FACTS = (PositionTaken, Placed, Moved, Marked, Revealed, Removed, TurnBegun, Ended)
