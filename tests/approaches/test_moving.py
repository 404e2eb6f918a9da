import pytest

from decklog import Refused
from decklog.domain.systems.approaches.model import Harm, Phase
from tests.approaches.board import Board, vessel

NO_KNOCK_OUTS = "1, 1, 1, 1, "


def sloop(*others, speed=3, **keys):
    return Board(vessel("Stork", "sloop", 10, 10, speed=speed), *others, **keys)


def test_she_moves_the_way_she_faces_for_her_whole_speed_turning_in_each_square_entered():
    stork = sloop().order("move", vessel="Stork", turns="-45,-45")["Stork"]
    assert (stork.wake, stork.at, stork.heading) == (((10, 10), (11, 10), (12, 11)), (12, 12), 0)
    assert sloop().order("done")["Stork"].at == (13, 10)


@pytest.mark.parametrize(
    ("kind", "allowed"),
    [("sloop", False), ("vosper", True), ("s-boot", True), ("elco", True), ("mas", True)],
)
def test_only_fast_boats_turn_90_degrees_or_change_speed_by_two(kind, allowed):
    for order in ({"turns": "90"}, {"speed": 1}):
        board = Board(vessel("Boat", kind, 10, 10))
        if allowed:
            assert board.order("move", vessel="Boat", **order)["Boat"].wake
        else:
            with pytest.raises(Refused):
                board.order("move", vessel="Boat", **order)


def test_a_ship_that_stays_put_may_turn_90_degrees():
    stork = sloop(speed=1).order("move", vessel="Stork", speed=0, turns="90")["Stork"]
    assert (stork.at, stork.heading) == ((10, 10), 180)


def test_at_speed_three_she_may_give_up_a_square_to_evade_until_her_next_activation():
    board = sloop().order("move", vessel="Stork", evade=True)
    assert (board["Stork"].at, board["Stork"].evading) == ((12, 10), True)
    assert not board.again().order("move", vessel="Stork")["Stork"].evading
    with pytest.raises(Refused, match="Evading needs speed 3"):
        sloop().order("move", vessel="Stork", speed=2, evade=True)


def test_she_fires_before_or_after_moving_but_not_both():
    enemy = vessel("S-1", "s-boot", 11, 13)
    first = sloop(enemy).order("fire", "1", vessel="Stork", target="S-1", gun="20mm")
    assert "Stork" in first.order("move", vessel="Stork").state.turn.acted
    second = (
        sloop(enemy)
        .order("move", vessel="Stork")
        .order("fire", "1", vessel="Stork", target="S-1", gun="20mm")
    )
    with pytest.raises(Refused, match="has moved"):
        second.order("move", vessel="Stork")


def test_a_square_holds_three_ships_on_the_same_or_opposite_headings_and_a_fourth_stops_short():
    ships = [
        vessel(f"No {n}", "freighter", 13, 10, heading) for n, heading in enumerate((90, 270, 90))
    ]
    assert sloop(*ships[:2]).order("move", vessel="Stork")["Stork"].at == (13, 10)
    assert sloop(*ships).order("move", vessel="Stork")["Stork"].at == (12, 10)


@pytest.mark.parametrize(
    ("kind", "harm"), [("tanker", "wrecked"), ("freighter", "wrecked"), ("vosper", "sinking")]
)
def test_a_rammer_is_damaged_and_the_rammed_is_wrecked_if_no_smaller_or_else_sinking(kind, harm):
    board = sloop(vessel("Other", kind, 12, 10, heading=45)).order(
        "move", NO_KNOCK_OUTS, vessel="Stork"
    )
    assert (board["Stork"].harm, board["Stork"].at, board["Other"].harm) == (
        "damaged",
        (12, 10),
        harm,
    )


@pytest.mark.parametrize(
    ("markers", "ram", "rammed"),
    [(0, False, True), (1, True, True), (1, False, False), (2, True, False)],
)
def test_a_submarine_can_be_rammed_on_the_surface_or_at_periscope_depth(markers, ram, rammed):
    board = sloop(vessel("U-1", "submarine", 13, 10, 0, markers=markers))
    assert (
        board.order("move", NO_KNOCK_OUTS * rammed, vessel="Stork", ram=ram)["U-1"].afloat != rammed
    )


def test_land_a_sinking_ship_and_the_edge_bring_her_up_short_and_an_aircraft_flies_over():
    wreck = vessel("Wreck", "tanker", 12, 10, harm=Harm.SINKING)
    for board in (sloop(wreck), sloop(land=[[12, 5, 14, 15]]), sloop(length=12)):
        assert (board.order("move", vessel="Stork")["Stork"].at, board["Stork"].speed) == (
            (11, 10),
            0,
        )
    flying = Board(vessel("He 115", "aircraft", 10, 10), wreck, land=[[11, 5, 11, 15]])
    assert flying.order("move", vessel="He 115")["He 115"].at == (13, 10)


def test_the_convoy_steers_round_a_wreck_and_gets_across_at_the_east_edge():
    wreck = vessel("Wreck", "tanker", 14, 10, harm=Harm.SINKING)
    board = Board(vessel("Ship", "freighter", 10, 10, speed=2), wreck, step=Phase.CONVOY)
    for _ in range(14):
        board.state = board.again().state.then(step=Phase.CONVOY)
        board.order("steam", "6, 1")
    assert (board["Ship"].gone, board["Ship"].harm) == (True, "sound")


def test_she_cannot_turn_across_a_ship_whose_square_she_shares():
    board = sloop(vessel("Other", "tanker", 13, 10)).order("move", vessel="Stork", turns="0,0,45")
    assert (board["Stork"].at, board["Stork"].heading) == ((13, 10), 90)
