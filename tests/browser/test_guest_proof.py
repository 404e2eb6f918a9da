"""A guest's page, and the saved checker, keep receipts and witness a game on a real server."""

import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

import decklog
from decklog.console.proof import checker
from tests.browser.checker import opened_from_disk
from tests.browser.conftest import NAMES
from tests.browser.screen import DESK, HOSTILE, PHONE, shoot, watched_page
from tests.earlier import passes
from tests.served import conftest as served

start = served.start


@pytest.fixture
def open_page(browser):
    """Opens tabs of one browser."""
    with browser.new_context(viewport=DESK) as context, ExitStack() as stack:

        def open_page(link=None):
            if link is None:
                return stack.enter_context(opened_from_disk(context, Path.cwd()))
            page = stack.enter_context(watched_page(context))
            page.goto(link)
            return page

        yield open_page


def at_proof(page):
    page.get_by_role("link", name="Dice", exact=True).click()
    page.get_by_role("link", name="Proof").click()
    return page


def press(page, label, *, confirm=False):
    page.get_by_role("button", name=label).first.click()
    if confirm:
        page.get_by_role("dialog").get_by_role("button", name=label).click()


def become_witness(page):
    press(page, "Make this browser a witness")
    expect(page.get_by_text("This browser is a witness")).to_be_visible()


def witnessed(game, purpose):
    """Rolls a die, waits for it, and gives the names of its keepers."""
    following = game.follow(game.roll("d6", purpose).n, timeout=30)
    roll = next(line for line in following if line.kind == "dice.rolled")
    return [share["keeper"] for share in roll.event["shares"]]


def test_two_tabs_are_one_witness_until_it_leaves(store, start, open_page):
    game, server = store.new("journal", "club"), start()
    first = at_proof(open_page(f"{server.url}/join#{game.invite('spectator', HOSTILE)}"))
    expect(first.locator("[data-proof=witness]")).to_contain_text("cannot protect you against")
    become_witness(first)
    second = open_page(first.url)
    expect(second.get_by_text("This browser is a witness")).to_be_visible()
    assert [witnessed(game, f"Fog {i}?") for i in range(2)] == [[HOSTILE, "host"]] * 2
    shoot(first, "witness")
    first.goto("about:blank")
    assert witnessed(game, "Rain?") == [HOSTILE, "host"]
    audit = game.verify()
    assert (len(audit.keeper_changes), audit.cancelled, passes(game)) == (1, (), True)
    assert "It claims to be a script in the host's page" in str(audit)
    assert "cannot protect against that host" in str(audit)
    assert "an honest script" in repr(game.explain(game.rolls()[0].n))
    expect(second.locator("[data-key=witnesses]")).to_contain_text("script comes from the host")

    game.dismiss_witness(HOSTILE)
    expect(second.locator(".alarm")).to_contain_text("has been dismissed")
    assert list(game.witnesses) == []
    press(second, "Join again")
    expect(second.get_by_text("This browser is a witness")).to_be_visible()
    press(second, "Stop witnessing", confirm=True)
    expect(second.get_by_role("button", name="Make this browser a witness")).to_be_enabled()
    assert (game.roll("d6", "Alone").waiting, second.locator(".alarm").count()) == (None, 0)


def test_a_witness_whose_link_is_withdrawn_is_told_once(store, start, open_page):
    game, server = store.new("journal", "club"), start()
    page = at_proof(open_page(f"{server.url}/join#{game.invite('player', 'Ann')}"))
    become_witness(page)
    with page.expect_response(lambda answer: answer.status == 401 and "events" not in answer.url):
        game.revoke("Ann")
    expect(page.locator("[data-key=problem]")).to_contain_text("The host has withdrawn your link")
    shoot(page, "withdrawn")
    assert (page.locator(".alarm").count(), page.locator(".bad").count()) == (0, 1)


def test_the_checkers_verdict_comes_into_view_on_a_phone(store, open_page):
    export, page = store.new("journal", "club").export("club.jsonl"), open_page()
    page.set_viewport_size(PHONE)
    page.locator("#export").set_input_files(export)
    expect(page.locator("#verdict .good")).to_be_in_viewport(ratio=1)
    expect(page.locator("#verdict")).to_be_focused()
    shoot(page, "verdict-phone")
    page.locator("#receipts").fill("decklog:1:")
    expect(page.locator("#verdict .bad")).to_be_visible()
    expect(page.locator("#receipts")).to_be_focused()


