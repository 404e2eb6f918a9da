"""Throwing for who, or for which."""

from collections.abc import Mapping, Sequence
from typing import Any

from decklog.domain.chance.dice import Roll, Throw
from decklog.domain.chance.table import Table


def by_lot(rule: str, names: Sequence[str], purpose: str, table: Table[Any]) -> str:
    """One of the names, evenly. With only one, no die is thrown."""
    return table.roll(Roll.among(rule, names), purpose) if names[1:] else names[0]


def dice_off(throw: Throw[int], purposes: Mapping[str, str], table: Table[Any]) -> list[str]:
    """Each side throws, for its purpose, until none ties. Gives the sides, the highest first."""
    while True:
        scores = {side: table.roll_for(side, throw, purpose) for side, purpose in purposes.items()}
        if len(set(scores.values())) == len(scores):
            return sorted(scores, key=scores.__getitem__, reverse=True)
