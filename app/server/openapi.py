"""Completes what the API says of itself: its refusals, and the methods that each route takes."""

from typing import Any

from litestar import Request
from litestar.datastructures import MutableScopeHeaders
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.types import Message, Scope

_REFUSALS = {
    400: "The request is malformed, or a value in it is bad.",
    401: "The token is missing, unknown or revoked.",
    403: "The token is for another seat or campaign.",
    404: "Something that the request names is not there.",
    409: "The log has moved on from `expect`.",
    413: "The body is over its limit.",
    422: "The rules refuse it.",
    429: "There are too many requests or live streams. Wait for `Retry-After`.",
    503: "The server cannot use its store just now.",
}
_WRITES_ONLY = (409, 413)
_FAILURE = {
    "title": "Failure",
    "type": "object",
    "properties": {"error": {"type": "string"}, "message": {"type": "string"}},
    "required": ["error", "message"],
}


class DocumentWithRefusals(JsonRenderPlugin):
    """Puts the server's own refusals in the document, in place of Litestar's."""

    def render(self, request: Request[Any, Any, Any], openapi_schema: dict[str, Any]) -> bytes:
        openapi_schema["components"]["schemas"]["Failure"] = _FAILURE
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Failure"}}}
        for path, operations in openapi_schema["paths"].items():
            for method, operation in operations.items():
                for status in (503,) if path == "/health" else _REFUSALS:
                    if method != "get" or status not in _WRITES_ONLY:
                        refusal = {"description": _REFUSALS[status], "content": content}
                        operation["responses"][str(status)] = refusal
        return super().render(request, openapi_schema)


async def name_every_method(message: Message, scope: Scope) -> None:
    """Litestar's answer to OPTIONS names only the first method that was declared for a route."""
    if scope.get("method") == "OPTIONS" and message["type"] == "http.response.start":
        headers = MutableScopeHeaders.from_message(message)
        if message["status"] == 204:
            routes, path = scope["litestar_app"].routes, scope["path_template"]
            methods = {m for each in routes if each.path_format == path for m in each.methods}
            headers["allow"] = ", ".join(sorted(methods))
