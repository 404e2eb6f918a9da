"""The live stream of entries. One thread hears of the store's changes, and wakes every reader."""

import asyncio
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from anyio.to_thread import run_sync
from litestar.response import ServerSentEventMessage

from decklog.domain.errors import StoreError
from decklog.remote.wire import LONGEST_PAGE
from decklog.server.service import SeatAccess, ServerService
from decklog.service import seat_tokens
from decklog.store.rows import SeatToken

MOST_STREAMS = 20
"""For each token."""
_KEEP_ALIVE = 15


class LiveStreams:
    def __init__(self, service: ServerService) -> None:
        self._service = service
        self._readers: dict[asyncio.Event, tuple[str, SeatToken | None]] = {}
        self._stop, self._wanted = threading.Event(), threading.Event()
        self._loop: asyncio.AbstractEventLoop | None = None

    async def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        if isinstance(self._service.database.target, Path):  # SQLite is only polled for changes.
            self._service.on_write = self._wake
        threading.Thread(target=self._listen, daemon=True).start()

    def stop(self) -> None:
        """Ends every stream, so that the server can shut down. Any thread may call it."""
        self._stop.set()
        self._wake(None)

    def has_room_for(self, who: SeatToken) -> bool:
        return sum(reader == who for _, reader in self._readers.values()) < MOST_STREAMS

    @property
    def is_stopping(self) -> bool:
        return self._stop.is_set()

    @contextmanager
    def watching(self, key: str, who: SeatToken | None = None) -> Iterator[asyncio.Event]:
        """Gives an event that is set whenever the campaign may have been written to."""
        changed = asyncio.Event()
        self._readers[changed] = key, who
        self._wanted.set()
        try:
            yield changed
        finally:
            del self._readers[changed]
            if not self._readers:
                self._wanted.clear()

    async def stream(
        self, access: SeatAccess, token: str, after: int
    ) -> AsyncIterator[ServerSentEventMessage]:
        """Yields a seat's entries as they come, until its token is revoked or the store fails."""
        with self.watching(access.key, access.who) as changed, suppress(StoreError):
            yield ServerSentEventMessage(data=None, comment="open")
            while not self._stop.is_set():
                changed.clear()
                page = await run_sync(lambda n: access.page(n, LONGEST_PAGE, signed=False), after)
                if not await run_sync(seat_tokens.holder, self._service.database, token):
                    return
                for entry in page.entries:
                    yield ServerSentEventMessage(entry.line().decode(), "entry", entry.n)
                    after = entry.n
                    await asyncio.sleep(0)  # Or a reader who has left is not noticed.
                if after >= page.head:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(changed.wait(), _KEEP_ALIVE)
                    if not changed.is_set():
                        yield ServerSentEventMessage(data=None, comment="still here")

    def _listen(self) -> None:
        """Hears of changes while there are readers. Starting wakes them, so none is missed."""
        while not self._stop.is_set():
            if not self._wanted.wait(1):
                continue
            for key in self._service.database.changes(self._stop):
                if not self._wanted.is_set():
                    break
                self._wake(key)

    def _wake(self, key: str | None) -> None:
        def wake() -> None:
            for changed, (watched, _) in self._readers.items():
                if key in (None, watched):
                    changed.set()

        if self._loop and self._readers:
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(wake)
