"""The `eventsourcing` application: streams of rows, appended to all at once or not at all."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Any, cast

from eventsourcing.application import Application
from eventsourcing.persistence import (
    EventStore,
    InfrastructureFactory,
    IntegrityError,
    Mapper,
)
from eventsourcing.utils import Environment, EnvType

from decklog.store.faults import explained
from decklog.store.folders import user_folder
from decklog.store.rows import Row, RowMapper
from decklog.store.sqlite import DurableFactory

PAGE = 2_000


class Conflict(Exception):
    """Someone else has written one of these rows first. Nothing was written."""


class Streams:
    """One table of streams."""

    def __init__(self, rows: EventStore[str], name: Path | str) -> None:
        self._rows = rows
        self._name = name

    def read(self, stream: str, after: int = 0, through: int | None = None) -> Iterator[Row[Any]]:
        """In order, a page at a time."""
        while True:
            with explained(self._name):
                page = self._rows.get(stream, gt=after, lte=through, limit=PAGE)
            count = 0
            for count, row in enumerate(page, start=1):  # noqa: B007
                after = row.originator_version
                yield cast(Row[Any], row)
            if count < PAGE:
                return

    def last(self, stream: str, through: int | None = None) -> Row[Any] | None:
        with explained(self._name):
            rows = self._rows.get(stream, lte=through, desc=True, limit=1)
        return cast(Row[Any] | None, next(rows, None))

    def extend(self, stream: str, value: object, *others: Row[object]) -> None:
        """Adds a row at the end of a stream, wherever other writers have got it to."""
        while True:
            last = self.last(stream)
            with suppress(Conflict):
                return self.append(
                    [Row(stream, last.originator_version + 1 if last else 1, value), *others]
                )

    def append(self, rows: Sequence[Row[object]]) -> None:
        with explained(self._name):
            try:
                self._rows.put(rows)
            except IntegrityError:
                raise Conflict from None


class Database(Application[str]):
    """A SQLite file, or a PostgreSQL database. Its `where` has no password in it."""

    def __init__(self, target: Path | str) -> None:
        self._target, self.where = target, name_of(target)
        self.key_file = (
            Path(f"{target}.key") if isinstance(target, Path) else user_folder() / "postgresql.key"
        )
        with explained(self.where):
            if isinstance(target, Path):
                target.parent.mkdir(parents=True, exist_ok=True)
            super().__init__()
        assert self.snapshots is not None
        self.record = Streams(self.events, self.where)
        self.cache = Streams(self.snapshots, self.where)

    def streams(self) -> list[str]:
        with explained(self.where):
            return cast(DurableFactory, self.factory).streams()

    def discard_snapshot(self, stream: str, n: int) -> None:
        with explained(self.where):
            cast(DurableFactory, self.factory).discard_snapshot(stream, n)

    def clear_snapshots(self, under: str, sparing: str) -> None:
        """Those of every stream whose name begins with `under`, but not with `sparing`."""
        with explained(self.where):
            cast(DurableFactory, self.factory).clear_snapshots(under, sparing)

    def changes(self, stop: Event) -> Iterator[str | None]:
        """Each stream that gains entries, until told to `stop`. None means that any may have."""
        return cast(DurableFactory, self.factory).changes(stop)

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


def name_of(target: Path | str) -> Path | str:
    """A URL without its user, password and options."""
    return (
        target if isinstance(target, Path) else re.sub(r"(?<=://).*@", "", target).partition("?")[0]
    )
