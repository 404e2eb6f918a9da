"""A scenario's tables: checked once, and then arranged for looking things up."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from decklog.domain.errors import BadField
from decklog.domain.frozen import remembering_last
from decklog.domain.schema import fields_of
from decklog.domain.systems.ca import house, results
from decklog.domain.systems.ca.scenario import (
    SIDES,
    Counter,
    Performance,
    Points,
    Tables,
    Torpedoes,
    Type,
)
from decklog.domain.words import field_name, loosely

FIRST_COLUMNS = {
    "results": "die",
    "freaks": "die",
    "types": "type",
    "points": "type",
    "torpedoes": "side",
    "counters": "class",
}


class Profile(NamedTuple):
    """All that the tables say of one class of ship."""

    counter: Counter
    performance: Performance
    points: Points
    torpedoes: Torpedoes


class Rulebook(NamedTuple):
    results: results.Results
    profiles: dict[tuple[str, str], Profile]


@remembering_last
def rulebook(tables: Tables) -> Rulebook:
    types = {row.type: row for row in tables.types}
    points = {row.type: row for row in tables.points}
    torpedoes = {row.side: row for row in tables.torpedoes}
    profiles = {
        (c.side, c.name): Profile(c, types[c.type], points[c.type], torpedoes[c.side])
        for c in tables.counters
    }
    return Rulebook(results.Results(tables.results), profiles)


def completed(given: Tables) -> Tables:
    """Each table is the player's whole, or else the house's whole. The two are never mixed."""
    tables = Tables(*(getattr(given, n) or getattr(house.TABLES, n) for n in fields_of(Tables)))
    tables = tables.but(results=results.checked(tables.results, ("tables", "results")))
    for name in ("torpedoes", "counters"):
        rows = (
            row.but(side=field_name(row.side, SIDES, "side", ("tables", name, i, "side")))
            for i, row in enumerate(getattr(tables, name))
        )
        tables = tables.but(**{name: tuple(rows)})
    _one_row_each("freaks", [f"a die of {row.die}" for row in tables.freaks], _DICE)
    _one_row_each("types", [row.type for row in tables.types], Type)
    _one_row_each("points", [row.type for row in tables.points], Type)
    _one_row_each("torpedoes", [row.side for row in tables.torpedoes], SIDES)
    _one_row_each("counters", [f"the {c.side} {loosely(c.name)}" for c in tables.counters], ())
    for name in ("types", "torpedoes"):
        for i, row in enumerate(getattr(tables, name)):
            if row.extended < row.normal:
                raise BadField(
                    ("tables", name, i, "extended"), "this is less than the normal range."
                )
    return tables.but(freaks=tuple(sorted(tables.freaks, key=lambda row: row.die)))


def house_tables(tables: Tables) -> tuple[str, ...]:
    return tuple(n for n in fields_of(Tables) if getattr(tables, n) == getattr(house.TABLES, n))


_DICE = [f"a die of {face}" for face in range(1, 7)]


def _one_row_each(table: str, keys: Sequence[Hashable], wanted: Iterable[Hashable]) -> None:
    for i, key in enumerate(keys):
        if key in keys[:i]:
            raise BadField(("tables", table, i), f"there is already a row for {key}.")
    for key in wanted:
        if key not in keys:
            raise BadField(("tables", table), f"the row for {key} is missing.")
