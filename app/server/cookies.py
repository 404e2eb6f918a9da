"""How a browser gets, keeps and shows its seats, and the checks on every request for a page.

An invitation has its token after the `#`, which a browser sends to no one. So it is in no log or
referrer, and a chat program's preview never sees it. The page posts it here for a cookie.
"""

from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import urlsplit

from anyio import sleep
from anyio.to_thread import run_sync
from litestar import Controller, Request, Response, get, post
from litestar.datastructures import Cookie
from litestar.exceptions import TooManyRequestsException
from litestar.response import Redirect
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from decklog.console import templating
from decklog.console.address import Address
from decklog.console.messages import HEARTBEAT, Beat
from decklog.console.workspace import seat_of
from decklog.domain.errors import NotFound, StoreError
from decklog.domain.frozen import Frozen
from decklog.server.guests import GuestWorkspace, holders
from decklog.server.live import LiveStreams
from decklog.server.middleware import COOKIE, STORE_IS_DOWN, refusing
from decklog.server.pages import HEADERS, LARGEST_REQUEST
from decklog.server.pulse import MOST_PAGES
from decklog.server.service import Forbidden
from decklog.service.seat_tokens import SPECTATOR
from decklog.store.rows import SeatToken

MOST_SEATS = 60
"""So many of a browser's cookies are looked at."""
_KEPT = 400 * 24 * 3600
"""This is the longest that a browser keeps a cookie. It is renewed at every visit."""
_LARGEST_OF_A_STRANGER = 10_000

Caller = Request[Any, Any, Any]


class GuestMiddleware:
    """Gives a request its `GuestWorkspace`, or refuses it before its body has been read."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request: Caller = Request(scope)
        state, sent = request.app.state, _tokens_in(request)
        if request.method != "GET" and not _is_from_our_page(request):
            await refusing(403, "Decklog takes requests only from its own pages.")(
                scope, receive, send
            )
            return
        try:
            needs_seats = sent and not scope["path"].startswith("/static/")
            seats = await run_sync(holders, state.service, sent) if needs_seats else {}
        except StoreError:
            await refusing(503, STORE_IS_DOWN)(scope, receive, send)
            return
        spent = [token for token in sent if token not in seats]
        scope["user"] = GuestWorkspace(
            state.service, state.pool, [*seats.values()], _origin(request), spent
        )
        if refusal := _refusal(request, scope["user"]):
            await refusing(*refusal)(scope, receive, send)
            return

        async def renewing(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookies = (
                    _cookie(request, who, token).to_encoded_header() for token, who in seats.items()
                )
                message["headers"] = [*message.get("headers", ()), *cookies]
            await send(message)

        await self._app(scope, receive, renewing if scope["path"] == "/" else send)


def _tokens_in(request: Caller) -> list[str]:
    return [token for name, token in request.cookies.items() if name.startswith(COOKIE)][
        -MOST_SEATS:
    ]


def _is_from_our_page(request: Caller) -> bool:
    """Browsers say so themselves over HTTPS. Elsewhere, the Origin must be this very host."""
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    return request.headers.get("origin", "").partition("://")[2] == request.headers.get("host")


def _origin(request: Caller) -> str:
    """The address at which the visitor reaches the server, which may be a proxy's."""
    if request.method != "GET" and (origin := request.headers.get("origin", "null")) != "null":
        return origin
    return f"{request.headers.get('x-forwarded-proto', 'http')}://{request.headers.get('host', '')}"


def _refusal(request: Caller, workspace: GuestWorkspace) -> tuple[int, str] | None:
    limiter, address = request.app.state.limiter, request.client.host if request.client else ""
    # Many may share a spectator's link, so each of those has the allowance of his own address.
    own = next((who.digest for who in workspace.tokens if who.seat != SPECTATOR), address)
    if not limiter.take(own):
        return 429, f"That is more than {limiter.rate} requests a second."
    most = LARGEST_REQUEST if workspace.tokens else _LARGEST_OF_A_STRANGER
    most += workspace.largest_upload if request.scope["path"] == "/upload" else 0
    length = request.headers.get("content-length", "0" if request.method == "GET" else "")
    if not length.isdecimal():
        return 411, "A request must say how long it is."
    if int(length[:20]) > most:
        return (
            413,
            f"That is over {most:,} bytes, the most that this server takes from you at once.",
        )
    return None


def _cookie(request: Caller, who: SeatToken, token: str) -> Cookie:
    is_secure = urlsplit(_origin(request)).scheme == "https"
    return Cookie(COOKIE + who.id, value=token, max_age=_KEPT, httponly=True, secure=is_secure)


class _Invitation(Frozen):
    token: str


class Invitations(Controller):
    include_in_schema = False
    response_headers = HEADERS

    @get("/join", sync_to_thread=True)
    def invitation(self) -> Response[str]:
        return Response(str(templating.render("join")), media_type="text/html")

    @post("/join", status_code=200, sync_to_thread=True)
    def join(self, request: Caller, data: _Invitation) -> Response[dict[str, str]]:
        """Following a link does not use it up, so it opens its seat on any number of devices."""
        service = request.app.state.service
        if not (who := holders(service, [data.token]).get(data.token)):
            raise Forbidden(
                "This link does not open a seat here. It may have been cut short, or revoked. "
                "Ask your host for a new one."
            )
        name = next(
            (each.name for each in service.database.listings() if each.stream == who.campaign), ""
        )
        address = Address(campaign=name, seat=name and seat_of(who.seat))
        return Response({"address": str(address)}, cookies=[_cookie(request, who, data.token)])

    @post("/leave", sync_to_thread=False)
    def leave(self, request: Caller) -> Redirect:
        names = (name for name in request.cookies if name.startswith(COOKIE))
        return Redirect("./", status_code=303, cookies=[Cookie(name, max_age=0) for name in names])


async def beats(request: Caller) -> AsyncIterator[Beat]:
    """The news for one of a guest's pages."""
    workspace: GuestWorkspace = request.user
    state, address = request.app.state, Address.parse(request.url.query)
    try:
        key, who = await run_sync(workspace.seat_for, address)
    except NotFound:
        return _only_heartbeats(state.live)
    if not state.pulse.has_room_for(who):
        raise TooManyRequestsException(f"A link may have {MOST_PAGES} pages open.")
    following: AsyncIterator[Beat] = state.pulse.beats(key, who)
    return following


async def _only_heartbeats(live: LiveStreams) -> AsyncIterator[Beat]:
    while not live.is_stopping:
        yield Beat()
        await sleep(HEARTBEAT)
