"""The time that a side has for its move, and when each side's time began.

It is worked out from the open entries and their times, so every seat and the audit agree on it.
"""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from decklog.domain.errors import BadInput
from decklog.domain.frozen import Frozen
from decklog.domain.words import counted, listed

UNITS = {"week": 604_800, "day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
LONGEST = 365 * UNITS["day"]
_NEVER = datetime.max.replace(tzinfo=UTC)


class Deadline(Frozen):
    """Each side that is awaited has so many `seconds`, from its time in `since`.

    `carried` is the side that the latest order was given for, after its deadline.
    """

    seconds: int
    since: dict[str, str] = {}
    turn: tuple[int, ...] = ()
    carried: str = ""

    def awaiting(self, sides: Iterable[str], turn: tuple[int, ...], time: str) -> "Deadline":
        """Starts the clock of each side that was not awaited before, or not in this turn.

        A side that is being carried stays overdue until another has to act.
        """
        running = self.since if turn == self.turn else {}
        since = {side: running.get(side, time) for side in sides}
        if since.keys() <= running.keys():
            return Deadline(self.seconds, since, turn, self.carried)
        if self.carried in since:
            since[self.carried] = time
        return Deadline(self.seconds, since, turn)

    def due(self, side: str) -> datetime:
        """When the side's time runs out. It never does if a log's time cannot be read."""
        try:
            return datetime.fromisoformat(self.since[side]).astimezone(UTC) + self.length
        except (KeyError, ValueError, OverflowError):
            return _NEVER

    @property
    def length(self) -> timedelta:
        return timedelta(seconds=self.seconds)

    def overdue(self, time: str) -> tuple[str, ...]:
        """The sides whose time has run out by then."""
        try:
            now = datetime.fromisoformat(time).astimezone(UTC)
        except (ValueError, OverflowError):
            return ()
        return tuple(side for side in self.since if self.due(side) <= now)


def seconds_in(length: str) -> int:
    """Reads a length of time, such as `3 days` or `36h`."""
    if typed := re.fullmatch(r"([0-9]{1,9}) *([a-z]+?)s?", length.strip().lower()):
        for unit, seconds in UNITS.items():
            if typed[2] in (unit, unit[0], unit[:3]):
                return checked_length(int(typed[1]) * seconds)
    raise BadInput(
        f'"{length[:40]}" is not a length of time. Give a whole number of minutes, hours, days or '
        'weeks, as in "3 days" or "36h".'
    )


def checked_length(seconds: int) -> int:
    if not 1 <= seconds <= LONGEST:
        raise BadInput("A deadline is from one second to 365 days long.")
    return seconds


def in_units(seconds: int) -> tuple[int, str]:
    """The length as a whole number of the largest unit that divides it."""
    unit = next(unit for unit, each in UNITS.items() if seconds % each == 0)
    return seconds // UNITS[unit], unit


def length_in_words(seconds: int) -> str:
    return counted(*in_units(seconds))


def time_in_words(time: datetime) -> str:
    return f"{time.day} {time:%B %Y} at {time:%H:%M} UTC"


def times_in_words(due: dict[str, datetime]) -> str:
    """Says when those sides' deadlines are, and names the sides only if they differ."""
    sides_at: dict[str, list[str]] = {}
    for side, time in due.items():
        sides_at.setdefault(time_in_words(time), []).append(side)
    if len(sides_at) == 1:
        return next(iter(sides_at))
    return "; ".join(f"{time} for {listed(sides)}" for time, sides in sides_at.items())
