"""The widget that shows the console's screens, and carries its requests to the presenters."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import resources
from threading import Thread
from traceback import format_exception_only
from typing import Any

import anywidget
import ipywidgets
import msgspec
import traitlets

from decklog.console import templating
from decklog.console.address import Address
from decklog.console.console import draw_picture, respond
from decklog.console.messages import Request
from decklog.console.uploads import Uploads
from decklog.console.workspace import Workspace
from decklog.domain.errors import DecklogError
from decklog.widgets.maps import BoardMap

PIECE = 1_000_000
"""Files go to the browser in pieces of so many bytes."""
_WORKERS = ThreadPoolExecutor(8)
"""Requests are answered apart from the kernel's own thread, so that a long one stops no other."""

Message = dict[str, Any]


def _own(name: str) -> str:
    return resources.files("decklog.widgets").joinpath(name).read_text("utf-8")


class Displayable:
    """Something that shows as its `widget` when it is the last thing in a notebook's cell."""

    widget: ipywidgets.Widget

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return dict(self.widget._repr_mimebundle_(**options))


class Surface(anywidget.AnyWidget):
    """Shows the screen at an `address`, or one `panel` of it."""

    _esm = templating.script(_own("notebook.js"))
    _css = templating.stylesheet() + _own("notebook.css")
    address = traitlets.Unicode().tag(sync=True)
    panel = traitlets.Unicode().tag(sync=True)
    has_map = traitlets.Bool().tag(sync=True)
    first = traitlets.Unicode().tag(sync=True)
    """The HTML that it opens with. After that the script asks for what it needs."""

    def __init__(
        self, workspace: Workspace, address: Address, panel: str, board: BoardMap | None
    ) -> None:
        first, _ = respond(workspace, Request(str(address), panel))
        has_map = board is not None
        super().__init__(address=str(address), panel=panel, has_map=has_map, first=first.html)
        self._workspace, self._board = workspace, board
        self._uploads: dict[str, Uploads] = {}
        self.on_msg(lambda _, message, buffers: self._heard(message, buffers))

    def boxed(self, *classes: str) -> ipywidgets.Box:
        """The surface and its map, in the boxes that the stylesheet lays out."""
        parts = [self, _box([self._board.widget], "map")] if self._board else [self]
        return _box(
            [_box(parts, "console")], "decklog", "tex2jax_ignore", "mathjax_ignore", *classes
        )

    def _heard(self, message: Message, buffers: Sequence[memoryview]) -> None:
        match message["do"]:
            case "view" if self._board:
                self._board.look(message["centre"], message["zoom"])
            case "begin" | "add":
                self._answering(message, lambda _: self._receive(message, buffers))
            case "wait":
                Thread(target=self._answering, args=(message, self._wait), daemon=True).start()
            case "picture":
                _WORKERS.submit(self._answering, message, self._picture)
            case "request":
                _WORKERS.submit(self._answering, message, self._respond)

    def _answering(
        self, message: Message, work: Callable[[Message], tuple[Message, bytes]]
    ) -> None:
        """Every message is answered, whatever goes wrong, or the page would wait for ever."""
        try:
            answer, contents = work(message)
        except Exception as fault:
            with self._uploads.pop(message["id"], Uploads()):
                own = "Decklog has met a fault of its own: " + "".join(format_exception_only(fault))
                answer, contents = (
                    {"refusal": str(fault) if isinstance(fault, DecklogError) else own},
                    b"",
                )
        for at in range(0, len(contents), PIECE):
            self.send({"id": message["id"], "more": True}, [contents[at : at + PIECE]])
        self.send({"id": message["id"], **answer})

    def _receive(self, message: Message, buffers: Sequence[memoryview]) -> tuple[Message, bytes]:
        uploads = self._uploads.setdefault(message["id"], Uploads())
        if message["do"] == "begin":
            uploads.begin(message["field"], message["name"])
        for piece in buffers:
            uploads.add(bytes(piece))
        return {}, b""

    def _wait(self, message: Message) -> tuple[Message, bytes]:
        address = Address.parse(message["address"])
        return {"beat": msgspec.to_builtins(self._workspace.wait(address, message["head"]))}, b""

    def _picture(self, message: Message) -> tuple[Message, bytes]:
        contents, media_type = draw_picture(self._workspace, Address.parse(message["address"]))
        return {"type": media_type}, contents

    def _respond(self, message: Message) -> tuple[Message, bytes]:
        with self._uploads.pop(message["id"], Uploads()) as uploads:
            request = msgspec.convert(message["request"], Request)
            reply, download = respond(self._workspace, request, uploads.files)
        if self._board and (view := reply.map) and view.picture:
            self._board.show_board(view.picture, view.width, view.height)
            reply = reply.but(map=view.but(picture=""))
        answer = {"reply": msgspec.json.encode(reply).decode(), "name": download and download.name}
        return answer, download.contents if download else b""


def _box(children: Sequence[ipywidgets.Widget], *classes: str) -> ipywidgets.Box:
    return ipywidgets.Box(children, _dom_classes=classes)
