"""Finds the rule sets that are installed, in the `decklog.systems` entry-point group."""

import os
import pkgutil
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from decklog.domain.system import Systems

_GROUP = re.compile(r"^\[decklog\.systems\](.*?)(?=^\[|\Z)", re.MULTILINE | re.DOTALL)
_POINT = re.compile(r"^\s*(\w[^=\n]*?)\s*=\s*([\w.:]+)", re.MULTILINE)


@cache
def installed() -> Systems:
    """Of two with one name, the earlier on `sys.path` is taken."""
    points = (
        point
        for declared in _declarations()
        for group in _GROUP.findall(declared)
        for point in _POINT.findall(group)
    )
    targets = dict(reversed(list(points)))
    return Systems({name: partial(pkgutil.resolve_name, at) for name, at in targets.items()})


def _declarations() -> Iterator[str]:
    """Each package's entry points. `importlib.metadata` would add a fifth to a short command."""
    for folder in sys.path:
        with suppress(OSError):
            for name in os.listdir(folder or "."):  # noqa: PTH208
                if name.endswith((".dist-info", ".egg-info")):
                    with suppress(OSError):
                        yield Path(folder, name, "entry_points.txt").read_text("utf-8", "replace")
