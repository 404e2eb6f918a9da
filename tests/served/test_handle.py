import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import cycle
from pathlib import Path
from queue import Queue

import pytest

import decklog
from decklog import StoreError, Unreachable
from decklog.widgets import Console, Library, Planner, Sides
from tests.postgres import free_port


def test_two_seats_play_to_the_end_and_no_byte_sent_to_the_defender_holds_a_secret(
    store, server, relay
):
    wolves = store.new("western-approaches", "wolves", settings={"turns": 6})
    axis, allies = server.seat(wolves, "axis"), server.seat(wolves, "allies", url=relay.url)
    http = server.http(wolves.invite("allies"))
    http.base_url = f"{relay.url}/v1/campaigns/{wolves.about.id}"
    axis.note("The plan is Zugzwang", private=True)
    axis.roll("d6", "Zugzwang by night?", secret=True)
    watcher = server.seat(wolves, "spectator", url=relay.url)
    watching = threading.Thread(target=lambda: list(watcher.follow()))
    watching.start()
    slow_routes = cycle([("audit", "report"), (), ()])
    while not wolves.finished:
        during = bytes(relay.received)
        (axis if wolves.at().to_move == ("axis",) else allies).play(orders=1)
        if not wolves.finished and wolves.head % 10 == 0:
            assert all(
                http.get(route).is_success
                for route in ("state", "orders", "entries", *next(slow_routes))
            )
    watching.join()
    secrets = [e for e in axis.entries() if e.lane.startswith("axis")]
    assert len(secrets) > 8
    assert [e.n for e in secrets if e.salt.encode() in during or bytes(e.event) in during] == []
    signs = (b"Zugzwang", b"approaches.assigned", b'"kind":"hide"', b"hides under", b'"hidden":[{')
    assert [sign for sign in signs if sign in during] == []
    own = server.http(wolves.invite("axis"))
    theirs = (
        own.get(f"/campaigns/{wolves.about.id}/{r}").content
        for r in ("entries", "report", "state?at=20")
    )
    assert all(map(b"".join(theirs).__contains__, signs))
    verdict = allies.verify(allies.receipt())
    assert (verdict.ok, verdict.not_rerun, verdict.sealed) == (True, 0, 1)
    assert b"The plan is" not in relay.received


def test_a_handle_on_a_server_does_what_one_on_a_file_does(store, elsewhere, server):
    def use(game):
        game.order("fire", ship="Lion", target="Blücher", dice="table")
        game.answer(1, 1, 1, 1)
        game.retype(1, 1, 1, 2)
        game.correct({"Lion.speed": 4}, "why")
        game.amend({"house.turns": 9}, "why")
        game.ruling(game.dispute(8, "Cocked").n, "No", upheld=False)
        roll = game.roll("2d6", "Fog?")
        game.draw("Wind?")
        game.play(orders=4, side="british")
        game.rewind(roll.n, "why")
        game.report("report.html")
        for widget in (Console, Planner, Sides):
            assert widget(game).widget
        branch = game.branch("branch", seed=1)
        asked = (
            game.explain(roll.n).odds,
            game.luck(),
            game.odds("done"),
            game.forecast(1, seed=1),
        )
        shown = (game.at().state, game.orders(), [x.text for x in game.log()], branch.at().state)
        return (
            asked,
            shown,
            game.verify(game.receipt()).ok,
            decklog.verify(game.export(game.name)).ok,
        )

    terms = {"seed": 1, "settings": {"automaton": "german"}}
    served = server.seat(store.new("dogger-bank", "served", **terms), "british")
    assert use(served) == use(elsewhere.new("dogger-bank", "filed", side="british", **terms))
    assert [each.name for each in store.campaigns()] == ["served"]


def test_an_organiser_starts_and_imports_campaigns_from_afar(store, elsewhere, start):
    with decklog.connect(start().url, store.invite_organiser("Cat")) as club:
        for name in (each.name for each in decklog.scenarios()):
            there, here = (s.new(name, name, seed=1, side="umpire") for s in (club, elsewhere))
            assert there.at().state == here.at().state
        assert club.import_log(elsewhere.new("hx84", "more").export("more"), "more").head == 2
        assert Library(club).campaign.name == "more"


