"""What happens round every request: its token and rate are checked, and its errors answered."""

import asyncio
import logging
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec
from litestar import Request, Response
from litestar.exceptions import HTTPException
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from decklog.domain.errors import (
    BadEntry,
    BadInput,
    DecklogError,
    NotFound,
    OutOfDate,
    Refused,
    StoreError,
)
from decklog.remote.wire import LARGEST_BODY, LARGEST_IMPORT, LARGEST_NOTE, LARGEST_UPLOAD, Failure
from decklog.server.rates import RateLimiter
from decklog.server.service import Forbidden, ServerService, UnknownToken
from decklog.service import seat_tokens
from decklog.store.rows import SeatToken

STORE_IS_DOWN = "The server cannot use its store just now. Its host can see why."

COOKIE = "decklog-seat-"
"""A browser has a cookie for each of its seats, named with this and the seat's id."""

COMMAND = "command"
"""The option of a route that does nothing but `SeatAccess.submit`."""

_TOKEN_HEADERS = (b"authorization", b"decklog-seat")
_LOG = logging.getLogger("decklog")
_TOKEN_READERS = ThreadPoolExecutor(40)
"""They are apart from the routes' threads, so that a refusal does not wait for a long report."""
_HEADERS = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "1"}}
_STATUSES: tuple[tuple[type[DecklogError], type[DecklogError], int], ...] = (
    (UnknownToken, Refused, 401),
    (Forbidden, Refused, 403),
    (OutOfDate, OutOfDate, 409),
    (Refused, Refused, 422),
    (NotFound, NotFound, 404),
    (BadInput, BadInput, 400),
)
"""What is raised, what the caller is told that it was, and the status."""


class AccessMiddleware:
    """Refuses a request unless its token is good for the campaign, and logs each one."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, who = time.monotonic(), None

        async def logged(message: Message) -> None:
            if message["type"] == "http.response.start":
                # The path is repr'd, and the query left out, so that a caller cannot write the log.
                line = (scope.get("method"), scope["path"][:200], message["status"])
                took = 1_000 * (time.monotonic() - began)
                _LOG.info("%s %r %s, %.0f ms, seat %s", *line, took, who.id if who else "none")
            await send(message)

        try:
            who = await self._holder(scope)
            refusal = self._refusal(who, scope)
        except StoreError as fault:
            _LOG.error("%s", fault)
            refusal = 503, STORE_IS_DOWN
        if refusal:
            await refusing(*refusal)(scope, receive, logged)
        else:
            scope["user"] = who
            await self._app(scope, receive, logged)

    async def _holder(self, scope: Scope) -> SeatToken | None:
        """Looks the token up.

        A command's route does that again before it acts. So in a burst of commands this is
        skipped, which saves a change of threads.
        """
        if not (token := token_in(scope)):
            return None
        service: ServerService = scope["litestar_app"].state.service
        digest = seat_tokens.digest_of(token)
        if scope["route_handler"].opt.get(COMMAND) and (who := service.holder_just_now(digest)):
            return who
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(
            _TOKEN_READERS, seat_tokens.holder, service.database, token
        )

    def _refusal(self, who: SeatToken | None, scope: Scope) -> tuple[int, str] | None:
        limiter: RateLimiter = scope["litestar_app"].state.limiter
        address = (scope.get("client") or ("",))[0]
        if not limiter.take(who.digest if who else address):
            return 429, f"That is more than {limiter.rate} requests a second."
        if who is None or not scope["litestar_app"].state.service.serves(who):
            return 401, str(UnknownToken())
        if who.campaign == seat_tokens.EVERY_CAMPAIGN:
            return None
        key = scope["path_params"].get("campaign")
        if key is None and scope.get("method") != "GET":
            return 403, "Only an organiser may do that."
        if key not in (None, who.campaign):
            return 403, "Your token is not for that campaign."
        return None


def token_in(scope: Scope) -> str:
    """The bearer token, or the cookie of the seat that one of our pages names.

    No other site can send that header together with our cookies.
    """
    given = {name: value for name, value in scope["headers"] if name in _TOKEN_HEADERS}
    if seat := given.get(b"decklog-seat"):
        return Request[Any, Any, Any](scope).cookies.get(COOKIE + seat.decode("latin-1"), "")
    scheme, _, token = given.get(b"authorization", b"").decode("latin-1").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def refusing(status: int, why: str) -> ASGIResponse:
    body = msgspec.json.encode(Failure("Refused" if status < 429 else "StoreError", why))
    return ASGIResponse(body=body, status_code=status, headers=_HEADERS.get(status))


def as_response(request: Request[Any, Any, Any], fault: Exception) -> Response[Failure]:
    """Answers an error. A fault of the store or server may hold a secret, so it is only logged."""
    if isinstance(fault, StoreError | BadEntry):
        _LOG.error("%s", fault)
        return Response(Failure("StoreError", STORE_IS_DOWN), status_code=503)
    for raised, told, status in _STATUSES:
        if isinstance(fault, raised):
            failure = Failure(told.__name__, str(fault))
            return Response(failure, status_code=status, headers=_HEADERS.get(status))
    if isinstance(fault, HTTPException) and fault.status_code < 500:
        failure = Failure("BadInput", _explained(fault))
        headers = fault.headers or _HEADERS.get(fault.status_code)
        return Response(failure, status_code=fault.status_code, headers=headers)
    where = "".join(traceback.format_tb(fault.__traceback__))
    _LOG.error("A %s was raised:\n%s", type(fault).__name__, where)
    return Response(
        Failure("StoreError", "The server has a fault. Its host can see where."), status_code=500
    )


def _explained(fault: HTTPException) -> str:
    if fault.status_code == 413:
        return (
            f"A request may have {LARGEST_BODY:,} bytes, "
            f"one to /journal, /tables or /decks {LARGEST_NOTE:,}, "
            f"a scenario {LARGEST_UPLOAD:,}, and an import {LARGEST_IMPORT:,}."
        )
    details = fault.extra if isinstance(fault.extra, list) else []
    return (
        "; ".join(f"{each.get('key')}: {each.get('message')}" for each in details) or fault.detail
    )
