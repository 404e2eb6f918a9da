"""The exact odds of a throw or a card, from its own entry and whatever rules have since become."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import NamedTuple, TypeVar

from decklog.domain.chance.cards import is_among, row_name
from decklog.domain.log.events import CardDrawn, DiceRolled

T = TypeVar("T")

MOST_OUTCOMES = 250
"""Past this many totals, they are put together as lower than the one thrown, or higher."""
_MOST_DICE_TO_COUNT = 1_000_000
_MOST_DIGITS = 4_000

Chances = dict[str, Fraction]


class TableRow(NamedTuple):
    """A row of a throw's or a draw's table. `hits` counts the dice or cards that fell in it."""

    scores: str
    meaning: str
    chance: Fraction
    hits: int


def scores(rolled: DiceRolled) -> list[int]:
    """What is looked up in its table: one score, or one for each die."""
    if not (faces := rolled.faces):  # Release 0.1.0 could throw no dice after an override.
        return []
    bare = {
        "sum": [sum(faces)],
        "each": list(faces),
        "highest": [max(faces)],
        "difference": [faces[0] - faces[-1]],
    }
    return [score + _modifier(rolled) for score in bare[rolled.reading]]


def dice_table(rolled: DiceRolled) -> list[TableRow]:
    """A throw's table, with each row's chance. That is for one die, if they are read singly."""
    least, most = _limits(rolled)
    thrown, rows = scores(rolled), []
    for low, high, meaning in rolled.needs:
        low, high = max(low, least), min(high, most)
        if low <= high:
            chance = _at_most(high, rolled) - _at_most(low - 1, rolled)
            span = str(low) if low == high else f"{low} to {high}"
            rows.append(TableRow(span, meaning, chance, sum(low <= s <= high for s in thrown)))
    return rows


def card_table(drawn: CardDrawn, left: Sequence[str]) -> list[TableRow]:
    return [
        TableRow(
            row_name(row),
            meaning,
            Fraction(sum(is_among(card, row) for card in left), len(left)),
            is_among(drawn.card, row),
        )
        for row, meaning in drawn.needs
    ]


def by_meaning(rows: Sequence[TableRow]) -> Chances:
    chances: Chances = {}
    for row in rows:
        chances[row.meaning] = chances.get(row.meaning, 0) + row.chance
    return {meaning: chance for meaning, chance in chances.items() if chance}


def card_odds(drawn: CardDrawn, left: Sequence[str]) -> tuple[Chances, str]:
    """Every outcome's chance, and the outcome that came up."""
    if drawn.needs:
        return by_meaning(card_table(drawn, left)), drawn.result
    return {card: Fraction(1, len(left)) for card in left}, drawn.card


def dice_odds(rolled: DiceRolled) -> tuple[Chances, str]:
    """Every outcome's chance, and the one that came up.

    The chances are empty if there are too many dice to count.
    """
    if len(rolled.faces) * len(str(rolled.sides)) > _MOST_DIGITS:
        return {}, rolled.result
    if not rolled.needs:
        return _totals(rolled)
    rows = dice_table(rolled)
    if rolled.reading != "each" or len(rolled.faces) == 1:
        return by_meaning(rows), rolled.result
    chances, thrown = by_meaning(rows), Counter(m for r in rows for m in [r.meaning] * r.hits)

    def label(counts: Counter[str]) -> str:
        return ", ".join(f"{counts[meaning]} {meaning}" for meaning in chances if counts[meaning])

    return {
        label(counts): prod((chances[m] ** n for m, n in counts.items()), start=Fraction(ways))
        for counts, ways in _hands(list(chances), len(rolled.faces))
    }, label(thrown)


def _totals(rolled: DiceRolled) -> tuple[Chances, str]:
    (least, most), (total,) = _limits(rolled), scores(rolled)
    if most - least >= MOST_OUTCOMES:
        return around(total, _at_most(total - 1, rolled), _at_most(total, rolled))
    every = range(least, most + 1)
    return {str(n): _at_most(n, rolled) - _at_most(n - 1, rolled) for n in every}, str(total)


def around(total: int, below: Fraction, up_to: Fraction) -> tuple[Chances, str]:
    """The chances of that total, of less and of more, where there are too many totals to list."""
    chances = {f"under {total}": below, str(total): up_to - below, f"over {total}": 1 - up_to}
    return {label: chance for label, chance in chances.items() if chance}, str(total)


def _hands(kinds: Sequence[T], count: int) -> Iterator[tuple[Counter[T], int]]:
    """Each way of drawing so many without regard to order, and the orders that it stands for."""
    if comb(len(kinds) + count - 1, count) * count <= _MOST_DICE_TO_COUNT:
        for hand in map(Counter, combinations_with_replacement(kinds, count)):
            yield hand, factorial(count) // prod(map(factorial, hand.values()))


def _modifier(rolled: DiceRolled) -> int:
    return sum(modifier.value for modifier in rolled.modifiers)


def _limits(rolled: DiceRolled) -> tuple[int, int]:
    count, sides = len(rolled.faces), rolled.sides
    limits = {"sum": (count, count * sides), "difference": (1 - sides, sides - 1)}
    least, most = limits.get(rolled.reading, (1, sides))
    return least + _modifier(rolled), most + _modifier(rolled)


def _at_most(score: int, rolled: DiceRolled) -> Fraction:
    """The chance of that modified score or less."""
    count, sides, bare = len(rolled.faces), rolled.sides, score - _modifier(rolled)
    if rolled.reading in ("each", "highest"):
        one = Fraction(min(max(bare, 0), sides), sides)
        return one if rolled.reading == "each" else one**count
    if rolled.reading == "difference":
        bare += sides + 1  # Taking a die away is like adding one, and taking off its sides and 1.
    # By inclusion and exclusion, over the k dice that would have to show more than they can.
    terms = range(min((bare - count) // sides, count) + 1)
    ways = sum((-1) ** k * comb(count, k) * comb(bare - k * sides, count) for k in terms)
    return Fraction(ways, sides**count)
