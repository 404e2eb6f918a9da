from fractions import Fraction

import pytest

import decklog
from decklog import Refused
from decklog.domain.systems.approaches.model import Harm, top_speed
from decklog.domain.systems.approaches.rules import damage, torpedoes
from tests.approaches.board import Board, under, vessel

SPLINTERS = "1 6"


@pytest.mark.parametrize(
    ("given", "sixths"),
    [
        ({}, 3),
        ({"distance": 6}, 2),
        ({"target_speed": 6}, 2),
        ({"target_speed": 2}, 4),
        ({"firer_speed": 6}, 2),
        ({"firer_evading": True}, 2),
        ({"target_evading": True}, 2),
        ({"submarine": True}, 2),
        ({"distance": 10, "submarine": True}, 1),
        ({"distance": 11}, 0),
    ],
)
def test_a_gun_straddles_on_four_within_half_range_and_otherwise_five_with_modifiers(given, sixths):
    odds = decklog.odds("approaches.straddle", **{"distance": 5, "range": 10} | given)
    assert odds.get("straddle", 0) == Fraction(sixths, 6)


def test_each_weapon_that_bears_throws_one_die_and_a_long_shot_needs_two_sixes():
    def fire(script, **target):
        board = Board(vessel("Stork", "sloop", 10, 10), vessel("S-1", "s-boot", 16, 10, **target))
        return board.order("fire", script, vessel="Stork", target="S-1").last.rules

    assert fire(f"5, {SPLINTERS}") == ["approaches.straddle", "approaches.damage"]
    assert len(fire(f"6, 6, {SPLINTERS}", speed=6, evading=True)) == 3
    assert len(fire("6, 5", speed=6, evading=True)) == 2
    abeam = Board(vessel("Stork", "sloop", 10, 10), vessel("S-1", "s-boot", 10, 13))
    assert len(abeam.order("fire", "1, 1, 1", vessel="Stork", target="S-1").last.rules) == 3


def test_a_submarines_deck_gun_does_not_bear_astern():
    with pytest.raises(Refused, match="no gun ready that bears"):
        Board(vessel("U-1", "submarine", 10, 10), vessel("Ship", "tanker", 7, 10)).order(
            "fire", vessel="U-1", target="Ship"
        )


@pytest.mark.parametrize(
    ("dice", "harm"),
    [
        ("1 2", "sound"),
        ("1 1", "damaged"),
        ("3 1", "damaged"),
        ("4 1", "wrecked"),
        ("5 1", "wrecked"),
        ("6 1", "sinking"),
    ],
)
def test_damage_is_a_die_and_attack_less_a_die_and_defence(dice, harm):
    board = Board(vessel("Ship", "freighter", 5, 5))
    assert (
        board.rule(lambda table: damage.hit("Ship", 7, "A gun", table), dice)["Ship"].harm == harm
    )


def after(kind, *results):
    """Each result is a state, or a state and its knock-out throws."""
    board = Board(vessel("Ship", kind, 5, 5))
    for harm, _, script in (result.partition(":") for result in results):
        board.rule(
            lambda table, harm=harm: damage.suffer("Ship", Harm(harm), "A gun", table), script
        )
    return board


@pytest.mark.parametrize(
    ("results", "harm"),
    [
        ("damaged damaged", "wrecked"),
        ("damaged wrecked", "wrecked"),
        ("wrecked wrecked", "sinking"),
        ("wrecked damaged", "wrecked"),
        ("wrecked damaged damaged", "sinking"),
    ],
)
def test_damage_adds_up(results, harm):
    assert after("freighter", *results.split())["Ship"].harm == harm


@pytest.mark.parametrize(
    ("kind", "harm", "speed"),
    [
        ("vosper", "damaged", 4),
        ("vosper", "wrecked", 2),
        ("freighter", "damaged", 1),
        ("freighter", "wrecked", 0),
        ("vosper", "sinking", 0),
    ],
)
def test_top_speed(kind, harm, speed):
    board = after(kind, harm)
    assert top_speed(board["Ship"], board.state.class_of(board["Ship"])) == speed


@pytest.mark.parametrize(
    ("harm", "attacks"), [("damaged", [1, 1]), ("wrecked", [0, 0]), ("sinking", [0, 0])]
)
def test_light_guns_have_half_their_attack_rounded_up_and_then_none(harm, attacks):
    board = after("vosper", harm)
    assert [
        damage.attack_of(gun, board["Ship"], board.state) for gun in ("20mm", "machine-gun")
    ] == attacks


