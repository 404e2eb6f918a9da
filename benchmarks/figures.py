"""How things are timed, and how a result is told."""

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import NamedTuple

HEADING = "| Work | Measured | Against | Ratio | Target |\n|---|---|---|---|---|"


class Figure(NamedTuple):
    """`ours` and `theirs` are in the same `unit`. With a `least`, a higher ratio is better."""

    work: str
    ours: float
    baseline: str
    theirs: float
    most: float | None = None
    least: float | None = None
    unit: str = "s"

    @property
    def ratio(self) -> float:
        """Ours to theirs, but a gain in speed is told as so many times faster."""
        faster = self.least is not None and self.unit == "s"
        return self.theirs / self.ours if faster else self.ours / self.theirs

    def __str__(self) -> str:
        target = ""
        if self.most is not None:
            target = f"at most {rounded(self.most)}" + ": **missed**" * (self.ratio > self.most)
        if self.least is not None:
            target = f"at least {rounded(self.least)}" + ": **missed**" * (self.ratio < self.least)
        against = f"{self.baseline}, {self._amount(self.theirs)}"
        cells = (self.work, self._amount(self.ours), against, rounded(self.ratio), target)
        return f"| {' | '.join(cells)} |"

    def _amount(self, value: float) -> str:
        if self.unit != "s":
            return f"{rounded(value)} {self.unit}"
        scale, unit = (1, "s") if value >= 1 else (1e3, "ms") if value >= 1e-3 else (1e6, "µs")
        return f"{rounded(value * scale)} {unit}"


def rounded(value: float) -> str:
    """To three figures, with no exponent."""
    return f"{float(f'{value:.3g}'):,.10g}"


def timed(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def in_turns(rounds: int, *works: Callable[[], object]) -> list[float]:
    """The median time of each. They take turns, so that a busy spell falls on all alike.

    A first round is not counted.
    """
    times = [[timed(work) for work in works] for _ in range(rounds + 1)]
    return [median(each) for each in zip(*times[1:], strict=True)]
