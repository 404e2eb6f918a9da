"""Reads what it can of a damaged SQLite store, and works out which rows are lost.

SQLite reads a copy, one row at a time, so that a bad page costs only its own rows. Rows are never
deleted and their ids count up from 1, so a missing id is a lost row. The index may name its stream.
"""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

from eventsourcing.persistence import JSONTranscoder, StoredEvent

from decklog.domain.errors import StoreError
from decklog.domain.log.entries import FIRST_LINK, Entry
from decklog.store import migrations
from decklog.store.faults import explained
from decklog.store.rows import DamagedRow, RowMapper, StreamRow
from decklog.store.sqlite import APPLICATION_ID
from decklog.store.temp_folders import temp_folder

_PAGE = 4096
_SMALLEST_ROW = 64
_LARGEST_SCHEMA = 255
"""A greater number in the file's header is damage, and not the mark of a newer release."""
_STORED = """stored_events (originator_id, originator_version, topic, state,
PRIMARY KEY (originator_id, originator_version))"""
_KEYS = "SELECT rowid, originator_id, originator_version FROM stored_events"
_FOUND = """
CREATE TABLE rows (id INTEGER PRIMARY KEY, stream, n, topic, state);
CREATE TABLE lost (id, stream, n);
CREATE INDEX rows_by_stream ON rows (stream, n);
CREATE INDEX lost_by_stream ON lost (stream, n);
CREATE VIEW named AS SELECT id, stream, n FROM rows UNION ALL SELECT id, stream, n FROM lost;
"""
_DROP_THOSE_FOUND = """
DELETE FROM lost WHERE EXISTS (SELECT 1 FROM rows WHERE id = lost.id AND stream = lost.stream)
"""
"""`lost` starts as the whole index. This leaves only the rows that the table did not yield."""
_UNREADABLE = (sqlite3.DatabaseError, MemoryError, UnicodeError)
_decode = RowMapper(JSONTranscoder()).to_domain_event


@contextmanager
def open_damaged(path: Path) -> Iterator["DamagedStore"]:
    """Reads the file and its write-ahead log, and writes to neither."""
    # With no name, SQLite keeps a database in a temporary file that cannot be left behind.
    with closing(sqlite3.connect("")) as found:
        with explained(path), temp_folder() as folder:
            copy = _readable_copy(path.resolve(), folder)
            with closing(sqlite3.connect(copy)) as damaged:
                damaged.execute("PRAGMA writable_schema=ON")  # This overlooks missing pages.
                is_current = _has_whole_log(damaged, path.resolve())
                store = DamagedStore(damaged, copy.stat().st_size, found, is_current=is_current)
        yield store


def _readable_copy(path: Path, folder: Path) -> Path:
    """Copies a store, with a new first page that lists only the events and states no length."""
    copy, blank = folder / "copy", folder / "blank"
    parts = [(Path(f"{path}{end}"), Path(f"{copy}{end}")) for end in ("", "-wal")]
    stamps = {part: part.stat().st_mtime_ns for part, _ in parts if part.exists()}
    copy.touch()
    for part, its_copy in parts:
        if part in stamps:
            shutil.copyfile(part, its_copy)
    if stamps != {part: part.stat().st_mtime_ns for part, _ in parts if part.exists()}:
        raise StoreError(
            f"{path} changed while it was being read. "
            "Stop its server, close its notebooks, and try again."
        )
    with closing(sqlite3.connect(blank)) as database:
        database.executescript(f"PRAGMA page_size={_PAGE}; CREATE TABLE {_STORED}")
    first = blank.read_bytes()[:_PAGE]
    with copy.open("r+b") as file:
        header = file.read(72)
        schema, owner = int.from_bytes(header[60:64]), int.from_bytes(header[68:])
        if owner == APPLICATION_ID and migrations.latest() < schema <= _LARGEST_SCHEMA:
            raise StoreError(f"{path} was written by a newer Decklog. Upgrade to open it.")
        file.seek(0)
        file.write(first[:28] + bytes(4) + first[32:])
    return copy


def _has_whole_log(damaged: sqlite3.Connection, path: Path) -> bool:
    """Says whether SQLite read the whole write-ahead log, as it stops silently at damage."""
    log, index = Path(f"{path}-wal"), Path(f"{path}-shm")
    if index.exists():  # It counts the log's pages, in the byte order of the machine that wrote it.
        count = index.read_bytes()[16:20]
        written = min(int.from_bytes(count, "little"), int.from_bytes(count, "big"))
    else:
        written = len(range(32, log.stat().st_size if log.exists() else 0, _PAGE + 24))
    with suppress(*_UNREADABLE):
        _, read, _ = damaged.execute("PRAGMA wal_checkpoint").fetchone()
        return bool(max(read, 0) >= written)
    return False


