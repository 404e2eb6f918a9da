"""The pages of a server give each visitor their own seats, and nothing else."""

import json
import socket
from contextlib import closing, contextmanager

import httpx
import pytest

from decklog.server import sharing
from decklog.server.sharing import LocalSharing
from tests.console.visitor import Visitor
from tests.served.servers import Server

SECRETS = ("Lurker", "Strike at dawn")


@pytest.fixture
def server(secretive):
    red, _, _ = secretive
    red.order("place", counter="Lurker", at="C3", hidden=True)
    red.note("Strike at dawn", private=True)
    with closing(Server()) as server:
        yield server


@contextmanager
def browser(url, *tokens):
    """A client that has followed the links of those tokens."""
    with httpx.Client(base_url=url, headers={"Origin": url}, trust_env=False, verify=False) as http:
        for token in tokens:
            assert http.post("/join", json={"token": token}).is_success
        yield http


def ask(http, address, **request):
    return http.post("/console", json={"address": address, **request}).json()


def test_a_preview_does_not_use_up_a_link_and_its_cookie_is_out_of_a_scripts_reach(server, run):
    link = json.loads(run("invite", "fog", "blue", "--address", server.url, "--json").out)["link"]
    with browser(server.url) as http:
        assert "An invitation" in http.get(link).text
        for _ in range(2):
            joined = http.post("/join", json={"token": link.partition("#")[2]})
            assert joined.json() == {"address": "?campaign=fog&seat=blue"}
        assert "HttpOnly" in joined.headers["set-cookie"]
        assert "Max-Age" in http.get("/").headers["set-cookie"]
        assert (
            "does not open a seat"
            in http.post("/join", json={"token": "dk_wrong"}).json()["message"]
        )
        http.post("/leave")
        assert "fog" not in http.get("/").text


def test_a_stranger_is_shown_no_campaign(server):
    with browser(server.url) as http:
        assert "open the link that your host has sent you" in http.get("/").text
        real, unreal = (ask(http, f"?campaign={name}")["html"] for name in ("fog", "mist"))
        assert real == unreal
        assert http.get("/picture?campaign=fog&picture=start.thumbnail").status_code == 404


@pytest.mark.parametrize("seat", ["blue", "spectator"])
def test_a_guest_cannot_sit_in_anothers_seat_even_after_the_end(server, secretive, seat):
    red, _, _ = secretive
    with browser(server.url, red.invite(seat)) as http:
        for is_over in (False, True):
            if is_over:
                red.order("end")
            for wanted in ("red", "umpire", "RED"):
                reply = ask(http, f"?campaign=fog&seat={wanted}&screen=journal")
                assert f"Your token is for {seat}" in reply["html"]
                assert not any(secret in json.dumps(reply) for secret in SECRETS)


def test_orders_are_given_only_for_ones_own_side(server, secretive):
    red, _, _ = secretive
    head, remove = red.head, {"orders": [{"kind": "remove", "counter": "Lurker"}], "side": "red"}
    with browser(server.url, red.invite("blue")) as http:
        assert ask(http, "?campaign=fog", act="orders.give", values=remove)["refusal"]
        assert (
            "Only the umpire"
            in ask(http, "?campaign=fog", act="players.invite", values={"seat": "red"})["refusal"]
        )
    with browser(server.url, red.invite("spectator")) as http:
        assert (
            "spectator"
            in ask(http, "?campaign=fog", act="log.note", values={"text": "Hi"})["refusal"]
        )
    assert red.head == head


