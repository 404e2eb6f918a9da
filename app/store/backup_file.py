"""The backup file: a heading, then in gzip a line about the store, and every row as it is stored.

It is the same for both databases. Snapshots are left out.
"""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

import msgspec
from eventsourcing.persistence import StoredEvent

from decklog.domain.errors import BadInput
from decklog.domain.frozen import Frozen
from decklog.store import migrations
from decklog.store.files import replacing, set_aside

_NAME = b"decklog-backup-"
_HEADING = _NAME + b"1\n"
_GZIP = 16 + zlib.MAX_WBITS
_LONGEST_LINE = 10_000
_LARGEST_ROW = 1 << 30
_END = b"end\n"
_Label = tuple[str, int, str, int]
"""The line before each row's bytes: its stream, number, topic and size."""


class BackupHeader(Frozen):
    schema: int
    made: str
    secret: bytes | None


def write(path: Path, schema: int, secret: bytes | None, rows: Iterable[StoredEvent]) -> None:
    """Writes a backup and checks it. An old file that holds anything more is set aside."""
    header = BackupHeader(schema, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), secret)
    with replacing(path, _compressed(_lines(header, rows)), mode=0o600) as staged:
        contents = _fingerprints(staged)
        if path.exists() and not _is_within(path, contents):
            set_aside(path)


def check(path: Path) -> BackupHeader:
    """Reads a backup to its end, where the checksum is, and returns its header."""
    with _opened(path) as (header, stored):
        for _ in stored:
            pass
        return header


def rows(path: Path) -> Iterator[StoredEvent]:
    with _opened(path) as (_, stored):
        yield from stored


def _lines(header: BackupHeader, rows: Iterable[StoredEvent]) -> Iterator[bytes]:
    yield msgspec.json.encode(header) + b"\n"
    for row in rows:
        label = str(row.originator_id), row.originator_version, row.topic, len(row.state)
        yield msgspec.json.encode(label) + b"\n" + row.state + b"\n"
    yield _END


def _compressed(lines: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(wbits=_GZIP)
    yield _HEADING
    yield from map(compressor.compress, lines)
    yield compressor.flush()


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BackupHeader, Iterator[StoredEvent]]]:
    newer = BadInput(f"{path} is a backup from a newer Decklog. Upgrade to restore it.")
    try:
        with path.open("rb") as file:
            heading = file.readline(len(_HEADING) + 8)
            if heading != _HEADING:
                if heading.startswith(_NAME) and heading.removeprefix(_NAME).strip().isdigit():
                    raise newer
                raise BadInput(
                    f"{path} is not a Decklog backup. An export is read with decklog import, "
                    "and a store is opened with --store."
                )
            with gzip.GzipFile(fileobj=file) as body:
                header = msgspec.json.decode(body.readline(_LONGEST_LINE), type=BackupHeader)
                if header.schema > migrations.latest():
                    raise newer
                yield header, _rows(body)
    except (gzip.BadGzipFile, zlib.error, EOFError, msgspec.DecodeError, ValueError):
        raise BadInput(f"The backup {path} is damaged or cut short. Use another copy.") from None
    except OSError as fault:
        raise BadInput(f"{path} cannot be read: {fault.strerror}.") from None


def _rows(body: gzip.GzipFile) -> Iterator[StoredEvent]:
    while (line := body.readline(_LONGEST_LINE)) != _END:
        stream, n, topic, size = msgspec.json.decode(line, type=_Label)
        if not 0 <= size <= _LARGEST_ROW:
            raise ValueError(size)
        yield StoredEvent(stream, n, topic, body.read(size + 1)[:-1])
    if body.read(1):
        raise ValueError(_END)


def _fingerprints(path: Path) -> set[bytes]:
    with _opened(path) as (header, stored):
        found = {sha256(ascii(row).encode()).digest() for row in stored}
        return found | {header.secret} if header.secret else found


def _is_within(old: Path, contents: set[bytes]) -> bool:
    """Says whether an old file is a backup that holds nothing beyond these contents."""
    with suppress(BadInput):
        return _fingerprints(old) <= contents
    return False