def test_larger_guns_throwers_and_asdic_are_knocked_out_on_five_and_then_four_once_for_each_state():
    assert after("corvette", "damaged:5, 4, 4, 6")["Ship"].knocked_out == ("102mm", "ASDIC")
    board = after("corvette", "damaged:5, 4, 4, 6", "damaged:3, 4", "damaged")
    assert board["Ship"].knocked_out == ("102mm", "ASDIC", "depth-charge thrower")


def launched(*ships, firer=None, direction="N", **keys):
    board = Board(
        firer or vessel("U-1", "submarine", 10, 2, 0),
        *ships,
        vessel("Mark", "vosper", 8, 5),
        **keys,
    )
    return board.order("torpedo", vessel=board.state.vessels[0].name, direction=direction)


def test_a_torpedo_is_placed_in_one_of_three_squares_and_runs_seven_a_turn_until_it_leaves():
    assert [launched(direction=way).state.torpedoes[0].at for way in ("NW", "N", "NE")] == [
        (9, 3),
        (10, 3),
        (11, 3),
    ]
    with pytest.raises(Refused, match="0 loaded tubes facing E"):
        launched(direction="E")
    board = launched()
    places = [[t.at.y for t in board.rule(torpedoes.run_all).state.torpedoes] for _ in range(3)]
    assert places == [[10], [17], []]
    assert launched(land=[[10, 6, 10, 6]]).rule(torpedoes.run_all).state.torpedoes == ()


@pytest.mark.parametrize(
    ("gap", "ship", "boat", "needs"),
    [
        (3, {}, {}, 3),
        (3, {"heading": 180}, {}, 4),
        (3, {"heading": 45}, {}, 4),
        (3, {}, {"markers": 1}, 4),
        (3, {"evading": True}, {}, 5),
        (1, {}, {}, 2),
        (8, {}, {}, 6),
    ],
)
def test_it_hits_if_the_die_reaches_the_distance_with_one_always_missing_and_six_hitting(
    gap, ship, boat, needs
):
    def run(script):
        firer = vessel("U-1", "submarine", 10, 2, 0, **boat)
        return launched(vessel("Ship", "tanker", 10, 2 + gap, **ship), firer=firer).rule(
            torpedoes.run_all, script
        )

    assert run(str(needs - 1)).state.torpedoes
    assert run(f"{needs}, 2 1")["Ship"].harm == "sinking"


def test_a_miss_runs_on_friends_can_be_hit_and_mtbs_and_submerged_boats_are_not():
    line = [
        vessel("MTB", "vosper", 10, 4),
        vessel("U-2", "submarine", 10, 5, markers=1),
        vessel("Ship", "tanker", 10, 6),
        vessel("U-3", "submarine", 10, 7),
    ]
    assert launched(*line).rule(torpedoes.run_all, "1, 6, 6 1")["U-3"].harm == "sinking"


def test_stacked_ships_are_tried_in_random_order_until_one_is_hit():
    stack = [vessel(name, "tanker", 10, 5) for name in ("First", "Second", "Third")]
    board = launched(*stack).rule(torpedoes.run_all, "3, 1, 1, 6, 6 1")
    assert [board[ship["name"]].afloat for ship in stack] == [False, True, True]


@pytest.mark.parametrize(
    ("name", "kind", "heading", "attack"),
    [
        ("U-1", "submarine", 0, 12),
        ("S-1", "destroyer", 90, 12),
        ("S-1", "s-boot", 0, 9),
        ("He 1", "aircraft", 0, 9),
    ],
)
def test_a_torpedos_attack(name, kind, heading, attack):
    assert launched(firer=vessel(name, kind, 10, 2, heading)).state.torpedoes[0].attack == attack


def test_a_submarine_has_four_bow_tubes_and_one_stern_tube_with_no_reloads_and_none_from_deep():
    board = Board(
        vessel("U-1", "submarine", 10, 10),
        vessel("A1", "tanker", 14, 10),
        vessel("B1", "tanker", 6, 10),
    )
    board.order("torpedo", vessel="U-1", direction="E", count=4).order(
        "torpedo", vessel="U-1", direction="W"
    )
    with pytest.raises(Refused, match="0 loaded tubes"):
        board.again("axis").order("torpedo", vessel="U-1", direction="E")
    with pytest.raises(Refused, match="too deep"):
        launched(firer=vessel("U-1", "submarine", 10, 2, 0, markers=2))


