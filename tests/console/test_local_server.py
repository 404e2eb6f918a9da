"""`decklog app` answers only its own browser, and only from its own pages."""

import json
import socket

import httpx
import pytest

from tests.browser.hosts import App

NOTE = {"address": "?campaign=game", "act": "log.note", "values": {"text": "Forged"}}


@pytest.fixture
def app(store):
    store.new("journal", "game")
    app = App("game")
    yield app
    app.stop()


@pytest.fixture
def browser(app):
    """A client that has followed the link, and sends the Origin that a page would."""
    with httpx.Client(
        base_url=app.url, trust_env=False, verify=False, follow_redirects=True
    ) as http:
        http.first = http.get(app.link)
        http.headers["Origin"] = app.url
        yield http


def test_the_key_is_exchanged_for_a_cookie_and_leaves_the_address(browser):
    assert str(browser.first.url).endswith("/?campaign=game")
    assert "Campaign journal" in browser.first.text
    cookie = browser.first.history[0].headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite" in cookie
    policy = browser.first.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


def test_nothing_is_served_without_the_key(app, browser, store):
    browser.cookies.clear()
    for path in ("/", "/?key=wrong", "/?key=é", "/events", "/picture", "/static/console.js"):
        refused = browser.get(path)
        assert (refused.status_code, "game" in refused.text) == (401, False)
    assert browser.post("/console", json=NOTE).status_code == 401
    assert not store.open("game").journal().notes


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "club.example"},
        {"Origin": "http://club.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_host_or_origin_is_refused_even_with_the_cookie(browser, store, headers):
    assert browser.get("/", headers=headers).status_code == 403
    assert browser.post("/console", json=NOTE, headers=headers).status_code == 403
    del browser.headers["Origin"]
    assert browser.post("/console", json=NOTE).status_code == 403
    assert not store.open("game").journal().notes


def test_the_cookie_outlasts_a_restart_but_the_link_does_not(app, browser):
    old = app.link
    app.stop()
    app.start()
    assert browser.post("/console", json=NOTE).json()["refusal"] == ""
    assert httpx.get(old, trust_env=False, verify=False).status_code == 401


def test_a_bad_request_gets_a_message_and_does_nothing(browser, store):
    head = store.open("game").head
    cut_short = (
        json.dumps({"request": NOTE, "files": [{"field": "f", "name": "f", "size": 9}]}) + "\nabc"
    )
    for path, body, why in (
        ("/console", "[", "not one of the console's requests"),
        ("/console", " " * 5_000_001, "more than Decklog takes"),
        ("/upload", cut_short, "stopped before its end"),
    ):
        assert why in browser.post(path, content=body).json()["message"]
    for address in (
        "?screen=nothing",
        "?screen=../x",
        "?campaign=other",
        "?campaign=game&n=x",
        "?screen=play",
    ):
        assert "That cannot be shown" in browser.get(f"/{address}").text
    assert store.open("game").head == head


def test_a_port_that_is_taken_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = run("app", "--no-browser", f"--port={port}")
    assert (ran.status, f"cannot use port {port}" in ran.err) == (2, True)
