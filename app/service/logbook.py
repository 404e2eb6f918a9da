"""Any seat's view of a stored campaign at any entry, and its entries as that seat reads them."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from decklog.domain import notes
from decklog.domain.campaign import Campaign, folds
from decklog.domain.errors import BadEntry, StoreError
from decklog.domain.log.entries import Entry, heading, read_event
from decklog.domain.log.events import NoteChanged
from decklog.domain.log.lanes import PLAYER, UMPIRE, belongs_to, owner_of
from decklog.domain.narration import lines as narration
from decklog.domain.narration.lines import Line
from decklog.domain.narration.notes import superseded
from decklog.domain.notes import REVISIONS
from decklog.domain.play.referee import Drafted
from decklog.domain.play.views import Views
from decklog.domain.system import Systems, Weight
from decklog.store.application import Database
from decklog.store.faults import RESTORE
from decklog.store.rows import CampaignListing
from decklog.store.snapshots import INTERVAL, Snapshots
from decklog.store.stored_log import StoredLog

_NEVER_UNDONE = (
    *notes.KINDS,
    "keeper.joined",
    "keeper.left",
    "lanes.opened",
    "dispute.raised",
    "dispute.ruled",
    "campaign.rewound",
)


class Committed(NamedTuple):
    """Every seat's view before a command, and what it wrote."""

    before: Views
    draft: Sequence[Drafted]

    @property
    def after(self) -> Views:
        return self.draft[-1].views if self.draft else self.before

    def lines(self, seat: str) -> Iterator[narration.Line]:
        view = self.before[seat]
        for entry, event, views in self.draft:
            yield narration.own_line(view, entry, event, views[seat])
            view = views[seat]


