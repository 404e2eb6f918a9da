"""Reads a log from one viewpoint, and sorts the play that stands into the games it belongs to."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any

from decklog.domain.campaign import CampaignState, folds
from decklog.domain.chance.cards import cards_left
from decklog.domain.errors import Refused
from decklog.domain.game import Game
from decklog.domain.log import events
from decklog.domain.log.entries import heading, read_event
from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import PLAYER, UMPIRE, belongs_to, holds_only_notes
from decklog.domain.narration.lines import LogLine
from decklog.domain.play.free import NO_RULE, WHIM
from decklog.domain.story.parts import Chapter, Passage, say
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.teller import Storyteller
from decklog.domain.system import AnySystem, Weight
from decklog.service.logbook import Logbook

Aside = events.Chance | events.Corrected | events.DisputeRaised | events.DisputeRuled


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


class Reading:
    """A log read from one viewpoint: its steps, its asides, and the game at each entry.

    With `hindsight` it is the game as it really was, and otherwise as the seat knew it. By default
    the umpire has hindsight, and so has a reader of no side once the secrets are open.
    """

    def __init__(
        self, log: Logbook, seat: str, last: int | None = None, *, hindsight: bool | None = None
    ) -> None:
        self._log = log
        self.seat, self.last = seat, log.entry_number(last)
        self.viewpoint = _viewpoint(log, seat, self.last, hindsight)
        self.asides: list[tuple[int, Aside]] = []
        self.order_ends: list[int] = []
        view = log.view(self.viewpoint, 1)
        self.campaign = Storyline(view.game, 1, self.last)
        self.battles: list[Storyline] = []
        self._entries, self._games = [1], [view.game]
        self._throws: list[StoryStep[Any]] = []
        self._told: frozenset[str] = frozenset()
        self.now = log.view(self.viewpoint, self.last)
        latest, recall = log.view(self.viewpoint), partial(log.recalled, self.viewpoint)
        for entry in log.entries_for(seat, 1, self.last):
            event = view.read(entry) if folds(self.viewpoint, entry) else None
            before, view = view, view.apply(entry, event, recall)
            if event and (isinstance(event, _NEVER_UNDONE) or not latest.is_undone(entry.n)):
                self._take(entry.n, entry.lane, event, before, view.game)

    @property
    def threads(self) -> list[Storyline]:
        return [self.campaign, *self.battles]

    def game_at(self, n: int) -> Game:
        """The game just after entry `n`, leaving out whatever was later undone."""
        return self._games[max(bisect_right(self._entries, n) - 1, 0)]

    def line(self, n: int) -> LogLine | None:
        """An entry in the log's words, if this viewpoint has it."""
        lines = self._log.lines(self.seat, n, n)
        return next((x for x in lines if x.event and belongs_to(self.viewpoint, x.lane)), None)

    def events_from(self, n: int, *kinds: str) -> Iterator[tuple[int, events.Event]]:
        """The events of those kinds that this viewpoint has, undone or not."""
        for entry in self._log.entries_for(self.seat, n - 1, self.last):
            if folds(self.viewpoint, entry) and heading(entry).kind in kinds:
                yield entry.n, read_event(entry)

    def _take(
        self, n: int, lane: str, event: events.Event, before: CampaignState, after: Game
    ) -> None:
        if after is not before.game and not isinstance(event, events.CampaignRewound):
            self._entries.append(n)
            self._games.append(after)
        thread = self.battles[-1] if before.game.battle and self.battles else self.campaign
        states = before.game.current.state, after.current.state
        match event:
            case events.OrderGiven():
                self.order_ends.append(n - 1)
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
                self.battles.append(Storyline(after.current, n, self.last))
            case events.BattleEnded():
                thread.last = n
                self._told = frozenset(c.name for c in thread.teller.forces(states[0]) if c.lost)
            case _ if isinstance(event, Aside) and getattr(event, "rule", "") != WHIM.rule:
                self.asides.append((n, event))


_NEVER_UNDONE = events.DisputeRaised | events.DisputeRuled


def _pack(chance: events.Chance, lane: str, before: CampaignState) -> tuple[str, ...]:
    if isinstance(chance, events.DiceRolled):
        return ()
    return cards_left(() if chance.shuffled else before.cards_out.get(lane, ()))


def is_all_known(log: Logbook, seat: str, last: int) -> bool:
    """Whether the seat may read all the play so far. After the end there are only notes."""
    now = log.view(seat, last)
    ended = max(now.opened.values(), default=last) if now.finished else last
    entries = log.entries_for(seat, 0, ended) if now.secret_lanes else ()
    return not any(entry.is_sealed and not holds_only_notes(entry.lane) for entry in entries)


def _viewpoint(log: Logbook, seat: str, last: int, hindsight: bool | None) -> str:
    if hindsight is False or (hindsight is None and seat not in (PLAYER, UMPIRE)):
        return seat
    if is_all_known(log, seat, last):
        return UMPIRE
    if hindsight:
        raise Refused(
            "Some of this play is still secret, so it cannot yet be told as it really was. "
            "Wait until the campaign ends, or ask the umpire."
        )
    return log.best_informed() if seat == UMPIRE else seat


class PlainTeller(Storyteller[Any]):
    """Tells the main lines of the log, for a rule set that has no storyteller."""

    def __init__(self, system: AnySystem) -> None:
        self._system = system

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
