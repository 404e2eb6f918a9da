"""Reads one stored campaign: its entries, and any seat's view of it at any entry."""

import time
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from functools import partial

from decklog.domain import narration, notes
from decklog.domain.campaign import Campaign
from decklog.domain.errors import BadEntry, BadInput, StoreError
from decklog.domain.log.entries import Entry
from decklog.domain.log.lanes import PLAYER, UMPIRE, belongs_to
from decklog.domain.play.history import heading
from decklog.domain.play.views import Views
from decklog.domain.system import Systems
from decklog.store.database import Database
from decklog.store.faults import RESTORE
from decklog.store.revisions import REVISABLE, Revisions
from decklog.store.rows import Listing
from decklog.store.snapshots import INTERVAL, Snapshots
from decklog.store.sqlite import POLL

_NEVER_UNDONE = (
    *notes.KINDS,
    "keeper.joined",
    "keeper.left",
    "lanes.opened",
    "dispute.raised",
    "dispute.ruled",
    "campaign.rewound",
)


class Logbook:
    def __init__(self, database: Database, listing: Listing, systems: Systems) -> None:
        self.database = database
        self.listing = listing
        self.systems = systems
        self._edition = 0
        self._written: Views | None = None
        self._revisions = Revisions(self.entries)
        self._recalled: dict[tuple[str, int], Campaign] = {}
        self._recent: defaultdict[str, deque[Campaign]] = defaultdict(lambda: deque(maxlen=6))

    @property
    def openings(self) -> str:
        """The stream that holds the contents of entries which were first stored sealed."""
        return f"{self.listing.stream}/openings"

    def home(self) -> Database:
        """Where a branch of this campaign is to be kept."""
        return self.database

    @property
    def webhook(self) -> str:
        return f"{self.listing.stream}/webhook"

    def fresh(self) -> "Logbook":
        """With caches of its own, for another thread."""
        return Logbook(self.database, self.listing, self.systems)

    def refresh(self) -> None:
        """A copy of a server's log catches up here. A store's own log is always up to date."""

    def wait(self, beyond: int, seconds: float) -> None:
        """Until the log has gone past that entry, or for so long."""
        deadline = time.monotonic() + seconds
        while self.head() <= beyond and time.monotonic() < deadline:
            time.sleep(POLL)

    def head(self) -> int:
        self.refresh()
        return self._stored_head()

    def _stored_head(self) -> int:
        row = self.database.record.last(self.listing.stream)
        return row.originator_version if row else 0

    def entry_number(self, n: int | None) -> int:
        """`n` if the log has such an entry, or with None the head."""
        if n is not None and 1 <= n <= self._stored_head():
            return n
        head = self.head()
        if n is not None and not 1 <= n <= head:
            raise BadInput(f"There is no entry {n}: this log runs from 1 to {head}.")
        return head if n is None else n

    def entries(self, after: int = 0, through: int | None = None) -> Iterator[Entry]:
        """The entries as they are stored, with every lane that this store can read."""
        opened: dict[int, Entry] | None = None
        for row in self.database.record.read(self.listing.stream, after, through):
            entry: Entry = row.value
            if entry.is_sealed:
                if opened is None:
                    opened = {r.value.n: r.value for r in self.database.record.read(self.openings)}
                entry = opened.get(entry.n, entry)
            yield entry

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
        if (
            self._written
            and self.listing.keyed
            and last
            and last.value.link == self._written.whole.link
        ):
            return self._written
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
        for line in narration.tell(view, entries, seat, self.recalled):
            if line.kind in REVISABLE:
                line = self._revisions.applied(line, now, seat)
            undone = now.undone and now.is_undone(line.n) and line.kind not in _NEVER_UNDONE
            yield line.but(undone=True) if undone else line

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
        lanes, opened = self.view(seat, n).secret_lanes, self.view(seat).opened
        unopened = [lane for lane in lanes if opened.get(lane, 0) < n]
        return all(belongs_to(seat, lane) for lane in unopened) and not self.sealed_lanes(unopened)

    def best_informed(self) -> str:
        """The umpire, or in one side's copy of a campaign, that side."""
        now = self.view(UMPIRE)
        sealed = self.sealed_lanes(now.secret_lanes)
        readable = (lane for lane in now.secret_lanes if lane in now.sides and lane not in sealed)
        return next(readable, PLAYER) if sealed else UMPIRE

    def sealed_lanes(self, lanes: Collection[str]) -> set[str]:
        """Those of these lanes that have an entry sealed from the store itself."""
        if self.listing.keyed or not lanes:
            return set()
        return {entry.lane for entry in self.entries() if entry.is_sealed and entry.lane in lanes}

    def remember(self, views: Views, since: int) -> None:
        """Takes note of what a writer has just committed, and of any snapshot that is now due."""
        whole, self._written = views.whole, views
        seats = views.seats() if whole.secret_lanes else (UMPIRE,)
        due = whole.head - whole.head % INTERVAL
        for seat in seats if due > since else ():
            self.view(seat, due)
        for seat in views.seats():
            self._keep(seat, views[seat])

    def _keep(self, seat: str, view: Campaign) -> None:
        """A few are kept, since telling the latest entries starts from the view before them."""
        if not any(view is kept for kept in self._recent[seat]):
            self._recent[seat].append(view)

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
        opening = self.database.record.last(self.openings)
        edition = opening.originator_version if opening else 0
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
