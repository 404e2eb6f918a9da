"""Finds throws and cards."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from decklog.domain.dates import read_date
from decklog.domain.log.entries import Entry
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.narration.lines import LogLine
from decklog.domain.words import find_name, loosely
from decklog.projections.logbook import Logbook
from decklog.projections.search import ROLL, SearchIndex, tag
from decklog.store.projection_tables import LAST


class RollFilter(NamedTuple):
    """`ship` is any name in the roll's purpose. `rule` may leave out its system."""

    ship: str | None
    rule: str | None
    side: str | None
    turn: int | None
    date: str | None


def find_rolls(
    log: Logbook, seat: str, asked: RollFilter, before: int | None, limit: int | None
) -> list[LogLine]:
    ship, rule, side, turn, date = asked
    wanted = {
        "side": side and find_name(side, (*log.view(seat, 1).sides, UMPIRE), "side"),
        "turn": turn,
        "date": None if date is None else read_date(date),
    }
    tags = [tag(name, value) for name, value in wanted.items() if value is not None]
    tags.append(tag("rule", loosely(rule)) if rule else ROLL)
    name = re.compile(rf"(?<!\w){re.escape(loosely(ship or ''))}(?!\w)")

    def fits(line: LogLine) -> bool:
        """The index knows only that the line has each word of the name, and ignores a minus."""
        purpose = loosely((line.event or {}).get("purpose", ""))
        return turn in (None, line.turn) and (not ship or bool(name.search(purpose)))

    index, found, missing = (
        SearchIndex(log, seat),
        list[LogLine](),
        LAST if limit is None else limit,
    )
    while True:
        numbers = index.tagged(tags, ship or "", before, missing)
        page = list(filter(fits, log.lines_at(seat, numbers)))
        found = page + found
        if len(numbers) < missing or len(page) == missing:
            return found
        before, missing = numbers[-1], missing - len(page)


def backwards(log: Logbook, seat: str, before: int) -> Iterator[Entry]:
    """The entries before one, latest first, read in pages that grow."""
    for size in (2 ** min(power, 12) for power in count(4)):
        if before <= 1:
            return
        after = max(before - 1 - size, 0)
        yield from reversed(list(log.entries_for(seat, after, before - 1)))
        before = after + 1
