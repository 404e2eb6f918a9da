from fractions import Fraction

import pytest

from decklog import Refused
from decklog.domain.systems.convoy.model import Damage, Phase
from tests.convoy.sea import Sea, merchant, ship


@pytest.fixture
def sea():
    convoy = [
        ship("Kent", "heavy-cruiser", knots=24),
        ship("Onslow", "destroyer", y=9_000),
        ship("Furious", "carrier", y=8_000),
        merchant(y=7_000),
    ]
    return Sea.action(convoy, phase=Phase.MOVEMENT)


def test_each_hit_shuffles_52_cards_and_follow_up_cards_come_from_the_rest(sea):
    sea.hit("Kent", "AC, 2C, 3H")
    assert sea.last.packs == [52, 51, 50]
    assert set(sea.last.rules) == {"convoy.damage"}
    with pytest.raises(ValueError, match="needs a card that is in the pack"):
        sea.hit("Kent", "KH, KH")


@pytest.mark.parametrize(
    ("card", "count"),
    [("2D", 2), ("9D", 9), ("10D", 10), ("JD", 1), ("QD", 1), ("KD", 1), ("AD", 1)],
)
def test_a_count_is_the_pips_with_aces_and_pictures_as_one(sea, card, count):
    sea.hit("Kent", f"KC, {card}")
    assert sea.sheet("Escorts")["Kent"]["Sinks in"].split()[0] == str(count)


@pytest.mark.parametrize("card", ["2C", "3D", "4H", "5S"])
def test_two_to_five_destroy_a_turret(sea, card):
    assert sea.hit("Kent", card).damage == Damage(turrets=1)


def test_with_no_turret_left_a_turret_hit_is_a_queen(sea):
    kent = sea.hit("Kent", "2C", "2C", "2C", "2C", "5C, 9H")
    assert (kent.turrets_left, kent.damage.fire) == (0, "major")


def test_a_six_destroys_a_destroyers_tubes_on_both_sides(sea):
    assert not sea.hit("Onslow", "6C").has_tubes
    chart = sea.sheet("Escorts")["Onslow"]
    assert (chart["Port tubes"], chart["Starboard tubes"]) == ("destroyed", "destroyed")


def test_a_six_puts_a_carriers_flight_deck_out(sea):
    assert sea.hit("Furious", "6C").damage == Damage(flight_deck=True)


def test_a_six_on_any_other_warship_has_no_effect(sea):
    kent = sea.hit("Kent", "6C")
    assert (kent.damage, kent.best_knots, kent.working_turrets) == (Damage(superstructure=1), 24, 4)


def test_a_seven_means_half_speed_a_straight_course_and_no_guns_for_a_count_of_moves(sea):
    sea.hit("Kent", "7C, 2D")
    for _ in range(2):
        sea.tick()
        assert (sea["Kent"].best_knots, sea["Kent"].working_turrets) == (12, 0)
        with pytest.raises(Refused, match="conning tower is out"):
            sea.order("steer", ship="Kent", turn=15)
    sea.tick()
    assert (sea["Kent"].best_knots, sea["Kent"].working_turrets, sea["Kent"].forced_turn) == (
        24,
        4,
        None,
    )


def test_each_hull_hit_takes_a_quarter_of_her_original_speed_and_the_fourth_stops_her(sea):
    assert [sea.hit("Kent", card).best_knots for card in ("8C", "9D", "8H", "9S")] == [18, 12, 6, 0]
    assert sea["Kent"].afloat


def test_fifth_hull_hit_sinks_her(sea):
    assert sea.hit("Kent", *["8C"] * 5).fate == "sunk"


def test_a_ten_makes_her_hold_her_course(sea):
    sea.hit("Maidan", "10C")
    with pytest.raises(Refused, match="rudder is jammed"):
        sea.order("steer", ship="Maidan", turn=15)
    assert sea.order("move")["Maidan"].heading == 90


def test_a_ten_keeps_her_circling_if_she_was_turning(sea):
    sea.order("steer", ship="Kent", turn=30).hit("Kent", "10C")
    assert [sea.turn_to(Phase.MOVEMENT).order("move")["Kent"].heading for _ in range(2)] == [
        150,
        180,
    ]


def test_a_jammed_rudder_overrides_the_conning_towers_straight_course(sea):
    sea.order("steer", ship="Kent", turn=-30).hit("Kent", "7C, 9D", "10C")
    assert sea.turn_to(Phase.MOVEMENT).order("move")["Kent"].heading == 30


def test_a_jack_stops_her_for_a_count_of_moves_and_then_halves_her_speed_for_good(sea):
    sea.hit("Kent", "JC, 2D")
    assert [sea.tick()["Kent"].best_knots for _ in range(5)] == [0, 0, 12, 12, 12]


@pytest.mark.parametrize("card", ["2C", "AS"])
def test_a_queen_then_black_is_a_fire_that_is_out_at_once(sea, card):
    assert sea.hit("Kent", f"QH, {card}").damage == Damage()


def test_a_queen_then_a_diamond_is_a_controllable_fire_with_no_penalty(sea):
    kent = sea.hit("Kent", "QC, 4D")
    assert (kent.damage.fire, kent.best_knots, kent.working_turrets) == ("controllable", 24, 4)


def test_a_queen_then_a_heart_is_a_major_fire_with_no_guns_and_half_speed(sea):
    kent = sea.hit("Kent", "QC, 4H")
    assert (kent.damage.fire, kent.best_knots, kent.working_turrets) == ("major", 12, 0)


def test_a_king_stops_her_still_firing_and_sinks_her_after_a_count_of_moves(sea):
    kent = sea.hit("Kent", "KC, 2D")
    assert (kent.best_knots, kent.working_turrets) == (0, 4)
    assert [sea.tick()["Kent"].fate for _ in range(3)] == ["afloat", "afloat", "sunk"]


@pytest.mark.parametrize(
    ("cards", "fate"),
    [("2H, 3D", "blown-up"), ("2H, 3H", "blown-up"), ("2H, 3S", "afloat"), ("2C, 3D", "afloat")],
)
def test_an_ace_blows_her_up_if_two_cards_are_both_red(sea, cards, fate):
    assert sea.hit("Kent", f"AS, {cards}").fate == fate


@pytest.mark.parametrize("rank", range(2, 10))
def test_a_merchantman_treats_two_to_seven_as_hull_hits_too(sea, rank):
    assert sea.hit("Maidan", f"{rank}C").damage == Damage(hull=1)


@pytest.mark.parametrize("counts", [("2D", "6D"), ("6D", "2D")])
@pytest.mark.parametrize(
    ("card", "box", "kept"),
    [
        ("7C", "Conning tower", "6 moves"),
        ("JC", "Stopped", "6 moves"),
        ("KC", "Sinks in", "2 moves"),
    ],
)
def test_a_repeated_seven_or_jack_keeps_the_longer_clock_and_a_king_the_shorter(
    sea, counts, card, box, kept
):
    sea.hit("Kent", *(f"{card}, {count}" for count in counts))
    assert sea.sheet("Escorts")["Kent"][box] == kept


def test_half_speed_is_applied_once_after_hull_losses(sea):
    sea.hit("Kent", "JC, AD")
    sea.tick("", "")
    assert sea.hit("Kent", "8C", "7C, 5D", "QC, 2H").best_knots == Fraction(24 * 3, 4 * 2)


def test_a_scenario_may_amend_the_damage_table():
    assert Sea.action(damage={"k": "hull"}).hit("Maidan", "KC").damage == Damage(hull=1)
