"""`decklog app`: the console's pages, served to this computer's own browser and to nothing else."""

import gc
import hmac
import logging
import secrets
import socket
import threading
import traceback
from collections.abc import AsyncIterator, Callable
from contextlib import closing, suppress
from types import FrameType
from typing import Any
from urllib.parse import urlencode

import msgspec
import uvicorn
from anyio.to_thread import run_sync
from litestar import Litestar, Request, Response
from litestar.datastructures import State
from litestar.enums import ScopeType
from litestar.exceptions import HTTPException
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Receive, Scope, Send

from decklog.api.store import Store
from decklog.console.address import Address
from decklog.console.messages import Beat
from decklog.console.workspace import Workspace
from decklog.domain.errors import BadInput, DecklogError
from decklog.server.pages import HEADERS, Pages
from decklog.server.sharing import LocalSharing
from decklog.service.notifications import Sweeper
from decklog.session.repository import LocalRepository
from decklog.store.files import user_folder, write_unless_there

HOST = "127.0.0.1"
USUAL_PORTS = range(8866, 8886)
"""A page's drafts are kept by its port, so the same one is taken whenever it is free."""

_COOKIE = "decklog-app"
_A_YEAR = 365 * 24 * 3600
_NO_KEY = "Open Decklog by the link that decklog app printed when it started. That has its key."


class OwnBrowserOnly:
    """Lets in only a browser that has followed this run's link, and only from these pages.

    The link's key is exchanged for a cookie. That outlasts the run, so that an open page carries on
    when Decklog is started again.
    """

    def __init__(
        self, app: ASGIApp, workspace: Workspace, port: int, key: str, cookie: str
    ) -> None:
        self._app, self._workspace, self._key, self._cookie = app, workspace, key, cookie
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["user"] = self._workspace
        response = self._instead(Request(scope)) if scope["type"] == ScopeType.HTTP else None
        await (response or self._app)(scope, receive, send)

    def _instead(self, request: Request[Any, Any, Any]) -> ASGIResponse | None:
        """The refusal or the redirection that a request gets, if it is not to go on."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if host not in self._hosts:
            return _refusal(
                request, 403, "Decklog answers only at its own address on this computer."
            )
        if origin != f"http://{host}" and (origin or request.method != "GET"):
            return _refusal(request, 403, "Decklog takes requests only from its own pages.")
        address = Address.parse(request.scope["query_string"].decode("latin-1"))
        if _is_same(address["key"], self._key):
            cookie = f"{_COOKIE}={self._cookie}; HttpOnly; SameSite=Lax; Path=/; Max-Age={_A_YEAR}"
            onward = {"Location": f"/{address.but(key='')}", "Set-Cookie": cookie}
            return ASGIResponse(status_code=303, headers=HEADERS | onward)
        if not _is_same(request.cookies.get(_COOKIE, ""), self._cookie):
            return _refusal(request, 401, _NO_KEY)
        return None


def _is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _refusal(request: Request[Any, Any, Any], status: int, why: str) -> ASGIResponse:
    if request.method == "GET":
        return ASGIResponse(body=why, status_code=status, media_type="text/plain", headers=HEADERS)
    return ASGIResponse(
        body=msgspec.json.encode({"message": why}), status_code=status, headers=HEADERS
    )


def _as_response(request: Request[Any, Any, Any], fault: Exception) -> Response[dict[str, str]]:
    if isinstance(fault, DecklogError):
        return Response({"message": str(fault)}, status_code=400)
    if isinstance(fault, HTTPException) and fault.status_code < 500:
        why = (
            "That is more than Decklog takes at once." if fault.status_code == 413 else fault.detail
        )
        return Response({"message": why}, status_code=fault.status_code)
    logging.getLogger("decklog").error("".join(traceback.format_exception(fault)))
    why = "Decklog has met a fault of its own. The window that it was started from says where."
    return Response({"message": why}, status_code=500)


async def _beats(
    workspace: Workspace, address: Address, stopping: threading.Event
) -> AsyncIterator[Beat]:
    beat = Beat(-1)
    with suppress(DecklogError):  # The page takes the end of its stream for a lost connection.
        while not stopping.is_set():
            beat = await run_sync(workspace.wait, address, beat.head, abandon_on_cancel=True)
            yield beat


def _cookie_secret() -> str:
    """It is kept in a file that only its owner may read. If that fails, it lasts for this run."""
    fresh, file = secrets.token_urlsafe(32), user_folder() / "console.key"
    with suppress(OSError, UnicodeError):
        if not file.exists():
            user_folder().mkdir(parents=True, exist_ok=True)
            write_unless_there(file, fresh.encode(), 0o600)
        if len(kept := file.read_text("ascii").strip()) >= len(fresh):
            return kept
    return fresh


def _listen(port: int | None) -> socket.socket:
    for each in USUAL_PORTS if port is None else ():
        with suppress(OSError):
            return socket.create_server((HOST, each))
    try:
        return socket.create_server((HOST, port or 0))
    except (OSError, OverflowError) as fault:
        raise BadInput(f"Decklog cannot use port {port}: {fault}.") from None


def serve(store: Store, campaign: str, port: int | None, ready: Callable[[str], None]) -> None:
    """Serves until it is interrupted or terminated. `ready` is called with the link to open."""
    sharing, stopping, key = LocalSharing(store), threading.Event(), secrets.token_urlsafe(24)
    workspace = Workspace(store._repository, sharing)

    async def beats(request: Request[Any, Any, Any]) -> AsyncIterator[Beat]:
        return _beats(workspace, Address.parse(request.url.query), stopping)

    pages = Litestar(
        [Pages],
        state=State({"beats": beats}),
        exception_handlers={Exception: _as_response},
        openapi_config=None,
        logging_config=None,
    )

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            """Ends the live streams, which would delay the exit, and lets running orders finish."""
            stopping.set()
            self.force_exit, self.should_exit = self.should_exit, True

    local = store._repository
    sweeper = Sweeper(local.logs if isinstance(local, LocalRepository) else list)
    with _listen(port) as listener, closing(sharing), closing(sweeper):
        sweeper.start()
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = listener.getsockname()[1]
        app = OwnBrowserOnly(pages, workspace, port, key, _cookie_secret())
        config = uvicorn.Config(
            app,
            ws="none",
            interface="asgi3",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=30,
        )
        parts = {"campaign": campaign, "key": key}
        ready(f"http://{HOST}:{port}/?{urlencode({k: v for k, v in parts.items() if v})}")
        gc.freeze()  # Else the collector goes through every module again, in the middle of a click.
        Server(config).run([listener])
