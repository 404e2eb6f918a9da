import shutil
import subprocess
import sys

import pytest

import decklog
from decklog import Refused
from decklog.domain.log.events import Share
from decklog.service import commands
from tests.earlier import check_signatures_quickly, passes


def settle(*witnesses):
    while [witness for witness in witnesses if witness.step()]:
        pass


def test_a_witness_on_another_machine_answers_while_it_is_up(store, server):
    bank = store.new("dogger-bank", "bank")
    british = server.seat(bank, "british")
    words = ["--store", server.url, "--token", bank.invite("german", "Ann"), "witness", "bank"]
    with subprocess.Popen(
        [sys.executable, "-m", "decklog.cli", *words], stdout=subprocess.PIPE, text=True
    ) as ann:
        try:
            assert "Ann is a witness" in ann.stdout.readline()
            written = british.roll("2d6", "Fog?")
            roll = next(x for x in british.follow(written.n, timeout=30) if x.kind == "dice.rolled")
        finally:
            ann.kill()
    assert [share["keeper"] for share in roll.event["shares"]] == ["Ann", "host"]
    waiting = british.order("fire", ship="Lion", target="Blücher").waiting
    assert (waiting.kind, waiting.side, bank.at().waiting.prompt[:15]) == (
        "witness",
        "Ann",
        "Waiting for Ann",
    )
    assert passes(british)
    assert "No one could foresee" in repr(british.explain(roll.n))
    assert "It claims to be Decklog's command." in str(british.verify())


def test_a_notebook_witnesses_in_the_background(store, server):
    game = store.new("journal", "j")
    player = server.seat(game, "player")
    witness = server.seat(game, "spectator", "Cat").witness().start()
    drawn = next(
        x for x in player.follow(player.draw("Wind?").n, timeout=30) if x.kind == "card.drawn"
    )
    witness.leave()
    assert (len(drawn.event["shares"]), witness.fault, player.roll("d6", "Alone").waiting) == (
        2,
        None,
        None,
    )
    assert passes(player)


def test_while_the_dice_wait_nothing_else_may_be_done_but_notes(store):
    game = store.new("journal", "j")
    game.witness("Ann").step()
    game.roll("d6", "Fog?")
    for attempt in (lambda: game.answer(6), lambda: game.rewind(2, "why"), lambda: game.draw("x")):
        with pytest.raises(Refused, match="waiting for Ann"):
            attempt()
    game.note("Still waiting")
    assert "has not been answered" in str(game.verify())
    assert game.dismiss_witness("ann").lines[-1].kind == "dice.rolled"
    assert ("was cancelled" in str(game.verify()), passes(game)) == (True, True)


@pytest.mark.parametrize(
    ("scenario", "settings"), [("guadalcanal", {"turns": 3}), ("hx84", {"house.moves": 2})]
)
def test_two_witnesses_see_a_whole_game_through_its_sealed_lanes(
    store, scenario, settings, monkeypatch
):
    check_signatures_quickly(monkeypatch)
    umpire = store.new(scenario, "game", settings=settings, side="umpire")
    seats = [umpire.seen_by(side) for side in umpire.about.sides]
    witnesses = [seat.witness() for seat in seats]
    settle(*witnesses)
    seats[0].roll("d6", "In secret", secret=True)
    assert (seats[1].waiting.kind, passes(seats[1])) == ("witness", True)
    while not umpire.finished and umpire.head < 300:
        if not [witness for witness in witnesses if witness.step()]:
            umpire.play(orders=5)
    rolls = [*umpire.rolls(), *umpire.rolls(rule="whim")]
    assert {len(roll.event["shares"]) for roll in rolls} == {3}
    assert (all(map(passes, (umpire, *seats))), umpire.verify().keeper_changes[2:]) == (True, ())


