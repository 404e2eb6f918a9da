"""What the Play screen does with clicks and buttons, whatever the rule set."""

import random

import pytest

import decklog
from decklog.console.board import units_in
from decklog.domain.boards.open_table import Point
from tests.console.visitor import Visitor

ONE_OF_EACH = list({each.system: each.name for each in decklog.scenarios()}.values())


@pytest.mark.parametrize("scenario", ONE_OF_EACH)
def test_clicks_at_random_are_obeyed_or_refused_in_words(store, scenario):
    game, chance = store.new(scenario, "game", seed=1, side="umpire"), random.Random(1)
    visitor = Visitor(store, "game", "umpire")
    for _ in range(70):
        scene = game.at().scene
        units = [
            u
            for u in units_in(scene)
            if u.name in (*visitor.reply.map.ready, *visitor.reply.map.targets)
        ]
        buttons = visitor.page.select(
            ".prompt .button, .prompt button, .orders .button, .orders [data-act]"
        )
        stays = (
            b for b in buttons if "screen=" not in b.get("href", "") and not b.has_attr("data-undo")
        )
        labels = [" ".join(b.get_text(" ").split()) for b in stays]
        if labels and chance.random() < 0.6:
            visitor.press(chance.choice(labels))
        elif units and chance.random() < 0.6:
            unit = chance.choice(units)
            visitor.click(unit.at, on=unit.name)
        else:
            visitor.click(Point(chance.randrange(scene.width), chance.randrange(scene.height)))
        assert "decklog " not in visitor.reply.refusal
    assert game.head > 12
    assert game.verify().ok


@pytest.fixture
def thrown(store):
    """A game with the players' own dice, which awaits the first of two throws."""
    game = store.new("coronel", "game", dice="table", side="umpire")
    while not game.waiting:
        game.order("done")
    return game


def test_an_answer_is_only_for_the_question_that_was_on_show(store, thrown):
    visitor = Visitor(store, "game", "umpire")
    thrown.answer(3)
    head = thrown.head
    assert "Play moved on" in visitor.press("Enter it", {"text": "5"}).refusal
    assert thrown.head == head


def test_a_note_in_between_does_not_make_an_answer_stale(store, thrown):
    visitor = Visitor(store, "game", "umpire")
    thrown.note("The kettle is on")
    assert not visitor.press("Enter it", {"text": "5"}).refusal
    assert list(thrown.rolls()[-1].event["faces"]) == [5]


def test_an_order_that_is_sent_twice_is_given_once(store):
    game = store.new("journal", "game")
    first, second = Visitor(store, "game"), Visitor(store, "game")
    turn = game.at().turn
    for visitor in first, second:
        assert not visitor.press("Next turn", key="the same").refusal
    assert game.at().turn == turn + 1


@pytest.mark.parametrize("dice", ["fair", "table"])
def test_the_rest_is_handed_over_only_after_asking_and_is_played_in_bursts(store, dice):
    game = store.new("coronel", "game", dice=dice, seed=1, side="umpire")
    visitor = Visitor(store, "game", "umpire")
    assert ("in place of your own" in visitor.find("Play the rest")["data-ask"]) == (
        dice == "table"
    )
    reply = visitor.press("Play the rest")
    while reply.again:
        reply = visitor.act("automaton.play", {"span": "rest", **reply.again.values})
    assert game.finished
    assert visitor.words(".outcome p") == [" ".join(game.at().score.lines)]


def test_a_fair_only_game_asks_for_consent_to_one_throw_of_ones_own(store):
    game = store.new("coronel", "game", dice="fair-only")
    visitor = Visitor(store, "game", game.at().to_move[0])
    visitor.press("Ask to use my own dice")
    visitor.press("Finish firing")
    (other,) = game.to_consent
    assert not visitor.address["dice"]
    visitor = Visitor(store, "game", other)
    visitor.press("Agree")
    assert not game.to_consent


def test_an_address_with_a_stale_or_mangled_order_shows_the_table(store):
    store.new("coronel", "game", side="british")
    for order in ("{", "[]", '{"kind": "move", "ship": "Nobody"}', '{"kind": "nothing"}'):
        visitor = Visitor(store, "game", "british", unit="Nobody", order=order)
        assert visitor.reply.map
        assert not visitor.page.select(".order-form")


def test_undo_takes_back_all_that_a_button_gave(store):
    game = store.new("hastings", "game", side="invader")
    game.order("declare", cause="The crown is ours.")
    visitor, before = Visitor(store, "game", "invader"), game.at().state
    visitor.press("Embark everyone")
    assert sum(line.kind == "order.given" for line in game.log()) > 3
    visitor.press("↶ Undo")
    assert game.at().state == before


def test_the_gravest_news_is_shown_once_with_a_count_of_the_rest(store):
    game = store.new("hx84", "game", seed=3)
    visitor = Visitor(store, "game")
    game.play(orders=120)
    visitor.go()
    *told, rest = visitor.page.select(".news p")
    assert [each["class"] for each in told] == [["loss"], ["loss"]]
    assert "more pieces of news" in rest.text
    visitor.go()
    assert not visitor.page.select(".news p")


def test_an_automaton_that_was_stopped_part_way_is_set_going_again(store):
    game = store.new("hx84", "game", seed=3)
    while game.at().to_move != ("axis",):
        game.play(orders=1)
    visitor = Visitor(store, "game", "allies")
    visitor.press("Let the automaton go on")
    assert game.at().to_move == ("allies",)


def test_a_ships_targets_are_kept_in_view(store):
    game = store.new("dogger-bank", "game", seed=1, side="british")
    west, south, east, north = Visitor(store, "game", "british", unit="Lion").reply.map.wanted
    (target,) = (unit.at for unit in units_in(game.at().scene) if unit.name == "Blücher")
    assert west <= target.x <= east
    assert south <= target.y <= north


def test_a_salvo_that_makes_no_news_is_told_with_what_it_did(store):
    game = store.new("coronel", "game", seed=1, side="umpire")
    for _ in range(30):
        game.play(orders=1)
    visitor = Visitor(store, "game", "umpire")
    game.play(orders=1)
    visitor.go()
    assert visitor.words(".news p") == [
        "Gneisenau fires her 6-inch guns at Good Hope, range 3: 1 hit.",
        "Good Hope loses 1 flotation, leaving 10.",
    ]
