"""A results table: reading one as a player wrote it, and looking up an attack."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from decklog.domain.chance.dice import Roll
from decklog.domain.errors import BadField, Path
from decklog.domain.words import loosely

RULE = "ca.attack"
DIE, NONE, SUNK = "die", "none", "sunk"
COMBINED = 2
"""Added to the die when ships combine. The magazine prints 7, but both of its examples use 2."""
SCORES = range(1, 6 + COMBINED + 1)

Rows = Sequence[Mapping[str, str]]

_ODDS = re.compile(r"([1-9]\d?) ?(?:[:–—/]|to| ) ?([1-9]\d?)(?: ?\+| (?:and|or) (?:over|more|up))?")


class Results:
    def __init__(self, rows: Rows) -> None:
        odds = sorted((key for key in rows[0] if key != DIE), key=_ratio)
        self.columns = {column: tuple(row[column] for row in rows) for column in odds}
        self._best_first = [(*_ratio(column).as_integer_ratio(), column) for column in odds[::-1]]

    @property
    def least(self) -> str:
        return next(iter(self.columns))

    def column(self, strength: Decimal, defence: int) -> str | None:
        """The odds, rounded in the defender's favour. Below the first column there is no attack."""
        return next((c for to, one, c in self._best_first if strength * one >= defence * to), None)

    def die(self, column: str, *, combined: bool) -> Roll[str]:
        roll = Roll(RULE, 1, 6, dict(zip(SCORES, self.columns[column], strict=True)))
        return roll.modified({"combined fire": COMBINED * combined})


def hits_in(result: str) -> tuple[int, int]:
    """The P and the W hits: `PW2` is one and two."""
    found = re.findall(r"([PW])(\d?)", result)
    p, w = (sum(int(n or 1) for letter, n in found if letter == kind) for kind in "PW")
    return p, w


def checked(rows: Rows, path: Path) -> tuple[dict[str, str], ...]:
    """The table in its usual spelling and order, or the cell that is wrong or missing."""
    read = [_row(row, (*path, i)) for i, row in enumerate(rows)]
    columns = sorted({key for row in read for key in row if key != DIE}, key=_ratio)
    best = int(max(map(_ratio, columns), default=1))
    columns += [f"{n}-1" for n in range(1, best + 1) if f"{n}-1" not in columns]
    by_score: dict[str, dict[str, str]] = {}
    for i, row in enumerate(read):
        if row[DIE] in by_score:
            raise BadField((*path, i), f"there is already a row for a die of {row[DIE]}.")
        for column in columns:
            if not row.get(column):
                raise BadField(
                    (*path, i),
                    f"the cell for a die of {row[DIE]} at {column} is missing. "
                    f'Write "{NONE}" if it has no effect.',
                )
        by_score[row[DIE]] = row
    for score in map(str, SCORES):
        if score not in by_score:
            raise BadField(
                path,
                f"the row for a die of {score} is missing. "
                f"Combined fire adds {COMBINED}, so the rows run from 1 to {SCORES[-1]}.",
            )
    return tuple(by_score[str(score)] for score in SCORES)


def _row(cells: Mapping[str, str], path: Path) -> dict[str, str]:
    score = next((cell for key, cell in cells.items() if loosely(key) == DIE), "").removesuffix(
        ".0"
    )
    if score not in map(str, SCORES):
        raise BadField((*path, DIE), f'expected 1 to {SCORES[-1]}, but found "{score[:20]}".')
    row = {DIE: score}
    for heading, cell in cells.items():
        if loosely(heading) != DIE:
            column = _column(heading, path)
            if column in row:
                raise BadField((*path, heading), f"there is already a column for {column}.")
            row[column] = cell and _result(cell, f"a die of {score} at {column}", path)
    return row


def _column(heading: str, path: Path) -> str:
    odds = _ODDS.fullmatch(loosely(heading))
    if odds is None:
        raise BadField(
            path,
            f'"{heading[:40]}" is not odds such as 2-1. If a spreadsheet has made dates of the '
            'headings, write them as "2 to 1".',
        )
    return "{}-{}".format(*Fraction(int(odds[1]), int(odds[2])).as_integer_ratio())


def _result(cell: str, where: str, path: Path) -> str:
    text = "".join(cell.upper().split())
    if text in ("NONE", "NE", "0", "-", "–", "—", "•", "."):
        return NONE
    if text in ("SUNK", "S"):
        return SUNK
    if re.fullmatch(r"([1-9][PW])+", text):
        text = re.sub(r"(\d)(\D)", r"\2\1", text)
    if not re.fullmatch(r"([PW][1-9]?){1,4}", text) or max(hits_in(text)) > 9:
        raise BadField(path, f'the cell for {where} is "{cell[:20]}", not a result such as PW2.')
    counts = zip("PW", hits_in(text), strict=True)
    return "".join(kind + str(n) * (n > 1) for kind, n in counts if n)


def _ratio(column: str) -> Fraction:
    return Fraction(column.replace("-", "/"))
