"""A witness: a second keeper, without whose share no fair die can be thrown.

It keeps its own record of each request that it has signed, and stops if the log goes back on one.
"""

import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Literal, NamedTuple
from warnings import warn

from decklog.domain.campaign import CampaignState
from decklog.domain.errors import Advice, DecklogError, OutOfDate, Refused, Unreachable
from decklog.domain.log import events
from decklog.domain.log.entries import Entry, heading, read_event
from decklog.domain.log.events import SignedRequest
from decklog.domain.log.lanes import PLAYER
from decklog.domain.log.shares import Keeper, witnessed_message
from decklog.domain.play.witnessing import MOST_ABANDONED, check_name
from decklog.domain.words import counted
from decklog.projections.logbook import Logbook
from decklog.render.text import quoted
from decklog.service import commands
from decklog.session.session import Session
from decklog.store.application import Database
from decklog.store.faults import Conflict
from decklog.store.files import user_folder
from decklog.store.keys import KeyFile
from decklog.store.rows import Pledge, StreamRow, WitnessName

Fate = Literal["kept", "open", "cancelled", "lost", "unused"]

_WATCHED = (
    "keeper.joined",
    "keeper.left",
    "order.resumed",
    "chance.requested",
    "dice.rolled",
    "card.drawn",
    "campaign.rewound",
)
_LOOK_EVERY = 2
_WHAT_HAPPENED: dict[Fate, str] = {
    "cancelled": "and that request was then cancelled",
    "lost": "and the log no longer has that request",
    "unused": "and the log goes on without it",
}


class WastedShare(NamedTuple):
    """A request that took a witness's share, and for which the log has no throw."""

    request: SignedRequest
    name: str
    fate: Fate


class SignedRequests:
    """The requests that this computer has signed for one campaign, under any witness's name."""

    def __init__(self, log: Logbook, seat: str) -> None:
        self._log, self._seat = log, seat
        self._campaign = log.view(PLAYER, 1).id
        self._database = Database(user_folder() / "witness.db")
        self._names = f"{self.stream('')}/names"

    def stream(self, name: str) -> str:
        # Not by the campaign's first link: a host that rebuilt the log would then start afresh.
        return sha256(f"{self._campaign}/{name}".encode()).hexdigest()

    def last(self, name: str) -> tuple[int, Pledge | None]:
        """How many pledges have been recorded under that name, and the latest of them."""
        row = self._database.last(self.stream(name))
        return (row.originator_version, row.value) if row else (0, None)

    def add(self, name: str, number: int, pledge: Pledge) -> bool:
        """Records a pledge, unless another process that is the same witness has got in first."""
        if name not in self._known_names():
            self._database.append(self._names, WitnessName(name))
        with suppress(Conflict):
            self._database.save(StreamRow(self.stream(name), number, pledge))
            return True
        return False

    def unreported(self, head: int) -> list[WastedShare]:
        """The wasted shares that no join in the log has told of."""
        entries = self._log.entries_for(self._seat, 0, head)
        joins = [read_event(e) for e in entries if heading(e).kind == "keeper.joined"]
        # Release 0.1.0 kept no list of names, but the log has most of them.
        names, reported = self._known_names(), set[SignedRequest]()
        for join in joins:
            assert isinstance(join, events.KeeperJoined)
            names.add(join.keeper)
            reported.update(join.abandoned)
        wasted = (each for name in sorted(names) for each in self._wasted(name, head))
        return [each for each in wasted if each.request not in reported]

    def fate(self, name: str, pledge: Pledge, head: int, share: events.Share | None = None) -> Fate:
        """What the log did with a request. Given the `share`, it looks for that very one."""
        if not pledge.n:
            return "kept"
        entries = self._log.entries_for(self._seat, pledge.n - 1, head)
        if next((entry.link for entry in entries), None) != pledge.link:
            return "lost"
        for entry in (entry for entry in entries if heading(entry).kind in _WATCHED):
            match read_event(entry):
                case events.KeeperJoined() | events.KeeperLeft():
                    return "cancelled"
                case events.DiceRolled(shares=shares) | events.CardDrawn(shares=shares):
                    used = share in shares if share else any(s.keeper == name for s in shares)
                    return "kept" if used else "unused"
                case events.OrderResumed():
                    if self._is_sealed_after(entry):
                        return "kept"  # Until the lane is opened, that is only the host's word.
                case _:
                    return "unused"
        return "open"

    def _wasted(self, name: str, head: int) -> Iterator[WastedShare]:
        for row in self._database.read(self.stream(name)):
            if (fate := self.fate(name, row.value, head)) not in ("kept", "open"):
                yield WastedShare(SignedRequest(row.value.n, row.value.link), name, fate)

    def _is_sealed_after(self, entry: Entry) -> bool:
        return any(e.is_sealed for e in self._log.entries_for(self._seat, entry.n, entry.n + 1))

    def _known_names(self) -> set[str]:
        return {row.value.name for row in self._database.read(self._names)}


