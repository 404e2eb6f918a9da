"""The campaigns that a console can open, and the seats that its visitor may take in them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from decklog.console.address import Address
from decklog.console.preferences import Invitation, Preferences
from decklog.domain.errors import NotFound, Refused
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.service.seat_tokens import SPECTATOR
from decklog.session.repository import Repository, open_repository
from decklog.session.session import Backend, Session
from decklog.systems import installed

_GIVEN = "given"


class Handle(NamedTuple):
    """One thread's way to a campaign. `cache` is for whatever is slow to work out again."""

    backend: Backend
    cache: dict[Any, Any]


class Workspace:
    """A store, and the servers that have been joined from this computer."""

    def __init__(self, store: Repository) -> None:
        self.store = store
        self._servers: dict[str, Repository] = {}
        self._opened: dict[tuple[str, str], tuple[Backend, list[Handle]]] = {}

    def adopt(self, session: Session) -> Address:
        """Takes in a campaign that is already open, wherever it is kept, and gives its address."""
        self._opened[_GIVEN, session.name] = session.backend, []
        return Address(server=_GIVEN, campaign=session.name, seat=session.seat)

    def repository(self, server: str) -> Repository:
        """The store, or with a server's key, that server."""
        if not server:
            return self.store
        if server not in self._servers:
            invitation = next((i for i in Preferences.load().joined if i.key == server), None)
            if invitation is None:
                raise NotFound("That game's server has not been joined from this computer.")
            self._servers[server] = connect(invitation)
        return self._servers[server]

    @contextmanager
    def handle(self, address: Address) -> Iterator[Handle]:
        """Lends a handle that no one else is using, so that a long report holds up no order."""
        key = address["server"], address["campaign"]
        if key not in self._opened:
            self._opened[key] = self.repository(key[0]).open(key[1]).backend, []
        backend, idle = self._opened[key]
        try:
            handle = idle.pop()
        except IndexError:
            handle = Handle(backend.alongside(), {})
        try:
            yield handle
        finally:
            idle.append(handle)

    def wait(self, address: Address, seen: int, seconds: float) -> int:
        """Waits for the log to go past an entry, or for so many seconds. Returns its last entry.

        That is 0 if the address has no campaign. Having `seen` -1, one is answered at once.
        """
        with suppress(NotFound):
            if address["campaign"]:
                with self.handle(address) as handle:
                    log = handle.backend.log.fresh()
                log.wait(seen, seconds)
                return log.head()
        time.sleep(0 if seen < 0 else seconds)
        return 0

    def forget(self) -> None:
        """Has every campaign opened afresh, as it must be after a restore or a change of name."""
        self._opened = {key: each for key, each in self._opened.items() if key[0] == _GIVEN}


def connect(invitation: Invitation) -> Repository:
    return open_repository(invitation.address, invitation.token, installed())


def seats_open(backend: Backend) -> tuple[str, ...]:
    """The seats that may be taken. A token gives one, until it is the umpire's or play ends."""
    view = backend.log.view(PLAYER)
    if backend.seat in ("", UMPIRE) or view.finished:
        return (*view.sides, UMPIRE, PLAYER) if view.sides else (PLAYER, UMPIRE)
    return (PLAYER if backend.seat == SPECTATOR else backend.seat,)


def seated(backend: Backend, seat: str) -> Session:
    session = Session(backend, None if seat in ("", PLAYER) else seat)
    is_own = backend.seat in ("", session.seat) or session.seat == PLAYER
    if not (is_own or session.seat in seats_open(backend)):
        raise Refused(f"Your token is for {backend.seat}, and not for {session.seat}.")
    return session


def usual_seat(backend: Backend) -> str:
    """The seat of the token, or the last taken, or the only player's. It is blank if in doubt."""
    view, seats = backend.log.view(PLAYER), seats_open(backend)
    if (last := Preferences.load().seats.get(view.id)) in seats:
        return str(last)
    if backend.seat or not view.sides:
        return backend.seat if backend.seat in seats else PLAYER
    people = [
        side for side in view.sides if side not in view.game.system.automatic_sides(view.game.state)
    ]
    return people[0] if len(people) == 1 else ""
