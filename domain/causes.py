"""How a rule set says which earlier entries a result or a throw follows from.

The log holds no such links: an event's `cause` is only the order that was running. So a rule set's
`causes` works them out when the log is read, by looking back from one `PastEvent`. It names only
the direct causes, and the reader follows those back in their turn.
"""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any, Generic, Protocol, TypeVar

from decklog.domain.frozen import Frozen
from decklog.domain.log.events import BattleEnded, Chance, Event, StateCorrected

S = TypeVar("S")


class Causes(Frozen):
    """The direct causes of one entry. Any of them may be None, if it was not found.

    `main` is the one that decided it. Along the line of main causes, the first throw is the
    decisive one, and the last entry belongs to the order that set it all going. If that entry is
    `unordered`, the rules made it happen by themselves, whoever's order was running.

    `why` is a sentence for the dispute sheet, where something other than a throw decided it.
    """

    main: "PastEvent[Any] | None" = None
    also: "tuple[PastEvent[Any] | None, ...]" = ()
    why: str = ""
    unordered: bool = False

    @classmethod
    def latest_of(cls, *causes: "PastEvent[Any] | None") -> "Causes":
        """Causes that added up, of which the last to happen is the main one."""
        return cls(max(filter(None, causes), key=lambda cause: cause.n, default=None), causes)

    @property
    def every(self) -> "list[PastEvent[Any]]":
        return [cause for cause in (self.main, *self.also) if cause]


class Past(Protocol):
    """A log, as one seat may read it."""

    def before(self, event: "PastEvent[S]", back_to: int) -> "Iterator[PastEvent[S]]":
        """The events of the same game that come after entry `back_to`, latest first."""

    def aftermath(self, ended: "PastEvent[Any]", unit: str) -> Causes:
        """What the rules of the battle that has just ended say of the unit's fate."""


class PastEvent(Frozen, Generic[S]):
    """A fact, a throw, an override, or a battle's beginning or end, with the state on each side.

    Looking back from it never finds anything that had been undone by then, or that is sealed.
    """

    n: int
    event: Event
    before: S
    after: S
    past: Past

    def is_a(self, *kinds: type[Event]) -> bool:
        return isinstance(self.event, kinds)

    def is_throw(self, *rules: str) -> bool:
        """Whether it is a throw or a card, and under one of these rules if any are named."""
        return isinstance(self.event, Chance) and (not rules or self.event.rule in rules)

    @property
    def purpose(self) -> str:
        """What a throw was for. It is blank for anything else."""
        return self.event.purpose if isinstance(self.event, Chance) else ""

    @property
    def result(self) -> str:
        """What a throw meant. It is blank for anything else."""
        return self.event.result if isinstance(self.event, Chance) else ""

    def earlier(self, since: int = 0) -> "Iterator[PastEvent[S]]":
        """Everything after entry `since` and before this one, latest first."""
        return self.past.before(self, since)

    def in_order(self) -> "Iterator[PastEvent[S]]":
        """What its own order wrote before it, latest first."""
        return self.earlier(self.event.cause or self.n)

    def previous(self) -> "PastEvent[S] | None":
        """What its own order wrote just before it."""
        return next(self.in_order(), None)

    def last(self, test: "Callable[[PastEvent[S]], object]") -> "PastEvent[S] | None":
        """The latest thing in its own order that passes the test."""
        return next(filter(test, self.in_order()), None)

    def throws(self, *rules: str) -> "list[PastEvent[S]]":
        """The unbroken run of throws under these rules that comes just before it, latest first."""
        return list(takewhile(lambda each: each.is_throw(*rules), self.in_order()))

    def throw(self, *rules: str) -> "PastEvent[S] | None":
        """What comes just before it, if that is a throw under one of these rules."""
        previous = self.previous()
        return previous if previous and previous.is_throw(*rules) else None

    def changes(self, value: Callable[[S], object]) -> "Iterator[PastEvent[S]]":
        """Whatever has changed a value of the state, latest first.

        It ends at an override, which sets the value outright, or where the value first appears.
        """
        for each in self.earlier():
            was = _read(value, each.before)
            if was != _read(value, each.after):
                yield each
                if was is None or each.is_a(StateCorrected):
                    return

    def setting(self, value: Callable[[S], object]) -> "PastEvent[S] | None":
        """The event that last changed a value of the state, unless the value is blank or zero."""
        return next(self.changes(value), None) if _read(value, self.before) else None

    def building_up(self, count: Callable[[S], int]) -> "Iterator[PastEvent[S]]":
        """What brought a count up from zero to where it stood, latest first.

        A rise that was later taken back, such as a hit that was repaired, is left out.
        """
        level = _read(count, self.before) or 0
        changes = self.changes(count)
        while level and (each := next(changes, None)):
            was = _read(count, each.before) or 0
            if was < level or each.is_a(StateCorrected):
                level = was
                yield each

    def from_battle(self, unit: str = "") -> Causes | None:
        """If its order ended another system's battle, what led there to the unit's fate.

        With no unit, it is what led to all of the battle's losses.
        """
        ended = self.last(lambda each: each.is_a(BattleEnded))
        return self.past.aftermath(ended, unit) if ended else None


def _read(value: Callable[[S], Any], state: S | None) -> Any:
    """Reads a value from the state, or gives None if its unit is not yet in the game."""
    try:
        return None if state is None else value(state)
    except LookupError:
        return None
