from itertools import product

import pytest

from decklog.domain.boards.open_table import Point
from decklog.domain.schema import plain
from decklog.domain.systems.approaches.chart import centre
from decklog.domain.systems.approaches.model import Harm, Phase
from decklog.domain.systems.approaches.rules.movement import Move
from tests.approaches.board import APPROACHES, Board, under, vessel

WALKER = vessel("Walker", "destroyer", 10, 10)


def offers(board, name):
    """Her offers, and those that name no vessel, by their labels."""
    every = APPROACHES.offers(board.state, board.state.turn.side)
    return {o.label: o for o in every if getattr(o.order, "vessel", name) == name}


def form(board, name, label):
    fields = APPROACHES.order_form(board.state, board.state.turn.side, offers(board, name)[label])
    return {field.name: field for field in fields if field.name != "vessel"}


def test_a_destroyer_is_offered_what_she_can_do_now_and_never_a_dive():
    board = Board(WALKER, vessel("S-1", "s-boot", 10, 13), cards=[under("A", 12, 10)])
    assert list(offers(board, "Walker")) == [
        "Move",
        "Look out first",
        "Fire guns",
        "Fire torpedoes",
        "Search with ASDIC",
        "Finish this activation",
    ]
    assert list(form(board, "Walker", "Move")) == ["speed", "turn 1", "turn 2", "turn 3", "evade"]
    assert form(board, "Walker", "Fire guns")["gun"].choices == ["120mm 1", "120mm 2", "40mm"]
    assert form(board, "Walker", "Fire torpedoes")["count"].choices == [1, 2]


def test_a_move_gives_her_present_speed_and_heading_and_a_turn_in_words_for_each_square():
    board = Board(vessel("Ship", "trawler", 10, 10, speed=2))
    speed, first, second = form(board, "Ship", "Move").values()
    assert (speed.choices, speed.value, speed.now) == ([1, 2], 2, "2, heading E")
    assert (first.label, second.label) == ("In square 1", "In square 2")
    assert first.words == {-45: "45° to port", 0: "Straight on", 45: "45° to starboard"}


@pytest.mark.parametrize(("kind", "speed"), list(product(("sloop", "vosper"), (0, 1, 4))))
def test_every_turn_on_the_form_can_be_ordered(kind, speed):
    ship = vessel("Ship", kind, 10, 10, speed=speed)
    for turn in form(Board(ship), "Ship", "Move")["turn 1"].choices:
        board = Board(ship)
        values = Move("Ship").filled(board.state, "allies", {"turn 1": str(turn), "turn 5": "45"})
        assert board.order("move", vessel="Ship", **plain(values))["Ship"].heading == 90 + turn


@pytest.mark.parametrize(
    ("more", "fields", "deeper"),
    [
        ({}, ["speed", "turn 1", "turn 2", "turn 3", "evade", "dive"], False),
        ({"harm": Harm.DAMAGED, "speed": 1}, ["speed", "turn 1"], False),
        ({"markers": 1, "speed": 0}, ["turn 1"], True),
    ],
)
def test_only_a_sound_boat_on_the_surface_is_asked_whether_to_dive(more, fields, deeper):
    board = Board(vessel("U-1", "submarine", 10, 10, **more))
    assert list(form(board, "U-1", "Move")) == fields
    assert ("Go deeper" in offers(board, "U-1")) == deeper


@pytest.mark.parametrize(("markers", "fields"), [(1, ["ram", "charges"]), (2, ["charges"])])
def test_ramming_and_depth_charges_are_asked_about_when_there_is_a_boat_for_them(markers, fields):
    board = Board(WALKER, vessel("U-1", "submarine", 12, 10, markers=markers))
    assert list(form(board, "Walker", "Move"))[5:] == fields


@pytest.mark.parametrize(
    ("step", "labels"),
    [
        (Phase.SET_UP, ["Lay sea cards", "Hide under a card", "Begin the battle"]),
        (Phase.CARDS, ["Finish moving cards", "Move sea cards"]),
    ],
)
def test_the_sea_cards_orders_are_labelled_for_their_step(step, labels):
    cards = [under("A", 20, 10, "U-1"), under("B", 20, 12)]
    assert list(offers(Board(WALKER, cards=cards, side="axis", step=step), "U-1")) == labels


def test_a_click_means_a_move_with_no_turns_after_its_last_real_one():
    def clicked(x, y):
        at = centre(Point(x, y))
        return APPROACHES.map_input.pointed(Board(WALKER).state, "allies", "Walker", at).turns

    assert (clicked(13, 10), clicked(13, 12), clicked(13, 11)) == ((), (-45,), (0, -45))
