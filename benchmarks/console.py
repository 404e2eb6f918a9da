"""How soon the pages answer a click, and how soon `decklog app` is ready.

A click is timed in Chromium, from the release of the button to the first frame after the map has
changed. It is a click on the map that orders a unit there. The baseline is a second page with the
same board, which fetches the same reply from a server that does nothing else, and swaps it in.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from time import perf_counter
from urllib.parse import urlencode

import uvicorn
from litestar.response.base import ASGIResponse
from litestar.types import Receive, Scope, Send
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

import decklog
from benchmarks import slider, war
from benchmarks.bench import Bench, Missing
from benchmarks.figures import Figure
from decklog.console.board import units_in
from decklog.domain.boards.hex_grid import Hex
from decklog.domain.boards.open_table import Point
from decklog.domain.kit.hex_chart import HexChart

CLICKS, STARTS = 20, 3
RELEASE = "ea57b15"
"""The commit of release 0.1.0."""

WATCH = """() => {
  window.timed = new Promise((done) => {
    let start;
    addEventListener("pointerup", () => (start = performance.now()), { once: true, capture: true });
    const watcher = new MutationObserver(() => {
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    });
    watcher.observe(document.querySelector("svg.live > g"), { childList: true });
  });
}"""
SWAP = """(address) => addEventListener("pointerup", async (event) => {
  event.stopPropagation();
  const reply = await (await fetch(address, { method: "POST", body: "{}" })).json();
  document.querySelector(".screen").innerHTML = reply.html;
  document.querySelector("svg.live > g").innerHTML = reply.map.parts.join("");
}, { capture: true })"""


@contextmanager
def running(store: Path, *words: str, code: Path | None = None) -> Iterator[str]:
    """Runs `decklog app`, with the `code` of another release if given, and gives its link."""
    settings = {"DECKLOG_STORE": str(store), "XDG_DATA_HOME": str(store.parent / "data")}
    settings |= {"PYTHONPATH": str(code)} if code else {}
    command = [sys.executable, "-m", "decklog.cli", "app", *words, "--no-browser", "--port=8990"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=os.environ | settings, cwd=store.parent, **output) as app:  # type: ignore[call-overload]
        try:
            yield next(
                link[0] for line in app.stdout if (link := re.search(r"http://\S+=\S+", line))
            )
        finally:
            app.terminate()


class BareServer:
    """Answers every request with the bytes in `reply`."""

    def __init__(self) -> None:
        self.reply = b""
        config = uvicorn.Config(self, port=8991, log_config=None, lifespan="off", interface="asgi3")
        self.server = uvicorn.Server(config)
        threading.Thread(target=self.server.run, daemon=True).start()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await ASGIResponse(body=self.reply, headers={"Access-Control-Allow-Origin": "*"})(
            scope, receive, send
        )


def _clicks(
    browser: Browser,
    bare: BareServer,
    store: Path,
    game: decklog.Campaign,
    moves: Sequence[tuple[str, Point]],
) -> tuple[float, float]:
    """The median times of our page and the bare one. Each move is taken back before the next."""
    scene, times = game.at().scene, []
    with running(store, game.name) as link:
        # Each has its own window, since a tab in the background is drawn seldom.
        size: ViewportSize = {"width": 1366, "height": 768}
        ours, theirs = (browser.new_page(viewport=size, bypass_csp=True) for _ in range(2))
        theirs.route("**/events*", lambda route: None)  # It must not follow the game itself.
        for page in ours, theirs:
            page.goto(f"{link}&seat={game.side}")
            page.locator("[data-unit]").first.wait_for()
        theirs.evaluate(SWAP, "http://127.0.0.1:8991/")
        for unit, to in moves:
            ours.goto(f"{link}&{urlencode({'seat': game.side, 'unit': unit})}")
            ours.locator(".live .selected").wait_for()
            ours.wait_for_timeout(1_500)
            board = ours.locator("svg.live").bounding_box()
            assert board
            x = board["x"] + board["width"] * to.x / scene.width
            y = board["y"] + board["height"] * (1 - to.y / scene.height)
            with ours.expect_response("**/console") as answer:
                mine = _timed_click(ours, x, y)
            bare.reply = answer.value.body()
            ours.wait_for_timeout(900)
            times.append((mine, _timed_click(theirs, x, y)))
            ours.locator("[data-undo]").click()
            ours.wait_for_timeout(300)
        ours.close()
        theirs.close()
    mine, other = (statistics.median(each) / 1_000 for each in zip(*times, strict=True))
    return mine, other


def _timed_click(page: Page, x: float, y: float) -> float:
    page.bring_to_front()
    page.evaluate(WATCH)
    page.mouse.click(x, y)
    return float(page.evaluate("timed"))


def _sixty_ships(folder: Path) -> tuple[decklog.Campaign, list[tuple[str, Point]]]:
    game = slider.sixty_ships(folder)
    while not (offers := [each for each in game.orders() if each.order.kind == "move"]):
        game.play(1)
    chart = HexChart(game._session.view().game.terms.sea)
    moves = [(each.units()[0], chart.centre(Hex.named(each.choices["to"][-1]))) for each in offers]
    return game.seen_by(game.at().to_move[0]), moves


def _large_war(folder: Path, forces: int) -> tuple[decklog.Campaign, list[tuple[str, Point]]]:
    """The umpire's map has every force. Each that is ordered goes to a town two roads away."""
    path = war.write_scenario(folder, war.country(Random(1)), forces, Random(1))
    game = decklog.connect(folder / "store.db").new(path, "war", side="umpire")
    scene = game.at().scene
    step = 2 * scene.width // (war.COLUMNS + 2)
    inland = (
        u
        for u in units_in(scene)
        if 0.1 < u.at.x / scene.width < 0.8 and 0.2 < u.at.y / scene.height < 0.8
    )
    return game, [(unit.name, unit.at.moved(90, step)) for unit in inland]


