"""What an order through a server asks of the database, and what asking so little must not miss."""

import asyncio
import threading

import psycopg
import pytest
from litestar.testing import TestClient

import decklog
from decklog.server.live import LiveStreams
from decklog.server.service import SeatAccess, ServerService
from decklog.server.serving import application
from decklog.service.seat_tokens import holder
from decklog.store import sqlite
from decklog.store.application import Database
from decklog.store.statements import LARGE

pytestmark = pytest.mark.filterwarnings("ignore::litestar.exceptions.LitestarDeprecationWarning")

ROLL = {"kind": "roll", "dice": "2d6", "purpose": "Weather"}


@pytest.fixture
def statements(monkeypatch):
    """The first word of each statement that is run on a connection opened from now on."""
    found, connect, execute = [], sqlite._connection, psycopg.Cursor.execute

    def traced(uri):
        connection = connect(uri)
        connection.set_trace_callback(lambda text: found.append(text.split()[0]))
        return connection

    def counted(cursor, query, *given, **options):
        found.append((query if isinstance(query, str) else query.as_string()).split()[0])
        return execute(cursor, query, *given, **options)

    monkeypatch.setattr(sqlite, "_connection", traced)
    monkeypatch.setattr(psycopg.Cursor, "execute", counted)
    return found


@pytest.fixture
def game(either, store):
    return store.new("journal", "club")


@pytest.fixture
def roll(game, statements):
    """Rolls through a server that has its own connections, and has already taken one order."""
    headers = {"Authorization": f"Bearer {game.invite('player', 'Ann')}"}
    with decklog.connect() as served, TestClient(application(served, 1_000)) as http:

        def roll(**more):
            route = f"/v1/campaigns/{game.about.id}/orders"
            return http.post(route, json={"order": ROLL, **more}, headers=headers)

        assert roll().json()["last"] == 4
        yield roll


def test_an_order_in_a_burst_takes_one_read_and_one_write(either, roll, statements, monkeypatch):
    monkeypatch.setattr("decklog.server.service.JUST_NOW", 1_000)
    statements.clear()
    assert roll(key="k").json()["last"] == 6
    assert [word for word in statements if word != "SET"] == ["SELECT", "INSERT"]


@pytest.mark.parametrize("just_now", [0, 1_000])
def test_a_token_that_is_revoked_elsewhere_gives_no_further_order(
    game, roll, monkeypatch, just_now
):
    monkeypatch.setattr("decklog.server.service.JUST_NOW", just_now)
    game.revoke("Ann")
    refused = roll()
    assert (refused.status_code, refused.headers["www-authenticate"], game.head) == (
        401,
        "Bearer",
        4,
    )


@pytest.mark.parametrize("length", [1, LARGE])
def test_an_order_follows_what_was_written_elsewhere(game, roll, length):
    game.note("a" * length)
    assert roll(expect=5).json() == {"first": 6, "last": 7}


def test_an_order_follows_what_was_written_after_its_token_was_read(game, roll, monkeypatch):
    host = ServerService.host

    def overtaken(*given):
        game.note("First")
        return host(*given)

    monkeypatch.setattr(ServerService, "host", overtaken)
    assert (roll().json(), game.verify().ok) == ({"first": 6, "last": 7}, True)


def test_a_server_listens_for_changes_only_while_it_has_readers(game, store, monkeypatch):
    listening, stopped, changes = threading.Event(), threading.Event(), Database.changes

    def watched(*given):
        listening.set()
        try:
            yield from changes(*given)
        finally:
            stopped.set()

    monkeypatch.setattr(Database, "changes", watched)
    service, token = ServerService(store), game.invite("spectator")
    access = SeatAccess(service, holder(service.database, token), game.about.id)

    async def read_twice():
        live = LiveStreams(service)
        await live.start()
        assert not await asyncio.to_thread(listening.wait, 0.05)
        for _ in range(2):
            stopped.clear()
            stream = live.stream(access, token, game.head)
            await anext(stream)
            coming = asyncio.ensure_future(anext(stream))
            await asyncio.sleep(0.1)
            game.note("Heard")
            assert (await coming).id == game.head
            await stream.aclose()
            game.note("Unheard")
            assert await asyncio.to_thread(stopped.wait, 30)
        live.stop()

    asyncio.run(read_twice())