def test_a_server_restored_from_an_older_backup_is_found_out(store, start, open_page, page):
    game, server, onlooker = store.new("journal", "club"), start(), page
    token = game.invite("spectator")
    page = at_proof(open_page(f"{server.url}/join#{game.invite('player', 'Ann')}"))
    become_witness(page)
    store.backup("club.backup")
    witnessed(game, "Fog?")
    receipt = game.receipt()
    onlooker.goto(f"{server.url}/join#{token}")
    for each in (page, at_proof(onlooker)):
        expect(each.locator("[data-proof=receipt]")).to_contain_text(f"entries 1 to {game.head}.")
    server.close()
    store.restore("club.backup")
    game, alarm = store.open("club"), page.locator(".alarm")
    game.roll("d6", "Something that a 1 is good for")
    start(port=server.port)
    for each in (page, onlooker):
        expect(each.locator(".alarm")).to_contain_text("The log of “club” has been changed")
    onlooker.goto("about:blank")

    page.reload()
    for screen in ("Journal", "Play"):
        page.get_by_role("link", name=screen, exact=True).click()
        expect(page.locator(".tabs [aria-current]")).to_have_text(screen)
        expect(alarm).to_contain_text("rolled back or rewritten")
    shoot(page, "rolled-back")
    with page.expect_download() as saved:
        press(page, "Save my receipt")
    assert Path(saved.value.path()).read_text().strip() == receipt
    assert not decklog.verify(game.export("log"), [receipt]).ok

    press(page, "Accept the changed log", confirm=True)
    expect(alarm).to_contain_text("the log no longer has that request")
    assert game.rolls() == []
    press(page, "Go on")
    roll = next(line for line in game.follow(0, timeout=30) if line.kind == "dice.rolled")
    expect(alarm).to_have_count(0)
    assert (game.verify().second_throws, passes(game)) == ((roll.n,), True)


def test_the_saved_file_witnesses_from_an_invitation_link(store, start, open_page):
    game, server, page = store.new("journal", "club"), start(), open_page()
    for link, refusal in (
        (server.url, "not an invitation"),
        (f"{server.url}/join#dk_1", "revoked"),
    ):
        page.get_by_label("Your invitation link").fill(link)
        press(page, "Open the game")
        expect(page.locator("#refusal")).to_contain_text(refusal)
    page.get_by_label("Your invitation link").fill(
        f"{server.url}/join#{game.invite('player', 'Ann')}"
    )
    press(page, "Open the game")
    become_witness(page)
    assert witnessed(game, "Fog?") == ["Ann", "host"]
    page.reload()
    assert witnessed(game, "Rain?") == ["Ann", "host"]
    page.get_by_text("Forget this link").scroll_into_view_if_needed()
    shoot(page, "saved-witness")
    (join,) = (line for line in game.log(3) if line.kind == "keeper.joined")
    assert join.text.endswith("It claims to be the saved file.")
    assert "its own claim, as the host recorded it" in str(game.verify())
    assert ("honest script" in str(game.verify()), passes(game)) == (False, True)


def test_on_plain_http_the_page_says_that_it_can_check_nothing(browser, store, start):
    game, server = store.new("journal", "club"), start()
    chromium = next(filter(None, map(shutil.which, NAMES)))
    # A browser counts loopback as secure, unless it is reached by another name.
    flags = ["--host-resolver-rules=MAP club.test 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"]
    with browser.browser_type.launch(
        executable_path=chromium, args=[*flags, "--disable-gpu"]
    ) as own:
        page = own.new_page()
        page.goto(f"http://club.test:{server.port}/join#{game.invite('player')}")
        expect(at_proof(page).locator("[data-proof=witness]")).to_contain_text("plain HTTP")
        assert page.get_by_role("button", name="Make this browser a witness").count() == 0
        with page.expect_download() as saved:
            press(page, "Save the checker")
        assert Path(saved.value.path()).read_bytes() == checker()
