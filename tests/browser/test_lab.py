"""The console's other host: a real JupyterLab, and a real Voila."""

import base64

import psutil
import pytest
from playwright.sync_api import expect

import decklog
from tests.browser.hosts import started
from tests.browser.screen import HOSTILE, Player, shoot, watched_page
from tests.browser.test_lost_work import photographs
from tests.browser.test_turns import given, shaded

ALARMS = ("403 POST", "is not trusted", "without encryption")


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """A store that these tests only read."""
    with decklog.connect(tmp_path_factory.mktemp("club") / "club.db") as store:
        hx = store.new("hx84", "november", seed=3)
        hx.play(orders=120)
        hx.note(HOSTILE)
        store.new("journal", "newer")
        store.new("western-approaches", "wolves", seed=1, settings={"turns": 7}).play()
        store.new("hastings", "1066", seed=1).play(orders=12)
        yield store


@pytest.fixture(scope="module")
def lab(window, club, tmp_path_factory):
    """One page of JupyterLab, which is slow to load."""
    folder = tmp_path_factory.mktemp("lab")
    settings = {"DECKLOG_STORE": str(club.path), "XDG_DATA_HOME": str(folder / "data")}
    with (
        started(folder, "lab", "november", "--ip=127.0.0.1", settings=settings) as jupyter,
        watched_page(window) as page,
    ):
        page.goto(jupyter.address)
        expect(page.locator(".jp-Launcher")).to_be_visible()
        yield page


@pytest.fixture
def page(lab):
    """The test's notebook is closed afterwards, so that the next one has the page to itself."""
    yield lab
    lab.locator("#jp-main-dock-panel .lm-mod-current .lm-TabBar-tabCloseIcon").click()
    lab.get_by_role("button", name="Discard").click()
    expect(lab.locator(".jupyter-widgets")).to_have_count(0)


def run_all(page, notebook):
    page.locator(".jp-DirListing-item", has_text=f"{notebook}.ipynb").dblclick()
    expect(page.locator("#jp-main-statusbar")).to_contain_text(f"{notebook}.ipynb")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
    page.get_by_role("menuitem", name="Run").click()
    page.locator('.lm-Menu-item[data-command="runmenu:run-all"]').click()


def picture(page, layer=-1):
    source = page.locator("img.leaflet-image-layer").nth(layer).get_attribute("src")
    return base64.b64decode(source.partition(",")[2]).decode()


def test_the_console_replays_the_chart_and_the_table_offline(page, club):
    run_all(page, "console")
    player = Player(page)
    player.sees(".log", HOSTILE)
    player.press("Replay")
    page.get_by_label("The entry on show").fill("16")
    player.sees(".timeline", "The convoy is in Diamonds 4")
    player.settle()
    assert {"Rangitiki", "Admiral Scheer"} & set(player.units()) == {"Rangitiki"}

    opened = [line.n for line in club.open("november").log() if line.kind == "convoy.fire-opened"]
    page.get_by_label("The entry on show").fill(str(opened[0]))
    expect(page.locator('[data-unit="Admiral Scheer"]')).to_have_count(1)
    player.settle()
    page.mouse.move(*player.where("Admiral Scheer"))
    player.sees(".tip", "Admiral Scheer")
    shoot(page, "lab")


def test_in_voila_a_turn_is_played_photographs_are_sent_and_a_dead_kernel_is_noticed(
    window, store, tmp_path
):
    game = store.new("coronel", "game", seed=3, settings={"automaton": "german"}, side="british")
    settings = {"DECKLOG_STORE": str(store.path)}
    with (
        started(tmp_path, "app", "game", "--Voila.ip=127.0.0.1", settings=settings) as voila,
        watched_page(window) as page,
    ):
        page.goto(voila.address)
        player = Player(page)
        expect(page.locator("[data-unit]").first).to_be_attached()
        player.settle()
        player.press("Finish firing")
        player.click_unit("Good Hope")
        player.click_map(game.at().scene, shaded(game, "Good Hope"))
        assert given(game) == ["done", "move"]
        game.seen_by("german").note("From the other seat")
        player.sees(".log", "From the other seat")

        player.press("Journal")
        page.locator("textarea").fill("The table at dusk")
        page.locator("input[type=file]").first.set_input_files(photographs())
        player.hit(page.locator("form:has(textarea) .main"))
        assert len(game.journal().notes[-1].photographs) == 3
        expect(page.locator("main img").first).not_to_have_js_property("naturalWidth", 0)
        assert [alarm for alarm in ALARMS if alarm in voila.log()] == []

        page.locator("textarea").fill("Not yet saved")
        (kernel,) = psutil.Process(voila.process.pid).children()
        kernel.suspend()
        try:
            player.sees(".connection", "Reconnecting…")
        finally:
            kernel.resume()
        expect(page.locator("textarea")).to_have_value("Not yet saved")
        expect(page.locator(".connection")).to_be_empty()


def test_the_planner_draws_routes_and_reach_on_the_real_map(page):
    run_all(page, "marches")
    words = page.locator(".widget-html").last
    expect(words).to_contain_text('"november" has no map to plan on')
    page.get_by_label("Campaign").select_option(label="1066")
    expect(words).to_contain_text("Canterbury to London by Rochester: 54.4 miles.")
    page.locator(".jp-Notebook h1").scroll_into_view_if_needed()

    page.get_by_label("From", exact=True).select_option(label="York")
    expect(words).to_contain_text("York to London by Tadcaster")
    shoot(page, "route")

    page.locator(".widget-dropdown select").nth(1).select_option(label="How far a column can get")
    expect(words).to_contain_text("In 3 days from York")
    page.get_by_label("Troops").select_option(label="light-cavalry")
    expect(words).to_contain_text("can cover 75 miles")
    assert 'fill-opacity="0.36"' in picture(page)
    shoot(page, "reach")


def test_one_moment_as_each_side_knew_it_and_as_it_was(page, club):
    run_all(page, "secrets")
    expect(page.locator(".widget-html").last).to_contain_text("once the campaign has ended")
    page.get_by_label("Campaign").select_option(label="wolves")
    expect(page.locator(".widget-html h3")).to_have_text(
        ["As the Allies knew it", "As the Axis knew it", "As it was"]
    )
    launch = next(x.n for x in club.open("wolves").log() if x.kind == "approaches.launched")
    page.locator(".widget-readout").fill(str(launch + 1))
    page.keyboard.press("Enter")
    expect(page.locator(".widget-html").last).to_contain_text(f"{launch}. U-")
    assert [picture(page, layer).count(": hidden</title>") for layer in range(3)] == [1, 3, 3]
    page.locator(".jp-Notebook h1").scroll_into_view_if_needed()
    shoot(page, "sides")
