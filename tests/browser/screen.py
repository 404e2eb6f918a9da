"""What a player's hand and eye do with the console. Set DECKLOG_SHOTS to keep screenshots."""

import base64
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)> costs $5 and $6"
ADDRESS = re.compile(r"(http://127.0.0.1:\d+/\w*\?token=\w+)\s")


class Jupyter:
    """A running JupyterLab or Voila. Its address includes its token."""

    def __init__(self, process, log):
        self._process, self._log = process, log
        self.address = self.wait_until(ADDRESS.search)[1]

    def log(self):
        return self._log.read_text("utf-8", "replace")

    def wait_until(self, finds):
        """Waits until a function finds something in the log, and returns what it found."""
        deadline = time.monotonic() + 90
        while not (found := finds(self.log())):
            assert self._process.poll() is None, self.log()
            assert time.monotonic() < deadline, self.log()
            time.sleep(0.05)
        return found


@contextmanager
def started(folder, *words, settings):
    """Runs `decklog lab` or `decklog app` on a free port, with none of the user's settings."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("DECKLOG_")}
    private = {f"JUPYTER_{d}_DIR": str(folder / d) for d in ("CONFIG", "DATA", "RUNTIME")}
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            [sys.executable, "-m", "decklog.cli", *words, "--no-browser", f"--port={port}"],
            cwd=folder,
            env=inherited | private | {"IPYTHONDIR": str(folder / "ipython")} | settings,
            stdin=subprocess.DEVNULL,
            stderr=log,
        ) as process,
    ):
        try:
            yield Jupyter(process, folder / "log")
        finally:
            process.terminate()
            process.wait(60)


@contextmanager
def watched_page(window):
    """A page that fails the test if it opens a dialog, or tries to reach another machine."""
    page = window.new_page()
    page.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)
    asked, dialogs = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    with page:
        yield page
    assert [url for url in asked if urlsplit(url).hostname not in (None, "127.0.0.1")] == []
    assert dialogs == []


def shoot(page, name):
    if folder := os.environ.get("DECKLOG_SHOTS"):
        page.wait_for_timeout(1000)
        page.screenshot(path=Path(folder) / f"{name}.png")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sit_down(page, name, seat):
    """Opens a campaign from the start page."""
    row = page.locator("tr", has=page.get_by_text(name, exact=True))
    row.get_by_role("button", name=seat).click()
    expect(page.locator(".badge.good")).to_contain_text("audited")
    page.wait_for_timeout(700)  # The map glides into place.


def seek(page, n):
    page.locator(".widget-readout").fill(str(n))
    page.keyboard.press("Enter")


def expect_entry(page, n):
    expect(page.locator(".widget-readout")).to_have_text(str(n))


def picture(page, layer=-1):
    source = page.locator("img.leaflet-image-layer").nth(layer).get_attribute("src")
    return base64.b64decode(source.partition(",")[2]).decode()


def on_screen(page, scene, at):
    """Where a point of the board is in the window, or None if it is out of view."""
    board = page.locator("img.leaflet-image-layer").first.bounding_box()
    frame = page.locator(".leaflet-container").bounding_box()
    x = board["x"] + board["width"] * at.x / scene.width
    y = board["y"] + board["height"] * (1 - at.y / scene.height)
    seen = 0 < x - frame["x"] < frame["width"] and 0 < y - frame["y"] < frame["height"]
    return (x, y) if seen else None


def click_map(page, scene, at):
    if where := on_screen(page, scene, at):
        page.mouse.click(*where)
    return where
