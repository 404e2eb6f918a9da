"""The `eventsourcing` application: streams of rows, appended to all at once or not at all."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from threading import Event
from typing import Any, cast
from warnings import warn

from eventsourcing.application import Application
from eventsourcing.persistence import (
    EventStore,
    InfrastructureFactory,
    IntegrityError,
    Mapper,
    StoredEvent,
)
from eventsourcing.utils import Environment, EnvType

from decklog.domain.errors import Advice, BadInput, Refused, StoreError
from decklog.domain.log.entries import Entry
from decklog.domain.words import match_name
from decklog.store import backup_file, migrations
from decklog.store.faults import explained
from decklog.store.files import user_folder
from decklog.store.keys import KeyFile
from decklog.store.rows import CampaignListing, RowMapper, StreamRow
from decklog.store.sqlite import DurableFactory

CATALOGUE = "catalogue"
PAGE = 2_000
_FIRST_PAGE = 32


class Conflict(Exception):
    """Someone else has written one of these rows first. Nothing was written."""


class Streams:
    """One table of streams."""

    def __init__(self, rows: EventStore[str], name: Path | str) -> None:
        self._rows = rows
        self._name = name

    def read(
        self, stream: str, after: int = 0, through: int | None = None
    ) -> Iterator[StreamRow[Any]]:
        """In order, a page at a time. With no end given, the reader may want only the next few."""
        size = _FIRST_PAGE if through is None else PAGE
        while True:
            with explained(self._name):
                page = self._rows.get(stream, gt=after, lte=through, limit=size)
            count = 0
            for count, row in enumerate(page, start=1):  # noqa: B007
                after = row.originator_version
                yield cast(StreamRow[Any], row)
            if count < size:
                return
            size = min(4 * size, PAGE)

    def last(self, stream: str, through: int | None = None) -> StreamRow[Any] | None:
        with explained(self._name):
            rows = self._rows.get(stream, lte=through, desc=True, limit=1)
        return cast(StreamRow[Any] | None, next(rows, None))

    def extend(self, stream: str, value: object, *others: StreamRow[object]) -> None:
        """Adds a row at the end of a stream, wherever other writers have got it to."""
        while True:
            last = self.last(stream)
            with suppress(Conflict):
                return self.append(
                    [StreamRow(stream, last.originator_version + 1 if last else 1, value), *others]
                )

    def append(self, rows: Sequence[StreamRow[object]]) -> None:
        with explained(self._name):
            try:
                self._rows.put(rows)
            except IntegrityError:
                raise Conflict from None


class Database(Application[str]):
    """A SQLite file, or a PostgreSQL database. Its `where` has no password in it."""

    def __init__(
        self, target: Path | str, *, keys: KeyFile | None = None, schema: int | None = None
    ) -> None:
        """It is brought up to the latest `schema`, unless it is to hold an older backup."""
        self._target, self.where = target, name_of(target)
        self.key_file = key_file_of(target)
        self.keys = keys or KeyFile(self.key_file)
        with explained(self.where):
            if isinstance(target, Path):
                target.parent.mkdir(parents=True, exist_ok=True)
            super().__init__()
        assert self.snapshots is not None
        self.record = Streams(self.events, self.where)
        self.cache = Streams(self.snapshots, self.where)
        self._engine = cast(DurableFactory, self.factory)
        self.migrate(schema or migrations.latest())

    def listings(self) -> list[CampaignListing]:
        return [row.value for row in self.record.read(CATALOGUE)]

    def add_campaign(
        self, listing: CampaignListing, entries: Callable[[], Iterable[Entry]]
    ) -> None:
        """Stores a campaign's name and its entries together, so that neither exists alone."""
        while True:
            known = self.listings()
            if taken := match_name(listing.name, (other.name for other in known)):
                raise Refused(f'There is already a campaign called "{taken}". Choose another name.')
            if self.record.last(listing.stream):
                raise Refused("Another process has just stored this campaign.")
            rows = (StreamRow(listing.stream, entry.n, entry) for entry in entries())
            try:
                return self.pour(chain([StreamRow(CATALOGUE, len(known) + 1, listing)], rows))
            except Conflict:
                continue

    def streams(self) -> list[str]:
        with explained(self.where):
            return self._engine.streams()

    def rows(self) -> Iterator[StoredEvent]:
        """Every row of the record as it was at one moment, whoever is writing."""
        with explained(self.where):
            yield from self._engine.rows()

    def load(self, rows: Iterable[StoredEvent]) -> None:
        """All of them, or none."""
        with explained(self.where):
            try:
                self._engine.load(rows)
            except IntegrityError:
                raise Conflict from None

    def pour(self, rows: Iterable[StreamRow[object]]) -> None:
        """Appends them to the record in one transaction, without holding them in memory."""
        self.load(map(self.mapper.to_stored_event, rows))

    def archive(self, path: Path) -> None:
        backup_file.write(path, self._engine.schema, self.keys.secret(), self.rows())

    def migrate(self, schema: int, *, back_up: bool = True) -> None:
        """In one transaction, which keeps writers out from before the backup is made."""
        if self._engine.schema < schema:
            with explained(self.where), self._engine.migrating(schema):
                if back_up and self._engine.schema < schema and self.streams():
                    self._back_up_before_migration()

    def discard_snapshot(self, stream: str, n: int) -> None:
        with explained(self.where):
            self._engine.discard_snapshot(stream, n)

    def clear_snapshots(self, under: str, sparing: str) -> None:
        """Those of every stream whose name begins with `under`, but not with `sparing`."""
        with explained(self.where):
            self._engine.clear_snapshots(under, sparing)

    def changes(self, stop: Event) -> Iterator[str | None]:
        """Each stream that gains entries, until told to `stop`. None means that any may have."""
        return self._engine.changes(stop)

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        """Empty, so that no variable meant for another program can redirect a campaign."""
        return Environment(name, {})

    def construct_factory(self, env: Environment) -> InfrastructureFactory[Any]:
        if isinstance(self._target, Path):
            return DurableFactory(self._target)
        from decklog.store.postgres import SharedFactory

        return SharedFactory(self._target)

    def construct_mapper(self) -> Mapper[str]:
        return RowMapper(self.construct_transcoder())

    def _back_up_before_migration(self) -> None:
        store = self.where
        if isinstance(store, str):
            store = user_folder() / re.sub(r"\W+", "-", store)
            store.parent.mkdir(parents=True, exist_ok=True)
        path = Path(f"{store}.schema-{self._engine.schema}.backup")
        try:
            self.archive(path)
        except BadInput as fault:
            raise StoreError(
                f"The store {self.where} must be backed up before this release can use it. {fault}"
            ) from None
        warn(Advice(f"The store is being upgraded. It is backed up in {path}."), stacklevel=1)


def key_file_of(target: Path | str) -> Path:
    """Where its key is, unless the environment says otherwise."""
    return Path(f"{target}.key") if isinstance(target, Path) else user_folder() / "postgresql.key"


def name_of(target: Path | str) -> Path | str:
    """A URL without its user, password and options."""
    return (
        target if isinstance(target, Path) else re.sub(r"(?<=://).*@", "", target).partition("?")[0]
    )
