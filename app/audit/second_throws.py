"""Finds the throws that someone may have seen, and then caused to be made again.

Whoever gives the last share knows the result first, and no protocol can stop them from going back
on it. So each way of going back must show, even to a reader from whom the throw is sealed: a
request that is cancelled, a request that the log has lost, and a rewind.
"""

from array import array
from bisect import bisect_right
from collections.abc import Iterator

import msgspec

from decklog.audit.findings import entries_named
from decklog.domain.log import events
from decklog.domain.log.entries import Entry
from decklog.domain.log.events import SignedRequest
from decklog.domain.log.shares import HOST


class SecondThrows(msgspec.Struct, dict=True):
    """Finds second throws from each entry in turn. It needs to know nothing about the game.

    Its fields and its `throws` are all that it needs to go on finding them, so it can be stored.
    """

    cancelled: list[SignedRequest] = []
    """The requests to the witnesses that a change of keepers has cancelled."""
    reasons: dict[int, str] = {}
    """Each throw that may be a second one, with the reason to think so."""
    doubt_from: int = 0
    """Where throws were first lost or undone. Any later one might stand in for those."""
    _witnesses: set[str] = set()
    _request: SignedRequest | None = None
    _was_lost: bool = False
    _owed: int = 0
    _reason: str = ""
    _by_rewind: bool = False

    def __post_init__(self) -> None:
        self.throws, self._witnessed = array("q"), array("q")
        self._remarks: list[str] = []

    def note(self, entry: Entry, event: events.Event | None) -> None:
        n = entry.n
        if self._request and self._request.n == n:
            self._request = SignedRequest(n, entry.link)
        match event:
            case None:
                if entry.is_sealed and self._owed and not (self._witnesses or self._by_rewind):
                    self._thrown(n)  # With no witness, nothing announces it.
            case events.DiceRolled() | events.CardDrawn():
                self._thrown(n, is_fair=bool(event.shares))
                if event.shares[1:]:
                    self._witnessed.append(n)
            case events.OrderResumed(witnessed=True):
                self._thrown(n + 1)
            case events.OrderPaused(wants="witness", afresh=()):
                self._request = SignedRequest(n + 1, "")
            case events.ChanceRequested():
                self._request = SignedRequest(n, entry.link)
            case events.KeeperJoined() | events.KeeperLeft():
                self._change_keepers(n, event)
            case events.CampaignRewound(to=to):
                if undone := len(self.throws) - bisect_right(self.throws, to):
                    self.doubt_from = self.doubt_from or n
                    self._owe(undone, f"the rewind at entry {n} undid a throw", by_rewind=True)

    def remarks(self) -> Iterator[str]:
        yield from self._remarks
        if self._request:
            yield f"The request at entry {self._request.n} has not been answered."

    def strength(self) -> tuple[list[str], list[str]]:
        """What the witnesses have proved, and what they have not."""
        proved, doubts, since = [], [], self.doubt_from
        firsts = [n for n in self._witnessed if n not in self.reasons]
        twice = bool(self.cancelled or self._was_lost or self.reasons)
        die = "a witnessed die that answered its first request" if twice else "a witnessed die"
        unless = "unless every keeper colluded"
        later = bool(firsts) and 0 < since < firsts[-1]
        if firsts and not 0 < since < firsts[0]:
            when = f"before entry {since}, " if later else ""
            proved.append(f"{when}no one could foresee or steer {die}, {unless}.")
        if later:
            proved.append(f"after entry {since}, no one could foresee {die}, {unless}.")
            doubts.append(
                f"that no die after entry {since} stands in for a throw that was lost or undone."
            )
        if firsts:
            doubts.append(
                "that the host did not read sealed lanes, or stop the game on seeing a result."
            )
        if twice:
            which = f", such as {entries_named(list(self.reasons))}" if self.reasons else ""
            doubts.append(f"anything about a throw that may have been made twice{which}.")
        return proved, doubts

    def _thrown(self, n: int, *, is_fair: bool = True) -> None:
        self._request = None
        if self.throws and self.throws[-1] == n:
            return
        self.throws.append(n)
        if self._owed and (is_fair or not self._by_rewind):
            self.reasons[n] = self._reason
        self._owed = max(self._owed - 1, 0)

    def _owe(self, throws: int, reason: str, *, by_rewind: bool = False) -> None:
        """So many of the next throws may be second ones."""
        if throws >= self._owed:
            self._owed, self._reason, self._by_rewind = throws, reason, by_rewind

    def _change_keepers(self, n: int, change: events.KeeperJoined | events.KeeperLeft) -> None:
        if request := self._request:
            self.cancelled.append(request)
            self._owe(1, f"the request at entry {request.n} was cancelled")
            self._remarks.append(
                f"The request at entry {request.n} was cancelled by the change of keepers at "
                f"entry {n}. Its throw may have been seen, and made again."
            )
        self._request = None
        self._witnesses.discard(change.keeper)
        if isinstance(change, events.KeeperJoined) and change.keeper != HOST:
            self._witnesses.add(change.keeper)
            self._hear(n, change)

    def _hear(self, n: int, join: events.KeeperJoined) -> None:
        """What a witness says, on joining, of the shares that it gave in vain."""
        said = f"At entry {n}, {join.keeper} reported having given a share for"
        known = set(self.cancelled) if join.abandoned else set()
        if signed := [request.n for request in join.abandoned if request in known]:
            self._remarks.append(f"{said} the cancelled request at {entries_named(signed)}.")
        if lost := [request.n for request in join.abandoned if request not in known]:
            self._was_lost = True
            self.doubt_from = min(self.doubt_from or n, n, max(min(lost) - 1, 1))
            self._owe(len(lost), f"at entry {n}, {join.keeper} reported a throw to be lost")
            self._remarks.append(
                f"{said} what was then {entries_named(lost)}, which this log has lost. "
                "A throw may have been seen, and made again."
            )
