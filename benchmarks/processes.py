"""Does a job in a new process, and measures its time and its peak memory."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context
from multiprocessing.connection import Connection
from statistics import median
from threading import Event, Thread
from time import sleep
from typing import NamedTuple

import psutil

from benchmarks.figures import timed


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def apart(work: Callable[[], object]) -> Cost:
    """The time leaves out the start of Python. Resident memory is watched from outside."""
    context, peak = get_context("spawn"), 0
    heard, told = context.Pipe(duplex=False)
    worker = context.Process(target=_timed, args=(work, told))
    worker.start()
    process = psutil.Process(worker.pid)
    while worker.is_alive() and not heard.poll():
        peak = max(peak, process.memory_info().rss)
        sleep(0.005)
    worker.join()
    assert worker.exitcode == 0
    seconds, at_the_end = heard.recv()
    return Cost(seconds, max(peak, at_the_end) / 1e6)


@dataclass
class Peak:
    megabytes: float = 0


@contextmanager
def watched(pid: int | None) -> Iterator[Peak]:
    """Watches the resident memory of a process that is already running, such as a server."""
    process, peak, done = psutil.Process(pid), Peak(), Event()

    def watch() -> None:
        while not done.wait(0.005):
            peak.megabytes = max(peak.megabytes, process.memory_info().rss / 1e6)

    watcher = Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()


def typical(costs: list[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def _timed(work: Callable[[], object], told: Connection) -> None:
    told.send((timed(work), psutil.Process().memory_info().rss))
