"""Holds a sheet as rows of tidy text, whichever kind of file it came from."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from decklog.domain.errors import BadInput
from decklog.domain.words import listed, normalised

MOST_ROWS = 10_000
MOST_COLUMNS = 256
MOST_CELLS = 200_000
LONGEST_CELL = 10_000

_FEW = 6
_SCIENTIFIC = re.compile(r"-?[0-9](\.[0-9]{1,15})?[Ee][-+]0[0-9]")
_FULL_WIDTH_NUMBER = re.compile("[０-９．，－]+")
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


class SheetRow(NamedTuple):
    n: int
    """The number that an editor or a spreadsheet shows beside the row."""
    texts: list[str]


class Worksheet(NamedTuple):
    """A CSV file, a sheet of a workbook, or one table in a Markdown page."""

    name: str
    rows: list[SheetRow]
    row_word: str = "line"
    separator: str = ""

    def place(self, n: int) -> str:
        sheet = f'sheet "{self.name}", ' if self.row_word == "row" else ""
        return f"{sheet}{self.row_word} {n}"


def tidied(rows: Iterable[tuple[int, list[str]]], source: object) -> list[SheetRow]:
    """Tidies every cell and drops trailing blanks, refusing a sheet that is over the limits."""
    kept: list[SheetRow] = []
    cells = 0
    for n, texts in rows:
        while texts and not texts[-1]:
            texts.pop()
        cells += len(texts)
        check_size(source, len(kept) + 1, len(texts), cells)
        if any(len(text) > LONGEST_CELL for text in texts):
            raise BadInput(f"{source}, row {n}: a cell has over {LONGEST_CELL:,} characters.")
        kept.append(SheetRow(n, [tidy(text) for text in texts]))
    return kept


def tidy(text: str) -> str:
    """Removes a cell's formatting: spacing, bold type, or a notation such as `1.5E+03`."""
    text = " ".join(_BOLD.sub(r"\1", _INVISIBLE.sub("", text)).split())
    if _FULL_WIDTH_NUMBER.fullmatch(text):
        text = normalised("NFKC", text)
    if _SCIENTIFIC.fullmatch(text):
        return f"{Decimal(text).normalize():f}"
    return normalised("NFC", text)


def check_size(source: object, rows: int, columns: int, cells: int) -> None:
    for count, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (cells, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise BadInput(
                f"{source} spreads over more than {most:,} {what}. "
                "Copy the table alone into a new file."
            )


def few(items: Iterable[object]) -> str:
    """Lists items for a message, each only once, and cuts a long list short."""
    every = list(dict.fromkeys(items))
    more = len(every) - _FEW
    return listed([*every[:_FEW], f"{more:,} more"] if more > 1 else every)


def quoted(texts: Iterable[str]) -> str:
    return few(f'"{text[:60]}"' for text in texts)
