"""How long a step of the console's slider takes to reach the screen, against a bare overlay swap.

The game has 60 ships on 1,200 hexes. The baseline is a slider and a map alone, which swaps the same
pictures, drawn beforehand. Both are served by Voila to Chromium. The time is from the key press to
the first frame after the map has changed.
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
from decklog.render import svg
from decklog.widgets.maps import StillMap
game = decklog.connect().open("sixty")
"""
PAGES = {
    "console": "Console(game, {first})",
    "bare": """
import base64, ipyleaflet
board, scene = StillMap(620), game.at({first}).scene
board.show(scene.but(units=()))
drawn = {{n: svg.units_layer(game.at(n).scene, 1_000) for n in range({first}, {last})}}
encoded = {{n: base64.b64encode(picture.encode()).decode() for n, picture in drawn.items()}}
pictures = {{n: f"data:image/svg+xml;base64,{{text}}" for n, text in encoded.items()}}
units = ipyleaflet.ImageOverlay(url=pictures[{first}], bounds=board.widget.layers[0].bounds)
board.widget.add(units)
slider = ipywidgets.IntSlider({first}, 1, game.head)
slider.observe(lambda moved: setattr(units, "url", pictures[moved.new]), "value")
ipywidgets.VBox([slider, board.widget], layout={{"width": "1000px"}})
""",
}
STEP = """by => new Promise(done => {
  const start = performance.now(), unchanged = setTimeout(() => done(null), 400);
  const changed = () => {
    clearTimeout(unchanged);
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  };
  const [layer, ours] = ["svg.live > g", "[type=range]"].map(s => document.querySelector(s));
  if (layer) {
    const watcher = new MutationObserver(() => (watcher.disconnect(), changed()));
    watcher.observe(layer, { childList: true });
    ours.stepUp(by);
    ours.dispatchEvent(new Event("input", { bubbles: true }));
  } else {
    document.addEventListener("load", changed, { once: true, capture: true });
    const key = by > 0 ? "ArrowRight" : "ArrowLeft";
    document.querySelector(".noUi-handle").dispatchEvent(new KeyboardEvent("keydown", { key }));
  }
})"""


def sixty_ships(folder: Path) -> decklog.Campaign:
    ships = (
        f"{side.title()} {n},{side},14000,6,8 x 9.2,24,{column + n % 2:02}{n + 1:02},{facing}"
        for side, column, facing in (("red", 8, "SE"), ("blue", 30, "NW"))
        for n in range(30)
    )
    (folder / "roster.csv").write_text(
        "\n".join(("name,side,tons,belt,guns,knots,at,facing", *ships)), encoding="utf-8"
    )
    (folder / "scenario.toml").write_text(SCENARIO, encoding="utf-8")
    return decklog.connect(folder / "store.db").new(folder / "scenario.toml", "sixty", seed=1)


def steps(page: Page) -> list[float]:
    """Times steps forwards and back. One that changes nothing on the map is not timed."""
    times = []
    for by in [1] * STEPS + [-1] * STEPS:
        times.append(page.evaluate(STEP, by))
        page.wait_for_timeout(100)
    return [time for time in times if time]


def in_browser(address: str) -> dict[str, float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pages = {name: browser.new_page(viewport={"width": 1366, "height": 768}) for name in PAGES}
        for name, page in pages.items():
            page.goto(f"{address}/voila/render/{name}.ipynb")
            page.locator("img.leaflet-image-layer").last.wait_for(timeout=120_000)
        pages["console"].locator("[data-unit]").first.wait_for(timeout=120_000)
        times: dict[str, list[float]] = {name: [] for name in PAGES}
        for name in [*PAGES] * ROUNDS:
            times[name] += steps(pages[name])
    return {name: statistics.median(each) for name, each in times.items()}


def measure(bench: Bench) -> Iterator[Figure]:
    if not shutil.which("chromium"):
        raise Missing("Chromium")
    folder = bench.folder / "slider"
    folder.mkdir()
    game = sixty_ships(folder)
    game.play(orders=ORDERS)
    first = next(line.n for line in game.log() if line.kind == "portable.moved")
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
