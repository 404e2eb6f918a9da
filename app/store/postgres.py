"""PostgreSQL, for several server processes on one database. All is kept in the schema `decklog`."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import starmap
from threading import Event
from typing import Any, cast

import psycopg
from eventsourcing.persistence import (
    ApplicationRecorder,
    IntegrityError,
    InterfaceError,
    OperationalError,
    PersistenceError,
    StoredEvent,
)
from eventsourcing.postgres import ConnectionPool, PostgresFactory
from eventsourcing.utils import Environment, retry
from psycopg.rows import dict_row
from psycopg.sql import SQL

from decklog.domain.errors import StoreError
from decklog.store import migrations
from decklog.store.postgres_projections import in_database
from decklog.store.projection_tables import ProjectionName, ProjectionTable
from decklog.store.statements import select_last_rows, select_page, select_streams

CONNECTIONS = 10
_LOCK = int.from_bytes(b"DKLG")
_TIMEOUT = 3
_POOL_WAIT = 1.5

_FINISH = f"""
    CREATE FUNCTION decklog.announce() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN PERFORM pg_notify('decklog', NEW.originator_id); RETURN NULL; END $$;
    CREATE TRIGGER announce AFTER INSERT ON decklog.stored_events
        FOR EACH ROW WHEN (NEW.topic = 'entry') EXECUTE FUNCTION decklog.announce();
    CREATE TABLE decklog.version AS SELECT {migrations.FIRST} AS number;
