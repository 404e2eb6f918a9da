"""What is kept about second throws is what an audit finds, wherever the checkpoints fall."""

from random import Random

import pytest

from decklog.analysis import doubts
from decklog.analysis.doubts import Doubts
from decklog.audit.second_throws import SecondThrows
from decklog.domain.log.entries import heading, read_event
from decklog.domain.log.events import CORE_KINDS
from decklog.projections import projection


def kept(seat):
    index = Doubts(seat._session.log, seat._session.seat)
    answers = {n: index.about(n) for n in range(1, seat.head + 1)}
    return {n: why for n, (why, _) in answers.items() if why}, answers[1][1]


def found(seat):
    plain = SecondThrows()
    for entry in seat.entries():
        plain.note(entry, read_event(entry) if heading(entry).kind in CORE_KINDS else None)
    return plain.reasons, plain.doubt_from


@pytest.mark.parametrize("batch", [1, 7])
def test_it_agrees_with_one_reading_of_the_whole_log(secretive, monkeypatch, batch):
    monkeypatch.setattr(projection, "BATCH", batch)
    red, blue, _ = secretive
    umpire, random, bob = red.seen_by("umpire"), Random(3), blue.witness("Bob")
    stops = [red.head]
    for turn in range(16):
        bob.step(go_on=True)
        red.roll("d6", "Ambush?", secret=random.random() < 0.5)
        if turn == 2:
            red.take_over()
        while red.waiting:
            bob.step(go_on=True)
        if turn in (5, 10, 11):
            umpire.rewind(random.choice(stops[-5:]), "A slip")
        stops.append(red.head)
        Doubts(blue._session.log, "blue").about(1)
    assert len(found(blue)[0]) > 3
    assert [kept(seat) for seat in (red, blue)] == [found(seat) for seat in (red, blue)]
    red.order("end")
    assert kept(blue) == found(blue)


def test_a_sheet_reads_only_new_entries_unless_the_audits_code_has_changed(store, monkeypatch):
    game = store.new("journal", "j")
    start = game.head
    game.roll("d6", "Fog?")
    game.rewind(start, "A slip")
    again = game.roll("d6", "Fog?").n
    game.explain(again)
    read, note = [], SecondThrows.note
    monkeypatch.setattr(
        SecondThrows, "note", lambda s, e, event: read.append(e.n) or note(s, e, event)
    )
    later = game.note("Later.").n
    assert "may be a second throw" in game.explain(again).remarks[0]
    assert read == [later]
    monkeypatch.setattr(doubts, "code_version", lambda *_: "f" * 16)
    game.explain(again)
    assert read[1:] == list(range(1, later + 1))
