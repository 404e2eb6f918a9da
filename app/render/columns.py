"""A table as lines of plain text."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, zip_longest
from unicodedata import category, east_asian_width

from decklog.render.text import printable

_GAP = "  "
_NARROWEST = 2
_WIDEST = 400
"""Every line is padded to the widest cell, so a wider one is folded even in a file."""


def in_columns(rows: Sequence[Sequence[str]], width: int | None = None) -> list[list[str]]:
    """Returns each row's lines. To fit a `width`, it wraps the widest columns first."""
    cells = [[printable(cell).expandtabs().split("\n") for cell in row] for row in rows]
    columns = [[line for cell in column for line in cell] for column in zip(*cells, strict=True)]
    widths = [min(max(map(_width, column)), _WIDEST) for column in columns]
    if width is not None:
        words = [max(map(_width, " ".join(column).split(" "))) for column in columns]
        for least in (words, [_NARROWEST] * len(widths)):
            _narrow(widths, least, width - len(_GAP) * (len(widths) - 1))
    return [list(_lines(row, widths)) for row in cells]


def _narrow(widths: list[int], least: Sequence[int], room: int) -> None:
    while sum(widths) > room:
        spare = [i for i, width in enumerate(widths) if width > max(least[i], _NARROWEST)]
        if not spare:
            return
        widths[max(spare, key=widths.__getitem__)] -= 1


def _lines(row: Sequence[list[str]], widths: Sequence[int]) -> Iterator[str]:
    folded = (
        [part for line in cell for part in _folded(line, width)]
        for cell, width in zip(row, widths, strict=True)
    )
    for parts in zip_longest(*folded, fillvalue=""):
        yield _GAP.join(p + " " * (w - _width(p)) for p, w in zip(parts, widths, strict=True))


def _folded(line: str, width: int) -> Iterator[str]:
    """Breaks a line to fit the width, at a space if there is one."""
    edges = [0, *accumulate(map(_width, line))]
    start = 0
    while edges[-1] - edges[start] > width:
        fits = bisect_right(edges, edges[start] + width) - 1
        space = line.rfind(" ", start, fits + 1)
        end = space if space > start else fits
        yield line[start:end]
        start = next((i for i in range(end, len(line)) if line[i] != " "), len(line))
    yield line[start:]


def _width(text: str) -> int:
    """Counts the terminal cells that a text fills: two for an ideograph, none for an accent."""
    if text.isascii():
        return len(text)
    return sum(1 + (east_asian_width(c) in "WF") for c in text if category(c) not in ("Mn", "Cf"))
