"""Follows the links that rule sets declare, back from a result or onward from a throw."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from decklog.domain.campaign import folds
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.game import Game
from decklog.domain.log import events
from decklog.domain.log.events import SET_UP
from decklog.domain.log.lanes import holds_only_notes
from decklog.domain.play.free import NO_RULE
from decklog.projections.logbook import Logbook
from decklog.store.snapshots import INTERVAL

_START = "No throw in this log decided this: it is part of the position that the log starts from."
_CORE_CAUSES: dict[type[events.Event], Causes] = {
    events.StateCorrected: Causes(why="No throw decided this: an override set it outright."),
    events.BattleBegun: Causes(
        why="The forces came into this battle as the campaign had left them."
    ),
    events.BattleEnded: Causes(),
}


class Folded(NamedTuple):
    """An entry's event, which is None if it is sealed, and the game on each side of it."""

    event: events.Event | None
    before: Game
    after: Game

    @property
    def in_battle(self) -> bool:
        """A battle's beginning belongs to the battle, and its end to the campaign."""
        return self.after.battle is not None


class Trace(NamedTuple):
    """All that led to one entry.

    `line` is the entry and then each main cause in turn. `causes` has the direct causes of every
    entry that was reached. It is `hidden` if the search went past something sealed.
    """

    line: list[PastEvent[Any]]
    causes: dict[int, Causes]
    hidden: bool


class Tracer:
    """Reads a log up to entry `last`, a snapshot's worth at a time, and only where it is asked to.

    It has the entries that `seat` may read, and the states of `viewpoint`.
    """

    def __init__(self, log: Logbook, seat: str, viewpoint: str, last: int) -> None:
        self._log, self._seat, self._viewpoint, self._last = log, seat, viewpoint, last
        self._pages: dict[int, dict[int, Folded]] = {}
        self._passed_sealed = False

    def trace(self, n: int) -> Trace | None:
        """It is None if the entry is no fact or throw, or its rule set declares no causes."""
        self._passed_sealed = False
        start = self.event(n)
        if start is None or (first := self._causes(start)) is None:
            return None
        causes, waiting = {n: first}, first.every
        while waiting:
            each = waiting.pop()
            if each.n not in causes:
                causes[each.n] = self._causes(each) or Causes()
                waiting += causes[each.n].every
        line = [start]
        while main := causes[line[-1].n].main:
            line.append(main)
        return Trace(line, causes, self._passed_sealed)

    def results(self, n: int, through: int) -> Iterator[int]:
        """The facts up to entry `through` that have entry `n` among their causes, however far."""
        reached = {n}
        for later in filter(None, map(self.event, range(n + 1, through + 1))):
            if any(cause.n in reached for cause in (self._causes(later) or Causes()).every):
                reached.add(later.n)
                if later.is_a(events.Fact):
                    yield later.n

    def event(self, n: int) -> PastEvent[Any] | None:
        """Entry `n`, if it is of a kind that can be a cause, and may be read."""
        folded = self.folded(n)
        if folded is None or folded.event is None or not _is_play(folded.event):
            return None
        event, before, after = folded.event, folded.before, folded.after
        if after.battle:
            return PastEvent(
                n, event, before.battle and before.battle.state, after.battle.state, self
            )
        return PastEvent(n, event, before.state, after.state, self)

    def folded(self, n: int) -> Folded | None:
        """The entry with the game on each side of it, or None for entry 1 or a private note."""
        return self._page(n).get(n)

    def before(self, event: PastEvent[Any], back_to: int) -> Iterator[PastEvent[Any]]:
        start = self._page(event.n)[event.n]
        # The end of a battle is looked back from twice: for the campaign, and for the battle.
        in_battle = start.before.battle is not None and event.before is start.before.battle.state
        n = event.n
        while (n := n - 1) > max(back_to, SET_UP):
            folded = self.folded(n)
            if folded and isinstance(folded.event, events.CampaignRewound):
                n = folded.event.to + 1
            elif folded and isinstance(folded.event, events.OrderWithdrawn):
                n = folded.event.order
            elif folded and folded.in_battle == in_battle:
                self._passed_sealed |= folded.event is None
                if earlier := self.event(n):
                    yield earlier
                if isinstance(folded.event, events.BattleBegun):
                    return

    def aftermath(self, ended: PastEvent[Any], unit: str) -> Causes:
        battle = self._page(ended.n)[ended.n].before.current
        end = ended.but(before=battle.state, after=battle.state)
        return battle.system.causes_of_aftermath(end, unit) or Causes(
            why=f"It comes from a battle under the {battle.system.name} rules, which do not say "
            "which throws lead to which results.",
            unordered=True,
        )

    def _causes(self, event: PastEvent[Any]) -> Causes | None:
        if event.event.cause == SET_UP:
            return Causes(why=_START)
        system = self._page(event.n)[event.n].before.current.system
        return _CORE_CAUSES.get(type(event.event)) or system.causes(event)

    def _page(self, n: int) -> dict[int, Folded]:
        """The entries that follow the same snapshot as entry `n`, which are folded together."""
        page = (n - 1) // INTERVAL
        if page not in self._pages:
            self._pages[page] = dict(self._fold(page * INTERVAL))
        return self._pages[page]

    def _fold(self, after: int) -> Iterator[tuple[int, Folded]]:
        log, viewpoint = self._log, self._viewpoint
        view, recall = log.view(viewpoint, max(after, 1)), partial(log.recalled, viewpoint)
        for entry in log.entries_for(self._seat, view.head, min(after + INTERVAL, self._last)):
            event = None if entry.is_sealed else view.read(entry)
            game = view.game
            view = view.apply(entry, event if folds(viewpoint, entry) else None, recall)
            if not holds_only_notes(entry.lane):
                yield entry.n, Folded(event, game, view.game)


def _is_play(event: events.Event) -> bool:
    if isinstance(event, events.Chance):
        return event.rule not in NO_RULE
    return isinstance(event, (events.Fact, *_CORE_CAUSES))
