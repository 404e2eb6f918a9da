import json
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader

from decklog.domain.printouts import BoxTrack
from tests.printouts.paper import Printed, captions, charts, crosses, pages, squeezed

NAMES = ("Ålesund", "Błyskawica", "Θάλεια", '#read("x")', "*a*", "$x$", "<b> @c \\", "W" * 100)


def test_a_convoy_chart_shows_her_hits_and_the_speed_that_they_leave(store):
    hx = store.new("hx84", "hx").seen_by("umpire")
    hx.correct({"ships.Jervis Bay.damage.hull": 2, "ships.Jervis Bay.damage.turrets": 1}, "Paper")
    chart = charts(hx)["Jervis Bay"]
    assert crosses(chart) == {"Turrets": 1, "Hull": 2, "Major fire": 0}
    assert captions(chart, "Hull") == ["11.25", "7.5", "3.75", "stop", "sunk"]
    assert not any(crosses(chart.rubbed_out()).values())


def test_a_ca_chart_shows_what_each_hit_leaves_her(store):
    chart = charts(store.new("guadalcanal", "savo"))["Chokai"]
    assert captions(chart, "P hits") == ["4", "2", "0"]
    assert captions(chart, "W hits") == ["9/13", "4/7", "0/0"]


def test_a_box_that_stands_for_several_is_crossed_when_they_have_all_gone():
    boxes = BoxTrack.countdown("Men", 47, 21, most=7).boxes
    assert [box.caption for box in boxes] == ["40", "30", "20", "10", "0"]
    assert [box.crossed for box in boxes] == [True, True, False, False, False]


@pytest.mark.parametrize(
    "scenario", ["hx84", "e-boat-alley", "java-sea", "coronel", "hastings", "schwein-lake"]
)
def test_play_marks_the_charts_unless_they_are_blank(store, scenario):
    def strokes(**options):
        path = campaign.sheets("charts.pdf", only="charts", **options)
        return sum(page.get_contents().get_data().count(b"1.3 w") for page in PdfReader(path).pages)

    campaign = store.new(scenario, "game", seed=3)
    start = campaign.head
    campaign.play(orders=120)
    assert strokes() > 0
    assert strokes(blank=True) == strokes(at=start) == 0


def test_every_ship_has_one_whole_card_and_raiders_have_spares(run):
    run("sheets", "hx84", "-o", "hx.pdf", "--only", "charts")
    printed = pages("hx.pdf")
    cards = [page.count("knots") for page in printed]
    assert cards == [page.count("Sinksin") for page in printed]
    assert sum(cards) == 38 + 3 + 11
    assert len(printed) <= 5
    assert "".join(printed).count("Battleship") == 1


def test_a_battle_within_a_campaign_is_printed_first(store):
    settings = {"wolf_packs": "approaches", "automaton": []}
    campaign = store.new("hx84", "hx", seed=1, settings=settings).seen_by("umpire")
    pack = {"faces": [1, 2, 3, 4, 5, 6], "name": "a pack", "groups": [{"class": "u-boat"}]}
    campaign.amend({"enemy": [pack]}, "Only boats")
    while "battle" not in campaign.at().state:
        assert campaign.play(orders=1).lines
    battle, voyage = Printed(campaign, only="rules").pages
    assert "PanzerEight" in battle
    assert "LoneWarrior" in voyage
    assert "Harm" in Printed(campaign, only="charts").pages[0]


def test_a_hidden_counter_is_only_on_its_own_sides_sheets(secretive):
    red, blue, neither = secretive
    red.order("place", counter="Ambush", at="C4", hidden=True)
    assert ["Ambush" in Printed(seat) for seat in (red, blue, neither)] == [True, False, False]


@pytest.mark.parametrize("stored", [False, True])
def test_at_night_a_ships_place_is_only_on_her_own_sides_sheets(run, store, stored):
    campaign = store.new("guadalcanal", "savo").seen_by("ijn")
    place = squeezed("Hex" + charts(campaign)["Chokai"].blanks["Hex"])
    assert place != "Hex"

    def shows(*side):
        run("sheets", "savo" if stored else "guadalcanal", "-o", "s.pdf", *side)
        return place in "".join(pages("s.pdf"))

    assert [shows("--as", "ijn"), shows("--as", "umpire")] == [True, True]
    assert [shows("--as", "usn"), shows()] == [False, False]


def test_only_the_attackers_sheets_say_which_card_hides_a_boat(store):
    campaign = store.new("western-approaches", "wa", seed=3)
    campaign.play(orders=8)
    assert "submerged Markers" in Printed(campaign.seen_by("axis"), only="charts")
    assert "submerged" not in Printed(campaign.seen_by("allies"), only="charts")


def test_names_stay_text(run):
    ships = "".join(f"[[ships]]\nname = {json.dumps(name)}\ntons = 5000\n" for name in NAMES)
    Path("odd.toml").write_text(f'system = "convoy"\ntitle = "= #panic()"\n{ships}', "utf-8")
    assert run("sheets", "odd.toml", "-o", "odd.pdf").status == 0
    first = pages("odd.pdf")[0]
    assert [name for name in (*NAMES, "= #panic()") if squeezed(name) not in first] == []
    lines = PdfReader("odd.pdf").pages[0].extract_text().splitlines()
    assert max(line.count("W") for line in lines) < 16


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["hx84", "-o", "s.html"], "must end in .pdf"),
        (["hx84", "-o", "s.pdf", "--paper", "a3"], 'a4 or letter, not "a3"'),
        (["hx84", "-o", "s.pdf", "--only", "maps"], 'charts or rules, not "maps"'),
        (["hx84", "-o", "s.pdf", "--at", "3"], "--at is for a campaign"),
        (["hx84", "-o", "s.pdf", "--as", "ijn"], 'no side called "ijn"'),
        (["hx85", "-o", "s.pdf"], 'Did you mean "hx84"'),
        (["hx84", "-o", "nowhere/s.pdf"], "cannot be written"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(run, words, cause):
    ran = run("sheets", *words)
    assert ran.status == 2
    assert cause in ran.err
    assert not list(Path().glob("s.*"))


def test_other_commands_do_not_load_the_typesetter():
    check = "import sys, decklog.cli.program; sys.exit('typst' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_sheets_that_hold_a_sides_secrets_come_with_a_warning(run, store):
    savo = store.new("guadalcanal", "savo", seed=3)
    for target in ("savo", "guadalcanal"):
        assert "hold secrets" in run("sheets", target, "-o", "s.pdf", "--as", "ijn").err
    assert run("sheets", "savo", "-o", "s.pdf").err == ""
    assert run("sheets", "savo", "-o", "s.pdf", "--as", "ijn", "--only", "rules").err == ""
    assert run("sheets", "coronel", "-o", "s.pdf", "--as", "german").err == ""
    savo.play()
    assert run("sheets", "savo", "-o", "s.pdf", "--as", "ijn").err == ""
