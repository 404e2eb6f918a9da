"""A roster: a CSV file with a heading row, and a row for each unit."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from decklog.domain.errors import BadInput
from decklog.domain.words import listed, loosely, match_name, suggestion
from decklog.intake.files import read_text

REMARKS = "remarks"

_ALIASES = {
    "ship": "name",
    "vessel": "name",
    "unit": "name",
    "type": "class",
    "tonnage": "tons",
    "grt": "tons",
    "displacement": "tons",
    "speed": "knots",
}


class RosterRow(NamedTuple):
    line: int
    fields: dict[str, str]


def read_roster(path: Path, keys: Sequence[str]) -> list[RosterRow]:
    """Columns that match none of the `keys` are kept in each row's remarks."""
    (_, headings), *rows = _cells(path)
    columns = _columns(headings, keys, path)
    if not rows:
        raise BadInput(f"{path} has a heading row, but nothing under it.")
    roster = []
    for line, cells in rows:
        if any(cells[len(headings) :]):
            raise BadInput(
                f"{path}, line {line}: there are {len(cells)} cells, but only {len(headings)} "
                "headings. A cell with a comma in it needs quotation marks."
            )
        filled = [cell for cell in zip(columns, headings, cells, strict=False) if cell[2]]
        fields = {key: cell for key, _, cell in filled if key}
        extras = [
            f"{heading}: {cell}" if heading else cell for key, heading, cell in filled if not key
        ]
        if extras:
            fields[REMARKS] = "; ".join(filter(None, (fields.get(REMARKS), *extras)))
        roster.append(RosterRow(line, fields))
    return roster


def _cells(path: Path) -> list[tuple[int, list[str]]]:
    """The rows that are not blank, each with the line that it starts on."""
    text = read_text(path)
    first = text.lstrip().partition("\n")[0]
    hint = first.startswith("sep=") and len(first) == len("sep=;")
    delimiter = first[-1] if hint else max(",;\t|", key=first.count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append((line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as fault:
        raise BadInput(f"{path}, line {line}: check the quotation marks ({fault}).") from None
    if not rows[hint:]:
        raise BadInput(f"{path} is empty.")
    return rows[hint:]


def _columns(headings: list[str], keys: Sequence[str], path: Path) -> list[str | None]:
    columns = [match_name(heading, keys) for heading in headings]
    for i, heading in enumerate(headings):
        alias = _ALIASES.get(loosely(heading))
        if alias in keys and alias not in columns:
            columns[i] = alias
    if twice := [key for key in keys if columns.count(key) > 1]:
        raise BadInput(f"{path} has more than one column for {listed(twice)}.")
    if "name" not in columns:
        raise BadInput(
            f'{path} has no "name" column. Its first row must be the headings.'
            + suggestion("name", filter(None, headings)).partition(" Try")[0]
        )
    return columns
