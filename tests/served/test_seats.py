import json
import time

import pytest

import decklog
from decklog import Refused
from tests.served.servers import Server

BODIES = {
    "orders": {"order": {"kind": "ready"}},
    "answers": {"value": "1"},
    "notes": {"text": "Mine"},
    "commands": {"command": {"type": "note", "text": "Mine"}},
    "seats": {"seat": "umpire"},
}


def key_of(http):
    return http.get("/campaigns").json()[0]["key"]


def test_every_route_refuses_every_token_but_the_right_one(store, server):
    wolves, other = store.new("western-approaches", "wolves"), store.new("journal", "other")
    revoked = wolves.invite("axis", "Turncoat")
    wolves.revoke("Turncoat")
    axis = server.http(wolves.invite("axis"))
    wrong = {
        401: [None, "dk_nonsense", revoked],
        403: [wolves.invite("allies"), wolves.invite("spectator"), other.invite("umpire")],
    }
    paths, key, tried = axis.get("/openapi.json").json()["paths"], key_of(axis), 0
    for path, methods in paths.items():
        for method in methods if path != "/health" else ():
            url = path.removeprefix("/v1").format(campaign=key)
            request = {
                "params": {"as": "axis", "which": "axis"},
                "json": BODIES.get(url.rpartition("/")[2], {}),
            }
            for status, tokens in wrong.items():
                lists_only_its_own = (status, method, url) == (403, "get", "/campaigns")
                for token in () if lists_only_its_own else tokens:
                    with server.http(token) as http:
                        answer = http.request(method, url, **request)
                    assert (answer.status_code, answer.json()["error"]) == (status, "Refused"), (
                        method,
                        url,
                    )
                    tried += 1
    assert (tried, wolves.head, len(wolves.seats())) == (26 * 6 - 3, 2, 4)
    assert [each["name"] for each in axis.get("/campaigns").json()] == ["wolves"]
    assert axis.get(f"/campaigns/{key}/seats").status_code == 403


def test_a_seat_may_do_only_its_own_business(store, server):
    bank = store.new("dogger-bank", "bank")
    german, friend = server.seat(bank, "german", "Ann"), server.seat(bank, "spectator")
    attempts = {
        "turn of british": lambda: german.order("done"),
        "only your own side": lambda: german.play(side="british"),
        "not for that seat": lambda: german.seen_by("umpire").rewind(4, "sly"),
        "Only the umpire may change": german.take_over,
        "Only the umpire may do": lambda: german.invite("british"),
        "name on your token": lambda: german.witness("Bob").step(),
        "own machine": lambda: german.set_webhook("http://127.0.0.1/"),
        "A spectator may": lambda: friend.order("done"),
    }
    for why, attempt in attempts.items():
        with pytest.raises(Refused, match=why):
            attempt()
    assert bank.head == 4


def test_an_order_is_recorded_under_its_seat_and_its_player(store, server):
    bank = store.new("dogger-bank", "bank")
    for player in ("Ann", "Bob"):
        line = server.seat(bank, "british", player).order("standing", lose="gun").lines[0]
        assert (line.event["by"], line.text) == (
            "british",
            f"British ({player}): a standing choice.",
        )


def test_a_token_is_kept_hashed_out_of_the_log_and_can_be_revoked_from_afar(store, server, run):
    bank = store.new("dogger-bank", "bank")
    umpire = (
        "--store",
        server.url,
        "--token",
        run("invite", "bank", "umpire", "--json").json["token"],
    )
    token = run(*umpire, "invite", "bank", "german", "--player", "Ann", "--json").json["token"]
    ann = ("--store", server.url, "--token", token)
    assert run(*ann, "note", "bank", "A private thought", "--private").status == 0
    assert run(*ann, "list", "--json").json[0]["to_move"] == ["british"]
    assert "for german, and not for british" in run(*ann, "show", "bank", "--as", "british").err
    assert "revoked" in run(*umpire, "seats", "bank", "--revoke", "Ann").out
    assert "revoked" in run(*ann, "show", "bank").err
    database = store._database()
    rows = repr([row for stream in database.streams() for row in database.read(stream)])
    for secret in (token[3:], "hunter2"):
        assert secret not in rows + server.log() + server.banner
    assert "private thought" not in server.log()
    assert f"seat {bank.seats()[1].id}" in server.log()


