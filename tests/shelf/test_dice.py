"""Every way of writing a roll: its odds, and what fair, typed and witnessed dice make of it."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from icepool import Die, d

import decklog
from decklog import BadInput
from decklog.domain.chance.distribution import chances_of
from decklog.domain.chance.formula import MOST_EXPLOSIONS, bounds, total_of
from decklog.domain.chance.notation import parse
from tests.earlier import check_signatures_quickly, passes, written_by_0_1_0
from tests.shelf.things import typed

d6, d8, average = d(6), d(8), Die([2, 3, 3, 4, 4, 5])
d66 = d6 * 10 + d6
exploding = d6.explode(depth=MOST_EXPLOSIONS)
never_one = d6.reroll([1], depth="inf")


def successes(count, die, test):
    return count @ die.map(lambda face: int(test(face)))


def exploding_successes():
    """Each further die counts by itself, and a 6 is a success that throws another."""
    die = d6.map(lambda face: int(face >= 5))
    for _ in range(MOST_EXPLOSIONS):
        die = Die([0, 0, 0, 0, 1, 1 + die])
    return die


ROLLS = {
    "d6": d6,
    "2D6 + 1": 2 @ d6 + 1,
    "3d4-2+1": 3 @ d(4) - 1,
    "4d6kh3": d6.highest(4, 3),
    "2d20kl": d(20).lowest(2, 1),
    "3d6dh1": d6.lowest(3, 2),
    "d%": d(100),
    "d66": d66,
    "2d6x10": (2 @ d6) * 10,
    "d666": d66 * 10 + d6,
    "2d66": 2 @ d66,
    "d00": d(100),
    "10d6>=5": successes(10, d6, lambda face: face >= 5),
    "10d6 5+": successes(10, d6, lambda face: face >= 5),
    "3d6<3": successes(3, d6, lambda face: face < 3),
    "3d6!": 3 @ exploding,
    "4d6r1": 4 @ never_one,
    "4d6ro1": 4 @ d6.reroll([1], depth=1),
    "4d6d1": d6.highest(4, 3),
    "4d6dl1": d6.highest(4, 3),
    "4dF": 4 @ Die([-1, 0, 1]),
    "DAv": average,
    "2DAv": 2 @ average,
    "d{2,3,3,4,4,5}": average,
    "d6+d8": d6 + d8,
    "d6-d6": d6 - d6,
    "1+2d6": 1 + 2 @ d6,
    "1d8*1d2": d8 * d(2),
    "(2d6+6)*5": (2 @ d6 + 6) * 5,
    "2d6/2": (2 @ d6) // 2,
    "2D+1": 2 @ d6 + 1,
    "2W6": 2 @ d6,
    "2d6 + 1 # flank": 2 @ d6 + 1,
    "/r 2d6": 2 @ d6,
    "[[2d6]]": 2 @ d6,
    "(d6-d6)/2": (d6 - d6) // 2,
    "7-d6": 7 - d6,
    "2d6!kh1": exploding.highest(2, 1),
    "3d6r1!": 3 @ never_one.explode(depth=MOST_EXPLOSIONS),
    "3d6!>=5": 3 @ exploding_successes(),
    "5d6ro<3kl2": d6.reroll([1, 2], depth=1).lowest(5, 2),
    "3d{-2,0,+5}k2": Die([-2, 0, 5]).highest(3, 2),
    "2d6≥4 + d3": successes(2, d6, lambda face: face >= 4) + d(3),
}


def exactly(die):
    return {str(total): die.probability(total) for total in die.outcomes() if die.quantity(total)}


@pytest.mark.parametrize("text", ROLLS)
def test_the_odds_agree_with_icepool(text):
    assert decklog.odds(text) == exactly(ROLLS[text])


@pytest.mark.parametrize("text", ["4d6r1", "3d6ro<3kl2", "2d6!kh1", "3d6!>=5", "2d66-4dF"])
def test_what_is_thrown_follows_the_odds(text):
    random, formula, tries = Random(1), parse(text).formula, 4_000
    totals = Counter(
        total_of(formula, lambda die, count, _: random.choices(die.values(), k=count))
        for _ in range(tries)
    )
    chances = chances_of(formula)
    assert set(totals) <= set(chances)
    for total, chance in chances.items():
        assert abs(totals[total] - tries * chance) < 4 * (tries * chance) ** 0.5 + 2


@pytest.mark.parametrize("how", ["fair", "typed", "witnessed"])
def test_each_is_rolled_explained_counted_and_audited(store, monkeypatch, how):
    check_signatures_quickly(monkeypatch)
    game, random, dice = store.new("journal", "j"), Random(1), 0
    witness = game.witness("Ann")
    if how == "witnessed":
        witness.step()
    for text, die in ROLLS.items():
        first = game.roll(text, "Test", dice="table" if how == "typed" else None).lines[0].n
        while pause := game.waiting:
            faces = pause.labels or range(1, pause.sides + 1)
            game.answer(random.choices(faces, k=pause.count)) if how == "typed" else witness.step()
        throws = [line for line in game.log(first) if line.kind == "dice.rolled"]
        dice += sum(len(line.event["faces"]) for line in throws)
        sheet = game.explain(game.head)
        assert (sheet.sound, sheet.roll, sheet.odds) == (True, throws[0].n, exactly(die)), text
        assert sheet.outcome in sheet.odds
        assert f" {sheet.outcome}" in sheet.text
        assert {len(line.event.get("shares", ())) for line in throws} == {
            ["typed", "fair", "witnessed"].index(how)
        }
    assert (game.luck().size, game.verify().not_rerun) == (dice, 0)
    assert passes(game)


@pytest.mark.parametrize(
    ("text", "answers", "ending"),
    [
        ("d10", ["0"], "1d10 shows 10 (typed in)."),
        ("d%", ["00"], "1d100 shows 100 (typed in)."),
        ("d66", ["35"], "2d6 shows 3, 5, as tens and units (typed in) — 35."),
        ("2d66", ["35 61"], "— 96."),
        ("d666", ["1 2 3"], "— 123."),
        ("10d6 5+", ["1 2 3 4 5 6 6 5 4 3"], "counting each that is 5 or more (typed in) — 4."),
        ("3d6!", ["6 6 1", "6 2", "3"], "3d6! comes to 24."),
        ("4d6r1", ["1 1 4 5", "1 2", "3"], "4d6r1 comes to 14."),
        ("4d6ro1", ["1 1 4 5", "1 2"], "4d6ro1 comes to 12."),
        ("4dF", ["+-0+"], "4dF shows 1, -1, 0, 1 (typed in) — 1."),
        ("4dF", ["−1, -1, +1, blank"], "— -1."),
        ("2DAv", ["3 5"], "2DAv shows 3, 5 (typed in) — 8."),
        ("d6-d8", ["2", "7"], "d6-d8 comes to -5."),
        ("2d6/2", ["3 4"], "divided by 2 (typed in) — 3."),
        ("2d6 + 1 # flank", ["3 4"], "2d6 shows 3, 4, with +1, “flank” (typed in) — 8."),
        ("d2!", ["2"] * (MOST_EXPLOSIONS + 1), "d2! comes to 22."),
    ],
)
def test_faces_are_typed_as_they_are_read(game, text, answers, ending):
    assert typed(game, text, *answers)[-1].text.endswith(ending)
    assert passes(game)


@pytest.mark.parametrize(
    ("text", "answer", "why"),
    [
        ("2d6", "11", "Type each die"),
        ("d6", "0", "cannot show 0"),
        ("DAv", "6", "its faces are 2, 3, 4 and 5"),
        ("d66", "37", "cannot show 7"),
        ("4dF", "+ -", "needs 4 faces, not 2"),
    ],
)
def test_a_face_that_the_die_lacks_is_refused(game, text, answer, why):
    game.roll(text, "Test", dice="table")
    with pytest.raises(BadInput, match=why):
        game.answer(answer)


def test_a_mistyped_die_with_labels_is_retyped_by_its_label(game):
    first = next(x.n for x in typed(game, "DAv+d66", "3", "12") if x.kind == "dice.rolled")
    assert game.retype(5, entry=first).lines[-1].text == "Test: DAv+d66 comes to 17."
    assert game.retype(46).lines[-1].text == "Test: DAv+d66 comes to 51."
    assert passes(game)


def test_honest_average_dice_that_are_typed_in_are_not_called_unusual(game):
    typed(game, "600DAv", "2 3 3 4 4 5 " * 100)
    luck = game.luck()
    assert (luck.verdict, luck.groups[0].of) == ("ordinary", "DAv")
    assert [(c.outcome, c.seen, c.expected) for c in luck.groups[0].counts][1] == ("3", 200, 200)


def test_a_roll_gives_every_die_and_its_total(game, run):
    rolled = run("roll", "game", "30d6r1+4dF", "--for", "Test", "--modifier", "-2", "--json").json
    *sixes, a, b, c, e = rolled["faces"]
    assert (len(sixes) - sixes.count(1), rolled["result"]) == (30, None)
    assert rolled["total"] == sum(sixes) - sixes.count(1) + a + b + c + e - 2
    assert next(game.log(rolled["n"])).event["faces"] == sixes[:30]


def test_a_roll_that_release_0_1_0_accepted_writes_the_same_entry_but_for_d666(store):
    old = store.import_log(written_by_0_1_0("rolls"))
    audit, again = old.verify(), store.new("journal", "again", seed=1)
    assert (audit.ok, audit.rerun, audit.not_rerun) == (True, len(old.rolls()), 0)
    changed = []
    for line in old.rolls():
        text, was = line.event["purpose"], line.event | {"time": ""}
        if again.roll(text, text).lines[1].event | {"time": ""} != was:
            changed.append(text)
            assert len(old.explain(line.n).odds) == 3
    assert changed == ["d666", "2D 666+1"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        *((text, "is not a roll") for text in ("", "six", "7", "d", "2d6+", "2d6 5", "(d6", "d6²")),
        ("0d6", "from 1 to 1,000 dice"),
        ("600d6+401d8", "from 1 to 1,000 dice, not 1,001"),
        ("d1", "from 2 to 1,000,000 sides"),
        ("d{1}", "from 2 to 100 faces"),
        ("2d6kh3", "cannot keep 3 of 2"),
        ("2d6dl2", "cannot drop 2 of 2"),
        ("d6r<7", "five in six"),
        ("4d6kh3>=5", "either kept or counted"),
        ("2d6 7+", "none of them can be 7 or more"),
        ("d6/(d6-1)", "divide by zero"),
        ("d1000000*d1000000*d1000000", "9,007,199,254,740,991"),
        ("d6" + "+1" * 51, "at most 50 signs"),
        ("(" * 5_000 + "d6" + ")" * 5_000, "at most 500 characters"),
    ],
)
def test_a_refusal_names_the_fault_or_the_limit(game, text, why):
    head = game.head
    with pytest.raises(BadInput, match=why):
        game.roll(text, "Test")
    assert game.head == head


@pytest.mark.parametrize(
    ("text", "limit"),
    [("1000d1000", "steps"), ("d1000000", "different totals"), ("1000d997>1", "digits")],
)
def test_odds_past_a_limit_are_refused_but_the_roll_is_made(game, text, limit):
    with pytest.raises(BadInput, match=limit):
        decklog.odds(text)
    assert game.explain(game.roll(text, "Test").n).sound


def test_the_command_gives_fractions_and_says_where_explosions_stop(run):
    assert run("odds", "2d6", "--json").json["7"] == "1/6"
    shown = run("odds", "3d6!").out
    assert "explodes at most 10 times" in shown
    assert "very rare totals" in shown


PIECES = "d6 2d 3dF d66 DAv d{1,2} ! r1 ro2 kh1 dl >=5 <3 + - * / ( ) 0 2 # 5+"


@given(st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=6).map("".join))
def test_any_roll_that_is_accepted_stays_in_its_bounds_and_its_odds_add_up(text):
    try:
        formula = parse(text).formula
        chances = chances_of(formula)
    except BadInput:
        return
    low, high = bounds(formula)
    assert low <= min(chances) <= max(chances) <= high
    assert sum(chances.values()) == Fraction(1)
    random = Random(0)
    assert total_of(formula, lambda die, n, _: random.choices(die.values(), k=n)) in chances
