"""Puts the server together, and runs it."""

import logging
import socket
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

import uvicorn
from litestar import Litestar, Request, Response, Router, get
from litestar.datastructures import ResponseHeader, State
from litestar.exceptions import HTTPException

from decklog.domain.errors import (
    BadEntry,
    BadInput,
    DecklogError,
    NotFound,
    OutOfDate,
    Refused,
    StoreError,
)
from decklog.handle.store import Store
from decklog.remote.wire import API, Failure
from decklog.server import description, routes
from decklog.server.club import Club, Forbidden
from decklog.server.door import STORE_IS_DOWN, Allowances, Door
from decklog.server.live import Live
from decklog.store import catalogue

_LOG = logging.getLogger("decklog")
_STATUSES: tuple[tuple[type[DecklogError], type[DecklogError], int], ...] = (
    (Forbidden, Refused, 403),
    (OutOfDate, OutOfDate, 409),
    (Refused, Refused, 422),
    (NotFound, NotFound, 404),
    (BadInput, BadInput, 400),
)
"""What is raised, what the caller is told that it was, and the status."""


@get("/health", sync_to_thread=True, summary="Whether the server can read its store")
def health(request: Request[Any, Any, Any]) -> dict[str, str]:
    request.app.state.club.database.record.last(catalogue.STREAM)
    return {"status": "ok"}


def _failure(request: Request[Any, Any, Any], fault: Exception) -> Response[Failure]:
    """A fault of the store or the server may name a path or a secret, so the caller is not told."""
    if isinstance(fault, StoreError | BadEntry):
        _LOG.error("%s", fault)
        return Response(Failure("StoreError", STORE_IS_DOWN), status_code=503)
    for raised, told, status in _STATUSES:
        if isinstance(fault, raised):
            return Response(Failure(told.__name__, str(fault)), status_code=status)
    if isinstance(fault, HTTPException) and fault.status_code < 500:
        return Response(Failure("BadInput", _explained(fault)), status_code=fault.status_code)
    where = "".join(traceback.format_tb(fault.__traceback__))
    _LOG.error("A %s was raised:\n%s", type(fault).__name__, where)
    return Response(
        Failure("StoreError", "The server has a fault. Its host can see where."), status_code=500
    )


def _explained(fault: HTTPException) -> str:
    if fault.status_code == 413:
        limits = routes.LARGEST_BODY, routes.LARGEST_NOTE, routes.LARGEST_UPLOAD
        why = "A request may have {:,} bytes, one to /journal {:,}, and an organiser's upload {:,}."
        return why.format(*limits)
    details = fault.extra if isinstance(fault.extra, list) else []
    return (
        "; ".join(f"{each.get('key')}: {each.get('message')}" for each in details) or fault.detail
    )


def application(store: Store, rate: int) -> Litestar:
    club = Club(store)
    live = Live(club)
    return Litestar(
        [
            health,
            Router(
                API,
                route_handlers=routes.guarded(),
                middleware=[Door],
                security=description.SECURITY,
            ),
        ],
        state=State({"club": club, "live": live, "allowances": Allowances(rate)}),
        exception_handlers={Exception: _failure},
        on_startup=[live.start],
        on_shutdown=[lambda: live.stop(), lambda: club.webhooks.close()],
        openapi_config=description.document(),
        plugins=[description.EntrySchema()],
        request_max_body_size=routes.LARGEST_BODY,
        response_headers=[ResponseHeader(name="Cache-Control", value="no-store")],
        logging_config=None,
    )


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Live streams would otherwise keep it waiting. Orders that are in hand are finished."""
        self.config.app.state.live.stop()  # type: ignore[union-attr]
        self.force_exit, self.should_exit = self.should_exit, True


def serve(store: Store, host: str, port: int, rate: int, ready: Callable[[str], None]) -> None:
    """Until it is interrupted or terminated. `ready` is told the address."""
    app = application(store, rate)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=512)
    except (OSError, OverflowError) as fault:
        raise BadInput(f"Decklog cannot listen on {host}, port {port}: {fault}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    _LOG.setLevel(logging.INFO)
    config = uvicorn.Config(
        app, log_config=None, access_log=False, server_header=False, timeout_graceful_shutdown=30
    )
    with listener:
        ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        _Server(config).run([listener])
    _LOG.info("Stopped.")
