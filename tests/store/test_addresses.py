"""A server's address without its https:// is not taken for a file. No host is contacted."""

from pathlib import Path

import pytest

import decklog
from tests.console.visitor import Visitor

NEW = ("new", "journal", "--name", "first")
ADDRESSES = (
    *("club.example", "club.example:8484", "club.example/decklog", "https:/club.example"),
    *("localhost:8484", "127.0.0.1", "[::1]:8484"),
)


@pytest.mark.parametrize("address", [*ADDRESSES, "club.invalid"])
def test_with_a_token_it_is_refused_and_nothing_is_made(run, address):
    for command in (("list",), NEW):
        ran = run("--store", address, "--token", "T", *command)
        assert (ran.status, "address begins with https://" in ran.err) == (2, True)
    with pytest.raises(decklog.BadInput, match="address begins with https://"):
        decklog.connect(address, "T")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("address", ADDRESSES)
def test_so_it_is_when_both_come_from_the_environment(run, monkeypatch, address):
    monkeypatch.setenv("DECKLOG_STORE", address)
    monkeypatch.setenv("DECKLOG_TOKEN", "T")
    assert "address begins with https://" in run(*NEW).err
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("file", ["club.db", "club", "a/club.sqlite", "./club.example", "my.games"])
def test_a_token_for_some_other_store_does_not_stop_a_file_being_made(run, monkeypatch, file):
    monkeypatch.setenv("DECKLOG_TOKEN", "T")
    assert run("--store", file, *NEW).status == 0
    assert Path(file).is_file()


def test_a_file_may_still_have_such_a_name(run):
    assert run("--store", "club.example", *NEW).status == 0
    assert run("--store", "club.example", "--token", "T", "show", "first").status == 0
    assert run("--store", "new.db", "--token", "T", *NEW).status == 0


def test_the_consoles_join_says_the_same(store):
    reply = Visitor(store).press("Join", {"address": "club.example", "token": "T"})
    assert "with https://" in reply.refusal
    assert list(Path().iterdir()) == []
