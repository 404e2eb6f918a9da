"""A player's own random tables: whether one is sound, and which row a total falls in."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from decklog.domain.chance import notation
from decklog.domain.chance.distribution import chances_of, possible_totals
from decklog.domain.chance.formula import Formula
from decklog.domain.errors import BadField, at_field
from decklog.domain.log.canonical import LARGEST_INTEGER
from decklog.domain.log.homemade import RandomRow, RandomTable
from decklog.domain.words import listed, loosely

LONGEST_NAME = 100
LONGEST_TEXT = 10_000
MOST_ROWS = 10_000
MOST_COLUMNS = 100
MOST_TEXT = 1_000_000

_FAR = LARGEST_INTEGER + 1
_FAULTS_NAMED = 8


def checked(table: RandomTable) -> RandomTable:
    """The table with its rows in order. The path of a `BadField` leads to any row at fault."""
    check_name(table.name, "table")
    if notation.is_dice(table.name) or notation.is_dice(loosely(table.name).replace(" ", "-")):
        raise BadField(("name",), f'"{table.name}" is a roll of dice, so it cannot name a table.')
    with at_field("dice"):
        formula = notation.parse(table.dice).formula
    _check_shape(table)
    order = sorted(
        range(len(table.rows)), key=lambda i: (_low(table.rows[i]), _high(table.rows[i]))
    )
    rows = tuple(table.rows[i] for i in order)
    if faults := sorted(_gaps_and_overlaps(rows, formula, table.dice)):
        named = [why for _, why in faults[:_FAULTS_NAMED]]
        if faults[_FAULTS_NAMED:]:
            named.append(f"there are {len(faults) - _FAULTS_NAMED:,} more such faults")
        raise BadField(("rows", order[faults[0][0]]), f"{'; '.join(named)}.")
    return table.but(rows=rows)


def check_name(name: str, of: str) -> None:
    if not (loosely(name) and name.isprintable() and len(name) <= LONGEST_NAME):
        why = f"a {of}'s name is one line, of from 1 to {LONGEST_NAME} characters."
        raise BadField(("name",), why)


def row_for(table: RandomTable, total: int) -> RandomRow:
    """The first and last rows also take any total that a modifier pushes off the table."""
    return table.rows[_place(table, total)]


def row_chances(table: RandomTable, formula: Formula) -> list[Fraction]:
    """The chance of each row, with the table's dice as that `formula` modifies them."""
    chances = [Fraction(0)] * len(table.rows)
    for total, chance in chances_of(formula).items():
        chances[_place(table, total)] += chance
    return chances


def words_of(table: RandomTable, row: RandomRow, column: str) -> str:
    """A row's words in that column, or the whole row's if none is chosen."""
    return row.cells[table.columns.index(column)] if column else row.text


def totals_of(row: RandomRow) -> str:
    """A row's totals in words: `7`, `2 to 4`, `12 or more`."""
    return _span(_low(row), _high(row))


def _place(table: RandomTable, total: int) -> int:
    return max(bisect_right(table.rows, total, key=_low) - 1, 0)


def _check_shape(table: RandomTable) -> None:
    rows, columns = table.rows, table.columns
    if not 1 <= len(rows) <= MOST_ROWS:
        raise BadField((), f"a table has from 1 to {MOST_ROWS:,} rows, not {len(rows):,}.")
    if len(columns) > MOST_COLUMNS:
        raise BadField(("columns",), f"a table may have {MOST_COLUMNS} columns.")
    if len({*columns} - {""}) < len(columns) or any(len(c) > LONGEST_NAME for c in columns):
        why = f"each column needs a heading of its own, of at most {LONGEST_NAME} characters."
        raise BadField(("columns",), why)
    if sum(len(text) for row in rows for text in (row.text, *row.cells)) > MOST_TEXT:
        raise BadField((), f"a table may have {MOST_TEXT:,} characters in all.")
    for i, row in enumerate(rows):
        if any(abs(end or 0) > LARGEST_INTEGER for end in (row.low, row.high)):
            raise BadField(("rows", i), f"no total may pass {LARGEST_INTEGER:,}.")
        if _low(row) > _high(row):
            raise BadField(("rows", i), f"the row runs backwards, from {row.low} to {row.high}.")
        if len(row.cells) != len(columns):
            raise BadField(("rows", i), "the row needs one cell for each column.")
        if any(len(text) > LONGEST_TEXT for text in (row.text, *row.cells)):
            raise BadField(("rows", i), f"a row may have {LONGEST_TEXT:,} characters.")


def _gaps_and_overlaps(
    rows: Sequence[RandomRow], formula: Formula, dice: str
) -> Iterator[tuple[int, str]]:
    """Yields each fault with its row's place. Totals that a d66 skips, say, are no gap."""
    totals = possible_totals(formula)

    def gap(low: int, high: int) -> Sequence[int]:
        return totals[bisect_left(totals, low) : bisect_right(totals, high)]

    for i, missed in (0, gap(-_FAR, _low(rows[0]) - 1)), (-1, gap(max(map(_high, rows)) + 1, _FAR)):
        if missed:
            yield i % len(rows), f"{dice} can give {_span(missed[0], missed[-1])}, which no row has"
    widest = rows[0]
    for i, (before, row) in enumerate(pairwise(rows), start=1):
        widest = max(widest, before, key=_high)
        low, high = _high(widest) + 1, _low(row) - 1
        if high < low - 1:
            both = listed(f'"{totals_of(each)}"' for each in (widest, row))
            yield i, f"the rows {both} overlap, at {_span(_low(row), min(low - 1, _high(row)))}"
        elif low <= high and (gap(low, high) or low > totals[-1] or high < totals[0]):
            yield i, f"there is a gap, since no row has {_span(low, high)}"


def _low(row: RandomRow) -> int:
    return -_FAR if row.low is None else row.low


def _high(row: RandomRow) -> int:
    return _FAR if row.high is None else row.high


def _span(low: int, high: int) -> str:
    if low == -_FAR:
        return "any total" if high == _FAR else f"{high} or less"
    if high == _FAR:
        return f"{low} or more"
    return str(low) if low == high else f"{low} to {high}"