def test_an_order_whose_answer_is_lost_is_sent_again_and_throws_once(store, server, relay):
    game = store.new("journal", "j")
    player = server.seat(game, "player", url=relay.url)
    relay.lose_answer_to = b"POST"
    roll = player.roll("4d20", "Storm")
    assert (relay.lose_answer_to, game.head, game.rolls()[0].event["faces"]) == (
        None,
        4,
        list(roll.faces),
    )


def test_an_entry_that_is_changed_on_its_way_is_refused(store, server, relay):
    game = store.new("journal", "j")
    player = server.seat(game, "player", url=relay.url)
    game.note("Attack at dawn")
    relay.edit = lambda data: data.replace(b"dawn", b"dusk")
    with pytest.raises(StoreError, match="entry 3 does not extend the chain"):
        player.at()


@pytest.mark.parametrize("goes_on", [False, True])
def test_a_server_that_has_rolled_back_is_refused_with_the_receipt(store, start, run, goes_on):
    token = store.new("journal", "j").invite("player")
    store.close()
    shutil.copy(store.path, "backup.db")
    shutil.copy(f"{store.path}.key", "backup.db.key")
    assert (
        run("--store", start().url, "--token", token, "roll", "j", "d6", "--for", "Luck").status
        == 0
    )
    with decklog.connect("backup.db") as restored:
        for _ in range(3 * goes_on):
            restored.open("j").note("Something else")
        ran = run(
            "--store", start("--store", "backup.db").url, "--token", token, "note", "j", "Hello"
        )
        assert (ran.status, "rolled back or rewritten" in ran.err) == (2, True)
        assert not restored.open("j").verify(ran.err.split()[-1]).ok
        assert restored.open("j").head == 2 + 3 * goes_on


def events(response):
    return (
        json.loads(x.removeprefix("data: "))["n"]
        for x in response.iter_lines()
        if x.startswith("data:")
    )


def test_the_live_stream_crosses_servers_resumes_and_ends_with_a_clean_shutdown(
    store, server, start
):
    game = store.new("journal", "j")
    writer, http = start().seat(game, "player"), server.http(game.invite("spectator"))
    route = f"/campaigns/{game.about.id}/events"
    with http.stream("GET", route, params={"after": 1}, timeout=10) as response:
        live = events(response)
        assert next(live) == 2
        assert writer.note("One").n == next(live)
    writer.note("While it was down")
    with http.stream("GET", route, headers={"Last-Event-ID": "3"}, timeout=10) as response:
        live = events(response)
        assert next(live) == 4
        assert (server.close(), list(live)) == (0, [])


def test_the_live_stream_ends_when_its_token_is_revoked(store, server):
    game = store.new("journal", "j")
    with server.http(game.invite("spectator")).stream(
        "GET", f"/campaigns/{game.about.id}/events"
    ) as response:
        live = events(response)
        assert [next(live), next(live)] == [1, 2]
        game.revoke("spectator")
        game.note("Not for them")
        assert list(live) == []


def test_a_handle_follows_another_seats_play(store, server):
    game = store.new("journal", "j")
    lines = server.seat(game, "spectator").follow(after=2, timeout=20)
    threading.Timer(0.3, game.note, ["News"]).start()
    assert next(lines).text == "Note: News"


def test_a_webhook_says_whose_move_it_is_and_nothing_else(either, store, start, monkeypatch):
    monkeypatch.delenv("DECKLOG_NOTIFY")
    heard, server = Queue(), start()

    class Chat(BaseHTTPRequestHandler):
        def do_POST(self):
            heard.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Chat) as chat:
        game = store.new("guadalcanal", "@everyone <night>")
        game.set_webhook(f"http://127.0.0.1:{chat.server_port}/hook-secret")
        ijn = server.seat(game, "ijn")
        ijn.order("plot", at="2020", turn=4)
        ijn.order("done")
        chat.timeout = 30
        chat.handle_request()
    message = heard.get_nowait()
    assert message["content"] == "@everyone <night>: your move, usn."
    assert ("@everyone" in message["text"], message["allowed_mentions"]) == (False, {"parse": []})
    assert "hook-secret" not in server.log()


def test_no_server_no_token_and_a_taken_port_are_each_explained(start, run):
    nowhere = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(Unreachable, match="cannot be reached"):
        decklog.connect(nowhere, "dk_token").campaigns()
    assert "needs the token" in run("--store", nowhere, "list").err
    assert "cannot listen" in run("serve", "--port", start().port).err
    assert not Path("http:").exists()
