"""A projection that is kept up as a game goes on equals one that is built from entry 1."""

import warnings
from datetime import timedelta

import pytest
import time_machine

import decklog
from decklog.domain.narration.throws import CHANCES
from decklog.domain.play.free import WHIM
from decklog.domain.words import words_in
from decklog.projections.projection import Projection
from decklog.story import instalments
from tests.contract.games import start
from tests.contract.test_overrides import Meddlers
from tests.projections.answers import FIRST_EVENING, answers, keep_a_war
from tests.served.conftest import start as start_server  # noqa: F401

BATTLES = {"hx84 with wolf packs": "approaches"}


def write_something(players):
    """Writes, edits or withdraws a note, or disputes an entry, as any seat."""
    random = players.random
    seat = random.choice(list(players.seats.values()))
    own = [note.n for note in seat.journal().notes if seat.may_change(note)]
    match random.randrange(5):
        case 0 if own:
            seat.edit_note(random.choice(own), f"The note at {seat.head}, thought better of.")
        case 1 if own:
            seat.withdraw_note(random.choice(own))
        case 2 if seat.side:
            seat.dispute(
                random.choice([line.n for line in seat.log() if line.lane == "open"]), "No"
            )
        case _:
            seat.note("A note on the play.", private=bool(seat.side) and random.random() < 0.5)


@pytest.mark.parametrize(
    "game", ["journal with sides", "blockade", "hx84 with wolf packs", "atlantic with forks"]
)
def test_whatever_is_done_between_readings_they_equal_a_rebuild(game, tmp_path):
    with time_machine.travel(FIRST_EVENING) as clock, warnings.catch_warnings():
        warnings.simplefilter("ignore", decklog.Advice)
        store, seats = start(tmp_path, game, "game", 2)
        players = Meddlers(seats, 2)
        if game in BATTLES:
            players.play_up_to(BATTLES[game])
        for round in range(8):
            players.play(4)
            write_something(players)
            write_something(players)
            for seat in seats.values():
                seat.story(last=1), seat.search("the", limit=1), seat.luck()
            players.meddle(round)
            clock.shift(timedelta(hours=players.random.choice((1, 5, 30))))
        if game == "journal with sides":
            seats["red"].order("end")
        else:
            seats["umpire"].play(orders=60)
    with store:
        for seat in seats.values():
            kept = answers(seat)
            seat.reindex()
            assert answers(seat) == kept
            agrees_with_the_log(kept)


def agrees_with_the_log(kept):
    """The answers are those that a plain reading of every line gives."""
    log = [line for line in kept["log"] if line.event]
    throws = [line for line in log if line.kind in CHANCES and line.event["rule"] != WHIM.rule]
    assert kept["rolls"] == throws
    noted = [line for line in log if any(w.startswith("note") for w in words_in(line.text))]
    assert kept["search"][2] == noted
    assert kept["sealed"] == len(kept["log"]) - len(log)
    assert kept["last chapter"].chapters == kept["story"].chapters[-1:]
    assert kept["last evening"].evenings == kept["journal"].evenings[-1:]


@pytest.fixture
def folded(monkeypatch):
    """The entries that each kind of projection has read."""
    read, entries = {}, Projection.entries

    def counted(projection, after, through):
        for entry in entries(projection, after, through):
            read.setdefault(type(projection).__name__, []).append(entry.n)
            yield entry

    monkeypatch.setattr(Projection, "entries", counted)
    return read


def test_only_new_entries_are_read_and_a_closed_chapter_is_composed_once(
    either, store, folded, monkeypatch
):
    _, blue = keep_a_war(store)
    answers(blue)
    head, composed, compose = blue.head, [], instalments.compose
    monkeypatch.setattr(instalments, "compose", lambda r: composed.append(r.first) or compose(r))
    blue.roll("d6", "One more")
    folded.clear()
    answers(store.open("war", "blue"))
    assert composed == [blue.story(last=1).chapters[0].first]
    assert folded.pop("Instalments")[-1] == blue.head
    new = [head + 1, head + 2]
    assert folded == {"Contents": new, "SearchIndex": new, "LuckProjection": new}


def test_a_rewind_and_an_edited_note_disturb_only_what_they_touch(store, folded):
    _, blue = keep_a_war(store)
    umpire, first = blue.seen_by("umpire"), blue.journal().notes[0].n
    back_to = blue.rolls()[-1].n - 2
    answers(umpire)
    umpire.rewind(back_to, "A slip")
    blue.edit_note(first, "A loud evening at Tilsit.")
    folded.clear()
    assert [line.n for line in umpire.search("tilsit")] == [umpire.head]
    assert first not in [line.n for line in umpire.search("quiet")]
    answers(umpire)
    assert min(min(read) for read in folded.values()) > back_to - 60


def test_the_end_opens_the_other_sides_play_but_not_its_notes(either, store):
    red, blue = keep_a_war(store)
    assert (blue.search("bridge"), blue.luck().sealed) == ([], 21)
    answers(blue)
    red.order("end")
    assert {line.kind for line in blue.search("bridge")} >= {"order.given", "dice.rolled"}
    assert (blue.search("suspect"), blue.luck().size) == ([], 66)
    assert "Bridge" in repr(blue.story(hindsight=True))
    assert "Bridge" not in repr(blue.story())


def test_a_players_copy_of_a_served_campaign_has_projections_of_its_own(store, start_server):  # noqa: F811
    red, blue = keep_a_war(store, evenings=3)
    with decklog.connect(start_server().url, blue.invite("blue")) as served:
        copy = served.open("war")
        assert answers(copy) == answers(blue)
        red.order("end")
        assert copy.search("bridge")
        assert answers(copy) == answers(blue)
