"""Tells CSV and the like from prose with commas in it, even if there is no row of headings."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

from decklog.importers.cells import Worksheet, tidied, tidy
from decklog.importers.homemade import headings
from decklog.importers.homemade.drafts import FaultInFile
from decklog.importers.homemade.pages import RULE
from decklog.importers.homemade.ranges import has_totals

_OPENING = 50_000
_ROWS_TRIED = 200
_SPEECH = re.compile(r'(?:^|\t)"[^"\t\n]*+"[^"\t\n]', re.MULTILINE)


def as_sheet(text: str, path: Path) -> Worksheet | None:
    """The text as rows of cells, if commas, semicolons or tabs seem to part them."""
    opening = text[:_OPENING]
    if any(RULE.fullmatch(line.strip("> ")) for line in opening.split("\n")):
        return None
    likelihood, separator = max((_likelihood(opening, each), each) for each in ",;\t")
    if not likelihood:
        return None
    return Worksheet("", tidied(_rows(text, separator), path), separator=separator)


def _likelihood(opening: str, separator: str) -> float:
    """Known headings count most, then totals in the first cell, and rows of the same width."""
    reader = csv.reader(io.StringIO(opening), delimiter=separator)
    rows = [row for row in islice(reader, _ROWS_TRIED) if any(map(str.strip, row))]
    cut = [[*map(tidy, row)] for row in rows if row[1:] and row[0].strip("- ") + row[1]]
    if not cut:
        return 0
    alike = Counter(map(len, cut)).most_common(1)[0][1]
    unspaced = sum(not row[1].startswith(" ") for row in rows if row[1:])
    numbered = sum(map(_starts_with_totals, cut))
    headed = any(headings.score(row) > 1 for row in cut[:30])
    headed |= len(rows[0]) > 1 and headings.score(cut[0]) > 0 and alike > 1
    regular = min(alike, unspaced) > max(0.7 * len(rows), 1)
    if regular or (headed and 3 * len(cut) > len(rows)) or 2 * numbered > len(rows):
        return 2 * headed + (alike + numbered) / len(rows)
    return 0


def _starts_with_totals(cells: list[str]) -> bool:
    """In `2,3 Fog` the comma is part of the totals, so that does not count."""
    first, second = cells[:2]
    more = re.match(r"([0-9]{1,9})[ .:)]", second)
    return has_totals(first) and not (more and first == str(int(more[1]) - 1))


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """In text that was pasted with tabs, a quotation mark is often only a quotation mark."""
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text))
    speech = separator == "\t" and _SPEECH.search(text)
    quoting: Literal[0, 3] = csv.QUOTE_NONE if speech else csv.QUOTE_MINIMAL
    reader = csv.reader(
        lines, delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting
    )
    n = 1
    try:
        for cells in reader:
            if cells[:1] not in (["sep="], [f"sep={separator}"]):
                yield n, cells
            n = reader.line_num + 1
    except csv.Error as fault:
        why = f'check the quotation marks ({fault}). Inside a quoted cell, write " twice.'
        raise FaultInFile(f"line {n}", why) from None
