"""SQLite, set up so that a committed entry survives a power cut."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from threading import Event

from eventsourcing.sqlite import SQLiteConnection, SQLiteConnectionPool, SQLiteFactory

from decklog.domain.errors import StoreError

APPLICATION_ID = int.from_bytes(b"DKLG")
SCHEMA = 1
LOCK_TIMEOUT = 60
POLL = 0.05


class _DurablePool(SQLiteConnectionPool):
    def _create_connection(self) -> SQLiteConnection:
        connection = super()._create_connection()
        connection.cursor().execute("PRAGMA synchronous=FULL")
        return connection

    def close(self) -> None:
        """Closing a connection that another thread is using would crash the interpreter."""
        with self._put_condition:
            self._put_condition.wait_for(lambda: not self._in_use, LOCK_TIMEOUT)
            super().close()


class DurableFactory(SQLiteFactory):
    def __init__(self, path: Path) -> None:
        _claim(path)
        uri = path.resolve().as_uri()
        super().__init__(
            {
                self.SQLITE_DBNAME: uri,
                self.ORIGINATOR_ID_TYPE: "text",
                self.IS_SNAPSHOTTING_ENABLED: "y",
            }
        )
        self.datastore.pool = _DurablePool(db_name=uri, lock_timeout=LOCK_TIMEOUT, max_overflow=60)
        self._path = path

    def streams(self) -> list[str]:
        with closing(sqlite3.connect(self._path, timeout=LOCK_TIMEOUT)) as database:
            rows = database.execute("SELECT DISTINCT originator_id FROM stored_events")
            return [stream for (stream,) in rows]

    def changes(self, stop: Event) -> Iterator[str | None]:
        """SQLite tells no one of a change, and when asked says only that there has been one."""
        with closing(sqlite3.connect(self._path, timeout=LOCK_TIMEOUT)) as database:
            seen = None
            while not stop.wait(POLL):
                if (version := database.execute("PRAGMA data_version").fetchone()) != seen:
                    seen = version
                    yield None


def _claim(path: Path) -> None:
    """Marks a new file as a store, and refuses any file that belongs to another program."""
    with closing(sqlite3.connect(path, timeout=LOCK_TIMEOUT, isolation_level=None)) as database:
        owner, schema, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if owner == APPLICATION_ID and schema > SCHEMA:
            raise StoreError(f"{path} was written by a newer Decklog. Upgrade to open it.")
        if owner != APPLICATION_ID:
            if owner or tables:
                raise StoreError(f"{path} is a database, but not a Decklog store.")
            database.executescript(
                f"BEGIN IMMEDIATE; PRAGMA application_id={APPLICATION_ID};"
                f" PRAGMA user_version={SCHEMA}; COMMIT"
            )
        _use_write_ahead_log(database)


def _use_write_ahead_log(database: sqlite3.Connection) -> None:
    """SQLite does not wait for this lock, so two processes making one store must take turns."""
    deadline = time.monotonic() + LOCK_TIMEOUT
    while True:
        try:
            database.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as fault:
            if fault.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
