"""What a player's hand and eye do with the console. Set DECKLOG_SHOTS to keep screenshots."""

import base64
import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)> costs $5 and $6"


@contextmanager
def started(folder, *words, never_says=()):
    """`decklog lab` or `decklog app`, on a free port. It yields the address, with its token."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    private = {f"JUPYTER_{d}_DIR": str(folder / d) for d in ("CONFIG", "DATA", "RUNTIME")}
    with subprocess.Popen(
        [sys.executable, "-m", "decklog.cli", *words, "--no-browser", f"--port={port}"],
        env=os.environ | private | {"IPYTHONDIR": str(folder / "ipython")},
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            found = (re.search(r"http://127.0.0.1:\d+/\w*\?token=\w+", x) for x in server.stderr)
            yield next(filter(None, found))[0]
        finally:
            server.terminate()
            _, said = server.communicate(timeout=60)
    assert not [line for line in said.splitlines() if any(each in line for each in never_says)]


def shoot(page, name):
    if folder := os.environ.get("DECKLOG_SHOTS"):
        page.wait_for_timeout(1000)
        page.screenshot(path=Path(folder) / f"{name}.png")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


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
