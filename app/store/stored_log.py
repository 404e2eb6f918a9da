"""One campaign's entries, as a database holds them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from decklog.domain.dates import date_of
from decklog.domain.errors import BadInput, StoreError
from decklog.domain.log.entries import Entry, heading
from decklog.retries import attempts
from decklog.store.application import Database
from decklog.store.faults import RESTORE
from decklog.store.rows import CampaignListing, Opening, StreamRow
from decklog.store.sqlite import POLL

_NOT_YET_READ = Entry(0, "", "")


class StoredLog:
    is_copy = False
    """Whether it is a player's copy of a log that a server keeps."""

    def __init__(self, database: Database, listing: CampaignListing) -> None:
        self.database = database
        self.listing = listing
        self.webhook = f"{listing.stream}/webhook"
        self._opened = f"{listing.stream}/opened"  # The contents of entries first stored sealed.
        self._openings = f"{listing.stream}/openings"  # A row for each time that those grew.

    def refresh(self) -> None:
        """Does nothing here. A copy of a server's log overrides it to catch up."""

    def wait(self, beyond: int, seconds: float) -> None:
        """Waits until the log has gone past an entry, or until the time is up."""
        for _ in attempts(seconds, POLL):
            if self.head() > beyond:
                return

    def head(self) -> int:
        self.refresh()
        return self.stored_head()

    def stored_head(self) -> int:
        """Returns the last entry's number, without asking a server for more."""
        return self.database.length(self.listing.stream)

    def last_entry(self) -> Entry | None:
        row = self.database.last(self.listing.stream)
        return row.value if row else None

    def entry_number(self, n: int | None) -> int:
        """Checks that the log has entry `n` and returns it, or the head if `n` is None."""
        if n is not None and 1 <= n <= self.stored_head():
            return n
        head = self.head()
        if n is not None and not 1 <= n <= head:
            raise BadInput(f"There is no entry {n}: this log runs from 1 to {head}.")
        return head if n is None else n

    def entries(self, after: int = 0, through: int | None = None) -> Iterator[Entry]:
        """Yields the entries, with every secret that this store holds."""
        opened = (row.value for row in self.database.read(self._opened, after, through))
        nearest: Entry | None = _NOT_YET_READ
        for row in self.database.read(self.listing.stream, after, through):
            entry: Entry = row.value
            if entry.is_sealed:
                while nearest and nearest.n < entry.n:
                    nearest = next(opened, None)
                if nearest and nearest.n == entry.n:
                    entry = nearest
            yield entry

    def missing(self, n: int) -> StoreError:
        """Returns the error for an entry that the store should have, and has not."""
        return StoreError(
            f'The store is damaged: entry {n} of "{self.listing.name}" is missing. {RESTORE}'
        )

    def last_played(self) -> str:
        """Returns the date, in UTC, of the last entry that has a date to read."""
        for n in range(self.stored_head(), 0, -1):
            for entry in self.entries(n - 1, n):
                with suppress(ValueError):
                    return date_of(heading(entry).time)
        return ""

    def rows_to_open(self, entries: Iterable[Entry]) -> Iterator[StreamRow[object]]:
        """Yields the rows to store, in one transaction, for these to replace sealed entries.

        They must come in the log's order.
        """
        edition, count, first = self.edition(), 0, 0
        for entry in entries:
            count, first = count + 1, first or entry.n
            yield StreamRow(self._opened, entry.n, entry)
        if count:
            yield StreamRow(self._openings, edition + 1, Opening(count, first))

    def edition(self) -> int:
        """Counts the times that sealed entries were opened."""
        return self.database.length(self._openings)

    def first_opened_since(self, edition: int) -> int | None:
        """Returns the earliest entry that has been opened since an edition, if any has."""
        openings = self.database.read(self._openings, edition)
        return min((row.value.first for row in openings), default=None)
