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
        schemas = openapi_schema["components"]["schemas"]
        schemas["Failure"] = _FAILURE
        _make_lone_tags_optional(schemas)
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Failure"}}}
        for path, operations in openapi_schema["paths"].items():
            for method, operation in operations.items():
                for status in (503,) if path == "/health" else _REFUSALS:
                    if method != "get" or status not in _WRITES_ONLY:
                        refusal = {"description": _REFUSALS[status], "content": content}
                        operation["responses"][str(status)] = refusal
        return super().render(request, openapi_schema)


def _make_lone_tags_optional(schemas: dict[str, Any]) -> None:
    """A field that can hold only one kind of record is accepted without that kind's tag."""
    for schema in schemas.values():
        fields = schema.get("properties", {})
        for name, field in fields.items():
            record = schemas.get(field.get("$ref", "").rpartition("/")[2], {})
            required = record.get("required", ())
            untagged = [each for each in required if "const" not in record["properties"][each]]
            if len(untagged) < len(required):
                fields[name] = record | {"required": untagged}


async def name_every_method(message: Message, scope: Scope) -> None:
    """Litestar's answer to OPTIONS names only the first method that was declared for a route."""
    if scope.get("method") == "OPTIONS" and message["type"] == "http.response.start":
        headers = MutableScopeHeaders.from_message(message)
        if message["status"] == 204:
            routes, path = scope["litestar_app"].routes, scope["path_template"]
            methods = {m for each in routes if each.path_format == path for m in each.methods}
            headers["allow"] = ", ".join(sorted(methods))
