"""Which orders may be taken back, and how the rest of Decklog then reads the log."""

import subprocess
import sys

import pytest

import decklog
from decklog import Advice, Refused
from decklog.analysis.tracing import Tracer
from decklog.audit import verifier
from decklog.domain.campaign import MOST_UNDOS
from decklog.session.session import session_of
from decklog.session.undo import losses, undoable
from tests import toys
from tests.audit.forgery import Forgery


def offered(campaign):
    return undoable(session_of(campaign))


def place(seat, name="Scouts", **fields):
    return seat.order("place", counter=name, at="B2", **fields).n


def counters(seat):
    return sorted(counter.name for counter in session_of(seat).view().game.state.counters)


def forged(campaign, **fields):
    """Why the audit rejects a withdrawal that is added to the whole log."""
    log = Forgery(campaign.seen_by("umpire").export("honest.jsonl"))
    entry = log.add("order.withdrawn", **fields)
    return log.relink().problems().get(entry["n"], "")


def assert_refused_by_both(seat, order, why, lane="open"):
    assert offered(seat) == ""
    with pytest.raises(Refused):
        seat.undo()
    assert why in forged(seat, lane=lane, by=seat.side, order=order)


def test_three_orders_are_taken_back_in_turn_and_notes_stand(secretive):
    red, blue, _ = secretive
    for name in "ABC":
        place(red, name)
        blue.note("Watching.", private=True)
        red.note(f"Deployed {name}.")
    for name in "CBA":
        assert offered(red) == f"place {name}"
        red.undo()
    assert (offered(red), counters(blue), len(red.search("deployed"))) == ("", [], 3)
    assert {line.kind for line in red.log() if line.undone} == {"order.given", "journal.placed"}
    audit = blue.verify()
    assert (audit.ok, audit.remarks, audit.rewinds) == (True, (), ())


@pytest.mark.parametrize(
    "since",
    [
        lambda red, blue: red.roll("d6", "Fog"),
        lambda red, blue: red.roll("d6", "Fog", dice="table"),
        lambda red, blue: red.draw("Fate"),
        lambda red, blue: blue.roll("d6", "Fog", secret=True),
        lambda red, blue: (place(blue, "Spies", hidden=True), blue.undo()),
        lambda red, blue: (place(blue, "Spies"), blue.undo()),
        lambda red, blue: blue.dispute(3, "Not there."),
        lambda red, blue: red.seen_by("umpire").rewind(red.note("Oops.").n - 1, "again"),
    ],
)
def test_chance_or_anothers_act_ends_the_undo(secretive, since):
    red, blue, _ = secretive
    order = place(red)
    since(red, blue)
    assert_refused_by_both(red, order, "order")


def test_a_revealed_counter_stays_revealed(secretive):
    red, _, _ = secretive
    place(red, hidden=True)
    assert_refused_by_both(red, red.order("reveal", counter="Scouts").n, "had shown")


def test_an_open_order_is_not_taken_back_past_a_secret_one(secretive):
    red, _, _ = secretive
    order = place(red)
    place(red, "Spies", hidden=True)
    red.undo()
    assert_refused_by_both(red, order, "No order could be withdrawn")


@pytest.mark.parametrize("surfaced", [False, True])
def test_a_look_at_a_sea_card_stands_whatever_it_finds(store, surfaced):
    for seed in range(20):
        axis = store.new("western-approaches", f"wolves {seed}", seed=seed, side="axis")
        allies = axis.seen_by("allies")
        axis.order("lay", at="9-4,9-9,9-13")
        for boat, card in (("U-47", "A"), ("U-99", "B"), ("U-100", "C")):
            axis.order("hide", vessel=boat, card=card, surfaced=surfaced)
        umpire = axis.seen_by("umpire")
        while not umpire.finished and umpire.head < 400:
            spots = [offer for offer in allies.orders() if offer.order.kind == "spot"]
            if not spots:
                umpire.play(orders=1)
                continue
            look = allies.order(spots[0].order)
            if {"approaches.nothing-seen", "approaches.revealed"} & {x.kind for x in look.lines}:
                assert_refused_by_both(allies, look.n, "had shown")
                return
    pytest.fail("No card was ever in sight.")


