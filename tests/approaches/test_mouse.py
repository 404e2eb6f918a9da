"""The turn as it is played with a mouse."""

from itertools import product

import pytest

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import Unit
from decklog.domain.systems.approaches import chart
from decklog.domain.systems.approaches.rules import movement
from decklog.domain.systems.approaches.rules.movement import Move, Waters
from decklog.domain.systems.approaches.rules.submarines import Search
from decklog.domain.systems.approaches.rules.torpedoes import Launch
from decklog.domain.systems.approaches.rules.turns import Done
from decklog.session.scenarios import ScenarioDraft
from decklog.session.turn import choices_in
from tests.approaches.board import APPROACHES, Board, under, vessel
from tests.console.visitor import Visitor
from tests.random_clicks import play_by_clicks, turn_in

MOUSE = APPROACHES.map_input
WALKER = vessel("Walker", "destroyer", 10, 10)


def square(x, y):
    return chart.centre(Point(x, y))


def labels(board, name):
    side = board.state.turn.side
    offers = list(APPROACHES.offers_for(board.state, side, name))
    return [each.label for each in choices_in(MOUSE.unit_prompt(board.state, side, name, offers))]


def test_cards_are_laid_hidden_under_and_moved_by_clicking(store):
    game = store.new("e-boat-alley", "game", seed=1, settings={"automaton": "allies"}, side="axis")
    player = Visitor(store, "game", "axis")

    def state():
        return turn_in(game).view.game.state

    for x in (20, 22, 24):
        player.click(square(x, 12))
    player.act("orders.undo")
    assert [card.at for card in state().cards] == [(20, 12), (22, 12)]
    player.press("Lay the rest for me")
    assert len(state().cards) == 16
    player.click(square(22, 12), "Card B")
    player.click(square(20, 12), "Card A")
    assert [hidden.card for hidden in state().hidden] == ["B", "A"]
    player.press("Begin the battle")
    player.click(square(20, 12), "Card A")
    player.click(square(19, 13))
    assert state().card("A").at == (19, 13)
    assert "Card A" not in turn_in(game).ready
    player.press("Finish moving cards")
    player.click(square(22, 12), "Card B")
    assert "Set speed and course" in player.labels


def test_only_a_submarine_is_offered_a_dive():
    assert labels(Board(WALKER), "Walker") == [
        "Straight on",
        "Set speed and course",
        "Look out first",
    ]
    assert "Dive" in labels(Board(vessel("U-1", "submarine", 10, 10)), "U-1")


@pytest.mark.parametrize("kind", ["sloop", "vosper"])
def test_her_reach_is_every_square_that_a_safe_move_ends_on_and_never_land(kind):
    others = vessel("Across", "trawler", 11, 9, 0), vessel("Ahead", "trawler", 12, 11, 45)
    board = Board(vessel("Ship", kind, 10, 10, speed=2), *others, land=[[12, 10, 14, 10]])
    ship, waters = board["Ship"], Waters(board["Ship"], board.state)
    most = movement.sharpest_turn(ship, 1, board.state)
    ways = (
        waters.passage(Move("Ship", speed, turns))
        for speed in movement.speeds(ship, board.state)
        for turns in product(range(-most, most + 1, 45), repeat=speed)
    )
    moves = waters.safe_moves()
    assert set(moves) == {way.vessel.at for way in ways if not (way.rams or way.stopped_short)}
    assert all(waters.passage(move).vessel.at == at for at, move in moves.items())
    assert not any(map(board.state.is_land, moves))


def test_a_click_on_a_card_searches_it_and_one_on_a_submerged_boat_runs_over_her():
    boat = vessel("U-1", "submarine", 12, 10, markers=1)
    state = Board(WALKER, boat, cards=[under("A", 12, 12), under("B", 20, 12)]).state
    assert MOUSE.pointed_at(state, "allies", "Walker", "Card A") == Search("Walker", "A")
    assert MOUSE.pointed_at(state, "allies", "Walker", "Card B") is None
    run = MOUSE.pointed_at(state, "allies", "Walker", "U-1")
    assert "drops depth charges on U-1" in run.outlook(state, "allies").text


def test_torpedoes_are_aimed_by_clicking_a_ring_or_a_ship():
    boat = vessel("U-1", "submarine", 10, 10, markers=1)
    state = Board(boat, vessel("Prey", "tanker", 13, 10, 0)).state
    assert MOUSE.pointed(state, "axis", "U-1", square(18, 18)) == Launch("U-1", "NE")
    launch = MOUSE.pointed_at(state, "axis", "U-1", "Prey")
    assert launch == Launch("U-1", "E")
    assert "Prey (a hit on 4+)" in launch.outlook(state, "axis").text


def test_a_collision_and_the_showing_of_a_hidden_boat_are_asked_about_first():
    across = vessel("Across", "freighter", 12, 10, 0)
    state = Board(WALKER, across, cards=[under("A", 20, 12, "U-1")]).state
    assert "Walker will run into Across" in Move("Walker").warning(state, "allies")
    assert "Walker will run into Across" in Done(all=True).warning(state, "allies")
    assert not Move("Walker", turns=(45,)).warning(state, "allies")
    assert "shows U-1 to the enemy" in Move("U-1").warning(state, "axis")


def test_a_card_says_what_is_under_it_only_to_a_side_that_knows():
    state = Board(WALKER, cards=[under("A", 20, 12, "U-1")]).state
    assert dict(MOUSE.cards(state)["Card A"])["Under it"] == "U-1, submerged"
    assert "U-1" not in str(MOUSE.cards(state.but(hidden=())))


@pytest.mark.parametrize("seat", ["allies", "axis", "umpire"])
def test_the_set_up_screen_shows_no_attacker_and_sets_out_only_the_convoy(seat):
    draft = ScenarioDraft.of("e-boat-alley").placed("Puffin", square(3, 21))
    convoy = [each.name for each in draft.scenario.vessels if each.side == "allies"]
    game = draft.seen_by(seat)
    assert [unit.name for unit in game.scene().units if isinstance(unit, Unit)] == convoy
    assert draft.movable(seat) == ([] if seat == "axis" else convoy)
    assert game.state["Puffin"].at == (3, 20)


@pytest.mark.parametrize("scenario", ["western-approaches", "e-boat-alley"])
def test_all_that_is_offered_is_accepted(store, scenario):
    game = store.new(scenario, "game", seed=1, settings={"cards": 4}, side="umpire")
    assert play_by_clicks(game, 1, 60) >= {"lay", "hide", "drift", "move", "done"}
