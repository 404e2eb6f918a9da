"""An exported log: JSON Lines, from Decklog or from any program that keeps to the format."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from decklog.domain.errors import BadEntry, BadInput
from decklog.domain.log.canonical import canonical
from decklog.domain.log.entries import Entry
from decklog.intake.files import encoding_marked, unreadable

LONGEST_LINE = 50_000_000
"""The first entry holds the whole scenario, with any map."""

_FIELDS = {"n": int, "lane": str, "link": str, "salt": str, "digest": str, "event": dict}


def read_export(path: Path) -> Iterator[Entry]:
    """The entries, one at a time. A byte-order mark, line ends and blank lines change no link."""
    n = 1
    try:
        for line in _lines(path):
            if len(line) > LONGEST_LINE:
                raise BadEntry(
                    n, f"It is over {LONGEST_LINE // 1_000_000} MB long, as no entry is."
                )
            yield _entry(line, n)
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


def reader(path: Path) -> Callable[[], Iterable[Entry]]:
    """Reads the export as often as it is called, even from a pipe."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        return cache(lambda: list(read_export(path)))
    return lambda: read_export(path)


def _entry(line: str, n: int) -> Entry:
    line.encode()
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
