import json
from pathlib import Path

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

import decklog
from decklog.domain.log.canonical import LARGEST_INTEGER, canonical
from decklog.domain.log.shares import CHAIN_LENGTH, Keeper

DATA = Path(__file__).parents[1] / "data"
VECTOR = DATA / "log-vector.jsonl"

plain_json = st.recursive(
    st.none() | st.booleans() | st.integers(-LARGEST_INTEGER, LARGEST_INTEGER) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(st.characters(codec="ascii")), inner),
    max_leaves=12,
)


@given(plain_json)
def test_canonical_json_is_rfc_8785(value):
    assert canonical(value) == rfc8785.dumps(value)


@pytest.mark.parametrize("value", [0.5, float("nan"), 2**53, {"clé": 1}, "\ud800"], ids=ascii)
def test_what_has_no_one_spelling_is_refused(value):
    with pytest.raises(decklog.BadInput):
        canonical({"value": [value]})


def test_the_reference_log_and_its_receipt_verify():
    verdict = decklog.verify(VECTOR, (DATA / "log-vector.receipt").read_text())
    assert verdict.problems == ()
    assert (verdict.entries, verdict.fair, verdict.typed, verdict.practice) == (13, 6, 1, True)
    assert any("wren" in remark and "witnessed 2" in remark for remark in verdict.remarks)


def test_a_practice_keeper_gives_the_reference_logs_commitments_and_shares():
    events = [json.loads(line)["event"] for line in VECTOR.read_text("utf-8").splitlines()]
    keeper = Keeper.for_practice("7")
    assert keeper.joining(["open", "axis"]).commitments == events[1]["commitments"]
    assert [keeper.share("open", n).share for n in range(3)] == [
        event["shares"][0]["share"] for event in events[2:5]
    ]


def test_the_dice_go_on_into_a_second_chain(store):
    journal = store.new("journal", "long")
    rolls = [journal.roll("d6", "Again") for _ in range(CHAIN_LENGTH + 1)]
    named_next = [n for n, r in enumerate(rolls, 1) if "next" in r.lines[-1].event["shares"][0]]
    assert named_next == [CHAIN_LENGTH]
    assert {roll.total for roll in rolls} == {1, 2, 3, 4, 5, 6}
    assert journal.verify().ok


def test_the_same_seed_and_orders_give_the_same_dice_and_no_seed_does_not(store):
    def throws(name, seed):
        return store.new("journal", name, seed=seed).roll("20d20", "Luck").faces

    assert throws("a", 7) == throws("b", "7") != throws("c", 8)
    assert throws("d", None) != throws("e", None)
