"""Exact odds, found by running a rule down every path that the dice and cards can take."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count
from typing import Generic, TypeVar

from decklog.domain.chance.sources import Fork, Outcome, Script
from decklog.domain.chance.table import Source

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)
V = TypeVar("V", bound=Hashable)

PATH_BUDGET = 250_000


class Odds(Mapping[T, Fraction], Generic[T]):
    """The probability of each possible outcome."""

    def __init__(self, chances: Mapping[T, Fraction]) -> None:
        self._chances = {outcome: chance for outcome, chance in chances.items() if chance}

    @property
    def unresolved(self) -> Fraction:
        """The probability of the paths that the budget left unexplored."""
        return 1 - sum(self._chances.values(), Fraction(0))

    def combined(self, other: "Odds[U]", combine: Callable[[T, U], V]) -> "Odds[V]":
        """The convolution of two independent procedures."""
        chances: defaultdict[V, Fraction] = defaultdict(Fraction)
        for first, p in self.items():
            for second, q in other.items():
                chances[combine(first, second)] += p * q
        return Odds(chances)

    def __getitem__(self, outcome: T) -> Fraction:
        return self._chances[outcome]

    def __iter__(self) -> Iterator[T]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._chances)

    def __repr__(self) -> str:
        return f"Odds({', '.join(f'{outcome}: {chance}' for outcome, chance in self.items())})"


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
    return Odds(chances)
