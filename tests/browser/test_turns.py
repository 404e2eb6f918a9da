"""Whole turns of every rule set, with nothing but the mouse."""

from playwright.sync_api import expect

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import Pin, Region
from decklog.session.turn import Turn
from tests.browser.screen import HOSTILE, shoot


def given(game, after=0):
    """The kinds of the orders that the automaton did not give."""
    lines = (x for x in game.log(after + 1) if x.kind == "order.given" and not x.undone)
    return [x.event["order"]["kind"] for x in lines if not x.event.get("automaton")]


def town(game, name):
    scene = game.at().scene
    return next(
        s.at for s in (*scene.board, *scene.units) if isinstance(s, Pin) and s.label == name
    )


def shaded(game, unit):
    """The middle of the last place that is shown to be in a unit's reach."""
    marks = Turn(game._session, game.head).unit_prompt(unit).marks
    ring = next(mark for mark in marks if isinstance(mark, Region)).rings[-1]
    return Point(*(sum(each) // len(ring) for each in zip(*ring, strict=True)))


def test_a_first_order_is_three_clicks_from_the_start_page(sit, store):
    player = sit()
    player.press("Convoy HX 84", "Start")
    player.main()
    assert (player.clicks, given(store.open("Convoy HX 84"))) == (3, ["sail"])
    shoot(player.page, "convoy-chart")


def test_convoy_three_escorts_are_steered_and_fire_in_eight_clicks(sit, store):
    game = store.new("hx84", "game", seed=3, side="allies")
    game.order("sail")
    while "fight" not in [offer.order.kind for offer in game.orders()]:
        game.order("advance")
    game.order("fight")
    player, before, move = sit("game"), game.head, game.at().turn
    for escort in ("Jervis Bay", "Columbia", "St Francis"):
        player.click_unit(escort)
        shoot(player.page, "convoy-steer")
        player.beside(escort, 50, -25)
    player.press("Finish moving", "Open fire")
    shoot(player.page, "convoy-fired")
    assert given(game, before) == ["steer"] * 3 + ["move", "fire"]
    assert (player.clicks, game.at().turn) == (8, move + 1)


def test_portable_the_odds_follow_the_target_and_a_move_is_undone(sit, store):
    game = store.new("coronel", "game", seed=3, settings={"automaton": "german"}, side="british")
    player = sit("game")
    player.press("Finish firing")
    was = game.at().scene.units
    player.click_unit("Good Hope")
    player.click_map(game.at().scene, shaded(game, "Good Hope"))
    assert game.at().scene.units != was
    player.press("↶ Undo")
    assert game.at().scene.units == was
    player.press("All turn")
    player.page.locator(".order-form select").select_option("SE")
    player.confirm()
    player.press("Finish moving")

    player.click_unit("Good Hope")
    player.sees(".targets", "to harm")
    shoot(player.page, "portable-targets")
    for target in ("Gneisenau", "Scharnhorst"):
        player.click_unit(target)
        exact = game.odds("fire", ship="Good Hope", target=target).changed[target]
        player.sees(".odds > p", f"Some harm to {target}{float(exact):.1%}")
    shoot(player.page, "portable-odds")
    player.confirm()
    assert given(game) == ["done", "steam", "done", "fire"]


def test_ca_a_night_turn_with_nothing_to_do_takes_two_clicks(sit, store):
    game = store.new("guadalcanal", "game", seed=1, settings={"automaton": "ijn"}, side="usn")
    player, scene = sit("game"), game.at().scene
    player.click_map(scene, Point(scene.width // 2, scene.height // 2))
    player.confirm()
    player.press("Finish plotting")
    assert game.at().turn == 1
    player.press("Continue", "Steam on")
    assert game.at().turn == 2
    assert "A sealed entry" not in player.page.locator(".log").inner_text()
    player.click_unit("Helena")
    shoot(player.page, "ca-night")


def test_approaches_cards_are_laid_and_hidden_under_by_clicking(sit, store):
    settings = {"automaton": "allies"}
    game = store.new("western-approaches", "game", seed=1, settings=settings, side="axis")
    player, scene = sit("game"), game.at().scene
    player.click_map(scene, Point(scene.width * 2 // 3, scene.height // 2))
    player.press("Lay the rest for me")
    for card in "ABC":
        player.click_unit(f"Card {card}")
    shoot(player.page, "approaches")
    player.press("Begin the battle")
    assert given(game) == ["lay", "lay", "hide", "hide", "hide", "ready"]
    player.press("Finish moving cards", "All stay hidden")
    assert game.at().turn == 2


def test_invasion_a_click_on_a_garrison_marches_to_its_town(sit, store):
    game = store.new("hastings", "game", seed=1, settings={"automaton": "defender"}, side="invader")
    player = sit("game")
    for _ in range(2):
        player.main()
        if player.page.locator(".order-form").count():
            player.confirm()
    player.click_map(game.at().scene, town(game, "Pevensey"))
    player.confirm()
    player.main()
    player.click_unit("Army")
    player.sees(".prompt", "route")
    player.click_unit("London")
    player.sees(".notice:not(.progress)", "miles")
    shoot(player.page, "invasion")
    player.press("Finish giving routes")
    assert given(game)[-3:] == ["land", "march", "ready"]


def test_landing_a_boat_is_dragged_on_its_way(sit, store):
    game = store.new(
        "schwein-lake", "game", seed=1, settings={"automaton": "french"}, side="british"
    )
    player = sit("game")
    (x, y), mouse = player.where("Heron"), player.page.mouse
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 60, y - 40, steps=4)
    mouse.up()
    player.settle()
    assert given(game) == ["move"]
    assert player.where("Heron")[0] > x + 30
    player.click_unit("Otter")
    shoot(player.page, "landing")
    player.press("All advance", "End the turn")
    assert game.at().turn == 2


def test_journal_a_counter_is_moved_to_a_square_that_has_one(sit, store):
    game = store.new("journal", "game")
    player, scene = sit("game"), game.at().scene
    for name, x in ((None, scene.width // 3), (HOSTILE, 2 * scene.width // 3)):
        player.click_map(scene, Point(x, scene.height // 2))
        if name:
            player.page.locator(".order-form [name=counter]").fill(name)
        player.confirm()
    player.page.mouse.move(*player.where(HOSTILE))
    expect(player.page.locator(".tip h3")).to_have_text(HOSTILE)
    player.click_unit("Counter 1")
    player.click_unit(HOSTILE)
    player.press("Next turn")
    shoot(player.page, "journal")
    assert len({counter["at"] for counter in game.at().state["counters"]}) == 1


def test_war_a_march_shows_its_route_and_the_turn_is_run(sit, store):
    settings = {"automaton": "harnau,veerland,valmarra"}
    game = store.new("succession", "game", seed=1, settings=settings, side="serance")
    player = sit("game")
    player.sees(".masthead .seat", "Sérance")
    shoot(player.page, "war")
    player.click_unit("Armée Royale")
    shoot(player.page, "war-selected")
    player.click_map(game.at().scene, town(game, "Pennyford"))
    player.sees(".notice:not(.progress)", "miles")
    player.main()
    shoot(player.page, "war-turn")
    assert (given(game), game.at().turn) == (["march", "done"], 2)
