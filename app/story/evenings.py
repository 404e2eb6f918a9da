"""Groups a log into evenings of play, each with the story so far."""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import msgspec

from decklog.analysis.journal import Evening
from decklog.domain.frozen import Frozen
from decklog.service.logbook import Logbook
from decklog.story.composing import compose
from decklog.story.reading import Reading

_BREAK = timedelta(hours=4)
"""Play that goes on past midnight is the same evening, unless it stops for this long."""
_RECALLED = 3


class Sitting(NamedTuple):
    """`date` is the day on which it began, in this machine's time zone."""

    date: str
    first: int
    last: int


class _Stamp(Frozen):
    time: datetime | None = None


def sittings(log: Logbook, seat: str) -> list[Sitting]:
    found: list[Sitting] = []
    before = None
    for n, time in _times(log, seat):
        date = time.date().isoformat()
        if before is None or (date > found[-1].date and time - before >= _BREAK):
            found.append(Sitting(date, found[-1].last + 1 if found else 1, n))
        found[-1], before = found[-1]._replace(last=n), time
    return found


def evenings(log: Logbook, seat: str) -> tuple[Evening, ...]:
    reading = Reading(log, seat)
    news = sorted(
        (told for chapter in compose(reading) for told in chapter.sentences() if told.main),
        key=lambda told: told.n,
    )

    def so_far(first: int) -> tuple[str, ...]:
        if first == 1:
            return (f"{reading.now.title} begins.",)
        whole = reading.game_at(first - 1)
        before = bisect_left(news, first, key=lambda told: told.n)
        latest = (told.text for told in news[max(before - _RECALLED, 0) : before])
        game = whole.current
        score = whole.system.score(whole.state).lines
        return (*latest, game.system.situation(game.state), *score)

    return tuple(Evening(*sitting, so_far(sitting.first)) for sitting in sittings(log, seat))


def _times(log: Logbook, seat: str) -> Iterator[tuple[int, datetime]]:
    """A time is only the host's word, so one that cannot be read is passed over."""
    decoder = msgspec.json.Decoder(_Stamp)
    for entry in log.entries_for(seat):
        try:
            if not entry.is_sealed and (time := decoder.decode(entry.event).time):
                yield entry.n, time.replace(tzinfo=time.tzinfo or UTC).astimezone()
        except (msgspec.DecodeError, OverflowError, OSError, ValueError):
            continue
