"""The convoy campaign as it is played with a mouse."""

from random import Random

import pytest

from decklog.domain.boards.open_table import Point
from decklog.domain.errors import Refused
from decklog.domain.map_input import Button, choices_in
from decklog.domain.scene import Spot, Unit
from decklog.domain.schema import plain
from decklog.domain.systems.convoy.display import clicks
from decklog.domain.systems.convoy.model import Phase
from decklog.domain.systems.convoy.rules.formation import POSTS
from decklog.importers.bundled import bundled
from decklog.session.scenarios import ScenarioDraft
from decklog.session.session import session_of
from decklog.session.turn import Turn
from tests.console.visitor import Visitor
from tests.convoy.sea import CONVOY, Sea, merchant, ship

MOUSE = CONVOY.map_input


def turn(game):
    return Turn(session_of(game), game.head)


def state(game):
    return turn(game).view.game.state


def drawn(game):
    return {each.name: each.at for each in game.at().scene.units if isinstance(each, Unit)}


def in_contact(store):
    """The convoy has met a cruiser and destroyers."""
    store.new("hx84", "game", seed=3)
    game, visitor = store.open("game", "allies"), Visitor(store, "game", "allies")
    visitor.press("Put to sea")
    while not state(game).action:
        visitor.press("Steam on")
    return game, visitor


def test_a_move_with_three_escorts_steered_takes_eight_clicks(store):
    game, visitor = in_contact(store)
    visitor.press("Fight it here")
    assert turn(game).ready == ["Jervis Bay", "Columbia", "St Francis"]
    for name in turn(game).ready:
        at = drawn(game)[name]
        visitor.click(at, on=name)
        visitor.click(at.moved(45, 2_000))
        assert (state(game)[name].heading, drawn(game)[name]) == (45, at.moved(45, 2_000))
        assert "↶ Undo" in visitor.labels
    visitor.press("Finish moving")
    visitor.press("Open fire")
    assert (state(game).fight.move, state(game).fight.phase) == (2, Phase.MOVEMENT)


def test_a_gold_mark_turns_every_merchantman(store):
    game, visitor = in_contact(store)
    visitor.press("Fight it here")
    marks = [each.at for each in turn(game).prompt().marks if isinstance(each, Spot)]
    visitor.click(min(marks, key=lambda at: at.y))
    assert {each.heading for each in state(game).merchants()} == {180}
    assert not turn(game).prompt().marks


def test_a_ship_is_stationed_by_clicking_a_station_or_another_ship(store):
    game, visitor = store.new("hx84", "game"), Visitor(store, "game", "allies")
    was = state(game)["Delhi"].station
    visitor.click(drawn(game)["Columbia"], on="Columbia")
    visitor.click(clicks.stations(state(game))["port-beam"])
    visitor.click(drawn(game)["Delhi"], on="Delhi")
    visitor.click(drawn(game)["Columbia"], on="Columbia")
    assert [state(game)[name].station for name in ("Delhi", "Columbia")] == ["port-beam", was]


def test_every_empty_station_can_be_clicked_before_play():
    draft = ScenarioDraft.of(next(each.path for each in bundled() if each.name == "hx84"))
    places = clicks.stations(draft.game.state)
    for station in (*POSTS, "15", "21"):
        placed = draft.placed("Columbia", places[station]).game.state
        assert placed["Columbia"].station == station
    assert [len(draft.movable(side)) for side in ("allies", "axis")] == [41, 0]
    with pytest.raises(Refused, match="in the order of sailing"):
        draft.placed("Columbia", Point(500, 1_000))


def test_a_lone_ship_has_posts_on_all_four_sides():
    places = clicks.stations(Sea().state)
    posts = ("port-beam", "ahead", "starboard-beam", "astern")
    assert [places["11"].bearing_to(places[post]) for post in posts] == [0, 90, 180, 270]


def test_a_track_and_a_fork_are_chosen_on_the_chart(store):
    forks = [{"from": "Hearts 1", "to": "Night 2"}]
    game = store.new("atlantic", "game", seed=3, settings={"forks": forks})
    visitor, squares = Visitor(store, "game", "allies"), clicks.squares(state(game))
    visitor.click(squares["Hearts 4"].at)
    visitor.press("Steam on")
    visitor.press("Steam on")
    assert list(turn(game).option_marks()) == ["Hearts 2", "Night 2"]
    visitor.click(squares["Night 2"].at)
    assert state(game).voyage.route == ("Hearts 1", "Night 2")


