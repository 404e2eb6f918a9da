"""What is opened when a battle or a campaign ends, and what stays sealed."""

import warnings

import pytest

from decklog import Advice
from tests.contract.games import GAMES, seats_of
from tests.earlier import passes_everywhere, written_by_0_1_0


def in_battle(game):
    return "battle" in game.at().state


def fight_the_battle(umpire):
    while not in_battle(umpire):
        umpire.play(orders=1)
    while in_battle(umpire):
        umpire.play(orders=1)
    assert not umpire.finished


def sealed_lanes(seat):
    return {entry.lane for entry in seat.entries() if entry.is_sealed}


def test_the_end_of_a_battle_opens_its_secrets_and_not_its_campaigns(store):
    scenario, settings, _ = GAMES["hx84 with wolf packs"]
    store.new(scenario, "hx", seed=0, settings=settings | {"automaton": "", "start": {}})
    seats = seats_of(store, "hx")
    allies, umpire = seats["allies"], seats["umpire"]
    secret = seats["axis"].roll("d6", "Where is Scheer?", secret=True)
    while "axis.battle" not in sealed_lanes(allies):
        umpire.play(orders=1)
    assert (sealed_lanes(seats["axis"]), passes_everywhere(seats)) == (set(), True)

    fight_the_battle(umpire)
    assert [e.n for e in allies.entries() if e.is_sealed] == [secret.n - 1, secret.n]
    (opening,) = (line for line in allies.log() if line.kind == "lanes.opened")
    assert opening.text.startswith("The secrets of Allies and Axis in the battle are opened")
    assert passes_everywhere(seats)


def test_a_battle_in_an_older_campaign_keeps_its_secrets_until_the_campaign_ends(store):
    store.import_log(written_by_0_1_0("in-a-battle"), "hx")
    seats = seats_of(store, "hx")
    fight_the_battle(seats["umpire"])
    assert "Where is Scheer?" not in "".join(line.text for line in seats["allies"].log())
    assert passes_everywhere(seats)


def test_the_umpires_private_notes_stay_private_after_the_end(secretive):
    red, blue, _ = secretive
    umpire = red.seen_by("umpire")
    red.order("place", counter="Ambush", at="C3", hidden=True)
    umpire.roll("d6", "Is it noticed?", secret=True)
    with warnings.catch_warnings(action="error"):
        note = umpire.note("Red is cheating.", private=True)
        umpire.rewrite("summary", "A poor show.")
    red.order("end")
    assert (sealed_lanes(blue), blue.journal().notes) == ({"umpire.notes"}, ())
    assert [each.n for each in umpire.journal().notes] == [note.n]
    assert passes_everywhere({"blue": blue, "umpire": umpire})


def test_the_umpire_of_an_older_campaign_is_warned_that_his_notes_will_be_opened(store):
    umpire = store.import_log(written_by_0_1_0("in-a-battle")).seen_by("umpire")
    with pytest.warns(Advice, match="Every player will be able to read this"):
        note = umpire.note("They have not a hope.", private=True)
    with pytest.warns(Advice, match="Every player will be able to read this"):
        umpire.edit_note(note.n, "They have a hope.")
    with warnings.catch_warnings(action="error"):
        umpire.note("For all to see.")
        umpire.seen_by("axis").note("For the Axis.", private=True)
    assert umpire.verify().ok
