from fractions import Fraction

import icepool
import pytest

import decklog
from decklog import Refused
from tests.portable.squadron import Action, ship


def duel(guns="2 x heavy", at="0508", **target):
    return Action(ship("Lion", "0505", guns), ship("König", at, **target))


def fire(action, script, choice=None, **fields):
    return action.order("fire", script, choice, **{"ship": "Lion", "target": "König"} | fields)


def needs(**shot):
    return 7 - 6 * decklog.odds("portable.hit", **shot).get("hit", 0)


@pytest.mark.parametrize(
    ("gun", "by_range"),
    [("light", [4, 5, 5, 6, 7]), ("medium", [4, 5, 5, 5, 5, 6, 7]), ("heavy", [4, *[5] * 6, 6, 7])],
)
def test_the_to_hit_table(gun, by_range):
    assert [needs(gun=gun, distance=n + 1) for n in range(len(by_range))] == by_range


def test_the_modifiers():
    assert needs(gun="heavy", distance=1, same_target=True) == 3
    guns = ("light", "medium", "heavy")
    assert [needs(gun=gun, distance=2, destroyer=True) for gun in guns] == [5, 6, 6]


def test_a_shot_that_needs_seven_throws_nothing_but_counts_as_fire():
    action = fire(duel("2 x medium", "0511", **{"class": "DD"}), "")
    assert fire(action.next_turn(), "6, 4")["König"].flotation == 11


def test_the_same_target_adds_one_once_and_only_to_that_battery():
    action = fire(duel("2 x heavy, 2 x medium"), "4", battery="heavy").next_turn()
    fire(action, "4, 1, 4")
    assert action.last.rules == ["portable.hit", "portable.damage", "portable.hit"]
    action.next_turn().order("again", "3, 3")
    with pytest.raises(Refused, match="No battery"):
        action.next_turn().next_turn().order("again")


@pytest.mark.parametrize(
    ("gun", "armour", "bonus", "faces_that_hurt"),
    [("heavy", "medium", 0, 4), ("light", "heavy", 0, 1), ("light", "heavy", -1, 0)],
)
def test_the_published_checks(gun, armour, bonus, faces_that_hurt):
    odds = decklog.odds("portable.damage", gun=gun, armour=armour, bonus=bonus, flotation=9)
    assert 1 - odds["0"] == Fraction(faces_that_hurt, 6)


@pytest.mark.parametrize("bonus", range(-3, 4))
def test_damage_agrees_with_icepool(bonus):
    def points(face):
        return 0 if face + bonus < 4 else 2 + icepool.Again if face == 6 else 1

    die = icepool.Die([points(face) for face in range(1, 7)], again_depth=6).clip(0, 9)
    odds = decklog.odds("portable.damage", gun="medium", armour="medium", bonus=bonus, flotation=9)
    assert odds == {str(lost): die.probability(lost) for lost in die.outcomes()}


def test_a_natural_six_is_two_points_and_another_die():
    assert fire(duel(), "5, 6, 6, 5", "flotation")["König"].flotation == 7


def test_a_modified_six_is_only_one_point_unless_the_option_is_on():
    assert fire(duel(), "5, 5")["König"].flotation == 11
    ships = ship("Lion", "0505"), ship("König", "0508")
    action = Action(*ships, options={"modified_score": True})
    assert fire(action, "5, 5, 1", "flotation")["König"].flotation == 10


def test_throwing_stops_when_she_sinks():
    action = fire(duel("4 x heavy, 2 x light", flotation=2), "5 6, 6", "flotation")
    assert action["König"].flotation == 0


def test_a_swap_replaces_both_points_and_the_extra_die_is_still_thrown():
    hit = fire(duel(), "5, 6, 4", "speed")["König"]
    assert (hit.speed, hit.flotation) == (3, 11)


