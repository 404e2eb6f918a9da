"""Decklog against boardgame.io, on the same game. `fleet.js` times the other side."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean, median

from benchmarks import fleet
from benchmarks.bench import Bench, Missing
from benchmarks.figures import Figure, in_turns

HERE = Path(__file__).parent
SEEK_AT, STORE_AT = 50_000, 10_000
SEEKS = 10
GAMES, MOVES_A_GAME = 400, 1_000


def measure(bench: Bench) -> Iterator[Figure]:
    if not (npm := shutil.which("npm")):
        raise Missing("Node.js and npm")
    quietly = ("--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--silent")
    subprocess.run([npm, "install", *quietly], cwd=HERE, check=True)
    yield _seeking(bench)
    yield from _storing(bench)
    yield from _playing(bench)


def _seeking(bench: Bench) -> Figure:
    """Both go to the same moves: one at random from each tenth of the game."""
    length, random = bench.size(SEEK_AT), Random(1)
    moves = [int((n + random.random()) * length / SEEKS) + 1 for n in range(SEEKS)]
    with fleet.store_at(bench.store_of(length * fleet.ENTRIES_A_MOVE)) as store:
        campaign = store.open(fleet.NAME)
        entries = [fleet.entry_after(move) for move in moves]
        assert [campaign.at(n).state["moves"] for n in entries] == moves
        (ours,) = in_turns(9, lambda: [campaign.alongside().at(n) for n in entries])
    theirs = fmean(_theirs("rebuild", *moves))
    work, baseline = f"Seeking at {length:,} moves", "boardgame.io's rebuild from its log"
    return Figure(work, ours / SEEKS, baseline, theirs, least=1_000)


def _storing(bench: Bench) -> Iterator[Figure]:
    length = bench.size(STORE_AT)
    with fleet.store_at(bench.store_of(length * fleet.ENTRIES_A_MOVE)) as store:
        (ours,) = in_turns(15, partial(fleet.volley, store.open(fleet.NAME)))
    for undo, setting in (("undo", "as it comes"), ("no-undo", "with `disableUndo`")):
        theirs = median(_theirs("store", bench.folder / undo, length, undo))
        work, baseline = f"A stored move at {length:,} moves", f"its FlatFile store {setting}"
        yield Figure(work, ours / fleet.VOLLEY, baseline, theirs, least=100)


def _playing(bench: Bench) -> Iterator[Figure]:
    """Whole forecasts, with their statistics. The workers have been started beforehand."""
    games = bench.size(GAMES)
    with fleet.store_at(bench.folder / "forecast.db") as store:
        forecast = partial(fleet.begin(store, MOVES_A_GAME).forecast, games, seed=1)
        assert forecast(workers=2).losses["moves"].mean == MOVES_A_GAME
        times = in_turns(3, partial(forecast, workers=1), partial(forecast, workers=2))
    one, two = (time / (games * MOVES_A_GAME) for time in times)
    yield Figure("A move in a forecast", one, "its client's best", min(_theirs("play")), least=3)
    yield Figure("The same on two cores", two, "on one", one, least=1.7)


def _theirs(*words: object) -> list[float]:
    command = ["node", "--max-old-space-size=8192", "fleet.js", *map(str, words)]
    ran = subprocess.run(command, cwd=HERE, check=True, stdout=subprocess.PIPE)
    return list(json.loads(ran.stdout))
