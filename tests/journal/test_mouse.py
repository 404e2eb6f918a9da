from random import Random

import pytest

from decklog.domain.boards.open_table import Point
from decklog.domain.systems.journal.rules import MoveCounter, PlaceCounter
from decklog.session.undo import undoable
from tests.console.visitor import Visitor
from tests.mouse import boxes, choices, give, play_at_random, press, turn_of

C4 = Point(350, 550)


@pytest.fixture
def red(store):
    campaign = store.new("journal", "club", settings={"sides": ["red", "blue"]}, side="red")
    give(campaign, PlaceCounter("Counter 1", "A1"), PlaceCounter("Counter 2", "F4"))
    return campaign


def counters(campaign):
    return {counter.name: counter for counter in turn_of(campaign).view.game.state.counters}


def test_the_name_that_a_click_suggests_is_free_after_a_counter_has_gone(store, red):
    press(red, "Take off the map", "Counter 1")
    visitor = Visitor(store, "club", "red")
    visitor.click(C4)
    visitor.act("orders.confirm", {"counter": visitor.page.select_one("[name=counter]")["value"]})
    assert counters(red)["Counter 1"].at == "C4"


def test_a_click_on_a_counter_in_another_square_is_a_move_there(red):
    move = turn_of(red).pointed_at("Counter 1", "Counter 2")
    assert move == MoveCounter("Counter 1", "F4")
    give(red, move)
    assert undoable(red._session) == "move Counter 1"
    assert turn_of(red).pointed_at("Counter 1", "Counter 2") is None


def test_a_side_hides_its_own_counter_with_what_is_written_on_it(store, red):
    blue = store.open("club", "blue")
    press(red, "Write on it", "Counter 1", {"text": "shaken"})
    assert boxes(red, choices(red, "Counter 1")["Write on it"]) == {"text": "shaken"}
    assert "Hide" not in choices(blue, "Counter 1")
    before = counters(red)["Counter 1"]
    press(red, "Hide", "Counter 1")
    assert counters(red)["Counter 1"] == before.but(hidden=True)
    assert list(counters(blue)) == ["Counter 2"]
    press(red, "Reveal", "Counter 1")
    assert counters(blue)["Counter 1"] == before


def test_the_referee_accepts_all_that_is_offered(store, red):
    kinds = play_at_random(store.open("club", "umpire"), Random(0), 60)
    assert kinds == {"place", "move", "mark", "remove", "reveal", "turn"}
