"""The memory at both ends of an import to a server: a log of 100,000 entries against 10,000."""

import logging
import os
from collections.abc import Iterator
from functools import partial
from multiprocessing import get_context
from multiprocessing.queues import SimpleQueue
from pathlib import Path
from unittest.mock import patch

import decklog
from benchmarks import fleet
from benchmarks.bench import Bench
from benchmarks.figures import Figure
from benchmarks.processes import apart, watched
from decklog.server.serving import serve

LONG, SHORT = 100_000, 10_000


def measure(bench: Bench) -> Iterator[Figure]:
    long, short = bench.size(LONG), bench.size(SHORT)
    with patch.dict(os.environ, XDG_DATA_HOME=str(bench.folder / "data")):
        peaks = _peaks(bench, long), _peaks(bench, short)
    for end, ours, theirs in zip(("organiser's", "server's"), *peaks, strict=True):
        work = f"Import of {long:,} entries to a server, the {end} peak memory"
        yield Figure(work, ours, f"of {short:,}", theirs, most=1.2, unit="MB")


def _peaks(bench: Bench, entries: int) -> tuple[float, float]:
    log, club = (bench.folder / f"upload-{entries}.{suffix}" for suffix in ("jsonl", "db"))
    with fleet.store_at(bench.store_of(entries)) as store:
        store.open(fleet.NAME).export(log)
    with decklog.connect(club) as store:
        token = store.invite_organiser("Cat")
    context = get_context("spawn")
    addresses = context.SimpleQueue()
    server = context.Process(target=_serve, args=(club, addresses), daemon=True)
    server.start()
    url = addresses.get()
    with watched(server.pid) as serving:
        sending = apart(partial(_send, log, url, token))
    server.terminate()
    server.join()
    return sending.megabytes, serving.megabytes


def _serve(club: Path, addresses: "SimpleQueue[str]") -> None:
    """Serves with the benchmarks' own rule set, which `decklog serve` does not have."""
    logging.disable(logging.INFO)
    with fleet.store_at(club) as store:
        serve(store, "127.0.0.1", 0, 100, addresses.put)


def _send(log: Path, url: str, token: str) -> None:
    with decklog.Store(url, fleet.SYSTEMS, token) as club:
        club.import_log(log)
