"""Tells a stored log in words, as one seat may read it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from decklog.domain import notes
from decklog.domain.campaign import CampaignState, Recall, folds
from decklog.domain.log.entries import Entry
from decklog.domain.log.lanes import belongs_to, holds_only_notes, owner_of
from decklog.domain.narration.lines import LogLine, opening_line, own_line, tell
from decklog.domain.play.referee import Drafted
from decklog.domain.play.views import Views
from decklog.domain.story.steps import cut
from decklog.domain.system import Systems, Weight
from decklog.projections.contents import Contents
from decklog.projections.disclosed_log import DisclosedLog
from decklog.store.application import Database
from decklog.store.rows import CampaignListing

_NEVER_UNDONE = (
    *notes.KINDS,
    "keeper.joined",
    "keeper.left",
    "lanes.opened",
    "table.set",
    "deck.set",
    "deadline.set",
    "dispute.raised",
    "dispute.ruled",
    "campaign.rewound",
    "order.withdrawn",
)
_REVISABLE = ("note.written", "note.edited", "photograph.added")
_NEAR = 20
"""To skip more entries than this, it is quicker not to put them into words."""
_KEPT_WHEN_REVISED = ("kind", "time", "by", "player", "note")


class _LastCommand(NamedTuple):
    before: Views
    draft: Sequence[Drafted]
    after: Views

    def lines(self, seat: str, recall: Recall) -> Iterator[LogLine]:
        view = self.before[seat]
        for entry, event, views in self.draft:
            yield own_line(view, entry, event, views[seat], recall)
            view = views[seat]


class Logbook(DisclosedLog):
    """A campaign's log, as the rest of the program reads it."""

    def __init__(self, database: Database, listing: CampaignListing, systems: Systems) -> None:
        super().__init__(database, listing, systems)
        self._last_command: _LastCommand | None = None

    def fresh(self) -> "Logbook":
        """Returns the same log with caches of its own, for another thread."""
        return Logbook(self.database, self.listing, self.systems)

    def home(self) -> Database:
        """Returns the database in which a branch of this campaign is to be kept."""
        return self.database

    def lines(
        self, seat: str, first: int, last: int, entries: Iterator[Entry] | None = None
    ) -> Iterator[LogLine]:
        """Yields the entries in words, as they now stand. The caller may be reading them itself."""
        if first > last:
            return
        yield from self._revised(self._as_written(seat, first, last, entries), seat, first, last)

    def lines_at(self, seat: str, numbers: Iterable[int]) -> Iterator[LogLine]:
        """Yields those entries in words, in the log's order. Near neighbours are read together."""
        if wanted := set(numbers):
            runs = cut(sorted(wanted), lambda n, run: n - run[-1] > _NEAR)
            near = (line for run in runs for line in self._as_written(seat, run[0], run[-1]))
            lines = (line for line in near if line.n in wanted)
            yield from self._revised(lines, seat, runs[0][0], runs[-1][-1])

    def remember(self, before: Views, draft: Sequence[Drafted], after: Views) -> None:
        """Keeps what a command has just written, so that it need not be read back."""
        self.loader.remember(draft, after)
        self._last_command = _LastCommand(before, draft, after)

    def outcome(self, seat: str, first: int, last: int) -> tuple[Iterable[LogLine], CampaignState]:
        """Returns the lines that a command wrote, and the seat's view after them."""
        done, self._last_command = self._last_command, None
        if (
            done
            and (done.before.whole.head + 1, done.after.whole.head) == (first, last)
            and all(folds(seat, drafted.entry) for drafted in done.draft)
        ):
            now = done.after[seat]
            lines = done.lines(seat, partial(self.recalled, seat))
            return _as_they_stand(lines, now), now
        now = self.view(seat, last)
        if first <= last == self.stored_head():  # Nothing can have revised them yet.
            return _as_they_stand(self._as_written(seat, first, last), now), now
        return self.lines(seat, first, last), now

    def _revised(
        self, lines: Iterable[LogLine], seat: str, first: int, last: int
    ) -> Iterator[LogLine]:
        now = self.view(seat, self.stored_head())
        superseded = cache(lambda: Contents(self, seat, now.head).superseded(first, last))
        view_of = cache(lambda owner: self.view(owner, now.head))
        for line in _as_they_stand(lines, now, superseded):
            # The seat's own view knows nothing of what was withdrawn in another's opened lane.
            is_opened = line.event and not belongs_to(seat, line.lane)
            yield _marked(line, view_of(owner_of(line.lane))) if is_opened else line

    def _as_written(
        self, seat: str, first: int, last: int, entries: Iterator[Entry] | None = None
    ) -> Iterator[LogLine]:
        entries = entries or self.entries_for(seat, first - 1, last)
        view = self.view(seat, max(first - 1, 1))
        if first == 1:
            yield opening_line(next(entries), view)
        yield from tell(view, entries, seat, self.recalled)


def _as_they_stand(
    lines: Iterable[LogLine], now: CampaignState, superseded: Callable[[], dict[int, str]] = dict
) -> Iterator[LogLine]:
    """Marks what was undone, and takes out a note's words if they were edited or withdrawn."""
    for line in lines:
        if line.event and line.kind in _REVISABLE and (text := superseded().get(line.n)):
            event = {key: line.event[key] for key in _KEPT_WHEN_REVISED if key in line.event}
            line = line.but(text=text, weight=Weight.DETAIL, event=event)
        yield _marked(line, now) if now.undone else line


def _marked(line: LogLine, now: CampaignState) -> LogLine:
    stands = line.kind in _NEVER_UNDONE or holds_only_notes(line.lane)
    return line.but(undone=True) if not stands and now.is_undone(line.n) else line
