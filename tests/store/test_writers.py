import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import decklog
from decklog import OutOfDate, Refused, StoreError
from decklog.service import host
from decklog.store.application import Database
from decklog.store.faults import Conflict
from decklog.store.rows import StreamRow, Webhook

pytestmark = pytest.mark.usefixtures("either")

ROLLER = """
import sys, decklog
store = decklog.connect()
store.new("journal", sys.argv[1])
try:
    store.new("journal", "shared")
except decklog.Refused:
    pass
for n in range(40):
    print(*store.open("shared").roll("3d6", f"{sys.argv[1]} {n}", key=f"{sys.argv[1]} {n}").faces)
"""


def test_processes_that_write_at_once_lose_nothing_and_show_only_what_was_committed(store):
    names = ["one", "two", "three"]
    rollers = [
        subprocess.Popen([sys.executable, "-c", ROLLER, name], stdout=subprocess.PIPE, text=True)
        for name in names
    ]
    shown = {
        f"{name} {n}": list(map(int, faces.split()))
        for name, roller in zip(names, rollers, strict=True)
        for n, faces in enumerate(roller.communicate(timeout=120)[0].splitlines())
    }
    shared = store.open("shared")
    stored = {x.event["purpose"]: x.event["faces"] for x in shared.log() if x.kind == "dice.rolled"}
    assert (stored, shared.head) == (shown, 2 + 2 * 120)
    assert shared.verify().ok
    assert all(store.open(name).note("My key still fits.") for name in names)


@pytest.fixture
def beaten(monkeypatch):
    """Lets a rival write between the next command's draft and its commit."""

    def arrange(rival):
        save = Database.save

        def late(self, *rows):
            monkeypatch.setattr(Database, "save", save)
            rival()
            save(self, *rows)

        monkeypatch.setattr(Database, "save", late)

    return arrange


def test_a_writer_that_is_beaten_goes_again_on_the_new_head(store, beaten):
    ours = store.new("journal", "club")
    beaten(lambda: store.open("club").roll("d6", "Theirs"))
    assert ours.roll("d6", "Ours").n == 6
    assert ours.verify().ok


def test_an_order_that_a_rival_has_made_illegal_is_refused(store, beaten):
    ours = store.new("hx84", "hx")
    beaten(lambda: store.open("hx").order("sail"))
    with pytest.raises(Refused, match="cannot be ordered between actions"):
        ours.order("sail")


def test_an_answer_never_lands_on_the_next_question(store, beaten):
    ours = store.new("hx84", "hx", dice="table")
    ours.order("sail")
    ours.order("advance")
    ours.answer(1, 1)
    beaten(lambda: store.open("hx").answer(1))
    with pytest.raises(OutOfDate, match="just answered"):
        ours.answer(2)


def test_a_command_with_a_key_is_done_once(store):
    first = store.new("journal", "club").roll("4d20", "Storm", key="storm")
    store.open("club").note("In between")
    with decklog.connect() as restarted:
        again = restarted.open("club")
        assert again.roll("4d20", "Storm", key="storm") == first
        assert again.head == 5
        with pytest.raises(Refused, match="used for something else, at entry 3"):
            again.roll("4d20", "Calm", key="storm")


def test_an_order_may_insist_on_the_head_that_it_saw(store):
    hx = store.new("hx84", "hx")
    hx.note("Something new")
    with pytest.raises(OutOfDate, match="at entry 3, not 2"):
        hx.order("sail", expect=2)
    assert hx.order("sail", expect=3).n == 4


def test_rows_of_several_streams_are_stored_together_or_not_at_all(store):
    database = store._database()
    database.save(StreamRow("taken", 1, Webhook("first")))
    with pytest.raises(Conflict):
        database.save(StreamRow("free", 1, Webhook("")), StreamRow("taken", 1, Webhook("")))
    assert (database.last("free"), database.last("taken").value.url) == (None, "first")


def test_a_writer_that_is_always_beaten_gives_up(store, monkeypatch):
    club = store.new("journal", "club")

    def beaten(*_):
        raise Conflict

    monkeypatch.setattr(host, "PATIENCE", 0.05)
    monkeypatch.setattr(Database, "save", beaten)
    with pytest.raises(StoreError, match=r"busy\. Nothing was written"):
        club.roll("d6", "Rain")


def test_a_long_write_can_read_while_other_writers_wait_for_it(store):
    database = store._database()

    def rows():
        yield StreamRow("long", 1, Webhook(""))
        for stream in "ab":
            threads.submit(database.append, stream, Webhook(""))
        time.sleep(0.1)
        assert threads.submit(database.listings).result(20) == []

    with ThreadPoolExecutor(3) as threads:
        database.save_all(rows())
    assert sorted(database.streams()) == ["a", "b", "long"]
