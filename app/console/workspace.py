"""The campaigns that a console can open, and the seats that its visitor may take in them."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, Protocol

from decklog.console import preferences
from decklog.console.address import Address
from decklog.console.messages import HEARTBEAT, LARGEST_UPLOAD, Beat
from decklog.console.posting import backend_for
from decklog.console.preferences import Invitation, Preferences
from decklog.domain.errors import NotFound, Refused
from decklog.domain.log.lanes import PLAYER, UMPIRE
from decklog.service.seat_tokens import SPECTATOR
from decklog.session.repository import Repository, open_repository
from decklog.session.session import Backend, Session, Stored
from decklog.store.rows import SeatToken
from decklog.systems import installed

_GIVEN = "given"


class Handle(NamedTuple):
    """One thread's way to a campaign. `cache` is for whatever is slow to work out again."""

    backend: Backend
    cache: dict[Any, Any]


class Pool:
    """Lends handles that no one else is using, so that a long report holds up no order."""

    def __init__(self) -> None:
        self._opened: dict[Hashable, tuple[Backend, list[Handle]]] = {}

    @contextmanager
    def lend(self, key: Hashable, open_it: Callable[[], Backend]) -> Iterator[Handle]:
        backend, idle = self._opened.get(key) or self._opened.setdefault(key, (open_it(), []))
        try:
            handle = idle.pop()
        except IndexError:
            handle = Handle(backend.alongside(), {})
        try:
            yield handle
        finally:
            idle.append(handle)

    def clear(self) -> None:
        self._opened = {}


class Shared(NamedTuple):
    """Where a campaign is shared on the local network, and the link for each seat."""

    origin: str
    links: dict[str, str]


class Sharing(Protocol):
    """What `decklog app` has for sharing a campaign on the local network."""

    def addresses(self) -> list[str]: ...

    def of(self, session: Session) -> Shared | None: ...

    def start(self, session: Session, host: str, seats: dict[str, str]) -> None: ...

    def stop(self, session: Session) -> None: ...

    def close(self) -> None: ...

    def here(self, campaign: str) -> list[SeatToken]: ...


class Workspace:
    """A store, and the servers that have been joined from this computer.

    A server has a kind of its own, for a visitor who `is_host` only with an organiser's token.
    """

    is_own_computer = is_host = True
    largest_upload = LARGEST_UPLOAD
    origin = ""
    """The address of the server that the visitor has come to."""

    def __init__(self, store: Repository, sharing: Sharing | None = None) -> None:
        self._store, self.sharing, self._pool = store, sharing, Pool()
        self._servers: dict[str, Repository] = {}
        self._given: dict[str, Backend] = {}

    @property
    def store(self) -> Repository:
        self.check_is_host()
        return self._store

    def check_is_host(self) -> None:
        if not self.is_host:
            raise Refused("Only the host may do that.")

    def check_is_own_computer(self) -> None:
        if not self.is_own_computer:
            raise Refused("That is done in decklog app, on your own computer.")

    def campaigns(self) -> list[tuple[Stored, Address]]:
        return [(each, Address(campaign=each.name)) for each in self.store.campaigns()]

    def adopt(self, session: Session) -> Address:
        """Takes in a campaign that is already open, wherever it is kept, and gives its address."""
        self._given[session.name] = session.backend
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
        server, name = address["server"], address["campaign"]
        given = self._given.get(name) if server == _GIVEN else None
        with self._pool.lend(
            (server, name), lambda: given or self.repository(server).open(name).backend
        ) as handle:
            yield handle

    def wait(self, address: Address, seen: int) -> Beat:
        """Waits for the log to go past an entry, or for the next heartbeat.

        Having `seen` -1, one is answered at once.
        """
        with suppress(NotFound):
            if address["campaign"]:
                with self.handle(address) as handle:
                    log = handle.backend.log.fresh()
                log.wait(seen, HEARTBEAT)
                return Beat.of(log.head(), self.here(log.listing.stream))
        time.sleep(0 if seen < 0 else HEARTBEAT)
        return Beat()

    def here(self, campaign: str) -> list[SeatToken]:
        """Those who have a page of a campaign open by a link, as far as that is known."""
        return self.sharing.here(campaign) if self.sharing else []

    def forget(self) -> None:
        """Has every campaign opened afresh, as it must be after a restore or a change of name."""
        self._pool.clear()

    # Seats

    def seats_open(self, backend: Backend) -> tuple[str, ...]:
        """The seats that may be taken. A token gives one, until it is the umpire's or play ends."""
        view = backend.log.view(PLAYER)
        if backend.seat in ("", UMPIRE) or view.finished:
            return (*view.sides, UMPIRE, PLAYER) if view.sides else (PLAYER, UMPIRE)
        return (seat_of(backend.seat),)

    def seated(self, backend: Backend, seat: str) -> Session:
        session = Session(backend_for(backend, seat), None if seat in ("", PLAYER) else seat)
        if backend.seat and session.seat not in (PLAYER, *self.seats_open(backend)):
            raise Refused(f"Your token is for {backend.seat}, and not for {session.seat}.")
        return session

    def usual_seat(self, backend: Backend) -> str:
        """The last seat taken, or the token's, or the only player's. It is blank if in doubt."""
        last = Preferences.load().seats.get(backend.log.view(PLAYER).id)
        if last in self.seats_open(backend):
            return str(last)
        return seat_of(backend.seat) or sole_seat(backend)

    def remember_seat(self, campaign: str, seat: str) -> None:
        preferences.remember_seat(campaign, seat)


def connect(invitation: Invitation) -> Repository:
    return open_repository(invitation.address, invitation.token, installed())


def seat_of(token_seat: str) -> str:
    """The seat in which a token's holder reads."""
    return PLAYER if token_seat == SPECTATOR else token_seat


def sole_seat(backend: Backend) -> str:
    """The only seat that a person plays, or blank if there are several."""
    view = backend.log.view(PLAYER)
    automatic = view.game.system.automatic_sides(view.game.state)
    people = [side for side in view.sides if side not in automatic] if view.sides else [PLAYER]
    return people[0] if len(people) == 1 else ""
