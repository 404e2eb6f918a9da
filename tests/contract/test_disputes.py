"""Dispute sheets, corrections, branches and forecasts work for every system."""

import warnings
from contextlib import suppress
from functools import partial
from random import Random

import pytest

from decklog import DecklogError
from decklog.audit import audit, verifier
from decklog.domain.log.receipts import Receipt
from decklog.importers.exports import read_export
from tests.audit.forgery import Forgery
from tests.audit.tampering import TAMPERINGS
from tests.contract.games import (
    GAMES,
    SYSTEMS,
    play_at_random,
    sample,
    seats_of,
    start,
    take_a_turn,
)


def between_orders(played):
    return [moments["umpire"].n for moments in played.seen if not moments["umpire"].waiting]


def test_every_kind_of_roll_has_a_sound_sheet_with_its_rule_and_exact_odds(played):
    rolls = played.seats["player"].rolls()
    kinds = {(x.event["rule"], x.event.get("reading"), x.event["source"]): x for x in rolls}
    assert rolls
    for roll in (*kinds.values(), *sample(rolls, 5)):
        sheet = played.seats["player"].explain(roll.n)
        assert (sheet.sound, sum(sheet.odds.values())) == (True, 1)
        assert sheet.outcome in sheet.odds
        assert sheet.citations or sheet.rule.startswith("duel.")
        assert "Run again" in repr(sheet) or not roll.event.get("cause")


def test_any_entry_can_be_explained(played):
    umpire = played.seats["umpire"]
    for line in {line.kind: line for line in umpire.log()}.values():
        sheet = umpire.explain(line.n)
        assert (sheet.text, sheet.sound) == (line.text, True)
        assert sheet.document().page()


def test_the_luck_report_counts_every_die_and_card(played):
    umpire = played.seats["umpire"]
    rolls = [x.event for x in umpire.rolls()]
    luck = umpire.luck()
    assert luck.size == sum(len(roll.get("faces", "1")) for roll in rolls)
    for group in luck.groups:
        assert sum(count.expected for count in group.counts) == pytest.approx(group.size, abs=0.6)


def test_tampering_is_caught_at_its_entry_even_with_the_links_made_good(played):
    tried = []
    for tamper, field in TAMPERINGS.items():
        log = Forgery(played.folder / "whole.jsonl")
        caused = (e for e in log.entries if e["event"].get("cause", 0) > 1 and e["lane"] == "open")
        if entry := next((entry for entry in caused if field in entry["event"]), None):
            tried.append(tamper)
            later = [n for n in between_orders(played) if n > entry["n"]]
            if len(later) > 2:
                del log.entries[later[2] :]  # It must be caught without the rest of the game.
            culprits = tamper(log, entry, entry["n"])
            blamed = audit(partial(read_export, log.relink().save()), SYSTEMS).problems
            assert blamed[0].n in culprits, tamper.__name__
            if tamper.__name__ in ("die", "card", "repeated", "sealed"):
                assert verifier.main("forged.jsonl") == 1, tamper.__name__
    assert tried


def test_a_cut_tail_is_caught_by_a_receipt(played):
    log, umpire = Forgery(played.folder / "whole.jsonl"), played.seats["umpire"]
    del log.entries[between_orders(played)[:20][-2] :]  # Only a short game loses just one order.
    receipt = [Receipt.parse(umpire.receipt())]
    assert audit(partial(read_export, log.save()), SYSTEMS).ok
    assert [p.n for p in audit(partial(read_export, log.save()), SYSTEMS, receipt).problems] == [
        umpire.head
    ]
    assert verifier.main("forged.jsonl", umpire.receipt()) == 1


def test_a_branch_has_its_parents_position_for_every_seat_and_plays_on(played):
    stops = sample(between_orders(played)[:-1], 3)
    assert stops
    for n in stops:
        name = f"branch at {n}"
        branch = played.seats["umpire"].branch(name, n, seed=1, dice="fair")
        seats = seats_of(played.store, name)
        for seat in seats:
            assert seats[seat].at().state == played.seats[seat].at(n).state
        branch.play(orders=5)
        assert [seat.verify().problems for seat in seats.values()] == [()] * len(seats)
        assert branch.about.parent.n == n


@pytest.mark.parametrize("game", GAMES)
def test_a_side_can_ask_what_if_in_mid_game_without_touching_it(game, tmp_path):
    store, seats = start(tmp_path, game, "game", seed=2)
    umpire, random = seats["umpire"], Random(2)
    with store:
        for turns in (1, 10, 18):
            for _ in range(turns):
                _take_a_turn_short_of_the_end(seats, random)
            now = umpire.at()
            seat = seats[now.to_move[0]]
            assert repr(seat.odds(random.choice(seat.orders()).order))
            branch = seat.branch(f"branch {now.n}", seed=1)
            assert branch.at().state == seat.at().state
            has_no_play = seat.about.system == "journal" or "own table" in now.situation
            if not has_no_play:
                assert "unfinished" not in seat.forecast(1, seed=1).outcomes
            assert seat.head == now.n


def _take_a_turn_short_of_the_end(seats, random):
    """Every question is answered, and an order that ends the game is taken back."""
    umpire, before = seats["umpire"], seats["umpire"].head
    take_a_turn(seats, random)
    while umpire.waiting:
        take_a_turn(seats, random)
    if umpire.finished:
        umpire.rewind(before, "a test")


@pytest.mark.parametrize("game", GAMES)
def test_a_game_full_of_corrections_passes_its_audit_from_every_seat(game, tmp_path):
    store, seats = start(tmp_path, game, "game", seed=3)
    umpire, random, stops, made = seats["umpire"], Random(3), [], []

    def correct():
        now = umpire.at()
        if not now.waiting:
            stops.append(now.n)
        if len(made) >= 8 or now.finished or (stops[3:] and random.random() < 0.6):
            return
        if now.n > stops[0] and not len(made) % 2:
            to = random.choice([n for n in stops if n < now.n])
            made.append(umpire.rewind(to, "a test"))
            assert [s.at().state for s in seats.values()] == [
                s.at(to).state for s in seats.values()
            ]
            return
        with suppress(DecklogError):
            made.append(_change(umpire, random))

    with store, warnings.catch_warnings(action="ignore"):
        play_at_random(seats, 3, correct)
        assert made
        for name, seat in seats.items():
            assert seat.verify().problems == ()
            assert verifier.main(str(seat.export(tmp_path / name))) == 0
            assert len(list(seat.log())) == seat.head
        store.close()
        assert store.open("game", "umpire").at().finished


def _change(umpire, random):
    """A die retyped, or a number that is already there nudged up."""
    typed = [x for x in umpire.rolls() if x.event["source"] == "table" and not x.undone]
    if typed and "faces" in typed[-1].event:
        event = typed[-1].event
        return umpire.retype(
            [face % event["sides"] + 1 for face in event["faces"]], entry=typed[-1].n
        )
    rules = random.random() < 0.5
    keys = ("speed", "knots", "men", "flotation", "turns", "moves", "meetings", "turn", "watches")
    values = umpire.at().values(rules=rules).items()
    numbers = [(k, int(v)) for k, v in values if k.rpartition(".")[2] in keys and v.isdigit()]
    key, value = random.choice(numbers or [("nothing", 0)])
    return (umpire.amend if rules else umpire.correct)({key: value + 1}, "a test")
