"""Every request passes here first: for its token, rate and campaign, and to be logged."""

import logging
import time
from typing import Any

import anyio.to_thread
import msgspec
from litestar.datastructures import Headers
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from decklog.domain.errors import StoreError
from decklog.remote.wire import Failure
from decklog.service import seat_tokens
from decklog.store.rows import SeatToken

STORE_IS_DOWN = "The server cannot use its store just now. Its host can see why."

_LOG = logging.getLogger("decklog")
_BURST = 2
"""A caller may spend this many seconds' allowance at once."""
_MOST_CALLERS = 10_000


class RateLimiter:
    """A token bucket for each caller."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._full_at: dict[str, float] = {}

    def take(self, caller: str) -> bool:
        now = time.monotonic()
        if len(self._full_at) > _MOST_CALLERS:
            self._full_at = {each: at for each, at in self._full_at.items() if at > now}
        full_at = max(self._full_at.get(caller, now), now) + 1 / self.rate
        if full_at > now + _BURST:
            return False
        self._full_at[caller] = full_at
        return True


class AccessMiddleware:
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
            await _refuse(logged, *refusal)
        else:
            scope["user"] = who
            await self._app(scope, receive, logged)

    async def _holder(self, scope: Scope) -> SeatToken | None:
        token = token_in(scope)
        return (
            await anyio.to_thread.run_sync(
                seat_tokens.holder, scope["litestar_app"].state.club.database, token
            )
            if token
            else None
        )

    def _refusal(self, who: SeatToken | None, scope: Scope) -> tuple[int, str] | None:
        allowances: RateLimiter = scope["litestar_app"].state.allowances
        address = (scope.get("client") or ("",))[0]
        if not allowances.take(who.digest if who else address):
            return 429, f"That is more than {allowances.rate} requests a second."
        if who is None:
            return 401, "The server does not know this token, or it has been revoked."
        key = scope["path_params"].get("campaign")
        organising = key is None and scope.get("method") != "GET"
        if who.campaign != seat_tokens.EVERY_CAMPAIGN and (
            organising or key not in (None, who.campaign)
        ):
            return (
                403,
                "Only an organiser may do that."
                if organising
                else "Your token is not for that campaign.",
            )
        return None


def token_in(scope: Scope) -> str:
    scheme, _, token = Headers.from_scope(scope).get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def _refuse(send: Send, status: int, why: str) -> None:
    extra = {401: (b"www-authenticate", b"Bearer"), 429: (b"retry-after", b"1")}
    headers = [(b"content-type", b"application/json"), *filter(None, [extra.get(status)])]
    body = msgspec.json.encode(Failure("Refused" if status < 429 else "StoreError", why))
    start: Any = {"type": "http.response.start", "status": status, "headers": headers}
    await send(start)
    await send({"type": "http.response.body", "body": body, "more_body": False})
