"""Reading a campaign of a million entries, against one of ten thousand.

Each job is done in a new process, after one new order, with the projections built before that.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import decklog
from benchmarks import fleet, patrols
from benchmarks.bench import Bench
from benchmarks.figures import Figure
from benchmarks.processes import Cost, apart, typical

LONG, SHORT = 1_000_000, 10_000
MOST_MEMORY = 300
ROUNDS = 5

JOBS: dict[str, Callable[[decklog.Campaign, Path], object]] = {
    "The last evening of the journal": lambda c, _: c.journal(last=1).notes[0],
    "A search for a common word": lambda c, _: c.search("ship")[0],
    "A search for a rare word": lambda c, _: c.search("squall", limit=5)[0],
    "A page of the log": lambda c, _: list(c.log(1_000, 1_050)),
    "`rolls` for a unit in one action": lambda c, _: c.rolls(ship="Raider2")[0],
    "The last `rolls` for a unit in every action": lambda c, _: c.rolls(ship="Ship 7", limit=20)[0],
    "Luck": lambda c, _: c.luck().groups[0],
    "The story's last chapter": lambda c, _: c.story(last=1).chapters[0],
    "The report of one battle": lambda c, path: c.report(f"{path}.html", battle=2),
    "The audit": lambda c, _: c.verify(),
    "Building": lambda c, _: c.reindex(),
}


def measure(bench: Bench) -> Iterator[Figure]:
    long, short = bench.size(LONG), bench.size(SHORT)
    paths = [bench.folder / f"patrols-{size}.db" for size in (long, short)]
    for path, size in zip(paths, (long, short), strict=True):
        patrols.write(path, size)
    built, audited = (apart(partial(_do, job, paths[0])) for job in ("Building", "The audit"))
    _do("Building", paths[1])
    work = f"Building every projection of {long:,} entries"
    yield Figure(work, built.seconds, "a full audit", audited.seconds, most=2)
    yield Figure(f"{work}, peak memory", built.megabytes, "the limit", MOST_MEMORY, 1, unit="MB")
    for job in list(JOBS)[:-2]:
        rounds = [[_warm(job, path) for path in paths] for _ in range(bench.size(ROUNDS))]
        ours, theirs = (typical(list(costs)) for costs in zip(*rounds, strict=True))
        work, against = f"{job}, at {long:,} entries", f"at {short:,}"
        yield Figure(work, ours.seconds, against, theirs.seconds, most=1.5)
        yield Figure("Its peak memory", ours.megabytes, against, theirs.megabytes, 1.5, unit="MB")


def _warm(job: str, path: Path) -> Cost:
    with patrols.store_at(path) as store:
        store.open(fleet.NAME).order("fire", target=0)
    return apart(partial(_do, job, path))


def _do(job: str, path: Path) -> None:
    with patrols.store_at(path) as store:
        JOBS[job](store.open(fleet.NAME), path)
