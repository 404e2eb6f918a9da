"""SQLite, set up so that a committed entry survives a power cut."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from itertools import starmap
from pathlib import Path, PurePath
from threading import Event, Lock
from typing import Any

from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import (
    SQLiteApplicationRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteCursor,
    SQLiteDatastore,
    SQLiteFactory,
)

from decklog.domain.errors import StoreError
from decklog.retries import attempts
from decklog.store import migrations
from decklog.store.faults import DAMAGED, RESTORE, is_writable
from decklog.store.projection_tables import ProjectionName, ProjectionTable, Unusable, in_file
from decklog.store.statements import select_last_rows, select_page, select_streams

APPLICATION_ID = int.from_bytes(b"DKLG")
LOCK_TIMEOUT = 60
POLL = 0.05
_CLOSE_TIMEOUT = 5
_HEADER = 100
_ROWS_IN_A_STATEMENT = 50
_GRACE = 0.5
"""The seconds for which an empty file may be one that another process is making."""


class _DurablePool(SQLiteConnectionPool):
    def _create_connection(self) -> SQLiteConnection:
        """The library's connections keep one compiled statement, and an order needs several."""
        connection = _connection(self.db_name)
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA fullfsync=ON")  # On macOS, fsync alone is not enough.
        return SQLiteConnection(connection, self.max_age)

    def close(self) -> None:
        """Spares any connection that is still in use, as closing it would crash the interpreter."""
        with self._put_condition:
            self._put_condition.wait_for(lambda: not self._in_use, _CLOSE_TIMEOUT)
            self._in_use.clear()
            super().close()


class _Datastore(SQLiteDatastore):
    def __init__(self, uri: str) -> None:
        super().__init__(uri, originator_id_type="text")
        self.pool = _DurablePool(db_name=uri, pool_timeout=LOCK_TIMEOUT)
        self._writing = Lock()

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        """Queues writers outside the pool, in which one that waits would hold up every reader.

        Each read is one statement, and so is spared the cost of a transaction.
        """
        if commit:
            with (
                self._writing,
                self.get_connection(commit=False) as connection,
                connection.transaction(commit=True) as cursor,
            ):
                yield cursor
            return
        connection = self.pool.get_connection()
        try:
            with (cursor := connection.cursor()):
                yield cursor
        finally:
            self.pool.put_connection(connection)

    def write(self, statement: str, values: Sequence[object]) -> None:
        """Runs a statement that is a transaction by itself."""
        with self._writing, self.transaction(commit=False) as cursor:
            cursor.execute(statement, values)


class _Recorder(SQLiteApplicationRecorder):
    datastore: _Datastore

    def insert_events(
        self, stored_events: Sequence[StoredEvent], **kwargs: Any
    ) -> Sequence[int] | None:
        """Stores an order's few rows in one statement, where the library runs one for each.

        Python changes threads at every statement, which is much of a busy server's work.
        """
        if not 0 < len(stored_events) <= _ROWS_IN_A_STATEMENT:
            return super().insert_events(stored_events, **kwargs)
        marks = ", ".join(["(?, ?, ?, ?)"] * len(stored_events))
        values = [value for row in stored_events for value in _values(row)]
        self.datastore.write(f"INSERT INTO stored_events VALUES {marks}", values)
        return None


def _values(row: StoredEvent) -> tuple[object, ...]:
    return row.originator_id, row.originator_version, row.topic, row.state


class SQLiteStoreFactory(SQLiteFactory):
    """Makes the library's recorders, and runs the statements for which they have no method."""

    application_recorder_class = _Recorder
    SELECT_PAGE = f"{select_page('stored_events')} WHERE originator_id = ? "

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path.resolve()
        self._uri, self.schema = _open(self._path)
        super().__init__({self.SQLITE_DBNAME: self._uri, self.IS_SNAPSHOTTING_ENABLED: "y"})
        self.datastore = _Datastore(self._uri)

    def streams(self) -> list[str]:
        with _connect(self._uri) as database:
            rows = database.execute("SELECT DISTINCT originator_id FROM stored_events")
            return [stream for (stream,) in rows]

    def rows(self) -> Iterator[StoredEvent]:
        with _connect(self._uri) as database:
            found = database.execute(
                "SELECT originator_id, originator_version, ifnull(topic, ''),"
                " CAST(ifnull(state, '') AS BLOB) FROM stored_events ORDER BY 1, 2"
            )
            yield from starmap(StoredEvent, found)

    def last_rows(self, stream: str, other: str) -> list[StoredEvent]:
        with self.datastore.transaction(commit=False) as cursor:
            cursor.execute(select_last_rows("stored_events", "?"), (stream, other))
            return list(starmap(StoredEvent, cursor.fetchall()))

    def load(self, rows: Iterable[StoredEvent]) -> None:
        with self.datastore.transaction(commit=True) as cursor:
            cursor.executemany("INSERT INTO stored_events VALUES (?, ?, ?, ?)", map(_values, rows))

    @contextmanager
    def migrating(self, schema: int) -> Iterator[None]:
        """Keeps writers out during the block, and migrates if it ends well."""
        with _connect(self._uri) as database:
            database.execute("BEGIN IMMEDIATE")
            (self.schema,) = database.execute("PRAGMA user_version").fetchone()
            yield
            for migration in migrations.between(self.schema, schema):
                for statement in migration.sqlite:
                    database.execute(statement)
            database.execute(f"PRAGMA user_version={max(self.schema, schema)}")
            database.execute("COMMIT")
        self.schema = max(self.schema, schema)

    def changes(self, stop: Event) -> Iterator[str | None]:
        """Polls for changes, since SQLite announces none. It cannot tell which stream grew."""
        with _connect(self._uri) as database:
            seen = None
            while not stop.wait(POLL):
                if (version := database.execute("PRAGMA data_version").fetchone()) != seen:
                    seen = version
                    yield None

    def projection_table(
        self, name: ProjectionName, *, afresh: bool
    ) -> AbstractContextManager[ProjectionTable]:
        if self._uri != uri_of(self._path):
            raise Unusable("the store is read-only")
        return in_file(self._path, name, afresh=afresh)

    def snapshot_streams(self) -> list[str]:
        with self.datastore.transaction(commit=False) as cursor:
            cursor.execute(select_streams("stored_snapshots"))
            return [str(row["name"]) for row in cursor.fetchall()]

    def delete_snapshots(self, stream: str, first: int, last: int) -> None:
        with self.datastore.transaction(commit=True) as cursor:
            cursor.execute(
                "DELETE FROM stored_snapshots"
                " WHERE originator_id = ? AND originator_version BETWEEN ? AND ?",
                (stream, first, last),
            )


