"""What a report covers, whose view it takes, and a user's own templates."""

import csv
import re
from datetime import date, datetime
from pathlib import Path

import pytest

from decklog.domain.scene import Line, Unit
from decklog.reports.gathering import Report, ReportOptions
from decklog.service import host


@pytest.fixture
def convoy(store):
    convoy = store.new("hx84", "hx", seed=1)
    convoy.play(orders=40)
    return convoy


def page(run, *words):
    ran = run("report", *words, "-o", "r.html")
    assert ran.status == 0, ran.err
    return Path("r.html").read_text("utf-8"), ran.err


def test_one_battle_or_a_brief_report_says_less(run, convoy):
    whole, brief, first = (page(run, "hx", *o)[0] for o in ((), ["--brief"], ["--battle", 1]))
    assert "cleared Halifax" in whole
    assert "cleared Halifax" not in first
    assert first.count('class="chapter"') == 1
    for counted in ('class="cited"', '<p id="e'):
        assert brief.count(counted) < whole.count(counted) * 0.7
    assert "There is no battle called" in run("report", "hx", "-o", "r.pdf", "--battle", 9).err


@pytest.mark.parametrize(
    ("setting", "thrown", "heading"),
    [
        ("table", ["fair"], "With fair dice"),
        ("fair", ["table"], "With the players' own dice"),
        ("table", [], "With the players' own dice"),
        (
            "table",
            ["fair", "table", "fair"],
            "With the players' own dice for 1 of 3 throws and cards, and otherwise fair dice",
        ),
    ],
)
def test_the_heading_says_whose_dice_were_thrown(store, setting, thrown, heading):
    game = store.new("journal", "j", dice=setting)
    for dice in thrown:
        game.roll("2d6", "Anything", dice=dice)
        if dice == "table":
            game.answer("1 2")
    assert list(Report(game._session, ReportOptions()).dateline())[-1] == heading


def test_the_luck_report_and_the_audit_say_what_they_count(run, store):
    store.new("journal", "j").roll("3d6", "Anything")
    text, _ = page(run, "j")
    for words in ("3 dice and cards", "three dice counts as three", "Throws and cards: 1 fair"):
        assert words in text


def test_the_csv_of_a_battle_has_its_entries(convoy):
    battle = convoy.story().battles[0]
    with convoy.report("r.csv", battle=1).open(encoding="utf-8-sig") as file:
        entries = [int(row["entry"]) for row in csv.DictReader(file)]
    assert entries == list(range(battle.first, battle.last + 1))


def test_dates_choose_the_play_even_where_an_evening_ends_on_a_secret(run, store, monkeypatch):
    def on(day):
        class Clock(datetime):
            @classmethod
            def now(cls, zone):
                return datetime(2026, 11, day, 19).astimezone(zone)

        monkeypatch.setattr(host, "datetime", Clock)

    on(5)
    fog = store.new("journal", "fog", settings={"sides": "red,blue"}, side="red")
    fog.order("place", counter="Vanguard", at="B2")
    fog.seen_by("blue").note("Wait for it", private=True)
    on(12)
    fog.order("place", counter="Rearguard", at="C3")
    fog.roll("d6", "Fog?")
    later, _ = page(run, "fog", "--from", "2026-11-06")
    assert '<p class="subtitle">Play on 12 November 2026' in later
    assert "Fog?" in later
    earlier = fog.seen_by("umpire").report("r.html", until=date(2026, 11, 5)).read_text("utf-8")
    assert ("Vanguard" in earlier, "Rearguard" in earlier) == (True, False)
    assert set(re.findall(r'href="#(\w+)"', earlier)) <= set(re.findall(r' id="(\w+)"', earlier))
    assert "Nothing was played" in run("report", "fog", "-o", "r.md", "--to", "2000-01-01").err
    assert list(Path().glob("r*md*")) == []


def test_an_export_can_be_reported_on(run, convoy):
    assert "cleared Halifax" in page(run, convoy.export("hx.jsonl"))[0]


def test_the_command_says_when_a_report_holds_what_others_may_not_read(run, secretive):
    red, _, _ = secretive
    red.note("Feint left", private=True)
    red.order("place", counter="Ambush", at="C3", hidden=True)

    def held_and_said(*options):
        both = "".join(page(run, "fog", *options))
        return [s for s in ("Feint", "1 private note", "Ambush", "still sealed") if s in both]

    assert held_and_said("--as", "red") == ["Feint", "1 private note", "Ambush", "still sealed"]
    assert held_and_said("--as", "red", "--no-private") == ["Ambush", "still sealed"]
    assert held_and_said() == []
    red.order("end")
    assert held_and_said("--as", "red", "--no-private") == ["Ambush"]


def test_a_convoy_leaves_one_track_and_its_wrecks_are_named(convoy):
    convoy.play(orders=60)
    report = Report(convoy._session, ReportOptions(battle=2))
    (shapes,) = (each.scene.units for each in report.maps.values())
    tracks = [s for s in shapes if isinstance(s, Line) and s.style == "track" and s.side == 0]
    assert 1 < len(tracks) <= 4
    lost = {loss.unit for told in report.chapters[0].sentences() for loss in told.losses}
    assert lost
    assert lost <= {s.label for s in shapes if isinstance(s, Unit) and s.condition == "lost"}


def test_any_one_template_can_be_replaced(run, store):
    store.new("journal", "j")
    bundled, _ = page(run, "j")
    assert len(run("templates", "mine", "--json").json["copied"]) == 6
    assert page(run, "j", "--templates", "mine")[0] == bundled
    Path("mine/report.html.j2").unlink()
    Path("mine/report.css").write_text("body { color: hotpink }")
    assert "hotpink" in page(run, "j", "--templates", "mine")[0]
    assert run("templates", "mine", "--json").json["copied"] == [str(Path("mine/report.html.j2"))]
    assert "hotpink" in Path("mine/report.css").read_text()


@pytest.mark.parametrize(
    ("name", "text", "output", "why"),
    [
        ("report.html.j2", "{% for %}", "r.html", "Expected an expression"),
        ("report.md.j2", "{{ report.titel }}", "r.md", "titel"),
        ("report.bbcode.j2", "{{ report.__class__.__mro__ }}", "r.bbcode", "unsafe"),
        ("report.md.j2", '{% include "../club.db" %}', "r.md", "no template called"),
        ("report.md.j2", "{{ report.title | picture }}", "r.md", "file"),
        ("report.typ", "#nothing", "r.pdf", "Unknown variable"),
    ],
)
def test_a_broken_template_gets_one_message_with_its_line(run, store, name, text, output, why):
    store.new("journal", "j")
    Path("mine").mkdir()
    Path("mine", name).write_text(f"\n\n{text}")
    ran = run("report", "j", "-o", output, "--templates", "mine")
    assert ran.status == 2
    assert ran.err.startswith(f"{Path('mine', name)}, line 3: ")
    assert why in ran.err
    assert list(Path().glob("r[.-]*")) == []


def test_a_folder_without_templates_is_refused(run, store):
    store.new("journal", "j")
    assert "no folder" in run("report", "j", "-o", "r.html", "--templates", "mine").err
    assert "has no template" in run("report", "j", "-o", "r.html", "--templates", ".").err
