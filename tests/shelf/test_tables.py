"""A player's own random tables, in play."""

from fractions import Fraction
from pathlib import Path

import pytest

import decklog
from decklog import BadInput
from decklog.domain.chance.table_rolls import MOST_PARTS
from decklog.domain.log.homemade import RandomRow, RandomTable
from decklog.store import snapshots
from tests.audit.forgery import Forgery
from tests.earlier import passes
from tests.reports.test_work import calls_in
from tests.shelf.things import WEATHER, add, table, told, typed

OPEN_ENDED = table("morale", "2d6", (None, 2, "Rout"), (3, 11, "Hold"), (12, None, "Charge"))
COMBAT = table("combat", "d6", (1, 3, "AE", "EX"), (4, 6, "EX", "D2"), columns=("1:1", "3:1"))


def result_of(lines):
    return lines[-1].event.get("text", "")


def test_the_log_the_story_and_the_sheet_give_the_rows_words(game):
    added = add(game, WEATHER)
    assert repr(added) == "The player adds the table “weather”, which has 3 rows on 2d6."
    lines = typed(game, "Weather", "3 6", modifier=1)
    assert lines[-1].text == "Test: 10 on weather, with +1 — Fog."
    assert told(game.story()) == ["Test. The roll on “weather” was 10: “Fog.”"]
    assert [line.text for line in game.rolls()] == [
        "Test: 2d6 shows 3, 6, with +1 (typed in) — Fog."
    ]
    for n in (lines[0].n, lines[-2].n, lines[-1].n):
        sheet = game.explain(n)
        assert (sheet.outcome, sheet.roll, sheet.sound) == ("Fog", lines[-2].n, True)
        assert [tuple(row) for row in sheet.table] == [
            ("2 to 4", "Gale", Fraction(3, 36), 0),
            ("5 to 9", "Fair", Fraction(23, 36), 0),
            ("10 to 12", "Fog", Fraction(10, 36), 1),
        ]
    assert passes(game)


def test_a_fair_roll_gives_its_faces_total_and_result(game, run):
    add(game, WEATHER)
    rolled = run("roll", "game", "weather", "--for", "Dawn", "--json").json
    total = sum(rolled["faces"])
    words = "Gale" if total < 5 else "Fair" if total < 10 else "Fog"
    assert (rolled["total"], rolled["result"]) == (total, words)
    assert run("tables", "game", "--json").json[0]["rows"][0] == {
        "low": 2,
        "high": 4,
        "text": "Gale",
    }


@pytest.mark.parametrize(
    ("name", "faces", "options", "words"),
    [
        ("morale", "1 1", {"modifier": -5}, "Rout"),
        ("morale", "5 6", {"modifier": 1}, "Charge"),
        ("weather", "6 6", {"modifier": 9}, "Fog"),
        ("weather", "1 1", {"modifier": -9}, "Gale"),
        ("combat", "4", {"column": "3:1"}, "D2"),
        ("combat", "3", {"column": "1:1", "modifier": 1}, "EX"),
        ("combat", "1", {}, "AE; EX"),
    ],
)
def test_modifiers_open_ends_and_columns(game, name, faces, options, words):
    add(game, WEATHER, OPEN_ENDED, COMBAT)
    assert result_of(typed(game, name, faces, **options)) == words
    assert game.explain(game.head).outcome == words


@pytest.mark.parametrize(
    ("text", "answers", "words"),
    [
        ("2d6 raiders", ["3 4"], "7 raiders"),
        ("Lose D6 men and 1d3+1 guns.", ["2", "3"], "Lose 2 men and 4 guns."),
        ("Gain d6 x 1,000 crowns", ["2"], "Gain 2000 crowns"),
        ("D6-1 rounds", ["4"], "3 rounds"),
        ("[[3d6!]] hits", ["1 1 6", "2"], "10 hits"),
        ("A day of [[weather]]", ["1 1"], "A day of Gale"),
        ("Storm! Roll on the Weather table.", ["6 6"], "Storm! Roll on the Weather table (Fog)."),
        (
            "Roll on the weather chart and lose d3",
            ["1 1", "2"],
            "Roll on the weather chart (Gale) and lose 2",
        ),
        ("The guns roll on and crush 2d6 men", ["1 1"], "The guns roll on and crush 2 men"),
        ("[[Black Jack]] appears", [], "Black Jack appears"),
        (r"A \2d6 pistol", [], "A 2d6 pistol"),
        *(
            (text, [], text)
            for text in (
                "D2",
                "Move to D6 at once",
                "Roll 2d6 for each ship",
                "Sinks with 9+ on 2d6",
                "The 2nd Brigade, 3rd of June",
                "Roll on the test table again",
            )
        ),
    ],
)
def test_a_row_may_call_for_dice_and_for_other_tables(game, text, answers, words):
    add(game, WEATHER, table("test", "d2", (1, 2, text)))
    assert result_of(typed(game, "test", "1", *answers)) == words
    assert passes(game)


