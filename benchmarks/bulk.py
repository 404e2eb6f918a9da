"""Audit, export and import of a million entries: time against a tenth as many, and memory.

Each is done in a new process, whose resident memory is watched from outside.
"""

from collections.abc import Callable, Iterator
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from time import sleep

import psutil

from benchmarks import fleet
from benchmarks.bench import Bench
from benchmarks.figures import Figure, timed

LONG, SHORT = 1_000_000, 100_000
MOST_MEMORY = 300


def _audit(path: Path) -> None:
    with fleet.store_at(path) as store:
        assert store.open(fleet.NAME).verify().ok


def _export(path: Path) -> None:
    with fleet.store_at(path) as store:
        store.open(fleet.NAME).export(path.with_suffix(".jsonl"))


def _import(path: Path) -> None:
    with fleet.store_at(path.with_suffix(".copy")) as store:
        store.import_log(path.with_suffix(".jsonl")).at()


def measure(bench: Bench) -> Iterator[Figure]:
    long, short = bench.size(LONG), bench.size(SHORT)
    for name, work in (("Audit", _audit), ("Export", _export), ("Import", _import)):
        time, memory = _apart(work, bench.store_of(long))
        less, _ = _apart(work, bench.store_of(short))
        what = f"{name} of {long:,} entries"
        yield Figure(what, time, f"ten times that of {short:,}", less * long / short, most=1.25)
        yield Figure(f"{what}, peak memory", memory, "the limit", MOST_MEMORY, most=1, unit="MB")


def _apart(work: Callable[[Path], None], path: Path) -> tuple[float, float]:
    """Returns the seconds that a job takes, and its peak memory in megabytes."""
    context, peak = get_context("spawn"), 0
    heard, told = context.Pipe(duplex=False)
    worker = context.Process(target=_timed, args=(work, path, told))
    worker.start()
    watched = psutil.Process(worker.pid)
    while worker.is_alive() and not heard.poll():
        peak = max(peak, watched.memory_info().rss)
        sleep(0.01)
    worker.join()
    assert worker.exitcode == 0
    return heard.recv(), peak / 1e6


def _timed(work: Callable[[Path], None], path: Path, told: Connection) -> None:
    told.send(timed(lambda: work(path)))
