"""Pages on two processes of one PostgreSQL, and pages while the server and the database restart."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count, cycle, islice

import pytest

import decklog
from tests.served.page_client import Page, Unanswered

CLIENTS = 32
RESTARTS = int(os.environ.get("DECKLOG_RESTARTS", 1))

pytestmark = pytest.mark.parametrize("either", ["postgresql"], indirect=True)


def hears(beats, **wanted):
    return any(wanted.items() <= beat.items() for beat in islice(beats, 15))


def test_two_processes_serve_the_same_pages_turn_about(either, store, start):
    game = store.new("journal", "club", settings={"sides": "red,blue"})
    urls = [start().url, start().url]
    ann = Page(urls[0], game.invite("red", "Ann"))
    bob = Page(urls[1], game.invite("blue", "Bob"))
    with closing(ann.beats()) as anns, closing(bob.beats()) as bobs:
        assert next(anns)["head"] == next(bobs)["head"] == game.head
        for turn, (here, there) in enumerate(islice(cycle([urls, urls[::-1]]), 4)):
            roll = {"dice": "3d20", "purpose": f"Turn {turn}"}
            ann.url = here
            done = ann.act("dice.roll", roll, key=f"key {turn}")
            ann.url = there
            assert ann.act("dice.roll", roll, key=f"key {turn}")["head"] == done["head"]
            assert (hears(anns, head=game.head), hears(bobs, head=game.head)) == (True, True)
            assert f"Turn {turn}" in bob.text()
        assert len(game.rolls()) == 4
        assert hears(anns, here=["Ann", "Bob"])
        assert hears(bobs, here=["Ann", "Bob"])
        screens = set()
        for bob.url in urls:
            screens.add(bob.ask()["html"])
        assert len(screens) == 1
    game.revoke("Bob")
    for bob.url in urls:
        assert "Turn 3" not in bob.text()


def test_nothing_is_lost_or_doubled_when_the_server_and_the_database_restart(
    either, store, start, cluster
):
    game, server = store.new("journal", "club"), start()
    pages = [Page(server.url, game.invite("player", f"Player {n}")) for n in range(CLIENTS)]
    told, sent_again, enough = {}, set(), threading.Event()

    def play(n):
        for purpose in (f"Roll {i} of player {n}" for i in count()):
            while purpose not in told:
                with suppress(Unanswered):
                    reply = pages[n].act("dice.roll", {"dice": "d100", "purpose": purpose}, purpose)
                    assert not reply["refusal"]
                    told[purpose] = reply["notice"]
                    break
                sent_again.add(purpose)
                assert not given_up.wait(0.2)
            if enough.is_set():
                return

    def after_more_play():
        wanted, deadline = len(told) + CLIENTS // 2, time.monotonic() + 60
        while len(told) < wanted:
            assert [each.result() for each in crowd if each.done()] == []
            assert time.monotonic() < deadline
            time.sleep(0.002)

    given_up = threading.Event()
    with ThreadPoolExecutor(CLIENTS) as pool:
        crowd = [pool.submit(play, n) for n in range(CLIENTS)]
        try:
            for _ in range(RESTARTS):
                after_more_play()
                server.process.kill()
                server.process.join()
                server = start(port=server.port)
                after_more_play()
                cluster.stop()
                cluster.start()
            after_more_play()
            enough.set()
            for each in crowd:
                each.result(60)
        finally:
            enough.set()
            given_up.set()
    with decklog.connect() as fresh:
        game = fresh.open("club")
        rolls = game.rolls()
        assert sorted(each.event["purpose"] for each in rolls) == sorted(told)
        assert [each for each in rolls if each.text not in told[each.event["purpose"]]] == []
        assert (game.head, game.verify().ok, bool(sent_again)) == (2 + 2 * len(told), True, True)
        assert hears(pages[0].beats(), head=game.head)
    print(f"{len(told):,} rolls, of which {len(sent_again):,} were sent more than once.")
