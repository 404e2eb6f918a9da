import datetime
import json
import warnings
from pathlib import Path

import pytest

from decklog import Advice, BadInput
from decklog.importers.files import uploaded
from decklog.importers.homemade.random_tables import read_tables
from decklog.importers.homemade.ranges import one_die, spans_in, totals_on
from tests.importers.saving import KINDS, saved

pytestmark = pytest.mark.filterwarnings("ignore::decklog.Advice")

WEATHER = [(2, 4, "Gale"), (5, 9, "Fair"), (10, 12, "Fog")]
GRID = "| 2d6 | Weather |\n|---|---|\n| 2-4 | Gale |\n| 5-9 | Fair |\n| 10-12 | Fog |\n"


def read(contents, file="weather", part="", name=None):
    """The file has no suffix, like one that is uploaded."""
    Path(file).write_text(contents if isinstance(contents, str) else json.dumps(contents), "utf-8")
    return read_tables(Path(f"{file}#{part}" if part else file), name)


def rows(table):
    return [(row.low, row.high, row.text) for row in table.rows]


def summary(contents):
    return [(table.name, table.dice, [row.text for row in table.rows]) for table in read(contents)]


def advice(contents):
    with pytest.warns(Advice) as given:
        read(contents)
    (only,) = given
    return str(only.message)


def refusal(contents, **more):
    with pytest.raises(BadInput) as fault:
        read(contents, **more)
    return str(fault.value)


def test_a_plain_table_takes_its_files_name_and_needs_no_advice():
    with warnings.catch_warnings(action="error"):
        (table,) = read(GRID, "weather.md")
    assert (table.name, table.dice, rows(table), table.columns) == ("weather", "2d6", WEATHER, ())


@pytest.mark.parametrize(
    "text",
    [
        "2d6,Weather\n2-4,Gale\n5-9,Fair\n10-12,Fog\n",
        "2-4,Gale\n5-9,Fair\n10-12,Fog",
        "2-4, Gale\n5-9, Fair\n10-12, Fog",
        "sep=;\nRoll;Result\n2 to 4;Gale\n;\n5 to 9;Fair\n10 to 12;Fog\n",
        "weather,,\n,,\n,Roll,Result\n,2-4,Gale\n,5-9,Fair\n,10-12,Fog\n\nFrom the club rules",
        "Result,Roll\nGale,2-4\nFair,5-9\nFog,10-12\n",
        "From,To,Result\n2,4,Gale\n5,9,Fair\n10,12,Fog\n",
        "Roll,Result\n2-4,Gale\n5-9,Fair\nRoll,Result\n10-12,Fog\n",
        "Roll,Chance,Result\n2-4,17%,Gale\n5-9,67%,Fair\n10-12,17%,Fog\n",
        "2d6,2-4,5-9,10-12\nWeather,Gale,Fair,Fog\n",
        '2d6\tWeather\n"2,3,4"\tGale\n5–9\tFair\n10—12\tFog\n',
        "| **2d6** | **Weather** |\n|:-:|--|\n| **2–4** | *Gale* |\n|5 - 9|Fair\n|10-12|[Fog](a)|",
        "| | |\n|-|-|\n| 2-4 | Gale |\n| 5-9 | Fair |\n| 10-12 | Fog |",
        "| | |\n|-|-|\n| **2d6** | **Sky** |\n| 2-4 | Gale |\n| 5-9 | Fair |\n| 10-12 | Fog |",
        "| 2-4 | Gale |\n|-|-|\n| 5-9 | Fair |\n| 10-12 | Fog |",
        "2-4 | Gale\n5-9 | Fair\n10-12 | Fog",
        "---\ntags: sea\n---\n`dice: [[weather^w]]`\n\n" + GRID.replace("2d6", "dice: 2d6") + "^w",
        "".join(f"> {line}\n" for line in GRID.splitlines()),
        GRID.replace("| 10", "\n| 2d6 | Weather |\n|-|-|\n| 10"),
        "|2d6|Sky|2d6|Sky|\n|-|-|-|-|\n|2-4|Gale|10-12|Fog|\n|5-9|Fair|||",
        "2-4 Gale\n5-9 Fair\n10-12 Fog",
        "10-12 Fog\n5-9 Fair\n2-4 Gale",
        "2–4: Gale\n\n5–9: Fair\n\n10–12: Fog",
        "2 - 4 - Gale\n5 - 9 - Fair\n10 - 12 - Fog",
        "2,3,4 Gale\n5-9 Fair\n10, 11 or 12 Fog",
        "- 2-4. Gale\n- 5-9. Fair\n- 10-12. Fog",
        "2-4\nGale\n5-9\nFair\n10-12\nFog",
        "weather (2d6)\n2-4 Gale\n5-9 Fair\n10-12 Fog",
        "weather\n2d6 Result\n2-4 Gale\n5-9 Fair\n10-12 Fog",
        "Roll 2d6:\n2-4 Gale\n5-9 Fair\n10-12 Fog",
    ],
)
def test_one_table_as_people_write_it(text):
    (table,) = read(text)
    assert (table.name, table.dice, rows(table)) == ("weather", "2d6", WEATHER)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_file(kind):
    cells = [["2d6", "Weather"], ["2-4", "Gale"], ["5-9", "Fair"], ["10-12", "Fog"]]
    (table,) = read_tables(saved(f"weather.{kind}", cells))
    assert (table.name, rows(table)) == ("weather", WEATHER)


