from fractions import Fraction

import pytest

import decklog
from decklog import Refused
from decklog.domain.systems.ca.model import Ship
from decklog.domain.systems.ca.rules import combat
from tests.ca.action import Action

CRUISER = "usn CA 1010 N"


def gunfire(action, *targets, script="6"):
    return action.phase("usn", "gunnery").fire("USN CA", *targets).order("done", script).attacks()


def tubes(*ships, turn=1, **keys):
    return Action(*ships, **keys).phase("ijn", "torpedo", turn)


@pytest.mark.parametrize(
    ("before", "result", "torpedo", "after"),
    [
        ((0, 2), "PW2", False, (1, 3, False)),
        ((0, 2), "PW2", True, (3, 2, True)),
        ((3, 1), "P2", False, (3, 1, False)),
        ((3, 1), "W", True, (3, 1, False)),
        ((3, 1), "W", False, (3, 2, True)),
        ((0, 0), "sunk", True, (0, 0, True)),
    ],
)
def test_three_of_a_kind_count_and_five_sink_her(before, result, torpedo, after):
    ship = combat.after(Ship("", "", "", p=before[0], w=before[1]), result, torpedo=torpedo)
    assert (ship.p, ship.w, ship.sunk) == after


def test_each_w_takes_a_third_to_the_nearest_whole_number():
    worn = [[Ship("", "", "", w=w).worn(printed) for w in range(4)] for printed in (13, 20)]
    assert worn == [[13, 9, 4, 0], [20, 13, 7, 0]]


def test_odds_round_for_the_defender_and_stop_at_both_ends():
    def odds(strength):
        return decklog.odds("ca.attack", strength=strength, defence=5)

    assert (odds("2.49"), odds("2.5")["W"]) == ({"none": 1}, Fraction(1, 6))
    assert odds("9.75") == odds(5) != odds(10)
    assert odds(35) == odds(500)


@pytest.mark.parametrize(
    ("at", "strength"),
    [
        ("1410", "13"),
        ("1005", "6.5"),
        ("1015", "6.5"),
        ("1109", "13"),
        ("2310", "6.5"),
        ("1023", "3.25"),
    ],
)
def test_bow_stern_and_extended_range_each_halve_gunnery(at, strength):
    assert (
        gunfire(Action(CRUISER, f"ijn CA-2 {at} N"), "IJN CA", script="5")[0].split()[0] == strength
    )


def test_dead_in_the_water_she_has_no_bow():
    action = Action(CRUISER, "ijn CA-2 1005 N").hurt("USN CA", p=3)
    assert gunfire(action, "IJN CA") == ["13 2-1 none"]


def test_a_split_is_never_halved_again_for_facing():
    action = Action(CRUISER, "ijn CA-2 1005 N Ahead", "ijn CA-2 1015 N Astern")
    assert gunfire(action, "Ahead", "Astern", script="6, 6") == ["6.5 1-1 none"] * 2


def test_illegal_splits():
    action = Action(CRUISER, "usn CL 1210 N", "ijn DD 1005 N One", "ijn DD 1106 N Two")
    with pytest.raises(Refused, match="lines to 1005 and 1106 both pass through her bow hex, 1009"):
        action.fire("USN CA", "One", "Two")
    with pytest.raises(Refused, match="only a CA, BC or BB may, and she is a CL"):
        action.fire("USN CL", "One", "Two")
    with pytest.raises(Refused, match="two different targets"):
        action.fire("USN CA", "One", "One")
    action.hurt("USN CA", p=3).fire("USN CA", "One", "Two")


def test_land_and_range_stop_guns_but_ships_do_not():
    ships = (CRUISER, "ijn DD 1210 N", "ijn CA-2 1410 N", "ijn CL 3110 N")
    assert gunfire(Action(*ships), "IJN CA") == ["13 2-1 none"]
    with pytest.raises(Refused, match="21 hexes from USN CA, whose guns reach 20"):
        gunfire(Action(*ships), "IJN CL")
    with pytest.raises(Refused, match="the line to 1410 runs between 1310 and 1311, on land"):
        gunfire(Action(*ships, sea={"land": ["1310-1311"]}), "IJN CA")


def test_a_declaration_can_be_changed_or_taken_back():
    action = Action(CRUISER, "ijn DD 1210 N", "ijn CA-2 1410 N").fire("USN CA", "IJN DD")
    assert [aim.targets for aim in action.fire("USN CA", "IJN CA").state.aims] == [("IJN CA",)]
    assert action.order("hold", ship="USN CA").order("done").attacks() == []


