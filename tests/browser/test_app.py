"""`decklog app`: a real Voila and a real browser, with nothing but the mouse and the keyboard."""

from contextlib import closing
from importlib import resources
from pathlib import Path

from playwright.sync_api import expect

from decklog.domain.boards.open_table import Point
from decklog.session.orders import pick, point
from decklog.session.scenarios import ScenarioDraft
from decklog.widgets.chart import unit_at, units_in
from tests.browser.screen import (
    HOSTILE,
    click_map,
    expect_entry,
    on_screen,
    picture,
    press,
    seek,
    shoot,
)
from tests.served.servers import Server

OPENINGS = {
    "hx84": 100,
    "western-approaches": 70,
    "dogger-bank": 45,
    "komandorski": 55,
    "hastings": 8,
    "schwein-lake": 45,
}
"""Orders played before the player sits down, so that the two sides are in contact."""


def choices(game):
    """Each unit that can be ordered, with a target or with a place that is shown to be in reach."""
    scene = game.at().scene
    units = {unit.name: unit for unit in units_in(scene)}
    for name, unit in units.items():
        picked = pick(game._session, name)
        yield from ((unit, units[t.name].at) for t in picked.targets[:1] if t.name in units)
        for shape in picked.reach:
            for ring in getattr(shape, "rings", ())[-1:]:
                middle = Point(*(sum(each) // len(ring) for each in zip(*ring, strict=True)))
                halfway = Point((middle.x + ring[0].x) // 2, (middle.y + ring[0].y) // 2)
                for at in (middle, halfway):
                    if not unit_at(scene, at, scene.width / 80) and point(game._session, name, at):
                        yield unit, at


def settle(page, game, before):
    """Waits for an order to be given or refused. True if it was given."""
    moved = page.locator(".widget-readout", has_not_text=str(before))
    expect(moved.or_(page.locator(".orders .refused")).first).to_be_visible()
    expect_entry(page, game.head)
    page.wait_for_timeout(400)
    return game.head > before


def order_by_clicking(page, game, shot):
    scene, before = game.at().scene, game.head
    for unit, place in [] if game.at().waiting else choices(game):
        if click_map(page, scene, unit.at):
            expect(page.locator(".orders")).to_contain_text(f"{unit.name}: click")
            if click_map(page, scene, place):
                expect(page.get_by_role("button", name="Confirm")).to_be_visible()
                shoot(page, shot)
                press(page, "Confirm")
                return settle(page, game, before)
        break
    return False


def test_an_invited_player_picks_a_card_and_sees_the_other_side_move(empty_app, elsewhere):
    page, store = empty_app.page, empty_app.store
    game = elsewhere.new("journal", "club", dice="table", settings={"sides": "red,blue"})
    with closing(Server("--store", str(elsewhere.path))) as server:
        empty_app.visit()
        page.get_by_label("Server").fill(server.url)
        page.get_by_label("Token").fill(game.invite("blue", "Ann"))
        press(page, "Join")
        page.get_by_text("A free roll").click()
        page.get_by_placeholder("What is it for?").fill("Wind")
        page.locator("[name=notation]").fill("2x6")
        press(page, "Roll")
        expect(page.locator(".orders .refused")).to_contain_text("2x6")
        press(page, "Draw a card")
        press(page, "QH")
        expect(page.locator(".log .card")).to_have_text("Q♥")
        server.seat(game, "red").order("place", counter="Newcomer", at="B2")
        expect(page.locator(".log > div").first).to_contain_text("Newcomer is placed")
        assert "Newcomer" in picture(page)
        store.new("journal", "at home")
        press(page, "← Campaigns")
        expect(page.locator("tr td:first-child")).to_have_text(["club", "at home"])


def test_a_campaign_is_started_with_a_roster_and_a_ship_placed_by_clicking(empty_app):
    page, store = empty_app.page, empty_app.store
    empty_app.visit()
    page.get_by_label("Scenario").select_option("coronel")
    expect(page.get_by_label("You play")).to_contain_text("British")
    roster = Path("ships.csv")
    bundled = resources.files("decklog.campaigns") / "coronel" / "roster.csv"
    roster.write_text(bundled.read_text("utf-8").replace("Glasgow", "Our own"), "utf-8")
    with page.expect_file_chooser() as chooser:
        page.get_by_text("Upload a roster").click()
    chooser.value.set_files(roster)
    expect(page.get_by_text("ships.csv is the roster.")).to_be_visible()
    page.wait_for_timeout(700)
    scene = ScenarioDraft.of("coronel", roster).scene
    ship = next(unit for unit in units_in(scene) if unit.name == "Our own")
    click_map(page, scene, ship.at)
    expect(page.get_by_text("Click where Our own is to start.")).to_be_visible()
    assert click_map(page, scene, ship.at.moved(90, 3 * ship.length))
    expect(page.get_by_text("Our own has been placed.")).to_be_visible()
    shoot(page, "start")
    page.get_by_label("Name", exact=True).fill("Mine")
    press(page, "Start")
    expect(page.locator(".masthead")).to_contain_text("Coronel")
    placed = next(u for u in units_in(store.open("Mine").at().scene) if u.name == "Our own")
    assert placed.at.x > ship.at.x


def test_every_system_is_played_by_clicking(app, subtests):
    page, store = app.page, app.store
    for scenario, orders in OPENINGS.items():
        store.new(scenario, scenario, seed=3, side="umpire").play(orders=orders)
    for scenario in OPENINGS:
        with subtests.test(scenario):
            app.visit(scenario, "as Umpire")
            give_four_orders(page, store.open(scenario, "umpire"))


def give_four_orders(page, game):
    clicked, first = 0, game.head + 1
    for attempt in range(20):
        if order_by_clicking(page, game, f"{game.name}-{attempt}"):
            clicked += 1
        else:
            before = game.head
            page.locator(".orders button.big, [data-act='play one']").first.click()
            expect(page.locator(".orders .refused")).to_have_count(0)
            settle(page, game, before)
        if clicked == 4:
            break
    given = [x for x in game.log(first) if x.kind == "order.given" and "automaton" not in x.text]
    assert len(given) >= clicked == 4
    assert game.verify().ok


def test_a_die_is_clicked_in_disputed_and_noted_and_the_game_is_scrubbed(app):
    page, store = app.page, app.store
    game = store.new("journal", "diary", dice="table", settings={"sides": "red,blue"}, side="red")
    app.visit("diary", "as Red")
    scene = game.at().scene
    click_map(page, scene, Point(scene.width // 3, scene.height // 3))
    page.get_by_label("Counter").fill(HOSTILE)
    press(page, "Confirm")
    expect(page.locator(".log")).to_contain_text(HOSTILE)
    expect(page.locator("td", has_text=HOSTILE)).to_have_count(1)
    assert "&lt;img src=x" in picture(page)

    page.get_by_text("A free roll").click()
    page.get_by_placeholder("What is it for?").fill("Fog")
    press(page, "Roll")
    page.set_viewport_size({"width": 390, "height": 800})
    press(page, "3")
    expect(page.get_by_role("button", name="Start again")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    shoot(page, "phone")
    page.set_viewport_size({"width": 1366, "height": 768})
    page.get_by_placeholder("or type it").fill("3 9")
    press(page, "Answer")
    expect(page.locator(".orders .refused")).to_contain_text("9")
    press(page, "5")
    page.get_by_title("Open its dispute sheet").click()
    expect(page.locator(".paper")).to_contain_text("Fog")
    assert list(game.rolls()[-1].event["faces"]) == [3, 5]
    page.get_by_placeholder("What do you object to?").fill("Cocked")
    press(page, "Dispute it")
    expect(page.locator(".paper")).to_contain_text("Cocked")
    shoot(page, "dispute")
    press(page, "Close")

    page.get_by_placeholder("Write a note").fill("$5 and $6")
    press(page, "Add")
    expect(page.locator(".log > div").first).to_contain_text("$5 and $6")
    expect(page.locator(".mark")).to_have_text(["⚑", "✎"])

    seek(page, 1)
    expect(page.locator(".log > div")).to_have_count(1)
    expect(page.locator("td", has_text=HOSTILE)).to_have_count(0)
    assert "onerror" not in picture(page)
    page.get_by_text("Branch from here").click()
    page.get_by_label("Its name").fill("What if")
    press(page, "Start it")
    expect(page.locator(".orders")).to_contain_text('"What if" is now among your campaigns.')
    page.get_by_text("Branch from here").click()
    press(page, "Now")
    expect_entry(page, game.head)

    store.open("diary", "blue").note("From the other seat")
    expect(page.locator(".log > div").first).to_contain_text("From the other seat")


def test_a_large_map_opens_on_the_action_and_follows_it(app):
    page, store = app.page, app.store
    game = store.new("hastings", "game", seed=3, side="invader")
    app.visit("game", "as Invader")
    frame = page.locator(".widget-vbox:has(> .decklog-map)")
    assert frame.evaluate("box => box.scrollWidth - box.clientWidth") == 0
    for _ in range(2):
        scene = game.at().scene
        assert all(on_screen(page, scene, corner) for corner in scene.focus)
        game.seen_by("umpire").play(orders=10)
        expect_entry(page, game.head)
        page.wait_for_timeout(1500)
