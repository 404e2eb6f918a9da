"""Passes news between the server processes that share a PostgreSQL database."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec

from decklog.store.application import Database

Counts = dict[str, int]

_LARGEST_NOTICE = 7_999
"""In bytes. This is PostgreSQL's limit."""


class Peers:
    """The other processes. News is a count for each of some short names, under a topic.

    It is gathered up and sent by one thread, ten times a second at most, so no request waits for
    it. It is never stored, and what is told while the database is down is lost.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._hearers: dict[str, Callable[[Counts], None]] = {}
        self._untold: dict[str, Counts] = {}
        self._lock = threading.Lock()
        self._stop, self._joined = threading.Event(), threading.Event()

    def hear(self, topic: str, hearer: Callable[[Counts], None]) -> None:
        """Has what the other processes tell passed to `hearer`, in this object's own thread."""
        self._hearers[topic] = hearer

    def tell(self, topic: str, name: str, count: int = 1) -> None:
        if self._joined.is_set():
            with self._lock:
                counts = self._untold.setdefault(topic, {})
                counts[name] = counts.get(name, 0) + count

    def start(self) -> None:
        """Returns when it can hear the others, or after a few seconds if the database is down."""
        if isinstance(self._database.target, str):
            threading.Thread(target=self._exchange, daemon=True).start()
            self._joined.wait(5)

    def stop(self) -> None:
        self._stop.set()

    def _exchange(self) -> None:
        for notice in self._database.exchange_notices(self._stop, self._notices):
            with suppress(msgspec.DecodeError):  # It may be from another release.
                topic, counts = msgspec.json.decode(notice, type=tuple[str, Counts])
                if topic in self._hearers:
                    self._hearers[topic](counts)

    def _notices(self) -> Iterator[str]:
        self._joined.set()
        with self._lock:
            untold, self._untold = self._untold, {}
        for topic, counts in untold.items():
            yield from _packed(topic, list(counts.items()))


def _packed(topic: str, counts: list[tuple[str, int]]) -> Iterator[str]:
    """Halves the news until each part fits in a notice. A name that never could is dropped."""
    notice = msgspec.json.encode((topic, dict(counts)))
    if len(notice) <= _LARGEST_NOTICE:
        yield notice.decode()
    elif half := len(counts) // 2:
        yield from _packed(topic, counts[:half])
        yield from _packed(topic, counts[half:])
