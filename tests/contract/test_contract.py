"""What every system must do. A new system joins by adding a game to `games.py`."""

import inspect
import sys
from collections import Counter
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import msgspec
import pytest

import decklog
from decklog.audit import audit, verifier
from decklog.domain.campaign import CampaignState
from decklog.domain.chance.table import Table
from decklog.domain.log.canonical import canonical
from decklog.domain.log.lanes import belongs_to
from decklog.importers.exports import read_export
from decklog.store import snapshots
from decklog.systems import installed
from tests.contract.games import GAMES, SYSTEMS, play_at_random, sample, start

RULES = ("prepare", "set_up", "offers", "check", "carry_out", "decide", "choose", "after_battle")


def test_every_installed_system_has_a_game_here():
    systems = {
        each.system for each in decklog.scenarios() if each.name in {g[0] for g in GAMES.values()}
    }
    assert systems == set(installed().names()) - {"blockade"}


def test_no_fact_hides_a_field_that_every_event_has():
    facts = [fact for name in SYSTEMS.names() for fact in SYSTEMS[name].facts]
    assert [f for f in facts if {"time", "cause", "kind"} & inspect.get_annotations(f).keys()] == []


@pytest.mark.parametrize("game", GAMES)
def test_random_play_ends_and_passes_its_audit_and_no_illegal_order_is_written(game, tmp_path):
    store, seats = start(tmp_path, game, "game", seed=4)
    umpire, random, refusals, tries = seats["umpire"], Random(4), [], Counter()

    def try_the_illegal():
        now, seat = umpire.at(), random.choice(list(seats.values()))
        offered = frozenset(offer.order.kind for offer in seat.orders())
        case = seat.side, offered, now.to_move, now.waiting and now.waiting.kind
        tries[case] += 1
        if tries[case] > 2:  # The same seat has twice had the same attempts refused.
            return
        system = SYSTEMS[umpire.about.system]
        kinds = [kind.__struct_config__.tag for kind in system.orders]
        attempts = [{"kind": kind} for kind in kinds if kind not in offered]
        attempts += [{"kind": "ram"}, {"kind": kinds[0], "nonsense": 1}]
        for attempt in sample(attempts, 4):
            with pytest.raises(decklog.DecklogError) as refusal:
                seat.order(attempt)
            refusals.append(refusal)
        with pytest.raises(decklog.DecklogError):
            seat.answer("nonsense")
        assert umpire.head == now.n

    with store:
        play_at_random(seats, 4, try_the_illegal)
        assert seats["player"].at().score.outcome is not None
        verdict = umpire.verify()
        assert (verdict.problems, verdict.not_rerun) == ((), 0)
    assert refusals


def test_a_state_loaded_from_a_snapshot_equals_the_full_fold(played):
    for seat in played.viewpoints:
        for view in sample(played.folds(seat)):
            assert snapshots.unpack(snapshots.pack(view), SYSTEMS) == view
    head, first = len(played.entries), snapshots.INTERVAL
    for n in {min(n, head) for n in (first - 1, first, first + 1, head // 2, head)}:
        for name, seat in played.seats.items():
            with decklog.Store(played.folder / "club.db", SYSTEMS) as fresh:
                loaded = fresh.open("game", seat.side).at(n)
            assert loaded == decklog.Moment(played.folds(name)[n - 1])


def test_what_was_seen_in_play_is_what_replay_shows(played):
    for moments in played.seen:
        for seat, moment in moments.items():
            assert moment == decklog.Moment(played.folds(seat)[moment.n - 1])


def test_replay_works_with_every_rule_function_made_to_raise(played, monkeypatch):
    expected = played.folds("umpire")[-1]

    def broken(*args, **kwargs):
        raise AssertionError("Replay ran a rule")

    for name in SYSTEMS.names():
        for rule in RULES:
            monkeypatch.setattr(type(SYSTEMS[name]), rule, broken)
    for name, module in list(sys.modules.items()):
        if name.startswith("decklog.domain.systems."):
            for label, function in inspect.getmembers(module, inspect.isfunction):
                if "table" in inspect.signature(function).parameters:
                    monkeypatch.setattr(module, label, broken)
    monkeypatch.setattr(Table, "__init__", broken)
    monkeypatch.setattr("decklog.domain.systems.convoy.rules.voyage.legs", broken)
    for search in ("fastest", "reach", "joined_to", "is_dry"):
        monkeypatch.setattr(f"decklog.domain.boards.marching.Marches.{search}", broken)

    view = CampaignState.begin(played.entries[0], SYSTEMS)
    for entry in played.entries[1:]:
        view = view.after(entry, "umpire")
    assert view == expected
    assert len(list(played.seats["umpire"].log())) == len(played.entries)


def test_no_view_holds_another_lanes_facts(played):
    """A view that could be built without those entries cannot depend on them."""
    for seat in played.seats:
        view = CampaignState.begin(played.entries[0], SYSTEMS)
        for entry, seen in zip(played.entries[1:], played.folds(seat)[1:], strict=True):
            view = view.after(entry if belongs_to(seat, entry.lane) else entry.sealed(), "umpire")
            # `sealed_lanes` only records that this fold went without them.
            assert view.but(sealed_lanes=()) == seen


def test_every_seats_export_passes_the_audit_and_the_verifier_with_the_same_links(played):
    paths = (seat.export(played.folder / f"{name}.jsonl") for name, seat in played.seats.items())
    for path in {path.read_bytes(): path for path in paths}.values():
        entries = list(read_export(path))
        assert [entry.link for entry in entries] == [entry.link for entry in played.entries]
        assert audit(entries.__iter__, SYSTEMS).problems == ()
        assert verifier.main(str(path), played.seats["umpire"].receipt()) == 0


def test_an_export_made_at_any_moment_passes_for_every_seat(played):
    for moments in sample(played.seen, 3):
        now = played.folds("umpire")[moments["umpire"].n - 1]
        entries = played.entries[: now.head]
        # Seats that have been told the same entries have the same export.
        for told in {tuple(now.discloses(e, seat) for e in entries) for seat in played.seats}:
            known = [e if shown else e.sealed() for e, shown in zip(entries, told, strict=True)]
            assert audit(known.__iter__, SYSTEMS).problems == ()


def test_a_position_restates_any_state(played):
    scenario = msgspec.json.decode(played.entries[0].event)["scenario"]
    for view in sample(played.folds("umpire")):
        system = view.game.system
        state = system.blank(msgspec.convert(scenario, system.scenario_type))
        facts = list(system.position(view.game.state))
        for _, fact in facts:
            state = system.evolve(state, msgspec.json.decode(canonical(fact), type=type(fact)))
        assert state == view.game.state
        assert len({lane for lane, _ in facts}) == len(facts)


def test_every_moment_can_be_drawn_and_every_entry_told(played):
    for seat in played.seats.values():
        assert all(line.text and line.chapter for line in seat.log())
    for view in sample(played.folds("umpire"), 30):
        moment = decklog.Moment(view)
        assert ElementTree.fromstring(moment.svg()).get("aria-label") == moment.situation
        assert all(len(row) == len(sheet.columns) for sheet in moment.sheets for row in sheet.rows)
    page = Path(played.seats["player"].report(played.folder / "report.html")).read_text("utf-8")
    assert "passes its audit" in page
