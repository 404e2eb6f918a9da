import pytest

from decklog import BadInput, Refused
from tests.audit.forgery import Forgery

pytestmark = pytest.mark.usefixtures("either")


@pytest.fixture
def hx(store):
    hx = store.new("hx84", "hx")
    hx.play(orders=40)
    return hx


def test_an_import_exports_byte_for_byte(hx, elsewhere):
    copy = elsewhere.import_log(hx.export("ours"))
    assert copy.name == "Convoy HX 84"
    assert copy.export("theirs").read_bytes() == hx.export("ours").read_bytes()
    assert copy.at().state == hx.at().state


def test_without_the_key_it_continues_only_after_an_explicit_join(hx, elsewhere):
    copy = elsewhere.import_log(hx.export("log"), "hx")
    with pytest.raises(Refused, match='decklog take-over "hx"'):
        copy.play(orders=1)
    assert [line.kind for line in copy.take_over().lines] == ["keeper.joined"]
    copy.roll("d6", "Fresh dice")
    assert copy.verify([hx.receipt(), copy.receipt()]).ok


def test_with_the_key_it_simply_continues(hx, store, elsewhere, monkeypatch):
    monkeypatch.setenv("DECKLOG_KEY_FILE", str(store._database().key_file))
    assert (
        elsewhere.import_log(hx.export("log")).roll("9d20", "A").faces == hx.roll("9d20", "B").faces
    )


def test_a_copy_in_the_same_store_cannot_peek_at_the_originals_dice(hx, store):
    copy = store.import_log(hx.export("log"), "copy")
    with pytest.raises(Refused, match="take-over"):
        copy.roll("d6", "A peek")


def test_a_longer_log_extends_the_stored_one_and_a_different_one_is_refused(hx, elsewhere):
    copy = elsewhere.import_log(hx.export("log"))
    hx.note("News from the host")
    assert elsewhere.import_log(hx.export("log")).head == hx.head
    copy.take_over()
    hx.note("More news")
    with pytest.raises(Refused, match=f"differ from entry {hx.head} on"):
        elsewhere.import_log(hx.export("log"))
    assert len(elsewhere.campaigns()) == 1


def test_a_log_that_fails_its_audit_is_not_imported(hx, elsewhere):
    log = Forgery(hx.export("log"))
    log.entries[20]["event"]["time"] = "1940-11-05T17:00:00Z"
    with pytest.raises(BadInput, match=r"not imported\. Entry 21"):
        elsewhere.import_log(log.save())
    assert not elsewhere.path.exists()


def test_a_sides_import_is_read_only_and_takes_in_later_openings(secretive, elsewhere):
    red, blue, _ = secretive
    n = red.order("place", counter="Ambush", at="C3", hidden=True).head
    copy = elsewhere.import_log(blue.export("log"), "fog")
    with pytest.raises(Refused, match="read but not played"):
        copy.take_over()
    assert next(copy.log(n)).kind == "sealed"
    red.order("end")
    elsewhere.import_log(blue.export("log"))
    assert next(copy.log(n)).text == "Ambush is placed at C3, hidden."
    assert copy.verify().sealed == 0


def test_lanes_opened_by_two_imports_are_each_read_at_their_own_entries(secretive, store):
    red, blue, _ = secretive
    for seat, name in ((red, "Ambush"), (blue, "Mine"), (red, "Trap")):
        seat.order("place", counter=name, at="C3", hidden=True)
    copy = store.import_log(store.open("fog").export("none"), "copy").seen_by("umpire")
    assert (copy.sealed(), "Trap" in str(copy.at().state)) == (8, False)
    store.import_log(blue.export("blue"), "copy")
    assert (copy.sealed(), "Mine" in str(copy.at().state)) == (5, True)
    store.import_log(red.export("red"), "copy")
    whole = store.open("fog", "umpire")
    assert list(copy.entries()) == list(whole.entries())
    assert [copy.at(n) for n in range(1, whole.head + 1)] == [
        whole.at(n) for n in range(1, whole.head + 1)
    ]


def test_a_refusal_late_in_an_import_takes_back_what_it_had_opened(secretive, store):
    red, blue, nobody = secretive
    red.order("place", counter="Ambush", at="C3", hidden=True)
    copy = store.import_log(nobody.export("none"), "copy").seen_by("umpire")
    fork = store.import_log(red.seen_by("umpire").export("all"), "fork")
    fork.take_over()
    blue.note("The original goes on")
    store.import_log(nobody.export("none"), "copy")
    with pytest.raises(Refused, match="differ from entry"):
        store.import_log(fork.seen_by("umpire").export("fork"), "copy")
    assert (copy.sealed(), copy.head) == (4, blue.head)
