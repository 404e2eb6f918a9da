"""Many clients, two servers, and things going wrong."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle

import httpx
import pytest

import decklog
from decklog.server.middleware import STORE_IS_DOWN

CLIENTS, ORDERS = 32, 8


def test_no_order_is_lost_or_doubled_through_a_killed_server_and_a_restarted_database(
    either, store, start, request
):
    game = store.new("journal", "club")
    tokens = [game.invite("player", f"Player {n}") for n in range(CLIENTS)]
    doomed, other = start(), start()
    route, acknowledged, failures = f"/campaigns/{game.about.id}/orders", {}, []

    def roll(http, purpose):
        order = {"kind": "roll", "dice": "3d20", "purpose": purpose}
        return http.post(route, json={"order": order, "key": purpose}).raise_for_status().json()

    def client(n):
        servers = cycle([s.http(tokens[n]) for s in (doomed, other)][:: 1 if n % 2 else -1])
        for purpose in (f"{n} {i}" for i in range(ORDERS)):
            while purpose not in acknowledged:
                try:
                    acknowledged[purpose] = roll(next(servers), purpose)
                except httpx.HTTPError as fault:
                    failures.append(fault)
                    assert len(failures) < 20_000
                    time.sleep(0.05)

    def once_there_are(count):
        while len(acknowledged) < count and not any(
            each.done() and each.exception() for each in crowd
        ):
            time.sleep(0.002)

    with ThreadPoolExecutor(CLIENTS) as pool:
        crowd = [pool.submit(client, n) for n in range(CLIENTS)]
        once_there_are(40)
        doomed.process.kill()
        once_there_are(80)
        if either == "postgresql":
            cluster = request.getfixturevalue("cluster")
            cluster.stop()
            cluster.start()
        for each in crowd:
            each.result()
    with decklog.connect() as fresh:
        game = fresh.open("club")
        assert {x.event["purpose"]: x.n for x in game.rolls()} == {
            p: done["last"] for p, done in acknowledged.items()
        }
        assert (game.head, game.verify().ok, bool(failures)) == (
            2 + 2 * CLIENTS * ORDERS,
            True,
            True,
        )
        assert (roll(other.http(tokens[0]), "0 0"), game.head) == (
            acknowledged["0 0"],
            2 + 2 * CLIENTS * ORDERS,
        )


def test_the_live_stream_is_heard_again_after_the_database_restarts(cluster, start, monkeypatch):
    monkeypatch.setenv("DECKLOG_STORE", cluster.new_database())
    with decklog.connect() as store:
        game, server = store.new("journal", "j"), start()
        http = server.http(game.invite("spectator"))
        cluster.stop()
        cluster.start()
        with http.stream("GET", f"/campaigns/{game.about.id}/events?after=2", timeout=10) as live:
            lines = live.iter_lines()
            next(lines)
            time.sleep(1)
            game.note("After")
            assert "id: 3" in lines


def test_a_store_is_copied_to_postgresql_with_its_seats_and_its_dice(cluster, store, start, run):
    game = store.new("hx84", "hx")
    token, receipt, url = game.invite("allies"), game.receipt(), cluster.new_database()
    assert run("copy-store", url, "--json").json == {"campaigns": 1}
    assert "already has campaigns" in run("copy-store", url).err
    with decklog.connect(start("--store", url).url, token) as club:
        moved = club.open("hx")
        assert moved.roll("20d6", "Next").faces == game.roll("20d6", "Next").faces
        assert moved.verify(receipt).ok


def test_a_database_that_cannot_be_used_is_named_without_its_password(cluster, run):
    for url in (
        cluster.new_database() + "_not",
        cluster.new_database().replace("hunter2", "hunter2%zz"),
    ):
        ran = run("--store", url, "list")
        assert (ran.status, "cannot be used" in ran.err, "hunter2" in ran.err) == (2, True, False)


def test_a_database_that_is_down_is_not_waited_for_over_and_over(cluster, start, run, monkeypatch):
    monkeypatch.setenv("DECKLOG_STORE", cluster.new_database())
    monkeypatch.setattr("decklog.remote.connection.STORE_PATIENCE", 0)
    with decklog.connect() as store:
        token, server = store.new("journal", "j").invite("player"), start()
        own = ("--store", server.url, "--token", token)
        pool = store._database().factory.datastore.pool
        cluster.stop()
        try:
            with pytest.raises(decklog.Unreachable, match="Connection refused"):
                store.campaigns()
            health, ran = (
                httpx.get(f"{server.url}/health", timeout=60, trust_env=False),
                run(*own, "list"),
            )
        finally:
            cluster.start()
        assert (pool.get_stats()["requests_errors"], health.status_code) == (1, 503)
        assert (ran.status, ran.err.splitlines()) == (2, [STORE_IS_DOWN])
        assert server.log().count("'/v1/campaigns' 503") == 1
        assert run(*own, "list").status == 0
