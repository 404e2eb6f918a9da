import pytest

from decklog.domain.systems.convoy.model import Damage, Phase
from tests.convoy.sea import Sea, merchant

CONTROLLABLE, MAJOR = "QC, 2D", "QC, 2H"


def after(*hits, **keys):
    sea = Sea.action([merchant(), merchant("Puck", 5_000)], **keys)
    sea.hit("Maidan", *hits)
    return sea


def broken_off(sea, script=""):
    return sea.turn_to(Phase.MOVEMENT, "axis").order("break-off", script)["Maidan"]


@pytest.mark.parametrize("fire", [CONTROLLABLE, MAJOR])
@pytest.mark.parametrize("black", ["2C", "KS"])
def test_a_fire_draws_on_the_next_move_from_a_fresh_shuffle_and_black_puts_it_out(fire, black):
    sea = after(fire).tick("", black)
    assert sea["Maidan"].damage == Damage()
    assert (sea.last.rules, sea.last.packs) == (["convoy.fire"], [52])


def test_after_a_diamond_it_burns_on_without_penalty_and_draws_each_move():
    maidan = after(CONTROLLABLE).tick("", *["3D"] * 8)["Maidan"]
    assert (maidan.damage.fire, maidan.best_knots) == ("controllable", 12)


def test_a_heart_makes_it_major_with_five_moves_to_run():
    sea = after(CONTROLLABLE).tick("", "3D", "3H")
    assert sea["Maidan"].damage.fire == "major"
    assert sea.tick(*["3D"] * 4)["Maidan"].afloat
    assert sea.tick("3D")["Maidan"].fate == "blown-up"


@pytest.mark.parametrize(("fifth", "fate"), [("3H", "blown-up"), ("3S", "afloat")])
def test_she_blows_up_if_a_major_fire_still_burns_after_five_moves(fifth, fate):
    assert after(MAJOR).tick("", "3H", "3D", "3H", "3D", fifth)["Maidan"].fate == fate


@pytest.mark.parametrize("another", [MAJOR, CONTROLLABLE, "QC, 2S"])
def test_only_the_worst_fire_counts_and_a_new_one_never_resets_the_clock(another):
    sea = after(MAJOR).tick("", "3D", "3D")
    assert sea.hit("Maidan", another).damage.fire == "major"
    assert sea.tick("3D", "3D", "3D")["Maidan"].fate == "blown-up"


def test_when_an_action_ends_fires_are_played_out():
    assert broken_off(after(MAJOR), "3D, 3C").damage == Damage()
    assert broken_off(after(MAJOR), "3D," * 5).fate == "blown-up"


def test_when_an_action_ends_sinking_clocks_are_played_out():
    assert broken_off(after("KC, 10D")).fate == "sunk"


def test_when_an_action_ends_stops_expire_and_rudders_are_freed():
    assert broken_off(after("JC, 10D", "10C")).damage == Damage(engines=True)


@pytest.mark.parametrize(("hits", "fate"), [(3, "afloat"), (4, "abandoned")])
def test_when_an_action_ends_a_ship_with_four_hull_hits_is_abandoned(hits, fate):
    assert broken_off(after(*["8C"] * hits)).fate == fate


def test_the_last_move_does_not_draw_twice_for_one_fire():
    sea = after(MAJOR, house={"moves": 2}).tick()
    assert sea.order("fire", "3D," * 5)["Maidan"].fate == "blown-up"
