"""The turn as it is played with a mouse."""

import pytest

from decklog.domain.boards.hex_grid import Facing, Hex
from decklog.domain.kit.hex_chart import HexChart
from decklog.domain.scene import Unit
from decklog.domain.systems.ca.rules.gunnery import Fire
from decklog.domain.systems.ca.rules.movement import Move, Steer
from decklog.session.scenarios import ScenarioDraft
from tests.ca.action import CA, Action
from tests.console.visitor import Visitor
from tests.random_clicks import play_by_clicks, turn_in

MOUSE = CA.map_input


def centre(scenario, name):
    return HexChart(scenario.sea).centre(Hex.named(name))


def plotted(store, seat):
    """A night against the automaton, with the submarine plotted by clicking."""
    enemy = {"usn": "ijn", "ijn": "usn"}[seat]
    store.new("guadalcanal", "night", seed=1, settings={"automaton": enemy})
    player = Visitor(store, "night", seat)
    game = store.open("night", seat)
    player.click(centre(turn_in(game).view.game.state.scenario, "3020"))
    player.act("orders.confirm", {"turn": "5"})
    assert "fires from 3020 in turn 5" in player.text
    player.press("Finish plotting")
    return player, game


@pytest.mark.parametrize(("seat", "first"), [("ijn", []), ("usn", ["Continue"])])
def test_a_night_turn_with_nothing_to_do_takes_at_most_two_clicks(store, seat, first):
    player, game = plotted(store, seat)
    for label in (*first, "Steam on"):
        player.press(label)
    turn = turn_in(game).view.game.state.turn
    assert (turn.number, turn.phase) == (2, "gunnery" if seat == "ijn" else "PT boat")


def test_a_ship_moves_at_a_click_and_the_move_can_be_undone(store):
    player, game = plotted(store, "ijn")
    player.press("Move ships")
    turn = turn_in(game)
    state, ship = turn.view.game.state, turn.ready[0]
    at, facing = state.berths[ship].pose
    there = at.ahead(facing, state.berths[ship].speed)
    player.go(unit=ship)
    player.click(centre(state.scenario, str(there)))
    assert turn_in(game).view.game.state.berths[ship].at == there
    assert ship not in turn_in(game).ready
    player.act("orders.undo")
    assert ship in turn_in(game).ready


def test_a_click_just_beyond_her_reach_moves_her_and_one_on_the_sea_steers_them_all():
    state = Action("usn CA 1020 N", "ijn DD 4830 N").phase("usn", "movement").state
    clicks = [("USN CA", "1013"), ("USN CA", "1005"), ("", "2025")]
    meant = [MOUSE.pointed(state, "usn", unit, centre(state.scenario, at)) for unit, at in clicks]
    assert meant == [Move("USN CA", "1014"), None, Steer(Facing.SE)]


def test_a_ship_close_astern_of_her_leader_does_not_lose_her_move_to_a_click():
    action = Action("usn CA 1020 N", "usn DD 1019 N", "ijn DD 4830 N")
    state = action.phase("usn", "movement").state
    prompt = MOUSE.unit_prompt(state, "usn", "USN CA", list(CA.offers_for(state, "usn", "USN CA")))
    assert (prompt.text, prompt.others) == (
        "USN DD is dead ahead of USN CA, so move her first.",
        (),
    )
    assert MOUSE.pointed(state, "usn", "USN CA", centre(state.scenario, "1120")) is None


def test_only_ships_with_a_target_glow_and_one_button_aims_them_all():
    action = Action("usn CA 1010 N", "usn DD 4830 N", "ijn CL 1410 N", "ijn DD 1710 N")
    state = action.phase("usn", "gunnery").state
    assert MOUSE.ready(state, "usn") == ["USN CA"]
    assert MOUSE.prompt(state, "usn", []).main.orders == (Fire("USN CA", "IJN CL"),)
    assert MOUSE.ready(action.fire("USN CA", "IJN CL").state, "usn") == []


@pytest.mark.parametrize("seat", ["usn", "ijn"])
def test_the_set_up_screen_never_shows_the_enemy_at_night(seat):
    draft = ScenarioDraft.of("guadalcanal")
    own = [ship.name for ship in draft.scenario.ships if ship.side == seat]
    enemy = next(ship for ship in draft.scenario.ships if ship.side != seat)
    assert draft.movable(seat) == own
    for each in (draft, draft.placed(own[0], centre(draft.scenario, enemy.at))):
        game = each.seen_by(seat)
        assert [unit.name for unit in game.scene().units if isinstance(unit, Unit)] == own
        assert "Hex" not in dict(MOUSE.cards(game.state)[enemy.name])
        assert not game.state.last_seen


@pytest.mark.parametrize("scenario", ["guadalcanal", "komandorski"])
def test_all_that_is_offered_is_accepted(store, scenario):
    given = play_by_clicks(store.new(scenario, "game", seed=1, side="umpire"), 1, 60)
    assert given >= {"fire", "move", "speed", "done"}
