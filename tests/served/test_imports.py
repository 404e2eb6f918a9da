"""An organiser's import, which is streamed from one disk to another."""

import os
import socket
from pathlib import Path

import httpx
import pytest

import decklog
from decklog import BadInput
from decklog.remote import connection
from decklog.remote.wire import LARGEST_IMPORT
from decklog.retries import attempts


@pytest.fixture
def log(elsewhere):
    club = elsewhere.new("journal", "club")
    for number in range(10):
        club.note(f"Evening {number}")
    return club.export("log")


def begin_upload(server, token, size):
    """Sends the head of an import, and returns the connection."""
    line = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    line.sendall(
        f"POST /v1/imports HTTP/1.1\r\nHost: club\r\nAuthorization: Bearer {token}\r\n"
        f"Content-Length: {size}\r\n\r\n".encode()
    )
    return line


def test_a_wrong_token_or_too_large_a_log_is_refused_before_the_body_is_sent(store, start):
    umpire, organiser = store.new("journal", "j").invite("umpire"), store.invite_organiser("Cat")
    server = start()
    for token, size, status in (
        ("unknown", 1_000, b"401"),
        (umpire, 1_000, b"403"),
        (organiser, LARGEST_IMPORT + 1, b"413"),
    ):
        with begin_upload(server, token, size) as line:
            assert line.recv(1_000).split()[1] == status


def test_too_large_a_file_is_refused_before_it_is_read(store, start, monkeypatch):
    monkeypatch.setattr("decklog.session.server_repository.LARGEST_IMPORT", 100)
    Path("log").write_text("Not a log. " * 10)
    club = decklog.connect(start().url, store.invite_organiser("Cat"))
    with club, pytest.raises(BadInput, match="the most that a server takes"):
        club.import_log("log")


def test_an_upload_goes_to_disk_as_it_comes_and_one_that_drops_leaves_nothing(
    either, store, start, log, tmp_path, monkeypatch
):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setitem(os.environ, "TMPDIR", str(scratch))
    token, server, sound = store.invite_organiser("Cat"), start(), Path(log).read_bytes() * 10
    with begin_upload(server, token, 100_000_000) as line:
        line.sendall(sound)
        assert any(f.stat().st_size for _ in attempts(30) for f in scratch.glob("*/upload"))
    assert any("'/v1/imports' 400" in server.log() for _ in attempts(30))
    assert (list(scratch.iterdir()), store.campaigns()) == ([], [])


def test_a_log_is_sent_in_pieces_and_afresh_if_the_server_was_busy(
    either, store, start, log, monkeypatch
):
    attempted, send = [], httpx.HTTPTransport.handle_request

    def busy_at_first(transport, request):
        if request.method == "POST":
            attempted.append(request)
            if len(attempted) == 1:
                assert max(map(len, request.stream)) < 2_000
                return httpx.Response(429)
        return send(transport, request)

    monkeypatch.setattr(connection, "_CHUNK", 100)
    monkeypatch.setattr(connection, "_SLOWEST_AUDIT", 1)
    with decklog.connect(start().url, store.invite_organiser("Cat")) as club:
        monkeypatch.setattr(httpx.HTTPTransport, "handle_request", busy_at_first)
        assert club.import_log(log).export("again").read_bytes() == log.read_bytes()
    assert attempted[1].extensions["timeout"]["read"] > log.stat().st_size


def test_an_import_whose_answer_is_lost_is_not_sent_again_unasked(store, server, relay, log):
    relay.lose_answer_to = b"/v1/imports"
    with decklog.connect(relay.url, store.invite_organiser("Cat")) as club:
        club.campaigns()
        with pytest.raises(decklog.Unreachable, match="It may have been done all the same"):
            club.import_log(log)
        assert club.import_log(log).head == 12
    assert len(store.campaigns()) == 1


def test_a_bad_log_is_named_and_nothing_is_stored(store, start, log):
    sound = log.read_text()
    with decklog.connect(start().url, store.invite_organiser("Cat")) as club:
        for text, why in (
            (sound.replace("Evening 3", "Evening 4"), r"^The log fails its audit.*Entry 6"),
            (sound + "{", "not a whole line of JSON"),
        ):
            log.write_text(text)
            with pytest.raises(decklog.DecklogError, match=why):
                club.import_log(log)
    assert store.campaigns() == []
