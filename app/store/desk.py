"""Where a handle sends what it cannot do by reading: to a store's host, or to a server."""

from typing import Protocol

from decklog.domain.log.receipts import Receipt
from decklog.store.commands import Command
from decklog.store.rows import Deed, Pass


class Desk(Protocol):
    @property
    def player(self) -> str:
        """The name on the token, if there is one."""

    @property
    def seat(self) -> str:
        """The seat of the token, if there is one."""

    def submit(
        self, seat: str, command: Command, key: str | None = None, expect: int | None = None
    ) -> Deed: ...

    def receipt(self) -> Receipt: ...

    def alongside(self) -> "Desk":
        """Another, for another thread."""

    def invite(self, seat: str, player: str | None) -> str: ...

    def seats(self) -> list[Pass]: ...

    def revoke(self, which: str) -> list[Pass]: ...

    def set_webhook(self, url: str | None) -> None: ...
