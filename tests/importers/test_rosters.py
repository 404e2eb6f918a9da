from pathlib import Path

import pytest

from decklog import BadInput

GOOD = 'Name,Tons,Speed,Owner\nGöta,"4,571",9.5,Svea\nPuck,1065,,\n'


def ships(store, data, name="roster.csv"):
    Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    listed = store.new("hx84", "hx", roster=name).at().state["scenario"]["ships"]
    return [ship for ship in listed if "class" not in ship]


@pytest.mark.parametrize(
    "data",
    [
        GOOD,
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.encode("cp1252"),
        GOOD.replace("\n", "\r"),
        "\n" + GOOD.replace("\n", "\r\n,,,\r\n"),
        "sep=;\nShip;GRT;Knots;Owner\nGöta;4571;9,5;Svea\nPuck;1065",
        "name\ttons\tknots\tOwner\n Go\u0308ta \t4571\t9.50\tSvea\t\nPuck\t1065.0\n",
        "My convoy, 1940\n\n" + GOOD.replace('"4,571"', "4\N{NO-BREAK SPACE}571"),
    ],
    ids=["plain", "bom", "utf-16", "windows", "old mac", "blank rows", "european", "tabs", "title"],
)
def test_a_roster_as_spreadsheets_save_it(store, data):
    assert ships(store, data) == [
        {"name": "Göta", "tons": 4571, "knots": "9.5", "station": "11", "remarks": "Owner: Svea"},
        {"name": "Puck", "tons": 1065, "station": "21"},
    ]


def test_a_number_may_be_typed_in_full_width_digits(store):
    (ship,) = ships(store, "name,tons,knots\n三笠,１５，１４０,９．５\n")
    assert (ship["tons"], ship["knots"]) == (15140, "9.5")


def test_fuller_headings_are_understood_and_the_player_is_told_of_the_rest(run, store):
    Path("r.csv").write_text(
        "Ship name,shipType,Tons,Speed (knots),Draught\nA,,9,,1\nB,destroyer,,34,"
    )
    ran = run("new", "hx84", "--name", "hx", "--roster", "r.csv")
    assert ran.status == 0
    assert 'r.csv: Kept as remarks, with no effect on play: "Draught".\n' in ran.err
    walker = store.open("hx").at().state["ships"]["B"]
    assert (walker["class"], walker["knots"]) == ("destroyer", "34")


def test_a_roster_row_replaces_the_scenarios_ship_of_that_name(store):
    assert [ship["name"] for ship in ships(store, "name,tons\nJervis Bay,14164\n")] == [
        "Jervis Bay"
    ]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        ("", "roster.csv is empty"),
        ("name,tons\n", "nothing under it"),
        ("Puck,1065\n", 'no "name" column'),
        ("name,tons,TONS\nPuck,1,2\n", "more than one column for tons"),
        (
            "name,tons\nPuck,1065\n\nCetus,heavy\n",
            'roster.csv, line 4, column "tons": expected a whole',
        ),
        ("name,tons\nPuck,1.065\n", 'line 2, column "tons": "1.065" could be read two ways.* 1065'),
        ("name,tons\nPuck,1,065\n", "line 2: there are 3 cells"),
        ("name,tons\n,1065\n", 'line 2, column "name": this is needed'),
        ("name,tons\nPuck,1\npuck,2\n", 'line 3, column "name": there is already a ship'),
        ('name,tons\n"Puck,1065\nCetus,2614\n', "line 2: check the quotation marks"),
        (b"PK\x03\x04\x00\x00", "is damaged, or is not a workbook"),
    ],
)
def test_a_bad_roster_names_its_line_and_column_and_nothing_is_written(store, data, why):
    with pytest.raises(BadInput, match=why):
        ships(store, data)
    assert not store.path.exists()


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('system = "convoy\n', r"mine.toml is not valid TOML: .*line 1"),
        ('title = "Mine"\n', "mine.toml: system: this is needed"),
        ('system = "convoi"\n', 'Did you mean "convoy"'),
        ('system = "journal"\n', "mine.toml: title: this is needed"),
        ('system = "journal"\ntitle = "Mine"\nrows = 1.5\n', "mine.toml: rows: expected a whole"),
        ('system = "convoy"\nroster = "gone.csv"\n', "roster: there is no file"),
        ('system = "convoy"\nroster = "../private.csv"\n', "in the scenario's own folder"),
        (
            'system = "convoy"\ntitle = "Mine"\nroster = "roster.csv"\n[[ships]]\nname = "Cetus"\n',
            r"mine.toml: ships\[1\].tons",
        ),
    ],
)
def test_a_bad_scenario_file_names_its_file_and_field(store, text, why):
    Path("roster.csv").write_text(GOOD, "utf-8")
    Path("mine.toml").write_text(text)
    with pytest.raises(BadInput, match=why):
        store.new("mine.toml", "mine")
    assert not store.path.exists()
