"""What the parts of a console share: a campaign, a viewpoint, and the entry that is on show."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from decklog.api.campaign import Campaign
from decklog.domain.errors import DecklogError, StoreError
from decklog.domain.log.lanes import UMPIRE
from decklog.widgets.advice import collected_advice
from decklog.widgets.index import Index
from decklog.widgets.shown import Shown
from decklog.widgets.surface import Handler, Values


class Cursor:
    """While it is at the latest entry it follows the log, whoever writes to it."""

    def __init__(self, campaign: Campaign, n: int | None = None) -> None:
        self.seat = self.campaign = campaign
        self.head = campaign.head
        self.moment = campaign.at(n or self.head)
        self._ended = campaign.finished
        self.message, self.refused = "", False
        self.listeners: list[Callable[[], None]] = []
        self.explain: Callable[[int], None] = lambda n: None
        self._lock = threading.RLock()
        self.index = Index(campaign, self._heard)
        self.index.start()

    @classmethod
    def of(cls, source: "Cursor | Campaign") -> "Cursor":
        return source if isinstance(source, Cursor) else cls(source)

    @property
    def n(self) -> int:
        """The entry on show. Setting it moves every part."""
        return self.moment.n

    @n.setter
    def n(self, n: int) -> None:
        with self.acting():
            self.go_to(n)

    @property
    def is_now(self) -> bool:
        return self.n == self.head

    def viewpoints(self) -> list[str | None]:
        """Another side's is for the umpire, or for anyone once the campaign has ended."""
        if self.seat.side == UMPIRE or self._ended:
            return list(dict.fromkeys((self.seat.side, *self.seat.about.sides, UMPIRE)))
        return [self.seat.side]

    def look_as(self, side: str | None) -> None:
        if side in self.viewpoints():
            self.campaign = self.seat.seen_by(side)
            self.index.close()
            self.index = Index(self.campaign, self._heard)
            self.index.start()
            self.moment = self.campaign.at(self.n)

    def go_to(self, n: int | None) -> None:
        """None is the latest entry."""
        if n is None or n > self.head:
            self.head = self.campaign.head
        self.moment = self.campaign.at(min(max(n if n is not None else self.head, 1), self.head))
        self._ended = self.moment.finished if self.is_now else self._ended

    @contextmanager
    def acting(self, *, quietly: bool = False) -> Iterator[None]:
        """Around all that a click does. A notebook would hide a refusal, so it goes in the page."""
        with self._lock:
            if not quietly:
                self.message, self.refused = "", False
            try:
                with collected_advice() as advice:
                    yield
                self.message = " ".join(filter(None, (self.message, *advice)))
            except DecklogError as error:
                self.message, self.refused = str(error), True
            for listener in self.listeners:
                with suppress(StoreError):  # The index meets the same fault, and reports it.
                    listener()

    def handler(self, handle: Handler) -> Handler:
        def handled(act: str, values: Values) -> None:
            with self.acting():
                handle(act, values)

        return handled

    def close(self) -> None:
        self.index.close()
        self.listeners.clear()

    def _heard(self) -> None:
        with self.acting(quietly=True):
            following, self.head = self.is_now, self.campaign.head
            if following:
                self.go_to(self.head)


class Part(Shown):
    """One part of a console. Given a campaign in place of a cursor, it stands alone."""

    def __init__(self, source: Cursor | Campaign) -> None:
        self.cursor = Cursor.of(source)

    def draw(self) -> None:
        raise NotImplementedError

    def _show(self, widget: Any) -> None:
        self.widget = widget
        with self.cursor.acting(quietly=True):
            self.cursor.listeners.append(self.draw)
