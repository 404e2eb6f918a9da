"""The part of the handle that is for players who are far apart."""

import time
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, Self, TypeVar
from warnings import warn

from decklog.api import post
from decklog.api.results import Written
from decklog.api.seat import Seat
from decklog.api.witness import Witness, dismissal
from decklog.domain.errors import Advice, BadInput, Refused
from decklog.domain.log.lanes import PLAYER
from decklog.domain.narration.lines import Line
from decklog.domain.words import find_name
from decklog.service import commands
from decklog.store.files import expanded
from decklog.store.rows import CommandResult, SeatToken

W = TypeVar("W", bound=Written)

WITNESS_PATIENCE = 3.0
"""The seconds in which a witness that is running can be expected to give a share."""
_LONGEST_WAIT = 20


class StoppedShort(Refused):
    """A command in a file was refused. Those before it stand, and wrote `written`."""

    def __init__(self, why: str, written: Written) -> None:
        super().__init__(why)
        self.written = written


class Invited(NamedTuple):
    id: str
    seat: str
    player: str
    revoked: bool


def invited(passes: list[SeatToken]) -> list[Invited]:
    return [Invited(each.id, each.seat, each.player, each.revoked) for each in passes]


def shut_out(witnesses: Iterable[str], revoked: list[Invited], seats: list[Invited]) -> list[str]:
    """The witnesses who have just lost their last token among these seats."""
    ids = {each.id for each in revoked}
    kept = {each.player for each in seats if not each.revoked and each.id not in ids}
    lost = {each.player for each in revoked} - kept
    return [name for name in witnesses if name in lost]


def warn_of_witness(campaign: str, name: str) -> None:
    why = f'{name} is still a witness of "{campaign}", so its fair dice will wait.'
    warn(Advice(f"{why} To go on without {name}: {dismissal(campaign, name)}"), stacklevel=3)


class Sharing(Seat):
    @property
    def token_seat(self) -> str | None:
        """On a server: a side, `umpire` or `spectator`."""
        return self._desk.seat or None

    @property
    def witnesses(self) -> tuple[str, ...]:
        return tuple(sorted(self._log.view(self._seat).witnesses))

    @property
    def is_witness(self) -> bool:
        """Whether the campaign has a witness of the name that `witness()` would take."""
        return (self._desk.player or self.side) in self.witnesses

    @property
    def to_consent(self) -> tuple[str, ...]:
        """The sides that have yet to answer a request for a correction."""
        return self._log.view(self._seat).to_consent

    def invite(self, seat: str, player: str | None = None) -> str:
        """A new token for a side, the `umpire` or a `spectator`. It cannot be shown again."""
        return self._desk.invite(seat, player)

    def seats(self) -> list[Invited]:
        return invited(self._desk.seats())

    def revoke(self, which: str) -> list[Invited]:
        """By a seat's id, or by a player's name. It warns if that shuts a witness out."""
        # Read first, since an umpire may be revoking the token that he reads with.
        seats, witnesses = self.seats(), () if self.finished else self.witnesses
        revoked = invited(self._desk.revoke(which))
        for name in shut_out(witnesses, revoked, seats):
            warn_of_witness(self.name, name)
        return revoked

    def set_webhook(self, url: str | None) -> None:
        """Where a server is to say whose move it is. None stops it."""
        self._desk.set_webhook(url)

    def follow(self, after: int | None = None, timeout: float | None = None) -> Iterator[Line]:
        """Each new entry as it is written, until the end, or until so many seconds bring none."""
        seen = self.head if after is None else after and self._log.entry_number(after)
        heard = time.monotonic()
        while True:
            if (head := self.head) > seen:
                yield from self._log.lines(self._seat, seen + 1, head)
                seen, heard = head, time.monotonic()
            left = _LONGEST_WAIT if timeout is None else heard + timeout - time.monotonic()
            if left <= 0 or self.at(head).finished:
                return
            self._log.wait(seen, min(left, _LONGEST_WAIT))

    def witness(self, name: str | None = None) -> Witness:
        """`.start()` it in a notebook, or `.run()` it. On a server it has your token's name."""
        name = name or self._desk.player or self.side
        if name is None:
            raise BadInput("Say what the witness is called, with --name.")
        return Witness(self._log.fresh(), self._desk.alongside(), self._seat, name)

    def witnessed(self, written: W, timeout: float | None = None) -> W:
        """A command's result, carried on through the dice that it has asked of the witnesses.

        It is still `waiting` for them if so many seconds bring no answer.
        """
        patience = WITNESS_PATIENCE if timeout is None else timeout
        asked = any(line.kind in ("chance.requested", "order.paused") for line in written.lines)
        while asked and written.waiting and written.waiting.kind == "witness":
            self._log.wait(written.head, patience)
            later = self._log.lines(self._seat, written.head + 1, self.head)
            if not (more := list(takewhile(_follows_on, later))):
                break
            written = written._of(self._written(written.lines[0].n, more[-1].n))
        return written

    def dismiss_witness(self, name: str) -> Written:
        """So that play can go on without one that has gone. Every audit will mention it."""
        return self._submit(commands.RemoveWitness(name), None, None)

    def by_post(self, path: str | Path) -> Self:
        """The same seat, but what it orders is added to a file for the host to `receive`."""
        return type(self)(self._log, self.side, post.Outbox(self._log, expanded(path)))

    @property
    def posting(self) -> Path | None:
        """The file that this handle's orders go to, if they do."""
        return self._desk.path if isinstance(self._desk, post.Outbox) else None

    def receive(self, path: str | Path, sender: str) -> Written:
        """Carries out a file of orders from that side. What comes back is as this seat sees it."""
        sender = find_name(sender, self.about.sides or (PLAYER,), "side")
        if sender == self.side:
            raise Refused(f"You are {sender}, so these cannot be from another side.")
        deeds: list[CommandResult] = []
        try:
            for deed in post.receive(self._log, self._desk, expanded(path), sender):
                deeds.append(deed)  # noqa: PERF402 (those before a refusal are needed)
        except Refused as refusal:
            if not deeds:
                raise
            stands = self._written(deeds[0].first, deeds[-1].last)
            raise StoppedShort(str(refusal), stands) from None
        return self._written(deeds[0].first, deeds[-1].last)


def _follows_on(line: Line) -> bool:
    """Whether it may belong to the last order, or to the automaton's reply."""
    if line.kind == "order.given":
        return bool(line.event and line.event.get("automaton"))
    return line.kind != "campaign.rewound"
