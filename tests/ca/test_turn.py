import pytest

from decklog import Refused
from decklog.domain.boards.hex_grid import Hex
from decklog.domain.systems.ca.model import Plot
from decklog.domain.systems.ca.rules.movement import Helm
from tests.ca.action import CA, Action

FAR = "ijn DD 4830 N Far"
WEST = {"exits": [{"side": "usn", "edge": "west"}]}


def moving(*ships, **keys):
    return Action(*ships, FAR, **keys).phase("usn", "movement")


def move(action, **fields):
    return action.order("move", ship="USN CA", **fields).place("USN CA")


def test_she_moves_her_whole_speed_and_turns_a_hexside_in_each_hex():
    assert move(moving("usn CA 1020 N")) == "1014 N"
    assert move(moving("usn CA 1020 N"), facing="SE") == "1521 SE"
    assert move(moving("usn CA 1020 N"), to="1020") == "1020 NW"
    with pytest.raises(Refused, match="cannot end in 1013: from 1020, facing N, she must enter 6"):
        move(moving("usn CA 1020 N"), to="1013")


def test_every_end_that_is_listed_can_be_ordered_and_no_other():
    action = moving("usn CA 1010 N", "usn DD 1008 N", sea={"land": ["1108-1209"]})
    helm = Helm(action["USN CA"], action.state)
    poses = [(at, f) for at in action.state.scenario.sea.water if at.column < 18 for f in "NS"]
    found = {pose for pose in poses if helm.find(pose[0], type(helm.berth.facing)(pose[1]))}
    assert found == {pose for pose in helm.ends() if pose.facing in ("N", "S")} != set()


def test_she_steers_round_ships_and_land():
    action = moving("usn CA 1020 N", "usn DD 1017 N", sea={"land": ["1117-1119"]})
    move(action)
    wake = set(action.state.berths["USN CA"].wake)
    assert (len(wake), wake & {Hex(10, 17), *action.state.scenario.sea.shore}) == (7, set())


def test_boxed_in_she_may_only_turn():
    assert move(moving("usn CA 1001 N"), facing="NW") == "1001 NW"
    with pytest.raises(Refused, match="an edge that is not her exit, so she can only turn"):
        move(moving("usn CA 1001 N"), facing="S")
    action = (
        moving("usn CA 1010 N", "usn DD 1009 N").hurt("USN DD", p=3).order("move", ship="USN DD")
    )
    assert action.decision().facing != "N"


def test_p_hits_cap_her_speed_at_once():
    action = Action("ijn CA-2 1410 N", "usn CA 1010 N")
    speeds = []
    for _ in range(3):
        action.phase("usn", "gunnery").fire("USN CA", "IJN CA").order("done", "1")
        speeds.append(action.state.berths["IJN CA"].speed)
    assert speeds == [4, 2, 0]


def test_speed_changes_by_plus_one_or_minus_two_once_a_turn():
    action = Action("usn CA 1010 N", FAR).phase("usn", "speed")
    with pytest.raises(Refused, match="is at speed 6, and may change to 4 or 5"):
        action.order("speed", ship="USN CA", to=3)
    with pytest.raises(Refused, match="already changed speed"):
        action.order("speed", ship="USN CA", to=4).order("speed", ship="USN CA", to=5)
    assert action.phase("usn", "speed").order("full").state.berths["USN CA"].speed == 5


def test_a_six_repairs_a_p_and_she_then_moves_off_in_any_direction():
    action = Action("usn CA 1010 N", FAR).hurt("USN CA", p=3, w=1)
    assert action.phase("usn", "speed").order("done", "5")["USN CA"].p == 3
    ship = action.phase("usn", "speed").order("done", "6")["USN CA"]
    assert (ship.p, ship.w, move(action.phase("usn", "movement"))) == (2, 1, "1010 N")
    action.order("done").order("full").phase("usn", "movement")
    assert (move(action, facing="S"), action.state.berths["USN CA"].adrift) == ("1011 S", False)


def test_sunk_ships_score_in_place_of_hits_and_stragglers_count_as_sunk():
    action = moving(
        "usn CA 0310 NW", "usn CL 2010 N", "usn DD 2020 N", turns=1, first="ijn", **WEST
    )
    action.hurt("USN CA", p=1, w=1).hurt("USN DD", p=3, w=2, sunk=True).hurt("Far", w=1)
    assert "USN 1, IJN 12." in CA.score(action.state).lines[0]
    action.order("done").order("done")
    assert action["USN CA"].left
    assert CA.score(action.state).lines == (
        "The IJN wins. Points, by Decklog's house table: USN 1, IJN 24.",
        "Counted as sunk, for not leaving by the west edge: USN CL.",
    )


