"""What 200 open pages cost one server process, beside a bare broadcast to as many streams."""

import asyncio
import gc
import json
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from multiprocessing import get_context
from statistics import median
from time import perf_counter
from typing import Any
from uuid import uuid4

import psutil
import uvicorn
from litestar import Litestar, get, post
from litestar.response import ServerSentEvent

import decklog
from benchmarks.bench import Bench
from benchmarks.figures import Figure
from decklog.cli import BETWEEN_COLLECTIONS
from tests.served.servers import Server

PAGES, ROUNDS = 200, 15
_ROLL = {"act": "dice.roll", "values": {"dice": "2d6", "purpose": "A benchmark"}}


def bare_server(listener: socket.socket) -> None:
    """Tells every stream of each post, with the same framework, but no store, seat or screen."""
    gc.set_threshold(BETWEEN_COLLECTIONS)  # As the `decklog` command does.
    head, changed = 0, asyncio.Event()

    async def beats() -> AsyncIterator[str]:
        while True:
            coming = changed
            yield json.dumps({"head": head})
            await coming.wait()

    @get("/events")
    async def events() -> ServerSentEvent:
        return ServerSentEvent(beats())

    @post("/console", status_code=200)
    async def move() -> dict[str, Any]:
        nonlocal head, changed
        head, heard, changed = head + 1, changed, asyncio.Event()
        heard.set()
        return {"head": head}

    config = uvicorn.Config(Litestar([events, move]), log_level="critical")
    uvicorn.Server(config).run([listener])


class Page:
    """A page's requests, with so little work that the time is nearly all the server's."""

    def __init__(self, port: int) -> None:
        self._port, self._cookie = port, ""
        self.request: dict[str, Any] = {"address": ""}

    async def join(self, token: str) -> None:
        """Follows a link, loads the page, and asks for the map at a laptop's size."""
        self.request["address"] = json.loads(await self._fetch("join", {"token": token}))["address"]
        await self._fetch(self.request["address"])
        shown = (await self.ask())["map"]
        self.request["map"] = {"width": shown["width"], "height": shown["height"], "pixels": 900}
        self.request["map"]["board"] = (await self.ask())["map"]["board"]

    async def listen(self) -> None:
        self._beats, self.stream = await self._send(f"events{self.request['address']}")
        self.head = -1
        await self.hear_past(-1)

    async def hear_past(self, head: int) -> float:
        """Waits to be told of a later entry, and returns when that was."""
        while self.head <= head:
            if (line := await self._beats.readuntil()).startswith(b"data:"):
                self.head = json.loads(line[5:])["head"]
        return perf_counter()

    async def ask(self, **more: Any) -> Any:
        reply = json.loads(await self._fetch("console", self.request | more))
        assert not reply.get("refusal"), reply["refusal"]
        return reply

    async def _fetch(self, route: str, body: object = None) -> bytes:
        reader, writer = await self._send(route, body)
        with closing(writer):
            return await reader.read()

    async def _send(
        self, route: str, body: object = None
    ) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        reader, writer = await asyncio.open_connection("127.0.0.1", self._port)
        data = json.dumps(body) if body else ""
        writer.write(
            f"{'POST' if body else 'GET'} /{route} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Connection: close\r\nSec-Fetch-Site: same-origin\r\nCookie: {self._cookie}\r\n"
            f"Content-Length: {len(data)}\r\n\r\n{data}".encode()
        )
        heading = (await reader.readuntil(b"\r\n\r\n")).decode()
        assert heading.startswith("HTTP/1.1 200"), heading
        self._cookie = heading.partition("set-cookie: ")[2].partition(";")[0] or self._cookie
        return reader, writer


async def _move(pages: list[Page], *, redraw: bool = False) -> float:
    """The time from sending a move until the last page has heard, or has its new screen."""
    before = max(page.head for page in pages)

    async def follow(page: Page) -> float:
        heard = await page.hear_past(before)
        if not redraw:
            return heard
        assert (await page.ask())["head"] > before
        return perf_counter()

    following = asyncio.gather(*map(follow, pages))
    await asyncio.sleep(0.1)
    began = perf_counter()
    await pages[0].ask(**_ROLL, key=uuid4().hex)
    return max(await following) - began


async def _compare(server: Server, bare_port: int, tokens: list[str], rounds: int) -> list[Figure]:
    memory = psutil.Process(server.process.pid).memory_info
    pages, bare = ([Page(port) for _ in tokens] for port in (server.port, bare_port))

    async def open_page(page: Page, token: str) -> None:
        await page.join(token)
        await page.listen()

    await open_page(pages[0], tokens[0])
    await _move(pages[:1], redraw=True)  # What any server loads once is not a cost of its pages.
    with_one = memory().rss
    await asyncio.gather(*map(open_page, pages[1:], tokens[1:]), *(page.listen() for page in bare))
    times = [(await _move(pages), await _move(bare)) for _ in range(rounds + 1)]
    ours, theirs = map(median, zip(*times[1:], strict=True))
    redrawn = median([await _move(pages, redraw=True) for _ in range(rounds // 3 + 1)])
    each = (memory().rss - with_one) / (len(pages) - 1) / 1e6
    for page in (*pages, *bare):
        page.stream.close()
    count = len(pages)
    return [
        Figure(f"Memory for each of {count} open pages", each, "the limit", 2, most=1, unit="MB"),
        Figure(f"A move reaches all {count}", ours, "a bare broadcast", theirs, most=3),
        Figure(f"All {count} have fetched their new screens", redrawn, "a bare broadcast", theirs),
    ]


def measure(bench: Bench) -> Iterator[Figure]:
    path = str(bench.folder / "pages.db")
    with decklog.connect(path) as store:
        game = store.new("dogger-bank", "club")
        seats = ["british", "german", *["spectator"] * bench.size(PAGES - 2)]
        tokens = [game.invite(seat, f"Guest {n}") for n, seat in enumerate(seats)]
    with socket.create_server(("127.0.0.1", 0), backlog=512) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        baseline = get_context("spawn").Process(target=bare_server, args=(listener,))
        baseline.start()
        try:
            with closing(Server("--store", path)) as server:
                port = listener.getsockname()[1]
                yield from asyncio.run(_compare(server, port, tokens, bench.size(ROUNDS)))
        finally:
            baseline.kill()
