from fractions import Fraction

import icepool
import pytest

import decklog


@pytest.mark.parametrize("square", range(13))
def test_contact_agrees_with_icepool(square):
    expected = (2 @ icepool.d6).probability("<=", square)
    assert decklog.odds("convoy.contact", square=square).get("contact", 0) == expected


def test_certainty_is_one_and_the_impossible_is_left_out(run):
    assert run("odds", "convoy.contact", "square=12", "--json").json == {"contact": "1"}


@pytest.mark.parametrize(("target", "six"), [("destroyer", "tubes"), ("carrier", "flight-deck")])
def test_a_six_is_named_for_what_it_destroys(target, six):
    odds = decklog.odds("convoy.shot", target=target, turrets=0)
    assert odds[six] == Fraction(1, 39)
    assert "turret" not in odds
    assert sum(odds.values()) == 1


def test_aa_guns_take_their_share_of_a_pass_first():
    odds = decklog.odds("convoy.aircraft", target="merchant", aa=True)
    assert (odds["driven-off"], odds["miss"]) == (Fraction(7, 12), Fraction(5, 12) * Fraction(2, 3))
