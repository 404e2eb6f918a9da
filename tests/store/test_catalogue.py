"""Renaming and archiving, which change a campaign's listing and never its log."""

import sqlite3
from contextlib import closing

import pytest

import decklog
from decklog import Advice, BadInput, NotFound, Refused


def listed(store):
    return [(each.name, each.archived) for each in store.campaigns()]


@pytest.fixture
def club(store):
    store.new("hx84", "first").play(orders=2)
    store.new("journal", "second")
    store.rename("first", "Convoy")
    store.archive("convoy")
    return store


def test_a_renamed_campaign_keeps_its_place_its_log_and_its_dice(either, store):
    entries = list(store.new("hx84", "first").entries())
    store.new("journal", "second")
    store.rename("first", " Convoy ")
    store.new("journal", "first")
    assert listed(store) == [("Convoy", False), ("second", False), ("first", False)]
    game = store.open("convoy")
    assert list(game.entries()) == entries
    assert game.roll("d6", "Fog").total
    assert game.verify().ok


def test_an_archived_campaign_opens_keeps_its_name_and_comes_back(either, club):
    assert club.open("Convoy").roll("d6", "Fog").total
    with pytest.raises(Refused, match='an archived campaign called "Convoy"'):
        club.new("journal", "convoy")
    club.rename("Convoy", "CONVOY")
    assert listed(club) == [("CONVOY", True), ("second", False)]
    club.archive("convoy", archived=False)
    assert listed(club) == [("CONVOY", False), ("second", False)]


@pytest.mark.parametrize(
    ("name", "new", "fault"),
    [("Convoy", "Second", Refused), ("Convoy", " ", BadInput), ("first", "third", NotFound)],
)
def test_a_bad_rename_changes_nothing(club, name, new, fault):
    with pytest.raises(fault):
        club.rename(name, new)
    assert listed(club) == [("Convoy", True), ("second", False)]


def test_a_backup_and_a_copy_carry_both(either, club):
    club.copy_to("copy.db")
    with decklog.connect("copy.db") as copy, decklog.connect("restored.db") as restored:
        assert restored.restore(club.backup("club.backup")).campaigns == ("Convoy", "second")
        assert listed(copy) == listed(restored) == [("Convoy", True), ("second", False)]


def salvaged(store):
    with pytest.warns(Advice) as advice:
        found = store.copy_to("salvaged.db", salvage=True)
    return [(each.name, each.archived) for each in found], [str(a.message) for a in advice]


def test_a_salvage_carries_both(club):
    found, losses = salvaged(club)
    assert (found, len(losses)) == ([("Convoy", True), ("second", False)], 1)


def test_a_salvage_says_that_a_change_of_listing_is_lost(club):
    club.close()
    with closing(sqlite3.connect(club.path)) as raw, raw:
        last = "originator_id = 'catalogue' AND originator_version = 4"
        raw.execute(f"UPDATE stored_events SET state = x'00' WHERE {last}")
    found, losses = salvaged(club)
    assert found == [("Convoy", False), ("second", False)]
    assert "whether it is archived" in losses[0]


def test_the_list_has_the_date_in_the_game(store):
    war = store.new("succession", "war")
    store.new("journal", "undated")
    assert war.at().date
    assert [each.date for each in store.campaigns()] == [war.at().date, ""]


def test_the_command_line(club, run):
    assert run("rename", "second", "Diary").out == 'The campaign is now called "Diary".\n'
    out = run("list").out
    assert ("Diary" in out, "Convoy" in out, "1 archived campaign" in out) == (True, False, True)
    assert [each["name"] for each in run("list", "--archived", "--json").json] == ["Convoy"]
    assert "--undo" in run("archive", "diary").out
    assert "Every campaign is archived" in run("list").out
    run("archive", "diary", "--undo")
    assert listed(club) == [("Convoy", True), ("Diary", False)]
