"""For players who are far apart: revokes seats, follows the log, and awaits witnesses."""

import time
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import TypeVar
from warnings import warn

from decklog.api.witness import dismissal
from decklog.domain.errors import Advice
from decklog.domain.narration.lines import LogLine
from decklog.service.seat_tokens import Invited
from decklog.session.session import Session, Written

W = TypeVar("W", bound=Written)

WITNESS_PATIENCE = 3.0
"""The seconds in which a witness that is running can be expected to give a share."""
_LONGEST_WAIT = 20


def shut_out(witnesses: Iterable[str], revoked: list[Invited], seats: list[Invited]) -> list[str]:
    """The witnesses who have just lost their last token among these seats."""
    ids = {each.id for each in revoked}
    kept = {each.player for each in seats if not each.revoked and each.id not in ids}
    lost = {each.player for each in revoked} - kept
    return [name for name in witnesses if name in lost]


def warn_of_witness(campaign: str, name: str) -> None:
    why = f'{name} is still a witness of "{campaign}", so its fair dice will wait.'
    warn(Advice(f"{why} To go on without {name}: {dismissal(campaign, name)}"), stacklevel=3)


def revoke(session: Session, which: str) -> list[Invited]:
    # Read first, since an umpire may be revoking the token that he reads with.
    seats, now = session.backend.seats(), session.view()
    revoked = session.backend.revoke(which)
    for name in shut_out(() if now.finished else sorted(now.witnesses), revoked, seats):
        warn_of_witness(session.name, name)
    return revoked


def follow(session: Session, after: int | None, timeout: float | None) -> Iterator[LogLine]:
    seen = session.head if after is None else after and session.log.entry_number(after)
    heard = time.monotonic()
    while True:
        if (head := session.head) > seen:
            yield from session.log.lines(session.seat, seen + 1, head)
            seen, heard = head, time.monotonic()
        left = _LONGEST_WAIT if timeout is None else heard + timeout - time.monotonic()
        if left <= 0 or session.view(head).finished:
            return
        session.log.wait(seen, min(left, _LONGEST_WAIT))


def await_witnesses(session: Session, written: W, timeout: float | None) -> W:
    patience = WITNESS_PATIENCE if timeout is None else timeout
    asked = any(line.kind in ("chance.requested", "order.paused") for line in written.lines)
    while asked and written.waiting and written.waiting.kind == "witness":
        session.log.wait(written.head, patience)
        later = session.log.lines(session.seat, written.head + 1, session.head)
        if not (more := list(takewhile(_follows_on, later))):
            break
        written = written._of(session.written(written.lines[0].n, more[-1].n))
    return written


def _follows_on(line: LogLine) -> bool:
    """Whether it may belong to the last order, or to the automaton's reply."""
    if line.kind == "order.given":
        return bool(line.event and line.event.get("automaton"))
    return line.kind != "campaign.rewound"
