"""Reads a roll as gamers write it: `2d6+1`, `4d6kh3`, `10d6>=5`, `3d6!`, `(2d6+6)*5`."""

import re
from bisect import bisect_left, bisect_right
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from decklog.domain.chance.dice import AVERAGE, FUDGE
from decklog.domain.chance.formula import (
    OPERATIONS,
    Arithmetic,
    Condition,
    Die,
    Formula,
    Pool,
    bounds,
    pools_in,
)
from decklog.domain.errors import BadInput
from decklog.domain.log.canonical import LARGEST_INTEGER

if TYPE_CHECKING:
    from lark import Lark

MOST_DICE = 1_000
MOST_SIDES = 1_000_000
MOST_LABELS = 100
MOST_SIGNS = 50
LONGEST = 500

_GRAMMAR = r"""
?start: _COMMAND? (sum | "[[" _COMMAND? sum "]]")
?sum: product | sum (PLUS | MINUS) product -> arithmetic
?product: signed | product (TIMES | OVER) signed -> arithmetic
?signed: atom | (PLUS | MINUS) signed -> signed
?atom: NUMBER -> number | pool | "(" sum ")"

pool: [NUMBER] _D die option* | NUMBER _D six option*
six:
die: NUMBER -> numbered
   | "%" -> percentile
   | "f" -> fudge
   | /av(g|e)?/ -> average
   | "{" label ("," label)* "}" -> labelled
label: [PLUS | MINUS] NUMBER

option: REROLL condition -> reroll
      | REROLL NUMBER -> reroll_number
      | "!" -> explode
      | KEEP [NUMBER] -> keep
      | "cs"? condition -> target
      | AT_LEAST -> target_at_least
condition: COMPARISON NUMBER

_COMMAND: /[\/!]r(oll)? /
_D: "d" | "w"
REROLL: /ro?/
KEEP: /[kd][hl]?/
COMPARISON: /[<>]=?|=/
AT_LEAST.2: /(?<=[0-9%!fv}] )[0-9]+ ?\+/
NUMBER: /[0-9]+/
PLUS: "+"
MINUS: "-"
TIMES: "*"
OVER: "/"
%ignore " "
"""
_PLAIN_SIGNS = str.maketrans(dict(zip("−–—x×÷≥≤", [*"---**/", ">=", "<="], strict=True)))
_D666 = re.compile(r"[dw]\s*(?=666(?![0-9]))", re.IGNORECASE)
_EXAMPLES = "Write it as in 2d6+1, d6+d8, 4d6kh3, 10d6>=5, 3d6!, d66 or d%."


class Notation(NamedTuple):
    formula: Formula
    comment: str


class NotDice(BadInput):
    """The text is not written as a roll at all."""


@lru_cache(maxsize=1_024)
def parse(text: str) -> Notation:
    from lark import UnexpectedInput

    dice, _, comment = " ".join(text.split()).partition("#")
    if len(dice) + len(comment) > LONGEST:
        raise BadInput(f"A roll may be written in at most {LONGEST} characters.")
    plain = dice.lower().translate(_PLAIN_SIGNS)
    if sum(map(plain.count, "+-*/(")) > MOST_SIGNS + sum(map(len, re.findall(r"{.*?}", plain))):
        raise BadInput(f"A roll may have at most {MOST_SIGNS} signs and brackets.")
    formula: Any = 0
    with suppress(UnexpectedInput):
        formula = _parser().parse(plain)
    if isinstance(formula, int):
        raise NotDice(f'"{text[:40]}" is not a roll that Decklog understands. {_EXAMPLES}')
    _check_count(sum(pool.count for pool in pools_in(formula)))
    return Notation(formula, comment.strip())


def is_dice(text: str) -> bool:
    try:
        parse(text)
    except BadInput:
        return False
    return True


def has_d666(text: str) -> bool:
    return bool(_D666.search(text))


def as_in_0_1_0(text: str) -> str:
    """Respells a roll from release 0.1.0, in which a `d666` was one die of 666 sides."""
    return _D666.sub("d0", text)


def modified(text: str, modifier: int) -> Formula:
    """The roll that the text gives, with a number added to its total."""
    formula = parse(text).formula
    return _joined("+", formula, modifier) if modifier else formula


@cache
def _parser() -> "Lark":
    from lark import Lark  # It is slow to load, and most commands read no roll.

    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


