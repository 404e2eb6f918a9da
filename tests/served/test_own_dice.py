"""Who may type in a die when there is an opponent, and how the opponent learns of it."""

import pytest

import decklog
from decklog import Refused
from decklog.domain.system import Weight
from tests.audit.forgery import Forgery
from tests.console.visitor import Visitor
from tests.contract.games import seats_of
from tests.earlier import passes, passes_everywhere


def until_initiative(store, dice):
    """Western Approaches, just before the Axis order that has both sides throw for initiative."""
    game = store.new("western-approaches", "wolves", seed=1, dice=dice, side="umpire")
    while not (game.at().to_move == ("axis",) and game.at().state["turn"]["step"] == "cards"):
        game.play(orders=1, dice="fair")
    return game


def initiative(game):
    return [(x.event["side"], x.event["source"]) for x in game.rolls(rule="initiative")]


def test_in_a_fair_game_a_token_types_its_own_die_and_not_the_opponents(store, start):
    game, server = until_initiative(store, "fair"), start()
    axis, allies = server.seat(game, "axis"), server.seat(game, "allies")
    asked = axis.order("ready", dice="table").waiting
    assert (asked.side, asked.prompt) == ("axis", "Throw 1d6: Initiative for the Axis.")
    (theirs,) = game.rolls(rule="initiative")
    mine = theirs.event["faces"][0] % 6 + 1
    axis.answer(mine)
    assert initiative(allies) == [("allies", "fair"), ("axis", "table")]
    assert allies.rolls()[-1].weight is Weight.NEWS

    game.retype(mine % 6 + 1)
    standing = [x.event["faces"] for x in game.rolls(rule="initiative") if not x.undone]
    assert standing == [theirs.event["faces"], [mine % 6 + 1]]
    assert (passes(axis), passes(allies)) == (True, True)


def test_where_all_dice_are_typed_each_token_is_asked_for_its_own(store, start):
    game, server = until_initiative(store, "table"), start()
    axis, allies = server.seat(game, "axis"), server.seat(game, "allies")
    assert axis.order("ready").waiting.side == "allies"
    with pytest.raises(Refused, match="must come from allies"):
        axis.answer(1)
    assert allies.answer(5).waiting.side == "axis"
    axis.answer(2)
    assert (initiative(game), passes(allies)) == ([("allies", "table"), ("axis", "table")], True)


def test_a_token_cannot_type_the_opponents_die_in_an_order_that_was_given_without_one(store, start):
    game = until_initiative(store, "table")
    game.order("ready")
    axis = start().seat(game, "axis")
    with pytest.raises(Refused, match="That throw is for allies, so you cannot type it in"):
        axis.answer(1)
    axis.answer("fair")
    assert initiative(game) == [("allies", "fair")]


def test_at_one_table_either_player_still_types_both_dice(store):
    axis = until_initiative(store, "fair").seen_by("axis")
    axis.order("ready", dice="table")
    axis.answer(5)
    axis.answer(2)
    assert initiative(axis) == [("allies", "table"), ("axis", "table")]


def test_the_badge_and_the_command_line_count_the_dice_typed_into_a_fair_game(
    store, secretive, run
):
    red, _, _ = secretive
    assert "typed" not in run("show", "fog", "--as", "blue").out
    red.roll("d6", "Fog?", dice="table")
    n = red.answer(6).head
    red.roll("d6", "Ambush?", dice="table", secret=True)
    red.answer(6)
    counted = "1 typed in and up to 1 typed in secret"
    assert f"{counted}. The latest is entry {n}." in run("show", "fog", "--as", "blue").out
    assert "game: 2 typed in." in run("show", "fog", "--as", "red").out
    assert Visitor(store, "fog", "blue").words(".status a.wary") == [f"Fair dice, but {counted}"]


@pytest.fixture
def strict(store):
    store.new("journal", "strict", dice="fair-only", settings={"sides": "red,blue,green"})
    return seats_of(store, "strict")


def test_where_dice_are_fair_only_a_typed_one_needs_every_sides_consent(strict):
    red, blue, green, umpire = (strict[seat] for seat in ("red", "blue", "green", "umpire"))
    asked = red.roll("d6", "Fog?", dice="table")
    assert (asked.faces, asked.waiting, red.to_consent) == ((), None, ("blue", "green"))
    assert "own dice for one order (throw d6, for “Fog?”)" in blue.at().proposal
    with pytest.raises(Refused, match="The umpire cannot allow typed dice"):
        umpire.consent()
    assert blue.consent().waiting is None
    assert green.consent().waiting.side == "red"
    red.answer(6)
    umpire.retype(5)
    assert [x.event["faces"] for x in red.rolls() if not x.undone] == [[5]]
    assert red.roll("d6", "Again?", dice="table").waiting is None
    blue.consent(agree=False)
    assert red.roll("d6", "Again?").lines[-1].event["source"] == "fair"
    assert (red.about.dice, passes_everywhere(strict)) == ("fair-only", True)
    assert red.branch("twig").about.dice == "fair-only"


def test_what_cannot_be_put_to_the_other_side_is_refused(store, strict):
    solo = store.new("hx84", "solo", dice="fair-only")
    for why, attempt in {
        "what it cannot see": lambda: strict["red"].roll("d6", "x", dice="table", secret=True),
        "Say who is asking": lambda: strict["player"].draw("x", dice="table"),
        "no other player to agree": lambda: solo.order("sail", dice="table"),
        "typed in for the automaton": lambda: solo.play(orders=1, dice="table"),
    }.items():
        with pytest.raises(Refused, match=f"fair only.*{why}"):
            attempt()
    with pytest.raises(decklog.BadInput, match="The dice are fair or table"):
        solo.order("sail", dice="fair-only")


def test_an_organiser_starts_a_fair_only_game_from_afar(store, start, run):
    store.new("journal", "first")
    where = ("--store", start().url, "--token", store.invite_organiser("Org"))
    assert run(*where, "new", "coronel", "--name", "c", "--dice", "fair-only").status == 0
    assert store.open("c").about.dice == "fair-only"


@pytest.mark.parametrize("secret", [False, True])
def test_the_audit_fails_a_typed_die_that_had_no_consent(secretive, secret):
    red, blue, _ = secretive
    paused = red.roll("d6", "Fog?", dice="table", secret=secret).lines[1].n
    red.answer(6)
    log = Forgery(blue.export("blue.jsonl"))
    log.entries[0]["event"]["dice"] = "fair-only"
    assert "not every side agreed to a typed one" in log.relink().problems()[paused]
