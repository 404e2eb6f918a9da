"""The Portable Naval Wargame as it is played with a mouse."""

from random import Random

import pytest

from decklog.domain.boards.hex_grid import Hex
from decklog.domain.kit.hex_chart import HexChart
from decklog.domain.map_input import Button, choices_in
from decklog.domain.scene import Spot
from decklog.domain.schema import plain
from decklog.domain.systems.portable.rules.turns import Done
from decklog.session.session import session_of
from decklog.session.turn import Turn
from tests.console.visitor import Visitor
from tests.portable.squadron import PORTABLE, Action, ship

MOUSE = PORTABLE.map_input


def turn(game):
    return Turn(session_of(game), game.head)


def coronel(store, **settings):
    store.new("coronel", "game", seed=3, settings={"automaton": "german"} | settings)
    return store.open("game", "british"), Visitor(store, "game", "british")


def centre(state, name):
    return HexChart(state.scenario.sea).centre(Hex.named(name))


def test_reach_has_no_land_no_other_ship_and_nothing_off_the_map():
    ships = ship("Lion", "0202", facing="SE"), ship("Tiger", "0303"), ship("Kaiser", "1010")
    action = Action(*ships, sea={"land": ["0302"]}).moving().changed("Lion", flotation=1)
    state = action.state
    offers = list(PORTABLE.offers_for(state, "british", "Lion"))
    prompt = MOUSE.unit_prompt(state, "british", "Lion", offers)
    ends = sorted(Hex.named(to) for to in offers[0].choices["to"] if to != "off")
    assert prompt.marks[0] == HexChart(state.scenario.sea).reach(ends)
    assert set() < set(ends) <= state.scenario.sea.water - {Hex(3, 3)}
    [leave] = [each for each in prompt.others if each.label == "Leave the map"]
    assert "cannot come back" in leave.orders[0].warning(state, "british")


def test_a_click_means_the_nearest_hex_in_reach_and_a_far_one_means_nothing():
    state = Action(ship("Lion", "1010"), ship("Kaiser", "2020")).moving().state
    orders = [MOUSE.pointed(state, "british", "Lion", centre(state, h)) for h in ("1005", "1002")]
    assert (orders[0].to, orders[1]) == ("1006", None)


def test_a_dot_gives_a_facing_at_once_with_undo(store):
    game, visitor = coronel(store)
    visitor.press("Finish firing")
    state = turn(game).view.game.state
    visitor.click(centre(state, "0707"), on="Glasgow")
    visitor.click(centre(state, "0807").moved(60, 38))
    assert turn(game).view.game.state["Glasgow"].pose == (Hex(8, 7), "NE")
    visitor.press("↶ Undo")
    assert turn(game).view.game.state == state


def test_the_odds_are_for_every_battery_until_one_is_picked(store):
    game, visitor = coronel(store)
    game.order("done")
    game.order("steam", facing="SE")
    game.order("done")
    visitor.go(unit="Good Hope")
    glance = visitor.later("order_form.glance").select_one("[data-odds=Scharnhorst]").text
    visitor.press("Scharnhorst")

    def harm():
        odds = visitor.later("order_form.odds")
        assert "opens fire" not in "".join(p.text for p in odds.select(".odds > p"))
        return float(odds.select_one("meter")["value"])

    whole = harm()
    visitor.type({"battery": "9.2-inch"})
    # A die hits on 5 or 6 and hurts on 4 to 6, and she has nine dice, of which one is 9.2-inch.
    assert (whole, harm()) == pytest.approx((1 - (5 / 6) ** 9, 1 / 6), abs=0.04)
    assert glance == "about 80% to harm"


def test_finishing_asks_only_while_guns_could_do_harm():
    near = Action(ship("Lion", "1010"), ship("Kaiser", "1013"))
    feeble = Action(ship("Lion", "1010", "2 x 3"), ship("Kaiser", "1013", armour="heavy"))
    warnings = [Done().warning(each.state, "british") for each in (near, feeble)]
    assert warnings == ["Lion can still fire. Finish even so?", ""]


@pytest.mark.parametrize("scenario", ["coronel", "dogger-bank"])
def test_the_referee_accepts_every_button_and_click(store, scenario):
    store.new(scenario, "game", seed=1, settings={"options.die_chooses": True})
    game, random, kinds = store.open("game", "umpire"), Random(1), set()
    for _ in range(50):
        now = turn(game)
        choices, orders = list(choices_in(now.prompt())), []
        for unit in random.sample(now.ready, min(len(now.ready), 1)):
            prompt = now.unit_prompt(unit)
            choices += choices_in(prompt)
            dots = [each.at for each in prompt.marks if isinstance(each, Spot)]
            near = (at.moved(random.randrange(360), random.choice((0, 60))) for at in dots[::9])
            orders += filter(None, (now.pointed(unit, at) for at in near))
            orders += [each.order for each in now.attacks(unit)]
        buttons = [c.orders[0] if isinstance(c, Button) else c.order for c in choices]
        for order in (*buttons, *orders):
            kinds.add(now.checked(order).kind)
            now.outlook(order)
        store.open("game", now.seat).order(plain(random.choice(orders or buttons[:1])))
    assert kinds >= {"done", "move", "steam", "standing", "fire"}


def test_a_standing_choice_is_said_to_be_for_one_ship():
    words = MOUSE.option_words(["flotation", "always flotation"])
    assert words == {"always flotation": "always flotation, for this ship"}
