"""Exact odds, found by running a rule down every path that the dice and cards can take."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count
from typing import TypeVar

from decklog.domain.chance.sources import Fork, Outcome, Script
from decklog.domain.chance.table import Source

T = TypeVar("T", bound=Hashable)

PATH_BUDGET = 250_000


class Odds(dict[T, Fraction]):
    """The probability of each possible outcome."""

    @property
    def unresolved(self) -> Fraction:
        """The probability of the paths that the budget left unexplored."""
        return 1 - sum(self.values(), Fraction(0))


def exact_odds(procedure: Callable[[Source], T], budget: int = PATH_BUDGET) -> Odds[T]:
    """The odds of what the procedure returns. At most `budget` paths run, likeliest first."""
    chances: defaultdict[T, Fraction] = defaultdict(Fraction)
    ties = count()
    paths: list[tuple[float, int, tuple[Outcome, ...], Fraction]] = [(-1, 0, (), Fraction(1))]
    for _ in range(budget):
        if not paths:
            break
        script, chance = heappop(paths)[2:]
        try:
            chances[procedure(Script(script))] += chance
        except Fork as fork:
            for outcome, p in fork.branches:
                onward = chance * p
                heappush(paths, (-float(onward), next(ties), (*script, outcome), onward))
    return Odds({outcome: chance for outcome, chance in chances.items() if chance})
