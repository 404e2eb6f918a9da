"""Reads a log from one viewpoint, and sorts the play that stands into the games it belongs to."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import groupby
from typing import Any

from decklog.domain.campaign import CampaignState, folds
from decklog.domain.chance.cards import cards_left
from decklog.domain.errors import Refused
from decklog.domain.game import Game
from decklog.domain.log import events
from decklog.domain.log.entries import Entry, heading, read_event
from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import PLAYER, UMPIRE, belongs_to
from decklog.domain.narration.chance import is_whole_result
from decklog.domain.narration.lines import LogLine
from decklog.domain.notes import Note
from decklog.domain.play.free import NO_RULE
from decklog.domain.story.parts import Chapter, Passage, say
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.teller import Storyteller
from decklog.domain.system import AnySystem, Weight
from decklog.projections.contents import Contents
from decklog.projections.logbook import Logbook

Aside = events.Chance | events.RollRead | events.CardMoved | events.Corrected

SHORTEST_INSTALMENT = 200
LONG_INSTALMENT = 2_000
"""After so many entries, a chapter that may be broken off is."""


@dataclass
class Storyline:
    """The steps of one game: the campaign's own, or a battle that began at entry `first`."""

    game: Game
    first: int
    last: int
    steps: list[StoryStep[Any]] = field(default_factory=list)

    @property
    def teller(self) -> Storyteller[Any]:
        return teller_of(self.game.system)


class StorySource:
    """A log as far as its present end, and the viewpoint from which a seat's story tells it.

    With `hindsight` it is the game as it really was, and otherwise as the seat knew it. By default
    the umpire has hindsight, and so has a reader of no side once the secrets are open.
    """

    def __init__(self, log: Logbook, seat: str, *, hindsight: bool | None = None) -> None:
        self.log, self.seat, self.head = log, seat, log.head()
        self.viewpoint = self._viewpoint(hindsight)
        self.now = log.view(self.viewpoint, self.head)

    @cached_property
    def contents(self) -> Contents:
        return Contents(self.log, self.seat, self.head)

    def read(self, first: int = 1, last: int | None = None) -> "Reading":
        """Reads those entries. The first must not be within a battle of another rule set."""
        reading = Reading(self, first)
        for entry in self.log.entries_for(self.seat, reading.last, last or self.head):
            reading.take(entry, reading.event_in(entry))
        return reading

    def steps_at(self, numbers: Iterable[int]) -> Iterator[StoryStep[Any]]:
        """The steps at those entries, without their throws."""
        for n in numbers:
            yield from self.read(n, n).campaign.steps

    def game_at(self, n: int) -> Game:
        """The game just after entry `n`, leaving out whatever was later undone."""
        standing = next((first - 1 for first, last in self.now.undone if first <= n <= last), n)
        return self.log.view(self.viewpoint, max(standing, 1)).game

    def line(self, n: int) -> LogLine | None:
        """An entry in the log's words, if this viewpoint has it."""
        lines = self.log.lines(self.seat, n, n)
        return next((x for x in lines if x.event and belongs_to(self.viewpoint, x.lane)), None)

    def with_game_dates(self, notes: list[Note]) -> list[Note]:
        """The notes, each with the date in the game of the entry that it is about."""
        if not self.now.game.system.date(self.now.game.state):
            return notes
        lines = self.log.lines_at(self.seat, {note.about for note in notes})
        dates = {line.n: line.date for line in lines}
        return [note.but(game_date=dates.get(note.about, "")) for note in notes]

    def is_all_known(self) -> bool:
        """Whether the seat may read all the play so far. After the end there are only notes."""
        now = self.log.view(self.seat, self.head)
        ended = max(now.opened.values(), default=self.head) if now.finished else self.head
        return not (now.secret_lanes and 0 < self.contents.outlook().first_secret <= ended)

    def _viewpoint(self, hindsight: bool | None) -> str:
        if hindsight is False or (hindsight is None and self.seat not in (PLAYER, UMPIRE)):
            return self.seat
        if self.is_all_known():
            return UMPIRE
        if hindsight:
            raise Refused(
                "Some of this play is still secret, so it cannot yet be told as it really was. "
                "Wait until the campaign ends, or ask the umpire."
            )
        return self.log.best_informed() if self.seat == UMPIRE else self.seat