def test_only_her_own_edge_lets_her_leave():
    with pytest.raises(Refused, match="no edge to leave by"):
        move(moving("usn CA 0310 NW"), to="off")
    with pytest.raises(Refused, match="cannot leave the map"):
        move(moving("usn CA 1002 N", **WEST), to="off")
    assert not moving("usn CA 1002 N", **WEST).order("done")["USN CA"].left


def submarine(*ships, script="", turn=3, **keys):
    action = Action(*ships, "usn DD 4005 N", FAR, submarines=True, **keys)
    action.state = action.state.but(plots={"usn": Plot("usn", Hex(10, 10), 3)})
    facts = action.phase("ijn", "speed", turn).order("done", script).last.facts
    return [fact.target for fact in facts if fact.kind == "ca.attacked"], action


def test_the_submarine_fires_at_ten_on_the_largest_enemy_within_four_that_she_can_hurt():
    ships = ("ijn DD 1009 N", "ijn CA-2 1014 N", "ijn BB-1 1510 N Beyond", "ijn BB-3 0810 N Huge")
    targets, action = submarine(*ships, script="2")
    assert (targets, action.attacks(), action["IJN CA"].p) == (["IJN CA"], ["10 2-1 W"], 1)
    assert submarine(*ships, turn=4)[0] == []


def test_an_enemy_in_the_way_is_attacked_instead_but_a_friend_or_land_spoils_the_shot():
    assert submarine("ijn DD 1012 N", "ijn CA-2 1014 N", script="6")[0] == ["IJN DD"]
    assert submarine("usn CL 1012 N", "ijn CA-2 1014 N", "ijn CL 1008 N", script="6")[0] == [
        "IJN CL"
    ]
    assert submarine("ijn CA-2 1014 N", sea={"land": ["1012"]})[0] == []


def test_equal_targets_go_to_the_nearest_and_then_to_a_die():
    assert submarine("ijn CL 1013 N A", "ijn CL 1008 N B", script="6")[0] == ["B"]
    assert submarine("ijn CL 1012 N A", "ijn CL 1008 N B", script="2, 6")[0] == ["B"]


def test_a_plot_is_at_sea_and_for_turn_three_or_later():
    action = Action("usn CA 1010 N", FAR, submarines=True, sea={"land": ["2020"]})
    for fields, why in (
        ({"at": "2020", "turn": 3}, "is land"),
        ({"at": "2021", "turn": 2}, "from 3"),
    ):
        with pytest.raises(Refused, match=why):
            action.order("plot", **fields)
    with pytest.raises(Refused, match="First plot"):
        action.order("done")


@pytest.mark.parametrize(("american", "facing"), [("1420", "SW"), ("0620", "SE")])
def test_the_pt_boat_silences_a_destroyer_and_turns_her_away_once(american, facing):
    ships = (f"usn CA {american} N", "ijn DD 1020 N", "ijn CL 1022 S")
    action = Action(*ships, pt_boat=True, first="ijn", sea={"land": ["0101"]})
    with pytest.raises(Refused, match="attacks only a DD"):
        action.order("pt-boat", target="IJN CL")
    action.order("pt-boat", target="IJN DD")
    with pytest.raises(Refused, match="fires nothing"):
        action.fire("IJN DD", "USN CA")
    with pytest.raises(Refused, match="fires nothing"):
        action.order("done").torpedo("IJN DD", "USN CA")
    berth = action.order("done").state.berths["IJN DD"]
    assert (berth.facing, len(berth.wake), berth.wake[2].ahead(berth.facing, 5)) == (
        facing,
        8,
        berth.at,
    )
    with pytest.raises(Refused, match="already moved"):
        action.order("move", ship="IJN DD")
    assert action.phase("usn", "speed").order("done").state.turn.phase != "PT boat"


@pytest.mark.parametrize("at", ["0503", "0501", "0601"])
def test_a_ship_left_to_herself_at_an_edge_gets_clear_of_it(at):
    action = moving(f"usn DD {at} N")
    for _ in range(3):
        action.phase("usn", "movement").order("done")
    assert len(action.state.berths["USN DD"].wake) == 8


def test_once_she_has_speed_again_she_has_a_bow():
    action = Action("usn CA 1010 N", "ijn CA-2 1005 N").hurt("USN CA", p=3)
    action.phase("usn", "speed").order("done", "6").phase("usn", "speed").order("full")
    action.phase("usn", "gunnery").fire("USN CA", "IJN CA")
    assert action.order("done", "6").attacks() == ["6.5 1-1 none"]


@pytest.mark.parametrize(("turn", "is_due"), [(2, True), (3, False)])
def test_a_submarine_whose_attack_is_lost_is_no_longer_due(turn, is_due):
    _, action = submarine(turn=turn, first="ijn")
    assert any("submarine is due" in each for each in CA.running_clocks(action.state)) is is_due
