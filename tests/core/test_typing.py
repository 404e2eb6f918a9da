"""Dates, cards and dice, as people type them."""

from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from decklog.domain.chance.cards import PACK, parse_card
from decklog.domain.chance.dice import parse_faces
from decklog.domain.chance.formula import pools_in, total_of
from decklog.domain.chance.notation import parse
from decklog.domain.dates import read_date, spelt_out
from decklog.domain.errors import BadInput


def jumbles(words):
    """Text that is nearly right reaches further than text that is merely random."""
    pieces = st.sampled_from([*words.split(), " ", "²", "٣", "9" * 30])
    return st.lists(pieces, max_size=7).map("".join) | st.text()


@pytest.mark.parametrize(
    "typed",
    [
        *("2026-10-14", "2026/10/14", "2026.10.14", "20261014", "2026-10-14T19:30:00Z"),
        *("14 October 2026", "Oct 14, 2026", "OCT. 14TH 2026", "14-Oct-2026", "14oct2026"),
        *("14.10.2026", "14. 10. 2026", "14/10/2026", "10/14/2026", "10/14/2026 7:30 PM"),
        *("Wednesday, the 14th of October 2026", " 14\N{NO-BREAK SPACE}October 2026 "),
    ],
)
def test_a_date_has_many_spellings(typed):
    assert read_date(typed) == "2026-10-14"


def test_a_date_that_could_be_two_days_is_not_guessed():
    with pytest.raises(BadInput, match=r"2 January 2026 or 1 February 2026\. Name the month"):
        read_date("01/02/2026")
    assert read_date("02/02/2026") == "2026-02-02"


@pytest.mark.parametrize(
    "typed", ["14/10/26", "14 October", "30 February 2026", "2026-14-10", "1 Ju 2026", "1/1/480 BC"]
)
def test_what_is_not_a_whole_date_is_refused(typed):
    with pytest.raises(BadInput, match="is not a date"):
        read_date(typed)


@given(st.dates(min_value=date(100, 1, 1)))
def test_a_date_that_decklog_spells_out_can_be_typed_back(day):
    assert read_date(spelt_out(day.isoformat())) == day.isoformat()


def test_an_order_keeps_its_date_in_one_spelling(store):
    campaign = store.new("hastings", "1066", seed=1, side="invader")
    written = campaign.order("declare", cause="The oath", date="Oct 14, 2026")
    assert written.lines[0].event["order"]["date"] == "2026-10-14"
    assert campaign.verify().ok


@pytest.mark.parametrize("typed", ["qh", "Q♥", "♥️Q", "Q-H", "The Queen of Hearts.", "hearts queen"])
def test_a_card_has_many_spellings(typed):
    assert parse_card(typed) == "QH"


@pytest.mark.parametrize("typed", ["2D6 - 1", " 2 d 6–1", "2d6\N{NO-BREAK SPACE}−\t1"])
def test_a_roll_has_many_spellings(typed):
    assert total_of(parse(typed).formula, lambda *_: [3, 4]) == 6


@given(jumbles("1 14 31 2026 0 oct may mon th / . - : T"))
def test_any_text_is_a_date_or_is_refused(typed):
    with suppress(BadInput):
        assert read_date(read_date(typed)) == read_date(typed)


@given(jumbles("q 10 1 ace of h ♠ clubs -"))
def test_any_text_is_a_card_or_is_refused(typed):
    with suppress(BadInput):
        assert parse_card(typed) in PACK


@given(jumbles("0 1 3 66 d6 2d D % kh dl k x + -"))
def test_any_text_is_a_roll_or_is_refused(typed):
    with suppress(BadInput):
        assert pools_in(parse(typed).formula)
    with suppress(BadInput):
        assert set(parse_faces(typed, 2, 6)) <= {1, 2, 3, 4, 5, 6}