def test_each_sheet_of_an_uploaded_workbook_is_a_table():
    wind, loot = [["d2", "Wind"], [1, "North"], [2, "South"]], [["Gold"], ["Wine"], ["Salt"]]
    book = saved("book.xlsx", Wind=wind, Loot=loot)
    with uploaded("book.xlsx", book.read_bytes()) as path:
        tables = read_tables(path)
    assert [(table.name, table.dice) for table in tables] == [("Wind", "d2"), ("Loot", "d3")]


@pytest.mark.parametrize(
    ("written", "spans"),
    [
        ("01-05", [(1, 5)]),
        ("96-00", [(96, 100)]),
        ("9-0", [(9, 10)]),
        ("2,3", [(2, 3)]),
        ("2, 12", [(2, 2), (12, 12)]),
        ("-3--1", [(-3, -1)]),
        ("−2 to 0", [(-2, 0)]),
        ("2--4", [(2, 4)]),
        ("+1", [(1, 1)]),
        ("7.0", [(7, 7)]),
        ("991-1,000", [(991, 1000)]),
        *((text, [(12, None)]) for text in ("12+", "12 or more", ">=12", "≥ 12", ">11", "over 11")),
        *((text, [(None, 2)]) for text in ("2 or less", "<=2", "2-", "up to 2", "<3", "≤2")),
        *((text, []) for text in ("", "2.5", "2d6", "1:1", "2-4-6", "two")),
    ],
)
def test_totals(written, spans):
    assert spans_in(written) == spans


@pytest.mark.parametrize(
    ("totals", "dice"),
    [
        ("1-3 4-7", "d7"),
        ("3-10 11-18", "3d6"),
        ("2-10 11-20", "2d10"),
        ("11-16 21-46 51-66", "d66"),
        ("01-95 96-00", "d100"),
        ("01-99 00", "d100"),
        ("<=2 3-11 12+", "2d6"),
        ("<=2 3-4 5+", "d6"),
        ("-4--1 0 1-4", "4dF"),
    ],
)
def test_missing_dice_are_inferred_with_advice(totals, dice):
    text = "\n".join(f"{each} Words" for each in totals.split())
    assert read(text)[0].dice == dice
    assert f"No dice are given, so it is rolled on {dice}" in advice(text)


def test_the_nought_of_a_d10_is_ten_unless_the_dice_say_otherwise():
    assert rows(read("d10,Result\n1-9,Miss\n0,Hit")[0]) == [(1, 9, "Miss"), (10, 10, "Hit")]
    low = "d10,Result\n0-1,Hit\n2-9,Miss"
    assert rows(read(low)[0]) == [(1, 1, "Hit"), (2, 9, "Miss"), (10, 10, "Hit")]
    assert "roll on d10-1" in advice(low)
    assert rows(read(low.replace("d10", "d10-1"))[0]) == [(0, 1, "Hit"), (2, 9, "Miss")]


def test_rows_that_need_a_modifier_are_kept_with_advice():
    text = "Morale (d6)\n0 or less Rout\n1-6 Hold\n7+ Charge"
    assert rows(read(text)[0]) == [(None, 0, "Rout"), (1, 6, "Hold"), (7, None, "Charge")]
    assert advice(text) == "On d6, it takes a modifier to reach 0 or less and 7 or more."


