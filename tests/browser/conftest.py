import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, NAMES)), None)
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )


@pytest.fixture
def page(browser):
    """A page that may reach only this machine, and fails the test if it tries for more."""
    page = browser.new_page(viewport={"width": 1400, "height": 1050})
    page.set_default_timeout(60_000)
    outside, dialogs = [], []

    def is_outside(url):
        return urlsplit(url).hostname not in (None, "127.0.0.1")

    page.route(is_outside, lambda route: (outside.append(route.request.url), route.abort()))
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    yield page
    page.close()
    assert outside == []
    assert dialogs == []
