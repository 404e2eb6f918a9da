import pytest

from decklog import Refused
from tests.ca.action import Action


def position(*more):
    action = Action("usn CL 2610 N", "usn CA 3210 NW", "ijn CA-2 3006 NW", *more)
    action.hurt("USN CL", p=1).hurt("USN CA", p=1).hurt("IJN CA", p=2)
    return action.hurt("IJN DD", w=1) if more else action


def test_1_both_cruisers_make_22_at_four_to_one_and_a_five_plus_two_does_nothing():
    action = position().fire("USN CL", "IJN CA").fire("USN CA", "IJN CA").order("done", "5")
    assert action.attacks() == ["22 4-1 none"]


def test_2_a_split_joins_one_attack_at_plus_two_and_makes_another_alone():
    action = position("ijn DD 3207 S").fire("USN CA", "IJN CA", "IJN DD").fire("USN CL", "IJN CA")
    assert action.order("done", "4, 4").attacks() == ["15.5 3-1 none", "6.5 3-1 P"]


def test_2_the_destroyers_guns_have_strength_one():
    action = position("ijn DD 3207 S").phase("ijn", "gunnery").fire("IJN DD", "USN CA")
    assert action.order("done").attacks() == ["1"]


@pytest.mark.parametrize("target", ["USN CL", "USN CA"])
def test_3_the_cruiser_fires_ten_to_port_and_only_those_tubes_reload(target):
    action = position("ijn DD 3207 S").phase("ijn", "torpedo").torpedo("IJN CA", target)
    assert action.attacks() == ["10 2-1 none"]
    assert action.sheet("IJN")["IJN CA"]["Tubes"] == "port ready in turn 4; starboard loaded +1"


def test_3_the_destroyer_cannot_fire_over_her_bow_and_has_fourteen_on_the_other():
    action = position("ijn DD 3207 S").phase("ijn", "torpedo")
    with pytest.raises(Refused, match="the line to 3210 passes through her bow hex, 3208"):
        action.torpedo("IJN DD", "USN CA")
    assert action.torpedo("IJN DD", "USN CL").attacks() == ["14 3-1 none"]


def test_4_the_line_to_the_destroyer_is_blocked_and_a_spread_is_ten_on_each_cruiser():
    action = Action("ijn DD 3208 S", "usn CL 2810 N", "usn CA 2911 N", "usn DD 2612 N")
    action.phase("ijn", "torpedo")
    with pytest.raises(Refused, match="the line to 2612 passes through 2911"):
        action.torpedo("IJN DD", "USN DD")
    assert action.torpedo("IJN DD", "USN CL", "USN CA", "5, 6").attacks() == ["10 2-1 none"] * 2


@pytest.mark.parametrize("facing", ["S", "SW"])
def test_5_a_hexside_is_blocked_only_by_both_its_hexes_and_is_on_the_broadside(facing):
    pair = ("usn DD 2810 N One", "usn DD 2911 N Two")
    ships = (f"ijn DD 3008 {facing}", "usn CA 2811 N")
    with pytest.raises(Refused, match="the line to 2811 runs between 2810 and 2911"):
        Action(*ships, *pair).phase("ijn", "torpedo").torpedo("IJN DD", "USN CA")
    for one in pair:
        action = Action(*ships, one).phase("ijn", "gunnery").fire("IJN DD", "USN CA")
        assert action.order("done", "6").attacks() == ["3 1-2 none"]
        assert action.torpedo("IJN DD", "USN CA", script="5").attacks() == ["21 4-1 W"]
