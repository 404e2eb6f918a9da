"""Where a projection keeps its records and its text index. All can be made again from the log.

Beside a SQLite store each projection is a file of its own, so building one never holds up an order.
"""

import sqlite3
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

T = TypeVar("T")

LAST = 2**62
"""A number beyond that of any entry."""
_TOTALS = "totals"
_MOST_ENDINGS = 30
_LONGEST_WAIT = 3_600
"""The seconds for which to wait while another process builds the same projection."""


class Unusable(Exception):
    """A projection's table is damaged, or cannot be written."""


class ProjectionName(NamedTuple):
    """Tells one projection from every other. `version` is that of the code which fills it."""

    campaign: str
    version: str
    contents: str

    @property
    def digest(self) -> str:
        return sha256("/".join(self).encode()).hexdigest()[:15]


class ProjectionTable(ABC):
    """One projection's records, each filed by its kind and an entry's number, and maybe by a key.

    While it is open, no one else can read or write it.
    """

    owner = 0

    @abstractmethod
    def execute(self, statement: str, *values: object) -> Sequence[Any]:
        """Runs a statement that has a `?` for each value, and returns its rows."""

    @abstractmethod
    def index(self, lines: Iterable[tuple[int, Sequence[str]]]) -> None:
        """Files each entry under its terms, in place of any that it had."""

    @abstractmethod
    def find(
        self, terms: Sequence[str], stems: Sequence[str], span: range, limit: int = LAST
    ) -> list[int]:
        """Lists the entries in the span that have every term, and a term beginning with each stem.

        They come in the order of the span, which may run backwards.
        """

    def put(self, kind: str, n: int, value: object, key: str = "") -> None:
        packed = zlib.compress(_ENCODER.encode((kind, n, key, value)), 1)
        self.execute(
            "INSERT INTO projected VALUES (?, ?, ?, ?, ?) ON CONFLICT (owner, kind, n)"
            " DO UPDATE SET key = excluded.key, value = excluded.value",
            *(self.owner, kind, n, key, packed),
        )

    def remove(self, kind: str, n: int) -> None:
        self.execute("DELETE FROM projected WHERE owner=? AND kind=? AND n=?", self.owner, kind, n)

    def between(self, kind: str, shape: type[T], first: int = 0, last: int = LAST) -> list[T]:
        """Returns the records that are filed under those entries, in the log's order."""
        return self._select(kind, shape, "n BETWEEN ? AND ? ORDER BY n", first, last)

    def latest(self, kind: str, shape: type[T], last: int = LAST, count: int = 1) -> list[T]:
        """Returns so many of the last records up to an entry, the latest first."""
        return self._select(kind, shape, "n <= ? ORDER BY n DESC LIMIT ?", last, count)

    def keyed(self, kind: str, shape: type[T], low: str, high: str) -> list[T]:
        """Returns the records whose keys lie from `low` to `high`, in the order of their keys."""
        return self._select(kind, shape, "key BETWEEN ? AND ? ORDER BY key, n", low, high)

    def cut(self, n: int) -> None:
        """Deletes all that is filed under entries after `n`."""
        self.execute("DELETE FROM projected WHERE owner = ? AND n > ?", self.owner, n)
        self._cut_index(n)

    def commit(self) -> None:
        """Keeps what has been written, with totals by which a lost row would be noticed."""
        self.put(_TOTALS, 0, self._totals())
        self.execute("COMMIT")
        self.execute("BEGIN")

    def check(self) -> None:
        """Raises `Unusable` unless the table has the rows that it had at its last commit."""
        kept = self.latest(_TOTALS, tuple[int, ...]) or [(0, 0, 0)]
        if kept != [self._totals()]:
            raise Unusable

    @abstractmethod
    def _cut_index(self, n: int) -> None: ...

    @abstractmethod
    def _last_indexed(self) -> int: ...

    def _totals(self) -> tuple[int, ...]:
        ((count, total),) = self.execute(
            "SELECT count(*), sum(n) FROM projected WHERE owner = ? AND n > 0", self.owner
        )
        return count, int(total or 0), self._last_indexed()

    def _select(self, kind: str, shape: type[T], condition: str, *values: object) -> list[T]:
        rows = self.execute(
            f"SELECT n, key, value FROM projected WHERE owner = ? AND kind = ? AND {condition}",
            *(self.owner, kind, *values),
        )
        decoder = msgspec.msgpack.Decoder(tuple[str, int, str, shape], dec_hook=_fraction)  # type: ignore[valid-type]
        try:
            records = [decoder.decode(zlib.decompress(value)) for _, _, value in rows]
        except (zlib.error, msgspec.MsgspecError, TypeError):  # zlib checks its own checksum.
            raise Unusable from None
        if [record[:3] for record in records] != [(kind, n, key) for n, key, _ in rows]:
            raise Unusable
        return [record[3] for record in records]


