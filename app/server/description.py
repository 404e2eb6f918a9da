"""The OpenAPI document. It is served as JSON alone, since a viewer would load from elsewhere."""

from importlib.metadata import version
from typing import Any

from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, OpenAPIType, Schema, SecurityScheme
from litestar.plugins import OpenAPISchemaPlugin

from decklog.domain.log.entries import Entry
from decklog.remote.wire import API

SECURITY: list[dict[str, list[str]]] = [{"token": []}]


def document() -> OpenAPIConfig:
    return OpenAPIConfig(
        "Decklog",
        version("decklog"),
        description="A refusal is a JSON object with `error` and `message`.",
        path=API,
        render_plugins=[JsonRenderPlugin()],
        components=Components(security_schemes={"token": SecurityScheme("http", scheme="bearer")}),
    )


class EntrySchema(OpenAPISchemaPlugin):
    """Litestar cannot describe an event that is kept as the bytes that were hashed."""

    @staticmethod
    def is_plugin_supported_type(value: Any) -> bool:
        return value is Entry

    def to_openapi_schema(self, field_definition: Any, schema_creator: Any) -> Schema:
        kinds = dict.fromkeys(("lane", "link", "salt", "digest"), OpenAPIType.STRING)
        kinds |= {"n": OpenAPIType.INTEGER, "event": OpenAPIType.OBJECT}
        return Schema(
            type=OpenAPIType.OBJECT,
            description="One line of an export: with `salt` and `event`, or sealed, with `digest`.",
            properties={key: Schema(type=kind) for key, kind in kinds.items()},
            required=["n", "lane", "link"],
        )
