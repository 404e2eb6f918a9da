from fractions import Fraction

import icepool
import pytest

from decklog.domain.chance.cards import PACK, Draw, parse_card
from decklog.domain.chance.dice import Handful, Roll, Total, parse_faces
from decklog.domain.chance.odds import exact_odds
from decklog.domain.chance.table import Table


def odds_of(rule, **limits):
    return exact_odds(lambda source: rule(Table(None, None, source)), **limits)


def exactly(die):
    return {outcome: die.probability(outcome) for outcome in die.outcomes()}


def test_many_dice_have_odds_by_convolution():
    assert dict(odds_of(lambda table: table.roll(Total("t", 20, 6), ""))) == exactly(
        20 @ icepool.d6
    )


def test_a_rolls_table_is_data_and_modifiers_move_the_score():
    roll = Roll("t", 1, 6, {1: "miss", 5: "hit"})
    assert roll.needs == ((1, 4, "miss"), (5, 6, "hit"))
    volley = Handful(roll, 2).modified({"close range": 1})
    assert odds_of(lambda table: table.roll(volley, "").count("hit"))[2] == Fraction(1, 4)
    assert roll.modified({"fog": -9}).read((6,)) == "miss"


def test_a_second_card_comes_from_those_left():
    suit = Draw("t", lambda card: card[-1])
    pair = odds_of(lambda t: t.draw(suit, "", shuffle=True) == t.draw(suit, "", shuffle=False))
    assert pair[True] == Fraction(12, 51)


def test_a_path_budget_leaves_a_stated_remainder():
    def throws_until_a_six(table):
        throws = 1
        while table.roll(Roll("t", 1, 6, {1: False, 6: True}), "") is False:
            throws += 1
        return throws

    odds = odds_of(throws_until_a_six, budget=40)
    assert odds[3] == Fraction(25, 216)
    assert odds.unresolved == Fraction(5, 6) ** max(odds) > 0


def test_odds_of_separate_procedures_combine():
    better = odds_of(lambda table: max(table.roll(Total("t", 1, 6), "") for _ in range(2)))
    assert better == exactly(icepool.d6.highest(2, 1))


@pytest.mark.parametrize("typed", ["QH", "qh", "Q♥", "q ♥️", "the Queen of Hearts"])
def test_a_card_as_people_type_it(typed):
    assert parse_card(typed) == "QH"


def test_the_pack_is_in_the_order_that_fair_draws_index():
    assert (PACK[0], PACK[12], PACK[13], PACK[-1], len(set(PACK))) == ("2C", "AC", "2D", "AS", 52)


@pytest.mark.parametrize("typed", ["3 4", "3,4", " 3 + 4 "])
def test_faces_as_people_type_them(typed):
    assert parse_faces(typed, 2, 6) == (3, 4)
