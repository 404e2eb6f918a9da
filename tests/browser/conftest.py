"""One browser and one `decklog app` serve all these tests, since both are slow to start."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.screen import sit_down, started, watched_page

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
ALARMS = ("403 POST", "is not trusted", "without encryption")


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


@pytest.fixture(scope="package")
def voila(browser, tmp_path_factory):
    """`decklog app`. It finds its store through a link, which each test points at its own."""
    folder = tmp_path_factory.mktemp("app")
    link = folder / "test"
    settings = {"DECKLOG_STORE": str(link / "club.db"), "XDG_DATA_HOME": str(link / "data")}
    with started(folder, "app", "--Voila.ip=127.0.0.1", settings=settings) as jupyter:
        yield jupyter, link


@pytest.fixture
def app(voila, store, page, tmp_path):
    """Opens the start page, or a campaign on it."""
    jupyter, link = voila
    link.unlink(missing_ok=True)
    link.symlink_to(tmp_path)
    page.set_viewport_size({"width": 1366, "height": 768})

    def visit(name=None, seat=None):
        page.goto(jupyter.address)
        expect(page.get_by_text("Start a campaign")).to_be_visible(timeout=90_000)
        if name:
            sit_down(page, name, seat)

    yield visit
    page.goto("about:blank")  # Leaving the page must stop its kernel.
    jupyter.wait_until(lambda log: log.count("Kernel shutdown") == log.count("Kernel started"))
    assert [alarm for alarm in ALARMS if alarm in jupyter.log()] == []