class Reading:
    """The entries from `first` to `last`: their steps, their asides, and the game at each.

    It grows as it takes each entry in turn. `now` is the viewpoint's view after the last.
    """

    def __init__(self, source: StorySource, first: int, view: CampaignState | None = None) -> None:
        self.source, self.first = source, first
        self.now = view or source.log.view(source.viewpoint, max(first - 1, 1))
        self.asides: list[tuple[int, Aside]] = []
        self.order_ends: list[int] = []
        self.epilogue: set[int] = set()
        """The orders that were given after the end."""
        self.campaign = Storyline(self.now.game, first, first)
        self.battles: list[Storyline] = []
        self._entries, self._games = [self.last], [self.now.game]
        self._throws: list[StoryStep[Any]] = []
        self._told: frozenset[str] = frozenset()
        self._recall = partial(source.log.recalled, source.viewpoint)
        self._undone = [stretch for stretch in source.now.undone[::-1] if stretch[1] >= first]

    @property
    def last(self) -> int:
        return self.now.head

    @property
    def threads(self) -> list[Storyline]:
        return [self.campaign, *self.battles]

    @property
    def is_continuation(self) -> bool:
        """Whether it takes up a long chapter, which was broken off between two orders."""
        return self.order_ends[:1] == [self.first - 1]

    def game_at(self, n: int) -> Game:
        """The game just after entry `n`, leaving out whatever was later undone."""
        return self._games[max(bisect_right(self._entries, n) - 1, 0)]

    def events_from(self, n: int, *kinds: str) -> Iterator[tuple[int, events.Event]]:
        """The events of those kinds that this viewpoint has, undone or not."""
        for entry in self.source.log.entries_for(self.source.seat, n - 1, self.last):
            if folds(self.source.viewpoint, entry) and heading(entry).kind in kinds:
                yield entry.n, read_event(entry)

    def event_in(self, entry: Entry) -> events.Event | None:
        """The event in the next entry, if this viewpoint has it."""
        return self.now.read(entry) if folds(self.source.viewpoint, entry) else None

    def ends_before(self, n: int, event: events.Event | None) -> bool:
        """Whether the next entry begins another instalment, which can be told by itself."""
        if n - self.first < SHORTEST_INSTALMENT or self.now.game.battle or self._is_undone(n):
            return False
        teller, steps = self.campaign.teller, self.campaign.steps
        if isinstance(event, events.OrderGiven):
            return teller.may_break_off and n - self.first >= LONG_INSTALMENT
        return isinstance(event, Fact) and bool(steps) and teller.starts_afresh(steps[-1], event)

    def take(self, entry: Entry, event: events.Event | None) -> None:
        before, self.now = self.now, self.now.apply(entry, event, self._recall)
        if event and not self._is_undone(entry.n):
            self._file(entry.n, entry.lane, event, before, self.now.game)

    def _sees_hand(self, seat: str) -> bool:
        return belongs_to(self.source.viewpoint, seat) or self.now.finished

    def _is_undone(self, n: int) -> bool:
        while self._undone and self._undone[-1][1] < n:
            self._undone.pop()
        return bool(self._undone) and self._undone[-1][0] <= n

    def _file(
        self, n: int, lane: str, event: events.Event, before: CampaignState, after: Game
    ) -> None:
        goes_back = isinstance(event, events.CampaignRewound | events.OrderWithdrawn)
        if after is not before.game and not goes_back:
            self._entries.append(n)
            self._games.append(after)
        thread = self.battles[-1] if before.game.battle and self.battles else self.campaign
        thread.last = n
        states = before.game.current.state, after.current.state
        match event:
            case events.OrderGiven():
                self.order_ends.append(n - 1)
                if event.epilogue:
                    self.epilogue.add(n)
                self._throws, self._told = [], frozenset()
            case events.Fact():
                thread.steps.append(
                    StoryStep(n, event, *states, tuple(self._throws), told=self._told)
                )
                self._throws = []
            case events.DiceRolled() | events.CardDrawn() if event.rule not in NO_RULE:
                self._throws.append(StoryStep(n, event, *states, pack=_pack(event, lane, before)))
                thread.steps.append(self._throws[-1])
            case events.BattleBegun():
                self.battles.append(Storyline(after.current, n, n))
            case events.BattleEnded():
                self._told = frozenset(c.name for c in thread.teller.forces(states[0]) if c.lost)
            case events.DiceRolled() if not is_whole_result(event):
                pass
            case events.CardMoved(card="", move="dealt" | "put back") if self._sees_hand(event.by):
                pass  # The entry beside it names the card.
            case _ if isinstance(event, Aside):
                self.asides.append((n, event))


def _pack(chance: events.Chance, lane: str, before: CampaignState) -> tuple[str, ...]:
    if isinstance(chance, events.DiceRolled):
        return ()
    return cards_left(() if chance.shuffled else before.cards_out.get(lane, ()))


class PlainTeller(Storyteller[Any]):
    """Tells the main lines of the log, for a rule set that has no storyteller."""

    may_break_off = True

    def __init__(self, system: AnySystem) -> None:
        self._system = system

    def starts_afresh(self, previous: StoryStep[Any], fact: Fact) -> bool:
        return self._system.chapter(previous.before) != self._system.chapter(previous.after)

    def chapters(self, steps: Sequence[StoryStep[Any]]) -> Iterator[Chapter]:
        system = self._system
        for title, group in groupby(steps, lambda step: system.chapter(step.before)):
            stretch = list(group)
            told = ((s, system.narrate(s.before, fact)) for s, fact in facts_in(stretch, Fact))
            lines = (say(t.text, s, main=t.weight is Weight.NEWS) for s, t in told if t.weight)
            first, last = stretch[0].n, stretch[-1].n
            yield Chapter(title, first, (Passage(first, tuple(lines)),), pictured=last)


def teller_of(system: AnySystem) -> Storyteller[Any]:
    return system.storyteller or PlainTeller(system)