class DamagedStore:
    """The readable rows of the `damaged` database, which are gathered in the database `found`."""

    def __init__(
        self, damaged: sqlite3.Connection, size: int, found: sqlite3.Connection, *, is_current: bool
    ) -> None:
        self._found, self._is_current = found, is_current
        found.executescript(_FOUND)
        found.executemany("INSERT INTO lost VALUES (?, ?, ?)", _index(damaged))
        last = max(_last_id(damaged), self._last_id_in_index(damaged))
        ids = range(1, (last or size // _SMALLEST_ROW) + 1)
        rows = filter(None, (_row(damaged, id) for id in ids))
        found.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?)", rows)
        found.execute(_DROP_THOSE_FOUND)
        self._last_unnamed = self._last_unnamed_id(last) if last else None

    @property
    def is_accounted_for(self) -> bool:
        """Whether every row that the files show any sign of is either read or named as lost."""
        return self._is_current and self._last_unnamed == 0

    def rows(self, topic: str) -> list[StreamRow[Any]]:
        """Lists the readable rows of one kind, in the order in which they were written."""
        return list(self._rows("topic = ? ORDER BY id", topic))

    def logs(self) -> list[str]:
        """Lists the streams of entries. One with a single entry is only a garbled name."""
        found = self._found.execute(
            "SELECT stream FROM rows WHERE topic = 'entry' AND instr(stream, '/') = 0"
            " GROUP BY stream HAVING count(*) > 1 ORDER BY min(id)"
        )
        return [stream for (stream,) in found]

    def damaged_streams(self) -> list[str]:
        """Lists the streams in which the index names a row that cannot be read."""
        found = self._found.execute(
            "SELECT DISTINCT stream FROM lost WHERE id NOT IN (SELECT id FROM rows)"
        )
        return [stream for (stream,) in found]

    def entries(self, stream: str) -> Iterator[Entry]:
        """Yields a log from its start, for as long as each entry can be read and fits the chain."""
        its_ids = "SELECT id FROM named WHERE stream IN (?1, ?1 || '/opened')"
        rows = self._rows(f"topic = 'entry' AND id IN ({its_ids}) ORDER BY n", stream)
        link = FIRST_LINK
        for _, versions in groupby((row.value for row in rows), attrgetter("n")):
            fitting = [entry for entry in versions if entry.follows(link)]
            if not fitting:
                return
            entry = min(fitting, key=attrgetter("is_sealed"))
            link = entry.link
            yield entry

    def length(self, stream: str) -> int:
        """Returns the number of the last row that a stream is known to have had."""
        return self._number("SELECT max(n) FROM named WHERE stream = ?", stream)

    def is_length_certain(self, stream: str) -> bool:
        """Says whether it can be shown that the stream had no later row."""
        if not self._is_current or self._last_unnamed is None:
            return False
        return self._last_id(stream) > self._last_unnamed

    def last(self, stream: str) -> Any | None:
        """Returns the value of a stream's last row, if that is readable and certainly the last."""
        row = next(self._rows("stream = ? AND id = ?", stream, self._last_id(stream)), None)
        return row.value if row and self.is_length_certain(stream) else None

    def _last_id_in_index(self, damaged: sqlite3.Connection) -> int:
        """Returns the last row id in the index, or 0 unless the whole index could be read."""
        with suppress(*_UNREADABLE):
            (count,) = damaged.execute("SELECT count(*) FROM stored_events").fetchone()
            if count == self._number("SELECT count(DISTINCT id) FROM lost WHERE id <= ?", count):
                return int(count)
        return 0

    def _last_unnamed_id(self, last: int) -> int:
        """Returns the latest row of which neither the table nor the index knows anything, or 0."""
        ids = "SELECT DISTINCT id FROM named WHERE id BETWEEN 1 AND ? ORDER BY id DESC"
        for (id,) in self._found.execute(ids, [last]):
            if id != last:
                break
            last -= 1
        return last

    def _last_id(self, stream: str) -> int:
        return self._number("SELECT max(id) FROM named WHERE stream = ?", stream)

    def _rows(self, condition: str, *values: object) -> Iterator[StreamRow[Any]]:
        query = f"SELECT stream, n, topic, state FROM rows WHERE {condition}"
        return (_decode(StoredEvent(*row)) for row in self._found.execute(query, values))

    def _number(self, query: str, *values: object) -> int:
        return self._found.execute(query, values).fetchone()[0] or 0


def _index(damaged: sqlite3.Connection) -> Iterator[tuple[int, str, int]]:
    """Yields each row's id, stream and number, from both ends of the index up to any damage."""
    for way in ("ASC", "DESC"):
        with suppress(*_UNREADABLE):
            for key in damaged.execute(f"{_KEYS} ORDER BY 2 {way}, 3 {way}"):
                if list(map(type, key)) == [int, str, int]:
                    yield key
            return


def _last_id(damaged: sqlite3.Connection) -> int:
    """Returns the id of the table's last row, or 0 if that cannot be read."""
    with suppress(*_UNREADABLE):
        (last,) = damaged.execute("SELECT max(rowid) FROM stored_events").fetchone()
        if last and _row(damaged, last) and _row(damaged, last - 1):
            return int(last)
    return 0


def _row(damaged: sqlite3.Connection, id: int) -> tuple[object, ...] | None:
    with suppress(*_UNREADABLE, DamagedRow):
        match damaged.execute("SELECT * FROM stored_events WHERE rowid = ?", [id]).fetchone():
            case (str(stream), int(number), str(topic), bytes(state)):
                value = _decode(StoredEvent(stream, number, topic, state)).value
                if not isinstance(value, Entry) or value.n == number:
                    return id, stream, number, topic, state
    return None
