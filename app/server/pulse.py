"""Tells every open page when its campaign has moved on. One read of the store serves them all."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple

from decklog.console.messages import HEARTBEAT, Beat
from decklog.domain.errors import StoreError
from decklog.server.live import LiveStreams
from decklog.server.service import ServerService
from decklog.service import seat_tokens
from decklog.store.rows import SeatToken

MOST_PAGES = 500
"""For each token. A spectator's link may be passed round a whole club."""


class _News(NamedTuple):
    beat: Beat
    revoked: frozenset[SeatToken]


class _Campaign:
    """The pages that are open on one campaign. Its `news` is None once the store has failed."""

    def __init__(self) -> None:
        self.pages = Counter[SeatToken]()
        self.news: _News | None = None
        self.changed = asyncio.Event()
        self.task: asyncio.Task[None] | None = None

    def publish(self, news: _News | None) -> None:
        heard, self.changed, self.news = self.changed, asyncio.Event(), news
        heard.set()


class Pulse:
    def __init__(self, service: ServerService, live: LiveStreams) -> None:
        self._service, self._live = service, live
        self._campaigns: dict[str, _Campaign] = {}

    def has_room_for(self, who: SeatToken) -> bool:
        return sum(each.pages[who] for each in self._campaigns.values()) < MOST_PAGES

    async def beats(self, key: str, who: SeatToken) -> AsyncIterator[Beat]:
        """Ends when the store fails or the server stops. A revoked seat is told of no entry."""
        campaign = self._campaigns.setdefault(key, _Campaign())
        campaign.pages[who] += 1
        campaign.task = campaign.task or asyncio.create_task(self._follow(key, campaign))
        try:
            if campaign.news is None:
                await campaign.changed.wait()
            while news := campaign.news:
                changed = campaign.changed
                yield Beat() if who in news.revoked else news.beat
                await changed.wait()
        finally:
            campaign.pages -= Counter([who])

    async def _follow(self, key: str, campaign: _Campaign) -> None:
        """It reads in asyncio's threads, since the routes' may have every page's screen to draw."""
        checked, revoked = 0.0, frozenset[SeatToken]()
        try:
            with self._live.watching(key) as written, suppress(StoreError):
                while campaign.pages and not self._live.is_stopping:
                    written.clear()
                    if is_due := time.monotonic() >= checked + HEARTBEAT:
                        revoked = await asyncio.to_thread(self._check, key, list(campaign.pages))
                        checked = time.monotonic()
                    news = _News(await asyncio.to_thread(self._read, key), revoked)
                    if is_due or news != campaign.news:  # It is woken by other campaigns too.
                        campaign.publish(news)
                    with suppress(TimeoutError):
                        left = checked + HEARTBEAT - time.monotonic()
                        await asyncio.wait_for(written.wait(), left)
        finally:
            del self._campaigns[key]
            campaign.publish(None)

    def _check(self, key: str, tokens: list[SeatToken]) -> frozenset[SeatToken]:
        """Marks those who are here, and returns those whose seats have been revoked."""
        good = [who for who in tokens if seat_tokens.is_good(self._service.database, who)]
        self._service.presence.mark(key, good)
        return frozenset(tokens) - set(good)

    def _read(self, key: str) -> Beat:
        return Beat.of(self._service.database.length(key), self._service.presence.here(key))
