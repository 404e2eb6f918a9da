"""The date in the game, wherever an entry, a note or a chapter is shown."""

import csv

import pytest

from decklog.domain.dates import days_after, spelt_out, with_date
from decklog.domain.errors import BadInput
from decklog.domain.systems.journal.rulebook import Journal
from tests.console.visitor import Visitor

WEEKLY = {"calendar.start": "25 December 1 BC", "calendar.turn_days": 7}
FIRST, SECOND = "25 December 1 BC", "1 January 1 AD"


@pytest.fixture
def weekly(store):
    campaign = store.new("journal", "weekly", settings=WEEKLY)
    campaign.order("place", counter="Legion", at="A1")
    campaign.order("turn")
    campaign.order("move", counter="Legion", to="B2")
    campaign.note("Looking back.", entry=2, date="2026-10-14")
    campaign.note("As things stand.", date="2026-10-14")
    return campaign


def test_a_game_with_no_calendar_has_none_in_its_log_and_no_date(store):
    campaign = store.new("hx84", "plain")
    opening = next(campaign.log())
    assert "calendar" not in opening.event["scenario"]
    assert opening.date == campaign.at().date == ""


def test_a_faulty_calendar_is_refused_by_its_key(store):
    with pytest.raises(BadInput, match=r"calendar.start: .* April has 30 days"):
        store.new("hx84", "faulty", settings={"calendar.start": "31 April 1940"})


def test_each_turn_moves_the_date_on(weekly, run):
    assert [weekly.at(1).date, weekly.at().date] == [FIRST, SECOND]
    assert f"Turn 2 ({SECOND})" in run("log", "weekly").out
    assert f"The date is {SECOND}." in run("show", "weekly").out
    lines = run("log", "weekly", "--json").json
    assert [lines[0]["date"], lines[-1]["date"]] == [FIRST, SECOND]
    assert weekly.verify().ok


def test_a_note_has_the_date_of_the_entry_that_it_is_about(weekly):
    journal = weekly.journal()
    assert [note.game_date for note in journal.notes] == [FIRST, SECOND]
    assert f"{FIRST} in the game" in repr(journal)


def test_the_story_and_its_reports_are_dated(weekly, tmp_path):
    assert [chapter.date for chapter in weekly.story().chapters] == [FIRST, SECOND]
    weekly.report("report.md")
    report = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert f"2. Turn 2 ({SECOND})" in report
    assert f"14 October 2026 ({FIRST} in the game)" in report
    weekly.report("report.csv")
    rows = csv.DictReader((tmp_path / "report.csv").read_text(encoding="utf-8-sig").splitlines())
    assert {row["date"] for row in rows} == {FIRST, SECOND}


def test_the_console_shows_the_date(store, weekly):
    visitor = Visitor(store, weekly.name, "umpire")
    headings = " ".join(visitor.words(".turn > summary"))
    assert (headings.count(FIRST), headings.count(SECOND)) == (1, 1)
    assert SECOND in visitor.words(".prompt")[0]


def test_a_title_that_has_the_date_is_not_given_it_again():
    assert with_date("Turn 3: 15 April 1757", "15 April 1757") == "Turn 3: 15 April 1757"
    assert with_date("15 April 1757", "5 April 1757") == "15 April 1757 (5 April 1757)"


def test_a_convoy_takes_a_day_to_each_square(store):
    campaign = store.new("atlantic", "dated", seed=1, settings={"calendar.start": "1940-10-01"})
    campaign.play(orders=6)
    now = campaign.at()
    squares = len(now.state["voyage"]["route"])
    assert squares
    assert now.date == f"{1 + squares} October 1940"


def test_a_battle_has_its_campaigns_date_and_a_march_moves_it_on(store):
    settings = {"calendar.start": "1066-09-28"}
    campaign = store.new("hastings", "h", seed=4, side="umpire", settings=settings)
    campaign.order("declare", cause="A claim")
    campaign.order("embark", garrison="Saint-Valery-sur-Somme")
    campaign.order("sail", beach="New Romney")
    campaign.order("land")
    for side in ("invader", "defender"):
        store.open("h", side).order("fight", by="landing")
    assert "battle" in campaign.at().state
    assert campaign.at().date == "28 September 1066"
    while not (day := campaign.at().state["now"]["day"]):
        campaign.play(orders=1)
    assert day > 1
    assert campaign.at().date == spelt_out(days_after("1066-09-28", day - 1))


def test_an_amended_calendar_is_checked(store, monkeypatch):
    monkeypatch.setattr(Journal, "amendable", ("calendar",))
    campaign = store.new("journal", "amended", settings=WEEKLY)
    with pytest.raises(BadInput, match=r"calendar.start: .* is not a date"):
        campaign.amend({"calendar.start": "soon"}, reason="A slip")
    campaign.amend({"calendar.start": "April 1757"}, reason="A later war")
    assert campaign.at().state["scenario"]["calendar"]["start"] == "1757-04-01"
    assert campaign.at().date == "1 April 1757"
