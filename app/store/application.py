"""The `eventsourcing` application, which keeps every campaign's events in numbered streams.

The aggregate is `decklog.domain.campaign.CampaignState`. It is immutable, so a command returns its
new entries, and those are passed to `save`. Each seat has a different state of it, where the
library's repository has one, so it is loaded by `views.ViewLoader`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from copy import copy
from itertools import chain
from pathlib import Path
from threading import Event
from typing import Any, cast
from warnings import warn

from eventsourcing.application import Application
from eventsourcing.persistence import (
    AggregateRecorder,
    EventStore,
    InfrastructureFactory,
    Mapper,
    Recording,
    StoredEvent,
)
from eventsourcing.utils import Environment, EnvType

from decklog.domain.errors import Advice, BadInput, Refused, StoreError
from decklog.domain.log.entries import Entry
from decklog.domain.words import twin_of
from decklog.retries import attempts
from decklog.store import backup_file, migrations
from decklog.store.faults import DAMAGED, Conflict, explained
from decklog.store.files import user_folder
from decklog.store.keys import KeyFile
from decklog.store.projection_tables import ProjectionName, ProjectionTable
from decklog.store.rows import CampaignListing, DamagedRow, RowMapper, Snapshot, StreamRow
from decklog.store.sqlite import SQLiteStoreFactory

CATALOGUE = "catalogue"
"""The stream that lists the store's campaigns."""
PAGE = 2_000
PATIENCE = 60
"""The seconds for which a writer goes on trying while other writers get in first."""
BUSY = "Other writers are keeping this store busy. Nothing was written."
_FIRST_PAGE = 32
_LAST_ROW = 2**63 - 1


class _PendingRows:
    """Hands over rows as an aggregate does its events. The library is slow to check them singly."""

    id = ""

    def __init__(self, rows: Sequence[StreamRow[object]]) -> None:
        self._rows = rows

    def collect_events(self) -> Sequence[StreamRow[object]]:
        return self._rows


