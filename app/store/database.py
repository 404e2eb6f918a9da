"""The `eventsourcing` application: streams of rows, appended to all at once or not at all."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from eventsourcing.application import Application
from eventsourcing.persistence import (
    EventStore,
    InfrastructureFactory,
    IntegrityError,
    Mapper,
    PersistenceError,
)
from eventsourcing.utils import Environment, EnvType

from decklog.domain.errors import StoreError
from decklog.store.rows import Row, RowMapper
from decklog.store.sqlite import DurableFactory

PAGE = 2_000


class Conflict(Exception):
    """Someone else has written one of these rows first. Nothing was written."""


class Streams:
    """One table of streams."""

    def __init__(self, rows: EventStore[str], path: Path) -> None:
        self._rows = rows
        self._path = path

    def read(self, stream: str, after: int = 0, through: int | None = None) -> Iterator[Row[Any]]:
        """In order, a page at a time."""
        while True:
            with explained(self._path):
                page = self._rows.get(stream, gt=after, lte=through, limit=PAGE)
            count = 0
            for count, row in enumerate(page, start=1):  # noqa: B007
                after = row.originator_version
                yield cast(Row[Any], row)
            if count < PAGE:
                return

    def last(self, stream: str, through: int | None = None) -> Row[Any] | None:
        with explained(self._path):
            rows = self._rows.get(stream, lte=through, desc=True, limit=1)
        return cast(Row[Any] | None, next(rows, None))

    def append(self, rows: Sequence[Row[object]]) -> None:
        with explained(self._path):
            try:
                self._rows.put(rows)
            except IntegrityError:
                raise Conflict from None


class Database(Application[str]):
    def __init__(self, path: Path) -> None:
        self.path = path
        with explained(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            super().__init__()
        assert self.snapshots is not None
        self.record = Streams(self.events, path)
        self.cache = Streams(self.snapshots, path)

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        """Empty, so that no variable meant for another program can redirect a campaign."""
        return Environment(name, {})

    def construct_factory(self, env: Environment) -> InfrastructureFactory[Any]:
        return DurableFactory(self.path)

    def construct_mapper(self) -> Mapper[str]:
        return RowMapper(self.construct_transcoder())


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (PersistenceError, sqlite3.Error, OSError) as fault:
        cause = "it is a folder" if path.is_dir() else getattr(fault, "strerror", None) or fault
        raise StoreError(f"The store {path} cannot be used: {cause}.") from None
