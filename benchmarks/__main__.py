"""Runs the benchmarks, and prints their figures as a Markdown table."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.bench import Bench, Missing
from benchmarks.figures import HEADING

NAMES = (
    "orders",
    "tables",
    "length",
    "reading",
    "reports",
    "photographs",
    "peer",
    "audit",
    "bulk",
    "start",
    "games",
    "route",
    "war",
    "linked",
    "server",
    "upload",
    "slider",
    "console",
    "pages",
)


def main(words: list[str] | None = None) -> int:
    """The exit status is 1 if a benchmark could not be run. A missed target is only reported."""
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: {', '.join(NAMES)}")
    parser.add_argument(
        "--shrink", type=int, default=1, metavar="N", help="make logs N times shorter"
    )
    asked = parser.parse_args(words)
    if unknown := [name for name in asked.names if name not in NAMES]:
        parser.error(f"there is no benchmark called {unknown[0]}")
    status = 0
    print(HEADING, flush=True)
    # Beside the code, since a temporary folder may be in memory, where a commit costs nothing.
    with TemporaryDirectory(prefix=".stores-", dir=Path(__file__).parent) as folder:
        os.environ.pop("DECKLOG_KEY_FILE", None)
        bench = Bench(Path(folder), asked.shrink)
        for name in asked.names or NAMES:
            try:
                for figure in import_module(f"benchmarks.{name}").measure(bench):
                    print(figure, flush=True)
            except Missing as need:
                print(f"{name} was not run: it needs {need}.", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
