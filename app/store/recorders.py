"""The library's SQLite tables, reached by a shorter way.

Its own pool, and its transaction around each read, cost several times the query that they serve.
"""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import starmap
from threading import Lock
from typing import Any
from uuid import UUID

from eventsourcing.persistence import ConnectionPoolClosedError, IntegrityError, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteApplicationRecorder, SQLiteDatastore

_LAST_POSSIBLE = 2**63 - 1


class Connections(SQLiteDatastore):
    """Lends a connection to one thread at a time. Writers queue here, as SQLite's would sleep."""

    def __init__(self, uri: str, connect: Callable[[str], sqlite3.Connection], patience: float):
        super().__init__(uri, originator_id_type="text")
        self._uri, self._connect, self._patience = uri, connect, patience
        self._idle: list[sqlite3.Connection] = []
        self._lent = 0
        self._closed = False
        self._lending, self._writing = Lock(), Lock()

    def query(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        connection = self._take()
        try:
            return connection.execute(statement, values).fetchall()
        finally:
            self._give_back(connection)

    @contextmanager
    def transaction(self, *, commit: bool = True) -> Iterator[Any]:
        """For writing. The library says `commit` of each one that it asks for."""
        with self._writing:
            connection = self._take()
            try:
                with connection:  # It commits, or on any fault rolls back.
                    connection.execute("BEGIN")
                    yield connection
            except sqlite3.IntegrityError as fault:
                raise IntegrityError(fault) from fault
            finally:
                self._give_back(connection)

    def close(self) -> None:
        """Closing one that another thread is using would crash the interpreter, so that waits."""
        with self._lending:
            self._closed, idle, self._idle = True, self._idle, []
        for connection in idle:
            connection.close()
        deadline = time.monotonic() + self._patience
        while self._lent and time.monotonic() < deadline:
            time.sleep(0.001)

    def __del__(self) -> None:
        self._patience = 0
        self.close()

    def _take(self) -> sqlite3.Connection:
        with self._lending:
            if self._closed:
                raise ConnectionPoolClosedError
            connection = self._idle.pop() if self._idle else self._connect(self._uri)
            self._lent += 1
        return connection

    def _give_back(self, connection: sqlite3.Connection) -> None:
        with self._lending:
            if self._closed:
                connection.close()
            else:
                self._idle.append(connection)
            self._lent -= 1


class Recorder(SQLiteAggregateRecorder):
    datastore: Connections

    def insert_events(self, stored_events: Iterable[StoredEvent], **kwargs: Any) -> None:
        rows = ((e.originator_id, e.originator_version, e.topic, e.state) for e in stored_events)
        with self.datastore.transaction() as connection:
            connection.executemany(self.insert_events_statement, rows)

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Sequence[StoredEvent]:
        rows = self.datastore.query(
            f"SELECT originator_id, originator_version, topic, state FROM {self.events_table_name}"
            " WHERE originator_id = ? AND originator_version > ? AND originator_version <= ?"
            f" ORDER BY originator_version {'DESC' if desc else 'ASC'} LIMIT ?",
            (originator_id, gt or 0, _LAST_POSSIBLE if lte is None else lte, limit or -1),
        )
        return list(starmap(StoredEvent, rows))


class ApplicationRecorder(Recorder, SQLiteApplicationRecorder):
    """Its table has row ids, which suit long rows."""
