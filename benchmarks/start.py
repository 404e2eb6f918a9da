"""`decklog show` in a new process, against a Python that does nothing."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import decklog
from benchmarks.bench import Bench
from benchmarks.figures import Figure, in_turns

# An installed program has its bytecode, which the first round is allowed to write.
_SETTINGS = {"PYTHONDONTWRITEBYTECODE": ""}


def measure(bench: Bench) -> Iterator[Figure]:
    path = bench.folder / "start.db"
    with decklog.connect(path) as store:
        store.new("hx84", "hx").play(orders=100)
    ours, theirs = in_turns(
        bench.size(31),
        partial(run_decklog, path, "show", "hx"),
        partial(_run, sys.executable, "-c", "pass"),
    )
    yield Figure("`decklog show` from a cold start", ours, "`python -c pass`", theirs, most=25)


def run_decklog(store: Path, *words: str) -> None:
    """Runs a command in a new process."""
    program = shutil.which("decklog", path=sysconfig.get_path("scripts"))
    assert program is not None
    _run(program, "--store", str(store), *words)


def _run(*words: str) -> None:
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL, env=os.environ | _SETTINGS)
