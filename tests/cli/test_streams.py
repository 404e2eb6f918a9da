"""What a real process does when its output cannot be written."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no /dev/full")

FULL = (
    "The output cannot be written: No space left on device. "
    "Anything that the command had done is saved, so look before you run it again.\n"
)


@pytest.fixture(autouse=True)
def club(store, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    club = store.new("journal", "club")
    club.note("More than is held back in a buffer. " * 400)
    return club


def typed(line, **streams):
    command = ["sh", "-c", f'"$0" -m decklog.cli {line}', sys.executable]
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, timeout=60, **streams)
    return done.returncode, done.stderr


@pytest.mark.parametrize("line", ["log club", "list --json", "--help", "watch club --after 1"])
def test_a_full_disk_gives_one_message(line):
    assert typed(f"{line} > /dev/full") == (2, FULL)


def test_what_the_command_did_is_saved(club):
    assert (typed("roll club d6 --for Fog > /dev/full"), club.head) == ((2, FULL), 5)


@pytest.mark.parametrize("line", ["log club", "list"])
def test_a_pipe_that_no_one_reads_needs_no_message(line):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        status, told = typed(line, stdout=pipe)
    assert (status != 0, told) == (True, "")
