"""The exact odds of every total that a free roll can give."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import comb, gcd
from operator import add

from decklog.domain.chance.formula import (
    MOST_EXPLOSIONS,
    OPERATIONS,
    Arithmetic,
    Formula,
    Pool,
    bounds,
)
from decklog.domain.errors import BadInput

MOST_STEPS = 2_000_000
MOST_TOTALS = 100_000
MOST_DIGITS = 1_000
_QUICK_STEPS = 100_000

Ways = Mapping[int, int]
"""For each total, a whole number that is in proportion to its chance."""


class TooManyToCount(BadInput):
    def __init__(self, limit: str) -> None:
        super().__init__(f"That roll's exact odds are past the limit of {limit}.")


def chances_of(formula: Formula) -> dict[int, Fraction]:
    """Each total with its chance, from low to high."""
    ways = _Counting().ways(formula)
    every = sum(ways.values())
    return {total: Fraction(ways[total], every) for total in sorted(ways) if ways[total]}


def possible_totals(formula: Formula) -> Sequence[int]:
    """Every total, from low to high. If that would take long, it is all within its bounds."""
    try:
        return sorted(total for total, n in _Counting(_QUICK_STEPS).ways(formula).items() if n)
    except TooManyToCount:
        least, most = bounds(formula)
        return range(least, most + 1)


class _Counting:
    """Counts the ways of throwing each total, and gives up before it has taken long."""

    def __init__(self, most_steps: int = MOST_STEPS) -> None:
        self._steps, self._most_steps = 0, most_steps

    def ways(self, formula: Formula) -> Ways:
        match formula:
            case int():
                return {formula: 1}
            case Arithmetic(sign, left, right):
                return self._combined(OPERATIONS[sign], self.ways(left), self.ways(right))
        one = self._one_die(formula)
        if formula.keep:
            return self._kept(one, formula.count, formula.keep)
        self._foresee(len(one) * (len(one) - 1) * formula.count * (formula.count - 1) // 2)
        ways = one
        for _ in range(formula.count - 1):
            ways = self._combined(add, ways, one)
        return ways

    def _one_die(self, pool: Pool) -> Ways:
        """What one die scores, after it has been thrown again and has exploded."""
        values = pool.die.values()
        self._spend(len(values), totals=len(values))
        faces: Ways = Counter(values)
        if condition := pool.reroll:
            again = sum(value in condition for value in values)
            first = {value: n for value, n in faces.items() if value not in condition}
            twice = {v: first.get(v, 0) * len(values) + again * n for v, n in faces.items()}
            faces = twice if pool.only_once else first
        scores = Counter[int]()
        for value, n in faces.items():
            scores[pool.score(value)] += n
        ways = scores
        if pool.explodes and (highest := faces.get(values[-1])):
            adds = {pool.score(values[-1]): highest}
            for _ in range(MOST_EXPLOSIONS):
                every = sum(ways.values())
                stopping = {score: n * every for score, n in (scores - Counter(adds)).items()}
                ways = self._combined(add, adds, ways) + Counter(stopping)
        common = gcd(*ways.values())
        return {score: n // common for score, n in ways.items() if n}

    def _kept(self, one: Ways, count: int, keep: int) -> Ways:
        """Goes through the values from the best, and tries each number of dice that show it."""
        wanted, worse = abs(keep), sum(one.values())
        self._spend(0, every=worse**count)
        ways, started = Counter[int](), Counter({(0, 0): 1})
        for value in sorted(one, reverse=keep > 0):
            self._spend(sum(wanted - placed for placed, _ in started), totals=len(ways))
            before, started, worse = started, Counter(), worse - one[value]
            for (placed, total), n in before.items():
                free, room = count - placed, wanted - placed
                enough = (one[value] + worse) ** free
                for showing in range(room):
                    these = comb(free, showing) * one[value] ** showing
                    started[placed + showing, total + showing * value] += n * these
                    enough -= these * worse ** (free - showing)
                ways[total + room * value] += n * enough
        return ways

    def _combined(
        self, operation: Callable[[int, int], int], left: Ways, right: Ways
    ) -> Counter[int]:
        self._spend(len(left) * len(right), every=sum(left.values()) * sum(right.values()))
        ways = Counter[int]()
        for a, ways_of_a in left.items():
            for b, ways_of_b in right.items():
                total = operation(a, b)
                ways[total] = ways.get(total, 0) + ways_of_a * ways_of_b
        self._spend(0, totals=len(ways))
        return ways

    def _foresee(self, steps: int) -> None:
        if self._steps + steps > self._most_steps:
            raise TooManyToCount(f"{self._most_steps:,} steps of counting")

    def _spend(self, steps: int, *, totals: int = 0, every: int = 1) -> None:
        self._foresee(steps)
        self._steps += steps
        if totals > MOST_TOTALS:
            raise TooManyToCount(f"{MOST_TOTALS:,} different totals")
        if every > 10**MOST_DIGITS:
            raise TooManyToCount(f"{MOST_DIGITS:,} digits in a fraction")