class Database(Application[str]):
    """A SQLite file or a PostgreSQL database. Messages name it by `where`, without a password."""

    # The factory for PostgreSQL has the same methods.
    factory: SQLiteStoreFactory  # type: ignore[assignment]
    mapper: RowMapper
    snapshots: EventStore[str]

    def __init__(
        self, target: Path | str, *, keys: KeyFile | None = None, schema: int | None = None
    ) -> None:
        """Opens or makes the database, and migrates it to `schema`, or else to the latest."""
        self.target, self.where = target, name_of(target)
        self.key_file = key_file_of(target)
        self.keys = keys or KeyFile(self.key_file)
        self.before_closing: list[Callable[[], None]] = []
        with explained(self.where):
            super().__init__()
        self._pages = copy(self.recorder)
        self._pages.select_events_statement = self.factory.SELECT_PAGE  # type: ignore[attr-defined]
        self.migrate(schema or migrations.latest())

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        """Ignores the process's environment, whose settings may be meant for another program."""
        return Environment(name, {})

    def construct_factory(self, env: Environment) -> InfrastructureFactory[Any]:
        if isinstance(self.target, Path):
            return SQLiteStoreFactory(self.target)
        from decklog.store.postgres import PostgresStoreFactory  # psycopg is slow to load.

        return PostgresStoreFactory(self.target)

    def construct_mapper(self) -> Mapper[str]:
        return RowMapper(self.construct_transcoder())

    def close(self) -> None:
        while self.before_closing:
            self.before_closing.pop()()
        super().close()

    # Campaigns

    def listings(self) -> list[CampaignListing]:
        return self._catalogue()[0]

    def add_campaign(
        self, listing: CampaignListing, entries: Callable[[], Iterable[Entry]]
    ) -> None:
        """Stores a campaign's name and its entries together, so that neither exists alone."""
        for _ in attempts(PATIENCE):
            known, length = self._catalogue()
            _check_name_is_free(listing.name, known)
            if self.last(listing.stream):
                raise Refused("Another process has just stored this campaign.")
            rows = (StreamRow(listing.stream, entry.n, entry) for entry in entries())
            with suppress(Conflict):
                return self.save_all(chain([StreamRow(CATALOGUE, length + 1, listing)], rows))
        raise StoreError(BUSY)

    def relist(self, stream: str, **changes: object) -> None:
        """Changes a campaign's listing, by adding another. Its log is not touched."""
        for _ in attempts(PATIENCE):
            known, length = self._catalogue()
            [old] = (listing for listing in known if listing.stream == stream)
            if (new := old.but(**changes)) == old:
                return
            _check_name_is_free(new.name, (other for other in known if other is not old))
            with suppress(Conflict):
                self.save(StreamRow(CATALOGUE, length + 1, new))
                return
        raise StoreError(BUSY)

    def _catalogue(self) -> tuple[list[CampaignListing], int]:
        """Returns each campaign's latest listing, and the number of the catalogue's last row."""
        rows = list(self.read(CATALOGUE))
        latest = {row.value.stream: row.value for row in rows}
        return list(latest.values()), rows[-1].originator_version if rows else 0

    # Streams

    def save(self, *rows: Any, **kwargs: Any) -> list[Recording[str]]:
        """Stores rows of any streams in one transaction, or raises `Conflict` if one is taken."""
        with explained(self.where):
            return super().save(cast(Any, _PendingRows(rows)), **kwargs)

    def save_all(self, rows: Iterable[StreamRow[object]]) -> None:
        """Does the same as `save`, for more rows than memory should hold."""
        self.load(map(self.mapper.to_stored_event, rows))

    def append(self, stream: str, value: object, *others: StreamRow[object]) -> None:
        """Stores a value at the end of a stream, together with any other rows."""
        for _ in attempts(PATIENCE):
            with suppress(Conflict):
                self.save(StreamRow(stream, self.length(stream) + 1, value), *others)
                return
        raise StoreError(BUSY)

    def read(
        self, stream: str, after: int = 0, through: int | None = None
    ) -> Iterator[StreamRow[Any]]:
        """Yields a stream's rows in order.

        They are fetched a page at a time, except that each large one waits until it is wanted.
        """
        size = _FIRST_PAGE if through is None else PAGE  # With no end, only a few may be wanted.
        decode = self.mapper.to_domain_event
        while after != through:
            page = self._select(self._pages, stream, gt=after, lte=through, limit=size)
            for row in page:
                whole = () if row.state else self._select(self.recorder, stream, gt=after, limit=1)
                after = row.originator_version
                yield decode(whole[0] if whole else row)
            if len(page) < size:
                return
            size = min(4 * size, PAGE)

    def last(self, stream: str) -> StreamRow[Any] | None:
        return self._last(self.recorder, stream)

    def last_with(
        self, stream: str, other: str
    ) -> tuple[StreamRow[Any] | None, StreamRow[Any] | None]:
        """Returns two streams' last rows from one query, but no large or damaged `other` row."""
        with explained(self.where):
            found = {row.originator_id: row for row in self.factory.last_rows(stream, other)}
        decode: Callable[[StoredEvent], Any] = self.mapper.to_domain_event
        others = None
        if other in found:
            with suppress(DamagedRow):
                others = decode(found[other])
        return decode(found[stream]) if stream in found else None, others

    def length(self, stream: str) -> int:
        """Returns the number of a stream's last row, or 0 if it has none."""
        row = self.last(stream)
        return row.originator_version if row else 0

    def streams(self) -> list[str]:
        with explained(self.where):
            return self.factory.streams()

    def changes(self, stop: Event) -> Iterator[str | None]:
        """Yields each stream that gains entries, or None if any may have, until `stop` is set."""
        return self.factory.changes(stop)

    def exchange_notices(self, stop: Event, outgoing: Callable[[], Iterable[str]]) -> Iterator[str]:
        """Sends notices to the other processes on a PostgreSQL database, and yields theirs."""
        notices: Iterator[str] = cast(Any, self.factory).exchange_notices(stop, outgoing)
        return notices

    # Snapshots

    def save_snapshots(self, *rows: StreamRow[Snapshot]) -> None:
        with explained(self.where):
            self.snapshots.put(rows)

    def last_snapshot(self, stream: str, through: int | None = None) -> StreamRow[Any] | None:
        return self._last(self.snapshots.recorder, stream, through)

    def snapshot_streams(self) -> list[str]:
        with explained(self.where):
            return self.factory.snapshot_streams()

    def discard_snapshots(self, stream: str, first: int = 0, last: int = _LAST_ROW) -> None:
        with explained(self.where):
            self.factory.delete_snapshots(stream, first, last)

    # Projections

    def projection_table(
        self, name: ProjectionName, *, afresh: bool
    ) -> AbstractContextManager[ProjectionTable]:
        """Opens a projection, emptied if `afresh`. It raises `Unusable` if that cannot be done."""
        return self.factory.projection_table(name, afresh=afresh)

    # The whole store

    def rows(self) -> Iterator[StoredEvent]:
        """Yields every stored event as it was at one moment, while others go on writing."""
        with explained(self.where):
            yield from self.factory.rows()

    def load(self, rows: Iterable[StoredEvent]) -> None:
        """Stores events that are already encoded, in one transaction."""
        with explained(self.where):
            self.factory.load(rows)

    def back_up(self, path: Path) -> None:
        backup_file.write(path, self.factory.schema, self.keys.secret(), self.rows())

    def migrate(self, schema: int, *, back_up: bool = True) -> None:
        """Backs the store up and brings it to a schema, with writers kept out throughout."""
        if self.factory.schema < schema:
            with explained(self.where), self.factory.migrating(schema):
                if back_up and self.factory.schema < schema and self.streams():
                    self._back_up_before_migration()

    def _back_up_before_migration(self) -> None:
        store = self.where
        if isinstance(store, str):
            store = user_folder() / re.sub(r"\W+", "-", store)
            store.parent.mkdir(parents=True, exist_ok=True)
        path = Path(f"{store}.schema-{self.factory.schema}.backup")
        try:
            self.back_up(path)
        except BadInput as fault:
            raise StoreError(
                f"The store {self.where} must be backed up before this release can use it. {fault}"
            ) from None
        warn(Advice(f"The store is being upgraded. It is backed up in {path}."), stacklevel=1)

    def _last(
        self, table: AggregateRecorder, stream: str, through: int | None = None
    ) -> StreamRow[Any] | None:
        found = self._select(table, stream, lte=through, desc=True, limit=1)
        return self.mapper.to_domain_event(found[0]) if found else None

    def _select(
        self, table: AggregateRecorder, stream: str, **limits: Any
    ) -> Sequence[StoredEvent]:
        with explained(self.where):
            try:
                return table.select_events(stream, **limits)
            except IndexError:  # The library asks for each column by a name that may be garbled.
                raise StoreError(f"The store {self.where} cannot be used: {DAMAGED}.") from None


def _check_name_is_free(name: str, others: Iterable[CampaignListing]) -> None:
    archived = {other.name: other.archived for other in others}
    if taken := twin_of(name, archived):
        what = "an archived campaign" if archived[taken] else "a campaign"
        raise Refused(f'There is already {what} called "{taken}". Choose another name.')


def key_file_of(target: Path | str) -> Path:
    """Returns the usual place of a store's key file."""
    return Path(f"{target}.key") if isinstance(target, Path) else user_folder() / "postgresql.key"


def name_of(target: Path | str) -> Path | str:
    """Returns a store's path, or its URL without the user, password and options."""
    if isinstance(target, Path):
        return target
    return re.sub(r"(?<=://).*@", "", target).partition("?")[0]
