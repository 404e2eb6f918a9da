"""What the parts of a console share: a campaign, a viewpoint, and the entry that is on show."""

import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from decklog.domain.errors import Advice, DecklogError, StoreError
from decklog.domain.log.lanes import UMPIRE
from decklog.session.moment import Moment
from decklog.session.session import CampaignLike, session_of
from decklog.widgets.controls import Displayable, Surface, Values, paragraphs
from decklog.widgets.index import LogIndex


@contextmanager
def collected_advice() -> Iterator[list[str]]:
    """Catches `Advice` warnings, for a page to show. The list is filled when the block ends."""
    advice: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", Advice)
        yield advice
    advice += (str(each.message) for each in caught if each.category is Advice)


class Cursor:
    """The entry on show. While that is the latest it follows the log, whoever writes to it.

    `own` is the player's session, and `viewed` is that of the viewpoint that has been chosen.
    """

    def __init__(self, campaign: CampaignLike, n: int | None = None) -> None:
        self.own = self.viewed = session_of(campaign)
        self.head = self.own.head
        self._move(n or self.head)
        self._ended = self.own.view().finished
        self.message, self.refused = "", False
        self.listeners: list[Callable[[], None]] = []
        self.explain: Callable[[int], None] = lambda n: None
        self._lock = threading.RLock()
        self.index = LogIndex(self.own, self._heard)
        self.index.start()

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
        """The seats to choose from. Others' are for the umpire, or anyone after the end."""
        if self.own.side == UMPIRE or self._ended:
            return list(dict.fromkeys((self.own.side, *self.own.about.sides, UMPIRE)))
        return [self.own.side]

    def look_as(self, side: str | None) -> None:
        if side in self.viewpoints():
            self.viewed = self.own.seen_by(side)
            self.index.close()
            self.index = LogIndex(self.viewed, self._heard)
            self.index.start()
            self._move(self.n)

    def go_to(self, n: int | None) -> None:
        """Moves to an entry, or with None to the latest."""
        if n is None or n > self.head:
            self.head = self.viewed.head
        self._move(self.head if n is None else min(max(n, 1), self.head))
        self._ended = self.moment.finished if self.is_now else self._ended

    @contextmanager
    def acting(self, *, quietly: bool = False) -> Iterator[None]:
        """Wraps what a click does: it catches any refusal or advice to show, and redraws."""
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

    def notice(self) -> str:
        """The last refusal or advice, or else any fault in reading the log, as HTML."""
        kind = "refused" if self.refused else "advice"
        return paragraphs(self.message or self.index.fault, kind=kind)

    def close(self) -> None:
        self.index.close()
        self.listeners.clear()

    def _move(self, n: int) -> None:
        self.view = self.viewed.view(n)
        self.moment = Moment(self.view)

    def _heard(self) -> None:
        with self.acting(quietly=True):
            following, self.head = self.is_now, self.viewed.head
            if following:
                self.go_to(self.head)


class Panel(Displayable):
    """One part of a console. Given a campaign in place of a cursor, it stands alone."""

    def __init__(self, source: Cursor | CampaignLike) -> None:
        self.cursor = source if isinstance(source, Cursor) else Cursor(source)

    def draw(self) -> None:
        """Brings the widget up to date. It is called after every click and every new entry."""

    def _act(self, act: str, values: Values) -> None:
        """Does what a click on one of the panel's surfaces asks for."""

    def _surface(self, html: str = "", **layout: str) -> Surface:
        return Surface(self._heard, html, **layout)

    def _heard(self, act: str, values: Values) -> None:
        with self.cursor.acting():
            self._act(act, values)

    def _show(self, widget: Any) -> None:
        self.widget = widget
        with self.cursor.acting(quietly=True):
            self.cursor.listeners.append(self.draw)
