"""Where a campaign's handle sends everything that is not a read: to its store, or to a server."""

import re
from typing import Protocol

from decklog.domain.errors import BadInput
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.domain.log.receipts import Receipt
from decklog.domain.words import find_name
from decklog.service import seat_tokens
from decklog.service.commands import Command
from decklog.service.host import Host
from decklog.service.logbook import Logbook
from decklog.store.rows import CommandResult, SeatToken, Webhook


class Backend(Protocol):
    @property
    def player(self) -> str:
        """The name on the token, if there is one."""

    @property
    def seat(self) -> str:
        """The seat of the token, if there is one."""

    def submit(
        self, seat: str, command: Command, key: str | None = None, expect: int | None = None
    ) -> CommandResult: ...

    def receipt(self) -> Receipt: ...

    def alongside(self) -> "Backend":
        """Returns another backend for the same campaign, for another thread."""

    def invite(self, seat: str, player: str | None) -> str: ...

    def seats(self) -> list[SeatToken]: ...

    def revoke(self, which: str) -> list[SeatToken]: ...

    def set_webhook(self, url: str | None) -> None: ...


class LocalBackend:
    """Acts on a store that this process has open. Whoever can open a store is trusted."""

    player = seat = ""

    def __init__(self, logbook: Logbook) -> None:
        self._log, self._host = logbook, Host(logbook)

    def submit(
        self, seat: str, command: Command, key: str | None = None, expect: int | None = None
    ) -> CommandResult:
        return self._host.submit(seat, command, key, expect)

    def receipt(self) -> Receipt:
        return self._host.keeper.receipt()

    def alongside(self) -> "LocalBackend":
        return LocalBackend(self._log.fresh())

    def invite(self, seat: str, player: str | None) -> str:
        sides = self._log.view(PLAYER, 1).sides or (PLAYER,)
        seat = find_name(seat, (*sides, UMPIRE, seat_tokens.SPECTATOR), "seat")
        return seat_tokens.issue(self._log.database, self._log.listing.stream, seat, player or seat)

    def seats(self) -> list[SeatToken]:
        return seat_tokens.issued(self._log.database, self._log.listing.stream)

    def revoke(self, which: str) -> list[SeatToken]:
        return seat_tokens.revoke(self._log.database, self._log.listing.stream, which)

    def set_webhook(self, url: str | None) -> None:
        if url is not None and not re.fullmatch(r"https?://[!-~]{1,2000}", url):
            raise BadInput(
                "A webhook is an address that starts with https://, from your chat's settings."
            )
        self._log.database.append(self._log.webhook, Webhook(url or ""))
