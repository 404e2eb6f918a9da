"""A campaign's deadline, as it stands by this computer's clock."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from math import ceil

from decklog.domain.campaign import CampaignState
from decklog.domain.deadline import length_in_words, seconds_in, times_in_words
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.play.deadlines import standing_order
from decklog.domain.words import listed
from decklog.service.commands import SetDeadline
from decklog.session.session import Session


class Deadlines(Frozen):
    """The `seconds` allowed for a move, when each awaited side is `due`, and who is `overdue`."""

    seconds: int
    due: dict[str, datetime]
    overdue: tuple[str, ...]

    @property
    def length(self) -> str:
        return length_in_words(self.seconds)

    @property
    def seconds_left(self) -> int | None:
        """How long it is until the next deadline passes, if any is still to come."""
        coming = [time for side, time in self.due.items() if side not in self.overdue]
        return max(ceil((min(coming) - datetime.now(UTC)).total_seconds()), 1) if coming else None

    def in_words(self, title_of: Callable[[str], str] = str) -> str:
        """One line for the players. It is blank if no side is awaited."""
        coming = {title_of(s): time for s, time in self.due.items() if s not in self.overdue}
        lines = []
        if self.overdue:
            lines.append(f"The deadline has passed for {listed(map(title_of, self.overdue))}.")
        if coming:
            whose = f" for {listed(coming)}" if self.overdue else ""
            lines.append(f"The deadline{whose} is {times_in_words(coming)}.")
        return " ".join(lines)


def deadlines_in(view: CampaignState) -> Deadlines | None:
    if (deadline := view.deadline) is None:
        return None
    due = {side: deadline.due(side) for side in deadline.since}
    return Deadlines(deadline.seconds, due, deadline.overdue(datetime.now(UTC).isoformat()))


def obstacles(session: Session, sides: Iterable[str], n: int | None = None) -> dict[str, str]:
    """Why the umpire cannot go on without each of those sides, if it cannot.

    It reads their views, so the session must be the host's or the umpire's.
    """
    reasons = {}
    for side in sides:
        try:
            standing_order(session.log.view(side, n), side, session.seat)
        except Refused as refusal:
            reasons[side] = str(refusal)
    return reasons


def setting(length: str | None) -> SetDeadline:
    """The command that sets a length such as `3 days`, or with None or `off`, ends the deadline."""
    is_off = length is None or length.strip().lower() == "off"
    return SetDeadline(None if is_off else seconds_in(str(length)))
