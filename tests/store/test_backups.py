import gzip
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import Image

import decklog
from decklog import Advice, BadInput, Refused, StoreError
from decklog.service import seat_tokens
from decklog.store import backup_file
from tests.store.test_files import sql

WRITER = """
import decklog, itertools
club = decklog.connect().open("club")
for n in itertools.count():
    club.roll("d6", "Rain", key=str(n))
    if n == 0:
        print(flush=True)
"""


def files(folder="."):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@contextmanager
def writer():
    with subprocess.Popen([sys.executable, "-c", WRITER], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline()
            yield
            assert process.poll() is None
        finally:
            process.kill()


@pytest.fixture
def club(store):
    journal = store.new("journal", "club")
    journal.roll("d6", "Rain")
    return journal


def test_a_backup_is_all_that_another_machine_needs(either, club, store, elsewhere):
    Image.new("RGB", (40, 30), "navy").save("table.jpg")
    club.note("The table.", photos=["table.jpg"])
    store.new("journal", "league")
    token = store.open("league").invite("umpire", "Ann")
    backup = store.backup("club.backup")
    assert os.name != "posix" or backup.stat().st_mode & 0o777 == 0o600
    assert elsewhere.restore(backup)[1:] == (("club", "league"), ("league",), None)
    again = elsewhere.open("club")
    assert list(again.entries()) == list(club.entries())
    assert seat_tokens.holder(elsewhere._database(), token).player == "Ann"
    assert again.roll("9d20", "A").faces == club.roll("9d20", "B").faces


def test_several_players_get_fresh_dice(secretive, store, elsewhere):
    store.new("journal", "practice", seed=1, settings={"sides": "red,blue"})
    assert elsewhere.restore(store.backup("b")).fresh_dice == ("fog",)
    again = elsewhere.open("fog", "red")
    assert again.roll("9d20", "A").faces != secretive[0].roll("9d20", "B").faces
    assert again.verify().ok


def test_a_backup_made_beside_a_writer_has_only_whole_orders(either, club, store, elsewhere):
    heads = set()
    with writer():
        while len(heads) < 4:
            rows = list(backup_file.rows(store.backup("b")))
            entries, deeds = (sum(r.topic == topic for r in rows) for topic in ("entry", "deed"))
            assert entries == 4 + 2 * deeds
            heads.add(entries)
        if either == "sqlite":
            with pytest.raises(Refused, match=r"in use.*Stop its server"):
                store.restore("b")
    elsewhere.restore("b")
    assert (elsewhere.open("club").head, elsewhere.open("club").verify().ok) == (max(heads), True)


def test_postgresql_is_restored_only_when_empty(club, store, cluster):
    with decklog.connect(cluster.new_database()) as shared:
        shared.restore(store.backup("b"))
        assert shared.open("club").roll("9d20", "A").faces == club.roll("9d20", "B").faces
        with pytest.raises(Refused, match=r"not empty.*createdb"):
            shared.restore("b")
        assert shared.open("club").head == 6


def test_the_store_that_was_there_is_kept_and_can_be_played(club, store, run):
    assert run("backup", "b", "--json").json == {"path": "b", "campaigns": 1}
    club.note("Later.")
    store.close()
    kept = run("restore", "b", "--json").json["set_aside"]
    assert store.open("club").head == 4
    assert run("--store", kept, "roll", "club", "d6", "--for", "Fog", "--json").json["n"] == 7


@pytest.mark.parametrize("left", [None, 0, 1, 5000])
def test_a_missing_or_damaged_store_is_restored(club, store, left):
    store.backup("b")
    store.close()
    remains = store.path.read_bytes()[: left or 0]
    store.path.unlink() if left is None else store.path.write_bytes(remains)
    Path("club.db.key").write_text("torn")
    kept = store.restore("b").set_aside
    assert store.open("club").roll("d6", "Fog").n == 6
    assert kept.read_bytes() == (b"torn" if left is None else remains)


def test_a_bad_backup_is_refused_and_changes_nothing(club, store):
    good, export = store.backup("b").read_bytes(), club.export("log").read_bytes()
    heading, _, body = good.partition(b"\n")
    later = gzip.compress(gzip.decompress(body).replace(b'"schema":1', b'"schema":2'))
    flipped = (good[:n] + bytes([good[n] ^ 1]) + good[n + 1 :] for n in range(30, len(good), 41))
    cut = (good[:n] for n in (len(heading) + 1, 200, len(good) - 1))
    store.close()
    for contents, why in [
        *((each, "damaged or cut short") for each in (*flipped, *cut, good + b"more")),
        *((each, "not a Decklog backup") for each in (b"", export, store.path.read_bytes())),
        (b"decklog-backup-2\n" + body, "newer Decklog"),
        (heading + b"\n" + later, "newer Decklog"),
    ]:
        Path("b").write_bytes(contents)
        before = files()
        with pytest.raises(BadInput, match=why):
            store.restore("b")
        assert files() == before


def test_a_restore_that_fails_at_the_last_step_is_undone(club, store, monkeypatch):
    store.backup("b")
    club.note("Later.")
    store.close()
    before, rename = files(), Path.rename

    def failing(old, new):
        if old.name == "store":
            raise OSError(5, "Input/output error")
        return rename(old, new)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(StoreError, match="Input/output error"):
        store.restore("b")
    assert files() == before


def test_a_key_that_other_stores_may_share_is_never_replaced(club, store, elsewhere, monkeypatch):
    store.backup("b")
    monkeypatch.setenv("DECKLOG_KEY_FILE", "shared.key")
    elsewhere.new("journal", "other")
    elsewhere.close()
    before = files(), files("elsewhere")
    with pytest.raises(StoreError, match="already holds another key"):
        elsewhere.restore("b")
    assert (files(), files("elsewhere")) == before


def test_a_backup_replaces_only_an_earlier_one_that_it_includes(club, store, run):
    store.backup("b")
    club.note("Later.")
    assert run("backup", "b").err == ""
    with_key = Path("b").read_bytes()
    Path("club.db.key").unlink()
    told = run("backup", "b").err
    assert ("kept as b.1.bak" in told, "lacks the key" in told) == (True, True)
    assert Path("b.1.bak").read_bytes() == with_key
    assert "lacks the key" in run("--store", "spare.db", "restore", "b").err
    with pytest.raises(BadInput, match="not replaced"):
        store.backup(store.path)


def test_a_damaged_campaign_does_not_cost_the_others_their_backup(club, store, elsewhere):
    store.new("journal", "sound")
    sql(store.path, "DELETE FROM stored_events WHERE originator_version = 3")
    with pytest.warns(Advice, match='"club" is damaged'):
        store.backup("b")
    with pytest.warns(Advice, match='entry 3 of "club" is missing'):
        elsewhere.restore("b")
    assert elsewhere.open("sound").verify().ok