@pytest.mark.parametrize(
    ("target", "w", "script"),
    [("CA-2", 0, "2, 2"), ("CA-2", 0, "1"), ("CA-2", 3, "2"), ("DD", 0, "1")],
)
def test_only_a_counted_w_on_more_than_a_destroyer_throws_for_a_freak_hit(target, w, script):
    action = Action(CRUISER, f"ijn {target} 1410 N Her").hurt("Her", w=w)
    gunfire(action, "Her", script=script)
    assert action["Her"].freaks == ()


def test_a_freak_hit_lasts_her_next_player_turn():
    action = Action(CRUISER, "ijn CA-2 1410 N")
    gunfire(action, "IJN CA", script="2, 1, 4")
    action.order("done").order("done")
    assert action.state.turn.phase == "torpedo"
    with pytest.raises(Refused, match="cannot fire her guns in this player-turn: fire control out"):
        action.phase("ijn", "gunnery").fire("IJN CA", "USN CA")
    assert action.phase("ijn", "speed").order("done")["IJN CA"].freaks == ()


def test_the_other_freak_hits():
    def freak(die, phase):
        ships = ("ijn CA-2 1010 N", "ijn DD 1012 N", "usn CA 1410 N", "usn CL 1412 N")
        return Action(*ships).freak("IJN CA", die).phase("ijn", phase)

    assert freak(1, "gunnery").fire("IJN CA", "USN CA").order("done", "6").attacks() == [
        "6.5 1-1 none"
    ]
    with pytest.raises(Refused, match="cannot split her fire: her signals are out"):
        freak(2, "gunnery").fire("IJN CA", "USN CA", "USN CL")
    with pytest.raises(Refused, match="the signals of IJN CA are out"):
        freak(2, "gunnery").fire("IJN CA", "USN CA").fire("IJN DD", "USN CA")
    with pytest.raises(Refused, match="cannot turn"):
        freak(3, "movement").order("move", ship="IJN CA", facing="NE")
    assert freak(5, "movement").order("move", ship="IJN CA").place("IJN CA") == "1006 N"
    with pytest.raises(Refused, match="cannot fire torpedoes in this player-turn: magazines"):
        freak(6, "torpedo").torpedo("IJN CA", "USN CA")


def test_a_cruisers_sides_fire_together_and_reload_once_in_three_turns():
    action = tubes("ijn CA-2 1010 N", "usn CA 1410 N", "usn CL 0610 N")
    action.torpedo("IJN CA", "USN CA").torpedo("IJN CA", "USN CL")
    with pytest.raises(Refused, match="starboard tubes of IJN CA are reloading until turn 4"):
        action.phase("ijn", "torpedo", 3).torpedo("IJN CA", "USN CA")
    action.phase("ijn", "torpedo", 4).torpedo("IJN CA", "USN CA")
    with pytest.raises(Refused, match="are empty"):
        action.phase("ijn", "torpedo", 9).torpedo("IJN CA", "USN CA")


def test_half_of_an_odd_strength_is_rounded_up_and_a_spread_down():
    action = tubes("ijn CA-2 1010 N", "usn DD 1410 N One", "usn DD 1411 N Two").hurt("IJN CA", w=1)
    assert action.torpedo("IJN CA", "One", "Two", "6, 6").attacks() == ["3 1-1 none"] * 2


def test_dead_in_the_water_she_picks_the_side_and_fires_over_her_bow():
    action = tubes("ijn CA-2 1010 N", "usn CA 1006 N").hurt("IJN CA", p=3)
    action.torpedo("IJN CA", "USN CA", tubes="starboard")
    assert [each.loads for each in action["IJN CA"].tubes] == [2, 1]


def test_extended_range_halves_torpedoes_and_allows_no_spread():
    action = tubes("ijn DD 1010 N", "usn CA 1910 N", "usn CL 1911 N", "usn DD 2510 N")
    with pytest.raises(Refused, match="normal range only"):
        action.torpedo("IJN DD", "USN CA", "USN CL")
    with pytest.raises(Refused, match="whose torpedoes reach 14"):
        action.torpedo("IJN DD", "USN DD")
    assert action.torpedo("IJN DD", "USN CA").attacks() == ["10.5 2-1 none"]


def test_a_spread_needs_adjacent_ships():
    with pytest.raises(Refused, match="1409 is not next to 1411"):
        tubes("ijn DD 1010 N", "usn CA 1409 N", "usn CL 1411 N").torpedo(
            "IJN DD", "USN CA", "USN CL"
        )


def test_a_ship_sunk_by_torpedo_blocks_for_that_player_turn():
    ships = ("ijn DD 1019 NE One", "ijn DD 1317 N Two", "usn DD 1017 N", "usn CA 1014 N")
    action = tubes(*ships).torpedo("Two", "USN DD", script="1")
    with pytest.raises(Refused, match="the line to 1014 passes through 1017"):
        action.torpedo("One", "USN CA")
    action.phase("ijn", "torpedo", 2).torpedo("One", "USN CA")
