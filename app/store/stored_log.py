"""One campaign's entries, as a database holds them."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

from decklog.domain.dates import date_of
from decklog.domain.errors import BadInput
from decklog.domain.log.entries import Entry, heading
from decklog.store.application import Database
from decklog.store.rows import CampaignListing, Opening, StreamRow
from decklog.store.sqlite import POLL

_NOT_YET_READ = Entry(0, "", "")


class StoredLog:
    def __init__(self, database: Database, listing: CampaignListing) -> None:
        self.database = database
        self.listing = listing

    @property
    def webhook(self) -> str:
        return f"{self.listing.stream}/webhook"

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
        opened = (row.value for row in self.database.record.read(self._opened, after, through))
        nearest: Entry | None = _NOT_YET_READ
        for row in self.database.record.read(self.listing.stream, after, through):
            entry: Entry = row.value
            if entry.is_sealed:
                while nearest and nearest.n < entry.n:
                    nearest = next(opened, None)
                if nearest and nearest.n == entry.n:
                    entry = nearest
            yield entry

    def last_played(self) -> str:
        """The date of the last entry in UTC, or of the nearest before it that has one to read."""
        for n in range(self._stored_head(), 0, -1):
            for entry in self.entries(n - 1, n):
                with suppress(ValueError):
                    return date_of(heading(entry).time)
        return ""

    def rows_to_open(self, entries: Iterable[Entry]) -> Iterator[StreamRow[object]]:
        """What must be stored, in one transaction, for these to be read in place of sealed ones."""
        edition, count = self._stored_edition(), 0
        for entry in entries:
            count += 1
            yield StreamRow(self._opened, entry.n, entry)
        if count:
            yield StreamRow(self._openings, edition + 1, Opening(count))

    @property
    def _opened(self) -> str:
        """The stream that holds, under its own number, each entry that was first stored sealed."""
        return f"{self.listing.stream}/opened"

    @property
    def _openings(self) -> str:
        """The stream that gains a row whenever that one grows, and so outdates the snapshots."""
        return f"{self.listing.stream}/openings"

    def _stored_edition(self) -> int:
        opening = self.database.record.last(self._openings)
        return opening.originator_version if opening else 0
