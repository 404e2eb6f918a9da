"""Games that wait on another player: for consent to a correction, or for a witness."""

from contextlib import closing
from queue import Queue

import pytest

from decklog.remote import wire
from decklog.server.service import SeatAccess, ServerService
from decklog.service import commands, outbox, seat_tokens, senders


@pytest.mark.parametrize("allower", ["defender", "umpire"])
def test_a_retyped_order_keeps_the_name_of_the_player_who_gave_it(store, start, allower):
    game, server = store.new("hastings", "ty", dice="table"), start()
    ty, tz = server.seat(game, "invader", "Ty"), server.seat(game, allower, "Tz")
    ty.roll("2d6", "x")
    ty.answer(3, 4)
    ty.retype(5, 5, reason="typo")
    lines = {line.kind: line for line in tz.consent().lines}
    assert lines["order.given"].text.startswith("Invader (Ty)")
    assert (lines["order.given"].event["player"], game.verify().ok) == ("Ty", True)
    assert "Tz" not in repr([line.event for line in lines.values()])


@pytest.fixture
def chat(store, monkeypatch):
    """A game, a way to send the invader's commands to a club, and what its webhook posts."""
    game, club, heard = store.new("hastings", "ha"), ServerService(store), Queue()
    monkeypatch.delenv("DECKLOG_NOTIFY")
    monkeypatch.setattr(senders, "send", lambda url, text, verbatim: heard.put(text))
    game.set_webhook("http://127.0.0.1/never-called")
    who = seat_tokens.holder(store._database(), game.invite("invader"))
    with closing(club.sweeper):
        yield (
            game,
            lambda command: SeatAccess(club, who, who.campaign).submit(
                command, wire.WriteRequest()
            ),
            heard,
        )


ROLL = commands.GiveOrder({"kind": "roll", "dice": "d6", "purpose": "A secret", "secret": True})


def test_the_webhook_and_the_api_say_whose_consent_is_awaited(chat, start, monkeypatch):
    game, send, heard = chat
    send(commands.Rewind(send(ROLL).first - 1, "why"))
    assert heard.get(timeout=30) == (
        "ha: invader asks for a correction, which waits for the consent of defender."
    )
    monkeypatch.setenv("DECKLOG_NOTIFY", "off")
    listed = start().http(game.invite("spectator")).get("/campaigns").json()
    assert listed[0]["to_consent"] == ["defender"]


def test_the_webhook_tells_at_once_of_a_die_that_is_typed_into_a_fair_game(chat):
    _, send, heard = chat
    send(commands.GiveOrder({"kind": "roll", "dice": "d6", "purpose": "Wind"}, "table"))
    n = send(commands.GiveAnswer("6")).last
    send(ROLL.but(dice="table"))
    posts = iter(lambda: heard.get(timeout=30), None)
    about_dice = (post for post in posts if "your move" not in post)
    assert next(about_dice) == (
        f"ha: a player's own die or card was typed in, at entry {n}. Wind: 1d6 shows 6 (typed in)."
    )
    assert next(about_dice) == "ha: invader is typing in a secret throw."


def test_the_webhook_names_a_witness_only_while_the_dice_wait(chat, store, monkeypatch):
    monkeypatch.setattr(outbox, "GRACE", 0)
    game, send, heard = chat
    bob = game.witness("Bob")
    bob.step()
    send(ROLL)
    assert heard.get(timeout=30) == "ha: the dice are waiting for Bob to witness."
    bob.step()
    monkeypatch.setattr(outbox, "GRACE", 10)
    send(ROLL)
    bob.step()
    store.close()  # It waits for whatever is still to be sent.
    assert heard.empty()
