"""Serves the console as plain pages. Whoever mounts these routes decides who may reach them."""

import gzip
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
from anyio.to_thread import run_sync
from litestar import Controller, Request, Response, get, post
from litestar.exceptions import NotFoundException
from litestar.response import ServerSentEvent
from markupsafe import Markup

from decklog.console import messages, proof, templating
from decklog.console.address import Address
from decklog.console.console import draw_picture, respond
from decklog.console.uploads import Uploads
from decklog.console.workspace import Workspace
from decklog.domain.errors import BadInput
from decklog.domain.frozen import Frozen

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
LARGEST_REQUEST = 5_000_000

Caller = Request[Any, Any, Any]


class _ListedFile(Frozen):
    field: str
    name: str
    size: int


class _UploadHeading(Frozen):
    """The first line of an upload. The bytes of its `files` follow, one file after another."""

    request: messages.Request
    files: list[_ListedFile]


class Pages(Controller):
    """Middleware makes each request's `user` a `Workspace`. The state has `beats`, for its news."""

    include_in_schema = False
    response_headers = HEADERS

    @get("/", sync_to_thread=True)
    def page(self, request: Caller) -> Response[str]:
        reply, _ = respond(_workspace(request), messages.Request(request.url.query))
        shown = {"title": reply.title or "Decklog", "screen": Markup(reply.html)}
        html = templating.render("page", is_served=not _workspace(request).is_own_computer, **shown)
        return Response(str(html), media_type="text/html")

    @post("/console", status_code=200, request_max_body_size=LARGEST_REQUEST)
    async def console(self, request: Caller) -> Response[bytes]:
        asked = _decoded(await request.body(), messages.Request)
        return await run_sync(_answer, _workspace(request), asked, {})

    @post(
        "/upload", status_code=200, request_max_body_size=messages.LARGEST_UPLOAD + LARGEST_REQUEST
    )
    async def upload(self, request: Caller) -> Response[bytes]:
        chunks, held = request.stream(), b""
        while b"\n" not in held and len(held) < LARGEST_REQUEST:
            held += await _more(chunks)
        line, _, held = held.partition(b"\n")
        heading = _decoded(line, _UploadHeading)
        with Uploads() as uploads:
            for file in heading.files:
                uploads.begin(file.field, file.name)
                left = file.size
                while left > 0:
                    held = held or await _more(chunks)
                    piece, held = held[:left], held[left:]
                    await run_sync(uploads.add, piece)
                    left -= len(piece)
            return await run_sync(_answer, _workspace(request), heading.request, uploads.files)

    @get("/picture", sync_to_thread=True)
    def picture(self, request: Caller) -> Response[bytes]:
        contents, media_type = draw_picture(_workspace(request), Address.parse(request.url.query))
        return Response(contents, media_type=media_type)

    @get("/events")
    async def events(self, request: Caller) -> ServerSentEvent:
        """Gives a `Beat` whenever the log grows, and every few seconds besides.

        With `once` it ends after the first, for a tunnel that passes on only whole answers.
        """
        beats = await request.app.state.beats(request)

        async def told() -> AsyncIterator[str]:
            async with aclosing(beats):
                async for beat in beats:
                    yield templating.as_json(beat)
                    if "once" in request.query_params:
                        return

        return ServerSentEvent(told())

    @get("/static/{name:str}", sync_to_thread=True)
    def static(self, request: Caller, name: str) -> Response[bytes]:
        contents, media_type = _static(name)
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return Response(gzip.decompress(contents), media_type=media_type)
        return Response(contents, media_type=media_type, headers={"Content-Encoding": "gzip"})


def _workspace(request: Caller) -> Workspace:
    workspace: Workspace = request.user
    return workspace


def _decoded(body: bytes, kind: type[Any]) -> Any:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, RecursionError) as fault:
        raise BadInput(f"That is not one of the console's requests: {fault}.") from None


async def _more(chunks: AsyncIterator[bytes]) -> bytes:
    if not (chunk := await anext(chunks, b"")):
        raise BadInput("The upload stopped before its end, so nothing was done.")
    return chunk


def _answer(
    workspace: Workspace, asked: messages.Request, files: messages.Files
) -> Response[bytes]:
    """A file for the browser to save follows the reply, in the same body."""
    reply, download = respond(workspace, asked, files)
    body = msgspec.json.encode(reply)
    if download is None:
        return Response(body, media_type="application/json")
    headers = {"Decklog-File": quote(download.name), "Decklog-Reply-Length": str(len(body))}
    return Response(
        body + download.contents, media_type="application/octet-stream", headers=headers
    )


@cache
def _static(name: str) -> tuple[bytes, str]:
    """A file, compressed, with its type."""
    from xstatic.pkg import leaflet

    makers: dict[str, Callable[[], str]] = {
        "console.js": lambda: templating.script(templating.static("page.js")),
        "console.css": templating.stylesheet,
        "proof.js": proof.page_script,
        "join.js": lambda: templating.static(name),
        "icon.svg": lambda: templating.static(name),
        "leaflet.js": lambda: Path(leaflet.BASE_DIR, name).read_text("utf-8"),
        "leaflet.css": lambda: Path(leaflet.BASE_DIR, name).read_text("utf-8"),
    }
    if name not in makers:
        raise NotFoundException
    types = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
    return gzip.compress(makers[name]().encode(), 6), types[name.rpartition(".")[2]]
