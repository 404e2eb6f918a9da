"""CSV and its kin. The separator is whichever one makes the best row of headings."""

import csv
import io
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from decklog.domain.errors import BadInput
from decklog.importers.grids import LONGEST_CELL, Grid, tidied, tidy

MOST_TITLE_ROWS = 30

Merit = Callable[[list[str]], int]
"""How well some cells would do as the headings. It is 0 if they would not."""

_SEPARATORS = ",;\t|"
_LONGEST_LINE = 100_000


def read_delimited(text: str, path: Path, merit: Merit) -> Grid:
    opening = [line[:LONGEST_CELL] for line in islice(io.StringIO(text), MOST_TITLE_ROWS + 1)]

    def promise(choice: tuple[int, str]) -> tuple[int, int, int]:
        above, separator = choice
        cells = next(csv.reader([opening[above]], delimiter=separator, skipinitialspace=True))
        return merit([tidy(cell) for cell in cells]), -above, len(cells)

    choices = ((n, separator) for n in range(len(opening)) for separator in _SEPARATORS)
    above, separator = max(choices, key=promise)
    return Grid("", tidied(_rows(text, above, separator, path), path), separator=separator)


def _rows(text: str, titles: int, separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """A title is prose, so a quotation mark in it opens nothing."""
    lines = _lines(text, path)
    for n, title in enumerate(islice(lines, titles), start=1):
        yield n, [title.strip(f"{separator} \n")]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    n = titles + 1
    try:
        for cells in reader:
            yield n, cells
            n = titles + reader.line_num + 1
    except csv.Error as fault:
        raise BadInput(
            f"{path}, line {n}: check the quotation marks ({fault}). "
            'Inside a quoted cell, write " twice.'
        ) from None


def _lines(text: str, path: Path) -> Iterator[str]:
    for n, line in enumerate(io.StringIO(text), start=1):
        if len(line) > _LONGEST_LINE:
            raise BadInput(f"{path}, line {n}: this has over {_LONGEST_LINE:,} characters.")
        yield line.rstrip(" \n") + "\n"