class Logbook(StoredLog):
    def __init__(self, database: Database, listing: CampaignListing, systems: Systems) -> None:
        super().__init__(database, listing)
        self.systems = systems
        self._edition = 0
        self._written: Views | None = None
        self._committed: Committed | None = None
        self._revisions = Revisions(self.entries)
        self._recalled: dict[tuple[str, int], Campaign] = {}
        self._recent: defaultdict[str, deque[Campaign]] = defaultdict(lambda: deque(maxlen=6))

    def home(self) -> Database:
        """Where a branch of this campaign is to be kept."""
        return self.database

    def fresh(self) -> "Logbook":
        """With caches of its own, for another thread."""
        return Logbook(self.database, self.listing, self.systems)

    def entries_for(self, seat: str, after: int = 0, through: int | None = None) -> Iterator[Entry]:
        """The entries, with those that the seat may not read sealed."""
        now: Campaign | None = None
        for entry in self.entries(after, through):
            if not belongs_to(seat, entry.lane):
                now = now or self.view(seat, self._stored_head())
                entry = entry if now.discloses(entry, seat) else entry.sealed()
            yield entry

    def view(self, seat: str, at: int | None = None) -> Campaign:
        """The fold of the entries up to `at`. It reads one snapshot and under 200 entries."""
        at = self.entry_number(at)
        snapshots = self._snapshots()
        view = self._nearest(seat, at, snapshots)
        for entry in self.entries(view.head, at):
            view = self._after(view, entry, seat)
            if entry.n % INTERVAL == 0:
                snapshots.save(view, seat)
        if view.head != at:
            raise self._missing(view.head + 1)
        self._keep(seat, view)
        return view

    def views(self) -> Views:
        """Every seat's, as they are now. Those last written are still good if their link is."""
        last = self.database.record.last(self.listing.stream)
        kept = self._written
        if kept and last and last.value.link == kept.whole.link and not kept.whole.sealed_lanes:
            return kept
        whole = self.view(UMPIRE)
        return Views.load(whole, lambda seat: self.view(seat, whole.head))

    def lines(self, seat: str, first: int, last: int) -> Iterator[narration.Line]:
        """The entries from `first` to `last`, in words."""
        if first > last:
            return
        now, entries = self.view(seat, self._stored_head()), self.entries_for(seat, first - 1, last)
        view = self.view(seat, max(first - 1, 1))
        if first == 1:
            yield narration.opening_line(next(entries), view)
        yield from self._as_they_stand(
            narration.tell(view, entries, seat, self.recalled), seat, now
        )

    def outcome(
        self, seat: str, first: int, last: int
    ) -> tuple[Iterable[narration.Line], Campaign]:
        """A command's lines, and the view after them: from its own draft, if that will serve."""
        done, self._committed = self._committed, None
        if (
            done
            and (done.before.whole.head + 1, done.after.whole.head) == (first, last)
            and all(folds(seat, drafted.entry) for drafted in done.draft)
        ):
            now = done.after[seat]
            return self._as_they_stand(done.lines(seat), seat, now), now
        return self.lines(seat, first, last), self.view(seat, last)

    def of_kinds(self, seat: str, *kinds: str) -> Iterator[Entry]:
        """Those that the seat may read."""
        return (entry for entry in self.entries_for(seat) if heading(entry).kind in kinds)

    def recalled(self, seat: str, n: int) -> Campaign:
        """A view that a rewind goes back to. They are kept, as one may lie behind another."""
        if (seat, n) not in self._recalled:
            view = self.view(seat, n)
            if len(self._recalled) >= 4 * INTERVAL:
                del self._recalled[next(iter(self._recalled))]
            self._recalled[seat, n] = view
        return self._recalled[seat, n]

    def knows_all(self, seat: str, n: int) -> bool:
        """Whether the seat may read all the play up to that entry, and this store has it."""
        now = self.view(seat)
        unopened = (lane for lane in self.view(seat, n).secret_lanes if now.opened.get(lane, 0) < n)
        return all(belongs_to(seat, lane) and lane not in now.sealed_lanes for lane in unopened)

    def best_informed(self) -> str:
        """The umpire, or in one side's copy of a campaign, that side."""
        now = self.view(UMPIRE)
        readable = (owner_of(lane) for lane in now.secret_lanes if lane not in now.sealed_lanes)
        return next((s for s in readable if s in now.sides), PLAYER) if now.sealed_lanes else UMPIRE

    def remember(self, done: Committed) -> None:
        """Takes note of what a writer has just committed, and of any snapshot that is now due."""
        after = done.after
        self._committed, self._written = done, after
        for entry, _, views in done.draft:
            if entry.n % INTERVAL == 0:
                snapshots = self._snapshots()
                for seat in views.seats() if views.whole.secret_lanes else (UMPIRE,):
                    snapshots.save(views[seat], seat)
        for seat in after.seats():
            self._recent[seat].append(after[seat])

    def take_snapshots(self, through: int) -> None:
        """Any that are missing, for every seat."""
        Views.load(self.view(UMPIRE, through), lambda seat: self.view(seat, through))

    def _as_they_stand(
        self, lines: Iterable[narration.Line], seat: str, now: Campaign
    ) -> Iterator[narration.Line]:
        for line in lines:
            if line.kind in REVISABLE:
                line = self._revisions.applied(line, now, seat)
            undone = now.undone and now.is_undone(line.n) and line.kind not in _NEVER_UNDONE
            yield line.but(undone=True) if undone else line

    def _keep(self, seat: str, view: Campaign) -> None:
        """A few are kept, since telling the latest entries starts from the view before them."""
        recent = self._recent[seat]
        if id(view) not in map(id, recent):
            recent.append(view)

    def _after(self, view: Campaign, entry: Entry, seat: str) -> Campaign:
        if entry.n != view.head + 1:
            raise self._missing(view.head + 1)
        try:
            return view.after(entry, seat, partial(self.recalled, seat))
        except (LookupError, AssertionError) as fault:
            raise BadEntry(
                entry.n, "It does not fit the game so far. Run decklog verify."
            ) from fault

    def _nearest(self, seat: str, at: int, snapshots: Snapshots) -> Campaign:
        near = (view for view in list(self._recent[seat]) if at - at % INTERVAL <= view.head <= at)
        recent = max(near, key=lambda view: view.head, default=None)
        if recent and self._is_in_log(recent):
            return recent
        return snapshots.latest(seat, at, self._is_in_log) or self._beginning()

    def _is_in_log(self, view: Campaign) -> bool:
        return any(entry.link == view.link for entry in self.entries(view.head - 1, view.head))

    def _beginning(self) -> Campaign:
        for entry in self.entries(0, 1):
            return Campaign.begin(entry, self.systems)
        raise self._missing(1)

    def _snapshots(self) -> Snapshots:
        edition = self._stored_edition()
        if edition != self._edition:
            self._edition = edition
            self._recent.clear()
            self._recalled.clear()
            self._revisions = Revisions(self.entries)
        system = self.systems[self.listing.system]
        return Snapshots(self.database, self.listing.stream, edition, self.systems, system)

    def _missing(self, n: int) -> StoreError:
        return StoreError(
            f'The store is damaged: entry {n} of "{self.listing.name}" is missing. {RESTORE}'
        )


REVISABLE = ("note.written", "note.edited", "photograph.added")

_KEPT = ("kind", "time", "by", "player", "note")


class Revisions:
    """It reads only from the earliest note that it is asked about, and reads no entry twice."""

    def __init__(self, entries: Callable[[int, int], Iterator[Entry]]) -> None:
        self._entries = entries
        self._read: tuple[int, int] | None = None
        self._found: dict[int, tuple[Entry, NoteChanged]] = {}

    def applied(self, line: Line, now: Campaign, seat: str) -> Line:
        assert line.event is not None
        self._cover(line.n, now.head)
        later = (
            change
            for n, (entry, change) in sorted(self._found.items())
            if n > line.n and now.discloses(entry, seat)
        )
        text = superseded(line.n, line.kind, line.event.get("note", line.n), later)
        if not text:
            return line
        event = {key: line.event[key] for key in _KEPT if key in line.event}
        return line.but(text=text, weight=Weight.DETAIL, event=event)

    def _cover(self, after: int, through: int) -> None:
        first, last = self._read or (after, after)
        for start, end in ((after, first), (last, through)):
            for entry in self._entries(start, end) if start < end else ():
                change = read_event(entry) if heading(entry).kind in REVISIONS else None
                if isinstance(change, NoteChanged):
                    self._found[entry.n] = entry, change
        self._read = min(first, after), max(last, through)
