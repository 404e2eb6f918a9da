"""Seeded games, each kept as the commands that its players gave and a checksum of what each wrote.

A rule set whose `version` goes up needs its games made again:

    uv run python -m tests.recorded.games coronel dogger-bank
"""

import gzip
import json
import sys
import tempfile
import warnings
import zlib
from contextlib import contextmanager
from pathlib import Path

import time_machine

import decklog
from tests.contract.games import GAMES, SYSTEMS, seats_of

FOLDER = Path(__file__).parent
DAY = "2026-06-01T12:00:00Z"
SEED = 7
SCENARIOS = {each.name: (each.name, {}, "fair") for each in decklog.scenarios()} | {
    name: GAMES[name]
    for name in ("hx84 with wolf packs", "hastings by airline for one", "journal with sides")
}
SCENARIOS["blockade"] = GAMES["blockade"]
COMMANDS = "order answer play roll note correct amend consent rewind retype"
UNSEEDED = ("time", "campaign", "shares", "link")
USUAL = ("dice", "fair")
"""An order's entry may give this default or leave it out."""


def path_of(name):
    return FOLDER / f"{name.replace(' ', '-')}.json.gz"


def commands_of(name):
    return json.loads(gzip.decompress(path_of(name).read_bytes()))


@contextmanager
def begun(name, folder, systems=SYSTEMS):
    """Gives each seat's handle. The clock is stopped, since an invasion's orders are dated."""
    scenario, settings, dice = SCENARIOS[name]
    with time_machine.travel(DAY), decklog.Store(Path(folder) / "club.db", systems) as store:
        store.new(scenario, "game", seed=SEED, dice=dice, settings=settings)
        yield seats_of(store, "game")


def events(umpire, since):
    """What was written after an entry, without the parts that a seed does not fix."""
    return [
        [line.lane, {k: v for k, v in line.event.items() if k not in UNSEEDED and (k, v) != USUAL}]
        for line in list(umpire.log(since))[1:]
        if not line.kind.startswith(("keeper", "lane"))
    ]


def checksum(written):
    return zlib.crc32(json.dumps(written, sort_keys=True).encode())


class Recorder:
    """Stands in for a seat's handle, and notes each command that is accepted."""

    def __init__(self, name, seats, commands):
        self._name, self._seats, self._commands = name, seats, commands

    def __getattr__(self, method):
        member = getattr(self._seats[self._name], method)
        if method not in COMMANDS.split():
            return member

        def command(*args, **kwargs):
            head = self._seats["umpire"].head
            result = member(*args, **kwargs)
            written = checksum(events(self._seats["umpire"], head))
            self._commands.append([self._name, method, args, kwargs, written])
            return result

        return command


def record(name):
    """The players correct their game as they go, and then the automaton plays on."""
    from tests.contract.test_overrides import Meddlers

    commands = []
    with tempfile.TemporaryDirectory() as folder, begun(name, folder) as seats:
        players = Meddlers({seat: Recorder(seat, seats, commands) for seat in seats}, SEED)
        for round in range(8):
            players.play(8)
            players.meddle(round)
        players.play(30)
        for _ in range(10):
            if not players.umpire.finished:
                players.umpire.play(orders=20, dice="fair")
                players.answer_all()
    path_of(name).write_bytes(gzip.compress(json.dumps(commands).encode(), mtime=0))


if __name__ == "__main__":
    warnings.simplefilter("ignore", decklog.Advice)
    for name in sys.argv[1:] or SCENARIOS:
        record(name)