class Witness:
    """Gives a share of each fair throw. Its secret and its pledges stay on its own machine."""

    def __init__(self, session: Session, name: str) -> None:
        check_name(name)
        self.name = name
        self.fault: DecklogError | None = None
        """What stopped it, if it was running in the background."""
        self._log, self._backend, self._seat = session.log, session.backend, session.seat
        self._campaign = session.log.view(PLAYER, 1)
        self._signed = SignedRequests(session.log, session.seat)
        self._keys = KeyFile(user_folder() / "witness.key", fixed=True)
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def step(self, *, go_on: bool = False) -> str | None:
        """Joins, or answers the open request, if either is due. It says which it did.

        If a share of its has gone to a request that was cancelled or lost, it refuses, unless it
        is told to `go_on`. It then joins afresh, and reports that request in the log.
        """
        return self._step(go_on=go_on, may_join=True)

    def run(self, tell: Callable[[str], object] = lambda text: None) -> None:
        """Witnesses until the campaign ends, or `stop`, even if a server is down a while."""
        may_join = True
        while not self._stop.is_set():
            try:
                head = self._log.head()
                done, may_join = self._step(go_on=False, may_join=may_join), False
                if done:
                    tell(done)
                elif self._log.view(self._seat, head).finished:
                    return
                else:
                    self._log.wait(head, _LOOK_EVERY)
            except Unreachable:
                self._stop.wait(_LOOK_EVERY)

    def start(self, *, go_on: bool = False) -> "Witness":
        """Joins now, and goes on in the background for as long as this notebook or program runs."""

        def run() -> None:
            try:
                self.run()
            except DecklogError as fault:
                self.fault = fault
                warn(Advice(str(fault)), stacklevel=1)

        self.step(go_on=go_on)
        self.fault = None
        self._stop.clear()
        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()
        return self

    def stop(self) -> None:
        """Stops running. It is still a witness, so fair dice wait until it is back."""
        self._stop.set()
        if self._thread:
            self._thread.join()

    def leave(self) -> None:
        self.stop()
        self._backend.submit(self._seat, commands.RemoveWitness(self.name))

    def __repr__(self) -> str:
        running = "running" if self._thread and self._thread.is_alive() else "not running"
        return f"<Witness {self.name!r}: {self.fault or running}>"

    def _step(self, *, go_on: bool, may_join: bool) -> str | None:
        # The pledge is read first, so that the log cannot be older than it is.
        made, pledge = self._signed.last(self.name)
        now = self._log.view(self._seat)
        joined = now.witnesses.get(self.name)
        if not (pledge and joined and joined.key == self._key(pledge)):
            return self._join(now, made, self._signed.unreported(now.head), go_on, may_join)
        share = self._share(pledge) if pledge.n else None
        fate = self._signed.fate(self.name, pledge, now.head, share)
        waiting = now.waiting
        is_asked = bool(waiting and waiting.request and not waiting.afresh)
        if fate == "open" and waiting and is_asked and waiting.request != pledge.n:
            fate = "unused"
        if fate not in ("kept", "open"):
            own = WastedShare(events.SignedRequest(pledge.n, pledge.link), self.name, fate)
            others = [w for w in self._signed.unreported(now.head) if w.request != own.request]
            return self._join(now, made, [*others, own], go_on, may_join)
        if waiting and self.name in waiting.afresh:
            return self._join(now, made, self._signed.unreported(now.head), go_on, may_join=True)
        if not (waiting and is_asked):
            return None
        # Its joining may itself have cancelled a request, or been written without its report.
        if not pledge.n and (wasted := self._signed.unreported(now.head)):
            return self._join(now, made, wasted, go_on, may_join)
        return self._give_share(made, pledge, waiting.request)

    def _give_share(self, made: int, last: Pledge, n: int) -> str | None:
        request, pledge = next(self._log.entries(n - 1, n)), last
        if request.link != last.link:
            spent = last.spent | {request.lane: last.spent.get(request.lane, 0) + 1}
            pledge = Pledge(last.nonce, request.n, request.link, request.lane, spent)
            if not self._signed.add(self.name, made + 1, pledge):
                return None
        with suppress(OutOfDate):
            result = self._backend.submit(
                self._seat, commands.GiveShare(pledge.link, self._share(pledge))
            )
            if pledge is not last or result.last >= result.first:
                return f"Gave a share for the request at entry {n}."
        return None

    def _join(
        self,
        now: CampaignState,
        made: int,
        wasted: Sequence[WastedShare],
        go_on: bool,
        may_join: bool,
    ) -> str | None:
        if wasted and not go_on:
            raise self._stopped(wasted, ended=now.finished)
        if now.finished:
            return None
        if not may_join:
            raise Refused(
                f"{self.name} has stopped, having been dismissed, or replaced by another witness "
                f"of that name. To join again: {self._command}"
            )
        pledge = Pledge(secrets.token_hex(16))
        self._keys.create()
        if not self._signed.add(self.name, made + 1, pledge):
            return None
        join = self._keeper(pledge).joining(self._campaign.lanes)
        abandoned = tuple(sorted({w.request for w in wasted}, key=lambda r: r.n))[:MOST_ABANDONED]
        command = commands.JoinAsWitness(
            self.name, join.key, join.commitments, abandoned, "command"
        )
        joins = (
            f"{self.name} is a witness from entry {self._backend.submit(self._seat, command).first}"
        )
        if abandoned:
            return f"{joins}, and has reported {counted(len(abandoned), 'abandoned request')}."
        return f"{joins}."

    def _share(self, pledge: Pledge) -> events.Share:
        keeper = self._keeper(pledge)
        share = keeper.share(pledge.lane, pledge.spent[pledge.lane] - 1)
        return share.but(signature=keeper.sign(witnessed_message(pledge.link, share)))

    def _key(self, pledge: Pledge) -> str | None:
        return self._keeper(pledge).public_key() if self._keys.exists() else None

    def _keeper(self, pledge: Pledge) -> Keeper:
        stream = self._signed.stream(self.name)
        return self._keys.keeper(stream, self._campaign.id, pledge.nonce).but(name=self.name)

    @property
    def _command(self) -> str:
        """How to run this witness from a terminal."""
        named = "" if self.name == self._backend.player else f" --name {quoted(self.name)}"
        return f"decklog witness {quoted(self._log.listing.name)}{named}"

    def _stopped(self, wasted: Sequence[WastedShare], *, ended: bool) -> Refused:
        request, name, fate = wasted[0]
        who = "It" if name == self.name else f"As {name}, this computer"
        more = len({each.request for each in wasted}) - 1
        others = f" So it was with {counted(more, 'other request')}." if more else ""
        remedy = (
            "The campaign has ended, so tell the other players yourself."
            if ended
            else "Ask the host what happened. To go on, and have every audit tell of it: "
            f"{self._command} --go-on"
        )
        return Refused(
            f"{self.name} has stopped. {who} gave a share for the request at entry {request.n}, "
            f"{_WHAT_HAPPENED[fate]}.{others} Someone may have seen the throw, and gone back on "
            f"it. {remedy}"
        )


def dismissal(campaign: str, witness: str) -> str:
    return f"decklog witness {quoted(campaign)} --dismiss {quoted(witness)}"
