"""What a correction, a branch or a dispute sheet needs to know of a campaign's past."""

from collections.abc import Iterator
from typing import Protocol

from decklog.domain.campaign import CampaignState
from decklog.domain.errors import Refused
from decklog.domain.log.entries import Entry, EventHeader, heading
from decklog.domain.log.events import SET_UP, OrderGiven
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.play.transcript import OrderRecord, Recorded


class History(Protocol):
    def view(self, seat: str, at: int | None = None) -> CampaignState: ...

    def entries(self, after: int = 0, through: int | None = None) -> Iterator[Entry]: ...


_FRESH_STARTS = (
    "order.given",
    "order.withdrawn",
    "campaign.rewound",
    "state.corrected",
    "rules.amended",
)
_WAITS = ("order.paused", "chance.requested")


def order_around(history: History, n: int) -> tuple[int, int] | None:
    """The first and last entries of the order, or the set-up, that is unfinished at entry `n`."""
    waiting = history.view(UMPIRE, n).waiting
    first, last = waiting.order if waiting else 0, n
    for entry in history.entries(n):
        head = heading(entry)
        if begins_later(head, n):
            break
        if head.cause:
            first, last = head.cause, entry.n
    return (first, last) if first else None


def begins_later(head: EventHeader, n: int) -> bool:
    """Whether this entry is part of an order or a correction that was begun after entry `n`."""
    return head.kind in _FRESH_STARTS or head.cause > n


def check_rewind(history: History, to: int, head: int) -> None:
    """Refuses a rewind that may not follow entry `head`. The referee and the audit both ask."""
    if not 1 <= to < head:
        raise Refused(f"A rewind goes to an entry before the last, which is {head}.")
    if order := order_around(history, to):
        first, last = order
        if first == SET_UP:
            raise Refused(f"The campaign is set up by entry {last}, so go back no further.")
        ends_waiting = any(heading(e).kind in _WAITS for e in history.entries(last - 1, last))
        keep = "" if ends_waiting or last == to else f", or to {last} to keep it"
        raise Refused(
            f"Entry {to} is part-way through the order at entry {first}. "
            f"Rewind to {first - 1} to undo that order{keep}."
        )


def between_orders(history: History, n: int) -> int:
    """`n`, or else the entry before the order that it is in, or the end of the set-up."""
    first, last = order_around(history, n) or (n + 1, n)
    return last if first == SET_UP else first - 1


def record_of(history: History, order: int) -> OrderRecord:
    """The order that was given at that entry, with every entry that it has caused."""
    _, last = order_around(history, order) or (order, order)
    before = history.view(UMPIRE, order - 1)
    first, *rest = history.entries(order - 1, last)
    given = before.read(first)
    assert isinstance(given, OrderGiven)
    record = OrderRecord(before, first.n, first.lane, given, [])
    campaign = before.apply(first, given)
    for entry in rest:
        event = None if entry.is_sealed else campaign.read(entry)
        if event and event.cause == first.n:
            record.caused.append(Recorded(entry.n, entry.lane, event))
        campaign = campaign.apply(entry, event)
    return record
