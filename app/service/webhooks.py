"""Says in a club's chat who is waited for. It tells only what an onlooker could see."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx

from decklog.domain.campaign import Campaign
from decklog.domain.errors import StoreError
from decklog.domain.log.lanes import PLAYER
from decklog.domain.words import listed
from decklog.service.logbook import Logbook
from decklog.store.rows import CommandResult

GRACE = 10.0
"""The seconds after which a witness that has not answered is taken to be away."""

_LOG = logging.getLogger("decklog")


class Webhooks:
    def __init__(self) -> None:
        self._courier = ThreadPoolExecutor(max_workers=1)
        self._reminders: dict[str, threading.Timer] = {}

    def announce(self, log: Logbook, deed: CommandResult) -> None:
        """It is sent in the background, once, and a chat that is down holds up no order."""
        row = log.database.record.last(log.webhook)
        if row and row.value.url:
            before, after = log.view(PLAYER, deed.first - 1), log.view(PLAYER, deed.last)
            if typing := _typing(log, before, after):
                self._courier.submit(_post, row.value.url, f"{log.listing.name}: {typing}")
            if reminder := self._reminders.pop(log.listing.stream, None):
                reminder.cancel()
            if after.waiting and after.waiting.request:
                terms = (log.fresh(), row.value.url, after.waiting.request)
                reminder = threading.Timer(GRACE, _remind, terms)
                self._reminders[log.listing.stream], reminder.daemon = reminder, True
                reminder.start()
                return
            if before.waiting and before.waiting.kind == "witness":
                before = log.view(PLAYER, (before.waiting.order or before.waiting.since) - 1)
            if news := _news(before, after):
                self._courier.submit(_post, row.value.url, f"{log.listing.name}: {news}")

    def close(self) -> None:
        for reminder in list(self._reminders.values()):
            reminder.cancel()
        self._courier.shutdown()


def _remind(log: Logbook, url: str, request: int) -> None:
    """The log is read again, since another process may have heard from the witnesses."""
    try:
        waiting = log.view(PLAYER).waiting
    except StoreError as fault:
        _LOG.error("%s", fault)
        return
    if waiting and waiting.request == request:
        _post(url, f"{log.listing.name}: the dice are waiting for {waiting.seat} to witness.")


def _typing(log: Logbook, before: Campaign, after: Campaign) -> str:
    """The other side is told at once of a die that is typed into a game of fair dice."""
    if after.dice != "table" and after.typed.seen > before.typed.seen:
        (line,) = log.lines(PLAYER, after.typed.latest, after.typed.latest)
        return f"a player's own die or card was typed in, at entry {line.n}. {line.text}"
    if after.dice != "table" and after.typed.sealed > before.typed.sealed and after.waiting:
        return f"{after.waiting.seat} is typing in a secret throw."
    return ""


def _news(before: Campaign, after: Campaign) -> str:
    if after.proposal and after.to_consent:
        asker, others = after.proposal.agreed[0], listed(after.to_consent)
        wanted = "to type in dice" if after.proposal.correction.order else "for a correction"
        return f"{asker} asks {wanted}, which waits for the consent of {others}."
    if after.finished:
        return "the campaign has ended." * (not before.finished)
    called = [
        seat for seat in after.awaited if seat not in before.awaited and seat in after.players
    ]
    return f"your move, {listed(called)}." if called else ""


def _post(url: str, text: str) -> None:
    """Discord reads `content`, and Slack and Mattermost `text`. A name can ping no one."""
    plain = (
        text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("@", "@\u200b")
    )
    message = {"content": text, "text": plain, "allowed_mentions": {"parse": []}}
    try:
        status = httpx.post(url, json=message, timeout=10).status_code
    except (httpx.HTTPError, httpx.InvalidURL) as fault:
        _LOG.warning("The webhook could not be reached (%s).", type(fault).__name__)
    else:
        if status >= 300:
            _LOG.warning("The webhook answered with status %s.", status)
