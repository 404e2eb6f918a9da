"""Reads a stored campaign for one seat: its view, the entries that it may see, and their words."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from decklog.domain import notes
from decklog.domain.campaign import CampaignState, Recall, folds
from decklog.domain.log.entries import Entry, heading, read_event
from decklog.domain.log.events import NoteChanged
from decklog.domain.log.lanes import PLAYER, UMPIRE, belongs_to, owner_of
from decklog.domain.narration.lines import LogLine, opening_line, own_line, superseded, tell
from decklog.domain.play.referee import Drafted
from decklog.domain.play.views import Views
from decklog.domain.system import Systems, Weight
from decklog.store.application import Database
from decklog.store.rows import CampaignListing
from decklog.store.stored_log import StoredLog
from decklog.store.views import ViewLoader

_NEVER_UNDONE = (
    *notes.KINDS,
    "keeper.joined",
    "keeper.left",
    "lanes.opened",
    "dispute.raised",
    "dispute.ruled",
    "campaign.rewound",
)
_REVISABLE = ("note.written", "note.edited", "photograph.added")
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


class Logbook(StoredLog):
    """A stored log, with its secrets kept from each seat. Its caches are for one thread."""

    def __init__(self, database: Database, listing: CampaignListing, systems: Systems) -> None:
        super().__init__(database, listing)
        self.systems = systems
        self.loader = ViewLoader(self, systems)
        self._last_command: _LastCommand | None = None
        self._revisions = _NoteRevisions(self)

    def fresh(self) -> "Logbook":
        """Returns the same log with caches of its own, for another thread."""
        return Logbook(self.database, self.listing, self.systems)

    def home(self) -> Database:
        """Returns the database in which a branch of this campaign is to be kept."""
        return self.database

    def view(self, seat: str, at: int | None = None) -> CampaignState:
        """Returns the campaign as a seat knows it after an entry, or now."""
        return self.loader.view(seat, at)

    def recalled(self, seat: str, n: int) -> CampaignState:
        """Returns the view that a rewind goes back to."""
        return self.loader.recalled(seat, n)

    def entries_for(self, seat: str, after: int = 0, through: int | None = None) -> Iterator[Entry]:
        """Yields the entries, and seals those that the seat may not read."""
        now: CampaignState | None = None
        for entry in self.entries(after, through):
            if not belongs_to(seat, entry.lane):
                now = now or self.view(seat, self.stored_head())
                entry = entry if now.discloses(entry, seat) else entry.sealed()
            yield entry

    def of_kinds(self, seat: str, *kinds: str) -> Iterator[Entry]:
        """Yields the entries of those kinds that the seat may read."""
        return (entry for entry in self.entries_for(seat) if heading(entry).kind in kinds)

    def knows_all(self, seat: str, n: int) -> bool:
        """Says whether the seat may read all the play up to an entry, and this store has it."""
        now = self.view(seat)
        unopened = (lane for lane in self.view(seat, n).secret_lanes if now.opened.get(lane, 0) < n)
        return all(belongs_to(seat, lane) and lane not in now.sealed_lanes for lane in unopened)

    def best_informed(self) -> str:
        """Returns the seat that can read most here: the umpire, or the side whose copy it is."""
        now = self.view(UMPIRE)
        if not now.sealed_lanes:
            return UMPIRE
        owners = (owner_of(lane) for lane in now.secret_lanes if lane not in now.sealed_lanes)
        return next((owner for owner in owners if owner in now.sides), PLAYER)

    def lines(self, seat: str, first: int, last: int) -> Iterator[LogLine]:
        """Yields the entries in words, and marks those that were later undone or edited."""
        if first > last:
            return
        now, entries = self.view(seat, self.stored_head()), self.entries_for(seat, first - 1, last)
        view = self.view(seat, max(first - 1, 1))
        if first == 1:
            yield opening_line(next(entries), view)
        yield from self._as_they_stand(tell(view, entries, seat, self.recalled), seat, now)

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
            return self._as_they_stand(lines, seat, now), now
        return self.lines(seat, first, last), self.view(seat, last)

    def _as_they_stand(
        self, lines: Iterable[LogLine], seat: str, now: CampaignState
    ) -> Iterator[LogLine]:
        for line in lines:
            if line.kind in _REVISABLE:
                if self._revisions.edition != self.loader.edition:
                    self._revisions = _NoteRevisions(self)
                line = self._revisions.applied(line, now, seat)
            undone = now.undone and now.is_undone(line.n) and line.kind not in _NEVER_UNDONE
            yield line.but(undone=True) if undone else line


class _NoteRevisions:
    """Finds later edits of notes. It reads each entry once, from the earliest note asked about."""

    def __init__(self, log: Logbook) -> None:
        self._log, self.edition = log, log.loader.edition
        self._read: tuple[int, int] | None = None
        self._found: dict[int, tuple[Entry, NoteChanged]] = {}

    def applied(self, line: LogLine, now: CampaignState, seat: str) -> LogLine:
        """Returns a note's line, without its contents if they have been edited or withdrawn."""
        assert line.event is not None
        self._read_between(line.n, now.head)
        later = (
            change
            for n, (entry, change) in sorted(self._found.items())
            if n > line.n and now.discloses(entry, seat)
        )
        text = superseded(line.n, line.kind, line.event.get("note", line.n), later)
        if not text:
            return line
        event = {key: line.event[key] for key in _KEPT_WHEN_REVISED if key in line.event}
        return line.but(text=text, weight=Weight.DETAIL, event=event)

    def _read_between(self, after: int, through: int) -> None:
        first, last = self._read or (after, after)
        for start, end in ((after, first), (last, through)):
            for entry in self._log.entries(start, end) if start < end else ():
                change = read_event(entry) if heading(entry).kind in notes.REVISIONS else None
                if isinstance(change, NoteChanged):
                    self._found[entry.n] = entry, change
        self._read = min(first, after), max(last, through)
