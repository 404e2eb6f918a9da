"""`decklog show` in a new process, against a Python that does nothing."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from functools import partial

import decklog
from benchmarks.bench import Bench
from benchmarks.figures import Figure, in_turns


def measure(bench: Bench) -> Iterator[Figure]:
    path = bench.folder / "start.db"
    with decklog.connect(path) as store:
        store.new("hx84", "hx").play(orders=100)
    program = shutil.which("decklog", path=sysconfig.get_path("scripts"))
    assert program is not None
    # An installed program has its bytecode, which the first round is allowed to write.
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, env=settings)
    ours, theirs = in_turns(
        bench.size(31),
        partial(run, [program, "--store", str(path), "show", "hx"]),
        partial(run, [sys.executable, "-c", "pass"]),
    )
    yield Figure("`decklog show` from a cold start", ours, "`python -c pass`", theirs, most=25)
