"""Where a campaign's notifications go, and the storing and sending of them."""

import logging
import os
import re
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from decklog.domain.errors import BadInput, DecklogError, NotFound, Refused, StoreError
from decklog.domain.log.lanes import PLAYER
from decklog.domain.words import find_name
from decklog.projections.logbook import Logbook
from decklog.retries import attempts
from decklog.service import senders
from decklog.service.news import News
from decklog.service.outbox import WEBHOOK, Courier, Outbox, destinations_of, send
from decklog.store.application import BUSY, PATIENCE
from decklog.store.faults import Conflict
from decklog.store.rows import DamagedRow, Destination, StreamRow, Webhook

MOST_DESTINATIONS = 20
SWEEP = 30.0
"""The seconds between a server's searches for messages that other programs have left unsent."""

_LOG = logging.getLogger("decklog")


class Notified(NamedTuple):
    """A destination, without the secret part of its address. With no `side` it is for all.

    `unsent` counts the messages that wait for it, and `fault` says why the last try failed.
    """

    id: str
    kind: str
    address: str
    side: str | None
    unsent: int
    fault: str | None


class Notifications:
    """One campaign's destinations. The caller must make sure that it is the host who asks."""

    def __init__(self, log: Logbook) -> None:
        self._log = log

    def listed(self) -> list[Notified]:
        return [self._shown(each) for each in destinations_of(self._log)]

    def add(self, url: str, side: str | None = None) -> Notified:
        url = url.strip()
        senders.check(url)
        side = "" if side is None else find_name(side, self._log.view(PLAYER, 1).sides, "side")
        new = Destination(secrets.token_hex(4), url, side)

        def with_it(setting: Webhook) -> Webhook:
            taken = {(setting.url, ""), *((each.url, each.side) for each in setting.others)}
            if (new.url, new.side) in taken:
                raise Refused("Those notifications go to that address already.")
            if len(setting.others) >= MOST_DESTINATIONS:
                raise Refused(f"A campaign may have {MOST_DESTINATIONS} destinations. Remove one.")
            return setting.but(others=(*setting.others, new))

        self._change(with_it)
        return self._shown(new)

    def remove(self, which: str) -> None:
        if (gone := self._find(which)).id == WEBHOOK:
            self.set_webhook(None)
        else:
            self._change(lambda old: old.but(others=tuple(d for d in old.others if d != gone)))

    def test(self, which: str) -> None:
        """Sends a message at once, and raises `Refused` if it does not go."""
        text = f"{self._log.listing.name}: this is a test of its notifications."
        if failure := send(self._find(which), text):
            raise Refused(f"The test was not sent, as {failure.reason}.")

    def set_webhook(self, url: str | None) -> None:
        if url is not None and not re.fullmatch(r"https?://[!-~]{1,2000}", url):
            raise BadInput(
                "A webhook is an address that starts with https://, from your chat's settings."
            )
        self._change(lambda setting: setting.but(url=url or ""))
        if url is None and next((outbox := Outbox(self._log, WEBHOOK)).unsent(), None):
            outbox.clear()

    def _find(self, which: str) -> Destination:
        for each in destinations_of(self._log):
            if each.id == which:
                return each
        raise NotFound("No destination of this campaign has that id.")

    def _shown(self, each: Destination) -> Notified:
        outbox = Outbox(self._log, each.id)
        kind = "chat" if each.id == WEBHOOK else senders.kind_of(each.url)
        unsent, fault = sum(1 for _ in outbox.unsent()), outbox.standing()[1].fault or None
        return Notified(each.id, kind, senders.masked(each.url), each.side or None, unsent, fault)

    def _change(self, changed: Callable[[Webhook], Webhook]) -> None:
        database, stream = self._log.database, self._log.webhook
        for _ in attempts(PATIENCE):
            row = database.last(stream)
            number, old = (row.originator_version, row.value) if row else (0, Webhook(""))
            with suppress(Conflict):
                database.save(StreamRow(stream, number + 1, changed(old)))
                return
        raise StoreError(BUSY)


def rows_for(news: News) -> tuple[list[StreamRow[object]], list[Destination]]:
    """Returns a command's messages, to be stored with its entries, and where they will go."""
    log, rows = news.log, list[StreamRow[object]]()
    if not (destinations := _in_use(log)):
        return [], []
    # The campaign may have been renamed since this program opened it.
    name = next(c.name for c in log.database.listings() if c.stream == log.listing.stream)
    for each in destinations:
        # Programs that read the `webhook` have had sides' keys since release 0.1.0.
        messages = news.messages(each.side, titled=each.id != WEBHOOK)
        named = (m.but(text=f"{name}: {m.text}") for m in messages)
        rows += Outbox(log, each.id).rows(news.draft[-1].entry.n, named)
    return rows, destinations


def send_waiting(log: Logbook, destinations: list[Destination] | None = None) -> None:
    """Begins to send whatever is stored for the campaign's destinations. It never raises."""
    try:
        for each in _in_use(log) if destinations is None else destinations:
            if next(Outbox(log, each.id).unsent(), None):
                Courier.wake(log, each.id)
    except DecklogError as fault:
        _LOG.error("Notifications will be sent later. %s", fault)


def _in_use(log: Logbook) -> list[Destination]:
    """A damaged setting must not stop the game, so it counts as none."""
    if os.environ.get("DECKLOG_NOTIFY") == "off":
        return []
    try:
        return destinations_of(log)
    except DamagedRow as fault:
        _LOG.error("No notification can be sent. %s", fault)
        return []


class Sweeper:
    """Sends what a restart or another program has left in a store, until it is closed."""

    def __init__(self, logs: Callable[[], list[Logbook]]) -> None:
        self._logs, self._stop = logs, threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._sweep()
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._stop.wait(SWEEP):
            self._sweep()

    def _sweep(self) -> None:
        with suppress(StoreError):  # Each request says so, if the store is down.
            for log in self._logs():
                send_waiting(log)
