import pytest

from decklog import BadInput
from decklog.domain.systems.convoy.rules import victory
from tests.convoy.sea import MAIDAN, Sea

PUCK = {"name": "Puck", "tons": 1065}
ROW = {"faces": [1, 2, 3, 4, 5, 6], "name": "boats", "groups": [{"class": "u-boat"}]}


def test_hx84_has_its_38_ships_and_one_track_and_atlantic_has_five(store):
    hx, atlantic = (store.new(name, name).at().state["scenario"] for name in ("hx84", "atlantic"))
    tons = [ship["tons"] for ship in hx["ships"] if "class" not in ship]
    assert (len(tons), sum(tons)) == (38, 225_728)
    assert (hx["voyages"], atlantic["voyages"]) == (1, 5)


def test_entry_one_holds_every_table_in_force(store):
    scenario = next(store.new("atlantic", "a").log()).event["scenario"]
    assert scenario["damage"]["K"] == "waterline"
    assert scenario["ranges"]["destroyer"] == 6_000
    assert scenario["house"]["greatest_turn"] == 90
    assert (len(scenario["tracks"]), len(scenario["enemy"]), len(scenario["points"])) == (5, 5, 9)


def test_the_largest_convoy_has_a_station_for_every_ship():
    sea = Sea([{"name": f"No {n}", "tons": 1} for n in range(188)])
    assert len({ship.station for ship in sea.state.ships.values()}) == 188


def test_a_paper_campaign_is_taken_over_part_way():
    start = {
        "voyages": [{"track": "clubs", "sailed": 2, "home": 1}],
        "tons_sunk": 5_000,
        "allies_points": 3,
        "track": "Hearts",
        "square": 7,
        "ships": [{"name": "Puck", "sunk": True}, {"name": "Maidan", "hull": 1}],
    }
    sea = Sea([MAIDAN, PUCK], voyages=2, start=start)
    assert (sea["Maidan"].best_knots, sea["Puck"].afloat) == (9, False)
    assert victory.points(sea.state) == {"allies": 3, "axis": 6}
    assert victory.ships_home(sea.steam(2).state) == (2, 4)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"ships": [MAIDAN, MAIDAN]}, r"ships\[2\].name: there is already a ship"),
        ({"ships": [{"name": "Puck"}]}, r"ships\[1\].tons: Puck needs a tonnage"),
        ({"ships": [PUCK | {"knots": 0}]}, r"ships\[1\].knots: expected 1 to 60"),
        ({"ships": [PUCK | {"class": "ironclad"}]}, r"ships\[1\].class: expected merchant, "),
        ({"ships": [PUCK | {"class": "sloop"}]}, "at least one merchantman"),
        ({"ships": [PUCK | {"name": "Convoy"}]}, "how orders name the whole convoy"),
        ({"ships": [PUCK | {"turrets": 1}]}, "needs rated_as"),
        ({"ships": [PUCK | {"station": "aloft"}]}, r"station: \"aloft\" is not a station"),
        ({"ships": [PUCK | {"station": 11}, MAIDAN | {"station": "1,1"}]}, "Puck is at 11 too"),
        ({"tracks": [{"name": "A", "squares": [2, 13]}]}, r"tracks\[1\].squares\[2\]: expected"),
        ({"forks": [{"from": "Clubs 3", "to": "Clubs 10"}]}, r"forks\[1\].to: there is no square"),
        ({"forks": [{"from": "Clubs 2", "to": "Clubs 1"}]}, "round Clubs 1 and Clubs 2 for ever"),
        ({"points": {"corvette": 9}}, "points.corvette: this class has none of its own"),
        ({"voyages": 6}, "voyages: each track is sailed once, so the most is 5"),
        ({"enemy": [ROW | {"faces": [1, 2, 3]}]}, "a throw of 4 is on no row"),
        (
            {"enemy": [ROW | {"groups": [{"class": "u-boat", "number": "many"}]}]},
            "number: expected",
        ),
        ({"house": {"move": 3}}, 'house: "move" is not a known key. Did you mean "moves"'),
        ({"automaton": ["germans"]}, 'automaton: there is no side called "germans"'),
        ({"start": {"square": 3}}, "start.track: this is needed"),
        ({"start": {"track": "Clubs", "square": 10}}, "start.square: there is no square"),
        ({"start": {"ships": [{"name": "Maidan", "sunk": True}]}}, "no merchantman afloat"),
        ({"start": {"ships": [{"name": "Maidan", "tubes": True}]}}, "no torpedo tubes"),
    ],
)
def test_a_broken_scenario_names_its_field(keys, message):
    with pytest.raises(BadInput, match=message):
        Sea(**keys)
