from pathlib import Path

import pytest

from decklog import BadInput

HEADINGS = "Die,1:2,1 to 1,2-1,3–1 and over,Notes\n"
ROWS = [f"{die}.0,-,w,2P,Sunk,page 30\n" for die in range(1, 9)]


def with_table(store, name, text, suffix="csv"):
    Path(f"mine.{suffix}").write_text(text, "utf-8")
    return store.new("komandorski", "k", seed=1, tables={name: f"mine.{suffix}"})


def test_a_players_own_results_table_is_played_and_outlives_its_file(store, run):
    Path("mine.csv").write_text(HEADINGS + "".join(ROWS[::-1]), "utf-8")
    assert (
        run("new", "java-sea", "--name", "j", "--seed", 1, "--table", "results=mine.csv").status
        == 0
    )
    Path("mine.csv").unlink()
    java = store.open("j")
    rolls = [x.event for x in java.play(orders=150).lines if x.event.get("rule") == "ca.attack"]
    assert {roll["result"] for roll in rolls} == {"W", "P2", "sunk"}
    assert all(roll["purpose"].endswith("on the players' own table") for roll in rolls)
    assert java.verify().ok


def test_each_table_is_labelled_with_whose_it_is(store):
    points = "".join(
        f'{{ type = "{t}", hit = 1, sunk = 7 }},' for t in ("dd", "CL", "CA", "BC", "BB")
    )
    now = with_table(store, "points", f"points = [{points}]", "toml").at()
    owners = {sheet.title.split()[0]: "house" in sheet.title for sheet in now.sheets}
    assert [title for title, house in owners.items() if not house] == ["Points"]
    assert "the players' own table" in now.score.lines[0]


def test_a_scenario_names_its_own_tables(store):
    Path("counters.csv").write_text(
        "Class;Side;Type;Gunnery;Torpedo;Defence\nNew Orleans;USN;CA;14;0;6\nFubuki;IJN;DD;4;18;2\n"
    )
    Path("mine.toml").write_text("""
        system = "ca"
        title = "Mine"
        tables.counters = "counters.csv"
        ships = [
            { name = "Astoria", side = "usn", class = "new orleans", at = 1010 },
            { name = "Ayanami", side = "ijn", class = "Fubuki", at = "0810" },
        ]
    """)
    assert store.new("mine.toml", "m").at().sheets[0].rows[0][5:8] == ("14", "", "6")


def rows(**changed):
    return HEADINGS + "".join(changed.get(f"die{n}", row) for n, row in enumerate(ROWS, start=1))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("results", rows(die3="3,-,W,,P\n"), "line 4: the cell for a die of 3 at 2-1 is missing"),
        ("results", rows(die3="3,-,W,P\n"), "line 4: the cell for a die of 3 at 3-1 is missing"),
        ("results", rows(die8=""), "the row for a die of 8 is missing"),
        ("results", rows(die8=ROWS[0]), "line 9: there is already a row for a die of 1"),
        ("results", rows(die2="2,-,2PW,P,P\n"), 'the cell for a die of 2 at 1-1 is "2PW"'),
        ("results", rows().replace("2-1", "4-1"), "the cell for a die of 1 at 2-1 is missing"),
        ("results", rows().replace("2-1", "02-Jan"), "If a spreadsheet has made dates"),
        ("results", rows().replace("2-1", "2:2"), "already a column for 1-1"),
        ("points", "type,hit,sunk\nDD,1,\n", 'line 2, column "sunk": expected a whole number'),
        ("points", "type,hit,sunk\nDD,1,6\n", "points: the row for CL is missing"),
        (
            "freaks",
            "die,name,effects\n1,fire,smoke\n",
            'line 2, column "effects": expected none, half-guns',
        ),
        (
            "counters",
            "class,side,type,gunnery,torpedo,defence\nX,usn,DD,1,1,1\n",
            'no USN counter called "DD"',
        ),
        ("result", rows(), 'no table called "result". Did you mean "results"'),
    ],
)
def test_a_faulty_table_is_refused_naming_the_cell(store, name, text, message):
    with pytest.raises(BadInput, match=message):
        with_table(store, name, text)
    assert store.campaigns() == []


def test_a_missing_cell_in_toml_is_named_too(store):
    cells = (f'{{ die = {n}, "1-1" = "P"{", 2-1 = 0" * (n != 5)} }}' for n in range(1, 9))
    with pytest.raises(BadInput, match=r"mine.toml: results\[5\]: the cell for a die of 5 at 2-1"):
        with_table(store, "results", f"results = [{','.join(cells)}]", "toml")
