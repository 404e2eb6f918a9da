"""How long a step of the console's slider takes to reach the screen, against a bare overlay swap.

The game has 60 ships on 1,200 hexes. The baseline is a slider and a map alone, which swaps the same
pictures, drawn beforehand. Both are served by Voila to Chromium. The time is from the key press to
the first frame after the new picture has loaded.
"""

import os
import shutil
import socket
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
from playwright.sync_api import Page, sync_playwright

import decklog
from benchmarks.bench import Bench, Missing
from benchmarks.figures import Figure

ORDERS, STEPS, ROUNDS = 62, 30, 2

SCENARIO = """
system = "portable"
title = "Sixty ships"
sides = ["red", "blue"]
roster = "roster.csv"
sea = { columns = 40, rows = 30 }
"""
OPENING = """
import decklog, ipywidgets
from decklog.widgets import Console
from decklog.widgets.chart import BoardMap
game = decklog.connect().open("sixty")
"""
PAGES = {
    "console": "Console(game, {first})",
    "bare": """
board, pictures = BoardMap(), {{}}
for n in range({first}, {last}):
    board.show(game.at(n).scene)
    pictures[n] = board.widget.layers[1].url
slider = ipywidgets.IntSlider({first}, 1, game.head)
slider.observe(lambda moved: setattr(board.widget.layers[1], "url", pictures[moved.new]), "value")
ipywidgets.VBox([slider, board.widget], layout={{"width": "770px"}})
""",
}
STEP = """key => new Promise(done => {
  const start = performance.now(), unchanged = setTimeout(() => done(null), 400);
  document.addEventListener("load", () => {
    clearTimeout(unchanged);
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  }, { once: true, capture: true });
  document.querySelector(".noUi-handle").dispatchEvent(new KeyboardEvent("keydown", { key }));
})"""


def played(folder: Path) -> int:
    """The entry at which the ships begin to move."""
    ships = (
        f"{side.title()} {n},{side},14000,6,8 x 9.2,24,{column + n % 2:02}{n + 1:02},{facing}"
        for side, column, facing in (("red", 8, "SE"), ("blue", 30, "NW"))
        for n in range(30)
    )
    (folder / "roster.csv").write_text(
        "\n".join(("name,side,tons,belt,guns,knots,at,facing", *ships)), encoding="utf-8"
    )
    (folder / "scenario.toml").write_text(SCENARIO, encoding="utf-8")
    with decklog.connect(folder / "store.db") as store:
        game = store.new(folder / "scenario.toml", "sixty", seed=1)
        game.play(orders=ORDERS)
        return next(line.n for line in game.log() if line.kind == "portable.moved")


def steps(page: Page) -> list[float]:
    """Times steps forwards and back. One that changes nothing on the map is not timed."""
    times = []
    for key in ["ArrowRight"] * STEPS + ["ArrowLeft"] * STEPS:
        times.append(page.evaluate(STEP, key))
        page.wait_for_timeout(100)
    return [time for time in times if time]


def in_browser(address: str) -> dict[str, float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pages = {name: browser.new_page(viewport={"width": 1366, "height": 768}) for name in PAGES}
        for name, page in pages.items():
            page.goto(f"{address}/voila/render/{name}.ipynb")
            page.locator("img.leaflet-image-layer").last.wait_for(timeout=120_000)
        pages["console"].locator(".badge.good").wait_for(timeout=120_000)
        times: dict[str, list[float]] = {name: [] for name in PAGES}
        for name in [*PAGES] * ROUNDS:
            times[name] += steps(pages[name])
    return {name: statistics.median(each) for name, each in times.items()}


def measure(bench: Bench) -> Iterator[Figure]:
    if not shutil.which("chromium"):
        raise Missing("Chromium")
    folder = bench.folder / "slider"
    folder.mkdir()
    first = played(folder)
    for page, code in PAGES.items():
        cell = nbformat.v4.new_code_cell(OPENING + code.format(first=first, last=first + STEPS + 1))
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), folder / f"{page}.ipynb")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    voila = [sys.executable, "-m", "voila", str(folder), "--no-browser", "--Voila.ip=127.0.0.1"]
    settings = os.environ | {"DECKLOG_STORE": str(folder / "store.db")}
    with subprocess.Popen([*voila, f"--port={port}"], stderr=subprocess.PIPE, env=settings) as app:
        try:
            next(line for line in app.stderr or () if b"http://" in line)
            median = in_browser(f"http://127.0.0.1:{port}")
        finally:
            app.terminate()
    ours, theirs = median["console"] / 1_000, median["bare"] / 1_000
    yield Figure("A step of the console's slider", ours, "a bare overlay swap", theirs, most=1.5)
