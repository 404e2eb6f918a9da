from fractions import Fraction

import pytest
from scipy import stats

from decklog.analysis.luck_tests import oddest
from decklog.projections.luck import Ledger, Tally
from tests.disputes import study


def typed(game, *throws):
    for faces in throws:
        game.roll(f"{len(faces)}d6", "Anything", dice="table")
        game.answer(faces)


def test_a_hundred_dice_are_enough_for_a_verdict(store, run):
    game = store.new("journal", "j", seed=1)
    assert run("luck", "j", "--json").json["verdict"] == "too-few"
    for sides in range(2, 13):
        game.roll(f"9d{sides}", "Anything")
    assert "Too few to tell: 99 dice" in run("luck", "j").out
    game.draw("Anything")
    assert game.luck().verdict == "ordinary"


def test_typed_dice_are_judged_apart_and_can_make_the_verdict(store):
    game = store.new("journal", "j", seed=1)
    game.roll("900d6", "Honest")
    typed(game, [6] * 12)
    assert game.luck().verdict == "ordinary"
    typed(game, [6] * 12, [1, 2, 3, 4, 5, 6])
    luck = game.luck()
    assert {group.source for group in luck.groups if group.verdict == "unusual"} == {"table"}
    assert '"6" came up 25 times, where 5.0 were expected' in repr(luck)


@pytest.mark.parametrize(
    ("tries", "hits"),
    [({1 / 6: 30, 1 / 2: 20}, 25), ({0.01: 40}, 0), ({1 / 13: 900, 0.3: 700, 1: 5}, 250)],
)
def test_the_test_is_scipys_poisson_binomial(tries, hits):
    tally, chances = Tally(), [p for p, times in tries.items() for _ in range(times)]
    for i, p in enumerate(chances):
        tally.add("hit" if i < hits else "miss", (("hit", p), ("miss", 1 - p)))
    exact = stats.poisson_binom(chances)
    expected = min(2 * min(exact.cdf(hits), exact.sf(hits - 1)), 1)
    assert oddest(tally) == (pytest.approx(expected), "hit")


def test_the_test_is_still_exact_for_a_million_dice():
    tally, chances = Tally(), (("six", 1 / 6), ("other", 5 / 6))
    tally.add("six", chances, 168_000)
    tally.add("other", chances, 832_000)
    assert oddest(tally)[0] == pytest.approx(2 * stats.binom(10**6, 1 / 6).sf(167_999), rel=1e-5)


def test_each_side_has_its_own_dice_when_one_order_throws_for_both(store):
    game = store.new("hx84", "hx", seed=3)
    game.play()
    sides = {group.side for group in game.luck().groups if group.rule == "convoy.ranging"}
    assert sides == {"allies", "axis"}


def test_the_luckiest_moment_is_named_with_its_exact_chance(store):
    game = store.new("dogger-bank", "bank", dice="table", side="umpire")
    game.order("fire", ship="Lion", target="Blücher")
    for answer in ("6 1 1 1", "6", "always flotation", "6", "1"):
        game.answer(answer)
    (streak,) = game.luck().luckiest
    assert (streak.side, streak.chance) == ("british", (1 - Fraction(5, 6) ** 4) / 36)


def test_few_honest_logs_are_accused_and_nearly_every_loaded_die_is_caught():
    def unusual(weights):
        logs = (study.with_throws(Ledger(), seed, weights) for seed in range(100))
        return sum(map(study.is_unusual, logs))

    assert unusual(None) <= 5
    assert unusual(study.LOADED) >= 90


def test_the_study_counts_a_whole_game():
    assert study.game(0, "coronel").size > 100


def test_the_report_names_rules_in_words_and_keeps_their_ids_for_programs(store):
    coronel = store.new("coronel", "coronel", seed=1)
    coronel.play()
    luck = coronel.luck()
    assert "British, for hitting: " in repr(luck)
    assert "portable." not in repr(luck) + luck.document().page()
    assert ("portable.hit", "Hitting") in {(group.rule, group.title) for group in luck.groups}
