"""A witness: a second keeper, without whose share no fair die can be thrown."""

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256

from decklog.domain.campaign import read_event
from decklog.domain.errors import DecklogError, OutOfDate, Refused, Unreachable
from decklog.domain.log import events
from decklog.domain.log.entries import Entry
from decklog.domain.log.lanes import PLAYER
from decklog.domain.log.shares import Keeper, witnessed_message
from decklog.domain.play.history import heading
from decklog.domain.play.witnessing import check_name
from decklog.render.text import quoted
from decklog.store import commands
from decklog.store.database import Conflict, Database
from decklog.store.desk import Desk
from decklog.store.folders import user_folder
from decklog.store.keys import KeyFile
from decklog.store.logbook import Logbook
from decklog.store.rows import Pledge, Row

_LOOK_EVERY = 2
_WATCHED = (
    "keeper.joined",
    "keeper.left",
    "order.resumed",
    "chance.requested",
    "dice.rolled",
    "card.drawn",
    "campaign.rewound",
)


class Witness:
    """Its secret, and a pledge for each share that it has given up, stay on its own machine."""

    def __init__(self, log: Logbook, desk: Desk, seat: str, name: str) -> None:
        check_name(name)
        self.name = name
        self.fault: DecklogError | None = None
        """What stopped it, if it was running in the background."""
        self._log, self._desk, self._seat = log, desk, seat
        self._campaign = log.view(PLAYER, 1)
        # Not by the campaign's first link: a host that rebuilt the log would then start afresh.
        self._stream = sha256(f"{self._campaign.id}/{name}".encode()).hexdigest()
        self._pledges = Database(user_folder() / "witness.db")
        self._keys = KeyFile(user_folder() / "witness.key", fixed=True)
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def step(self) -> str | None:
        """Joins, or answers the open request, if either is due. It says which it did."""
        now = self._log.view(self._seat)
        last = self._pledges.record.last(self._stream)
        pledge: Pledge | None = last.value if last else None
        number = last.originator_version + 1 if last else 1
        fate = self._fate_of(pledge, now.head) if pledge else "kept"
        if now.finished:
            return None
        joined = now.witnesses.get(self.name)
        if not (pledge and joined and fate != "cancelled") or joined.key != self._key(pledge):
            return self._join(number)
        if not (now.waiting and now.waiting.kind == "witness"):
            return None
        request = next(self._log.entries(now.waiting.request - 1, now.waiting.request))
        if request.link != pledge.link:
            if fate == "open":
                raise self._refusal(
                    f"it asks again, at entry {request.n}, with my share unused since {pledge.n}"
                )
            spent = pledge.spent | {request.lane: pledge.spent.get(request.lane, 0) + 1}
            pledge = Pledge(pledge.nonce, request.n, request.link, request.lane, spent)
            if not self._record(number, pledge):
                return None
        with suppress(OutOfDate):
            deed = self._desk.submit(
                self._seat, commands.GiveShare(pledge.link, self._share(pledge))
            )
            if pledge is not (last and last.value) or deed.last >= deed.first:
                return f"Gave a share for the request at entry {request.n}."
        return None

    def run(self, tell: Callable[[str], object] = lambda text: None) -> None:
        """Until the campaign ends, or `stop`. It outlasts a server that is down for a while."""
        while not self._stop.is_set():
            try:
                head = self._log.head()
                if done := self.step():
                    tell(done)
                elif self._log.view(self._seat, head).finished:
                    return
                else:
                    self._log.wait(head, _LOOK_EVERY)
            except Unreachable:
                self._stop.wait(_LOOK_EVERY)

    def start(self) -> "Witness":
        """Joins now, and goes on in the background for as long as this notebook or program runs."""

        def run() -> None:
            try:
                self.run()
            except DecklogError as fault:
                self.fault = fault

        self.step()
        self._stop.clear()
        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()
        return self

    def stop(self) -> None:
        """It stays a keeper, so fair dice wait until it is back."""
        self._stop.set()
        if self._thread:
            self._thread.join()

    def leave(self) -> None:
        self.stop()
        self._desk.submit(self._seat, commands.Leave(self.name))

    def __repr__(self) -> str:
        running = "running" if self._thread and self._thread.is_alive() else "not running"
        return f"<Witness {self.name!r}: {self.fault or running}>"

    def _join(self, number: int) -> str | None:
        pledge = Pledge(secrets.token_hex(16))
        self._keys.create()
        if not self._record(number, pledge):
            return None
        join = self._keeper(pledge).joining(self._campaign.lanes)
        deed = self._desk.submit(self._seat, commands.Join(self.name, join.key, join.commitments))
        return f"{self.name} is a witness from entry {deed.first}."

    def _record(self, number: int, pledge: Pledge) -> bool:
        """On disk before it is sent. Of two processes that are the same witness, one wins."""
        try:
            self._pledges.record.append([Row(self._stream, number, pledge)])
        except Conflict:
            return False
        return True

    def _fate_of(self, pledge: Pledge, head: int) -> str:
        """Whether the last request that it signed for is `kept`, `open` or `cancelled`."""
        if not pledge.n:
            return "kept"
        entries = self._log.entries_for(self._seat, pledge.n - 1, head)
        if next((entry.link for entry in entries), None) != pledge.link:
            raise self._refusal(
                f"its log no longer has the request that I signed, at entry {pledge.n}"
            )
        for entry in (entry for entry in entries if heading(entry).kind in _WATCHED):
            event = read_event(entry)
            if isinstance(event, events.KeeperJoined | events.KeeperLeft):
                return "cancelled"
            if self._uses(pledge, entry, event):
                return "kept"
            if not isinstance(event, events.OrderResumed):
                raise self._refusal(
                    f"entry {entry.n} goes on without my share for entry {pledge.n}"
                )
        return "open"

    def _uses(self, pledge: Pledge, entry: Entry, event: events.Event) -> bool:
        """In a lane that it cannot read, it has only the host's word."""
        if isinstance(event, events.Chance):
            return self._share(pledge) in event.shares
        roll = next(self._log.entries_for(self._seat, entry.n, entry.n + 1), None)
        return isinstance(event, events.OrderResumed) and roll is not None and roll.is_sealed

    def _share(self, pledge: Pledge) -> events.Share:
        keeper = self._keeper(pledge)
        share = keeper.share(pledge.lane, pledge.spent[pledge.lane] - 1)
        return share.but(signature=keeper.sign(witnessed_message(pledge.link, share)))

    def _key(self, pledge: Pledge) -> str | None:
        return self._keeper(pledge).public_key() if self._keys.exists() else None

    def _keeper(self, pledge: Pledge) -> Keeper:
        return self._keys.keeper(self._stream, self._campaign.id, pledge.nonce).but(name=self.name)

    def _refusal(self, why: str) -> Refused:
        afresh = (
            "ask the host for a new invitation under another name, and witness with that token"
            if self._desk.player
            else "witness under another name, with --name"
        )
        return Refused(
            f"{self.name} refuses this host: {why}. It may have seen a die and gone back on it. "
            f"If the players agree to go on, {afresh}. The host dismisses the old name: "
            f"{dismissal(self._log.listing.name, self.name)}"
        )


def dismissal(campaign: str, witness: str) -> str:
    return f"decklog witness {quoted(campaign)} --dismiss {quoted(witness)}"
