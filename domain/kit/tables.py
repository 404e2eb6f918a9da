"""Results tables: throwing for who or for which, and printing the table that a throw reads."""

from collections.abc import Mapping, Sequence
from typing import Any

from decklog.domain.chance.cards import Draw, row_name
from decklog.domain.chance.dice import Roll, Throw
from decklog.domain.chance.table import Table
from decklog.domain.printouts import PrintedTable, span


def by_lot(rule: str, names: Sequence[str], purpose: str, table: Table[Any]) -> str:
    """One of the names, evenly. With only one, no die is thrown."""
    return table.roll(Roll.among(rule, names), purpose) if names[1:] else names[0]


def dice_off(throw: Throw[int], purposes: Mapping[str, str], table: Table[Any]) -> list[str]:
    """Each side throws, for its purpose, until none ties. Gives the sides, the highest first."""
    while True:
        scores = {side: table.roll_for(side, throw, purpose) for side, purpose in purposes.items()}
        if len(set(scores.values())) == len(scores):
            return sorted(scores, key=scores.__getitem__, reverse=True)


def printed_table(chance: Throw[Any] | Draw[Any], *headings: str) -> PrintedTable:
    """The rows that a throw or a card is read against, so that the page cannot differ from play."""
    if isinstance(chance, Draw):
        return PrintedTable.of(headings, ((row_name(row), means) for row, means in chance.needs))
    return PrintedTable.of(headings, ((span((low, high)), to) for low, high, to in chance.needs))
