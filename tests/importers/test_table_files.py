"""A messy file gives the same campaign as a clean one, and says what it took to read it."""

from pathlib import Path

import openpyxl
import pytest

from decklog import Advice, BadInput
from tests.console.visitor import Visitor
from tests.importers.saving import KINDS, saved

CLEAN = [
    ["name", "class", "tons", "knots", "flag"],
    ["Göta", "merchant", 10042, 9.5, "Swedish"],
    ["Puck", "merchant", 965, 9, "Polish"],
    ["Walker", "destroyer", 1100, 34, ""],
]
MESSY = [
    ["", "VESSEL", "Ship Type", "GRT", "Speed (kts)"],
    [1, "**Göta** (Sw)", "Tanker", "10.042 t", "9,5 kn"],
    ["", "", "", "", ""],
    [2, " Puck [Pol.]", "freighter", 965, "9 knots"],
    [3, "_Walker_", "DD", "1 100", 34],
    ["", "Total (3 ships)", "", "12.107", ""],
]


@pytest.fixture
def state(store):
    def state(scenario, **files):
        return store.new(scenario, f"game {len(store.campaigns())}", **files).at().state

    return state


@pytest.fixture
def read(run):
    def read(text):
        Path("r.csv").write_text(text, "utf-8")
        return [tuple(ship.values()) for ship in run("roster", "r.csv", "--json").json]

    return read


@pytest.mark.parametrize("kind", KINDS)
def test_a_messy_roster_gives_the_same_convoy_as_a_clean_one(state, kind):
    titles = [['Convoy "SC 7, eastbound'], []] * (kind != "md")
    messy = saved(f"messy.{kind}", titles + MESSY)
    assert state("hx84", roster=messy) == state("hx84", roster=saved("clean.csv", CLEAN))


def test_the_command_shows_what_was_read_assumed_and_skipped(run):
    saved("r.csv", [["Our convoy"], *MESSY])
    assert run("roster", "r.csv", "--json").json == [
        {"name": "Göta", "class": "tanker", "tons": 10042, "knots": 9.5},
        {"name": "Puck", "class": "freighter", "tons": 965, "knots": 9},
        {"name": "Walker", "class": "destroyer", "tons": 1100, "knots": 34},
    ]
    assert run("roster", "r.csv").out.splitlines()[5:] == [
        'Read 3 ships, of 12,107 tons in all: name from "VESSEL", class from "Ship Type", '
        'tons from "GRT" and knots from "Speed (kts)".',
        'The file seems to use decimal commas. Under tons, "10.042" is read as 10042, '
        "and others likewise.",
        'A flag is taken from 2 names: "Göta (Sw)" is Göta, Swedish.',
        "Skipped line 1: above the headings.",
        "Skipped line 4: blank.",
        "Skipped line 7: totals.",
        "Skipped column 1: it has no heading.",
    ]


def test_the_scenario_supplies_what_a_convoy_list_leaves_out(run, store):
    saved(
        "list.xlsx",
        [
            ["", "Vessel", "Pdt.", "Tons", "Notes"],
            [7, "ALDER (Br)", "21", "10,042", "LOST HER ESCORT"],
            [8, "JERVIS BAY", "", "", "ESCORT 28/10 - 05/11"],
            [9, "CLOVER", "", "", "ESCORT"],
        ],
    )
    ran = run("new", "hx84", "--name", "hx", "--roster", "list.xlsx")
    ships = store.open("hx").at().state["scenario"]["ships"]
    assert [(s["name"], s.get("class"), s.get("turrets"), s["station"]) for s in ships[:3]] == [
        ("ALDER", None, None, "21"),
        ("JERVIS BAY", "armed-merchant-cruiser", 4, "ahead"),
        ("CLOVER", "corvette", None, "port-quarter"),
    ]
    assert "supplies the class and other details of Jervis Bay (armed merchant" in ran.err
    assert 'no class "escort", so it is played as corvette' in ran.err
    assert "supplies the speed of 3 ships, in knots: merchant 9, " in ran.err
    assert run("play", "hx", "--orders", 3).status == 0


