"""What it costs to seek in a long log, as a ratio to a short one.

Each seek opens the campaign afresh, so nothing is in memory. Both logs are the same game, and
both are read at the same distances past a snapshot.
"""

import statistics
import tempfile
import time
from pathlib import Path

import decklog
from decklog.store.snapshots import INTERVAL

SHORT, LONG = 1_000, 100_000
ROUNDS = 5


def lengthened(store: decklog.Store, entries: int) -> str:
    journal = store.new("journal", str(entries), seed=1)
    for n in range(20):
        journal.order("place", counter=f"Counter {n}", at="A1")
    while (head := journal.head) < entries:
        journal.order("move", counter=f"Counter {head // 4 % 20}", to=f"B{head % 7 + 1}")
        journal.roll("2d6", "Morale")
    return journal.name


def seek(store: decklog.Store, name: str, n: int) -> float:
    start = time.perf_counter()
    store.open(name).at(n)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        stores = {size: decklog.connect(Path(folder) / f"{size}.db") for size in (SHORT, LONG)}
        names = {size: lengthened(store, size) for size, store in stores.items()}
        times: dict[int, list[float]] = {SHORT: [], LONG: []}
        for back in list(range(1, 4 * INTERVAL, 7)) * ROUNDS:
            for size, store in stores.items():
                times[size].append(seek(store, names[size], size - back))
        for store in stores.values():
            store.close()
    short, long = (statistics.median(times[size]) for size in (SHORT, LONG))
    print(f"Median seek in {SHORT:,} entries: {short * 1000:.1f} ms")
    print(f"Median seek in {LONG:,} entries: {long / short:.2f} times that")


if __name__ == "__main__":
    main()
