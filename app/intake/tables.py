"""CSV files with a row of headings: rosters, and lists of towns and roads."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from decklog.domain.errors import BadInput
from decklog.domain.words import listed, loosely, match_name
from decklog.intake.files import read_text

REMARKS = "remarks"
_ASIDES = (REMARKS, "notes", "note", "comments")
_MOST_TITLE_LINES = 20


class TableRow(NamedTuple):
    line: int
    fields: dict[str, str]
    unused: tuple[str, ...]
    """The headings of the cells that went into its remarks."""


def read_table(path: Path, keys: Sequence[str], aliases: Mapping[str, str]) -> list[TableRow]:
    """The first of the `keys` must have a column. Columns for none are kept in the remarks."""
    (_, headings), *rows = _cells(path, keys[0], aliases)
    columns = _columns(headings, keys, aliases, path)
    table = []
    for line, cells in rows:
        filled = [cell for cell in zip(columns, headings, cells, strict=False) if cell[2]]
        fields = {key: cell for key, _, cell in filled if key}
        extras = [
            f"{heading}: {cell}" if heading else cell for key, heading, cell in filled if not key
        ]
        if loosely(fields.get("name", "")).rstrip(":") in ("total", "totals", "grand total"):
            raise BadInput(f"{path}, line {line}: this looks like a row of totals. Remove it.")
        if extras:
            fields[REMARKS] = "; ".join(filter(None, (fields.get(REMARKS), *extras)))
        table.append(TableRow(line, fields, tuple(h for key, h, _ in filled if not key)))
    return table


def read_grid(path: Path, key: str) -> list[TableRow]:
    """Its headings, of which one is `key`, are kept as they are. Remarks are left out."""
    (_, headings), *rows = _cells(path, key, {})
    named = [heading for heading in headings if heading]
    if twice := [heading for heading in named if named.count(heading) > 1]:
        raise BadInput(f"{path} has more than one column for {twice[0]}.")
    table = []
    for line, cells in rows:
        padded = zip_longest(headings, cells, fillvalue="")
        fields = {heading: cell for heading, cell in padded if heading or cell}
        kept = {key: cell for key, cell in fields.items() if loosely(key) not in _ASIDES}
        table.append(TableRow(line, kept, ()))
    return table


def _cells(path: Path, key: str, aliases: Mapping[str, str]) -> list[tuple[int, list[str]]]:
    """The rows from the headings on that are not blank, each with the line that it starts on."""
    lines = read_text(path).split("\n")
    if not any(map(str.strip, lines)):
        raise BadInput(f"{path} is empty.")
    above, delimiter = _find_headings(lines, key, aliases, path)
    text = io.StringIO("\n".join(lines[above:]))
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], above + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append((line, [cell.strip() for cell in cells]))
            line = above + reader.line_num + 1
    except csv.Error as fault:
        raise BadInput(f"{path}, line {line}: check the quotation marks ({fault}).") from None
    _check_shape(rows, path)
    return rows


def _check_shape(rows: list[tuple[int, list[str]]], path: Path) -> None:
    (_, headings), *body = rows
    if not body:
        raise BadInput(f"{path} has a heading row, but nothing under it.")
    for line, cells in body:
        if any(cells[len(headings) :]):
            raise BadInput(
                f"{path}, line {line}: there are {len(cells)} cells, but only {len(headings)} "
                "headings. A cell with a comma in it needs quotation marks."
            )


def _find_headings(
    lines: list[str], key: str, aliases: Mapping[str, str], path: Path
) -> tuple[int, str]:
    """How many lines of title come before the headings, and what divides the cells."""
    for above, line in enumerate(lines[:_MOST_TITLE_LINES]):
        delimiter = max(",;\t|", key=line.count)
        headings = (_gist(cell.strip('" ')) for cell in line.split(delimiter))
        if any(aliases.get(heading, heading) == key for heading in headings):
            return above, delimiter
    raise BadInput(f'{path} has no "{key}" column. It needs a row of headings.')


def _columns(
    headings: list[str], keys: Sequence[str], aliases: Mapping[str, str], path: Path
) -> list[str | None]:
    columns = [match_name(_gist(heading), keys) for heading in headings]
    for i, heading in enumerate(headings):
        alias = aliases.get(_gist(heading))
        if columns[i] is None and alias in keys and alias not in columns:
            columns[i] = alias
    if twice := [key for key in keys if columns.count(key) > 1]:
        raise BadInput(f"{path} has more than one column for {listed(twice)}.")
    return columns


def _gist(heading: str) -> str:
    """`speed` for `Speed (knots)`, and `ship type` for `shipType`. Other units are not dropped."""
    heading = re.sub(r"\((knots|kn|kts|tons|grt|miles|degrees)\)", "", heading, flags=re.IGNORECASE)
    return loosely(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading))
