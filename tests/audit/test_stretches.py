"""The audit of a stretch passes honest play, catches a forgery in it, and claims nothing more."""

from pathlib import Path
from random import Random

import pytest

import decklog
from decklog.domain.log import shares
from decklog.domain.log.events import Share
from decklog.reports import drafting
from decklog.session import exports
from decklog.store.stored_log import StoredLog
from tests.audit import tampering
from tests.audit.forgery import Forgery
from tests.contract.games import WOLVES, seats_of
from tests.earlier import written_by_0_1_0
from tests.recorded.games import begun, commands_of
from tests.released.test_released import RELEASES, unpacked

COMMANDS = 70
"""So many of a recorded game's commands take it past a rewind, a retype and an override."""


@pytest.fixture(autouse=True)
def many_snapshots(monkeypatch):
    """Even in a short game, a stretch then starts from one."""
    monkeypatch.setattr("decklog.store.views.INTERVAL", 10)


def stretch(seat, first, last=None):
    return seat._session.verify_stretch(first, last or first)


def stretches_pass(seats, sample=None):
    """Starts at every entry, or at a sample of them, and goes on for a short or a long way."""
    random = Random(1)
    for name, seat in seats.items():
        every = range(1, seat.head + 1)
        for first in random.sample(every, min(sample, seat.head)) if sample else every:
            last = min(first + random.choice((0, 5, 60)), seat.head)
            found = stretch(seat, first, last)
            assert found.problems == (), (name, first, last)
            assert found.first <= first <= last <= found.last


@pytest.mark.parametrize("name", ["journal with sides", "hastings"])
def test_recorded_games_pass(name, tmp_path):
    with begun(name, tmp_path) as seats:
        for seat, method, args, kwargs, _ in commands_of(name)[:COMMANDS]:
            getattr(seats[seat], method)(*args, **kwargs)
        stretches_pass(seats, 4)
        whole = seats["umpire"].verify()
        for seat in seats.values():
            assert all(stretch(seat, n).ok for n in (whole.rewinds[-1], whole.overrides[-1]))


def test_the_first_releases_store_passes():
    unpacked(RELEASES[0], "store.db.key")
    with decklog.connect(unpacked(RELEASES[0], "store.db")) as store:
        for name in ("approaches-paused", "invasion-finished"):
            stretches_pass(seats_of(store, name), 2)


@pytest.mark.parametrize("name", ["counter-revealed", "no-dice", "rewound-to-1", "thrown-twice"])
def test_the_first_releases_oddities_pass(store, name):
    store.import_log(written_by_0_1_0(name), "game")
    stretches_pass(seats_of(store, "game"), 3)


def test_a_battle_whose_lanes_are_opened_passes_while_an_older_secret_is_kept(store):
    settings = {"enemy": WOLVES, "wolf_packs": "approaches"}
    umpire = store.new("hx84", "game", seed=2, settings=settings, side="umpire")
    umpire.roll("d6", "The weather", secret=True)
    view = umpire._session.view
    while not view().opened or view().game.battle:
        umpire.play(orders=1)
    over, allies = umpire.head, umpire.seen_by("allies")
    umpire.play(orders=1)
    stretches_pass({"allies": allies}, 8)
    during, after = stretch(allies, over - 80, over - 20), stretch(allies, over + 1, umpire.head)
    assert (during.ok, during.rerun, during.not_rerun > 0) == (True, 0, True)
    assert (after.ok, after.rerun) == (True, 1)


def test_a_witnessed_game_passes_and_nothing_is_claimed_for_its_witness(store, secretive):
    red, blue, _ = secretive
    bob = blue.witness("Bob")
    bob.step()
    for secret in (False, True, False):
        red.roll("d6", "Ambush?", secret=secret)
        blue.note("We are waiting.")
        bob.step()
    red.roll("d6", "Twice")
    red.take_over()
    bob.step()
    last = blue.roll("d6", "Once").n
    bob.step()
    stretches_pass({"red": red, "blue": blue})
    assert "foresee" in str(blue.verify())
    found = stretch(blue, last)
    assert (found.fair, "foresee" in str(found), found.second_throws) == (1, False, ())
    assert "what any witness rules out, or that no throw was made twice." in found.not_proved


def test_a_die_that_was_typed_by_consent_may_be_retyped_in_a_later_stretch(store):
    store.new("journal", "strict", dice="fair-only", settings={"sides": "red,blue"})
    seats = seats_of(store, "strict")
    seats["red"].roll("d6", "Fog?", dice="table")
    seats["blue"].consent()
    seats["red"].answer(6)
    for face in (5, 4):
        seats["blue"].note("That is not what it shows.")
        seats["umpire"].retype(face)
    stretches_pass({"red": seats["red"]})
    assert "and any from then until entry" in str(stretch(seats["red"], seats["red"].head))


def test_packs_notes_and_disputes_go_on_from_before_the_stretch(store, secretive):
    red, blue, _ = secretive
    notes = [red.note("First thoughts.", private=private).n for private in (False, True)]
    dispute = blue.dispute(notes[0], "Not so").n
    for turn in range(2):
        red.draw("Events"), red.draw("Plans", secret=True), blue.draw("Plans", secret=True)
        red.edit_note(notes[turn % 2], f"Thoughts of turn {turn}.")
    red.withdraw_note(notes[0])
    ruling = red.seen_by("umpire").ruling(dispute, "It is so", upheld=False).n
    stretches_pass({"red": red})
    assert f"dismissed the dispute over entry {notes[0]}." in str(stretch(blue, ruling))
    assert "is open" not in str(stretch(blue, dispute))
    red.order("end")
    stretches_pass({"blue": blue})


