"""Whole games a second on one core, as a forecast plays them, for each bundled scenario.

The baseline is a fleet game of a thousand moves, which has almost no rules.
"""

from collections.abc import Callable, Iterator
from functools import partial

import decklog
from benchmarks import fleet
from benchmarks.bench import Bench
from benchmarks.figures import Figure, timed

GAMES, MOVES = 30, 1_000


def measure(bench: Bench) -> Iterator[Figure]:
    games = bench.size(GAMES)
    with fleet.store_at(bench.folder / "games.db") as store:
        baseline = _rate(fleet.begin(store, MOVES).forecast, games)
    for scenario in decklog.scenarios():
        if scenario.system != "journal":
            rate = _rate(partial(decklog.forecast, scenario.name), games)
            yield Figure(f"`{scenario.name}`", rate, "the fleet game", baseline, unit="a second")


def _rate(forecast: Callable[..., object], games: int) -> float:
    forecast(1, seed="to load the code", workers=1)
    return games / timed(lambda: forecast(games, seed=0, workers=1))
