"""Checks that each order that was taken back could be."""

from decklog.audit.findings import Fault
from decklog.domain.campaign import MOST_UNDOS, CampaignState
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import OrderWithdrawn
from decklog.domain.log.lanes import owner_of
from decklog.domain.play import withdrawals
from decklog.domain.play.history import History
from decklog.domain.play.transcript import OrderRecord
from decklog.domain.play.views import Views


class LatestOrders:
    """Keeps the orders that may yet be withdrawn, so that an undo needs no second reading.

    `earlier` answers for the entries that rewinds go to, and for those before a stretch.
    """

    def __init__(self, earlier: History) -> None:
        self._earlier = earlier
        self._kept: dict[int, tuple[Views, OrderRecord]] = {}
        self._withdrawn = 0

    def note(self, record: OrderRecord, before: Views) -> None:
        if before.whole.withdrawable is None:
            self._kept.clear()
        self._kept.pop(self._withdrawn, None)
        self._kept[record.n] = before, record
        if len(self._kept) > MOST_UNDOS:
            del self._kept[next(iter(self._kept))]

    def view(self, seat: str, at: int) -> CampaignState:
        """The view that a withdrawal or a rewind goes back to."""
        kept = self._kept.get(at + 1)
        return kept[0][seat] if kept else self._earlier.view(seat, at)

    def check(self, entry: Entry, event: OrderWithdrawn, whole: CampaignState) -> None:
        latest = whole.withdrawable
        if latest is None:
            raise Fault(
                "No order could be withdrawn here: since the last, there has been chance, "
                "something shown, or someone else's act."
            )
        n, lane = latest.orders[-1]
        if (event.order, entry.lane) != (n, lane) or event.cause:
            raise Fault(f"Only the order at entry {n} could be withdrawn here, in its own lane.")
        if (event.by, event.player) != (latest.by, latest.player):
            raise Fault(f"The order at entry {n} was someone else's.")
        self._kept.pop(self._withdrawn, None)
        self._withdrawn = n  # It is kept until this entry has been folded.
        if n in self._kept:
            views, record = self._kept[n]
            record = record._replace(before=views[owner_of(lane)])
        else:
            record = withdrawals.as_known(self._earlier, n, lane)
        is_current = record.given.version == record.before.game.current.system.version
        if is_current and withdrawals.has_revealed(record):
            raise Fault(f"The order at entry {n} had shown something that was hidden.")