def is_in_use(path: Path) -> bool:
    """Says whether any process has a store open. Even an idle one holds a shared lock."""
    if not _size(path) or not Path(f"{path}-wal").exists():
        return False
    try:
        with closing(sqlite3.connect(path, timeout=_GRACE, isolation_level=None)) as database:
            database.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.Error as fault:
        return fault.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    return False


def uri_of(path: PurePath) -> str:
    """Returns a file's URI. A Windows share's host goes in the path, as SQLite refuses hosts."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def _connection(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(
        uri, uri=True, timeout=LOCK_TIMEOUT, isolation_level=None, check_same_thread=False
    )


def _connect(uri: str) -> closing[sqlite3.Connection]:
    """Opens a connection outside the pool, for work that is long or comes before there is one."""
    return closing(_connection(uri))


def _open(path: Path) -> tuple[str, int]:
    """Checks a store, and returns its URI and schema. Without side files it is read-only."""
    _check_not_emptied(path)
    if is_writable(path) or not path.exists():
        try:
            return uri_of(path), _claim(path, uri_of(path))
        except sqlite3.OperationalError as fault:
            if fault.sqlite_errorcode != sqlite3.SQLITE_IOERR_SHMSIZE:
                raise
    # `immutable` needs no side files, but would overlook the entries in a write-ahead log.
    uri = f"{uri_of(path)}?mode=ro{'' if _size(path, '-wal') else '&immutable=1'}"
    return uri, _claim(path, uri)


def _check_not_emptied(path: Path) -> None:
    """Refuses a store that has been emptied, since SQLite would delete its write-ahead log."""
    if not (_size(path, "-wal") or (_size(path, ".key") and path.is_file())):
        return
    if not any(_size(path) for _ in attempts(_GRACE, POLL)):
        raise StoreError(
            f"{path} is empty or missing, though the files beside it show that it was a "
            f"store. To start afresh, move away its .key and any -wal file. {RESTORE}"
        )


def _claim(path: Path, uri: str) -> int:
    """Marks a new file as a store, and refuses any file that belongs to another program."""
    size, is_settled = _size(path), not _size(path, "-wal")
    if 0 < size < _HEADER and path.is_file():
        raise StoreError(f"{path} is not a database, or is cut short. {RESTORE}")
    with _connect(uri) as database:
        owner, schema, page, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version, pragma_page_size"
        ).fetchone()
        if owner != APPLICATION_ID:
            if owner or tables:
                raise StoreError(
                    f"{path} is a database, but not a Decklog store. Name another with --store."
                )
            _mark(database)
        elif schema > migrations.latest():
            raise StoreError(f"{path} was written by a newer Decklog. Upgrade to open it.")
        elif is_settled and size % page:  # SQLite would pad the last page with zeros.
            raise StoreError(f"The store {path} cannot be used: {DAMAGED}.")
        if uri == uri_of(path):
            _use_write_ahead_log(database)
    return int(schema) or migrations.FIRST


def _mark(database: sqlite3.Connection) -> None:
    """Marks a file as a store, unless another process has just done so."""
    database.execute("BEGIN IMMEDIATE")
    if database.execute("PRAGMA application_id").fetchone() == (0,):
        database.execute(f"PRAGMA application_id={APPLICATION_ID}")
        database.execute(f"PRAGMA user_version={migrations.FIRST}")
    database.execute("COMMIT")


def _size(path: Path, suffix: str = "") -> int:
    try:
        return Path(f"{path}{suffix}").stat().st_size
    except FileNotFoundError:
        return 0


def _use_write_ahead_log(database: sqlite3.Connection) -> None:
    """Turns on the write-ahead log. SQLite does not wait for the lock that this needs."""
    for _ in attempts(LOCK_TIMEOUT):
        try:
            database.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as fault:
            if fault.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            busy = fault
    raise busy
