"""A friend joins from a link, and a host runs the club from the page."""

import re
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from tests.browser.screen import DESK, PHONE, Player, shoot, watched_page
from tests.browser.test_access import serious
from tests.browser.test_turns import given
from tests.served.servers import Server


@pytest.fixture
def server(store):
    store.new("journal", "first")
    with closing(Server()) as server:
        yield server


@pytest.fixture
def follow(browser, server):
    """Opens a link in a new browser."""
    with ExitStack() as stack:

        def follow(link, *, phone=False):
            window = stack.enter_context(
                browser.new_context(viewport=PHONE if phone else DESK, has_touch=phone)
            )
            page = stack.enter_context(watched_page(window))
            page.goto(link)
            page.locator(".masthead").wait_for()
            player = Player(page, touch=phone)
            player.settle()
            return player

        yield follow


def test_a_host_starts_a_game_and_a_friend_plays_it_from_a_link_until_it_is_revoked(
    store, server, follow
):
    host = follow(f"{server.url}/join#{store.invite_organiser('Hal')}")
    shoot(host.page, "host-start")
    host.press("Coronel", "Start")
    game = store.open("Coronel", "umpire")
    assert (game.about.dice, game.at().automatic) == ("fair-only", ())
    host.page.get_by_label("Their name").fill("Ann")
    host.press("Make their link")
    expect(host.page.locator("dialog .qr")).to_be_visible()
    shoot(host.page, "host-link")
    link = host.page.locator("dialog .link").inner_text()
    host.press("Close")

    guest = follow(f"{link}.", phone=True)
    token = link.partition("#")[2]
    assert token not in guest.page.url
    guest.sees(".masthead .seat", "German")
    host.sees(".places", "Has yet to give orders")
    expect(host.page.locator(".places p", has_text="Ann")).to_contain_text("here now")
    shoot(host.page, "host-players")
    assert serious(host) == []
    host.press("Play", "Finish firing")
    guest.sees(".prompt", "Turn 1")
    if "german" not in game.at().to_move:
        host.main()
    expect(guest.page).to_have_title(re.compile("Your move"))
    guest.sees(".prompt .main", "Finish")
    before = len(given(game))
    guest.main()
    shoot(guest.page, "guest-phone")
    assert len(given(game)) == before + 1

    guest.page.goto(server.url)
    expect(guest.page.locator(".card h3")).to_have_text(["Coronel"])
    shoot(guest.page, "guest-list")
    guest.press("Coronel")
    host.press("Players", "Revoke", "Revoke")
    guest.sees("main", "The host has withdrawn your link")
    assert guest.units() == []
    assert token not in server.log()


def test_a_page_asks_for_news_when_a_tunnel_holds_back_its_stream(store, server, follow):
    game = store.open("first")
    guest = follow(f"{server.url}/join#{game.invite('player', 'Ann')}")
    guest.page.route(re.compile("/events(?!.*once)"), lambda held: None)
    guest.page.reload()
    for words in ("The tide turns", "The wind drops"):
        game.note(words)
        guest.sees(".log", words)
    assert "Reconnecting" not in guest.page.locator("body").inner_text()
