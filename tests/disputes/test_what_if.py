from fractions import Fraction
from pathlib import Path

import pytest

import decklog
from decklog import Advice, Refused

DUEL = """
system = "ca"
title = "One shot"
turns = 1
ships = [
    { name = "Boise", side = "usn", class = "CA", at = "1010" },
    { name = "Hulk", side = "ijn", class = "hulk", at = "1410" },
]
tables.counters = [
    { class = "CA", side = "usn", type = "CA", gunnery = 13, torpedo = 0, defence = 5 },
    { class = "hulk", side = "ijn", type = "DD", gunnery = 0, torpedo = 0, defence = 13 },
]
"""


def test_the_odds_of_an_order_are_exact_and_write_nothing(store, run):
    game = store.new("komandorski", "k")
    found = run(
        "order", "k", "fire", "ship=Salt Lake City", "target=Nachi", "--odds", "--json"
    ).json
    hits = {c["after"]: c["chance"] for c in found["changes"] if c["what"] == "Hits"}
    assert (hits, found["trials"], game.head) == ({"1 P": "1/6", "1 W": "1/6"}, 0, 6)


def test_an_illegal_order_has_no_odds(store):
    with pytest.raises(Refused, match="whose guns reach 20"):
        store.new("komandorski", "k").odds("fire", ship="Salt Lake City", target="Tama")


def test_a_forecast_agrees_with_the_exact_odds_within_its_interval(store):
    """The cruiser wins on a W, or on a P that is not repaired, and otherwise it is a draw."""
    Path("duel.toml").write_text(DUEL)
    odds = decklog.odds("ca.attack", strength=13, defence=13)
    exact = odds["W"] + odds["P"] * Fraction(5, 6)
    found = decklog.forecast("duel.toml", 1_000, seed=1, workers=1)
    (low, high), loss = found.intervals["usn"], found.losses["IJN points lost"]
    assert low < exact < high < low + 0.07
    assert loss.low < exact < loss.high


def test_a_seed_gives_the_same_figures_on_any_number_of_workers(run):
    words = ("forecast", "schwein-lake", "--runs", 12, "--json", "--seed")
    one, three = (run(*words, "a", "--workers", n).json for n in (1, 3))
    assert one == three != run(*words, "b").json
    assert sum(one["outcomes"].values()) == one["runs"] == 12


def test_progress_is_told_of_every_game():
    told = []
    decklog.forecast("schwein-lake", 3, progress=lambda *news: told.append(news))
    assert told == [("Playing", n, 3) for n in (1, 2, 3)]


def ambush(store, name, cards):
    axis = store.new("western-approaches", name, seed=1, side="axis", settings={"turns": 8})
    axis.order("lay", at=[f"{x}-{y}" for x in (9, 13) for y in (4, 9, 13, 18)])
    for boat, card in zip(("U-47", "U-99", "U-100"), cards, strict=True):
        axis.order("hide", vessel=boat, card=card)
    axis.order("ready")
    return axis.seen_by("allies")


def test_nothing_that_a_side_supposes_depends_on_a_secret(store):
    def supposed(allies):
        branch = allies.branch(f"{allies.name} branch", seed=1).seen_by("umpire")
        return allies.odds("steam"), allies.forecast(4, seed=1), branch.at().state

    first, second = supposed(ambush(store, "a", "ABC")), supposed(ambush(store, "b", "FGH"))
    assert first == second
    assert (len(first[2]["hidden"]), first[1].dealt) == (3, True)


def test_a_sides_copy_can_be_branched_and_played(store, elsewhere):
    copy = elsewhere.import_log(ambush(store, "a", "ABC").export("a.jsonl"), "copy")
    branch = copy.seen_by("umpire").branch("mine")
    assert (branch.play().finished, branch.verify().ok) == (True, True)


def test_a_branch_has_its_own_dice_and_leaves_its_parents_alone(store):
    parent, twin = store.new("journal", "parent", seed=1), store.new("journal", "twin", seed=1)
    branch = parent.branch("branch")
    assert branch.roll("20d6", "Next").faces != parent.roll("20d6", "Next").faces
    assert parent.rolls()[0].event["faces"] == list(twin.roll("20d6", "Next").faces)
    assert (branch.about.practice, "It is a branch" in str(branch.verify())) == (False, True)


def test_a_branch_from_inside_an_order_starts_before_it(store):
    game = store.new("hx84", "hx", seed=1)
    game.order("sail")
    before = game.head
    game.order("advance")
    with pytest.warns(Advice, match=f"starts from entry {before}"):
        assert game.branch("again", before + 2).at().state == game.at(before).state


def test_a_journal_cannot_be_forecast(run):
    assert "no automaton" in run("forecast", "journal").err