def test_gun_dice_go_in_rotation_from_the_heaviest_and_it_is_remembered():
    action = Action(ship("Lion", "0505"), ship("König", "0508", "4 x 4, 2 x 6, 6 x 12"))

    def dice():
        return [battery.dice for battery in action["König"].batteries]

    fire(action, "5, 6, 6, 1", "gun")
    assert dice() == [2, 0, 2]
    fire(action.next_turn(), "5, 6, 6, 6, 1", "gun")
    assert dice() == [1, 0, 0]


def test_she_gives_up_only_what_she_has():
    action = Action(ship("Lion", "0505"), ship("König", "0508", "", speed=1))
    fire(action, "5, 6, 6, 1", "always speed")
    assert action.last.options == ("flotation", "speed", "always flotation", "always speed")
    assert (action["König"].speed, action["König"].flotation) == (0, 10)


def test_as_an_option_a_die_chooses():
    action = Action(ship("Lion", "0505"), ship("König", "0508"), options={"die_chooses": True})
    hit = fire(action, "5, 6, 2, 6, 3, 6, 5, 6, 4, 1")["König"]
    assert (hit.flotation, hit.batteries[0].dice, hit.speed) == (8, 0, 3)


def test_fire_is_simultaneous():
    action = duel(flotation=1)
    fire(action, "5, 4").order("done")
    action.order("fire", "5, 4", ship="König", target="Lion").order("done")
    assert (action["Lion"].flotation, action.state.outcome) == (11, "british")


def test_a_gun_die_lost_in_this_turn_still_fires_in_it():
    action = fire(duel(), "5, 6, 1", "gun").order("done")
    assert action.order("fire", "1", ship="König", target="Lion").last.rules == ["portable.hit"]
    assert [salvo.ship for salvo in action.next_turn().state.turn.ready] == ["Lion"]


def test_ships_and_land_block_fire():
    with pytest.raises(Refused, match="the line to 0508 passes through 0507"):
        fire(Action(ship("Lion", "0505"), ship("Tiger", "0507"), ship("König", "0508")), "")
    ships = ship("Lion", "0505"), ship("Tiger", "0604"), ship("König", "0705")
    with pytest.raises(Refused, match="the line to 0705 runs between 0604 and 0605"):
        fire(Action(*ships, sea={"land": ["0605"]}), "")
    fire(Action(*ships), "1")


def test_a_battery_has_one_target_a_turn_within_its_range():
    action = duel("2 x 13.5, 2 x 4", "0510")
    with pytest.raises(Refused, match="König is 5 hexes from Lion, whose 4-inch guns reach 4"):
        fire(action, "", battery="4")
    with pytest.raises(Refused, match=r"no 13\.5-inch guns left to fire in this turn"):
        fire(fire(action, "1"), "", battery="13.5")


def test_one_torpedo_attack_at_plus_two_whatever_the_armour():
    action = Action(ship("Lion", "0505", tubes=5), ship("König", "0508", armour="heavy"))
    action.order("torpedo", "6 6 5, 2, 1", ship="Lion", target="König")
    assert action["König"].flotation == 11
    with pytest.raises(Refused, match="no torpedoes left"):
        action.next_turn().order("torpedo", ship="Lion", target="König")


def test_the_salvo_waits_for_the_other_seat_through_a_restart(store):
    british = store.new("dogger-bank", "db", dice="table", side="british")
    british.order("fire", ship="Lion", target="Blücher")
    british.answer(6, 6, 1, 1)
    assert british.answer(6).waiting.side == "german"
    with pytest.raises(Refused, match="must come from german"):
        british.answer("gun")
    store.close()
    german, british = store.open("db", "german"), store.open("db", "british")
    assert german.answer("always speed").waiting.side == "british"
    for face in (6, 1, 1):
        british.answer(face)
    assert (british.waiting, british.at().state["ships"]["Blücher"]["speed"]) == (None, 2)
    assert british.verify().ok


def test_a_standing_choice_is_made_and_taken_back():
    action = duel().order("done").order("standing", lose="speed").next_turn()
    assert fire(action, "5, 6, 1")["König"].speed == 3
    action.order("done").order("standing", lose="ask", ship="könig").next_turn()
    assert fire(action, "5, 6, 1", "flotation")["König"].flotation == 10
