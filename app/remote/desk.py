"""Sends a seat's commands to its server."""

import uuid

from decklog.domain.errors import Refused
from decklog.domain.log.receipts import Receipt
from decklog.remote.mirror import Mirror
from decklog.remote.wire import CommandRequest, Done, Invitation, Seat, Token
from decklog.store.commands import Command, Journalling
from decklog.store.rows import Deed, Pass


class ServerDesk:
    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._http, self._route = mirror, mirror.connection, mirror.route

    @property
    def player(self) -> str:
        return self._mirror.summary.player

    @property
    def seat(self) -> str:
        return self._mirror.summary.seat

    def submit(
        self, seat: str, command: Command, key: str | None = None, expect: int | None = None
    ) -> Deed:
        """Nothing is sent to a server that has rolled back. With no `key` one is made up, so that
        a request whose answer is lost can be sent again."""
        self._mirror.refresh()
        request = CommandRequest(command=command, key=key or uuid.uuid4().hex, expect=expect)
        route = "journal" if isinstance(command, Journalling) else "commands"
        done = self._http.send("POST", f"{self._route}/{route}", Done, request, **{"as": seat})
        self._mirror.refresh()
        return Deed(done.first, done.last)

    def receipt(self) -> Receipt:
        self._mirror.refresh()
        if receipt := self._mirror.kept_receipt():
            return receipt
        raise Refused("This server does not keep the campaign's dice, so it cannot sign for it.")

    def alongside(self) -> "ServerDesk":
        return ServerDesk(self._mirror.fresh())

    def invite(self, seat: str, player: str | None) -> str:
        return self._http.send(
            "POST", f"{self._route}/seats", Token, Invitation(seat, player)
        ).token

    def seats(self) -> list[Pass]:
        return self._passes(self._http.get(f"{self._route}/seats", list[Seat]))

    def revoke(self, which: str) -> list[Pass]:
        revoked = self._http.send("DELETE", f"{self._route}/seats", list[Seat], None, which=which)
        return self._passes(revoked)

    def set_webhook(self, url: str | None) -> None:
        raise Refused("A webhook is set on the server's own machine, with its own --store.")

    def _passes(self, seats: list[Seat]) -> list[Pass]:
        """Of a token's digest, a server sends only as much as makes its id."""
        campaign = self._mirror.summary.key
        return [Pass(each.id, campaign, each.seat, each.player, each.revoked) for each in seats]
