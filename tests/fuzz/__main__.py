"""Fuzzes one of Decklog's parsers. It is run by hand, and is no part of the tests.

    uv run --with atheris python -m tests.fuzz TARGET SECONDS

A target must give a right result or raise a DecklogError, and do so quickly. The first input that
shows each fault is saved in build/fuzz/TARGET, and the run goes on.
"""

import os
import shutil
import signal
import sys
import traceback
import warnings
import zlib
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["decklog"]):
    import decklog
    import decklog.importers.maps
    from decklog.systems import installed
    from tests.fuzz.targets import TARGETS

    for system in installed().names():
        installed()[system]

LONGEST_SECONDS = 4
STRETCHED_ONE_IN = 500
STRETCHED_LENGTH = 50_000


class TooSlow(BaseException):
    """It is not an Exception, so that the code being tried does not catch it."""


def interrupt(*_):
    raise TooSlow


def stretched(data):
    """A few inputs have a piece repeated, since quadratic time shows only in a long one."""
    chance, remainder = divmod(zlib.crc32(data), STRETCHED_ONE_IN)
    if remainder or not data:
        return data
    size, start = divmod(chance, len(data))
    piece = data[start : start + size % 8 + 1]
    return data[:start] + piece * (STRETCHED_LENGTH // len(piece)) + data[start:]


def attempt(target, data, found):
    data = stretched(data)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, LONGEST_SECONDS)
        with suppress(decklog.DecklogError):
            target(data)
    except (Exception, TooSlow) as fault:
        frames = traceback.extract_tb(fault.__traceback__)
        ours = [f for f in frames if "site-packages" not in f.filename and f.name != "interrupt"]
        saved = found / f"{type(fault).__name__}-{Path(ours[-1].filename).stem}-{ours[-1].lineno}"
        if not saved.exists():
            saved.write_bytes(data)
            print(f"FAULT {saved}", *traceback.format_exception(fault, limit=-4), flush=True)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def main(name, seconds):
    target, seeds = TARGETS[name]
    found = Path("build", "fuzz", name).absolute()
    corpus = found / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    warnings.simplefilter("ignore", decklog.Advice)
    signal.signal(signal.SIGVTALRM, interrupt)
    os.environ.pop("DECKLOG_KEY_FILE", None)
    shutil.rmtree(found / "work", ignore_errors=True)
    (found / "work").mkdir()
    os.chdir(found / "work")
    for n, seed in enumerate(seeds()):
        (corpus / f"seed-{n}").write_bytes(seed.encode() if isinstance(seed, str) else seed)
    options = [sys.argv[0], str(corpus), f"-max_total_time={seconds}", "-print_final_stats=1"]
    atheris.Setup(options, lambda data: attempt(target, data, found))
    atheris.Fuzz()


if len(sys.argv) != 3 or sys.argv[1] not in TARGETS:
    sys.exit(f"{__doc__}\nThe targets are: {', '.join(TARGETS)}.")
main(*sys.argv[1:])
