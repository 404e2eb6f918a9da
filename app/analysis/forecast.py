"""Forecasts: many games from one position, played by the automaton with dice of their own."""

import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean, stdev
from typing import Any

from decklog.analysis.results import Presentable, per_cent
from decklog.analysis.what_if import Supposition
from decklog.domain.errors import BadInput, Refused
from decklog.domain.frozen import Frozen
from decklog.domain.narration.corrections import party
from decklog.domain.play.sandbox import Sandbox
from decklog.domain.progress import Progress
from decklog.domain.system import Score, Systems
from decklog.domain.words import capitalised, counted, listed, side_title
from decklog.render.charts import Bar, BarChart
from decklog.render.document import Block, Document, Paragraph

MOST_RUNS = 1_000_000
UNFINISHED = "unfinished"
_UNDECIDED = {"draw": "drawn", UNFINISHED: "unfinished"}
_CONFIDENCE = 0.95
_WORTH_MORE_CORES = 16
_BATCHES = 100
_ENOUGH_FOR_A_RANGE = 20


class Loss(Frozen):
    """The mean with its interval, and the range that held nine games in ten."""

    mean: float
    low: float
    high: float
    least: int
    most: int


class Forecast(Presentable):
    """`intervals` are for each outcome's share of games. They, and those of `losses`, are 95%."""

    title: str
    runs: int
    seed: str
    outcomes: dict[str, int]
    intervals: dict[str, tuple[float, float]]
    losses: dict[str, Loss]
    dealt: bool = False
    titles: dict[str, str] = {}
    """Each side's name as players write it. It is left out of `data`."""

    def data(self) -> dict[str, Any]:
        return {key: value for key, value in Presentable.data(self).items() if key != "titles"}

    def document(self) -> Document:
        return Document(f"A forecast for {self.title}", tuple(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        shares = (
            f"{self._told(outcome, count)} ({_share(count / self.runs)})"
            for outcome, count in self.outcomes.items()
        )
        yield Paragraph(f"Of {counted(self.runs, 'game')}, {listed(shares)}.", "lead")
        outcomes = (
            Bar(self._title(o), self.outcomes[o] / self.runs, low, high, f"{low:.0%} to {high:.0%}")
            for o, (low, high) in self.intervals.items()
        )
        yield BarChart("The chance of each result, with its 95% margin of error", tuple(outcomes))
        for name, loss in self.losses.items():
            usual = f"from {loss.least:,} to {loss.most:,}"
            spread = (
                f", give or take {_rounded(loss.high - loss.mean)}. In nine games of ten it was "
                f"{usual if loss.least < loss.most else f'{loss.most:,}'}"
            )
            is_told = self.runs >= _ENOUGH_FOR_A_RANGE and loss.high > loss.mean
            mean = f"{self._loss_title(name)}: {_rounded(loss.mean)} on average"
            yield Paragraph(f"{mean}{spread if is_told else ''}.")
        dealt = " What you cannot see was dealt afresh for each game." if self.dealt else ""
        yield Paragraph(
            f"The automaton played every side, and people may do better.{dealt} "
            f'The seed "{self.seed}" gives these figures again.'
        )

    def _title(self, outcome: str) -> str:
        return self.titles.get(outcome) or side_title(outcome)

    def _told(self, outcome: str, count: int) -> str:
        if outcome in _UNDECIDED:
            return f"{count:,} {'was' if count == 1 else 'were'} {_UNDECIDED[outcome]}"
        return f"{party(outcome, self._title(outcome))} won {count:,}"

    def _loss_title(self, name: str) -> str:
        """The name of a loss may begin with a side's key, as in `usn ships sunk`."""
        for side in sorted(self.titles, key=len, reverse=True):
            if name.startswith((f"{side} ", f"{side}'")):
                return self.titles[side] + name.removeprefix(side)
        return capitalised(name)


def _share(chance: float) -> str:
    return f"{chance:.0%}" if 0.01 <= chance <= 0.99 or chance == 1 else per_cent(chance)


def _rounded(number: float) -> str:
    """An average to three figures at most, and with a decimal only if it is under ten."""
    if number < 10:
        return f"{number:.{2 if number < 0.1 else 1}f}".rstrip("0").removesuffix(".")
    return f"{float(f'{number:.3g}'):,.0f}"


def forecast(
    title: str,
    position: Supposition,
    systems: Systems,
    runs: int,
    seed: str | int | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Forecast:
    """Each game's dice come from the seed and its own number, so the workers make no difference."""
    if not 1 <= runs <= MOST_RUNS:
        raise BadInput(f"A forecast plays from 1 to {MOST_RUNS:,} games, not {runs:,}.")
    if workers is not None and not 1 <= workers <= 256:
        raise BadInput(f"A forecast has from 1 to 256 workers, not {workers:,}.")
    check_has_automaton(position)
    seed = new_seed() if seed is None else str(seed)
    scores: list[Score] = []
    for batch in _batches(position, systems, seed, runs, workers):
        scores += batch
        if progress:
            progress("Playing", len(scores), runs)
    return summed_up(title, position, seed, scores)


def check_has_automaton(position: Supposition) -> None:
    if not position.game.current.system.has_automaton:
        raise Refused(f"The {position.game.system.name} rules have no automaton to play the games.")


def new_seed() -> str:
    return secrets.token_hex(4)


def summed_up(title: str, position: Supposition, seed: str, scores: Sequence[Score]) -> Forecast:
    """The forecast that those games give."""
    runs, game = len(scores), position.game
    outcomes = dict(Counter(score.outcome or UNFINISHED for score in scores).most_common())
    intervals = {outcome: _interval(count, runs) for outcome, count in outcomes.items()}
    losses = {name: _loss([s.losses.get(name, 0) for s in scores]) for name in scores[0].losses}
    titles = {side: game.title_of(side) for side in game.seats}
    return Forecast(title, runs, seed, outcomes, intervals, losses, not position.informed, titles)


def _batches(
    position: Supposition, systems: Systems, seed: str, runs: int, workers: int | None
) -> Iterator[list[Score]]:
    size = max(runs // _BATCHES, 1)
    batches = [range(first, min(first + size, runs)) for first in range(0, runs, size)]
    if workers == 1 or (workers is None and runs < _WORTH_MORE_CORES):
        yield from (play_games(position, systems, seed, numbers) for numbers in batches)
        return
    from joblib import Parallel, delayed

    jobs = (delayed(play_games)(position, systems, seed, numbers) for numbers in batches)
    yield from Parallel(n_jobs=workers or -1, return_as="generator")(jobs)


def play_games(position: Supposition, systems: Systems, seed: str, numbers: range) -> list[Score]:
    """Plays the games that have those numbers, and returns how each ended."""
    scores = []
    for number in numbers:
        random = Random(f"{seed}/{number}")
        end = Sandbox(position.whole(random), systems, random).play_out()
        scores.append(end.system.score(end.state).but(lines=()))
    return scores


def _interval(count: int, runs: int) -> tuple[float, float]:
    """The exact confidence interval of Clopper and Pearson."""
    from scipy.special import betaincinv

    tail = (1 - _CONFIDENCE) / 2
    low = betaincinv(count, runs - count + 1, tail)
    high = betaincinv(count + 1, runs - count, 1 - tail) if count < runs else 1
    return round(float(low), 4), round(float(high), 4)


def _loss(values: Sequence[int]) -> Loss:
    from scipy.special import stdtrit

    runs, mean, ordered = len(values), fmean(values), sorted(values)
    spread = stdtrit(runs - 1, (1 + _CONFIDENCE) / 2) * stdev(values) / runs**0.5 if runs > 1 else 0
    low, high = round(float(max(mean - spread, 0)), 3), round(float(mean + spread), 3)
    return Loss(round(mean, 3), low, high, ordered[runs // 20], ordered[-1 - runs // 20])
