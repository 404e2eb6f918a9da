"""Projections on PostgreSQL, where they share two tables and each has a number of its own."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg

from decklog.store.projection_tables import LAST, ProjectionName, ProjectionTable, Unusable

_LOCK = int.from_bytes(b"DKLP")
_TIMEOUT = 3
_SCHEMA = f"""
    SELECT pg_advisory_xact_lock({_LOCK});
    CREATE TABLE IF NOT EXISTS projections (owner bigint PRIMARY KEY, campaign text, version text);
    CREATE TABLE IF NOT EXISTS projected (
        owner bigint, kind text, n bigint, key text COLLATE "C", value bytea,
        PRIMARY KEY (owner, kind, n));
    CREATE INDEX IF NOT EXISTS projected_by_key ON projected (owner, kind, key, n);
    CREATE TABLE IF NOT EXISTS words (
        owner bigint, n bigint, terms tsvector, PRIMARY KEY (owner, n));
    CREATE INDEX IF NOT EXISTS words_by_term ON words USING gin (terms);
"""
_EXISTS = "SELECT to_regclass('projections'), to_regclass('projected'), to_regclass('words')"


class PostgresProjectionTable(ProjectionTable):
    def __init__(self, connection: psycopg.Connection[Any], owner: int) -> None:
        self._connection, self.owner = connection, owner

    def execute(self, statement: str, *values: object) -> Sequence[Any]:
        cursor = self._connection.execute(statement.replace("?", "%s"), values or None)
        return cursor.fetchall() if cursor.description else ()

    def index(self, lines: Iterable[tuple[int, Sequence[str]]]) -> None:
        rows = {n: " ".join(terms) for n, terms in lines}
        self.execute(
            "INSERT INTO words SELECT ?, n, array_to_tsvector(string_to_array(terms, ' '))"
            " FROM unnest(?::bigint[], ?::text[]) AS new (n, terms)"
            " ON CONFLICT (owner, n) DO UPDATE SET terms = excluded.terms",
            *(self.owner, list(rows), list(rows.values())),
        )

    def find(
        self, terms: Sequence[str], stems: Sequence[str], span: range, limit: int = LAST
    ) -> list[int]:
        query = " & ".join((*(f"'{term}'" for term in terms), *(f"'{stem}':*" for stem in stems)))
        rows = self.execute(
            "SELECT n FROM words WHERE owner = ? AND terms @@ ?::tsquery AND n BETWEEN ? AND ?"
            f" ORDER BY n {'ASC' if span.step > 0 else 'DESC'} LIMIT ?",
            *(self.owner, query, *sorted((span[0], span[-1])), limit),
        )
        return [n for (n,) in rows]

    def _cut_index(self, n: int) -> None:
        self.execute("DELETE FROM words WHERE owner = ? AND n > ?", self.owner, n)

    def _last_indexed(self) -> int:
        return int(self.execute("SELECT max(n) FROM words WHERE owner = ?", self.owner)[0][0] or 0)


@contextmanager
def in_database(url: str, name: ProjectionName, *, afresh: bool) -> Iterator[ProjectionTable]:
    """Opens a projection, and deletes those of its campaign that other code has made.

    It has a connection of its own, since whoever holds it goes on to read the log from the pool.
    """
    try:
        with psycopg.connect(url, autocommit=True, connect_timeout=_TIMEOUT) as connection:
            connection.prepare_threshold = None  # The best plan for a search depends on its words.
            table = PostgresProjectionTable(connection, int(name.digest, 16))
            table.execute("SET search_path = decklog; SET synchronous_commit = off")
            if None in table.execute(_EXISTS)[0]:
                table.execute(_SCHEMA)
            table.execute("SELECT pg_advisory_lock(?)", table.owner)
            _enrol(table, name, afresh)
            table.execute("BEGIN")
            yield table
            table.execute("ROLLBACK")
    except psycopg.Error as fault:
        raise Unusable(fault) from None


def _enrol(table: PostgresProjectionTable, name: ProjectionName, afresh: bool) -> None:
    table.execute(
        "WITH stale AS (DELETE FROM projections"
        "   WHERE campaign = ? AND (version != ? AND pg_try_advisory_xact_lock(owner)"
        "   OR owner = ? AND ?) RETURNING owner),"
        " records AS (DELETE FROM projected WHERE owner = ANY (ARRAY(SELECT owner FROM stale)))"
        " DELETE FROM words WHERE owner = ANY (ARRAY(SELECT owner FROM stale))",
        *(name.campaign, name.version, table.owner, afresh),
    )
    table.execute(
        "INSERT INTO projections VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        *(table.owner, name.campaign, name.version),
    )
