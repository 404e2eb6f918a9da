"""Choosing the rows of one convoy from a list of many."""

from pathlib import Path

import pytest

from decklog import BadInput
from decklog.importers import workbook_sizes
from decklog.importers.rosters import read_ships
from tests.console.visitor import Visitor
from tests.importers.saving import KINDS, rewritten, saved

CONVOYS = [
    ["Vessel", "Tons", "Convoy"],
    ["ALDER (Br)", "2,100", "XY.1"],
    ["BIRCH (Br)", "3,200", "XY.1"],
    ["ALDER (Br)", "2,100", "XY.2"],
    ["CEDAR (Nor)", "1,500", "XY.2"],
]


def names(path, **where):
    return [ship.name for ship in read_ships(Path(path), where)[0]]


@pytest.mark.parametrize("kind", KINDS)
def test_one_convoy_is_chosen(run, kind):
    ships = run("roster", saved(f"r.{kind}", CONVOYS), "--where", "Convoy=XY.2", "--json").json
    assert [(ship["name"], ship["tons"]) for ship in ships] == [("ALDER", 2100), ("CEDAR", 1500)]


def test_without_a_choice_the_player_is_told_who_is_there_twice(run):
    ran = run("roster", saved("r.csv", CONVOYS))
    assert (ran.status, "ALDER is there twice (line 2 and line 4)" in ran.out) == (0, True)
    ran = run("new", "hx84", "--name", "hx", "--roster", "r.csv")
    assert (ran.status, "--where Convoy=XY.2" in ran.err) == (2, True)


def test_a_campaign_starts_with_the_chosen_rows(run, store):
    roster = saved("r.csv", CONVOYS)
    run("new", "hx84", "--name", "typed", "--roster", roster, "--where", "convoy=xy.2")
    store.new("hx84", "called", roster=roster, where={"Convoy": "XY.2"})
    for name in ("typed", "called"):
        assert {"ALDER", "BIRCH", "CEDAR"} & {*store.open(name).at().state["ships"]} == {
            "ALDER",
            "CEDAR",
        }


def test_the_start_page_chooses_rows_too(store):
    visitor = Visitor(store, screen="new", scenario="atlantic")
    visitor.files = {"roster": [saved("r.xls", CONVOYS)]}
    visitor.go()
    assert "already a ship called" in visitor.text
    visitor.press("Start", {"where": "Convoy = XY.2", "name": "ours"})
    assert [ship["name"] for ship in store.open("ours").at().state["scenario"]["ships"][:2]] == [
        "ALDER",
        "CEDAR",
    ]


def test_a_row_must_match_in_every_column_and_any_of_the_values_for_one(run):
    words = "Convoy=XY.1", "Tons=1,500", "Convoy=XY.2", "Tons=3,200"
    ran = run("roster", saved("r.csv", CONVOYS), *(f"--where={word}" for word in words), "--json")
    assert [ship["name"] for ship in ran.json] == ["BIRCH", "CEDAR"]


def test_a_column_is_named_by_its_key_or_by_part_of_its_heading():
    roster = saved("r.xlsx", [["Ship", "Type", "HX convoy no."], ["A", "DD", 84], ["B", "CL", 85]])
    assert names(roster, convoy=84) == names(roster, **{"class": "dd"}) == ["A"]


@pytest.mark.parametrize(
    ("where", "why"),
    [
        ({"Convoi": "XY.2"}, 'no column "Convoi".* "Vessel", "Tons" and "Convoy"'),
        ({"Convoy": ["XY.2", "XY.3"]}, 'whose Convoy is "XY.3".* 2 values: "XY.1" and "XY.2"'),
        ({"Convoy": "XY.1", "Tons": "1,500"}, "no row in which Convoy is XY.1 and Tons is 1,500"),
    ],
)
def test_a_choice_that_matches_nothing_is_told_what_there_is(where, why):
    with pytest.raises(BadInput, match=why):
        names(saved("r.csv", CONVOYS), **where)


def test_a_choice_needs_a_roster_and_an_equals_sign(run):
    assert "no roster to choose" in run("new", "journal", "--name", "j", "--where", "a=b").err
    assert "not COLUMN=VALUE" in run("roster", saved("r.csv", CONVOYS), "--where", "XY.2").err


def test_a_stray_comma_does_not_hide_a_ship_from_the_choice():
    Path("r.csv").write_text("Vessel,Tons,Convoy\nALDER,2,100,XY.2\nCEDAR,1500,XY.2\n")
    with pytest.raises(BadInput, match="line 2: there are 4 cells"):
        names("r.csv", Convoy="XY.2")


def test_a_chosen_ship_keeps_the_class_of_her_section():
    Path("r.csv").write_text("Ship,Convoy\nTankers\nA,1\nB,2\nDestroyers\nC,1\nSloops\nD,2\n")
    ships, _ = read_ships(Path("r.csv"), {"Convoy": 2})
    assert [(ship.name, ship.type) for ship in ships] == [("B", "tanker"), ("D", "sloop")]


def test_the_list_may_have_100_000_rows_but_the_choice_may_not():
    roster = saved("r.csv", CONVOYS[:1] + CONVOYS[1:2] * 100_000 + CONVOYS[3:])
    assert names(roster, Convoy="XY.2") == ["ALDER", "CEDAR"]
    for where in ({}, {"Convoy": "XY.1"}):
        with pytest.raises(BadInput, match=r"more than 10,000 rows.*--where"):
            names(roster, **where)


def long_workbook(last):
    """The convoys, and then rows with only a number, of which the last is as far down as given."""
    row = b'<row r="%d"><c r="B%d"><v>1</v></c></row>'
    rows = b"".join(row % (n, n) for n in (*range(6, 2_000), last, *range(2_000, 4_000)))
    end = b"</sheetData>"
    return rewritten(saved("r.xlsx", CONVOYS), "xl/worksheets/sheet1.xml", end, rows + end)


def test_a_long_workbook_is_measured_a_piece_at_a_time(monkeypatch):
    monkeypatch.setattr(workbook_sizes, "_PIECE", 10_000)
    assert names(long_workbook(100_000), Convoy="XY.2") == ["ALDER", "CEDAR"]
    with pytest.raises(BadInput, match="more than 250,000 rows"):
        names(long_workbook(250_001), Convoy="XY.2")
