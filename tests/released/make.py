"""Makes a release's fixtures.

    PYTHONPATH=examples/blockade uv run python -m tests.released.make

Each system has a finished campaign and a paused one, as exports and in one SQLite store, with the
key and every seat's state. Once a release is out, its folder is never made again.
"""

import gzip
import json
import sys
import tempfile
import warnings
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from random import Random

import decklog
from tests.contract.games import GAMES, play_at_random, seats_of, take_a_turn
from tests.notes.camera import from_a_phone

GAME_FOR = {
    "convoy": "hx84 with wolf packs",
    "approaches": "e-boat-alley for one",
    "portable": "coronel",
    "ca": "guadalcanal",
    "invasion": "hastings",
    "landing": "schwein-lake",
    "journal": "journal with sides",
}


def begun(store, name, game, dice):
    scenario, settings, _ = GAMES[game]
    store.new(scenario, name, dice=dice, settings=settings)
    return seats_of(store, name)


def finish(store, name, game):
    seats = begun(store, name, game, "fair")
    play_at_random(seats, 5)
    seats["player"].rewrite("summary", "Told in *our* words.")


def pause(store, name, game):
    """With corrections, a dispute and a note behind it, and an order waiting for an answer."""
    seats, random = begun(store, name, game, "table"), Random(5)
    umpire = seats["umpire"]
    while umpire.waiting:
        take_a_turn(seats, random)
    start = umpire.head
    take_a_turn(seats, random)
    umpire.rewind(start, "a false start")
    nudge(umpire.amend, umpire.at().values(rules=True))
    nudge(umpire.correct, umpire.at().values())
    umpire.dispute(start, "Was that right?")
    umpire.edit_note(umpire.note("Ålesund", private=True).n, "Θάλεια")
    for turn in range(60):
        if turn >= 10 and umpire.waiting:
            return
        if umpire.finished:
            umpire.rewind(start, "it ended too soon")
        take_a_turn(seats, random)
    if not umpire.waiting:
        umpire.roll("2d6", "Does the fog lift?")


def nudge(change, values):
    """Adds one to the first number that will take it, since a correction stores its key's path."""
    for key, value in values.items():
        if value.isdigit():
            with suppress(decklog.DecklogError):
                return change({key: int(value) + 1}, "as agreed")
    return None


def summary(campaign):
    now = campaign.at().data()
    return {key: now[key] for key in ("head", "finished", "to_move", "state")}


def make(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        path, expected = Path(scratch) / "store.db", {}
        with decklog.connect(path) as store:
            for system, game in GAME_FOR.items():
                finish(store, f"{system}-finished", game)
                pause(store, f"{system}-paused", game)
            photograph = from_a_phone(Path(scratch) / "phone.jpg")
            store.open("journal-finished").note("The table.", photos={photograph: "At the end"})
            for name in (each.name for each in store.campaigns()):
                seats = seats_of(store, name)
                expected[name] = {seat: summary(campaign) for seat, campaign in seats.items()}
                keep(seats["umpire"].export(Path(scratch) / f"{name}.jsonl"), folder)
        (Path(scratch) / "expected.json").write_text(json.dumps(expected), "utf-8")
        for name in ("store.db", "store.db.key", "expected.json"):
            keep(Path(scratch) / name, folder)
    back_up_a_club(folder)


def back_up_a_club(folder):
    """It has the kinds of row that the other store lacks, and the token of its one seat."""
    with tempfile.TemporaryDirectory() as name, decklog.connect(Path(name, "club.db")) as store:
        scratch = Path(name)
        red = store.new("journal", "fog", settings={"sides": "red,blue"}, side="red")
        red.order("place", counter="Ambush", at="C3", hidden=True, key="once")
        red.seen_by("umpire").set_webhook("http://127.0.0.1:9/moves")
        (scratch / "token").write_text(red.seen_by("umpire").invite("blue", "Blue"), "utf-8")
        store.import_log(red.seen_by("blue").export(scratch / "early"), "blue's copy")
        red.order("end")
        store.import_log(red.seen_by("blue").export(scratch / "late"), "blue's copy")
        keep(scratch / "token", folder)
        store.backup(folder / "club.backup")


def keep(file, folder):
    (folder / f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))


if __name__ == "__main__":
    warnings.simplefilter("ignore", decklog.Advice)
    release = Path(__file__).parent / version("decklog")
    if release.exists():
        sys.exit(f"{release} exists. A release's fixtures are never replaced.")
    make(release)
