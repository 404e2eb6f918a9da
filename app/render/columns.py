"""A table as lines of plain text."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from unicodedata import category, east_asian_width

from decklog.render.text import printable

_GAP = "  "
_NARROWEST = 2


def in_columns(rows: Sequence[Sequence[str]], width: int | None = None) -> list[list[str]]:
    """The lines of each row. To fit a `width`, the widest columns are folded."""
    cells = [[printable(cell).expandtabs().split("\n") for cell in row] for row in rows]
    widths = [
        max(_width(line) for cell in column for line in cell) for column in zip(*cells, strict=True)
    ]
    room = sum(widths) if width is None else width - len(_GAP) * (len(widths) - 1)
    while sum(widths) > room and max(widths, default=0) > _NARROWEST:
        widths[widths.index(max(widths))] -= 1
    return [list(_lines(row, widths)) for row in cells]


def _lines(row: Sequence[list[str]], widths: Sequence[int]) -> Iterator[str]:
    folded = (
        [part for line in cell for part in _folded(line, width)]
        for cell, width in zip(row, widths, strict=True)
    )
    for parts in zip_longest(*folded, fillvalue=""):
        yield _GAP.join(p + " " * (w - _width(p)) for p, w in zip(parts, widths, strict=True))


def _folded(line: str, width: int) -> Iterator[str]:
    """At a space, if there is one."""
    while _width(line) > width:
        fits = next(i for i in range(len(line)) if _width(line[: i + 1]) > width)
        space = line.rfind(" ", 0, fits + 1)
        end = space if space > 0 else fits
        yield line[:end]
        line = line[end:].lstrip(" ")
    yield line


def _width(text: str) -> int:
    """In a terminal's cells, of which an ideograph takes two, and an accent none."""
    if text.isascii():
        return len(text)
    return sum(1 + (east_asian_width(c) in "WF") for c in text if category(c) not in ("Mn", "Cf"))