@pytest.mark.parametrize("asks_again", [False, True])
def test_a_host_that_rolls_back_or_asks_twice_for_one_share_is_refused(
    store, start, tmp_path, asks_again
):
    game = store.new("journal", "j")
    token = game.invite("spectator", "Ann")
    with decklog.connect(start().url, token) as honest:
        ann = honest.open("j").witness()
        ann.step()
        store.copy_to("backup.db")
        game.roll("d6", "Fog?")
        ann.step()
    shutil.rmtree(tmp_path / "data" / "decklog" / "served")  # Her pledge alone must be enough.
    with (
        decklog.connect("backup.db") as backup,
        decklog.connect(start("--store", "backup.db").url, token) as cheat,
    ):
        if asks_again:
            backup.open("j").roll("d6", "Something that a 1 is good for")
        with pytest.raises(
            Refused, match="at entry 5, and the log no longer has that request"
        ) as refusal:
            cheat.open("j").witness().step()
        assert backup.open("j").rolls() == []
        assert str(refusal.value).endswith("decklog witness j --go-on")
        restored = backup.open("j")
        restored.take_over()
        ann = cheat.open("j").witness()
        assert ann.step(go_on=True).endswith("has reported 1 abandoned request.")
        if not asks_again:
            restored.roll("d6", "Fog?")
        ann.step()
        (roll,) = restored.rolls()
        assert [each["keeper"] for each in roll.event["shares"]] == ["Ann", "host"]
        assert cheat.open("j").verify().second_throws == (roll.n,)


def test_a_witness_goes_no_further_until_its_share_is_in_the_log(store, monkeypatch):
    game = store.new("journal", "j")
    ann = game.witness("Ann")
    ann.step()
    game.roll("d6", "Fog?")
    # A host that has seen the share, and asks again in place of throwing.
    monkeypatch.setattr(
        "decklog.domain.play.referee.Referee.deliver",
        lambda self, request, shares: self._resume(request),
    )
    ann.step()
    with pytest.raises(Refused, match="at entry 5, and the log goes on without it"):
        ann.step()


def test_the_host_writes_no_false_share_or_used_commitment(store):
    game = store.new("journal", "j")
    game.witness("Ann").step()
    join = next(game.log(3)).event
    game.roll("d6", "Fog?")
    link = list(game.entries())[-1].link
    for command, why in (
        (commands.GiveShare(link, Share("Ann", "00" * 32, signature="00" * 64)), "not the share"),
        (commands.JoinAsWitness("Bob", join["key"], join["commitments"]), "has been used"),
        (commands.JoinAsWitness("Host", join["key"], join["commitments"]), "the store itself"),
    ):
        with pytest.raises(decklog.DecklogError, match=why):
            game._session.backend.submit("player", command)
    assert game.head == 5


def test_a_command_prints_what_the_witnessed_dice_gave(store, start, run, monkeypatch):
    monkeypatch.setattr("decklog.api.sharing.WITNESS_PATIENCE", 60)
    bank, server = store.new("dogger-bank", "bank"), start()
    own = ("--store", server.url, "--token", bank.invite("british"))
    ann = server.seat(bank, "german", "Ann").witness().start()
    try:
        rolled = run(*own, "roll", "bank", "2d6", "--for", "Fog?", "--json").json
        roll = bank.rolls()[-1]
        assert (rolled["n"], rolled["faces"]) == (roll.n, list(roll.event["faces"]))
        assert (rolled["total"], rolled["waiting"]) == (sum(rolled["faces"]), None)
        assert run(*own, "draw", "bank", "--for", "Wind?", "--json").json["card"]
        for words in (
            "roll bank d6 --for Rain?",
            "roll bank d6 --for Spy? --secret",
            "order bank fire ship=Lion target=Blücher",
        ):
            out = run(*own, *words.split()).out
            assert (bank.seen_by("british").rolls()[-1].text in out, "itness" in out) == (
                True,
                False,
            )
    finally:
        ann.stop()


def test_a_command_says_which_witness_it_has_waited_for(store, run, monkeypatch):
    monkeypatch.setattr("decklog.api.sharing.WITNESS_PATIENCE", 0)
    game = store.new("journal", "j")
    ann = game.witness("Ann")
    ann.step()
    words = ("roll", "j", "d6", "--for", "Fog?", "--key", "1")
    assert "Waiting for Ann to witness the dice: Fog?" in run(*words).out
    ann.step()
    head = game.head
    game.roll("d6", "Later")
    again = run(*words, "--json").json
    assert (again["head"], again["faces"]) == (head, list(game.rolls()[0].event["faces"]))


def test_revoking_a_witnesss_last_token_says_how_to_free_the_dice(store, run):
    game = store.new("journal", "h3")
    for player in ("L", "L", "M"):
        game.invite("spectator", player)
    store.invite_organiser("Old Cat")
    settle(game.witness("L"), game.witness("Old Cat"))
    assert [run("seats", "h3", "--revoke", each).err for each in ("M", game.seats()[0].id)] == [
        "",
        "",
    ]
    assert "decklog witness h3 --dismiss L\n" in run("seats", "h3", "--revoke", "L").err
    assert 'decklog witness h3 --dismiss "Old Cat"' in run("seats", "--revoke", "Old Cat").err
