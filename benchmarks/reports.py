"""The report and luck of a whole `hx84`, and a journal of 1,000 counters against one of 100."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from string import ascii_uppercase
from warnings import catch_warnings

import decklog
from benchmarks.bench import Bench
from benchmarks.figures import Figure, in_turns
from benchmarks.processes import apart
from benchmarks.start import run_decklog

MANY, FEW = 1_000, 100
MOVES, MOVES_A_TURN = 300, 50
NAME = "game"
SIDES = ("blue", "red")
COLUMNS, ROWS = 26, 20
SQUARES = [f"{column}{row + 1}" for column in ascii_uppercase[:COLUMNS] for row in range(ROWS)]

JOBS: dict[str, Callable[[decklog.Campaign, Path], object]] = {
    "The HTML report": lambda campaign, path: campaign.report(path.with_suffix(".html")),
    "`story`": lambda campaign, _: campaign.story(),
    "`verify`": lambda campaign, _: campaign.verify(),
    "`import`": lambda _, path: _import(path),
}


def measure(bench: Bench) -> Iterator[Figure]:
    yield from _whole_game(bench)
    sizes = bench.size(MANY), bench.size(FEW)
    for how, moves in (("in its scenario", 0), ("placed and moved by orders", bench.size(MOVES))):
        paths = [_journal(bench.folder, counters, moves) for counters in sizes]
        for job, work in JOBS.items():
            ours, theirs = in_turns(bench.size(3), *(partial(_afresh, work, p) for p in paths))
            title = f"{job} of a journal with {sizes[0]:,} counters {how}"
            yield Figure(title, ours, f"with {sizes[1]:,}", theirs, most=12)


def _whole_game(bench: Bench) -> Iterator[Figure]:
    """Each command is a new process."""
    path = bench.folder / "hx84.db"
    with decklog.connect(path) as store:
        store.new("hx84", NAME, seed=1).play(orders=bench.size(10_000))

    def unindexed(*words: str) -> None:
        _delete_index(path)
        run_decklog(path, *words)

    report = ("report", NAME, "-o", str(path.with_suffix(".html")))
    for words, most in ((report, 4), (("luck", NAME), 2)):
        first, again, shown = in_turns(
            bench.size(11),
            partial(unindexed, *words),
            partial(run_decklog, path, *words),
            partial(run_decklog, path, "show", NAME),
        )
        title = f"`decklog {words[0]}` of a whole `hx84`"
        yield Figure(title, again, "`decklog show`", shown, most=most)
        yield Figure(f"{title}, with no index", first, "`decklog show`", shown, most=most)
    ours, theirs = (apart(partial(_afresh, job, path)).megabytes for job in (_luck, _show))
    yield Figure("Its peak memory", ours, "showing the position", theirs, unit="MB")


def _journal(folder: Path, size: int, moves: int) -> Path:
    """Writes a store and its export. With no `moves`, it is the scenario that has the counters."""
    path, random = folder / f"journal-{size}-{moves}.db", Random(1)
    counters = [
        {"name": f"Unit {n}", "at": random.choice(SQUARES), "side": SIDES[n % 2]}
        for n in range(size)
    ]
    settings = {"columns": COLUMNS, "rows": ROWS, "sides": SIDES}
    with decklog.connect(path) as store:
        game = store.new(
            "journal", NAME, settings=settings | {"counters": [] if moves else counters}
        )
        seats = {side: game.seen_by(side) for side in SIDES}
        for each in counters if moves else ():
            seats[each["side"]].order("place", counter=each["name"], at=each["at"])
        for move in range(1, moves + 1):
            each = random.choice(counters)
            seats[each["side"]].order("move", counter=each["name"], to=random.choice(SQUARES))
            if move % MOVES_A_TURN == 0:
                seats[each["side"]].order("turn")
        game.seen_by("umpire").export(path.with_suffix(".jsonl"))
    return path


def _afresh(work: Callable[[decklog.Campaign, Path], object], path: Path) -> None:
    """Does a job with no projection built."""
    _delete_index(path)
    with decklog.connect(path) as store, catch_warnings(action="ignore", category=decklog.Advice):
        work(store.open(NAME, "umpire"), path)


def _luck(campaign: decklog.Campaign, path: Path) -> None:
    campaign.luck()


def _show(campaign: decklog.Campaign, path: Path) -> None:
    campaign.at()


def _import(path: Path) -> None:
    folder = path.with_suffix(".imported")
    folder.mkdir()
    with decklog.connect(folder / "copy.db") as store:
        store.import_log(path.with_suffix(".jsonl"))
    shutil.rmtree(folder)


def _delete_index(path: Path) -> None:
    shutil.rmtree(f"{path}.index", ignore_errors=True)