def test_a_chain_of_shares_may_run_out_before_the_stretch_or_in_it(store, monkeypatch):
    for module in ("domain.log.shares", "domain.campaign"):
        monkeypatch.setattr(f"decklog.{module}.CHAIN_LENGTH", 3)
    game = store.new("journal", "j")
    for _ in range(8):
        game.roll("d6", "Fog?")
    stretches_pass({"player": game})


def test_a_seat_gets_the_same_verdict_from_a_copy_that_lacks_the_others_secrets(
    secretive, elsewhere
):
    red, blue, _ = secretive
    for square in ("A1", "B2"):
        red.order("place", counter=f"Scouts {square}", at=square, hidden=True)
        blue.order("place", counter=f"Guards {square}", at="H8")
        red.roll("d6", "Ambush?", secret=True), blue.roll("d6", "Spies?", secret=True)
    copy = elsewhere.import_log(blue.export("blue.jsonl")).seen_by("blue")
    for n in range(1, blue.head + 1):
        assert stretch(copy, n, blue.head) == stretch(blue, n, blue.head)
    assert stretch(blue, blue.head - 5, blue.head).sealed


@pytest.fixture
def forged(store, elsewhere, monkeypatch):
    """Tampers with the first throw of a battle, and returns it with the audit of the battle."""
    convoy = store.new("hx84", "hx", seed=1)
    convoy.play(orders=40)
    battle = convoy.story().battles[0]
    honest = stretch(convoy, battle.first, battle.last)
    assert (honest.ok, honest.not_rerun, honest.first > 3) == (True, 0, True)
    throw = next(line.n for line in convoy.log(honest.first) if line.kind == "dice.rolled")
    monkeypatch.setattr(exports, "audit_spool", lambda *_: True)

    def forged(tamper, relink=True):
        log = Forgery(convoy.export("hx.jsonl"))
        tamper(log, log.entries[throw - 1], throw)
        copy = elsewhere.import_log((log.relink() if relink else log).save())
        found = stretch(copy, battle.first, battle.last)
        assert "FAIL their audit" in found.verdict
        assert (found.problems[0].n, found.proved) == (throw, ())
        return found.problems[0].why

    return forged


def another_share(log, entry, n):
    """The dice do follow from this share, so only the commitment shows it to be false."""
    event = entry["event"]
    event["shares"][0]["share"] = "ab" * 32
    share = Share("host", "ab" * 32)
    event["faces"] = shares.fair_faces((share,), len(event["faces"]), event["sides"])


def test_a_forged_die_is_caught(forged):
    assert "but its shares give" in forged(tampering.die)


def test_a_forged_share_is_caught(forged):
    assert "not the one that the host had committed to" in forged(another_share)


def test_a_forged_result_is_caught(forged):
    assert 'gives a different "result"' in forged(tampering.result)


def test_a_broken_link_is_caught(forged):
    assert "does not match its link" in forged(tampering.result, relink=False)


def test_the_first_entry_is_held_to_the_link_before_it(store, elsewhere, monkeypatch):
    game = store.new("journal", "j")
    n = [game.note(text).n for text in ("One", "Two")][-1]
    log = Forgery(game.export("j.jsonl"))
    log.entries[n - 1]["event"]["text"] = "Three"
    monkeypatch.setattr(exports, "audit_spool", lambda *_: True)
    found = stretch(elsewhere.import_log(log.save()), n)
    assert (found.first, [problem.n for problem in found.problems]) == (n, [n])


def test_it_reads_little_of_the_log_even_if_the_last_throw_was_long_ago(store, monkeypatch):
    game = store.new("journal", "j")
    game.roll("d6", "Long ago")
    for _ in range(200):
        game.note("All quiet.")
    n = game.roll("d6", "At last").n
    stretch(game, n)
    read, entries = set(), StoredLog.entries

    def counted(log, *span):
        for entry in entries(log, *span):
            read.add(entry.n)
            yield entry

    monkeypatch.setattr(StoredLog, "entries", counted)
    found = stretch(store.open("j"), n)
    assert (found.ok, found.fair, found.entries) == (True, 1, 2)
    assert len(read) < 80


def test_only_a_report_of_part_of_a_long_log_has_one(store, monkeypatch):
    convoy = store.new("hx84", "hx", seed=1)
    convoy.play(orders=40)
    whole, battle = "This practice log passes its audit.", convoy.story().battles[0]

    def report(**options):
        return Path(convoy.report("r.md", **options)).read_text("utf-8")

    assert whole in report(battle=1)
    monkeypatch.setattr(drafting, "_ALWAYS_AUDITED", convoy.head - 1)
    assert whole in report()
    text, found = report(battle=1), stretch(convoy, battle.first, battle.last)
    assert f"Entries {found.first} to {found.last} of this practice log pass their audit." in text
    assert whole not in text
    for words in ("rest of the log was not audited", "taken from the store", "decklog verify"):
        assert words in text
