"""Checks a journal's scenario or position, and sets out its counters."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from decklog.domain import kit
from decklog.domain.errors import BadField, Path, at_field
from decklog.domain.log.lanes import OPEN, side_name
from decklog.domain.roster import RosterHints
from decklog.domain.system import SetUp, Telling, Weight
from decklog.domain.systems.journal.map import can_be_drawn, in_words, square_at, squares
from decklog.domain.systems.journal.model import Counter, JournalScenario, State
from decklog.domain.words import field_name, identity, listed, loosely

MOST_LISTED = 1_000
"""The most places, and the most counters, that a scenario may list."""


class JournalRosterHints(RosterHints):
    nowhere = "A1"

    def deployed(
        self, scenario: JournalScenario, unplaced: Sequence[int]
    ) -> dict[int, dict[str, str]]:
        """Each side has its own columns, from west to east, and fills them from the middle row."""
        sides, rows = [loosely(side) for side in scenario.sides], scenario.rows
        every, share = squares(scenario), rows * max(scenario.columns // (len(sides) + 1), 1)

        def squares_round(home: int) -> Iterator[str]:
            def distance(i: int) -> tuple[int, int]:
                column, row = divmod(i, rows)
                return abs(column - home), abs(2 * row + 1 - rows)

            return cycle(every[i] for i in sorted(range(len(every)), key=distance)[:share])

        last = max(len(sides) - 1, 1)
        free = {s: squares_round(i * (scenario.columns - 1) // last) for i, s in enumerate(sides)}
        middle = squares_round(scenario.columns // 2)
        return {
            i: {"at": next(free.get(loosely(scenario.counters[i].side), middle))} for i in unplaced
        }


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
        if (owner, identity(name)) in seen:
            raise BadField((key, i), f'"{name}" is listed twice.')
        seen.add((owner, identity(name)))


def faults(state: State) -> Iterator[str]:
    for counter in state.counters:
        if counter.hidden and not counter.side:
            yield f"{counter.name} is hidden, so it needs a side, which can see it."
        if not can_be_drawn(counter.at):
            yield f'{counter.name} must be on a square, written as in C4, not "{counter.at}".'


def position(state: State) -> SetUp:
    """Divides a state among the lanes. Each side has a fact, even if it hides no counter."""

    def in_lane(lane: str) -> tuple[Counter, ...]:
        return tuple(counter for counter in state.counters if counter.lane == lane)

    yield OPEN, PositionTaken(1, in_lane(OPEN), state.turn, state.heading, state.result)
    yield from ((side, PositionTaken(1, in_lane(side))) for side in state.scenario.sides)


class PositionTaken(kit.Position, tag="journal.position"):
    """One lane's counters. Only the open lane's has the turn and the result."""

    counters: tuple[Counter, ...]
    turn: int = 0
    heading: str = ""
    result: str | None = None

    def apply(self, state: State) -> State:
        state = state.with_counters(self.counters)
        if not self.turn:
            return state
        return state.but(turn=self.turn, heading=self.heading, result=self.result)

    def tell(self, before: State) -> Telling:
        if not self.counters:
            return Telling("No counter is set out here.")
        placed = (
            f"{c.name}{' hidden' if c.hidden else ''} at {in_words(c.at, before.scenario)}"
            for c in self.counters
        )
        return Telling(f"The map starts with {listed(placed)}.", Weight.NEWS)
