"""Playing an imported copy, whose orders go to the host as a file."""

from pathlib import Path

import pytest

import decklog
from decklog.console.posting import POSTED
from tests.console.test_dice import as_guest
from tests.console.visitor import Visitor


@pytest.fixture
def home(store):
    return store.new("dogger-bank", "post", side="german")


@pytest.fixture
def away(home, tmp_path):
    with decklog.connect(tmp_path / "away" / "store.db") as away:
        away.import_log(home.seen_by("british").export("british.jsonl"), "post")
        yield away


def orders_in(game):
    given = (line.event for line in game.log() if line.kind == "order.given")
    return [(each["by"], each["order"]["kind"]) for each in given]


def test_orders_and_a_note_reach_the_host_once_and_a_new_export_empties_the_file(store, home, away):
    visitor, head = Visitor(away, "post", "british"), home.head
    assert "This is a copy" in visitor.text
    for _ in range(2):
        assert visitor.act("log.note", {"text": "Tally-ho"}, key="same").notice == POSTED
    visitor.act("log.note", {"text": "Second thoughts"})
    visitor.press("Take the last out")
    visitor.press("Finish firing")
    assert "For your host: a note; done." in visitor.text
    assert away.open("post").head == head

    visitor.press("Save the file")
    Path("turn.jsonl").write_bytes(visitor.download.contents)
    home.receive("turn.jsonl", "british")
    told = [line.text for line in home.log() if line.n > head]
    assert sum("Tally-ho" in text for text in told) == 1
    assert not any("Second thoughts" in text for text in told)
    assert orders_in(home) == [("british", "done")]

    host = Visitor(store, "post", "german", screen="dice", part="proof")
    host.press("Save their export")
    Path("reply.jsonl").write_bytes(host.download.contents)
    away.import_log("reply.jsonl")
    assert "This is a copy" in Visitor(away, "post", "british").text


def test_taking_out_the_only_order_leaves_nothing_to_save(away):
    visitor = Visitor(away, "post", "british")
    visitor.press("Finish firing")
    visitor.press("Take the last out")
    assert "Save the file" not in visitor.labels
    assert visitor.act("post.save").refusal == "Your file of orders is empty."


def test_a_copy_that_is_taken_over_is_played_here(away):
    visitor = Visitor(away, "post", "british")
    visitor.act("proof.take_over")
    visitor.press("Finish firing")
    assert "This is a copy" not in visitor.text
    assert orders_in(away.open("post")) == [("british", "done")]


def test_a_guest_cannot_save_another_sides_export(store, secretive):
    red, _, _ = secretive
    guest = as_guest(store, red.invite("red"), "fog", "red")
    assert guest.act("proof.export_for", {"sender": "blue"}).refusal
    assert guest.download is None