@pytest.mark.parametrize(
    ("text", "ships"),
    [
        ('name,tons,knots\nA,"10,042",9.5', [("A", None, 10042, 9.5)]),
        ("name;tons\nA;10.042", [("A", None, 10042, None)]),
        ("name\ttons\nA\t1.042,5\nB\t2.500", [("A", None, 1042.5, None), ("B", None, 2500, None)]),
        ("name|tons|kts\nA|10'042 GRT|n/a", [("A", None, 10042, None)]),
        (
            'name,guns,tons\nA,8 x 13.5",5\nB,2 x 6",?',
            [("A", None, 5, None), ("B", None, None, None)],
        ),
        ("Ships\nName,Class,Type\nA,Flower II,Corvettes", [("A", "corvette", None, None)]),
        ("name,shipClass,shipType \nA,Lion,B.C.", [("A", "battlecruiser", None, None)]),
        ("Ship,Tons (gross),Type\nA,9,Town-class DD\n**Total**,9", [("A", "destroyer", 9, None)]),
        ("name,class\nHood (51),monitor", [("Hood (51)", "monitor", None, None)]),
        (
            "name\n🇳🇴 Cetus\nTotal Eclipse",
            [(n, None, None, None) for n in ("Cetus", "Total Eclipse")],
        ),
        (
            "name\nDelhi (Sw)\nDelhi (Br)",
            [(f"Delhi ({f})", None, None, None) for f in ("Sw", "Br")],
        ),
        ("name,tons\nA,1\nname,tons\nB,2\n,3", [("A", None, 1, None), ("B", None, 2, None)]),
        ("name,tons\nTankers:\nA,1\nSource: a book", [("A", "tanker", 1, None)]),
        ("```csv\nname,tons\n,(GRT)\n\x1b[1mA\x1b[0m,1.5E+03\n```", [("A", None, 1500, None)]),
        (
            "name,tons\nTankers\nA,1\nSloops\nB",
            [("A", "tanker", 1, None), ("B", "sloop", None, None)],
        ),
        ("name,tons\nA,1\n\nDrawn up by Ann", [("A", None, 1, None)]),
        ("Ship | Tons\n--- | --:\n[*A*](a.html) \\| B | `1`", [("A | B", None, 1, None)]),
    ],
)
def test_forms_of_roster(read, text, ships):
    assert read(text) == ships


@pytest.mark.parametrize(
    ("name", "row", "why"),
    [
        (
            "r.xlsx",
            ["A", "10.042", 9.5],
            'r.xlsx, sheet "Sheet1", row 2, column "GRT": "10.042" could',
        ),
        ("r.ods", ["A", 1, "12-14"], 'row 2, column "kts": expected a number of knots'),
        ("r.xlsx", ["A", "#REF!", 9], 'column "GRT": expected a number of tons, but found "#REF!"'),
        ("r.csv", ["A", 1, "30 km/h"], 'r.csv, line 2, column "kts": expected a number of knots'),
        ("r.md", ["A", 1, 9, 5], "r.md, line 5: there are 4 cells, but only 3 headings"),
    ],
)
def test_what_is_unclear_is_refused_by_row_and_column(run, name, row, why):
    ran = run("roster", saved(name, [["Ship", "GRT", "kts"], row]))
    assert (ran.status, why in ran.err) == (2, True), ran.err


def test_a_speed_in_a_games_own_units_is_doubted(run):
    ran = run("roster", saved("r.csv", [["name", "type", "speed"], ["A", "BB", 5]]), "--json")
    assert ran.json[0]["knots"] == 5
    assert "may not be in knots: A (line 2) has 5" in ran.err


def test_a_tonnage_that_a_comma_has_cut_in_two_is_doubted(run):
    Path("r.csv").write_text("name,tons,notes\nBeaverford,10,042,\n")
    assert "cut in two by a comma: Beaverford (line 2) has 10." in run("roster", "r.csv").out


@pytest.mark.parametrize("kind", ["xlsx", "ods", "md"])
def test_sheets_are_read_as_one_unless_they_overlap(run, kind):
    def names(file):
        return [ship["name"] for ship in run("roster", file, "--json").json]

    escorts = [["Ship", "Type"], ["Clover", "corvette"]]
    book = saved(f"r.{kind}", Players=[["Name", "Phone"], ["Ann", 1]], Convoy=CLEAN, Escort=escorts)
    assert names(book) == ["Göta", "Puck", "Walker", "Clover"]
    assert 'These sheets are not read: "Players"' in run("roster", book).out
    saved(book, May=CLEAN, June=CLEAN[:2])
    assert f'Say which to read, as in "r.{kind}#May"' in run("roster", book).err
    assert names(f"{book}#june") == ["Göta"]
    assert 'Did you mean "June"' in run("roster", f"{book}#Jun").err


def test_cells_merged_down_a_column_count_for_each_row(run):
    book = openpyxl.load_workbook(
        saved("r.xlsx", [["type", "name"], ["DD", "A"], ["", "B"], ["", "C"]])
    )
    book.active.merge_cells("A2:A3")
    book.save("r.xlsx")
    assert [s["class"] for s in run("roster", "r.xlsx", "--json").json] == [
        "destroyer",
        "destroyer",
        None,
    ]