def test_a_damage_report_keeps_what_was_not_touched(store):
    game, visitor = in_contact(store)
    visitor.press("My own table")
    assert "Columbia" in visitor.reply.map.ready
    assert all(shape.label for shape in game.at().scene.units if isinstance(shape, Unit))
    for typed in ({"hull": "3"}, {"engines": True}):
        visitor.click(drawn(game)["Columbia"], on="Columbia")
        form = visitor.page.select_one("form.order-form")
        visitor.page.select_one("section.prompt").decompose()
        assert not form.select("input[type=text]")
        visitor.press("Report damage", typed)
    hurt = state(game)["Columbia"].damage
    assert (hurt.hull, hurt.engines, hurt.turrets, hurt.tubes) == (3, True, 0, False)
    visitor.press("End the action")
    visitor.page.select_one("section.prompt").decompose()
    ticked = {"escorts": ["Jervis Bay"], "merchantmen": ["Puck"], "driven_off": ["Hans Lody"]}
    visitor.press("End the action", ticked)
    assert {s.name for s in state(game).every_unit() if not s.afloat} == {"Jervis Bay", "Puck"}


def test_leaving_the_table_is_asked_about_first():
    sea = Sea.action([merchant(x=35_500)], phase=Phase.MOVEMENT)
    ahead, abeam = (Point(40_000, 10_000), Point(35_500, 11_000))
    warnings = [
        MOUSE.pointed(sea.state, "allies", "Maidan", at).warning(sea.state, "allies")
        for at in (ahead, abeam)
    ]
    assert warnings == ["This takes Maidan off the table, and out of the action. Go on?", ""]


def test_a_ship_with_a_jammed_rudder_is_given_only_a_speed():
    sea = Sea.action(phase=Phase.MOVEMENT)
    sea.hit("Maidan", "10C", "8C")
    order = MOUSE.pointed(sea.state, "allies", "Maidan", Point(10_000, 11_000))
    assert (CONVOY.check(sea.state, "allies", order).turn, order.knots) == (0, 6)


def test_a_ship_glows_until_all_her_weapons_are_aimed():
    sea = Sea.action([ship("Onslow", "destroyer")], [ship("Raider", "frigate", 13_000)])
    glowing = []
    for tubes in (False, True):
        glowing.append(list(MOUSE.ready(sea.state, "allies")))
        sea.order("aim", ship="Onslow", target="Raider", torpedoes=tubes)
    assert [*glowing, list(MOUSE.ready(sea.state, "allies"))] == [["Onslow"], ["Onslow"], []]


@pytest.mark.parametrize("seed", [1, 3])
def test_the_referee_accepts_every_button_and_click(store, seed):
    store.new("hx84", "game", seed=seed, settings={"automaton": []})
    game, random, kinds = store.open("game", "umpire"), Random(seed), set()
    for _ in range(60):
        now, scene, places = turn(game), game.at().scene, drawn(game)
        assert places.keys() <= MOUSE.cards(state(game)).keys()
        unit = random.choice(now.ready or list(places))
        unit = unit if now.offers(unit) else ""
        choices = [
            *choices_in(now.prompt()),
            *choices_in(now.unit_prompt(unit) if unit else now.prompt()),
        ]
        buttons = [c.orders[0] if isinstance(c, Button) else c.order for c in choices]
        at = Point(random.randrange(scene.width), random.randrange(scene.height))
        pointed = [now.pointed(unit, at), now.pointed_at(unit, random.choice(list(places)))]
        pointed = [*filter(None, pointed), *(each.order for each in now.attacks(unit)[:1])]
        for order in (*buttons, *pointed):
            kinds.add(now.checked(order).kind)
            now.outlook(order)
        safe = [order for order in pointed if not now.warning(order)]
        order = random.choice([buttons[0], *safe[:1]])
        store.open("game", now.seat).order(plain(order))
    assert kinds >= {"sail", "station", "advance", "fight", "steer", "move"}
