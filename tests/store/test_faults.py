import errno
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import decklog
from decklog.store import sqlite
from tests.store.test_backups import files
from tests.store.test_files import sql

IS_ROOT = os.name == "posix" and os.geteuid() == 0
NOTE = ("note", "club", "Snow by evening.")
READER = """
import decklog, sys
with decklog.connect() as store:
    print(store.open("club").head, store.open("club").verify().ok)
    store.backup(sys.argv[1])
    try:
        store.open("club").note("Snow by evening.")
    except decklog.StoreError as fault:
        print(fault)
"""


@pytest.fixture
def kept(tmp_path, monkeypatch):
    """A closed store with four entries, in a folder of its own."""
    path = tmp_path / "disk" / "club.db"
    monkeypatch.setenv("DECKLOG_STORE", str(path))
    with decklog.connect() as store:
        store.new("journal", "club").roll("d6", "Rain")
    return path


@pytest.fixture
def full(kept):
    """Fills the store's disk for a time. Where none may be mounted, no file may grow instead."""
    disk, contents = kept.parent, files(kept.parent)
    mount = ["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", disk]
    if not (IS_ROOT and shutil.which("mount")) or subprocess.run(mount, check=False).returncode:
        yield limited
        return
    try:
        for name, data in contents.items():
            (disk / name).write_bytes(data)
        yield lambda: filled(disk / "ballast")
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


@contextmanager
def filled(ballast):
    with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
        ballast.write_bytes(bytes(2 << 20))
    yield
    ballast.unlink()


@contextmanager
def limited():
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def refusal(ran):
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    return ran.err


def test_a_disk_that_fills_during_play_loses_nothing(kept, full):
    with decklog.connect() as store:
        club = store.open("club")
        with full(), pytest.raises(decklog.StoreError, match=r"disk is full.*Make room"):
            club.roll("d6", "Fog")
        assert (club.roll("d6", "Fog").n, club.verify().ok) == (6, True)


def test_a_full_disk_can_be_read_and_spoils_neither_store_nor_backup(kept, full, run):
    backup = kept.with_name("b")
    run("backup", backup)
    before = kept.read_bytes(), backup.read_bytes()
    with full():
        assert run("show", "club", "--json").json["head"] == 4
        for command in (NOTE, ("backup", backup), ("restore", backup)):
            assert "Make room" in refusal(run(*command))
    assert (kept.read_bytes(), backup.read_bytes()) == before
    assert not list(kept.parent.glob(".*"))
    assert run(*NOTE).status == 0


@pytest.mark.skipif(os.name != "posix", reason="A folder's mode means nothing there")
@pytest.mark.parametrize("in_use", [False, True])
def test_a_read_only_folder_can_be_read_and_backed_up(kept, in_use):
    if IS_ROOT and not shutil.which("setpriv"):
        pytest.skip("Root may write anywhere")
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if IS_ROOT else []
    with decklog.connect() as store:
        if in_use:
            store.open("club").note("Only in the write-ahead log.")
        before = kept.read_bytes(), sorted(kept.parent.iterdir())
        for path in (*kept.parent.iterdir(), kept.parent):
            path.chmod(0o500)
        try:
            command = [*unprivileged, sys.executable, "-c", READER, "b"]
            read, refused = subprocess.check_output(command, text=True).splitlines()
        finally:
            kept.parent.chmod(0o700)
        assert read == f"{4 + in_use} True"
        assert "read-only" in refused
        assert "Change the permissions" in refused
        assert (kept.read_bytes(), sorted(kept.parent.iterdir())) == before


@pytest.mark.parametrize("lock", ["", "PRAGMA locking_mode=EXCLUSIVE;"])
def test_a_locked_store_is_explained(kept, run, monkeypatch, lock):
    monkeypatch.setattr(sqlite, "LOCK_TIMEOUT", 0.05)
    before = files(kept.parent)
    with closing(sqlite3.connect(kept, isolation_level=None)) as other:
        other.executescript(f"{lock} BEGIN EXCLUSIVE")
        assert "locked. Close that program" in refusal(run(*NOTE))
    assert files(kept.parent) == before


@pytest.mark.parametrize(
    ("length", "why"),
    [
        (0, "is empty"),
        (1, "cut short"),
        (150, "cut short"),
        (4096, "cut short"),
        (-4096, "cut short"),
        (-1, "cut short"),
    ],
)
def test_a_store_cut_short_is_refused_and_left_as_it_is(kept, run, monkeypatch, length, why):
    monkeypatch.setattr(sqlite, "_GRACE", 0)
    kept.write_bytes(kept.read_bytes()[:length])
    before = files(kept.parent)
    for command in (("list",), NOTE, ("new", "journal", "--name", "next"), ("backup", "b")):
        told = refusal(run(*command))
        assert why in told
        assert "decklog restore FILE" in told
    assert files(kept.parent) == before


def test_an_empty_file_that_never_was_a_store_becomes_one(store):
    store.path.touch()
    assert store.new("journal", "club").head == 2


def test_the_write_ahead_log_of_a_lost_store_is_not_thrown_away(kept, store, run):
    store.open("club").note("Only in the write-ahead log.")
    shutil.copy(f"{kept}-wal", "lost.db-wal")
    before = files()
    assert "-wal" in refusal(run("--store", "lost.db", "new", "journal", "--name", "next"))
    assert files() == before


def test_a_store_from_a_newer_release_is_left_as_it_is(kept, run):
    sql(kept, "PRAGMA user_version = 2")
    before = files(kept.parent)
    assert "newer Decklog. Upgrade" in refusal(run(*NOTE))
    assert files(kept.parent) == before


@pytest.mark.parametrize("harm", [Path.unlink, lambda key: key.write_text("torn")])
def test_without_its_key_a_store_is_read_but_not_played(kept, run, harm):
    harm(Path(f"{kept}.key"))
    before = files(kept.parent)
    assert "decklog take-over" in refusal(run("roll", "club", "d6", "--for", "Fog"))
    assert run("verify", "club").status == 0
    assert files(kept.parent) == before
