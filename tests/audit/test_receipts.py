import pytest

from decklog import BadInput
from tests.audit.forgery import Forgery


@pytest.fixture
def journal(store):
    journal = store.new("journal", "club")
    journal.note("I concede the bridge.")
    journal.roll("d6", "Rain")
    return journal


def test_a_receipt_holds_as_the_log_grows_and_says_how_far(journal):
    receipt = journal.receipt()
    journal.note("Later.")
    verdict = journal.verify(receipt[:70] + "\n  " + receipt[70:])
    assert verdict.ok
    assert "entries 1 to 5 have not changed since the receipt was received." in verdict.proved


def test_without_a_receipt_the_audit_claims_no_more_than_consistency(journal):
    verdict = journal.verify()
    assert len(verdict.proved) == 1
    assert "cut off the end, or rebuild the whole log" in verdict.not_proved[0]


def test_a_receipt_proves_a_rewritten_note(journal):
    log = Forgery(journal.export("log"))
    log.find("note.written")["event"]["text"] = "I hold the bridge."
    assert log.relink().problems() == {}
    assert "rewritten" in log.problems(journal.receipt())[5]


def test_a_receipt_proves_that_the_end_was_cut_off(journal):
    log = Forgery(journal.export("log"))
    del log.entries[3:]
    assert log.problems() == {}
    assert "cut short at entry 3" in log.problems(journal.receipt())[5]


def test_an_altered_receipt_or_another_campaigns_fails(journal, store):
    assert (
        "signature is false"
        in journal.verify(journal.receipt().replace(":5:", ":4:")).problems[0].why
    )
    assert "another campaign" in journal.verify(store.new("journal", "b").receipt()).problems[0].why


def test_half_a_receipt_is_bad_input(journal):
    with pytest.raises(BadInput, match="not a whole receipt"):
        journal.verify(journal.receipt()[:90])


def test_orders_that_may_depend_on_sealed_entries_are_counted_and_do_not_fail(secretive):
    red, blue, _ = secretive
    red.order("place", counter="Ambush", at="A1", hidden=True)
    red.order("reveal", counter="Ambush")
    verdict = blue.verify()
    assert (verdict.ok, verdict.sealed, verdict.not_rerun) == (True, 3, 1)
