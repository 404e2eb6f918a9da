"""The full audit, of the chain, the dice and the rules, against merely reading the log."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing

from benchmarks import fleet
from benchmarks.bench import Bench
from benchmarks.figures import Figure, in_turns

ENTRIES = 100_000


def measure(bench: Bench) -> Iterator[Figure]:
    path = bench.store_of(bench.size(ENTRIES))
    with fleet.store_at(path) as store, closing(sqlite3.connect(path)) as raw:
        campaign = store.open(fleet.NAME)
        head = campaign.head

        def read() -> None:
            for (line,) in raw.execute("SELECT state FROM stored_events WHERE topic = 'entry'"):
                json.loads(line)

        def audit() -> None:
            found = campaign.verify()
            assert (found.ok, found.entries, found.not_rerun) == (True, head, 0)

        ours, theirs = (time / head for time in in_turns(5, audit, read))
    yield Figure("The full audit, an entry", ours, "a raw read and `json.loads`", theirs, most=10)
