import pytest

from decklog import Refused
from decklog.domain.systems.convoy.model import Phase
from decklog.domain.systems.convoy.rules import victory
from tests.convoy.sea import CONVOY, Sea, merchant, ship


def reporting(convoy=None, enemy=None, **keys):
    return Sea.action(convoy, enemy, Phase.OWN_TABLE, **keys)


def voyage_losing(sunk, of, **keys):
    convoy = [merchant(f"No {n}", tons=600) for n in range(of)]
    sea = reporting(convoy, **keys).order("end-action", sunk=[f"No {n}" for n in range(sunk)])
    return sea.steam(8)


@pytest.mark.parametrize(
    ("sunk", "of", "winner"), [(1, 4, "allies"), (2, 4, "axis"), (2, 5, "allies")]
)
def test_the_convoy_wins_if_more_than_half_its_merchantmen_get_home(sunk, of, winner):
    assert CONVOY.score(voyage_losing(sunk, of, voyages=1).state).outcome == winner


@pytest.mark.parametrize(("sail_on", "home"), [(False, (5, 8)), (True, (1, 4))])
def test_ships_are_counted_over_the_whole_campaign(sail_on, home):
    sea = voyage_losing(3, 4, voyages=2, options={"survivors_sail_on": sail_on})
    assert victory.ships_home(sea.order("sail", track="Night").steam(9).state) == home


def test_both_methods_are_shown_and_tonnage_is_totalled_and_then_rounded_down():
    assert CONVOY.score(voyage_losing(3, 7, voyages=1).state).lines == (
        "By ships, the Allies win: 4 of 7 merchantmen got home.",
        "By points, the Axis wins: Allies 0, Axis 1, with 1,800 tons sunk.",
    )


@pytest.mark.parametrize(
    ("kind", "points"),
    [
        ("frigate", 2),
        ("destroyer", 3),
        ("light-cruiser", 4),
        ("heavy-cruiser", 5),
        ("battlecruiser", 6),
        ("battleship", 7),
        ("carrier", 7),
        ("u-boat", 0),
        ("corvette", 2),
    ],
)
def test_points_for_a_warship_sunk(kind, points):
    sea = reporting(enemy=[ship("Raider", kind)]).order("end-action", sunk="Raider")
    assert victory.points(sea.state) == {"allies": points, "axis": 0}


def test_an_escorts_tonnage_is_not_merchant_shipping():
    sea = reporting([ship("Onslow", "destroyer", tons=1_550)]).order("end-action", sunk="Onslow")
    assert victory.points(sea.state)["axis"] == 3


@pytest.mark.parametrize(
    ("damage", "points"),
    [
        ({"hull": 4}, 3),
        ({"turrets_lost": 3, "tubes": True}, 3),
        ({"turrets_lost": 3}, 0),
        ({"hull": 3, "engines": True, "tubes": True}, 0),
    ],
)
def test_disabled_is_stopped_for_good_or_without_weapons_when_the_action_ends(damage, points):
    sea = reporting(enemy=[ship("Raider", "destroyer")]).order("damage", ship="Raider", **damage)
    assert victory.points(sea.state)["allies"] == 0
    assert victory.points(sea.order("end-action").state)["allies"] == points


def test_a_ship_scores_once():
    sea = reporting([ship("Aubretia", "corvette")]).order("damage", ship="Aubretia", turrets_lost=1)
    for sunk in ([], [], ["Aubretia"]):
        sea.order("end-action", sunk=sunk)
        assert victory.points(sea.state)["axis"] == 2
        sea.order("advance", "1 1, 1, 1, 1").order("own-table")


def test_aircraft_driven_off_on_the_players_own_table_score_and_u_boats_do_not():
    sea = reporting(enemy=[ship("Condor", "aircraft"), ship("U-47", "u-boat")])
    assert victory.points(sea.order("end-action", driven_off="condor, u 47").state)["allies"] == 1


@pytest.mark.parametrize(
    ("kind", "fields", "why"),
    [
        ("damage", {"ship": "Maidan", "turrets_lost": 1}, "has 0 turrets"),
        ("damage", {"ship": "Raider", "tubes": True}, "no torpedo tubes"),
        ("damage", {"ship": "Raider", "flight_deck": True}, "no flight deck"),
        ("end-action", {"sunk": "Raider", "driven_off": "Raider"}, "both sunk and driven off"),
        ("end-action", {"driven_off": "Maidan"}, "is on the Allies side"),
    ],
)
def test_an_impossible_result_is_refused(kind, fields, why):
    with pytest.raises(Refused, match=why):
        reporting().order(kind, **fields)
