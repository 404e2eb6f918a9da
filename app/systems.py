"""Finds the rule sets that are installed."""

from functools import cache
from importlib.metadata import entry_points

from decklog.domain.system import Systems


@cache
def installed() -> Systems:
    return Systems({point.name: point.load for point in entry_points(group="decklog.systems")})
