"""Checks a journal scenario."""

import re

from decklog.domain.errors import BadField, NotFound, Path
from decklog.domain.log.lanes import RESERVED
from decklog.domain.systems.journal.map import square_at
from decklog.domain.systems.journal.model import Counter, JournalScenario
from decklog.domain.words import field_name, listed, loosely


def prepare(scenario: JournalScenario) -> JournalScenario:
    scenario = scenario.but(sides=tuple(_side(s, i) for i, s in enumerate(scenario.sides)))
    _check_unique([("", side) for side in scenario.sides], "sides")
    _check_unique([("", place.name) for place in scenario.places], "places")
    bare = scenario.but(places=())
    places = (
        place.but(at=_square(place.at, bare, ("places", i, "at")))
        for i, place in enumerate(scenario.places)
    )
    scenario = scenario.but(places=tuple(places))
    counters = [_counter(c, scenario, ("counters", i)) for i, c in enumerate(scenario.counters)]
    _check_unique([(counter.side, counter.name) for counter in counters], "counters")
    return scenario.but(counters=tuple(counters))


def _side(name: str, i: int) -> str:
    """A side's name is also that of its lane, which the log keeps to plain ASCII."""
    side = name.lower().replace(" ", "-")
    if not re.fullmatch(r"[a-z][a-z0-9-]*", side):
        raise BadField(("sides", i), f'"{name}" must be plain letters, digits and hyphens.')
    if side in RESERVED:
        raise BadField(("sides", i), f"no side may be called {listed(RESERVED, 'or')}.")
    return side


def _counter(counter: Counter, scenario: JournalScenario, path: Path) -> Counter:
    side = counter.side and field_name(counter.side, scenario.sides, "side", (*path, "side"))
    if counter.hidden and not side:
        raise BadField((*path, "hidden"), "a hidden counter needs a side, which can see it.")
    return counter.but(at=_square(counter.at, scenario, (*path, "at")), side=side)


def _square(typed: str, scenario: JournalScenario, path: Path) -> str:
    try:
        return square_at(typed, scenario)
    except NotFound as fault:
        raise BadField(path, str(fault)) from None


def _check_unique(names: list[tuple[str, str]], key: str) -> None:
    seen = set()
    for i, (owner, name) in enumerate(names):
        if (owner, loosely(name)) in seen:
            raise BadField((key, i), f'"{name}" is listed twice.')
        seen.add((owner, loosely(name)))
