"""One browser and one page of `decklog app` serve these tests, since both are slow to start."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import decklog
from tests.browser.screen import press, sit_down, started, watched_page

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


class App:
    """A page of `decklog app`, which finds its store through a link."""

    def __init__(self, jupyter, link, page):
        self._jupyter, self._link, self.page, self.store = jupyter, link, page, None

    def visit(self, name=None, seat=None):
        """Opens the start page, or a campaign on it. Only a new page has to start a kernel."""
        self.page.set_viewport_size({"width": 1366, "height": 768})
        if self.page.get_by_role("button", name="← Campaigns").is_visible():
            press(self.page, "← Campaigns")
        else:
            self.page.goto(self._jupyter.address)
        expect(self.page.get_by_text("Start a campaign")).to_be_visible(timeout=90_000)
        if name:
            sit_down(self.page, name, seat)

    def leave(self):
        self.page.goto("about:blank")  # Leaving the page must stop its kernel.
        self._jupyter.wait_until(
            lambda log: log.count("Kernel shutdown") == log.count("Kernel started")
        )
        assert [alarm for alarm in ALARMS if alarm in self._jupyter.log()] == []

    def use(self, store):
        self.leave()
        self.store = store
        self._link.unlink(missing_ok=True)
        self._link.symlink_to(store.path.parent)


@pytest.fixture(scope="package")
def app(window, tmp_path_factory):
    """The tests share its page and its store, so each names its campaigns differently."""
    folder = tmp_path_factory.mktemp("app")
    link = folder / "link"
    settings = {"DECKLOG_STORE": str(link / "club.db"), "XDG_DATA_HOME": str(link / "data")}
    with (
        started(folder, "app", "--Voila.ip=127.0.0.1", settings=settings) as jupyter,
        decklog.connect(folder / "shared" / "club.db") as store,
        watched_page(window) as page,
    ):
        app = App(jupyter, link, page)
        app.use(store)
        yield app
        app.leave()


@pytest.fixture
def empty_app(app, store):
    """The same, but with the test's own store."""
    shared = app.store
    app.use(store)
    yield app
    app.use(shared)
