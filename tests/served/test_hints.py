"""What the command line tells the holder of a token to do next."""

import shlex

import pytest


@pytest.fixture
def table(store, start, run):
    """A game, and the command line of each of its seats."""
    game, server = store.new("hastings", "ha"), start()

    def holder(seat, player):
        token = game.invite(seat, player)
        return lambda words: run("--store", server.url, "--token", token, *words.split())

    seats = {"invader": "Ann", "defender": "Bob", "spectator": "Cat", "umpire": "Dan"}
    return game, *(holder(seat, player) for seat, player in seats.items())


def test_only_the_umpires_token_is_told_to_say_as(table):
    game, ann, bob, cat, dan = table
    head = game.head
    ann("roll ha d6 --for x")
    assert "To withdraw: decklog consent ha --no" in ann(f"rewind ha --to {head} --reason y").out
    assert "To answer: decklog consent ha [--no]" in bob("show ha").out
    assert "decklog consent" not in cat("show ha").out
    assert "decklog consent ha --as defender [--no]" in dan("show ha --as defender").out
    said = [each("show ha") for each in (ann, bob, cat)]
    ann("roll ha d6 --for x --secret --dice table")
    for words in ("show ha", "export ha -o log", "answer ha 3"):
        said += [each(words) for each in (cat, bob, ann)]
    assert [ran for ran in said if "--as" in ran.out + ran.err] == []


def test_a_witness_is_told_to_witness_and_the_others_to_watch(table):
    game, ann, bob, _, _ = table
    bob("witness ha --once")
    game.roll("d6", "x")
    assert bob("orders ha").out.splitlines()[-1] == "Next: decklog witness ha --once"
    assert ann("orders ha").out.splitlines()[-1] == "Next: decklog watch ha"


def test_a_branch_of_a_served_campaign_says_where_it_is_and_how_to_play_it(store, start, run):
    token = store.new("dogger-bank", "gc").invite("british")
    out = run("--store", start().url, "--token", token, "branch", "gc", "--name", "br").out
    assert "in your own store" in out
    words = shlex.split(out.partition("Next: decklog ")[2].splitlines()[0])
    assert words[2:6] == ["order", "br", "--as", "british"]
    assert run(*words[:6], "done").status == 0


def test_the_list_says_whose_consent_is_awaited(table, run):
    game, ann, *_ = table
    assert "consent" not in ann("list").out
    ann(f"rewind ha --to {game.roll('d6', 'x').n - 2} --reason y")
    for ran in (ann("list"), run("list")):
        assert [line.split()[-1] for line in ran.out.splitlines()[:2]] == ["consent", "defender"]
