"""Puts the server together, and runs it."""

import logging
import socket
from collections.abc import Callable, Container
from importlib.metadata import version
from types import FrameType
from typing import Any

import uvicorn
from litestar import Litestar, Request, Router, get
from litestar.datastructures import ResponseHeader, State
from litestar.openapi import OpenAPIConfig
from litestar.openapi.spec import Components, OpenAPIType, Schema, SecurityScheme
from litestar.plugins import OpenAPISchemaPlugin

from decklog.api.store import Store
from decklog.console.workspace import Pool
from decklog.domain.errors import BadInput
from decklog.domain.log.entries import Entry
from decklog.remote.wire import API, LARGEST_BODY
from decklog.server.cookies import GuestMiddleware, Invitations, beats
from decklog.server.cross_origin import CrossOriginMiddleware
from decklog.server.live import LiveStreams
from decklog.server.middleware import AccessMiddleware, as_response
from decklog.server.openapi import DocumentWithRefusals, name_every_method
from decklog.server.pages import Pages
from decklog.server.pulse import Pulse
from decklog.server.rates import RateLimiter
from decklog.server.routes import CampaignRoutes, StoreRoutes
from decklog.server.service import ServerService
from decklog.store.application import CATALOGUE

_LOG = logging.getLogger("decklog")
_SECURITY: list[dict[str, list[str]]] = [{"token": []}]


@get("/health", sync_to_thread=True, summary="Whether the server can read its store")
def health(request: Request[Any, Any, Any]) -> dict[str, str]:
    request.app.state.service.database.last(CATALOGUE)
    return {"status": "ok"}


def application(store: Store, rate: int, only: Container[str] | None = None) -> Litestar:
    service = ServerService(store, only)
    live, peers = LiveStreams(service), service.peers
    routes = [StoreRoutes, CampaignRoutes]
    checks: list[Any] = [CrossOriginMiddleware, AccessMiddleware]
    api = Router(API, route_handlers=routes, middleware=checks, security=_SECURITY)
    pages = Router("/", route_handlers=[Pages, Invitations], middleware=[GuestMiddleware])
    for_pages = {"pool": Pool(), "pulse": Pulse(service, live), "beats": beats}
    return Litestar(
        [health, api, pages],
        state=State(
            {"service": service, "live": live, "limiter": RateLimiter(rate, peers)} | for_pages
        ),
        exception_handlers={Exception: as_response},
        on_startup=[lambda: service.sweeper.start(), live.start, lambda: peers.start()],
        on_shutdown=[lambda: live.stop(), lambda: peers.stop(), lambda: service.sweeper.close()],
        openapi_config=_openapi_config(),
        plugins=[EntrySchema()],
        before_send=[name_every_method],
        request_max_body_size=LARGEST_BODY,
        response_headers=[ResponseHeader(name="Cache-Control", value="no-store")],
        logging_config=None,
    )


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Ends the live streams, which would delay the exit, and lets running orders finish."""
        self.config.app.state.live.stop()  # type: ignore[union-attr]
        self.force_exit, self.should_exit = self.should_exit, True


def serve(store: Store, host: str, port: int, rate: int, ready: Callable[[str], None]) -> None:
    """Serves until it is interrupted or terminated. `ready` is called with the address."""
    app = application(store, rate)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=512)
    except (OSError, OverflowError) as fault:
        raise BadInput(f"Decklog cannot listen on {host}, port {port}: {fault}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    _LOG.setLevel(logging.INFO)
    # There is a line for every request, and it needs none of what these would look up.
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None
    config = uvicorn.Config(
        app, log_config=None, access_log=False, server_header=False, timeout_graceful_shutdown=30
    )
    with listener:
        ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        _Server(config).run([listener])
    _LOG.info("Stopped.")


def _openapi_config() -> OpenAPIConfig:
    """Serves the OpenAPI document as JSON alone, since a viewer would load from other sites."""
    return OpenAPIConfig(
        "Decklog",
        version("decklog"),
        description="A refusal is a JSON object with `error` and `message`.",
        path=API,
        render_plugins=[DocumentWithRefusals()],
        components=Components(security_schemes={"token": SecurityScheme("http", scheme="bearer")}),
    )


class EntrySchema(OpenAPISchemaPlugin):
    """Describes an entry, whose event is raw bytes that Litestar cannot describe."""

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
