import base64
import json
import os
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import decklog
from decklog import BadInput, Refused, StoreError
from decklog.domain.campaign import CampaignState
from decklog.store.application import Database
from decklog.store.snapshots import INTERVAL, pack, unpack

SNAPSHOTS = "SELECT * FROM stored_snapshots WHERE originator_version <= 600"


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


@pytest.fixture
def long(store):
    hx = store.new("hx84", "hx", seed=3)
    hx.play(orders=300)
    return hx


def test_seeking_folds_no_more_late_in_a_log_than_early(long, store, monkeypatch):
    folded, after = [], CampaignState.after
    monkeypatch.setattr(CampaignState, "after", lambda *args: folded.append(1) or after(*args))

    def cost(n):
        folded.clear()
        store.open("hx").at(n)
        return len(folded)

    assert long.head > 5 * INTERVAL - 100
    assert cost(INTERVAL + 50) == cost(4 * INTERVAL + 50) == 50
    assert cost(4 * INTERVAL - 1) == INTERVAL - 1


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM stored_snapshots",
        "UPDATE stored_snapshots SET state = x'00'",
        """UPDATE stored_snapshots SET state = CAST('{"packed":"AAAA"}' AS BLOB)""",
    ],
)
def test_snapshots_are_only_a_cache(long, store, harm):
    expected = long.at(650)
    assert sql(store.path, "SELECT count(*) FROM stored_snapshots")[0][0] >= 4
    good = sql(store.path, SNAPSHOTS)
    sql(store.path, harm)
    assert store.open("hx").at(650) == expected
    assert sql(store.path, SNAPSHOTS) == good


def test_a_snapshot_that_reads_well_but_is_wrong_is_rebuilt(long, store):
    expected, good = long.at(650), sql(store.path, SNAPSHOTS)
    kept = json.loads(good[-1][-1])
    view = unpack(base64.b64decode(kept["packed"]), store._systems)
    kept["packed"] = base64.b64encode(pack(view.but(title="Wrong"))).decode()
    wrong = json.dumps(kept).encode().hex()
    sql(
        store.path, f"UPDATE stored_snapshots SET state = x'{wrong}' WHERE originator_version = 600"
    )
    assert store.open("hx").at(650) == expected
    assert sql(store.path, SNAPSHOTS) == good


def test_a_gap_or_a_garbled_row_is_reported_and_never_skipped(store):
    journal = store.new("journal", "club")
    for text in "abc":
        journal.note(text)
    sql(store.path, "UPDATE stored_events SET state = x'00' WHERE originator_version = 4")
    assert [problem.n for problem in store.open("club", None).verify().problems] == [4]
    sql(store.path, "DELETE FROM stored_events WHERE originator_version = 4")
    with pytest.raises(StoreError, match='entry 4 of "club" is missing'):
        store.open("club").at()
    assert [problem.n for problem in store.open("club").verify().problems] == [4]


def test_an_entry_past_the_head_is_an_error_and_not_the_head(store):
    with pytest.raises(BadInput, match="no entry 3: this log runs from 1 to 2"):
        store.new("journal", "club").at(3)


def test_commits_are_durable_and_the_environment_cannot_redirect_them(tmp_path, monkeypatch):
    monkeypatch.setenv("PERSISTENCE_MODULE", "eventsourcing.popo")
    database = Database(tmp_path / "a #1?.db")
    settings = "SELECT * FROM pragma_synchronous, pragma_fullfsync, pragma_journal_mode"
    with database.factory.datastore.transaction(commit=False) as cursor:
        cursor.execute(settings)
        assert tuple(cursor.fetchone()) == (2, 1, "wal")
    database.close()
    assert sql(tmp_path / "a #1?.db", "SELECT count(*) FROM stored_events") == [(0,)]


def test_a_file_that_is_not_a_store_is_left_alone():
    sql("other.db", "CREATE TABLE recipes (name)")
    Path("letter.txt").write_text("Dear Sir, " * 50)
    for name, why in (("other.db", "not a Decklog store"), ("letter.txt", "not a database")):
        before = Path(name).read_bytes()
        with pytest.raises(StoreError, match=why):
            decklog.connect(name).new("journal", "club")
        assert Path(name).read_bytes() == before


def test_a_store_from_a_newer_release_is_refused(store):
    store.new("journal", "club")
    store.close()
    sql(store.path, "PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="newer Decklog"):
        store.open("club")


def test_the_key_is_private_and_in_no_store_or_export(store):
    journal = store.new("journal", "club")
    journal.roll("d6", "Rain")
    exported = journal.export("log").read_bytes()
    store.close()
    key_file = Path(f"{store.path}.key")
    assert key_file.read_bytes().split()[1] not in exported + store.path.read_bytes()
    assert os.name != "posix" or key_file.stat().st_mode & 0o777 == 0o600


def test_the_key_may_be_kept_elsewhere(store, monkeypatch, tmp_path):
    monkeypatch.setenv("DECKLOG_KEY_FILE", str(tmp_path / "safe" / "key"))
    store.new("journal", "club").roll("d6", "Rain")
    assert [path.name for path in tmp_path.rglob("*key*")] == ["key"]


def test_a_lost_key_is_never_replaced_in_silence(store):
    journal = store.new("journal", "club")
    Path(f"{store.path}.key").unlink()
    for attempt in (lambda: journal.roll("d6", "Rain"), lambda: store.new("journal", "next")):
        with pytest.raises(StoreError, match=r"is missing.*take-over"):
            attempt()
    journal.take_over()
    journal.roll("d6", "Rain")
    assert "joined again at entry 3" in journal.verify().remarks[0]


def test_a_restored_copy_continues_with_the_same_dice(store, tmp_path):
    store.new("journal", "club")
    store.close()
    for suffix in ("", ".key"):
        shutil.copy(f"{store.path}{suffix}", tmp_path / f"copy.db{suffix}")
    with decklog.connect(tmp_path / "copy.db") as copy:
        assert (
            copy.open("club").roll("9d20", "A").faces == store.open("club").roll("9d20", "B").faces
        )


def test_no_export_replaces_a_store_or_its_key(store):
    journal = store.new("journal", "club")
    for suffix in ("", ".key", "-wal"):
        with pytest.raises(BadInput, match="not replaced"):
            journal.export(f"{store.path}{suffix}")
    assert journal.roll("d6", "Still here").n == 4


def test_a_name_is_taken_however_it_is_capitalised(store):
    store.new("journal", "Club night")
    with pytest.raises(Refused, match='already a campaign called "Club night"'):
        store.new("hx84", "club-night")
    assert [stored.name for stored in store.campaigns()] == ["Club night"]


def test_a_store_closed_under_a_reading_thread_refuses_it_in_words(tmp_path):
    store = decklog.connect(tmp_path / "own.db")
    game = store.new("hx84", "hx", seed=1)
    game.play(orders=40)
    reading = threading.Event()

    def read():
        for _ in range(10_000):
            list(game.alongside().log())
            reading.set()

    with ThreadPoolExecutor() as threads:
        reader = threads.submit(read)
        assert reading.wait(60)
        store.close()
        with pytest.raises(decklog.StoreError, match="has been closed"):
            reader.result(60)


@pytest.mark.parametrize(
    "words", [("import", "~nobody-here/log"), ("new", "hx84", "--name", "a", "--roster", "~$a.csv")]
)
def test_a_tilde_that_names_no_user_is_part_of_the_files_name(run, words):
    ran = run(*words)
    assert (ran.status, "There is no file ~" in ran.err) == (2, True)