def test_she_dives_at_the_end_of_her_move_which_is_evading_and_then_one_level_an_activation():
    board = Board(vessel("U-1", "submarine", 10, 10)).order("move", vessel="U-1", dive=True)
    assert (board["U-1"].at, board["U-1"].markers, board["U-1"].evading) == ((13, 10), 1, True)
    with pytest.raises(Refused, match="may make 0"):
        board.again("axis").order("move", vessel="U-1", speed=1)
    levels = [
        board.again("axis").order(kind, vessel="U-1")["U-1"].markers
        for kind in ("dive", "dive", "dive", "rise")
    ]
    assert levels == [2, 3, 4, 3]


def test_a_damaged_boat_cannot_dive_and_by_option_diving_takes_her_out_of_the_game():
    with pytest.raises(Refused, match="damaged, and cannot dive"):
        Board(vessel("U-1", "submarine", 10, 10, speed=1, harm=Harm.DAMAGED)).order(
            "move", vessel="U-1", dive=True
        )
    board = Board(vessel("U-1", "submarine", 10, 10), options={"diving_leaves_the_game": True})
    assert board.order("move", vessel="U-1", dive=True)["U-1"].gone


def hunter(*others, cards=(), **more):
    return Board(vessel("Aubretia", "corvette", 10, 10, **more), *others, cards=cards, spotting=0)


def test_on_four_sonar_settles_a_card_as_a_decoy_or_a_boat_at_periscope_depth():
    def search(script, name):
        return hunter(cards=[under("A", 13, 10, name)]).order(
            "search", script, vessel="Aubretia", target="a"
        )

    assert search("3", "U-1").state.cards
    assert search("4", None).state.cards == ()
    assert search("4", "U-1")["U-1"].markers == 1


@pytest.mark.parametrize(
    ("x", "y", "more"), [(14, 10, {}), (8, 10, {}), (13, 10, {"knocked_out": ("ASDIC",)})]
)
def test_sonar_reaches_three_not_astern_and_needs_working_asdic(x, y, more):
    with pytest.raises(Refused, match="ASDIC"):
        hunter(cards=[under("A", x, y)], **more).order("search", vessel="Aubretia", target="A")


def test_sonar_takes_a_marker_from_a_boat_with_more_than_two_and_is_in_place_of_firing():
    board = hunter(vessel("U-1", "submarine", 12, 10, markers=3), vessel("S-1", "s-boot", 10, 11))
    assert board.order("search", "4", vessel="Aubretia", target="U-1")["U-1"].markers == 2
    with pytest.raises(Refused, match="no gun ready"):
        board.order("fire", vessel="Aubretia", target="S-1")
    with pytest.raises(Refused, match="more than two markers"):
        board.again().order("search", vessel="Aubretia", target="U-1")


@pytest.mark.parametrize(
    ("dice", "afloat", "markers", "broken"),
    [
        ("1", False, 1, False),
        ("1 2", True, 0, False),
        ("3", True, 2, True),
        ("1 1 4", True, 3, False),
    ],
)
def test_depth_charges_throw_a_die_for_each_marker_and_go_by_the_highest(
    dice, afloat, markers, broken
):
    board = hunter(vessel("U-1", "submarine", 11, 10, markers=len(dice.split())))
    boat = board.order("move", dice, vessel="Aubretia")["U-1"]
    assert (boat.afloat, boat.markers, boat.broken) == (afloat, markers, broken)


def test_depth_charges_are_dropped_on_leaving_her_square_if_wished_and_a_broken_crew_stays_deep():
    def boat(x, **more):
        return vessel("U-1", "submarine", x, 10, markers=2, **more)

    assert hunter(boat(13)).order("move", vessel="Aubretia").last.rules == []
    assert hunter(boat(11)).order("move", vessel="Aubretia", charges=False).last.rules == []
    with pytest.raises(Refused, match="out of the fight"):
        hunter(boat(11, broken=True)).again("axis").order("rise", vessel="U-1")


def test_a_boat_does_not_run_into_the_torpedo_that_she_has_just_fired():
    board = launched().order("done")
    assert board["U-1"].at == (10, 5)
    assert board.rule(torpedoes.run_all).state.torpedoes


def test_a_broken_crew_does_not_recover_when_the_boat_is_blown_to_the_surface():
    boat = hunter(vessel("U-1", "submarine", 11, 10, markers=2, broken=True)).order(
        "move", "2 2", vessel="Aubretia"
    )["U-1"]
    assert (boat.markers, boat.broken) == (0, True)
