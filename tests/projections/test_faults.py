"""A projection that is missing, stale, damaged or killed half-way is made again."""

import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Barrier

import psycopg
import pytest

import decklog
from decklog.projections import projection
from decklog.store import sqlite
from tests.projections.answers import answers, keep_a_war

FOLDER = Path("club.db.index")


@pytest.fixture
def blue(store):
    return keep_a_war(store, evenings=4)[1]


def run_sql(store, statement):
    """Runs a statement on the tables of every projection."""
    if isinstance(store.path, Path):
        for file in FOLDER.iterdir():
            with closing(sqlite3.connect(file, isolation_level=None)) as database:
                database.execute(statement)
        return None
    url = os.environ["DECKLOG_STORE"]
    with psycopg.connect(url, autocommit=True, options="-c search_path=decklog") as database:
        done = database.execute(statement)
        return done.fetchall() if done.description else None


@pytest.mark.parametrize(
    "statement",
    [
        "DROP TABLE projected",
        "DROP TABLE words",
        "DELETE FROM projected",
        "DELETE FROM words",
        "DELETE FROM projected WHERE kind IN ('note', 'instalment') AND n < 50",
        "UPDATE projected SET value = substr(value, 1, 20) WHERE kind != 'totals'",
        "UPDATE projected SET key = '2026-03-23' WHERE kind = 'note'",
    ],
)
def test_lost_or_altered_rows_are_noticed(either, store, blue, statement):
    right = answers(blue)
    run_sql(store, statement)
    assert answers(blue) == right


def test_a_match_that_the_log_does_not_bear_out_is_never_shown(store, blue):
    right = blue.search("quiet")
    run_sql(store, "UPDATE words SET terms = 'quiet'")
    assert blue.search("quiet") == right


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"Not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + bytes(len(data) - 4096),
    ],
)
def test_a_spoilt_file_is_made_again(blue, spoil):
    right = answers(blue)
    for file in FOLDER.iterdir():
        file.write_bytes(spoil(file.read_bytes()))
    assert answers(blue) == right
    assert all(file.read_bytes().startswith(b"SQLite") for file in FOLDER.iterdir())


def test_a_build_that_is_stopped_half_way_goes_on_from_there(either, blue):
    told = []

    def stop(stage, done, total):
        told.append((stage, done))
        if len(told) == 4:
            raise KeyboardInterrupt

    right = answers(blue)
    with pytest.raises(KeyboardInterrupt):
        blue.reindex(progress=stop)
    assert told[-1] == ("Indexing the log", 40)
    blue._session.log.progress = lambda stage, done, total: told.append((stage, done))
    assert answers(blue) == right
    assert told[4:] == [("Indexing the log", 80), ("Indexing the log", blue.head)]


def test_those_of_other_code_are_deleted(either, store, blue, monkeypatch):
    right = answers(blue)
    monkeypatch.setattr(projection, "code_version", lambda *code: "next")
    assert blue.luck().data() == right["luck"]
    if either == "sqlite":
        assert ["-next-" in file.name for file in FOLDER.iterdir()] == [True]
    else:
        assert run_sql(store, "SELECT version FROM projections") == [("next",)]
        assert run_sql(store, "SELECT count(*) FROM words") == [(0,)]
        assert run_sql(store, "SELECT count(DISTINCT owner) FROM projected") == [(1,)]


def test_a_restored_store_is_not_answered_from_the_play_that_it_lost(store, blue):
    right, note = answers(blue), blue.journal().notes[0].n
    store.backup("before.backup")
    blue.withdraw_note(note)
    answers(blue)
    store.close()
    with decklog.connect() as again:
        again.restore("before.backup")
        restored = again.open("war", "blue")
        assert restored.journal().notes == right["journal"].notes
        assert restored.search("quiet") == blue_lines(right, "quiet")


def blue_lines(right, word):
    return [line for line in right["log"] if word in line.text]


def test_a_store_that_is_swapped_for_one_with_fewer_secrets_forgets_them(blue, tmp_path):
    for seat in ("umpire", "blue"):
        with decklog.connect(f"{seat}.db") as copy:
            copy.import_log(blue.seen_by(seat).export(f"{seat}.jsonl"), "war")
    with decklog.connect("umpire.db") as full:
        assert "Bridge" in repr(answers(full.open("war", "umpire")))
    shutil.copy("blue.db", "umpire.db")
    with decklog.connect("umpire.db") as poorer:
        assert "Bridge" not in repr(answers(poorer.open("war", "umpire")))


def test_a_read_only_store_still_answers_and_gains_no_file(store, blue, monkeypatch):
    right = answers(blue)
    store.close()
    shutil.rmtree(FOLDER)
    monkeypatch.setattr(sqlite, "is_writable", lambda path: False)
    with decklog.connect() as frozen:
        assert answers(frozen.open("war", "blue")) == right
    assert not FOLDER.exists()


def test_a_read_only_database_still_answers(cluster):
    url = cluster.new_database()
    with decklog.connect(url) as store:
        blue = keep_a_war(store, evenings=2)[1]
        with decklog.connect(f"{url}?options=-c%20default_transaction_read_only%3Don") as frozen:
            assert answers(frozen.open("war", "blue")) == answers(blue)


def test_a_file_in_the_way_of_the_folder_is_left_alone(blue):
    FOLDER.write_text("Mine")
    assert len(blue.search("quiet")) == 4
    assert FOLDER.read_text() == "Mine"


def test_readers_who_arrive_together_take_turns(either, blue):
    handles, ready = [blue.alongside() for _ in range(4)], Barrier(4)

    def search(handle):
        ready.wait()
        return [len(handle.search("quiet")) for _ in range(5)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(search, handles, timeout=120)) == [[4] * 5] * 4