@pytest.mark.parametrize("seat", ["blue", "umpire"])
def test_only_an_organiser_reaches_the_rest_of_the_store(server, store, secretive, seat):
    store.new("journal", "other")
    values = {
        "name": "fog",
        "new": "x",
        "archived": True,
        "address": "http://127.0.0.1:1",
        "token": "t",
    }
    with browser(server.url, secretive[0].invite(seat)) as http:
        assert "other" not in ask(http, "?")["html"].replace("another", "")
        assert "no seat in that campaign" in ask(http, "?campaign=other")["html"]
        assert "Only the host" in ask(http, "?screen=new&scenario=hx84")["html"]
        for act in (
            "new.start",
            "what_if.branch",
            "start.back_up",
            "start.rename",
            "start.archive",
            "start.check",
        ):
            assert (
                "Only the host"
                in ask(http, "?campaign=fog&scenario=hx84", act=act, values=values)["refusal"]
            )
    with browser(server.url, store.invite_organiser("Hal")) as http:
        assert b"decklog-backup-1" in http.post("/console", json={"act": "start.back_up"}).content
        assert "screen=seats" in ask(http, "?campaign=fog")["address"]
        for act in ("start.join", "start.restore", "players.share"):
            assert "decklog app" in ask(http, "?campaign=fog", act=act, values=values)["refusal"]
    assert [(each.name, each.archived) for each in store.campaigns()] == [
        ("fog", False),
        ("other", False),
    ]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://club.example"},
        {"Origin": "null"},
        {"Origin": ""},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_request_from_another_site_is_refused(server, secretive, headers):
    red, _, _ = secretive
    head, note = red.head, {"address": "?campaign=fog", "act": "log.note", "values": {"text": "Hi"}}
    with browser(server.url, red.invite("red")) as http:
        for path in ("/console", "/upload", "/join", "/leave"):
            assert http.post(path, json=note, headers=headers).status_code == 403
        assert http.get("/v1/campaigns").status_code == 401
    assert red.head == head


def test_a_body_that_is_too_large_is_refused_before_it_is_sent(server, secretive):
    def status(http, path, length):
        request = http.build_request("POST", path, headers={"Content-Length": str(length)})
        lines = [f"POST {path} HTTP/1.1", *(f"{k}: {v}" for k, v in request.headers.items())]
        with socket.create_connection(("127.0.0.1", server.port), timeout=30) as wire:
            wire.sendall("\r\n".join((*lines, "", "")).encode())
            return int(wire.recv(100).split()[1])

    with browser(server.url) as http:
        assert status(http, "/console", 20_000) == 413
    with browser(server.url, secretive[0].invite("blue")) as http:
        assert (status(http, "/console", 6_000_000), status(http, "/upload", 300_000_000)) == (
            413,
            413,
        )


def test_a_page_calls_the_api_with_its_cookie(server, secretive):
    red, _, _ = secretive
    with browser(server.url, red.invite("blue")) as http:
        (summary,) = http.get("/v1/campaigns", headers={"Decklog-Seat": red.seats()[0].id}).json()
    assert summary["seat"] == "blue"


def test_a_campaign_is_shared_only_while_that_is_asked_for(store, secretive, monkeypatch):
    monkeypatch.setattr(sharing, "local_addresses", lambda: ["127.0.0.1"])
    older, host = secretive[0].invite("umpire"), Visitor(store, "fog", "red", screen="players")
    with closing(LocalSharing(store)) as host.workspace.sharing:
        host.go()
        assert "Sharing is off" in host.text
        assert host.press("Share on this network", {"host": "192.0.2.1"}).refusal
        host.press("Share on this network")
        assert "Any device on this network can reach that address" in host.text
        assert host.words(".codes summary") == ["Red", "Blue", "Spectators"]
        assert len(host.page.select(".codes .qr")) == 3
        url, _, token = host.words(".link")[1].partition("/join#")
        with browser(url, token) as phone:
            assert not ask(phone, "?campaign=fog", act="log.note", values={"text": "Hi"})["refusal"]
            assert phone.post("/join", json={"token": older}).status_code == 403
            assert (
                phone.get("/v1/campaigns", headers={"Authorization": f"Bearer {older}"}).status_code
                == 401
            )
            host.press("Stop sharing")
            with pytest.raises(httpx.TransportError):
                phone.get("/")
    assert [each.seat for each in secretive[0].seats() if not each.revoked] == ["umpire"]