@pytest.mark.parametrize(
    ("text", "dice", "ends"),
    [
        ("Result,Weight\nCalm,3\nGale,1\nNever,0\nTotal,4", "d4", [3, 4]),
        ("Weight,Result\n1,Calm\n2,Gale", "d3", [1, 3]),
        ("No.,Event,Chance\n1,Calm,75%\n2,Gale,25%", "d100", [75, 100]),
        ("Event;%\nCalm;87,5\nGale;12,5", "d200", [175, 200]),
        ("Event,Probability\nCalm,0.7\nGale,0.3", "d10", [7, 10]),
        ("Event,Chance\nCalm,2/3\nGale,1 in 3", "d3", [2, 3]),
        ("Calm,5\nGale,1", "d6", [5, 6]),
        ("%,Event\n01-75,Calm\n76-00,Gale", "d100", [75, 100]),
    ],
)
def test_weights_become_ranges_on_one_die(text, dice, ends):
    (table,) = read(text)
    assert (table.dice, rows(table)) == (
        dice,
        [(1, ends[0], "Calm"), (ends[0] + 1, ends[1], "Gale")],
    )


@pytest.mark.parametrize(
    "results",
    [
        ["Wolves, hungry", "Fog", "2d6 raiders"],
        ["A pedlar", "2 bandits", "Fog", "3 wolves", "Rain"],
        ["Rain, then sun", "Sun, then rain", "Fog, all day"],
        ["2d6 raiders", "d6*10 crowns and d4*5 pence", "[[loot]]"],
    ],
)
@pytest.mark.parametrize("form", ["{}", "- {}", "1. {}"])
def test_a_bare_list_has_one_total_for_each_result(results, form):
    assert summary("\n".join(map(form.format, results))) == [
        ("weather", f"d{len(results)}", results)
    ]


def test_a_bare_list_takes_the_totals_of_its_dice():
    (table,) = read("# Sky (2d2)\n- Gale\n- Fair\n- Fog")
    assert rows(table) == [(2, 2, "Gale"), (3, 3, "Fair"), (4, 4, "Fog")]


@pytest.mark.parametrize("sides", [1, 6, 66, 666])
def test_one_die_gives_every_total_up_to_its_sides(sides):
    assert totals_on(one_die(sides)) == [*range(1, sides + 1)]


def test_wrapped_lines_join_their_row_even_if_they_begin_with_a_number():
    text = "1-2 A pack of\n12 wolves, which\nfollow you\n3 Fog\n4–6: Gale for\nthe day"
    words = ["A pack of 12 wolves, which follow you", "Fog", "Gale for the day"]
    assert summary(text) == [("weather", "d6", words)]
    assert "lines 2, 3 and 6 are joined" in advice(text)


def test_a_dash_after_the_number_is_not_a_range():
    assert summary("1 - 2 wolves\n2 - 6 bears")[0][1:] == ("d2", ["2 wolves", "6 bears"])


@pytest.mark.parametrize(
    "results",
    [["-1 morale", "+1 morale"], ["Lose 3 men", "Lose 4 men"], ["10%", "25%"], ["0", "1"]],
)
@pytest.mark.parametrize("gap", [" ", ",", " | "])
def test_numbers_in_results_are_not_totals(results, gap):
    assert summary(f"1{gap}{results[0]}\n2{gap}{results[1]}")[0][1:] == ("d2", results)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("d2,Losses,Retreat\n1,10%,1 hex\n2,25%,None", "Losses: 10%; Retreat: 1 hex"),
        ("d2,Event,Roll\n1,Ambush,4+\n2,Storm,5+", "Event: Ambush; Roll: 4+"),
        ("d2,Event\n1,Fog\n,all day\n2,Sun", "Fog all day"),
        ("Wolves,1d6\nBears,2d4", "Wolves, 1d6"),
        ("|dice: d2|\n|-|\n|Fog|\n|Sun|", "Fog"),
    ],
)
def test_no_cell_of_a_result_is_lost(text, first):
    ((_, dice, texts),) = summary(text)
    assert (dice, texts[0]) == ("d2", first)


def test_pasted_halves_are_parted():
    assert summary("1 Wolf 4 Bear\n2 Fox 5-6 Boar\n3 Stag")[0][1:] == (
        "d6",
        ["Wolf", "Fox", "Stag", "Bear", "Boar"],
    )


