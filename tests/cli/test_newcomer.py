"""The slips of someone who is new to the command line, and what they are told."""

import io
import shlex
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

import decklog
from decklog.cli.hints import as_typed


@pytest.fixture
def hx(store):
    """With the players' own dice. The contact roll is entry 9, and a second has been asked for."""
    hx = store.new("hx84", "my convoy", dice="table", seed=1)
    hx.order("sail")
    hx.order("advance")
    hx.answer(5, 6)
    hx.order("advance")
    return hx


def suggested(ran, opening="Next:"):
    line = next(line for line in ran.out.splitlines() if line.startswith(opening))
    return shlex.split(line.partition(" decklog ")[2].partition("   (")[0])


@pytest.mark.parametrize("scenario", [each.name for each in decklog.scenarios()])
def test_the_next_order_can_be_pasted_as_it_is_printed(run, store, scenario):
    game = store.new(scenario, "my game", seed=1, side="umpire")
    for _ in range(3):
        side = (game.at().to_move[0],) if game.about.sides else ()
        shown = run("show", "my game", *(word for each in side for word in ("--as", each)))
        if suggested(shown)[0] == "order":
            head = game.head
            assert (run(*suggested(shown)).err, game.head > head) == ("", True)
        game.play(orders=5)
    assert "|" not in shown.out.partition("Next:")[2]


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("answer NAME 7", "Type each die, and not their total."),
        ("retype NAME 9 5 4", "That is for entry 9, the latest typed. For another, add --entry N."),
        ("retype NAME 1 1 --why oops", "No such option"),
        ("order NAME advance", "(Contact in Diamonds 2). Give that first, with decklog answer."),
        ("order NAME station", "was not given. For examples, run decklog orders."),
        ("note NAME Tea break. Back soon", "Put quotation marks round any name or text"),
        ("audit NAME", "Use verify to audit"),
    ],
)
def test_a_slip_is_told_what_to_do_instead(run, hx, words, told):
    head, ran = hx.head, run(*("my convoy" if w == "NAME" else w for w in words.split()))
    assert (ran.status, hx.head) == (2, head)
    assert told in ran.err


@pytest.mark.parametrize("reply", ["n", "y"])
def test_a_retype_asks_before_it_undoes_later_play_and_can_be_taken_back(
    run, hx, monkeypatch, reply
):
    hx.answer(5, 5)
    head, state = hx.head, hx.at().state
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{reply}\n"))
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    ran = run("retype", "my convoy", "5", "4", "--entry", "9")
    assert "This undoes 1 later order." in ran.out
    if reply == "n":
        assert (ran.status, ran.err, hx.head) == (2, "Nothing was changed.\n", head)
    else:
        assert ran.err.endswith(f"To bring them back, rewind to entry {head}.\n")
        assert hx.at().state != state
        hx.rewind(head, "as it was")
        assert hx.at().state == state


def test_the_automaton_says_how_to_go_on_without_your_dice(run, hx):
    ran = run("play", "my convoy", "--orders", "1")
    assert "no order to give" not in ran.out
    assert run(*suggested(ran, "Or, for the automaton")).status == 0
    assert hx.waiting is None


def test_each_order_is_listed_as_it_is_typed_and_in_words(run, store):
    offers = store.new("coronel", "c", seed=1, side="british").orders()
    listed = run("orders", "c", "--as", "british").out
    assert offers
    for offer in offers:
        assert offer.label
        assert f"\n{as_typed(offer.order)}\n    {offer.label}: {offer.text}\n" in listed


def test_a_die_that_no_one_owns_is_offered_to_decklog(run, store):
    store.new("journal", "j", dice="table")
    assert suggested(run("roll", "j", "d41", "--for", "Which ship?")) == ["answer", "j", "fair"]


def test_a_dispute_says_how_to_end_it_and_may_be_named_by_the_disputed_entry(run, hx):
    assert run(*suggested(run("dispute", "my convoy", "9", "Cocked"), "To end it")).status == 0
    hx.dispute(9, "Still cocked")
    assert "The game is as it was." in run("ruling", "my convoy", "9", "upheld", "So it was").out
    assert [dispute.upheld for dispute in hx.disputes()] == [False, True]


def test_the_list_says_when_each_was_played_and_which_has_ended(run, hx, store):
    before = datetime.now(UTC).date().isoformat()
    store.new("journal", "done").order("end")
    ours, done = run("list", "--json").json
    assert (ours["finished"], done["finished"]) == (False, True)
    assert before <= done["played"] <= datetime.now(UTC).date().isoformat()
    ran = run("list")
    assert ran.out.splitlines()[2].split()[-2:] == [done["played"], "(ended)"]
    assert suggested(ran, "To see") == ["show", "my convoy"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_receipt_may_be_given_in_a_file(run, hx, encoding):
    Path("receipt.txt").write_text(f"{hx.receipt()}\n", encoding)
    hx.export("whole.jsonl")
    Path("cut.jsonl").write_bytes(b"".join(e.line() + b"\n" for e in list(hx.entries())[:9]))
    assert run("verify", "whole.jsonl", "--receipt", "receipt.txt").status == 0
    assert "has been cut short" in run("verify", "cut.jsonl", "--receipt", "receipt.txt").out


def test_the_wrong_file_is_not_called_a_log(run):
    Path("report.html").write_text("<!doctype html>", "utf-8")
    ran = run("verify", "report.html")
    assert (ran.status, "does not begin as a Decklog log does" in ran.out) == (1, True)
