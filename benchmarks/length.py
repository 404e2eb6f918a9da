"""What a campaign of a million entries costs, against one of ten thousand."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

import decklog
from benchmarks import fleet
from benchmarks.bench import Bench
from benchmarks.figures import Figure, in_turns

LONG, SHORT = 1_000_000, 10_000
SEEKS = 50


def measure(bench: Bench) -> Iterator[Figure]:
    long, short = bench.size(LONG), bench.size(SHORT)
    paths = bench.store_of(long), bench.store_of(short)

    def figure(work: str, times: list[float], each: int = 1) -> Figure:
        ours, theirs = (time / each for time in times)
        return Figure(f"{work} at {long:,} entries", ours, f"at {short:,}", theirs, most=1.5)

    yield figure("Opening", in_turns(101, *(partial(_open, path) for path in paths)))
    with fleet.store_at(paths[0]) as first, fleet.store_at(paths[1]) as second:
        campaigns, random = (first.open(fleet.NAME), second.open(fleet.NAME)), Random(1)
        seeks = (partial(_seek, campaign, random) for campaign in campaigns)
        yield figure("Seeking to a random entry", in_turns(21, *seeks), SEEKS)
        volleys = (partial(fleet.volley, campaign) for campaign in campaigns)
        yield figure("An order", in_turns(bench.size(15), *volleys), fleet.VOLLEY)


def _open(path: Path) -> None:
    """Opens a store, and loads its campaign's present state."""
    with fleet.store_at(path) as store:
        store.open(fleet.NAME).at()


def _seek(campaign: decklog.Campaign, random: Random) -> None:
    """Makes each seek with a new handle, which has no view cached."""
    head = campaign.head
    for _ in range(SEEKS):
        campaign.alongside().at(random.randint(1, head))
