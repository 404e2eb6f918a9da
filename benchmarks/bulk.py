"""Audit, export and import of a million entries: time against a tenth as many, and memory.

Each is done in a new process, whose resident memory is watched from outside.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import fleet
from benchmarks.bench import Bench
from benchmarks.figures import Figure
from benchmarks.processes import apart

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
        time, memory = apart(partial(work, bench.store_of(long)))
        less, _ = apart(partial(work, bench.store_of(short)))
        what = f"{name} of {long:,} entries"
        yield Figure(what, time, f"ten times that of {short:,}", less * long / short, most=1.25)
        yield Figure(f"{what}, peak memory", memory, "the limit", MOST_MEMORY, most=1, unit="MB")
