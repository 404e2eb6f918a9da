"""What a player's hand and eye do with the console. Set DECKLOG_SHOTS to keep screenshots."""

import os
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)> costs $5 and $6"
DESK, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 720}
PATIENCE = int(os.environ.get("DECKLOG_PATIENCE", 60_000))
_DOUBLE_CLICK = 0.47

_UNIT = """(layer, name) => {
  const unit = layer.querySelector(`[data-unit="${CSS.escape(name)}"]`);
  const box = layer.getBoundingClientRect(), scale = box.width / layer.viewBox.baseVal.width;
  const [x, y] = unit.dataset.at.split(" ");
  return [box.left + x * scale, box.top + y * scale];
}"""
_IS_STILL = """() => [...document.querySelectorAll(".decklog")].every((root) => {
  const layer = root.querySelector("svg.live"), width = layer?.getBoundingClientRect().width;
  const isSized = Math.abs(width / layer?.viewBox.baseVal.width - 1) < 0.05;
  const isMoving = root.querySelector(".leaflet-zoom-anim, .leaflet-pan-anim");
  return root.ariaBusy === "false" && (isSized || !root.querySelector(".over-map")) && !isMoving;
})"""


@contextmanager
def watched_page(window):
    """It fails the test if a script fails or is injected, or if it reaches another machine."""
    page = window.new_page()
    page.set_default_timeout(PATIENCE)
    expect.set_options(timeout=PATIENCE)
    asked, alarms = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("dialog", lambda dialog: (alarms.append(dialog.message), dialog.dismiss()))
    page.on(
        "pageerror",
        lambda error: "console.js" in (error.stack or "") and alarms.append(error.stack),
    )
    page.on(
        "console", lambda said: "Content Security Policy" in said.text and alarms.append(said.text)
    )
    with page:
        yield page
    assert [url for url in asked if urlsplit(url).hostname not in (None, "127.0.0.1")] == []
    assert alarms == []


def shoot(page, name):
    if folder := os.environ.get("DECKLOG_SHOTS"):
        page.wait_for_timeout(1000)
        page.screenshot(path=Path(folder) / f"{name}.png")


class Player:
    """Uses the console in either host, and counts the `clicks`. With `touch`, they are taps."""

    def __init__(self, page, *, touch=False):
        self.page, self.clicks, self._touch, self._last = page, 0, touch, (0, 0, 0)

    def settle(self):
        """Waits until nothing is on its way, and the map has been drawn at its size."""
        deadline = time.monotonic() + 60
        while not self.page.evaluate(_IS_STILL) or not self._is_still_a_frame_later():
            assert time.monotonic() < deadline, "The console is still busy"
            self.page.wait_for_timeout(20)

    def _is_still_a_frame_later(self):
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        return self.page.evaluate(_IS_STILL)

    def control(self, label):
        """The button, link or fold that has just those words, and can be seen."""
        within = self.page.locator(".decklog :is(button, a, summary):visible")
        return within.and_(
            self.page.get_by_text(label, exact=True).or_(self.page.get_by_label(label, exact=True))
        ).last

    def press(self, *labels):
        for label in labels:
            self.hit(self.control(label))

    def hit(self, locator):
        locator.scroll_into_view_if_needed()
        locator.click(trial=True)
        box = locator.bounding_box()
        self.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def confirm(self):
        self.hit(self.page.locator(".order-form .main"))

    def beside(self, unit, east, south):
        """Clicks so many pixels away from a unit."""
        x, y = self.where(unit)
        self.click_at(x + east, y + south)

    def main(self):
        self.hit(self.page.locator(".prompt .main"))

    def click_at(self, x, y):
        """It leaves time between two clicks in one place, which would else be a double click."""
        last_x, last_y, when = self._last
        if abs(x - last_x) + abs(y - last_y) < 40:
            self.page.wait_for_timeout(max(when + _DOUBLE_CLICK - time.monotonic(), 0) * 1000)
        (self.page.touchscreen.tap if self._touch else self.page.mouse.click)(x, y)
        self.clicks, self._last = self.clicks + 1, (x, y, time.monotonic())
        self.settle()

    def where(self, unit):
        return self.page.locator("svg.live").evaluate(_UNIT, unit)

    def on_screen(self, scene, at):
        """Where a point of the board is in the window, or None if it is out of view."""
        board, frame = (self.page.locator(each).bounding_box() for each in ("svg.live", ".map"))
        x = board["x"] + board["width"] * at[0] / scene.width
        y = board["y"] + board["height"] * (1 - at[1] / scene.height)
        is_seen = 0 < x - frame["x"] < frame["width"] and 0 < y - frame["y"] < frame["height"]
        return (x, y) if is_seen else None

    def click_unit(self, unit):
        self.click_at(*self.where(unit))

    def click_map(self, scene, at):
        self.click_at(*self.on_screen(scene, at))

    def units(self):
        return self.page.locator("svg.live [data-unit]").evaluate_all(
            "all => all.map((each) => each.dataset.unit)"
        )

    def sees(self, selector, text):
        expect(self.page.locator(selector).first).to_contain_text(text)
