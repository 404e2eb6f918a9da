"""Processes on one PostgreSQL share each caller's allowance, and a proxy's callers do not."""

import time
from contextlib import ExitStack

import psycopg
import pytest

import decklog
from decklog.server import rates
from decklog.server.peers import Peers
from decklog.server.rates import RateLimiter


class StoppedClock:
    now = 1_000.0

    def monotonic(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(rates, "time", clock := StoppedClock())
    return clock


@pytest.fixture
def url(cluster):
    return cluster.new_database()


@pytest.fixture
def pair(url):
    with ExitStack() as stack:
        pair = [Peers(stack.enter_context(decklog.connect(url))._database()) for _ in range(2)]
        for each in pair:
            each.start()
            stack.callback(each.stop)
        yield pair


def until(is_so):
    deadline = time.monotonic() + 30
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def heard_by(listener, teller):
    """Waits until all that has been told so far has arrived."""
    for _ in range(2):  # The first may have gone out with the news, and ahead of it.
        marks = []
        listener.hear("mark", marks.append)
        until(lambda: teller.tell("mark", "here") or marks)  # noqa: B023


def taken(limiter, caller, tries=1_000):
    return sum(limiter.take(caller) for _ in range(tries))


def test_what_is_spent_in_one_process_is_gone_in_the_other(pair, clock):
    here, there = (RateLimiter(32, each) for each in pair)
    assert taken(here, "Ann", 48) == 48
    heard_by(*reversed(pair))
    assert (taken(there, "Ann"), taken(there, "Bob")) == (16, 64)


def test_a_caller_who_outruns_the_news_waits_it_out(pair, clock):
    here, there = (RateLimiter(16, each) for each in pair)
    spent = taken(here, "Ann") + taken(there, "Ann")
    heard_by(*pair)
    clock.now += 3
    assert spent + taken(here, "Ann") == 16 * (2 + 3)


def test_news_of_any_length_arrives_and_a_garbled_notice_is_passed_over(pair, url):
    heard, names = {}, [f"{n:0100}" for n in range(500)]
    pair[1].hear("long", heard.update)
    with psycopg.connect(url, autocommit=True) as database:
        database.execute("NOTIFY decklog_peers, 'nonsense'")
    for name in ("Too long." * 1_000, *names):
        pair[0].tell("long", name, 2)
    until(lambda: len(heard) == len(names))
    assert heard == dict.fromkeys(names, 2)


def test_sharing_goes_on_after_the_connections_are_lost(pair, url, clock):
    here, there = (RateLimiter(16, each) for each in pair)
    with psycopg.connect(url, autocommit=True) as database:
        database.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid != pg_backend_pid()"
        )
    assert taken(here, "Ann") == 32
    heard_by(*reversed(pair))
    assert taken(here, "Bob") == 32
    heard_by(*reversed(pair))
    assert taken(there, "Bob") == 0


def test_two_servers_share_a_tokens_allowance(url, start):
    with decklog.connect(url) as store:
        token = store.new("journal", "club").invite("player")
    first, second = (start("--store", url, rate=1).http(token) for _ in range(2))

    def is_refused_at_its_first_request_in_a_while():
        while first.get("/campaigns").is_success:
            pass
        time.sleep(0.25)
        if second.get("/campaigns").status_code == 429:
            return True
        time.sleep(1)  # By itself, the second would never refuse a caller who is this slow.
        return False

    until(is_refused_at_its_first_request_in_a_while)


def test_callers_behind_a_proxy_are_told_apart_by_the_address_that_it_adds(store, start):
    http = start(rate=1).http(None)

    def status(forwarded):
        return http.get("/campaigns", headers={"X-Forwarded-For": forwarded}).status_code

    # What comes before the last address is the caller's own claim.
    assert 429 in (status(f"198.51.100.{n}, 192.0.2.1") for n in range(200))
    assert {status(f"192.0.2.{n}") for n in range(2, 12)} == {401}