def _ready(browser: Browser, store: Path, code: Path | None) -> float:
    """The time from the command to a start page on which a campaign can be opened."""
    page, start = browser.new_page(), perf_counter()
    with running(store, code=code) as link:
        page.goto(link)
        page.get_by_text("Start a campaign").wait_for(timeout=120_000)
        if not code:
            page.locator("body[aria-busy=false]").wait_for()
        taken = perf_counter() - start
        page.close()
    return taken


def _first_release(folder: Path) -> Path:
    """Installs release 0.1.0 from the repository's history. It uses this one's libraries."""
    source, root = folder / "source", Path(__file__).parents[1]
    archive = ["git", "-C", str(root), "archive", "-o", str(folder / "release.tar"), RELEASE]
    if not (shutil.which("git") and shutil.which("uv")) or subprocess.run(archive).returncode:
        raise Missing("git, uv and the repository's history")
    shutil.unpack_archive(folder / "release.tar", source)
    install = ["uv", "pip", "install", "-q", "--no-deps", "--compile-bytecode", "--target"]
    subprocess.run([*install, folder / "release", source], check=True)
    return folder / "release"


def measure(bench: Bench) -> Iterator[Figure]:
    if not (chromium := shutil.which("chromium")):
        raise Missing("Chromium")
    folders = {name: bench.folder / "console" / name for name in ("ships", "war", "start")}
    for folder in folders.values():
        folder.mkdir(parents=True)
    bare = BareServer()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        for work, name, (game, moves) in (
            ("60 ships", "ships", _sixty_ships(folders["ships"])),
            (
                "400 forces on 2,000 places",
                "war",
                _large_war(folders["war"], bench.size(war.FORCES)),
            ),
        ):
            times = _clicks(browser, bare, folders[name] / "store.db", game, moves[:CLICKS])
            yield Figure(
                f"From a click to the new picture, with {work}",
                times[0],
                "a bare fetch and swap",
                times[1],
                most=2,
            )
        bare.server.should_exit = True
        release, store = _first_release(folders["start"]), folders["start"] / "store.db"
        starts = [
            [_ready(browser, store, code) for code in (None, release)] for _ in range(STARTS + 1)
        ]
        now, then = map(statistics.median, zip(*starts[1:], strict=True))
        yield Figure("`decklog app` is ready", now, "release 0.1.0", then, most=1 / 3)
