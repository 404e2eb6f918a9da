"""SQLite, set up so that a committed entry survives a power cut."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from threading import Event

from eventsourcing.sqlite import SQLiteConnection, SQLiteConnectionPool, SQLiteFactory

from decklog.domain.errors import StoreError
from decklog.store.faults import DAMAGED, RESTORE, is_writable

APPLICATION_ID = int.from_bytes(b"DKLG")
SCHEMA = 1
LOCK_TIMEOUT = 60
POLL = 0.05
_HEADER = 100
_GRACE = 0.5
"""The seconds for which an empty file may be one that another process is making."""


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
        self._uri = uri = _open(path.resolve())
        super().__init__(
            {
                self.SQLITE_DBNAME: uri,
                self.ORIGINATOR_ID_TYPE: "text",
                self.IS_SNAPSHOTTING_ENABLED: "y",
            }
        )
        self.datastore.pool = _DurablePool(db_name=uri, lock_timeout=LOCK_TIMEOUT, max_overflow=60)
        self.datastore.pool.is_journal_mode_wal = True

    def streams(self) -> list[str]:
        with closing(_connect(self._uri)) as database:
            rows = database.execute("SELECT DISTINCT originator_id FROM stored_events")
            return [stream for (stream,) in rows]

    def discard_snapshot(self, stream: str, n: int) -> None:
        self._delete_snapshots("originator_id = ? AND originator_version = ?", stream, n)

    def clear_snapshots(self, under: str, sparing: str) -> None:
        self._delete_snapshots(
            "instr(originator_id, ?) = 1 AND instr(originator_id, ?) != 1", under, sparing
        )

    def changes(self, stop: Event) -> Iterator[str | None]:
        """SQLite tells no one of a change, and when asked says only that there has been one."""
        with closing(_connect(self._uri)) as database:
            seen = None
            while not stop.wait(POLL):
                if (version := database.execute("PRAGMA data_version").fetchone()) != seen:
                    seen = version
                    yield None

    def _delete_snapshots(self, condition: str, *values: object) -> None:
        with self.datastore.transaction(commit=True) as cursor:
            cursor.execute(f"DELETE FROM stored_snapshots WHERE {condition}", values)


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, uri=True, timeout=LOCK_TIMEOUT, isolation_level=None)


def _open(path: Path) -> str:
    """The URI of a sound store. Where SQLite cannot make its side files, it is for reading only."""
    _check_not_emptied(path)
    if is_writable(path) or not path.exists():
        try:
            return _claim(path, path.as_uri())
        except sqlite3.OperationalError as fault:
            if fault.sqlite_errorcode != sqlite3.SQLITE_IOERR_SHMSIZE:
                raise
    # `immutable` needs no side files, but would overlook the entries in a write-ahead log.
    return _claim(path, f"{path.as_uri()}?mode=ro{'' if _size(path, '-wal') else '&immutable=1'}")


def _check_not_emptied(path: Path) -> None:
    """SQLite would take it for a new store, and delete its write-ahead log."""
    if not (_size(path, "-wal") or (_size(path, ".key") and path.is_file())):
        return
    deadline = time.monotonic() + _GRACE
    while not _size(path):
        if time.monotonic() > deadline:
            raise StoreError(
                f"{path} is empty, though the files beside it show that it was a store. To start "
                f"afresh, move it away with its .key and any -wal file. {RESTORE}"
            )
        time.sleep(POLL)


def _claim(path: Path, uri: str) -> str:
    """Marks a new file as a store, and refuses any file that belongs to another program."""
    size, is_settled = _size(path), not _size(path, "-wal")
    if 0 < size < _HEADER and path.is_file():
        raise StoreError(f"{path} is not a database, or is cut short. {RESTORE}")
    with closing(_connect(uri)) as database:
        owner, schema, page, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version, pragma_page_size"
        ).fetchone()
        if owner != APPLICATION_ID:
            if owner or tables:
                raise StoreError(
                    f"{path} is a database, but not a Decklog store. Name another with --store."
                )
            database.executescript(
                f"BEGIN IMMEDIATE; PRAGMA application_id={APPLICATION_ID};"
                f" PRAGMA user_version={SCHEMA}; COMMIT"
            )
        elif schema > SCHEMA:
            raise StoreError(f"{path} was written by a newer Decklog. Upgrade to open it.")
        elif is_settled and size % page:  # SQLite would pad the last page with zeros.
            raise StoreError(f"The store {path} cannot be used: {DAMAGED}.")
        if uri == path.as_uri():
            _use_write_ahead_log(database)
    return uri


def _size(path: Path, suffix: str = "") -> int:
    try:
        return Path(f"{path}{suffix}").stat().st_size
    except FileNotFoundError:
        return 0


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