class _Builder:
    """Makes a formula, with a method for each rule of the grammar, which is given its parts."""

    def number(self, parts: list[str]) -> int:
        return int(parts[0])

    def arithmetic(self, parts: list[Any]) -> Formula:
        left, sign, right = parts
        return _joined(str(sign), left, right)

    def signed(self, parts: list[Any]) -> Any:
        sign, formula = parts
        return _joined("-", 0, formula) if sign == "-" else formula

    def pool(self, parts: list[Any]) -> Pool:
        count, die, *options = parts
        count = _check_count(int(count or 1))
        given = {name: value for option in options for name, value in option.items()}
        if len(given) < sum(map(len, options)) or {"keep", "target"} <= {*given}:
            raise BadInput(
                "Dice may be thrown again, explode, and be either kept or counted as successes, "
                "but each only once."
            )
        if "keep" in given:
            select, number = given["keep"]
            given["keep"] = _kept(select, number, count)
        return _checked(Pool(count, die, **given))

    def six(self, _: list[str]) -> Die:
        return Die(6)

    def numbered(self, parts: list[str]) -> Die:
        sides = 100 if parts[0] == "00" else int(parts[0])
        if sides == 66 or parts[0] == "666":
            return Die(6, digits=len(str(sides)))
        if not 2 <= sides <= MOST_SIDES:
            raise BadInput(f"A die has from 2 to {MOST_SIDES:,} sides, not {sides:,}.")
        return Die(sides)

    def percentile(self, _: list[str]) -> Die:
        return Die(100)

    def fudge(self, _: list[str]) -> Die:
        return Die(len(FUDGE), FUDGE)

    def average(self, _: list[str]) -> Die:
        return Die(len(AVERAGE), AVERAGE)

    def labelled(self, labels: list[int]) -> Die:
        if not 2 <= len(labels) <= MOST_LABELS or max(map(abs, labels)) > MOST_SIDES:
            raise BadInput(
                f"A die in braces has from 2 to {MOST_LABELS} faces, none beyond {MOST_SIDES:,}."
            )
        return Die(len(labels), tuple(labels))

    def label(self, parts: list[str]) -> int:
        return int("".join(filter(None, parts)))

    def reroll(self, parts: list[Any]) -> dict[str, object]:
        return {"reroll": parts[1], "only_once": parts[0] == "ro"}

    def reroll_number(self, parts: list[str]) -> dict[str, object]:
        return self.reroll([parts[0], self.condition(["=", parts[1]])])

    def explode(self, _: list[str]) -> dict[str, object]:
        return {"explodes": True}

    def keep(self, parts: list[str]) -> dict[str, object]:
        return {"keep": (parts[0], int(parts[1] or 1))}

    def target(self, parts: list[Condition]) -> dict[str, object]:
        return {"target": parts[0]}

    def target_at_least(self, parts: list[str]) -> dict[str, object]:
        return self.target([self.condition([">=", parts[0].rstrip(" +")])])

    def condition(self, parts: list[str]) -> Condition:
        n, far = int(parts[1]), LARGEST_INTEGER
        return {
            "=": Condition(n, n, str(n)),
            ">=": Condition(n, far, f"{n} or more"),
            ">": Condition(n + 1, far, f"over {n}"),
            "<=": Condition(-far, n, f"{n} or less"),
            "<": Condition(-far, n - 1, f"under {n}"),
        }[parts[0]]


def _joined(sign: str, left: Formula, right: Formula) -> Formula:
    low, high = bounds(right)
    if sign == "/" and low <= 0 <= high:
        raise BadInput("That roll could divide by zero.")
    formula: Formula = Arithmetic(sign, left, right)
    if isinstance(left, int) and isinstance(right, int):
        formula = OPERATIONS[sign](left, right)
    if max(map(abs, (low, high, *bounds(formula)))) > LARGEST_INTEGER:
        raise BadInput(f"No number in a roll, nor its total, may pass {LARGEST_INTEGER:,}.")
    return formula


def _check_count(count: int) -> int:
    if not 1 <= count <= MOST_DICE:
        raise BadInput(f"A roll has from 1 to {MOST_DICE:,} dice, not {count:,}.")
    return count


def _kept(select: str, number: int, count: int) -> int:
    """Turns keeping or dropping the highest or the lowest into a pool's `keep`."""
    keeping = select.startswith("k")
    kept = number if keeping else count - number
    if not 1 <= kept <= count:
        raise BadInput(f"You cannot {'keep' if keeping else 'drop'} {number} of {count} dice.")
    if kept == count:
        return 0
    return -kept if select in ("kl", "dh") else kept


def _checked(pool: Pool) -> Pool:
    values = pool.die.values()

    def meeting(condition: Condition) -> int:
        return bisect_right(values, condition.high) - bisect_left(values, condition.low)

    if pool.reroll and not pool.only_once and 6 * meeting(pool.reroll) > 5 * len(values):
        raise BadInput("At most five in six of a die's faces may call for it to be thrown again.")
    if pool.target and not meeting(pool.target):
        raise BadInput(
            f"That counts the dice one by one, and none of them can be {pool.target.words}. "
            "To try for a total, roll the dice alone, and say what is needed in what it is for."
        )
    return pool