def test_an_order_that_the_automaton_has_answered_stands(store):
    game = store.new("guadalcanal", "night", seed=1, settings={"automaton": "ijn"}, side="usn")
    game.play(orders=1, side="usn")
    given = game.order("done")
    while "sealed" not in {line.kind for line in given.lines}:
        given = game.order("done")
    assert_refused_by_both(game, given.n, "No order could be withdrawn")


def test_a_side_at_war_takes_back_being_done_and_then_its_secret_orders(store):
    umpire = store.new("succession", "war", seed=1, settings={"automaton": ""}, side="umpire")
    one, other = map(umpire.seen_by, umpire.at().to_move[:2])
    before = [seat.at().state for seat in (one, other, umpire)]
    march = next(offer.order for offer in one.orders() if offer.order.kind == "march")
    one.order(march)
    one.order("done")
    assert [one.undo().lines[0].lane for _ in range(2)] == ["open", one.side]
    assert [seat.at().state for seat in (one, other, umpire)] == before
    assert [seat.verify().problems for seat in (one, other, umpire)] == [()] * 3
    again = one.order(march).n
    other.order(next(offer.order for offer in other.orders() if offer.order.kind == "march"))
    assert_refused_by_both(one, again, "Only the order", lane=one.side)


def test_whoever_may_stand_in_for_a_side_may_undo_for_it(store, secretive):
    red, blue, nobody = secretive
    place(red)
    assert (offered(blue), offered(nobody)) == ("", "")
    assert red.seen_by("umpire").undo().lines[0].event["by"] == "red"
    solo = store.new("coronel", "solo", seed=1)
    while not offered(solo):
        solo.order(solo.orders()[0].order)
    assert solo.undo().lines[0].event["by"] in solo.about.sides


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({}, ""),
        ({"by": "blue"}, "someone else's"),
        ({"player": "Eve"}, "someone else's"),
        ({"lane": "open"}, "in its own lane"),
        ({"order": 3}, "Only the order"),
        ({"order": 99}, "Only the order"),
        ({"cause": 5}, "Only the order"),
    ],
)
def test_a_withdrawal_must_match_its_order(secretive, change, why):
    red, _, _ = secretive
    place(red, hidden=True)
    honest = {"lane": "red", "by": "red", "order": place(red, "Spies", hidden=True)}
    found = forged(red, **honest | change)
    assert (why in found, bool(found)) == (True, bool(why))


def test_there_is_a_limit_and_snapshots_keep_to_it(store):
    game = store.new("journal", "long")
    for _ in range(MOST_UNDOS + 1):
        game.order("turn")
    for _ in range(MOST_UNDOS):
        game.undo()
    again = store.open("long")
    assert (offered(again), again.at().state) == ("", game.at(4).state)
    assert again.verify().ok
    assert "No order could be withdrawn" in forged(again, by="player", order=3)


def test_a_secret_undo_is_read_as_undone_once_it_is_opened(secretive, elsewhere):
    red, blue, nobody = secretive
    order = place(red, "Phantoms", hidden=True)
    assert red.search("phantoms")
    assert red.story().chapters
    red.undo()
    place(red, hidden=True)
    assert not any(line.undone for line in blue.log())
    blue.order("end")
    while blue.to_consent:
        red.consent()
    copy = elsewhere.import_log(blue.export("blue.jsonl"), "copy").seen_by("blue")
    for seat in (red, blue, nobody, copy):
        assert [line.n for line in seat.log() if line.undone] == [order, order + 1]
        assert {line.undone for line in seat.search("phantoms")} == {True}
        assert "Phantoms" not in str(seat.story(hindsight=True))
        assert "has been undone" in str(seat.explain(order + 1))
    assert "Scouts" in str(nobody.story())
    assert losses(session_of(blue), order - 1) == "This undoes 2 later orders."
    assert subprocess.run([sys.executable, verifier.__file__, "blue.jsonl"]).returncode == 0