@pytest.mark.parametrize(
    "text",
    [
        "Wind\n1-3 North\n4-6 South\nSea (2d6)\n2-7 Calm\n8-12 Rough",
        "Wind\nd6 Result\n1-3 North\n4-6 South\n\nSea\n\n2-7 Calm\n8-12 Rough",
        "d6 Wind\n1-3\tNorth\n4-6\tSouth\n\n2d6 Sea\n2-7\tCalm\n8-12\tRough",
        "Wind\nd6,Result\n1-3,North\n4-6,South\n\nSea\n2d6,Result\n2-7,Calm\n8-12,Rough",
        "d6,Wind,,2d6,Sea\n1-3,North,,2-7,Calm\n4-6,South,,8-12,Rough",
        "|d6|Wind|\n|-|-|\n|1-3|North|\n|4-6|South|\n|2d6|Sea|\n|2-7|Calm|\n|8-12|Rough|",
        "# Rules\nRoll daily.\n\n## Wind\n|1-3|North|\n|4-6|South|\n\nSee also the map.\n\n"
        "**Sea**\n\n|2d6|State|\n|-|-|\n|2-7|Calm|\n|8-12|Rough|\n\n## Pay\n|Job|Pay|\n|Oar|2|",
    ],
)
def test_several_tables_in_one_file(text):
    assert summary(text) == [("Wind", "d6", ["North", "South"]), ("Sea", "2d6", ["Calm", "Rough"])]


def test_columns_of_totals_may_share_their_results():
    text = "Encounter,Forest,Hills\nWolves,1-4,1\nBears,5-6,—\nGoats,—,2-6"
    assert summary(text) == [
        ("Forest", "d6", ["Wolves", "Bears"]),
        ("Hills", "d6", ["Wolves", "Goats"]),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "d6,1:1,2:1\n1-3,AE,DR\n4-6,DR,DE",
        ",Odds\nDie,1:1,2:1\n1-3,AE,DR\n4-6,DR,DE",
        "| | 1:1 | 2:1 |\n|-|-|-|\n| 1-3 | AE | DR |\n| 4-6 | DR | DE |",
        "Die 1:1 2:1\n1-3 AE DR\n4-6 DR DE",
    ],
)
def test_a_combat_results_table_has_columns(text):
    (table,) = read(text)
    assert (table.dice, table.columns) == ("d6", ("1:1", "2:1"))
    assert [(row.cells, row.text) for row in table.rows] == [
        (("AE", "DR"), "AE at 1:1; DR at 2:1"),
        (("DR", "DE"), "DR at 1:1; DE at 2:1"),
    ]


def test_a_rows_text_has_all_its_cells():
    assert summary("d2,Event,Effect\n1,Fog,Blind\n2,Calm,")[0][2] == ["Fog: Blind", "Calm"]
    assert summary("d2,May,June\n1,Fog,Sun\n2,Sun,")[0][2] == ["May: Fog; June: Sun", "May: Sun"]
    assert summary("d2,Event\n1,Fog, then sun\n2,Calm")[0][2] == ["Fog, then sun", "Calm"]


def test_obsidians_rolls_and_links_become_dice_and_calls():
    text = "|d2|Met|\n|-|-|\n|1|`dice: 2d6\\|avg` [[Wolf\\|wolves]]|\n|2|`dice: [[Loot#^a]]`|"
    assert summary(text)[0][2] == ["2d6 wolves", "[[Loot]]"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GRID.replace("5-9", "6-9"), "weather, line 4: there is a gap, since no row has 5."),
        ("1-3 A\n3-6 B", 'line 2: the rows "1 to 3" and "3 to 6" overlap, at 3.'),
        ("1-3 A\n\n3-6 B", 'line 3: the rows "1 to 3" and "3 to 6" overlap, at 3.'),
        ("d6,Result\n1-2,A\n3-5,B", "line 3: d6 can give 6, which no row has."),
        ("d6,Result\n1-2,A\nthree,B\n4-6,C", 'line 3: "three" is not a total or a range'),
        ("d6,Result\n1-2,A\n6-3,B", "line 3: the row runs backwards"),
        ("3-5 A\n6-9 B", "line 1: the rows run from 3 to 9, and no dice are given."),
        ("Result,Weight\nA,1\nB,often", 'line 3: "often" is not a weight'),
        ('Result,Weight\nA,1\nB,"1,500"', 'line 3: "1,500" is not a weight'),
        ("# Sky (d6)\n- A\n- B", "there are 2 results, which does not suit d6."),
        ("d2,May,June\n1,A,B,C\n2,D,E", "line 2: there are more cells than headings."),
        ('d2,Result\n1,"A\n2,B', "line 2: check the quotation marks"),
        ("2d6,Sky\n02-Apr,A\n05-Sep,B", "line 2: a spreadsheet seems to have turned a range into"),
        ("4/2/2026,A\n9/5/2026,B", 'into the date "4/2/2026"'),
        ("d6,Sky\n1,A\n46059,B", 'into the date "46059"'),
        ("1 A\n2-Jun B", 'into the date "2-Jun"'),
        ("card,text,copies\nFever,Rest,2\nCalm,,1", "this looks like a deck"),
        ("name,tons,knots\nLion,26270,27\nTiger,28500,28", "this looks like a roster"),
        ('{"name": "A", "cards": []}', "this is a deck of cards"),
        ('{"n": 1, "lane": "open", "link": ""}\n{"n": 2}', "this is the export of a campaign"),
        ('{"name": "A",\n"results": [}', "line 2: this is not sound JSON"),
        ('{"a": 1}', "no Foundry RollTable and no Datasworn oracle"),
        ("Only this", "a table needs two results or more"),
        (" \n", "weather is empty."),
        pytest.param("1 A\n" * 20_001, "20,000 lines", id="many lines"),
        pytest.param("1 " + "A" * 10_000, "over 10,000 characters", id="long line"),
    ],
)
def test_a_fault_is_named_with_its_place(text, message):
    assert message in refusal(text)


