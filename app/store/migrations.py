"""The steps from the first schema to the present one. A new store goes through them all."""

from typing import NamedTuple


class Migration(NamedTuple):
    """The statements, for each database, that lead from one schema to the next."""

    sqlite: tuple[str, ...]
    postgresql: tuple[str, ...]


FIRST = 1
MIGRATIONS: list[Migration] = []
"""Add steps only at the end. Each must keep the four columns of `stored_events` for backups."""


def latest() -> int:
    return FIRST + len(MIGRATIONS)


def between(old: int, new: int) -> list[Migration]:
    return MIGRATIONS[old - FIRST : new - FIRST]
