"""Reads an exported log, which is JSON Lines from Decklog or any program that follows it."""

import io
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile, gettempdir
from typing import Any

import msgspec

from decklog.domain.errors import BadEntry, BadInput
from decklog.domain.log.canonical import LARGEST_INTEGER, canonical, canonical_fields
from decklog.domain.log.entries import Entry
from decklog.importers.files import reading

LONGEST_LINE = 50_000_000
"""The first entry holds the whole scenario, with any map."""

_FIELDS = {"n": int, "lane": str, "link": str, "salt": str, "digest": str, "event": dict}
_decode = msgspec.json.Decoder(Entry).decode

_CHUNK = 2**22


def read_export(path: Path) -> Iterator[Entry]:
    """Yields the entries one at a time, ignoring a byte-order mark and blank lines."""
    n = 1
    try:
        for line in _text_lines(path):
            if len(line) > LONGEST_LINE:
                raise BadEntry(
                    n, f"It is over {LONGEST_LINE // 1_000_000} MB long, as no entry is."
                )
            yield _as_we_write_it(line.encode()) or _entry(line, n)
            n += 1
    except UnicodeError:
        raise BadEntry(n, "It is not UTF-8 text.") from None


def count_lines(path: Path) -> int:
    """Counts the lines that are not blank, whether or not they are entries."""
    return sum(1 for _ in _text_lines(path, errors="replace"))


def _text_lines(path: Path, errors: str = "surrogateescape") -> Iterator[str]:
    """Yields the lines that are not blank. Old programs end a file with Ctrl-Z."""
    with reading(path), path.open("rb") as file:
        encoding = json.detect_encoding(file.peek(4))
        with io.TextIOWrapper(file, encoding, errors) as text:
            lines = iter(lambda: text.readline(LONGEST_LINE + 1), "")
            yield from (line for line in lines if line.strip().strip("\x1a"))


def _as_we_write_it(line: bytes) -> Entry | None:
    """Decodes a line quickly, or returns None unless it is byte for byte as Decklog writes it."""
    with suppress(ValueError, RecursionError, BadInput):
        entry = _decode(line)
        plain = entry.is_sealed or canonical_fields(bytes(entry.event)) is not None
        if plain and abs(entry.n) <= LARGEST_INTEGER and entry.line() == line.rstrip():
            return entry
    return None


def _entry(line: str, n: int) -> Entry:
    try:
        fields = json.loads(line, object_pairs_hook=_without_repeats)
        if not isinstance(fields, dict) or not {"n", "lane", "link"} <= fields.keys():
            raise BadInput("It is not an entry of a Decklog log, which has n, lane and link.")
        known = {key: fields[key] for key in _FIELDS if key in fields}
        for key, value in known.items():
            if type(value) is not _FIELDS[key]:
                raise BadInput(f'Its "{key}" is the wrong kind of value.')
        canonical(known)
        if "event" in known:
            known["event"] = msgspec.Raw(canonical(known["event"]))
        return Entry(**known)
    except (ValueError, RecursionError):
        raise BadEntry(n, "It is not a whole line of JSON. Is this a Decklog export?") from None
    except BadInput as fault:
        raise BadEntry(n, str(fault)) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuses a repeated key, because JSON readers disagree on which of its values counts."""
    fields = dict(pairs)
    if len(fields) != len(pairs):
        raise BadInput("It gives the same key twice.")
    return fields


class ExportCopy:
    """A private, temporary copy of an export's entries.

    It can be read many times, and cannot change between an audit and an import. It holds `count`
    entries. If the line after those could not be read, `fault` says why.
    """

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._file = SpooledTemporaryFile(_CHUNK)  # noqa: SIM115
        self.count = 0
        self.fault: BadEntry | None = None
        try:
            for entry in entries:
                self._file.write(entry.line() + b"\n")
                self.count += 1
            self._file.flush()
        except BadEntry as fault:
            self.fault = fault
        except OSError as fault:
            raise BadInput(
                f"The log needs a working copy in {gettempdir()}, which cannot be written: "
                f"{fault.strerror}. Make room, or name another folder in TMPDIR."
            ) from None

    def __iter__(self) -> Iterator[Entry]:
        """Yields the entries, and then raises the fault that stopped the reading, if any."""
        yield from map(_decode, islice(self._lines(), self.count))
        if self.fault:
            raise self.fault

    def cut(self, count: int) -> None:
        """Keeps only the first `count` entries, and forgets any fault."""
        self.count, self.fault = count, None

    def close(self) -> None:
        self._file.close()

    def _lines(self) -> Iterator[bytes]:
        place = 0
        while True:
            self._file.seek(place)
            if not (lines := self._file.readlines(_CHUNK)):
                return
            place = self._file.tell()
            yield from lines