def test_a_date_cell_is_named_with_its_sheet_and_row():
    book = saved("book.xlsx", Sky=[["2d6", "Sky"], [datetime.date(2026, 2, 4), "A"], ["5-12", "B"]])
    with pytest.raises(BadInput, match='sheet "Sky", row 2: a spreadsheet seems to have turned'):
        read_tables(book)


def test_a_sound_table_is_picked_from_beside_a_faulty_one():
    text = f"# Sky\n{GRID}\n# Sea\n{GRID.replace('5-9', '6-9')}"
    assert refusal(text) == (
        'weather, line 12: in "Sea", there is a gap, since no row has 5. '
        'The sound ones can be picked by name, as in "weather#Sky".'
    )
    (table,) = read(text, part="sky", name="Heavens")
    assert (table.name, rows(table)) == ("Heavens", WEATHER)
    assert 'no table called "Skye". Did you mean "Sky"?' in refusal(text, part="Skye")
    assert "has 2 tables, so they cannot all take one name" in refusal(text, name="Both")


def test_two_of_one_name_are_both_kept():
    text = "# Sky\n1. A\n2. B\n# sky\n1. C\n2. D"
    assert summary(text) == [("Sky", "d2", ["A", "B"]), ("sky 2", "d2", ["C", "D"])]


def test_a_file_that_is_named_like_dice_needs_a_name():
    assert "Give another with --name" in refusal(GRID, file="d66.md")
    assert read(GRID, "d66.md", name="Sky")[0].name == "Sky"


def roll_table(name, formula, *results, **more):
    made = [{"range": [n, n], **result} for n, result in enumerate(results, start=1)]
    return {"name": name, "formula": formula, "results": made, **more}


ROADSIDE = roll_table(
    "Roadside",
    "1d7",
    {"type": 0, "text": "An empty road", "weight": 3, "range": [1, 3]},
    {"type": 0, "text": "A <b>pedlar</b> with news", "weight": 2, "range": [4, 5]},
    {"type": 0, "text": "Deserters", "weight": 1, "range": [6, 6]},
)


def test_foundry_formula_that_overshoots_is_fitted_with_advice():
    words = ["An empty road", "A pedlar with news", "Deserters"]
    assert summary(ROADSIDE) == [("Roadside", "1d6", words)]
    assert advice(ROADSIDE) == "Its formula, 1d7, overshoots its rows, so it is rolled on 1d6."
    for formula in ("", None, "1d6+@luck"):
        assert summary(ROADSIDE | {"formula": formula}) == [("Roadside", "1d6", words)]


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ({"type": "text", "name": "", "description": "<p>Fog</p><p>Go&nbsp;on</p>"}, "Fog Go on"),
        ({"type": "text", "name": "Fog", "description": "<p>Halt</p>"}, "Fog: Halt"),
        ({"text": "@UUID[Actor.a1]{Wolves} and @Compendium[x.y.z]{bears}"}, "Wolves and bears"),
        ({"text": "[[/r 2d6 # many]] men, [[/r 1d4[fire]]]{hits}"}, "[[2d6]] men, [[1d4]] hits"),
        ({"type": 1, "collection": "RollTable", "text": "Loot"}, "[[Loot]]"),
        ({"type": "document", "documentUuid": "RollTable.b2", "name": "Loot"}, "[[Loot]]"),
        ({"type": "pack", "documentCollection": "x.items", "text": "Rope"}, "Rope"),
    ],
)
def test_foundry_results_old_and_new(result, words):
    assert summary(roll_table("A", "1d2", result, {"text": "B"}))[0][2] == [words, "B"]


