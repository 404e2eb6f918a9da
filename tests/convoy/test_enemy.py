from collections import Counter

import pytest

from tests.convoy.sea import MAIDAN, Sea


def meet(script, **keys):
    return Sea(**keys).order("sail", track="Clubs").order("advance", f"1 1, {script}")


def force(sea):
    return Counter(ship.type.value for ship in sea.state.units_of("axis"))


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("1, 6", {"u-boat": 6}),
        ("2, 1", {"u-boat": 1}),
        ("3, 2", {"heavy-cruiser": 1, "destroyer": 2}),
        ("4, 3, 1", {"light-cruiser": 3, "heavy-cruiser": 1, "destroyer": 1}),
        ("5, 2, 3", {"frigate": 2, "destroyer": 3}),
        ("6, 6", {"battleship": 1, "aircraft": 6}),
    ],
)
def test_the_enemy_chart(script, expected):
    sea = meet(f"{script}, 1")
    assert force(sea) == expected
    assert set(sea.last.rules[1:]) == {"convoy.enemy"}


@pytest.mark.parametrize("script", ["3, 4", "4, 4", "5, 4"])
def test_other_plurals_are_a_d3(script):
    with pytest.raises(ValueError, match="is 1d3"):
        meet(script)


def test_the_player_may_replace_the_chart():
    row = {
        "faces": [1, 2, 3, 4, 5, 6],
        "name": "the twins",
        "groups": [{"class": "battlecruiser", "number": 2}],
    }
    assert force(meet("4, 1", enemy=[row])) == {"battlecruiser": 2}


@pytest.mark.parametrize(
    ("face", "at", "heading"),
    [
        (1, (36_000, 12_000), 270),
        (3, (12_000, 0), 0),
        (4, (0, 12_000), 90),
        (5, (12_000, 24_000), 180),
    ],
)
def test_the_enemy_enters_at_the_edge_on_a_diced_bearing(face, at, heading):
    battleship = meet(f"6, 1, {face}")["Battleship 1"]
    assert (battleship.at, battleship.heading) == (at, heading)


def test_the_convoy_forms_up_in_columns_at_its_stations_on_a_table_six_feet_by_four():
    ships = [MAIDAN | {"name": f"No {station}", "station": station} for station in (11, 12, 21)]
    sea = meet("1, 1, 1", ships=[*ships, {"name": "Leader", "class": "sloop", "station": "ahead"}])
    assert sea.state.area == (72 * 500, 48 * 500)
    assert {ship.name: ship.at for ship in sea.state.units_of("allies")} == {
        "No 11": (12_500, 12_500),
        "No 12": (11_500, 12_500),
        "No 21": (12_500, 11_500),
        "Leader": (14_000, 12_000),
    }


def test_a_raider_that_has_been_sunk_does_not_come_back():
    sea = meet("6, 1, 1", enemy_names={"battleship": ["Bismarck", "Tirpitz"]})
    sea.order("own-table").order("end-action", sunk="Bismarck").order("advance", "1 1, 6, 1, 1")
    assert sea.state.units_of("axis")[0].name == "Tirpitz"


@pytest.mark.parametrize(
    ("damage", "later"), [({"hull": 1}, "Bismarck"), ({"turrets_lost": 4}, "Tirpitz")]
)
def test_a_damaged_raider_is_away_for_the_voyage_and_a_disabled_one_for_good(damage, later):
    sea = meet("6, 1, 1", enemy_names={"battleship": ["Bismarck", "Tirpitz"]})
    sea.order("own-table").order("damage", ship="Bismarck", **damage).order("end-action")
    assert sea.order("advance", "1 1, 6, 1, 1").state.units_of("axis")[0].name == "Tirpitz"
    sea.order("own-table").order("end-action").steam(7).order("sail", track="Night")
    assert sea.order("advance", "1 1, 6, 1, 1").state.units_of("axis")[0].name == later