def test_too_much_or_too_fast_is_turned_away(store, start):
    server = start(rate=5)
    http = server.http(store.new("journal", "j").invite("player"))
    notes = f"/campaigns/{key_of(http)}/notes"
    assert http.post(notes, json={"text": "x" * 1_100_000}).status_code == 413
    assert http.post(notes, content=iter([b" " * 600_000] * 2)).status_code == 413
    for caller in (http, server.http("dk_guess")):
        answers = (caller.get("/campaigns") for _ in range(500))
        assert next(a for a in answers if a.status_code == 429).headers["Retry-After"] == "1"
    assert server.seat(store.open("j"), "umpire").note("Another token is not held up.").n == 3


@pytest.mark.parametrize(
    ("route", "body", "why"),
    [
        ("orders", "{", "truncated"),
        ("orders", '{"order": 3}', "order: Expected `object`"),
        ("orders", '{"order": {"kind": "roll", "dice": "d6"}, "expekt": 2}', "expekt"),
        ("orders", '{"order": {"kind": "roll", "dice": "x", "purpose": "y"}}', "not a roll"),
        ("commands", '{"command": {"type": "rewind", "to": 1e40, "reason": "x"}}', "to"),
        (
            "commands",
            '{"command": {"type": "dispute", "entry": 99999999999999999, "text": "x"}}',
            "no entry",
        ),
    ],
)
def test_a_bad_request_is_told_why(store, one_server, route, body, why):
    with decklog.connect(one_server.target) as shared:
        game = shared.new("journal", f"game {time.time_ns()}")
        http = one_server.http(game.invite("player"))
        answer = http.post(f"/campaigns/{key_of(http)}/{route}", content=body)
        assert (answer.status_code in (400, 422), game.head) == (True, 2)
    assert why in answer.json()["message"]


@pytest.fixture(scope="module")
def one_server(tmp_path_factory):
    target = tmp_path_factory.mktemp("one") / "club.db"
    server = Server("--store", str(target))
    server.target = target
    yield server
    server.close()


def test_the_plain_routes_play_with_keys_and_an_expected_head(store, server):
    game = store.new("hx84", "hx", dice="table")
    http = server.http(game.invite("allies"))
    route = f"/campaigns/{key_of(http)}"
    assert "sail" in [offer["kind"] for offer in http.get(f"{route}/orders").json()]
    sail = {"order": {"kind": "sail"}, "key": "one", "expect": 2}
    assert [http.post(f"{route}/orders", json=sail).json() for _ in range(2)] == [
        {"first": 3, "last": 4}
    ] * 2
    assert http.post(f"{route}/orders", json=sail | {"key": "two"}).status_code == 409
    http.post(f"{route}/orders", json={"order": {"kind": "advance"}})
    assert http.get(f"{route}/state").json()["waiting"]["kind"] == "dice"
    http.post(f"{route}/answers", json={"value": "6 6"})
    http.post(f"{route}/notes", json={"text": "<b>Calm</b>"})
    pages = [
        http.get(f"{route}/entries", params={"after": n, "limit": 5}).json()
        for n in range(0, game.head, 5)
    ]
    exported = [json.loads(line) for line in game.export("hx").read_text().splitlines()]
    assert [entry for page in pages for entry in page["entries"]] == exported
    assert (game.verify(pages[0]["receipt"]).ok, http.get(f"{route}/audit").json()["ok"]) == (
        True,
        True,
    )
    assert "&lt;b&gt;Calm" in http.get(f"{route}/report").text


def test_a_key_is_its_players_own_and_is_quoted_as_it_was_typed(store, start):
    game, server = store.new("journal", "j"), start()
    cy, di = (server.seat(game, "player", name) for name in ("Cy", "Di"))
    assert [each.note("One", key="1").n for each in (cy, di, cy)] == [3, 4, 3]
    with pytest.raises(decklog.Refused, match='The key "1" was used for something else'):
        cy.note("Two", key="1")


def test_a_reader_who_leaves_the_live_stream_early_causes_no_warning(store, start):
    game, server = store.new("hx84", "hx", seed=1), start()
    game.play(orders=20)
    watcher = server.seat(game, "spectator")
    for _ in range(10):
        watcher._session.log.wait(0, 30)
    assert (server.close(), "WARNING" in server.log()) == (0, False)
