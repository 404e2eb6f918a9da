"""Rosters as people keep them, and names as people type them."""

from pathlib import Path

import pytest

from decklog.importers.ship_terms import without_flag
from tests.importers.saving import saved

CRUISERS = [
    ["name", "class", "type"],
    ["HMS Oak", "Oak-class", "Battleship"],
    ["HMS Alder", "Alder-class", "Protected Cruiser"],
    ["HMS Birch", "Birch-class", "Scout Cruiser"],
]


def written(name, text, encoding="utf-8"):
    Path(name).write_text(text, encoding)
    return name


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("MARIGOLD(Gk) (Gk)", ("MARIGOLD", "Greek")),
        ("🇬🇷 Marigold [Greece]", ("Marigold", "Greek")),
        ("Marigold (II) (Gk)", ("Marigold (II)", "Greek")),
        ("Marigold (Nor) (Gk)", ("Marigold (Nor)", "Greek")),
    ],
)
def test_a_flag_leaves_the_name_however_often_it_is_given(typed, parts):
    assert without_flag(typed) == parts


def test_a_name_copied_from_a_web_page_loses_its_markup(run):
    roster = saved("r.csv", [["name"], ["<b>G&ouml;ta (Sw)</b>&nbsp;"], ["Salt&pepper"]])
    assert [ship["name"] for ship in run("roster", roster, "--json").json] == [
        "Göta",
        "Salt&pepper",
    ]


def test_protected_and_scout_cruisers_escort_the_scenarios_own_convoy(store):
    ships = store.new("hx84", "hx", roster=saved("r.csv", CRUISERS)).at().state["ships"]
    classes = [ships[name]["class"] for name in ("HMS Oak", "HMS Alder", "HMS Birch", "Rangitiki")]
    assert classes == ["battleship", "light-cruiser", "light-cruiser", "merchant"]


@pytest.mark.parametrize(
    ("side", "typed", "counter"),
    [
        ("usn", "Protected Cruiser", "CL"),
        ("ijn", "Scout cruisers", "CL"),
        ("usn", "Second-class cruiser", "CL"),
        ("usn", "Minelaying cruiser", "CA"),
        ("ijn", "Armoured cruiser", "CA-1"),
        ("ijn", "Fast battleship", "BB-1"),
    ],
)
def test_a_ship_gets_the_nearest_counter_that_her_side_has(store, side, typed, counter):
    rows = [["name", "side", "type"], ["A", side, typed], ["B", "usn", "DD"], ["C", "ijn", "DD"]]
    campaign = store.new("java-sea", "sea", roster=saved("r.csv", rows))
    assert campaign.at().state["scenario"]["ships"][0]["class"] == counter


def test_letters_that_may_be_wrong_are_shown(run):
    text = "name;class;tons\nBłyskawica;destroyer;2144\nKościuszko;merchant;6852\n"
    warning = run("roster", written("r.csv", text, "cp1250")).err
    assert all(words in warning for words in ('"B³yskawica"', '"Koœciuszko"', '"CSV UTF-8"'))


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        (
            "one-ship.md",
            "# Alder class\n\n| Characteristic | Value |\n|---|---|\n| Speed | 22 knots |\n",
            'line 3, are "Characteristic" and "Value"',
        ),
        (
            "army-list.csv",
            "Book,Army Name,,General,1,2\n1,Hill Tribes,a,3Wb,8x4Wb,3xPs\n",
            'line 1, are "Book", "Army Name", "General", "1" and "2"',
        ),
        ("titled.csv", "My fleet\nSchiff;BRT\nPuck;1065\n", 'line 2, are "Schiff" and "BRT"'),
    ],
)
def test_a_refusal_lists_the_headings_found_and_those_needed(run, name, text, found):
    ran = run("roster", written(name, text))
    assert (ran.status, found in ran.err) == (2, True)
    assert 'needs one headed "name", "ship", "vessel" or "unit"' in ran.err


def test_a_column_that_only_the_rules_need_is_asked_for(run):
    ran = run("new", "coronel", "--name", "c", "--roster", saved("r.csv", CRUISERS))
    assert 'Add a column headed "side". Those found are "name"' in ran.err


def test_troops_are_not_called_ships(run):
    text = "Unit,Side,Type,Strength\n1st Foot,red,Infantry,600\n2nd Hussars,blue,Cavalry,300\n"
    assert "Read 2 units" in run("roster", written("r.csv", text)).out
    assert "Read 3 ships" in run("roster", saved("r.csv", CRUISERS)).out


@pytest.mark.parametrize(
    ("name", "typed"), [("Ra'id", "Ra’id"), ("Ra’id", "ra'id"), ("Raʿid", "Ra´id")]
)
def test_any_apostrophe_finds_any_other(store, name, typed):
    journal = store.new("journal", name)
    journal.order("place", counter=name, at="A1")
    store.open(typed).order("move", counter=typed, to="B2")
    journal.correct({f"{typed}.remarks": "Found"}, "To try it")
    assert journal.at().state["counters"] == [{"name": name, "at": "B2", "remarks": "Found"}]


def test_names_that_differ_only_in_an_apostrophe_are_still_two(store, elsewhere):
    journal = store.new("journal", "j", roster=written("r.csv", "name\nRa'id\nRa’id\n"))
    journal.order("place", counter="Ra‘id", at="A1")
    journal.order("move", counter="ra’id", to="B2")
    journal.correct({"Ra’id.remarks": "Curled"}, "To try it")
    moved = [counter for counter in journal.at().state["counters"] if counter["at"] == "B2"]
    assert moved == [{"name": "Ra’id", "at": "B2", "remarks": "Curled"}]
    assert elsewhere.import_log(journal.export("log.jsonl")).verify().ok