def test_foundry_results_of_one_range_are_joined_but_an_overlap_is_named():
    results = [{"text": "A"}, {"text": "B"}, {"text": "C", "range": [1, 1]}]
    assert summary(roll_table("T", "1d2", *results))[0][2] == ["A; C", "B"]
    overlapping = roll_table("T", "1d2", {"text": "A", "range": [1, 2]}, {"text": "B"})
    assert 'item 2, result 2: in "T", the rows' in refusal([ROADSIDE, overlapping])


def test_json_may_be_pasted_in_a_fence_or_under_a_comment():
    assert summary(f"```json\n// Mine\n{json.dumps(ROADSIDE)}\n```") == summary(ROADSIDE)


def test_foundry_weights_count_if_there_are_no_ranges():
    table = {"name": "T", "results": [{"text": "A", "weight": 3}, {"text": "B"}]}
    assert rows(read(table)[0]) == [(1, 3, "A"), (4, 4, "B")]


def test_a_foundry_pack_keeps_the_last_of_each_table_and_makes_no_loop():
    def calling(name, other):
        result = {"type": 2, "collection": "x.tables", "resultId": other, "text": "More"}
        return roll_table(name, "1d2", result, {"text": "End"}, _id=name)

    lines = [ROADSIDE | {"_id": "a"}, calling("a", "b"), calling("b", "a"), calling("c", "a")]
    text = "\n".join(map(json.dumps, [*lines, {"$$deleted": True, "_id": "c"}]))
    assert summary(text) == [("a", "1d2", ["[[b]]", "End"]), ("b", "1d2", ["More", "End"])]


def test_a_file_may_have_no_more_tables_than_a_campaign():
    many = [ROADSIDE | {"name": f"Road {n}"} for n in range(1_001)]
    assert "has over 1,000 tables" in refusal(many)
    assert read(many, part="Road 1000")[0].dice == "1d6"


def oracle(key, name, first, **more):
    made = [{"min": 1, "max": 50, **first}, {"roll": {"min": 51, "max": 100}, "text": "Nothing"}]
    return {"_id": key, "name": name, "dice": "1d100", "rows": [*made, {"roll": None}], **more}


def test_datasworn_oracles_are_told_apart_and_call_each_other():
    def link(key, **more):
        return {
            "text": f"__Near__ [it](datasworn:{key})",
            "oracle_rolls": [{"oracle": key, **more}],
        }

    land = {"name": "Land", "contents": {"peril": oracle("land", "Peril", link("sea"))}}
    sea = {"name": "Sea", "contents": {"peril": oracle("sea", "Peril", link("land"))}}
    omen = oracle("omen", "Omen", link("sea", auto=True))
    world = {"name": "World", "collections": {"land": land, "sea": sea}, "contents": {"o": omen}}
    assert [(name, texts[0]) for name, _, texts in summary({"oracles": {"world": world}})] == [
        ("Land Peril", "Near it ([[Sea Peril]])"),
        ("Sea Peril", "Near it"),
        ("Omen", "Near [[Sea Peril]]"),
    ]


def test_a_datasworn_oracle_with_further_texts_has_columns():
    labels = {"roll": "Roll", "text": "Ship", "text2": "Role"}
    (table,) = read(oracle("a", "Sail", {"text": "Cog", "text2": "Trade"}, column_labels=labels))
    assert (table.columns, table.rows[0].cells) == (("Ship", "Role"), ("Cog", "Trade"))
    assert rows(table) == [(1, 50, "Ship: Cog; Role: Trade"), (51, 100, "Ship: Nothing")]


def test_dataforged_oracles():
    table = [
        {"Floor": 1, "Ceiling": 9, "Result": "A"},
        {"Floor": 10, "Ceiling": 100, "Result": "B"},
    ]
    found = summary([{"Name": "Core", "Oracles": [{"Name": "Omen", "Table": table}]}])
    assert found == [("Omen", "1d100", ["A", "B"])]
