"""The audit accepts exactly those rewinds that the referee does."""

from random import Random

import pytest

import decklog
from decklog import Refused
from tests.audit.forgery import Forgery
from tests.contract.games import seats_of, take_a_turn
from tests.earlier import written_by_0_1_0


def is_allowed(umpire, to):
    try:
        umpire.rewind(to, "a test")
    except Refused:
        return False
    return True


@pytest.mark.parametrize("scenario", [each.name for each in decklog.scenarios()])
def test_a_rewind_to_any_entry_is_refused_by_both_or_by_neither(store, scenario):
    store.new(scenario, "game", seed=1, dice="table")
    seats, random = seats_of(store, "game"), Random(1)
    umpire = seats["umpire"]
    for _ in range(4):
        take_a_turn(seats, random)
    targets = range(1, min(umpire.head, 14))
    forged = Forgery(umpire.export("honest.jsonl"))
    rewinds = {
        forged.add("campaign.rewound", to=to, reason="a test", by="umpire")["n"]: to
        for to in targets
    }
    blamed = {rewinds[n] for n in forged.relink().problems()}
    refused = {to for to in targets if not is_allowed(umpire, to)}
    assert (blamed, refused < set(targets)) == (refused, True)
    assert [seat.verify().problems for seat in seats.values()] == [()] * len(seats)


def test_a_rewind_to_the_automatons_wait_for_a_witness_passes(store):
    game = store.new("western-approaches", "wolves", side="umpire")
    ann = game.witness("Ann")
    ann.step()
    waiting = game.play(orders=1, side="axis").head
    ann.step()
    assert game.at(waiting).waiting.order == 0
    game.rewind(waiting, "again")
    assert [game.seen_by(side).verify().problems for side in (None, "umpire")] == [(), ()]


def test_a_log_that_an_earlier_release_rewound_to_its_first_entry_is_imported(store):
    game = store.import_log(written_by_0_1_0("rewound-to-1"))
    (rewind,) = game.verify().rewinds
    assert (next(game.log(rewind)).event["to"], game.verify().ok) == (1, True)
