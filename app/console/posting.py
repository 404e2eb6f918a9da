"""Play by file in the console. In an imported copy, what a player does is kept for the host."""

from hashlib import sha256
from typing import Any
from warnings import warn

from decklog.domain.errors import Advice
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.projections.logbook import Logbook
from decklog.service import commands
from decklog.service.host import Host
from decklog.service.keepers import HostKeeper
from decklog.session.order_files import Outbox
from decklog.session.session import Backend
from decklog.store.files import make_folder, user_folder
from decklog.store.rows import CommandResult

POSTED = "That is in your file of orders. It will be played when your host has the file."


def is_kept_elsewhere(log: Logbook) -> bool:
    """Whether the campaign's dice are in another store, so that nothing can be played here."""
    return not (
        log.listing.keyed or log.view(UMPIRE, 1).seed is not None or HostKeeper(log).keeps_dice()
    )


class Posting(Outbox):
    """One seat's file of orders. Once the campaign has been taken over, it plays as usual."""

    def __init__(self, log: Logbook, seat: str) -> None:
        name = sha256(f"{log.listing.stream} {seat}".encode()).hexdigest()[:16]
        super().__init__(log, user_folder() / "orders" / f"{name}.jsonl")
        self._keys: set[str] = set()

    def submit(
        self, seat: str, command: commands.Command, key: str | None = None, *rest: Any, **more: Any
    ) -> CommandResult:
        if isinstance(command, commands.TakeOver) or not is_kept_elsewhere(self.log):
            return Host.submit(self, seat, command, key, *rest, **more)
        if key not in self._keys:
            make_folder(self.path.parent)
            super().submit(seat, command)
            self._keys |= {key} if key else set()
        warn(Advice(POSTED), stacklevel=1)
        return CommandResult(self.log.head() + 1, self.log.head())


def backend_for(backend: Backend, seat: str) -> Backend:
    """A player of an imported copy is given a `Posting`. Anyone else keeps their backend."""
    if type(backend) is not Host or not is_kept_elsewhere(backend.log):
        return backend
    is_a_player = seat in (backend.log.view(PLAYER, 1).sides or (PLAYER,))
    return Posting(backend.log, seat) if is_a_player else backend