def _fraction(kind: type, parts: list[str]) -> Fraction:
    return Fraction(*(int(part, 16) for part in parts))


_ENCODER = msgspec.msgpack.Encoder(enc_hook=lambda x: [hex(x.numerator), hex(x.denominator)])


class SQLiteProjectionTable(ProjectionTable):
    # The lock is taken before it is made lasting, or two who open at once would wait on each other.
    _SCHEMA = """
        PRAGMA synchronous=NORMAL;
        BEGIN EXCLUSIVE;
        PRAGMA locking_mode=EXCLUSIVE;
        CREATE TABLE IF NOT EXISTS projected
            (owner INT, kind TEXT, n INT, key TEXT, value BLOB, PRIMARY KEY (owner, kind, n));
        CREATE INDEX IF NOT EXISTS by_key ON projected (owner, kind, key, n);
        CREATE VIRTUAL TABLE IF NOT EXISTS words
            USING fts5(terms, tokenize=ascii, detail=none, columnsize=0);
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.executescript(self._SCHEMA)

    def execute(self, statement: str, *values: object) -> Sequence[Any]:
        return self._connection.execute(statement, values).fetchall()

    def index(self, lines: Iterable[tuple[int, Sequence[str]]]) -> None:
        rows = [(n, " ".join(terms)) for n, terms in lines]
        self._connection.executemany("REPLACE INTO words (rowid, terms) VALUES (?, ?)", rows)

    def find(
        self, terms: Sequence[str], stems: Sequence[str], span: range, limit: int = LAST
    ) -> list[int]:
        self.execute(
            "CREATE VIRTUAL TABLE IF NOT EXISTS temp.terms USING fts5vocab(main, words, instance)"
        )
        query = " AND ".join((*(f'"{term}"' for term in terms), *map(self._spelt_out, stems)))
        rows = self.execute(
            "SELECT rowid FROM words WHERE words MATCH ? AND rowid BETWEEN ? AND ?"
            f" ORDER BY rowid {'ASC' if span.step > 0 else 'DESC'} LIMIT ?",
            *(query, *sorted((span[0], span[-1])), limit),
        )
        return [n for (n,) in rows]

    def _spelt_out(self, stem: str) -> str:
        """Lists the terms that begin with a stem, if they are few.

        Given a prefix, FTS5 gathers every match before it returns the first.
        """
        found = [stem]
        while len(found) <= _MOST_ENDINGS:
            rows = self.execute("SELECT term FROM terms WHERE term >= ? LIMIT 1", f"{found[-1]}!")
            if not (rows and rows[0][0].startswith(stem)):
                return "({})".format(" OR ".join(f'"{term}"' for term in found))
            found.append(rows[0][0])
        return f'"{stem}"*'

    def _cut_index(self, n: int) -> None:
        self.execute("DELETE FROM words WHERE rowid > ?", n)

    def _last_indexed(self) -> int:
        rows = self.execute("SELECT rowid FROM words ORDER BY rowid DESC LIMIT 1")
        return int(rows[0][0]) if rows else 0


def index_folder(store: Path) -> Path:
    return Path(f"{store}.index")


@contextmanager
def in_file(store: Path, name: ProjectionName, *, afresh: bool) -> Iterator[ProjectionTable]:
    """Opens a projection beside a store. A new one deletes those that other code has made."""
    folder, campaign = index_folder(store), sha256(name.campaign.encode()).hexdigest()[:12]
    path = folder / f"{campaign}-{name.version}-{name.digest}"
    with _unusable_on_fault():
        if afresh:
            path.unlink(missing_ok=True)
        if not path.exists():
            folder.mkdir(mode=0o700, exist_ok=True)
            for other in folder.glob(f"{campaign}-*"):
                if not other.name.startswith(f"{campaign}-{name.version}-"):
                    with suppress(OSError):  # On Windows, it may still be open.
                        other.unlink()
        with closing(sqlite3.connect(path, _LONGEST_WAIT, isolation_level=None)) as connection:
            yield SQLiteProjectionTable(connection)


class TemporaryTables:
    """Projections for a store that cannot be written. They last as long as this object does."""

    def __init__(self) -> None:
        self._connections: dict[ProjectionName, sqlite3.Connection] = {}

    @contextmanager
    def open(self, name: ProjectionName, *, afresh: bool) -> Iterator[ProjectionTable]:
        with _unusable_on_fault():
            if afresh or name not in self._connections:
                connection = sqlite3.connect("", isolation_level=None, check_same_thread=False)
                self._connections[name] = connection
            try:
                yield SQLiteProjectionTable(self._connections[name])
            finally:
                self._connections[name].rollback()


@contextmanager
def _unusable_on_fault() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, UnicodeDecodeError) as fault:
        raise Unusable(fault) from None
