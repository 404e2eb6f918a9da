"""Who has a page of each campaign open, on this process or on another of the same database."""

import threading
import time
from collections.abc import Iterable

import msgspec

from decklog.server.peers import Counts, Peers
from decklog.store.rows import SeatToken

LINGERS = 15
"""Someone is still there for so many seconds after they were last marked."""
_TOPIC = "here"


class Presence:
    """It keeps and passes on only so much of a token's digest as makes its `id`."""

    def __init__(self, peers: Peers) -> None:
        self._marked: dict[str, dict[SeatToken, float]] = {}
        self._peers, self._lock = peers, threading.Lock()
        peers.hear(_TOPIC, self._marked_elsewhere)

    def mark(self, campaign: str, tokens: Iterable[SeatToken]) -> None:
        """Notes that these have a page open now. It is called every few seconds."""
        present = [who.but(digest=who.id) for who in tokens]
        self._note(campaign, present)
        for who in present:
            self._peers.tell(_TOPIC, msgspec.json.encode((campaign, who)).decode())

    def here(self, campaign: str) -> list[SeatToken]:
        now = time.monotonic()
        return [who for who, at in self._marked.get(campaign, {}).items() if now < at + LINGERS]

    def _marked_elsewhere(self, names: Counts) -> None:
        found: dict[str, list[SeatToken]] = {}
        for name in names:
            campaign, who = msgspec.json.decode(name, type=tuple[str, SeatToken])
            found.setdefault(campaign, []).append(who)
        for campaign, present in found.items():
            self._note(campaign, present)

    def _note(self, campaign: str, present: list[SeatToken]) -> None:
        with self._lock:
            now, marked = time.monotonic(), self._marked.get(campaign, {})
            kept = {who: at for who, at in marked.items() if now < at + LINGERS}
            self._marked[campaign] = kept | dict.fromkeys(present, now)
