"""A roll on a large table, in a campaign that has many, against a plain roll."""

from collections.abc import Iterator
from functools import partial

import decklog
from benchmarks.bench import Bench
from benchmarks.figures import Figure, in_turns
from decklog.domain.log.homemade import RandomRow, RandomTable
from decklog.service.commands import SetTables
from decklog.session.session import session_of

ROWS, TABLES, ROLLS, ROUNDS = 1_000, 200, 200, 21


def measure(bench: Bench) -> Iterator[Figure]:
    rows = tuple(RandomRow(n, n, f"What comes of a throw of {n}") for n in range(1, ROWS + 1))
    tables = [RandomTable(f"table {n}", f"d{ROWS}", rows) for n in range(bench.size(TABLES))]
    with decklog.connect(bench.folder / "tables.db") as store:
        plain, stocked = store.new("journal", "plain"), store.new("journal", "stocked")
        session_of(stocked).submit(SetTables(tuple(tables)))

        def rolls(campaign: decklog.Campaign, what: str) -> None:
            for _ in range(ROLLS):
                campaign.roll(what, "A benchmark")

        works = partial(rolls, stocked, "table 0"), partial(rolls, plain, f"d{ROWS}")
        ours, theirs = (time / ROLLS for time in in_turns(bench.size(ROUNDS), *works))
    work = f"A roll on a table of {ROWS:,} rows, among {len(tables):,} such tables"
    yield Figure(work, ours, "a plain roll, with no table", theirs, most=1.5)
