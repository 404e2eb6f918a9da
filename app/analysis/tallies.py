"""Counts of what came up against what was expected, and an exact test of the difference."""

from collections import Counter
from collections.abc import Collection
from fractions import Fraction

Chances = tuple[tuple[str, Fraction], ...]


class Tally:
    """Each observation has chances of its own, so a count has a Poisson binomial distribution."""

    def __init__(self) -> None:
        self.seen: Counter[str] = Counter()
        self._chances: dict[int, tuple[Chances, int]] = {}

    def add(self, outcome: str, chances: Chances, times: int = 1) -> None:
        """The same `chances` should be the same object: fractions are slow to compare."""
        self.seen[outcome] += times
        self._chances[id(chances)] = (chances, self._chances.get(id(chances), ((), 0))[1] + times)

    def __len__(self) -> int:
        return self.seen.total()

    def outcomes(self) -> list[str]:
        return list({label: None for chances, _ in self._chances.values() for label, _ in chances})

    def expected(self, outcomes: Collection[str]) -> float:
        return sum(chance * times for chance, times in self._by_chance(outcomes).items())

    def oddest(self) -> tuple[float, str]:
        """The chance that honest dice would give some count as far out, and the outcome that is.

        It is two-sided, and is multiplied by the number of outcomes that could have been picked.
        """
        outcomes = self.outcomes()
        tested = outcomes[:1] if len(outcomes) == 2 else outcomes
        tail, outcome = min((self._tail(outcome), outcome) for outcome in tested)
        return min(2 * tail * len(tested), 1), outcome

    def _by_chance(self, outcomes: Collection[str]) -> Counter[float]:
        groups: Counter[float] = Counter()
        for chances, times in self._chances.values():
            groups[float(sum(p for label, p in chances if label in outcomes))] += times
        return groups

    def _tail(self, outcome: str) -> float:
        import numpy as np
        from scipy.signal import convolve
        from scipy.special import bdtr, bdtrc
        from scipy.stats import binom

        count, groups = self.seen[outcome], self._by_chance([outcome])
        if len(groups) == 1:
            ((chance, times),) = groups.items()
            return float(min(bdtr(count, times, chance), bdtrc(count - 1, times, chance)))
        mass = np.ones(1)
        for chance, times in groups.items():
            mass = convolve(mass, binom.pmf(np.arange(times + 1), times, chance))
        return max(float(min(mass[: count + 1].sum(), mass[count:].sum())), 0)
