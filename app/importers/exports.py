"""An exported log: JSON Lines, from Decklog or from any program that keeps to the format."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from decklog.domain.errors import BadEntry, BadInput
from decklog.domain.log.canonical import LARGEST_INTEGER, canonical, canonical_fields
from decklog.domain.log.entries import Entry
from decklog.importers.files import encoding_marked, unreadable

LONGEST_LINE = 50_000_000
"""The first entry holds the whole scenario, with any map."""

_FIELDS = {"n": int, "lane": str, "link": str, "salt": str, "digest": str, "event": dict}
_decode = msgspec.json.Decoder(Entry).decode


def read_export(path: Path) -> Iterator[Entry]:
    """The entries, one at a time. A byte-order mark, line ends and blank lines change no link."""
    n = 1
    try:
        for line in _lines(path):
            if len(line) > LONGEST_LINE:
                raise BadEntry(
                    n, f"It is over {LONGEST_LINE // 1_000_000} MB long, as no entry is."
                )
            yield _as_we_write_it(line.encode()) or _entry(line, n)
            n += 1
    except UnicodeError:
        raise BadEntry(n, "It is not UTF-8 text.") from None


def count_lines(path: Path) -> int:
    """Those that are not blank, whether or not they are entries."""
    return sum(1 for _ in _lines(path, errors="replace"))


def _lines(path: Path, errors: str = "surrogateescape") -> Iterator[str]:
    """JSON has no raw CR in it, so that may end a line too. Old programs end a file with Ctrl-Z."""
    try:
        with path.open("rb") as file:
            encoding = encoding_marked(file.peek(4)) or "utf-8-sig"
            with io.TextIOWrapper(file, encoding, errors) as text:
                lines = iter(lambda: text.readline(LONGEST_LINE + 1), "")
                yield from (line for line in lines if line.strip().strip("\x1a"))
    except OSError as fault:
        raise unreadable(path, fault) from None


def _as_we_write_it(line: bytes) -> Entry | None:
    """The quick way to read a line, which is good only if writing it again gives the same bytes."""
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
    """Readers disagree on which of two values counts, so a line could say two things at once."""
    fields = dict(pairs)
    if len(fields) != len(pairs):
        raise BadInput("It gives the same key twice.")
    return fields