def test_the_start_page_takes_a_workbook_and_says_what_it_assumed(store):
    visitor = Visitor(store, screen="new", scenario="atlantic")
    visitor.files = {"roster": [saved("ours.ods", MESSY)]}
    visitor.go()
    assert ".ods" in visitor.page.select_one("[name=roster]")["accept"]
    assert "A flag is taken from 2 names" in visitor.text


def test_a_hidden_sheet_is_not_read(run):
    book = openpyxl.load_workbook(saved("r.xlsx", Old=CLEAN, New=CLEAN[:2]))
    book["Old"].sheet_state = "hidden"
    book.save("r.xlsx")
    ran = run("roster", "r.xlsx", "--json")
    assert (len(ran.json), ran.err) == (1, 'r.xlsx: These sheets are not read: "Old".\n')


@pytest.mark.parametrize(
    ("scenario", "clean", "messy"),
    [
        (
            "coronel",
            "name,side,class,tons,belt,guns,knots,at\n"
            'A,british,destroyer,900,2.5,"8 x 13.5, 2 x 4",'
            "28,0505\nB,german,,3600,,,24,0909",
            "Ship;Fleet;Type;Displacement;Belt;Armament;Speed;Hex\n"
            'A;British;DD;900;2,5 in;8×13,5", '
            "2x4-inch;28;505\nB (Ger);German;;3.600;;;24;909",
        ),
        (
            "java-sea",
            "name,side,class,at\nA,usn,DD,1926\nB,usn,CL-old,1826\nC,ijn,CL,0909",
            "Ship,Navy,Type,Hex\nA,USN,Destroyer,1926\nB,USN,cl old,1826\nC,IJN,light cruiser,909",
        ),
        (
            "western-approaches",
            'name,class,at\nAsh,freighter,"1,1"\nBox,destroyer,"3,1"',
            'Vessel,Type,Square,Built\nAsh,Merchantman,"1,1",1919\nBox,DD,"3,1",1936',
        ),
    ],
)
def test_each_rule_set_takes_classes_and_figures_in_its_own_terms(state, scenario, clean, messy):
    Path("clean.csv").write_text(clean, "utf-8")
    Path("messy.csv").write_text(messy, "utf-8")
    assert state(scenario, roster="messy.csv") == state(scenario, roster="clean.csv")


def test_one_workbook_holds_an_invasions_towns_roads_and_garrisons(state):
    start = 'system = "invasion"\ntitle = "Mine"\ncapital = "Bree"\n'
    Path("clean.toml").write_text(
        start + "garrisons = ["
        '{town = "Ayr", side = "invader", troops = "1200 heavy infantry, 20 light cavalry"},'
        '{town = "Bree", side = "defender", troops = "60 heavy infantry", citadel = true}]\n'
        '[map]\ntowns = [{name = "Ayr", x = 0, y = 0.5}, {name = "Bree", x = 1030, y = 0}]\n'
        'roads = [{from = "Ayr", to = "Bree", miles = 1100}]'
    )
    Path("messy.toml").write_text(
        start + 'roster = "war.ods#Men"\n[map]\ntowns = "war.ods"\nroads = "war.ods"'
    )
    saved(
        "war.ods",
        Towns=[["Place", "East", "North"], ["Ayr", 0, "0,5"], ["Bree", "1.030", 0]],
        Roads=[["From", "To", "Distance"], ["Ayr", "Bree", "1100 miles"]],
        Men=[
            ["Garrison", "Side", "Heavy infantry", "Light Cavalry", "Citadel", "Lord"],
            ["Ayr", "Invader", "1,200", 20, "", "Odo"],
            ["Bree", "Defender", 60, "-", "Yes"],
            ["Totals", "", 1260, 20],
        ],
    )
    assert state("messy.toml") == state("clean.toml")


def test_a_rule_sets_table_is_found_by_its_sheets_name(state):
    points = [["Type", "Hit", "Sunk"], *([kind, 1, 5] for kind in ("DD", "CL", "CA", "BC", "BB"))]
    book = saved("t.xlsx", Types=[["type", "speed"], ["DD", 8]], Points=[["Ours"], *points])
    with pytest.warns(Advice, match='Skipped row 1 of "Points": above the headings'):
        found = state("java-sea", tables={"points": book})
    assert found == state("java-sea", tables={"points": saved("t.csv", points)})
    with pytest.raises(BadInput, match='"A" and "B" could each be the points table'):
        state("java-sea", tables={"points": saved("t.xlsx", A=points, B=points)})
