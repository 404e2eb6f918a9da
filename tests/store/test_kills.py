"""A writer is killed at random moments. Set DECKLOG_KILLS to do it more often."""

import os
import subprocess
import sys
import time
from random import Random

import pytest

import decklog

KILLS = int(os.environ.get("DECKLOG_KILLS", "4"))
SETTINGS = {"house.moves": 4}

WRITER = f"""
import itertools, decklog
store = decklog.connect()
print("ready", flush=True)
for voyage in itertools.count(max(len(store.campaigns()), 1)):
    name = f"voyage {{voyage}}"
    if voyage > len(store.campaigns()):
        store.new("hx84", name, seed=1, settings={SETTINGS})
    game = store.open(name)
    while not game.finished:
        print(voyage, game.play(orders=1).head, flush=True)
"""


@pytest.mark.usefixtures("either")
def test_no_acknowledged_order_is_lost_and_none_is_left_half_done(store, elsewhere):
    """The same seed gives the same game, so an unbroken one says where each order ends."""
    unbroken = elsewhere.new("hx84", "unbroken", seed=1, settings=SETTINGS)
    order_ends = {unbroken.head}
    while not unbroken.finished:
        order_ends.add(unbroken.play(orders=1).head)
    random, acknowledged = Random(0), {}
    for _ in range(KILLS):
        with subprocess.Popen([sys.executable, "-c", WRITER], stdout=subprocess.PIPE) as writer:
            assert writer.stdout.readline().strip() == b"ready"
            said = [writer.stdout.readline()] if random.random() < 0.8 else []
            time.sleep(random.uniform(0, 0.2))
            assert writer.poll() is None
            writer.kill()
            said += writer.stdout.readlines()
        acknowledged |= dict(map(int, line.split()) for line in said if line.endswith(b"\n"))
        with decklog.connect() as reopened:
            heads = dict(enumerate((each.head for each in reopened.campaigns()), start=1))
            assert all(heads[voyage] >= head for voyage, head in acknowledged.items())
            assert {*heads.values()} <= order_ends
    assert acknowledged
    for stored in store.campaigns():
        game = store.open(stored.name)
        assert game.verify().ok
        assert game.at().state == unbroken.at(stored.head).state