"""
_COLUMNS = "originator_id, originator_version, topic, state"

logging.getLogger("psycopg").addHandler(logging.NullHandler())


class _Pool(ConnectionPool[Any]):
    """Fails at once if the database is down, where the library would try ten times."""

    probe: Callable[[], None]

    def getconn(self, timeout: float | None = None) -> Any:
        try:
            return super().getconn(timeout)
        except psycopg.OperationalError:
            self.probe()
            raise


class PostgresStoreFactory(PostgresFactory):
    SELECT_PAGE = SQL(f"{select_page('decklog.stored_events')} WHERE originator_id = %s")

    def __init__(self, url: str) -> None:
        self._url = url
        unused = (f"POSTGRES_{part}" for part in ("DBNAME", "HOST", "USER", "PASSWORD"))
        settings = {
            self.POSTGRES_SCHEMA: "decklog",
            self.ORIGINATOR_ID_TYPE: "text",
            self.IS_SNAPSHOTTING_ENABLED: "y",
            self.CREATE_TABLE: "n",
        }
        super().__init__(Environment("", dict.fromkeys(unused, "-") | settings))
        # The library takes a URL's parts one by one, and would drop options such as sslmode.
        self.datastore.pool = pool = _Pool(
            url,
            kwargs={"row_factory": dict_row, "connect_timeout": _TIMEOUT},
            min_size=1,
            max_size=CONNECTIONS,
            open=False,
            configure=self.datastore.after_connect_func(),
            timeout=_POOL_WAIT,
            # The next request tries afresh. Backing off would outlast the database's absence.
            reconnect_timeout=_POOL_WAIT,
        )
        pool.probe = self._probe
        self._claim()

    def application_recorder(self) -> ApplicationRecorder:
        """Returns an aggregate recorder, as the application recorder locks the table to append."""
        recorder: Any = self.aggregate_recorder()
        # Rows that are sent in binary need no escaping, which is half the cost of an insert.
        statement = recorder.insert_events_statement.as_string()
        recorder.insert_events_statement = statement.replace("%s", "%b")
        return cast(ApplicationRecorder, recorder)

    def streams(self) -> list[str]:
        with self._connection() as database:
            rows = database.execute("SELECT DISTINCT originator_id FROM decklog.stored_events")
            return [stream for (stream,) in rows]

    def rows(self) -> Iterator[StoredEvent]:
        with (
            self._connection() as database,
            database.transaction(),
            database.cursor("all") as found,
        ):
            found.execute(f"SELECT {_COLUMNS} FROM decklog.stored_events ORDER BY 1, 2")
            yield from starmap(StoredEvent, found)

    @retry((InterfaceError, OperationalError), max_attempts=10, wait=0.2)  # As the recorder does.
    def last_rows(self, stream: str, other: str) -> list[StoredEvent]:
        statement = select_last_rows("decklog.stored_events", "%s")
        with self.datastore.get_connection() as database:
            found = database.execute(statement, (stream, other), prepare=True, binary=True)
            return [StoredEvent(**row) for row in found.fetchall()]

    def load(self, rows: Iterable[StoredEvent]) -> None:
        with (
            self._connection() as database,
            database.cursor().copy(f"COPY decklog.stored_events ({_COLUMNS}) FROM STDIN") as copy,
        ):
            for row in rows:
                copy.write_row((row.originator_id, row.originator_version, row.topic, row.state))

    @contextmanager
    def migrating(self, schema: int) -> Iterator[None]:
        """Keeps writers out during the block, and migrates if it ends well."""
        with self._connection() as database, database.transaction():
            database.execute("LOCK decklog.stored_events IN EXCLUSIVE MODE")
            self.schema = _schema_of(database)
            yield
            for migration in migrations.between(self.schema, schema):
                for statement in migration.postgresql:
                    database.execute(statement)
            database.execute("UPDATE decklog.version SET number = %s", (max(self.schema, schema),))
        self.schema = max(self.schema, schema)

    def changes(self, stop: Event) -> Iterator[str | None]:
        """Listens for the trigger that announces each new entry, from any process."""
        while not stop.is_set():
            try:
                with self._connection() as database:
                    database.execute("LISTEN decklog")
                    yield None
                    while not stop.is_set():
                        yield from (notice.payload for notice in database.notifies(timeout=0.25))
            except OperationalError:
                stop.wait(0.5)

    def exchange_notices(self, stop: Event, outgoing: Callable[[], Iterable[str]]) -> Iterator[str]:
        """Asks `outgoing` for notices ten times a second, and drops them if they cannot be sent."""
        while not stop.is_set():
            try:
                with self._connection() as database:
                    database.execute("LISTEN decklog_peers")
                    own = database.info.backend_pid
                    while not stop.is_set():
                        for notice in outgoing():
                            database.execute("SELECT pg_notify('decklog_peers', %s)", (notice,))
                        heard = database.notifies(timeout=0.1)
                        yield from (each.payload for each in heard if each.pid != own)
            except OperationalError:
                stop.wait(0.5)
                list(outgoing())

    def projection_table(
        self, name: ProjectionName, *, afresh: bool
    ) -> AbstractContextManager[ProjectionTable]:
        return in_database(self._url, name, afresh=afresh)

    def snapshot_streams(self) -> list[str]:
        with self.datastore.transaction(commit=False) as cursor:
            return [
                row["name"] for row in cursor.execute(select_streams("decklog.stored_snapshots"))
            ]

    def delete_snapshots(self, stream: str, first: int, last: int) -> None:
        with self.datastore.transaction(commit=True) as cursor:
            cursor.execute(
                "DELETE FROM decklog.stored_snapshots"
                " WHERE originator_id = %s AND originator_version BETWEEN %s AND %s",
                (stream, first, last),
            )

    def _probe(self) -> None:
        """If the database is down, raises an error after which the library does not retry."""
        try:
            with self._connection():
                pass
        except OperationalError as fault:
            raise PersistenceError(fault) from None

    def _claim(self) -> None:
        """Makes the tables if the database is new, and refuses one from a newer release."""
        with self._connection() as database:
            database.execute("SELECT pg_advisory_lock(%s)", (_LOCK,))
            if database.execute("SELECT to_regclass('decklog.version')").fetchall() == [(None,)]:
                database.execute("CREATE SCHEMA IF NOT EXISTS decklog")
                for purpose in ("events", "snapshots"):
                    cast(Any, self.aggregate_recorder(purpose)).create_table()
                database.execute(_FINISH)
            self.schema = _schema_of(database)
        if self.schema > migrations.latest():
            raise StoreError("This database was written by a newer Decklog. Upgrade to open it.")

    @contextmanager
    def _connection(self) -> Iterator[psycopg.Connection[Any]]:
        try:
            with psycopg.connect(self._url, autocommit=True, connect_timeout=_TIMEOUT) as database:
                yield database
        except psycopg.IntegrityError as fault:
            raise IntegrityError(fault) from None
        except psycopg.ProgrammingError as fault:
            # One that comes of parsing the URL may quote its password.
            raise OperationalError(fault if fault.sqlstate else "its URL is malformed") from None
        except psycopg.Error as fault:
            raise OperationalError(str(fault).strip().splitlines()[0]) from None


def _schema_of(database: psycopg.Connection[Any]) -> int:
    return int(database.execute("SELECT number FROM decklog.version").fetchall()[0][0])
