"""Finds the rule sets that are installed, in the `decklog.systems` entry-point group."""

from functools import cache
from importlib.metadata import entry_points

from decklog.domain.system import Systems


@cache
def installed() -> Systems:
    """Returns every rule set, each loaded when first used. The earlier on `sys.path` wins."""
    points = entry_points(group="decklog.systems")
    return Systems({name: points[name].load for name in points.names})
