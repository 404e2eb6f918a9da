"""Random play of every rule set, with orders taken back on the way."""

from random import Random

import pytest

from decklog import Refused
from decklog.audit.rules import run_again
from decklog.domain.play import orders, withdrawals
from decklog.session.session import session_of
from decklog.session.undo import undoable
from tests.contract.games import GAMES, start, take_a_turn

TURNS = 40
DEALS = 6


def games_of(seats):
    return {name: session_of(seat).view().game for name, seat in seats.items()}


def assert_no_secret_bears_on(session):
    """The order has the same results however the hidden things are dealt."""
    record = withdrawals.last_order(session.log, session.view(), session.seat, "")
    known = session.view(record.n - 1)
    order = orders.recorded_order(known.game, record.given.order)
    for seed in range(DEALS if known.game.keeps_secrets() else 0):
        dealt = known.game.dealt(session.seat, Random(seed))
        run_again(record._replace(before=known.but(game=dealt)), order)


def play_with_undos(seats, random, turns):
    """Gives the entries of the orders that were taken back."""
    umpire, before, withdrawn = seats["umpire"], {}, []
    for _ in range(turns):
        if umpire.finished:
            break
        before[umpire.head + 1] = games_of(seats)
        take_a_turn(seats, random)
        for name in umpire.about.sides or ["player"]:
            session = session_of(seats[name])
            if not undoable(session):
                with pytest.raises(Refused):
                    seats[name].undo()
            while undoable(session) and random.random() < 0.4:
                assert_no_secret_bears_on(session)
                [line] = seats[name].undo().lines
                withdrawn.append(line.event["order"])
                assert games_of(seats) == before[withdrawn[-1]]
    return withdrawn


@pytest.mark.parametrize("game", GAMES)
def test_an_undo_leaves_every_seat_as_it_was_and_passes_every_audit(tmp_path, game):
    store, seats = start(tmp_path, game, "game", seed=2)
    with store:
        withdrawn, umpire = play_with_undos(seats, Random(2), TURNS), seats["umpire"]
        orders_given = [line for line in umpire.log() if line.kind == "order.given"]
        assert [line.n for line in orders_given if line.undone] == sorted(withdrawn)
        for name, seat in seats.items():
            audit, session = seat.verify(), session_of(seat)
            assert (audit.problems, audit.rewinds, audit.undone) == ((), (), ())
            assert session.alongside().view() == session.view(), name
            for n in withdrawn[-2:]:
                assert session.verify_stretch(n + 2, umpire.head).problems == ()
        assert umpire.story().chapters
