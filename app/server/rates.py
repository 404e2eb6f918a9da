"""Limits how fast each caller may send requests, across all the processes of one database."""

import threading
import time
from hashlib import blake2s

from decklog.server.peers import Counts, Peers

_BURST = 2
"""A caller may spend this many seconds' allowance at once."""
_MOST_CALLERS = 10_000
_TOPIC = "spent"


class RateLimiter:
    """A token bucket for each caller. No method waits for the database.

    Each process has its own copy of a bucket, and tells its `peers` whenever a caller has spent a
    tenth of a second's allowance. A caller who outruns that news goes into debt, and must wait it
    out. Without the database, each process keeps the limit by itself.
    """

    def __init__(self, rate: int, peers: Peers | None = None) -> None:
        self.rate, self._peers, self._batch = rate, peers, max(rate // 10, 1)
        self._full_at: dict[str, float] = {}
        self._untold: Counts = {}
        self._lock = threading.Lock()
        if peers:
            peers.hear(_TOPIC, self._spent_elsewhere)

    def take(self, caller: str) -> bool:
        """Spends one request of a caller's allowance, if there is one left."""
        # A caller is an address or a token's hash, and others who use the database can listen in.
        name = blake2s(caller.encode(errors="replace"), digest_size=8).hexdigest()
        with self._lock:
            now = time.monotonic()
            if (full_at := self._full_after(name, 1, now)) > now + _BURST:
                return False
            self._full_at[name] = full_at
            self._untold[name] = self._untold.get(name, 0) + 1
            if self._peers and self._untold[name] >= self._batch:
                self._peers.tell(_TOPIC, name, self._untold.pop(name))
            return True

    def _spent_elsewhere(self, counts: Counts) -> None:
        with self._lock:
            for name, count in counts.items():
                self._full_at[name] = self._full_after(name, count, time.monotonic())

    def _full_after(self, name: str, requests: int, now: float) -> float:
        """Returns when a bucket would be full again, after so many more requests."""
        if len(self._full_at) > _MOST_CALLERS:
            self._full_at = {each: at for each, at in self._full_at.items() if at > now}
            self._untold = {each: n for each, n in self._untold.items() if each in self._full_at}
        return max(self._full_at.get(name, now), now) + requests / self.rate
