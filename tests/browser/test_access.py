"""The console on a phone, by keyboard, and as axe-core finds it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from decklog.domain.boards.open_table import Point
from tests.browser.screen import PHONE, shoot
from tests.browser.test_turns import given, shaded

SMALL_TARGETS = """all => all.filter((each) => {
  const { width, height } = each.getBoundingClientRect();
  return Math.min(width, height) < 43.5;
}).map((each) => each.outerHTML)"""
WEIGHT = """() => performance.getEntries().filter((each) => !/picture|blob:|events/.test(each.name))
  .reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"""


@pytest.fixture
def coronel(store):
    game = store.new("coronel", "game", seed=3, settings={"automaton": "german"}, side="british")
    game.order("done")
    return game


def serious(player):
    player.settle()
    found = Axe().run(player.page).response["violations"]
    grave = (each for each in found if each["impact"] in ("serious", "critical"))
    return [(each["id"], node["html"]) for each in grave for node in each["nodes"]]


def test_axe_finds_nothing_serious_on_any_screen(sit, coronel):
    coronel.note("The light is going.")
    player = sit()
    assert serious(player) == []
    player.press("Coronel", "Options and house rules")
    assert serious(player) == []
    player.press("Back", "game")
    for step in (
        "Good Hope",
        "More",
        "Forces",
        "Journal",
        "Story",
        "Dice",
        "Replay",
        "Rules",
        "British",
    ):
        player.press(step)
        expect(player.page.locator(".waiting:visible")).to_have_count(0)
        assert (step, serious(player)) == (step, [])
        shoot(player.page, f"screen-{step}")


def test_on_a_phone_a_move_is_made_by_touch_on_one_screen(sit, coronel):
    player = sit("game", phone=True)
    player.click_unit("Good Hope")
    shoot(player.page, "phone")
    for part in (".prompt > div > p", ".prompt .main", ".map"):
        expect(player.page.locator(part)).to_be_in_viewport(ratio=1)
    assert player.page.locator(".map").bounding_box()["height"] > 280
    assert player.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    targets = player.page.locator(":is(button, a, summary, select):visible")
    assert targets.evaluate_all(SMALL_TARGETS) == []
    player.click_map(coronel.at().scene, shaded(coronel, "Good Hope"))
    player.main()
    assert given(coronel)[1] == "move"


def tab_to(player, selector):
    for _ in range(200):
        player.page.keyboard.press("Tab")
        if player.page.evaluate("wanted => document.activeElement.matches(wanted)", selector):
            return
    raise AssertionError(f"The keyboard does not reach {selector}")


def key(player, *keys):
    for each in keys:
        player.page.keyboard.press(each)
        player.settle()


def test_a_turn_is_played_by_keyboard_alone(sit, coronel):
    player = sit("game")
    tab_to(player, '.orders a[href*="Good+Hope"]')
    key(player, "Enter")
    player.sees(".orders h2", "Good Hope")
    tab_to(player, ".map")
    scene = coronel.at().scene
    to, frame = Point(*shaded(coronel, "Good Hope")), player.page.locator(".map").bounding_box()
    middle = frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2
    for axis, (less, more) in enumerate((("ArrowLeft", "ArrowRight"), ("ArrowUp", "ArrowDown"))):
        while abs(away := player.on_screen(scene, to)[axis] - middle[axis]) > 14:
            key(player, more if away > 0 else less)
            assert abs(player.on_screen(scene, to)[axis] - middle[axis]) < abs(away)
    key(player, "Enter")
    assert given(coronel) == ["done", "move"]
    key(player, "Control+z")
    assert given(coronel) == ["done"]
    tab_to(player, ".prompt .main")
    key(player, "Enter")
    assert len(given(coronel)) > 1


def test_two_dice_are_given_by_keyboard(sit, store):
    game = store.new("journal", "game", dice="table")
    game.roll("2d6", "Fog")
    player = sit("game")
    tab_to(player, '[name="die 0"]')
    key(player, "ArrowRight", "ArrowRight", "Tab", "ArrowRight", "ArrowRight", "ArrowRight")
    assert game.waiting
    key(player, "Enter")
    assert list(game.rolls()[-1].event["faces"]) == [3, 4]


@pytest.mark.parametrize("campaign", ["", "game"])
def test_the_first_screen_is_under_300_kb(sit, coronel, campaign):
    assert 50_000 < sit(campaign).page.evaluate(WEIGHT) < 300_000


def test_a_move_glides_unless_motion_is_reduced(sit, coronel):
    player = sit("game")
    player.page.evaluate("""() => {
      const animate = Element.prototype.animate;
      window.glides = 0;
      Element.prototype.animate = function (...how) { glides++; return animate.apply(this, how); };
    }""")
    player.click_unit("Good Hope")
    player.click_map(coronel.at().scene, shaded(coronel, "Good Hope"))
    assert player.page.evaluate("glides") == 1
    player.page.emulate_media(reduced_motion="reduce")
    player.press("↶ Undo")
    assert player.page.evaluate("glides") == 1
