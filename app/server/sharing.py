"""Shares campaigns from `decklog app` with the phones and computers on the same network."""

import socket
import threading
from contextlib import suppress
from ipaddress import IPv4Address
from typing import TYPE_CHECKING

import ifaddr
import uvicorn

from decklog.api.store import Store
from decklog.console.workspace import Shared
from decklog.domain.errors import DecklogError, Refused
from decklog.service import seat_tokens
from decklog.service.seat_tokens import link_for
from decklog.session.session import Session
from decklog.store.rows import SeatToken

if TYPE_CHECKING:
    from litestar import Litestar

_RATE = 100


def local_addresses() -> list[str]:
    """This computer's addresses on private networks, with a home network's likeliest first."""
    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4)
    private = (
        ip
        for ip in map(IPv4Address, found)
        if ip.is_private and not (ip.is_loopback or ip.is_link_local)
    )
    return sorted(
        map(str, private), key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10."))
    )


class LocalSharing:
    """A second server, which runs only while a campaign is shared, and honours only its links."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.RLock()
        self._shared: dict[str, tuple[Shared, Session]] = {}
        self._digests: set[str] = set()
        self._running: tuple[Litestar, uvicorn.Server, threading.Thread, str] | None = None

    def addresses(self) -> list[str]:
        return local_addresses()

    def of(self, session: Session) -> Shared | None:
        return self._shared.get(session.log.listing.stream, (None,))[0]

    def start(self, session: Session, host: str, seats: dict[str, str]) -> None:
        """Invites each of the `seats`, under the player's name that is given for it."""
        with self._lock:
            if self.of(session):
                return
            origin = self._listen(host)
            tokens = {seat: session.backend.invite(seat, name) for seat, name in seats.items()}
            self._digests.update(map(seat_tokens.digest_of, tokens.values()))
            links = {seat: link_for(origin, token) for seat, token in tokens.items()}
            self._shared[session.log.listing.stream] = Shared(origin, links), session.alongside()

    def stop(self, session: Session) -> None:
        """Revokes the links that were made for it."""
        with self._lock:
            shared, _ = self._shared.pop(session.log.listing.stream, (None, None))
            for link in shared.links.values() if shared else ():
                digest = seat_tokens.digest_of(link.partition("#")[2])
                self._digests.discard(digest)
                with suppress(DecklogError):  # It may have been revoked by hand.
                    session.backend.revoke(digest[:8])
            if self._running and not self._shared:
                app, server, thread, _ = self._running
                app.state.live.stop()
                server.should_exit, self._running = True, None
                thread.join(10)

    def close(self) -> None:
        for _, session in list(self._shared.values()):
            self.stop(session)

    def here(self, campaign: str) -> list[SeatToken]:
        return list(self._running[0].state.service.presence.here(campaign)) if self._running else []

    def _listen(self, host: str) -> str:
        from decklog.server import serving  # It would slow the start of `decklog app`.

        if self._running is None:
            if host not in self.addresses():
                raise Refused("This computer is not on a local network at that address.")
            try:
                listener = socket.create_server((host, 0))
            except OSError as fault:
                raise Refused(f"Decklog cannot listen at {host}: {fault.strerror}.") from None
            app = serving.application(self._store, _RATE, only=self._digests)
            server = uvicorn.Server(
                uvicorn.Config(app, log_config=None, access_log=False, server_header=False)
            )
            thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
            self._running = app, server, thread, f"http://{host}:{listener.getsockname()[1]}"
            thread.start()
        return self._running[3]