def test_a_combat_result_is_not_taken_for_a_die_when_the_whole_row_is_read(game):
    row = RandomRow(1, 2, "D3 at 2:1; d4 men at 3:1", ("D3", "d4 men"))
    add(game, RandomTable("combat", "d2", (row,), ("2:1", "3:1")))
    assert result_of(typed(game, "combat", "1", "4")) == "D3 at 2:1; 4 men at 3:1"


def test_a_call_of_a_table_that_is_not_there_brings_advice(game):
    Path("day.txt").write_text(
        "d4 Day\n1 [[mud]]\n2 Roll on the Rain table\n3 Roll on this table\n4 [[d6]]", "utf-8"
    )
    with pytest.warns(decklog.Advice, match='calls for "mud" and "Rain". Until'):
        game.add_tables("day.txt")


def test_each_throw_of_a_roll_has_the_table_that_it_was_made_on(game):
    add(game, WEATHER, table("day", "d2", (1, 2, "[[weather]], and d3 sails")))
    throws = [x.n for x in typed(game, "day", "1", "1 2", "3") if x.kind == "dice.rolled"]
    sheets = [game.explain(n) for n in throws]
    assert [(len(sheet.table), sheet.outcome) for sheet in sheets[1:]] == [(3, "Gale"), (0, "3")]


def test_one_roll_follows_only_so_many_calls(game):
    add(game, *(table(f"t{n}", "d2", (1, 2, f"[[t{n + 1}]] " * 9)) for n in range(9)))
    rolled = game.roll("t0", "Test")
    assert len(rolled.faces) == MOST_PARTS
    assert rolled.result.endswith("[[t1]] ")


@pytest.mark.parametrize(
    ("dice", "rows", "why"),
    [
        ("2d6", [(2, 4), (7, 12)], "a gap, since no row has 5 to 6"),
        ("2d6", [(3, 11)], "2d6 can give 12, which no row has; 2d6 can give 2, which no row has"),
        ("2d6", [(2, 7), (6, 12)], 'the rows "2 to 7" and "6 to 12" overlap, at 6 to 7'),
        ("d6", [(1, None), (3, 3), (5, 5)], "overlap, at 3; .* overlap, at 5"),
        ("d6", [(1, 6), (8, 9)], "no row has 7"),
        ("d66", [(11, 36), (42, 66)], "no row has 37 to 41"),
        ("d6", [(6, 1)], "runs backwards"),
        ("d6", [], "from 1 to 10,000 rows"),
        ("six", [(1, 6)], "is not a roll"),
    ],
)
def test_a_faulty_table_is_named_and_nothing_is_added(game, dice, rows, why):
    with pytest.raises(BadInput, match=f'In the table "bad", .*{why}'):
        add(game, WEATHER, table("bad", dice, *((*row, "Words") for row in rows)))
    assert game.tables() == []


def test_totals_that_the_dice_skip_are_no_gap_and_rows_may_come_in_any_order(game):
    add(game, table("town", "d66", (41, 66, "Closed"), (11, 36, "Open")))
    assert [row.text for row in game.tables()[0].rows] == ["Open", "Closed"]


@pytest.mark.parametrize("name", ["d6", "2D6+1", "d6_1"])
def test_a_table_cannot_take_the_place_of_dice(game, name):
    with pytest.raises(BadInput, match="is a roll of dice"):
        add(game, WEATHER.but(name=name))


def test_a_loop_is_named_by_whichever_table_closes_it(game):
    add(game, table("a", "d2", (1, 2, "[[b]]")), table("b", "d2", (1, 2, "Roll on c.")))
    with pytest.raises(BadInput, match="loop, which might never end: c calls a calls b calls c"):
        add(game, table("c", "d2", (1, 1, "Stop"), (2, 2, "[[A]]")))
    Path("ring.csv").write_text("d2,Result\n1-2,[[ring]]\n", "utf-8")
    with pytest.raises(BadInput, match=r"^ring\.csv: .* ring calls ring"):
        game.add_tables("ring.csv")


@pytest.mark.parametrize(
    ("name", "options", "why"),
    [
        ("wether", {}, 'Did you mean "weather"'),
        ("weather", {"column": "2:1"}, "has no columns"),
        ("combat", {"column": "9:9"}, "Try 1:1 or 3:1"),
        ("2d6", {"column": "1:1"}, "only a table has a column"),
    ],
)
def test_a_roll_on_what_is_not_there_is_refused(game, name, options, why):
    add(game, WEATHER, COMBAT)
    with pytest.raises(BadInput, match=why):
        game.roll(name, "Test", **options)


