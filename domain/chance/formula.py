"""A free roll as a tree of dice and arithmetic, and how it is thrown.

Every throw is of numbered dice of one kind, which is all that the log's format knows. A die with
other faces is a look-up, and a die that is thrown again or explodes is a further throw.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from decklog.domain.chance.dice import DIGITS, Faces, Throw, parse_faces
from decklog.domain.chance.table import Source
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import Modifier

MOST_EXPLOSIONS = 10
"""A die explodes no more often than this, in play as in the odds, so that the odds are exact."""
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class Die(Frozen):
    """A numbered die, one with `labels` on its faces, or several d6 that are read as `digits`."""

    sides: int
    labels: tuple[int, ...] = ()
    digits: int = 1

    def values(self) -> Sequence[int]:
        """What it can show, from low to high. Each is as likely as the next."""
        numbers = range(1, self.sides + 1)
        if self.digits > 1:
            return [self.read(faces)[0] for faces in product(numbers, repeat=self.digits)]
        return sorted(self.labels) or numbers

    def read(self, faces: Faces) -> list[int]:
        """What each die shows, given the numbered faces of a throw."""
        if self.labels:
            return [self.labels[face - 1] for face in faces]
        starts = range(0, len(faces), self.digits)
        return [int("".join(map(str, faces[i : i + self.digits]))) for i in starts]


class Condition(Frozen):
    """The values from `low` to `high`, with the same in `words`, such as `5 or more`."""

    low: int
    high: int
    words: str

    def __contains__(self, value: int) -> bool:
        return self.low <= value <= self.high


class Pool(Frozen):
    """Dice of one kind. They are added up, unless there is a `target` for each to meet.

    `keep` is how many of the highest count or, if it is negative, of the lowest. 0 is all.
    """

    count: int
    die: Die
    reroll: Condition | None = None
    only_once: bool = False
    explodes: bool = False
    keep: int = 0
    target: Condition | None = None

    def score(self, value: int) -> int:
        """What one die's value counts for."""
        return int(value in self.target) if self.target else value


class Arithmetic(Frozen):
    """Two parts, joined by one of the `OPERATIONS`. At least one of them has dice."""

    sign: str
    left: "Formula"
    right: "Formula"


Formula = int | Pool | Arithmetic
Thrower = Callable[[Die, int, str], list[int]]
"""Throws so many of a die, and gives their values. The text says why a further throw is needed."""


def pools_in(formula: Formula) -> list[Pool]:
    if isinstance(formula, Arithmetic):
        return pools_in(formula.left) + pools_in(formula.right)
    return [formula] if isinstance(formula, Pool) else []


def is_one_throw(formula: Formula) -> bool:
    first, *others = pools_in(formula)
    return not (others or first.reroll or first.explodes)


def bounds(formula: Formula) -> tuple[int, int]:
    """Two totals that it cannot go below or above."""
    match formula:
        case int():
            return formula, formula
        case Arithmetic(sign, left, right):
            ends = [OPERATIONS[sign](*pair) for pair in product(bounds(left), bounds(right))]
            return min(ends), max(ends)
    values, counted = formula.die.values(), abs(formula.keep) or formula.count
    low, high = (0, 1) if formula.target else (values[0], values[-1])
    runs = MOST_EXPLOSIONS + 1 if formula.explodes else 1
    return counted * min(low, low * runs), counted * max(high, high * runs)


def total_of(formula: Formula, throw: Thrower) -> int:
    match formula:
        case int():
            return formula
        case Arithmetic(sign, left, right):
            return OPERATIONS[sign](total_of(left, throw), total_of(right, throw))
    scores = sorted(sum(map(formula.score, run)) for run in _runs(formula, throw))
    keep = formula.keep
    return sum(scores[-keep:] if keep >= 0 else scores[:-keep])


def _runs(pool: Pool, throw: Thrower) -> list[list[int]]:
    """Each die's value, followed by those that its explosions add."""
    runs = live = [[value] for value in _settled(pool, pool.count, "", throw)]
    if pool.explodes:
        highest = pool.die.values()[-1]
        for _ in range(MOST_EXPLOSIONS):
            if not (live := [run for run in live if run[-1] == highest]):
                break
            for run, value in zip(live, _settled(pool, len(live), "exploding", throw), strict=True):
                run.append(value)
    return runs


def _settled(pool: Pool, count: int, why: str, throw: Thrower) -> list[int]:
    """Throws so many of the pool's dice, and throws again any that it says to."""
    values = throw(pool.die, count, why)
    while pool.reroll and (again := [i for i, value in enumerate(values) if value in pool.reroll]):
        for i, value in zip(again, throw(pool.die, len(again), "thrown again"), strict=True):
            values[i] = value
        if pool.only_once:
            break
    return values


class FreeThrow(Throw[list[int]]):
    """One throw of a free roll. `meaning` puts what its dice show into words for the log."""

    def __init__(self, rule: str, die: Die, count: int, meaning: Callable[[list[int]], str]):
        super().__init__(rule, count * die.digits, die.sides)
        self._die, self._meaning, self.labels = die, meaning, die.labels
        if die.digits > 1:
            self.modifiers = (Modifier(DIGITS[die.digits], 0),)

    def read(self, faces: Faces) -> list[int]:
        return self._die.read(faces)

    def result(self, faces: Faces) -> str:
        return self._meaning(self.read(faces))

    def parse(self, text: str) -> Faces:
        return parse_faces(text, self.count, self.sides, self.labels, self.modifiers)


class Thrown(NamedTuple):
    total: int
    throws: int


class Roller(NamedTuple):
    """Throws formulas under one rule, and in one lane."""

    source: Source
    rule: str
    lane: str

    def roll(
        self, formula: Formula, purpose: str, meaning: Callable[[int], str] = str, comment: str = ""
    ) -> Thrown:
        """If it takes only one throw, that entry explains the total and gives its `meaning`."""
        alone, throws = is_one_throw(formula), 0

        def in_words(values: list[int]) -> str:
            return meaning(total_of(formula, lambda *_: values)) if alone else ""

        def throw(die: Die, count: int, why: str) -> list[int]:
            nonlocal throws
            dice = FreeThrow(self.rule, die, count, in_words)
            if alone:
                dice.modifiers += tuple(_workings(formula))
            if comment and not throws:
                dice.modifiers += (Modifier(f"“{comment}”", 0),)
            throws += 1
            asked = f"{purpose} ({why})" if why else purpose
            return dice.read(self.source.faces(dice, asked, self.lane))

        total = total_of(formula, throw)
        return Thrown(total, throws)


def _workings(formula: Formula) -> Iterator[Modifier]:
    """What is done to the faces of a single throw besides adding them, in order."""
    match formula:
        case Pool(keep=keep) if keep:
            yield Modifier(f"keeping the {'highest' if keep > 0 else 'lowest'} {abs(keep)}", 0)
        case Pool(target=Condition(words=words)):
            yield Modifier(f"counting each that is {words}", 0)
        case Arithmetic("-" | "/" as sign, int(number), dice):
            yield from _workings(dice)
            yield Modifier(f"{'taken from' if sign == '-' else 'divided into'} {number}", 0)
        case Arithmetic(sign, dice, int(number)) | Arithmetic(sign, int(number), dice):
            yield from _workings(dice)
            if sign in "+-":
                yield Modifier("", OPERATIONS[sign](0, number))
            elif number != 1:
                yield Modifier(f"{'times' if sign == '*' else 'divided by'} {number}", 0)
