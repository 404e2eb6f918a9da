"""Undo, and a changed listing, as they are seen through a server."""

import pytest

import decklog
from decklog import Refused
from decklog.session.session import session_of
from decklog.session.undo import undoable


def test_a_secret_order_is_taken_back_by_its_giver_alone(store, server):
    game = store.new("journal", "fog", settings={"sides": "red,blue"})
    ann, bob = server.seat(game, "red", "Ann"), server.seat(game, "blue", "Bob")
    others = bob, server.seat(game, "red", "Cat"), server.seat(game, "umpire", "Una")
    order = ann.order("place", counter="Scouts", at="B2", hidden=True).n
    assert [undoable(session_of(each)) for each in (ann, *others)] == ["place Scouts", "", "", ""]
    for other in others:
        with pytest.raises(Refused):
            other.undo()
    assert ann.undo(key="once") == ann.undo(key="once")
    assert not ann.at().state["counters"]
    assert [line.kind for line in bob.log(order)] == ["sealed"] * 3
    assert [each.verify().problems for each in (ann, *others)] == [()] * 4


def test_the_route(store, server):
    game = store.new("journal", "fog", settings={"sides": "red,blue"})
    route = f"/campaigns/{game.about.id}"
    with server.http(game.invite("red")) as red, server.http(game.invite("spectator")) as onlooker:
        head = red.post(f"{route}/orders", json={"order": {"kind": "turn"}}).json()["last"]
        assert onlooker.post(f"{route}/undo", json={}).status_code == 403
        assert red.post(f"{route}/undo", json={"expect": head - 1}).is_client_error
        undone = red.post(f"{route}/undo", json={"expect": head})
        assert undone.json() == {"first": head + 1, "last": head + 1}


def test_a_running_server_follows_a_rename_and_makes_none(store, server):
    game = store.new("succession", "war")
    with decklog.connect(server.url, game.invite("umpire")) as remote:
        remote.open("war")
        store.rename("war", "peace")
        store.archive("peace")
        [found] = remote.campaigns()
        assert (found.name, found.archived, found.date) == ("peace", True, game.at().date)
        assert remote.open("peace").name == "peace"
        with pytest.raises(Refused, match="server's own machine"):
            remote.rename("peace", "war")
        with pytest.raises(Refused, match="server's own machine"):
            remote.archive("peace", False)
