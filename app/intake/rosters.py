"""A roster: a CSV file with a row for each unit."""

from collections.abc import Sequence
from pathlib import Path

from decklog.intake.tables import TableRow, read_table

_ALIASES = {
    "ship": "name",
    "vessel": "name",
    "unit": "name",
    "ship name": "name",
    "type": "class",
    "ship type": "class",
    "gross tons": "tons",
    "gross tonnage": "tons",
    "tonnage": "tons",
    "grt": "tons",
    "displacement": "tons",
    "speed": "knots",
    "hex": "at",
}


def read_roster(path: Path, keys: Sequence[str]) -> list[TableRow]:
    return read_table(path, sorted(keys, key=lambda key: key != "name"), _ALIASES)
