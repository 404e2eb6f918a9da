"""Who has a page of each campaign open."""

import time
from collections.abc import Iterable

from decklog.store.rows import SeatToken

LINGERS = 15
"""Someone is still there for so many seconds after they were last marked."""


class Presence:
    def __init__(self) -> None:
        self._marked: dict[str, dict[SeatToken, float]] = {}

    def mark(self, campaign: str, tokens: Iterable[SeatToken]) -> None:
        """Notes that these have a page open now. It is called every few seconds."""
        now = time.monotonic()
        kept = {who: at for who, at in self._marked.get(campaign, {}).items() if now < at + LINGERS}
        self._marked[campaign] = kept | dict.fromkeys(tokens, now)

    def here(self, campaign: str) -> list[SeatToken]:
        now = time.monotonic()
        return [who for who, at in self._marked.get(campaign, {}).items() if now < at + LINGERS]
