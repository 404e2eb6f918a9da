"""Twin campaigns that differ only in one side's secrets give the others the same projections."""

import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

import decklog
from tests.projections.answers import answers, keep_a_war


def held(folder):
    """Every row of every projection, but for the links, which depend on each entry's salt."""
    rows = []
    for file in Path(folder).iterdir():
        with closing(sqlite3.connect(file)) as database:
            rows += database.execute("SELECT rowid, terms FROM words")
            for (packed,) in database.execute("SELECT value FROM projected"):
                kind, n, key, value = msgspec.msgpack.decode(zlib.decompress(packed))
                rows.append((kind, n, key, value | {"link": ""} if kind == "checkpoint" else value))
    return sorted(map(repr, rows))


@pytest.mark.parametrize(("seat", "differ"), [("blue", False), (None, False), ("red", True)])
def test_a_seats_projections_hold_nothing_of_anothers(seat, differ):
    twins = []
    for secret in ("Bridge", "Watermill"):
        with decklog.connect(f"{secret}.db") as store:
            keep_a_war(store, evenings=3, secret=secret)
            answers(store.open("war", seat))
        twins.append(held(f"{secret}.db.index"))
    assert len(twins[0]) > 60
    assert (twins[0] != twins[1]) == differ


def test_what_one_seat_has_had_built_is_not_read_by_another(either, store):
    red, blue = keep_a_war(store, evenings=2)
    for insider in (red, red.seen_by("umpire")):
        assert "Bridge" in repr(answers(insider))
    for outsider in (blue, blue.seen_by(None)):
        assert "Bridge" not in repr(answers(outsider))
        assert outsider.search("bridge") == outsider.rolls(ship="Bridge") == []
