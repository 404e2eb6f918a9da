"""Checks a journal scenario."""

from decklog.domain.errors import BadField, Path, at_field
from decklog.domain.log.lanes import side_name
from decklog.domain.systems.journal.map import square_at
from decklog.domain.systems.journal.model import Counter, JournalScenario
from decklog.domain.words import field_name, loosely

MOST_LISTED = 1_000
"""Places, and counters."""


def prepare(scenario: JournalScenario) -> JournalScenario:
    for key, count in (("places", len(scenario.places)), ("counters", len(scenario.counters))):
        if count > MOST_LISTED:
            raise BadField((key,), f"this may have at most {MOST_LISTED:,}, but has {count:,}.")
    scenario = scenario.but(
        sides=tuple(side_name(s, ("sides", i)) for i, s in enumerate(scenario.sides))
    )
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


def _counter(counter: Counter, scenario: JournalScenario, path: Path) -> Counter:
    side = counter.side and field_name(counter.side, scenario.sides, "side", (*path, "side"))
    if counter.hidden and not side:
        raise BadField((*path, "hidden"), "a hidden counter needs a side, which can see it.")
    return counter.but(at=_square(counter.at, scenario, (*path, "at")), side=side)


def _square(typed: str, scenario: JournalScenario, path: Path) -> str:
    with at_field(*path):
        return square_at(typed, scenario)


def _check_unique(names: list[tuple[str, str]], key: str) -> None:
    seen = set()
    for i, (owner, name) in enumerate(names):
        if (owner, loosely(name)) in seen:
            raise BadField((key, i), f'"{name}" is listed twice.')
        seen.add((owner, loosely(name)))
