"""Real processes are stopped in the middle of their work, and must leave nothing behind."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import decklog
from decklog.store.temp_folders import temp_folder

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows has no such signals")
needs_nameless_files = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has them")

PAUSED = """
import pkgutil, sys
from decklog.cli import main
import decklog.store.files

where, files, *words = sys.argv[1:]
if files == "named":  # As on macOS, and on a memory stick.
    decklog.store.files._open_nameless = lambda *_: None
owner, _, name = where.rpartition(".")
owner = pkgutil.resolve_name(owner)
usual = getattr(owner, name)

def pause_after(*arguments, **options):
    setattr(owner, name, usual)
    result = usual(*arguments, **options)
    print("paused", flush=True)
    sys.stdin.readline()
    return result

setattr(owner, name, pause_after)
main(words)
"""
WRITTEN, REJOINED = "os.fsync", "decklog.service.backups.renew_dice"
WRITERS = {
    "backup": "backup b",
    "export": "export club -o new.jsonl",
    "report": "report club -o new.csv",
    "key": "--store new.db new journal --name first",
}


@pytest.fixture(autouse=True)
def club(store, tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    store.new("journal", "club").export("club.jsonl")
    store.backup("b")
    store.close()


@contextmanager
def paused(where, command, files="nameless", prefix=()):
    words = [*prefix, sys.executable, "-c", PAUSED, where, files, *command.split()]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"paused\n"
            yield process
        finally:
            process.kill()


def stop(process, name):
    process.send_signal(signal.Signals[name])
    assert process.wait(60) == -signal.Signals[name]


def hidden():
    return sorted(map(str, Path().rglob(".*")))


@needs_nameless_files
@pytest.mark.parametrize("writer", WRITERS)
def test_on_linux_even_a_killed_writer_leaves_nothing(writer):
    before = Path("b").read_bytes()
    with paused(WRITTEN, WRITERS[writer]) as process:
        stop(process, "SIGKILL")
    assert (hidden(), Path("b").read_bytes()) == ([], before)


@pytest.mark.parametrize(
    ("where", "command", "name"),
    [
        (WRITTEN, WRITERS["backup"], "SIGTERM"),
        (WRITTEN, WRITERS["key"], "SIGHUP"),
        (REJOINED, "restore b", "SIGTERM"),
        (WRITTEN, "report club.jsonl -o new.csv", "SIGHUP"),
    ],
)
def test_a_command_that_is_told_to_stop_clears_up_first(where, command, name):
    with paused(where, command, "named") as process:
        assert hidden()
        stop(process, name)
    assert hidden() == []


def test_what_a_killed_command_left_is_cleared_by_the_next_but_a_running_one_is_spared(run):
    with paused(WRITTEN, "backup running", "named") as running:
        in_use = hidden()
        with paused(WRITTEN, "backup killed", "named") as killed:
            stop(killed, "SIGKILL")
        assert len(hidden()) == 2
        assert run("export", "club", "-o", "next.jsonl").status == 0
        assert hidden() == in_use
        running.communicate(b"\n")
    assert (running.returncode, hidden()) == (0, [])
    assert run("restore", "running").status == 0


def test_a_killed_restore_leaves_no_copy_of_the_key(run):
    key = Path("club.db.key").read_bytes().split()[1]
    with paused(REJOINED, "restore b") as process:
        stop(process, "SIGKILL")
    left = [file.read_bytes() for folder in hidden() for file in Path(folder).iterdir()]
    assert left
    assert not any(key in contents for contents in left)
    assert (run("restore", "b").status, hidden()) == (0, [])


def test_a_restore_that_has_begun_to_move_the_store_finishes_before_it_stops():
    with paused("decklog.store.keys.KeyFile.create", "restore b") as process:
        assert not Path("club.db").exists()
        process.terminate()
        process.communicate(b"\n")
    assert (process.returncode, hidden()) == (-signal.SIGTERM, [])
    with decklog.connect() as store:
        assert store.open("club").roll("d6", "Fog").n == 4


def test_a_command_under_nohup_outlives_its_terminal():
    with paused(REJOINED, "restore b", prefix=["nohup"]) as process:
        process.send_signal(signal.SIGHUP)
        process.communicate(b"\n")
    assert process.returncode == 0


def test_a_programs_signal_handlers_are_as_they_were_afterwards():
    script = (
        "import decklog, signal; decklog.connect().restore('b');"
        "print(signal.getsignal(signal.SIGTERM) is signal.SIG_DFL,"
        " signal.getsignal(signal.SIGINT) is signal.default_int_handler)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True True\n"


def test_what_the_first_release_left_is_cleared_once_it_is_old_and_nothing_else_is():
    old = [".key-0123456789ab", ".decklog-0123456789ab", ".decklog-x7_k2m9q/store"]
    others = [".decklog-settings/notes", ".key-ring"]
    for path in map(Path, old + others):
        path.parent.mkdir(exist_ok=True)
        path.touch()
        os.utime(path.parts[0], (0, 0))
    Path(".decklog-ba9876543210").touch()
    with temp_folder(Path()):
        pass
    assert hidden() == [".decklog-ba9876543210", ".decklog-settings", ".key-ring"]
