import pytest

from decklog import BadInput, Refused
from decklog.domain.boards.hex_grid import Hex
from decklog.domain.errors import BadField
from decklog.domain.systems.portable.rules.ratings import batteries_of
from tests.portable.squadron import Action, ship


def at_sea(*others, **keys):
    return Action(ship("Lion", "0510"), ship("König", "1510"), *others, **keys).moving()


def place(action, name="Lion"):
    return f"{action[name].at} {action[name].facing}"


def test_each_hex_and_each_turn_costs_a_point():
    assert place(at_sea().order("move", ship="Lion")) == "0506 N"
    assert place(at_sea().order("move", ship="Lion", facing="NE")) == "0808 NE"
    assert place(at_sea().order("move", ship="Lion", facing="S")) == "0511 S"
    with pytest.raises(Refused, match="cannot reach 0506 facing NE: she has 4 points"):
        at_sea().order("move", ship="Lion", to="0506", facing="NE")


def test_as_an_option_only_the_first_turn_is_free():
    free = {"options": {"first_turn_free": True}}
    assert place(at_sea(**free).order("move", ship="Lion", to="506", facing="NE")) == "0506 NE"
    assert place(at_sea(**free).order("move", ship="Lion", facing="SE")) == "0811 SE"


def test_one_ship_a_hex_and_one_move_a_turn():
    action = at_sea(ship("Tiger", "0508"))
    with pytest.raises(Refused, match="there is a ship in it"):
        action.order("move", ship="Lion", to="0508")
    assert place(action.order("move", ship="Lion")) == "0509 N"
    with pytest.raises(Refused, match="Lion has moved"):
        action.order("move", ship="Lion")


def test_a_line_steams_on_without_getting_in_its_own_way():
    action = at_sea(ship("Tiger", "0509"), ship("Ajax", "0511")).order("steam")
    assert [place(action, n) for n in ("Tiger", "Lion", "Ajax")] == ["0505 N", "0506 N", "0507 N"]


def test_the_winner_of_the_initiative_moves_last_and_ties_are_thrown_again():
    action = Action(ship("Lion", "0510"), ship("König", "1510")).order("done", "3, 3, 5, 2")
    assert action.state.turn.sides == ("german", "british")


def test_at_her_critical_point_she_must_open_the_range_and_may_leave():
    action = at_sea(ship("Tiger", "0101"))
    with pytest.raises(Refused, match="only once she has to break off"):
        action.order("move", ship="Tiger", to="off")
    action.changed("Lion", flotation=3).changed("Tiger", flotation=3)
    with pytest.raises(Refused, match="She is breaking off"):
        action.order("move", ship="Lion", to="0510")
    action.order("done")
    assert (action["Tiger"].gone, action["Lion"].at.range_to(Hex(15, 10))) == (True, 13)


@pytest.mark.parametrize(("left", "outcome"), [(3, "german"), (4, None)])
def test_a_side_with_no_ship_above_her_critical_point_loses(left, outcome):
    action = Action(ship("Lion", "0510"), ship("König", "1510")).changed("Lion", flotation=left)
    assert action.order("done", "" if outcome else "1, 2").state.outcome == outcome


@pytest.mark.parametrize(("left", "outcome"), [(17, "british"), (18, "draw"), (19, "german")])
def test_at_the_turn_limit_the_share_of_flotation_decides(left, outcome):
    action = Action(ship("Lion", "0510"), ship("König", "1510", flotation=24), house={"turns": 1})
    action.changed("Lion", flotation=9).changed("König", flotation=left)
    assert action.order("done").state.outcome == outcome


def test_real_ships_are_rated(store):
    sheets = [*store.new("coronel", "c").at().sheets, *store.new("dogger-bank", "d").at().sheets]
    rows = {row[0]: row[3:8] for sheet in sheets for row in sheet.rows}
    assert rows["Good Hope"] == (
        "4",
        "11 of 11",
        "2",
        "medium",
        "1 medium (9.2-inch); 8 medium (6-inch)",
    )
    assert rows["Glasgow"] == ("4", "5 of 5", "1", "light", "1 medium (6-inch); 5 light (4-inch)")
    assert rows["Lion"] == ("5", "20 of 20", "5", "heavy", "4 heavy (13.5-inch); 8 light (4-inch)")
    assert (rows["Monmouth"][3], rows["New Zealand"][3]) == ("medium", "medium")


@pytest.mark.parametrize(
    ("guns", "batteries"),
    [
        ("10 x 13.5", [("heavy", 5, 0)]),
        ('3×3.4"; 8X15 in', [("heavy", 4, 1), ("light", 2, -1)]),
        (
            "2 x 9,2, 1 x 5.5-inch and 1 x 5.4",
            [("medium", 1, 0), ("medium", 1, 0), ("light", 1, 0)],
        ),
        ("2x10,16x6", [("heavy", 1, 0), ("medium", 8, 0)]),
        ("1 x 6 + 1 x 6.0", [("medium", 1, 0)]),
        ("4 x Light-1, 2 x heavy +1", [("heavy", 1, 1), ("light", 2, -1)]),
        ("none", []),
    ],
)
def test_guns_as_people_write_them(guns, batteries):
    assert [(b.grade, b.dice, b.bonus) for b in batteries_of(guns, ())] == batteries


@pytest.mark.parametrize("guns", ["8 x 305", "8 x 30.5", "8 x 28cm", "eight 12s", "0 x 6", "8 x 0"])
def test_guns_that_cannot_be_read_are_refused(guns):
    with pytest.raises(BadField, match="in inches"):
        batteries_of(guns, ())


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Lion,british,,9,28,0505", 'line 2, column "tons": this is needed, unless her flotation'),
        ("Lion,british,100,229,28,0505", 'column "belt": expected a thickness in inches'),
        ("Lion,british,100,9,28,2601", 'column "at": 2601 is land'),
        ("Lion,british,100,9,28,2701", "2701 is off the map, which runs from 0101 to 2620"),
        ("Lion,british,100,9,28,0909", 'line 3, column "at": 0909 already has a ship'),
        ("Lion,french,100,9,28,0505", 'column "side": there is no side called "french"'),
        ("Lion,german,100,9,28,0505", "british has no ship"),
    ],
)
def test_a_bad_roster_is_refused_by_line_and_column(store, tmp_path, row, message):
    roster = tmp_path / "ships.csv"
    roster.write_text(f"name,side,tons,belt,knots,at\n{row}\nEmden,german,3600,none,24,0909\n")
    with pytest.raises(BadInput, match=message):
        store.new("coronel", "c", roster=roster)


def test_the_map_answers_for_targets_and_moves(store):
    now = store.new("dogger-bank", "d").at()
    shot = {"target": "Blücher", "weapon": "13.5-inch", "dice": 4, "needs": 6}
    assert now.ask("targets", ship="lion").data == {"shots": [shot]}
    assert now.ask("moves", ship="lion").data["ends"]["1917"] == ["SE"]


def test_a_speed_column_is_her_own_figure_and_not_knots(store, tmp_path):
    roster = tmp_path / "ships.csv"
    roster.write_text("name,side,flotation,speed,Hex\nA,british,8,4,0505\nB,german,8,2,0909\n")
    ships = store.new("coronel", "c", roster=roster).at().state["ships"]
    assert [ship["speed"] for ship in ships.values()] == [4, 2]


def test_steam_is_refused_if_no_ship_can_obey():
    with pytest.raises(Refused, match="No ship"):
        at_sea().changed("Lion", speed=2).order("steam", facing="S")
