import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

import decklog
from decklog import Advice, StoreError
from decklog.store import backup_file, migrations
from decklog.store.migrations import Migration


def renaming(*then):
    """It adds an s to the name "club", so that it shows if it has run twice."""
    return Migration(
        sqlite=(
            "UPDATE stored_events SET state = CAST(replace(CAST(state AS TEXT), 'club', 'clubs')"
            " AS BLOB) WHERE topic = 'listing'",
            "CREATE TABLE prizes (name TEXT)",
            *then,
        ),
        postgresql=(
            "UPDATE decklog.stored_events SET state = convert_to(replace(convert_from(state,"
            " 'UTF8'), 'club', 'clubs'), 'UTF8') WHERE topic = 'listing'",
            "CREATE TABLE prizes (name TEXT)",
            *then,
        ),
    )


def names():
    with decklog.connect() as store:
        return [each.name for each in store.campaigns()]


@pytest.fixture
def release(monkeypatch):
    return lambda *steps: monkeypatch.setattr(migrations, "MIGRATIONS", list(steps))


@pytest.fixture
def old(store):
    store.new("journal", "club").roll("d6", "Rain")
    store.close()


def test_a_store_is_backed_up_and_then_migrated_once(either, old, release, elsewhere):
    release(renaming())
    with pytest.warns(Advice, match="backed up in") as told, ThreadPoolExecutor() as threads:
        assert list(threads.map(lambda _: names(), range(3))) == [["clubs"]] * 3
    (backup,) = Path().rglob("*.schema-1.backup")
    assert (len(told), "hunter2" in str(backup), backup_file.check(backup).schema) == (1, False, 1)
    assert elsewhere.restore(backup).campaigns == ("clubs",)
    elsewhere.close()

    release()
    with pytest.raises(StoreError, match=r"newer Decklog\. Upgrade"):
        names()
    assert elsewhere.restore(backup).campaigns == ("club",)
    assert elsewhere.open("club").roll("d6", "Fog").n == 6


def test_a_migration_that_fails_changes_nothing(either, old, release):
    release(renaming("DROP TABLE nothing_of_the_kind"))
    with pytest.warns(Advice), pytest.raises(StoreError, match="nothing_of_the_kind"):
        names()
    release()
    assert names() == ["club"]


def test_there_is_no_migration_without_its_backup(old, release):
    Path("club.db.schema-1.backup").mkdir()
    release(renaming())
    with pytest.raises(StoreError, match="must be backed up"):
        names()
    release()
    assert names() == ["club"]


def test_a_new_store_has_the_latest_schema_and_needs_no_backup(either, store, release):
    release(renaming())
    store.new("journal", "club")
    connect = sqlite3.connect if either == "sqlite" else psycopg.connect
    with closing(connect(store._repository.environment()["DECKLOG_STORE"])) as database:
        assert database.execute("SELECT * FROM prizes").fetchall() == []
    assert (names(), list(Path().rglob("*.backup"))) == (["club"], [])
