"""Nothing that a player has typed is lost, and nothing is done twice."""

import os
from contextlib import closing
from importlib import resources

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.screen import HOSTILE
from tests.served.servers import Server


def photographs(count=3):
    """Each is over 4 MB."""
    names = [f"table {i}.jpg" for i in range(count)]
    for name in names:
        Image.frombytes("RGB", (1700, 1300), os.urandom(1700 * 1300 * 3)).save(name, quality=100)
        assert os.path.getsize(name) > 4_000_000  # noqa: PTH202
    return names


def note_box(player):
    return player.page.get_by_placeholder("Write a note")


def texts(game):
    return [note.text for note in game.journal().notes]


def test_a_note_outlasts_the_programs_being_stopped_and_started(app, sit, store):
    game = store.new("journal", "game")
    player = sit("game")
    note_box(player).fill(HOSTILE)
    app.stop()
    player.sees(".connection", "Reconnecting…")
    player.press("Add")
    player.sees(".notice.refused", "may not have been done")
    expect(note_box(player)).to_have_value(HOSTILE)
    game.roll("d6", "While it was away")

    app.start()
    expect(player.page.locator(".connection, .notice.refused")).to_have_text([""])
    player.sees(".log", "While it was away")
    player.press("Add")
    expect(note_box(player)).to_have_value("")
    assert texts(game) == [HOSTILE]


def test_a_note_whose_answer_was_lost_is_written_once(sit, store):
    game = store.new("journal", "game")
    player = sit("game")

    def lose_the_answer(route):
        answer = route.fetch()
        route.abort() if "log.note" in route.request.post_data else route.fulfill(response=answer)

    player.page.route("**/console", lose_the_answer)
    note_box(player).fill("Only once")
    player.press("Add")
    player.page.unroute_all(behavior="wait")
    assert texts(game) == ["Only once"]
    player.page.reload()
    expect(note_box(player)).to_have_value("Only once")
    player.press("Add")
    expect(note_box(player)).to_have_value("")
    assert texts(game) == ["Only once"]


def test_a_joined_game_outlasts_a_reload_and_its_servers_absence(app, sit, elsewhere):
    game = elsewhere.new("journal", "club", settings={"sides": "red,blue"})
    player, where = sit(), ("--store", str(elsewhere.path))
    with closing(Server(*where)) as server:
        player.page.get_by_label("Their server").fill(server.url)
        player.page.get_by_label("The token").fill(game.invite("blue", "Ann"))
        player.press("Join")
        player.page.reload()
        player.sees(".masthead", "club")
        note_box(player).fill("Half a thought")
    player.sees(".connection", "Reconnecting…")
    with closing(Server(*where, port=server.port)) as server:
        expect(player.page.locator(".connection")).to_be_empty()
        server.seat(game, "red").order("place", counter="Newcomer", at="B2")
        player.sees(".log", "Newcomer")
        player.press("Add")
        app.stop()
    assert texts(game) == ["Half a thought"]


def test_anothers_entry_leaves_the_form_and_the_caret_alone(sit, secretive):
    red, blue, _ = secretive
    player = sit("fog", seat="red")
    note_box(player).press_sequentially("The fog fts")
    for _ in range(3):
        player.page.keyboard.press("ArrowLeft")
    blue.order("place", counter="Newcomer", at="B2")
    player.sees(".log", "Newcomer")
    player.page.keyboard.type("li")
    player.press("Forces", "Play")
    player.press("Add")
    assert texts(red) == ["The fog lifts"]


def test_one_players_draft_is_not_shown_to_the_next(sit, secretive):
    player = sit("fog", seat="red")
    note_box(player).fill("We strike at dawn")
    player.press("Red", "Blue")
    if player.page.locator("dialog[open]").count():
        player.press("Blue")
    player.sees(".masthead .seat", "Blue")
    expect(note_box(player)).to_have_value("")
    player.page.go_back()
    player.page.go_back()
    player.sees("h1", "Pass to Red")


def test_large_photographs_are_kept_across_a_reload_and_then_saved(sit, store):
    game = store.new("journal", "game")
    player = sit("game", screen="journal")
    player.page.locator("textarea").fill("The table at dusk")
    player.page.locator("input[type=file]").first.set_input_files(photographs())
    player.page.get_by_label("Caption for table 1.jpg").fill("The centre")
    player.page.wait_for_timeout(300)
    player.page.reload()
    expect(player.page.get_by_label("Caption for table 1.jpg")).to_have_value("The centre")
    player.hit(player.page.locator("form:has(textarea) .main"))
    expect(player.page.locator("[data-files] li")).to_have_count(0)
    (note,) = game.journal().notes
    assert [each.caption for each in note.photographs] == ["", "The centre", ""]
    expect(player.page.locator("main img").first).not_to_have_js_property("naturalWidth", 0)


@pytest.mark.parametrize("phone", [False, True])
def test_a_double_click_on_a_die_answers_one_throw(sit, store, phone):
    game = store.new("coronel", "game", dice="table", side="umpire")
    game.order("done")
    while not game.waiting:
        game.order("done")
    assert game.waiting.count == 1
    player, before = sit("game", seat="umpire", phone=phone), len(game.rolls())
    box = player.page.locator(".faces .die").nth(3).bounding_box()
    for _ in range(2):
        (player.page.touchscreen.tap if phone else player.page.mouse.click)(
            box["x"] + 9, box["y"] + 9
        )
        player.page.wait_for_timeout(150)
    player.settle()
    assert [list(line.event["faces"]) for line in game.rolls()[before:]] == [[4]]
    assert game.waiting


def test_a_double_click_on_roll_rolls_once(sit, store):
    game = store.new("journal", "game")
    player = sit("game", screen="dice")
    player.page.locator("[name=purpose]").first.fill("Fog")
    player.control("Roll").dblclick(delay=60)
    player.settle()
    assert len(game.rolls()) == 1


def test_changing_the_scenario_keeps_the_roster_the_name_and_the_dice(sit, store):
    player = sit()
    player.press("Coronel", "Your own roster")
    player.page.get_by_label("Its name").fill("Ours")
    player.page.get_by_label("Dice", exact=False).first.select_option("table")
    roster = resources.files("decklog.campaigns") / "dogger-bank" / "roster.csv"
    ships = roster.read_bytes().replace(b"Lion", b"Our own")
    player.page.locator("[name=roster]").set_input_files(
        {"name": "ours.csv", "mimeType": "text/csv", "buffer": ships}
    )
    player.press("Back", "Dogger Bank")
    expect(player.page.locator('[data-unit="Our own"]')).to_have_count(1)
    player.press("Start")
    assert (store.open("Ours").about.dice, "Our own" in player.units()) == ("table", True)


def test_a_click_elsewhere_changes_an_orders_place_and_keeps_what_was_typed(sit, store):
    game = store.new("journal", "game")
    player, scene = sit("game"), game.at().scene
    player.click_map(scene, (scene.width // 2, scene.height // 2))
    player.page.locator(".order-form [name=counter]").fill("The Guard")
    player.page.locator(".order-form [name=at]").select_option("H8")
    player.click_map(scene, (100, scene.height - 100))
    expect(player.page.locator(".order-form [name=at]")).to_have_value("A1")
    game.note("Meanwhile")
    player.page.reload()
    player.settle()
    player.confirm()
    assert [(c["name"], c["at"]) for c in game.at().state["counters"]] == [("The Guard", "A1")]