def test_an_old_roll_shows_the_table_as_it_was(game):
    first = add(game, WEATHER).n
    old = typed(game, "weather", "1 1")[-1].n
    assert add(game, WEATHER).lines == ()
    assert "changes the table" in repr(add(game, table("Weather", "d2", (1, 2, "Snow"))))
    assert game.roll("weather", "Test").result == "Snow"
    game.remove_table("WEATHER")
    sheet = decklog.read(game.export("game.jsonl")).explain(old)
    assert [row.meaning for row in sheet.table] == ["Gale", "Fair", "Fog"]
    assert (f"at entry {first}," in sheet.reason, game.tables()) == (True, [])
    assert passes(game)


def test_the_sheet_for_a_change_shows_each_row_that_differs(game):
    add(game, WEATHER)
    changed = add(game, table("weather", "2d6", (2, 4, "Gale"), (5, 9, "Mud"), (10, None, "Fog")))
    assert [tuple(change)[1:] for change in game.explain(changed.n).changes] == [
        ("5 to 9", "Fair", "Mud"),
        ("10 to 12", "Fog", ""),
        ("10 or more", "", "Fog"),
    ]


def test_a_change_while_the_dice_are_in_hand_does_not_alter_that_roll(game):
    add(game, WEATHER)
    game.roll("weather", "Test", dice="table")
    add(game, table("weather", "2d6", (2, 12, "Snow")))
    assert result_of(game.answer(1, 1).lines) == "Gale"
    assert passes(game)


def test_a_table_outlasts_a_rewind_and_goes_into_a_branch(game):
    start = game.head
    added = add(game, WEATHER).n
    game.roll("weather", "Test")
    game.rewind(start, "Again")
    assert (game.tables(), next(game.log(added)).undone) == ([WEATHER], False)
    branch = game.branch("twig")
    assert branch.roll("weather", "Test").result in ("Gale", "Fair", "Fog")
    assert passes(game)
    assert passes(branch)


def test_a_forged_row_or_table_fails_the_audit(game):
    add(game, WEATHER)
    typed(game, "weather", "1 1")
    export = game.export("game.jsonl")
    forged = Forgery(export)
    forged.find("roll.read")["event"]["text"] = "Fair"
    assert 'a different "text"' in forged.relink().problems()[game.head]
    forged = Forgery(export)
    added = forged.find("table.set")
    added["event"]["table"]["rows"][1]["low"] = 4
    assert "overlap" in forged.relink().problems()[added["n"]]


def test_tables_are_read_from_the_log_and_not_kept_in_snapshots(store, either):
    game = store.new("journal", "game")
    rows = [(n, n, f"Row {n * 7919 % 1_000}") for n in range(1, 1_001)]
    add(game, *(table(f"table {n}", "d1000", *rows) for n in range(3)))
    while game.head < snapshots.INTERVAL:
        game.roll("table 1", "Test")
    assert len(snapshots.pack(game._session.view())) < 2_000
    with decklog.connect() as again:
        rolled = again.open("game").roll("table 2", "Test")
    assert rolled.result == rows[rolled.total - 1][2]


def test_a_roll_does_no_more_work_for_more_rows_or_more_tables(store):
    def work(tables, rows):
        game = store.new("journal", f"game {rows}", seed=1)
        every = [(n, n, "Words") for n in range(1, rows + 1)]
        add(game, *(table(f"table {n}", f"d{rows}", *every) for n in range(tables)))
        game.roll("table 0", "Test")
        return calls_in(lambda: game.roll("table 0", "Test"))

    assert work(20, 1_000) < 1.1 * work(1, 2)


def test_a_players_words_stay_text_in_a_report_and_a_sheet(game):
    add(game, table("<b>x</b>", "d2", (1, 2, "<script>alert(1)</script>")))
    n = game.roll("<b>x</b>", "Test").n
    for page in game.report("r.html"), game.explain(n).save("s.html"):
        assert "&lt;script&gt;alert(1)" in page.read_text("utf-8")
        assert "<script>alert" not in page.read_text("utf-8")


def test_a_table_and_a_roll_on_it_may_be_sent_in_one_file(secretive):
    red, blue, _ = secretive
    add(red.by_post("red.orders"), WEATHER)
    red.by_post("red.orders").roll("weather", "Dawn")
    assert " on weather — " in repr(blue.receive("red.orders", "red"))
