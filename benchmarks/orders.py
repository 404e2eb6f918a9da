"""A durable order, from the handle's call to its answer in words, against SQLite alone."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import count

from benchmarks import fleet
from benchmarks.bench import Bench
from benchmarks.figures import Figure, in_turns

ROUNDS = 41


def measure(bench: Bench) -> Iterator[Figure]:
    with (
        fleet.store_at(bench.folder / "orders.db") as store,
        closing(sqlite3.connect(bench.folder / "raw.db", isolation_level=None)) as raw,
    ):
        campaign = fleet.begin(store)
        campaign.order("fire", target=0)
        lines = [entry.line() for entry in campaign.entries()][-fleet.ENTRIES_A_MOVE :]
        raw.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
            "CREATE TABLE events (stream TEXT, n INTEGER, topic TEXT, state BLOB,"
            " PRIMARY KEY (stream, n))"
        )
        stream, numbers = campaign.about.id, count(1)

        def transactions() -> None:
            for _ in range(fleet.VOLLEY):
                raw.execute("BEGIN")
                rows = [(stream, next(numbers), "entry", line) for line in lines]
                raw.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows)
                raw.execute("COMMIT")

        times = in_turns(bench.size(ROUNDS), partial(fleet.volley, campaign), transactions)
    ours, theirs = (time / fleet.VOLLEY for time in times)
    baseline = "a raw transaction of the same rows"
    yield Figure("A durable order with one fair roll", ours, baseline, theirs, most=5)
