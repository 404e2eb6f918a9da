"""A stretch of a stored log, with what an audit of it must take on trust from the rest."""

from bisect import bisect_left
from collections.abc import Iterator

from decklog.domain.campaign import CampaignState, KeeperState
from decklog.domain.log import events
from decklog.domain.log.entries import Entry, heading, read_event
from decklog.domain.log.lanes import PLAYER, UMPIRE, belongs_to, owner_of
from decklog.domain.log.shares import HOST
from decklog.projections.contents import Contents
from decklog.projections.disclosed_log import DisclosedLog

_SEQUELS = ("keeper.joined", "dice.rolled")
"""These may go on from the entry before with no cause: a host's first join, an automaton's roll."""


class Stretch:
    """Some of one seat's entries, widened to whole orders and whole corrections."""

    def __init__(self, log: DisclosedLog, seat: str, first: int, last: int) -> None:
        self.log, self.seat = log, seat
        head = log.head()
        while first > 1 and not self._starts_afresh(first):
            first -= 1
        while last < head and not self._starts_afresh(last + 1):
            last += 1
        self.first, self.last = first, last
        self._contents = Contents(log, seat, head)
        self.is_partial = 0 < self._contents.outlook().first_secret < first
        """Whether any earlier play is sealed from the seat."""
        opened = log.view(seat, head).opened if self.is_partial else {}
        self.left_out = [lane for lane in opened if not belongs_to(seat, lane)]
        """The lanes that are now open, but are not in the view from which the game must start."""

    def __iter__(self) -> Iterator[Entry]:
        return self.entries(self.first - 1, self.last)

    def entries(self, after: int = 0, through: int | None = None) -> Iterator[Entry]:
        return self.log.entries_for(self.seat, after, through)

    def entry(self, n: int) -> Entry:
        for entry in self.entries(n - 1, n):
            return entry
        raise self.log.missing(n)

    def view(self, seat: str, at: int | None = None) -> CampaignState:
        """Any seat's view just before the stretch, or earlier, as far as this seat may know it."""
        if self.is_partial and self.seat != UMPIRE:
            seat = self.seat if seat in (self.seat, UMPIRE) else PLAYER
        return self.log.view(seat, at or self.first - 1)

    def lane_before(self, lane: str) -> CampaignState:
        """A view with a lane's pack and commitments. Ask only if the seat can read the lane."""
        return self.log.view(owner_of(lane), self.first - 1)

    def keepers(self, lane: str) -> dict[str, KeeperState]:
        """Each keeper just before the stretch. The states are right for that lane alone."""
        before = self.lane_before(lane)
        if not before.host:
            return before.witnesses
        host = KeeperState(before.host.key, before.host.commitments)
        if before.shares_spent.get(lane):
            shares = getattr(read_event(self.entry(self._last_throw(lane))), "shares", ())
            promised = next((each.next or each.share for each in shares if each.keeper == HOST), "")
            host = KeeperState(host.key, {lane: promised}, before.shares_spent)
        return before.witnesses | {HOST: host}

    def earlier_writing(self, note: int) -> list[Entry]:
        """The entries before the stretch that wrote a note and changed it."""
        return [self.entry(n) for n in self._contents.entries_of(note) if n < self.first]

    def _last_throw(self, lane: str) -> int:
        """Finds the host's latest share in a lane by halving, since it may be years back."""
        before, reach = self.lane_before(lane), 16

        def is_spent_by(n: int) -> bool:
            then = self.log.view(owner_of(lane), n)
            return (
                then.host == before.host
                and then.shares_spent.get(lane) == before.shares_spent[lane]
            )

        while reach < before.head and is_spent_by(before.head - reach):
            reach *= 4
        return bisect_left(range(before.head), True, max(before.head - reach, 1), key=is_spent_by)

    def _starts_afresh(self, n: int) -> bool:
        """Whether the entry is seen to be no part of anything that was begun before it."""
        entry = self.entry(n)
        head = heading(entry)
        if entry.is_sealed or head.cause or head.kind in _SEQUELS:
            return False
        if head.kind == "order.given" and heading(self.entry(n - 1)).kind == "campaign.rewound":
            return False  # It may be the order that a retype gives again.
        before = self.log.view(self.seat, n - 1)
        event = read_event(entry) if head.kind in events.CORE_KINDS else None
        return not (before.waiting or before.override_continued_by(entry, event))
