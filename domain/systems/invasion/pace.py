"""`invasion.march`: how fast a column goes.

Every third day is at half speed. Open country is at half speed too, where the map is measured by
its roads. Ruling: a slow day in open country is still half, and not a quarter.
"""

from collections.abc import Mapping
from typing import NamedTuple

from decklog.domain.boards.land import MILE
from decklog.domain.systems.invasion.state import Force
from decklog.domain.systems.invasion.troops import Arm

CYCLE = 3


class Gait(NamedTuple):
    """`speed` is a full day's road. Progress is the road that could have been marched so far."""

    speed: int
    tired: int = 0
    forced: bool = False

    @classmethod
    def of(cls, force: Force, arms: Mapping[str, Arm]) -> "Gait":
        """Ruling: a column moves at its slowest type, and a day's halt resets its count."""
        speed = MILE * min(arms[kind].miles for kind in force.troops)
        return cls(speed, 0 if force.wait else force.tired, force.forced)

    def is_slow(self, day: int = 1) -> bool:
        """Whether this day of its march is a third one."""
        return (self.tired + day) % CYCLE == 0

    def progress_in(self, days: int) -> int:
        slow_days = 0 if self.forced else (self.tired + days) // CYCLE
        return days * self.speed - slow_days * self.speed // 2

    def days_for(self, progress: int) -> int:
        days = progress // self.speed
        while self.progress_in(days) < progress:
            days += 1
        return days

    def across_country(self, progress: int, length: int) -> int:
        """The progress after a stretch of open country, of which every day covers half a march."""
        speed, tired, forced = self
        if forced:
            return progress + 2 * length
        # Time is counted here in days of `speed` units, from the start of a fresh cycle.
        start = tired * speed
        cycles, into = divmod(progress + start, 5 * speed // 2)
        time = 3 * speed * cycles + (into if into <= 2 * speed else 2 * into - 2 * speed)
        cycles, into = divmod(time + 2 * length, 3 * speed)
        into = into if into <= 2 * speed else (into + 2 * speed + 1) // 2
        return 5 * speed // 2 * cycles + into - start