def test_a_rewind_brings_back_an_order_that_was_withdrawn(store):
    game = store.new("journal", "club")
    order = place(game)
    withdrawal = game.undo().n
    place(game, "Spies")
    game.rewind(withdrawal, "to just after the undo")
    assert counters(game) == []
    game.rewind(withdrawal - 1, "to just before it")
    assert (counters(game), next(game.log(order)).undone) == (["Scouts"], False)
    assert (offered(game), game.verify().ok) == ("", True)


def test_a_retype_counts_only_the_orders_that_stood(store):
    game = store.new("journal", "club")
    game.roll("d6", "Fog", dice="table")
    die = game.answer(3).head
    assert losses(session_of(game), die) == ""
    place(game)
    place(game, "Spies")
    game.undo()
    with pytest.warns(Advice, match="This undoes 1 later order. To bring"):
        game.retype(4)
    assert (counters(game), game.verify().ok) == ([], True)


def test_losses_allow_for_sealed_play_and_not_for_private_notes(secretive):
    red, blue, _ = secretive
    n = blue.note("Hmm.", private=True).n - 1
    assert losses(session_of(red), n) == ""
    place(blue, hidden=True)
    assert losses(session_of(red), n) == "This undoes any later orders that you cannot see."
    place(red, "Spies")
    assert losses(session_of(red), n).endswith("1 later order, besides any that you cannot see.")


def test_the_pack_is_left_alone(store):
    game = store.new("journal", "club", seed=1)
    game.draw("Fate")
    place(game)
    game.undo()
    assert game.draw("Fate").lines[-1].event["shuffled"] is False
    assert game.verify().ok


def test_by_file(secretive, elsewhere):
    red, blue, _ = secretive
    place(red, "A")
    place(red, "B")
    copy = elsewhere.import_log(red.export("red.jsonl"), "fog").seen_by("red")
    with pytest.raises(Refused, match="given by red"):
        copy.seen_by("blue").by_post("blue.orders").undo()
    post = copy.by_post("red.orders")
    post.undo()
    post.order("place", counter="B", at="C3")
    assert blue.receive("red.orders", "red") == blue.receive("red.orders", "red")
    assert (counters(blue), blue.head) == (["A", "B"], copy.head + 3)


def test_the_command(store, run):
    order = place(store.new("journal", "club"))
    assert f"The order at entry {order} is taken back." in run("undo", "club").out
    assert "There is no order to undo." in run("undo", "club").err
    assert decklog.verify(store.open("club").export("club.jsonl")).ok


class Parley(toys.Duel):
    """Its order asks for two choices, and throws no die."""

    def carry_out(self, side, order, table):
        for asked in (side, "right"):
            table.choose(asked, "Stand?", ("yes", "no"))
        table.declare(toys.Done(side))


@pytest.mark.parametrize(("answers", "may"), [(0, True), (1, True), (2, False)])
def test_an_order_that_waits_for_a_choice_is_undone_until_another_answers(tmp_path, answers, may):
    with decklog.Store(tmp_path / "toys.db", toys.with_toys(duel=Parley)) as store:
        left = store.new(toys.scenario_file(tmp_path, "duel"), "parley", side="left")
        left.order("go")
        for side in ("left", "right")[:answers]:
            left.seen_by(side).answer("yes")
        assert bool(offered(left)) == may
        if may:
            assert left.undo().waiting is None
            left.order("go")
        assert left.verify().problems == ()


def test_a_search_for_causes_steps_over_what_was_withdrawn(store):
    game = store.new("journal", "club")
    first = place(game, "A")
    place(game, "B")
    game.undo()
    last = place(game, "C")
    tracer = Tracer(session_of(game).log, "player", "player", game.head)
    assert [each.n for each in tracer.before(tracer.event(last + 1), first)] == [first + 1]
