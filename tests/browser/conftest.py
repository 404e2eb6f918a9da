"""One browser serves these tests. Each has its own `decklog app`, on its own store."""

import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.hosts import App
from tests.browser.screen import DESK, PHONE, Player, watched_page

NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
"""The first has no tabs or toolbars to draw, and so is much the cheapest."""
FLAGS = (
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    # With no graphics card, imitating one costs more than drawing without it.
    "--disable-gpu",
    "--disable-software-rasterizer",
)


@pytest.fixture(scope="package")
def browser():
    """Chromium, which can reach no other machine."""
    chromium = next(filter(None, map(shutil.which, NAMES)), None)
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture(scope="package")
def window(browser):
    """Its pages share a cache, so that Jupyter's scripts are fetched and compiled once."""
    with browser.new_context(viewport={"width": 1400, "height": 1050}) as context:
        yield context


@pytest.fixture
def page(window):
    with watched_page(window) as page:
        yield page
    window.set_offline(False)


@pytest.fixture
def app():
    app = App()
    yield app
    app.stop()


@pytest.fixture
def sit(browser, app):
    """Opens the pages in a new browser, at the parts of an address, and gives its `Player`."""
    with ExitStack() as stack:

        def sit(campaign="", *, phone=False, **parts):
            screen = (
                {"viewport": PHONE, "has_touch": True, "is_mobile": True}
                if phone
                else {"viewport": DESK}
            )
            page = stack.enter_context(
                watched_page(stack.enter_context(browser.new_context(**screen)))
            )
            page.goto(app.link_to(campaign=campaign, **parts))
            player = Player(page, touch=phone)
            player.settle()
            return player

        yield sit
