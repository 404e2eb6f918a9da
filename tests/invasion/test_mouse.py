from random import Random

import pytest

from decklog import BadInput, Refused
from decklog.domain.systems.invasion.rules.columns import March
from decklog.domain.systems.invasion.rules.fleet import Sail
from decklog.session.scenarios import ScenarioDraft
from decklog.session.undo import undoable
from tests.console.visitor import Visitor
from tests.mouse import boxes, choices, give, play_at_random, press, turn_of


def state_of(campaign):
    return turn_of(campaign).view.game.state


@pytest.fixture
def invader(store):
    campaign = store.new("hastings", "1066", seed=1, side="invader")
    press(campaign, "Declare war")
    return campaign


def land(invader, beach="Pevensey"):
    press(invader, "Embark everyone")
    give(invader, Sail(beach))
    give(invader, *turn_of(invader).prompt().main.orders)


def test_troops_to_embark_are_number_boxes_that_start_with_the_whole_garrison(invader):
    some = choices(invader, "Rouen")["Embark some"]
    assert boxes(invader, some) == {"troops heavy-cavalry": "20", "troops heavy-infantry": "30"}
    for bad in ("21", "-1", "2.5", "9" * 5_000):
        with pytest.raises(BadInput, match="heavy cavalry must be a whole number from 0 to 20"):
            press(invader, "Embark some", "Rouen", {"troops heavy-cavalry": bad})
    press(invader, "Embark some", "Rouen", {"troops heavy-cavalry": "5"})
    assert state_of(invader).now.at_sea == {"heavy-cavalry": 5, "heavy-infantry": 30}


def test_a_beach_is_chosen_by_clicking_it_or_its_garrison(invader):
    press(invader, "Embark everyone")
    turn, state = turn_of(invader), state_of(invader)
    assert turn.pointed("", state.at("Pevensey").at.moved(200, 300)) == Sail("Pevensey")
    assert turn.pointed("", state.capital.at) is None
    assert turn.pointed_at("", "Dover") == Sail("Dover")
    assert "opposed by Dover (20 men)" in turn.outlook(Sail("Dover")).text


def test_the_invader_is_told_that_his_route_is_public_and_marches_on_a_garrison(invader):
    land(invader)
    turn = turn_of(invader)
    assert "The defender will see" in turn.prompt().text
    assert "The defender will see" in turn.unit_prompt("Army").text
    march = turn.pointed_at("Army", "London")
    outlook = turn.outlook(march)
    assert outlook.text.startswith("Army is to march to London by Lewes: 59.2 miles, in 6 days.")
    assert outlook.marks[0].points[-1] == state_of(invader).capital.at
    give(invader, march)
    assert (undoable(invader._session), turn_of(invader).ready) == ("march Army to London", [])


def test_changing_a_march_keeps_whatever_is_not_touched(invader):
    land(invader)
    give(invader, March("Army", "London", ("Battle",), wait=2))
    before = state_of(invader)["invader", "Army"]
    press(invader, "Change the march", "Army", {"forced": True})
    assert state_of(invader)["invader", "Army"] == before.but(forced=True)


def test_the_defender_marches_to_a_friendly_garrison_and_may_undo_a_sealed_order(store, invader):
    land(invader)
    defender = store.open("1066", "defender")
    press(invader, "Finish giving routes")
    press(defender, "Finish giving routes")
    if "End the meeting" in choices(invader):
        press(invader, "End the meeting")
    assert turn_of(defender).pointed_at("York", "London") == March("York", "London")
    give(defender, March("York", "London"))
    assert undoable(defender._session) == "march York to London"


def test_the_main_button_agrees_to_the_other_sides_way_of_fighting(store, invader):
    land(invader, "Dover")
    press(invader, "Play out the landing")
    assert Visitor(store, "1066", "invader").words(".prompt .main") == ["Pass to Defender"]
    defender = store.open("1066", "defender")
    give(defender, *turn_of(defender).prompt().main.orders)
    assert turn_of(defender).view.game.current.system.name == "landing"


def test_survivors_are_number_boxes_that_keep_what_was_reported(store, invader):
    land(invader, "Dover")
    defender = store.open("1066", "defender")
    press(defender, "Report survivors", typed={"troops heavy-infantry": "3", "winner": "invader"})
    assert boxes(defender, choices(defender)["Change my survivors"]) == {
        "winner": "invader",
        "troops heavy-infantry": "3",
        "troops missile-infantry": "10",
    }
    press(invader, "Report survivors")
    assert state_of(invader).now.lost["defender"] == {"heavy-infantry": 7}


def test_garrisons_are_set_out_in_their_own_sides_towns_and_leave_their_citadels():
    draft = ScenarioDraft.of("hastings")
    at = {town: draft.game.state.at(town).at for town in draft.scenario.map.towns()}
    before = {each.town: each for each in draft.scenario.garrisons}
    moved = draft.placed("York", at["Oxford"]).placed("Caen", at["Rouen"])
    after = {each.town: each for each in moved.scenario.garrisons}
    assert (after["Oxford"].troops, after["Oxford"].citadel) == (before["York"].troops, False)
    assert after["York"] == before["York"].but(troops="none")
    assert (after["Rouen"].troops, after["Caen"].troops) == (
        before["Caen"].troops,
        before["Rouen"].troops,
    )
    assert "York" not in moved.movable("defender")
    for unit, town in (("Caen", "Oxford"), ("Caen", "London"), ("York", "Rouen")):
        with pytest.raises(Refused, match=f"{town} is not one of the"):
            draft.placed(unit, at[town])


def test_the_referee_accepts_all_that_is_offered(store):
    kinds = set()
    for seed in range(2):
        umpire = store.new("hastings", f"game {seed}", seed=seed, side="umpire")
        kinds |= play_at_random(umpire, Random(seed), 35)
    assert kinds >= {"declare", "embark", "sail", "land", "march", "split", "ready", "meet"}
