"""Lets a page from anywhere, such as the saved checker, call the API with a bearer token.

A cookie is no use to such a page. Credentials are never allowed, nor is the header that names a
cookie's seat, and only the answer to a request that has a token can be read.
"""

from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Scope, Send

_PREFLIGHT = {
    "access-control-allow-origin": "*",
    "access-control-allow-methods": "GET, POST, DELETE",
    "access-control-allow-headers": "Authorization, Content-Type, Last-Event-ID",
    "access-control-max-age": "7200",
}
_READABLE = [
    (b"access-control-allow-origin", b"*"),
    (b"access-control-expose-headers", b"Retry-After"),
]


class CrossOriginMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def readable(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_READABLE]
            await send(message)

        headers = dict(scope["headers"])
        if scope.get("method") == "OPTIONS" and b"access-control-request-method" in headers:
            await ASGIResponse(status_code=204, headers=_PREFLIGHT)(scope, receive, send)
        elif b"origin" in headers and headers.get(b"authorization", b"").lower()[:7] == b"bearer ":
            await self._app(scope, receive, readable)
        else:
            await self._app(scope, receive, send)
