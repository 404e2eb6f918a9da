"""Follows a log in the background for the console: its marks, its audit and any new entry."""

import threading
from collections.abc import Callable

from decklog.audit import Audit
from decklog.domain.errors import DecklogError, Unreachable
from decklog.projections.contents import Contents
from decklog.projections.search import Landmark, SearchIndex
from decklog.session.session import Session

_LULL = 1
_AUDITED_UNASKED = 5_000
"""A longer log is audited when it is opened, and then only on request."""


class LogIndex:
    """Watches the log in a thread, and calls `changed` after any new entries and each audit."""

    def __init__(self, session: Session, changed: Callable[[], None]) -> None:
        self.marks: list[Landmark] = []
        self.audit: Audit | None = None
        self.fault = ""
        self.last_note = 0
        """The latest entry that has changed the journal."""
        self.caught_up = threading.Event()
        self._session, self._changed, self._seen = session.alongside(), changed, 0
        self._stop, self._wanted = threading.Event(), threading.Event()
        self._wanted.set()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._stop.set()

    def audit_again(self) -> None:
        self._wanted.set()

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                self._catch_up()
                self._session.log.wait(self._seen, _LULL)
            except DecklogError as fault:
                self.fault = str(fault)
                self._changed()
                if not isinstance(fault, Unreachable) or self._stop.wait(5):
                    return

    def _catch_up(self) -> None:
        head, was_down = self._session.head, self.fault
        news, self.fault = head > self._seen, ""
        if news:
            log, seat = self._session.log, self._session.seat
            self.marks = SearchIndex(log, seat, head).landmarks()
            self.last_note, self._seen = Contents(log, seat, head).outlook().last_writing, head
        if news or was_down:
            self._changed()
        stale = self.audit is None or (self.audit.entries < head <= _AUDITED_UNASKED and not news)
        if (stale or self._wanted.is_set()) and not self._stop.is_set():
            self._wanted.clear()
            self.audit = self._session.verify()
            self._changed()
        self.caught_up.set()
