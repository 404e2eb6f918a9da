"""Times work against a baseline, and formats each result as a row of a table."""

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import NamedTuple

HEADING = "| Work | Measured | Against | Ratio | Target |\n|---|---|---|---|---|"


class Figure(NamedTuple):
    """One result. `ours` and `theirs` share a `unit`. With a `least`, a higher ratio is better."""

    work: str
    ours: float
    baseline: str
    theirs: float
    most: float | None = None
    least: float | None = None
    unit: str = "s"

    @property
    def ratio(self) -> float:
        """Ours divided by theirs, or the inverse if the target is to be so many times faster."""
        faster = self.least is not None and self.unit == "s"
        return self.theirs / self.ours if faster else self.ours / self.theirs

    def __str__(self) -> str:
        against = f"{self.baseline}, {self._amount(self.theirs)}"
        cells = (self.work, self._amount(self.ours), against, rounded(self.ratio), self._target())
        return f"| {' | '.join(cells)} |"

    def _target(self) -> str:
        if self.least is not None:
            target, is_met = f"at least {rounded(self.least)}", self.ratio >= self.least
        elif self.most is not None:
            target, is_met = f"at most {rounded(self.most)}", self.ratio <= self.most
        else:
            return ""
        return target if is_met else f"{target}: **missed**"

    def _amount(self, value: float) -> str:
        if self.unit != "s":
            return f"{rounded(value)} {self.unit}"
        scale, unit = (1, "s") if value >= 1 else (1e3, "ms") if value >= 1e-3 else (1e6, "µs")
        return f"{rounded(value * scale)} {unit}"


def rounded(value: float) -> str:
    """Formats a number to three figures, with no exponent."""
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
