"""The journal's map: lettered columns, numbered rows, and places with names."""

import re
from collections import defaultdict
from functools import lru_cache
from math import isqrt
from string import ascii_uppercase

from decklog.domain.boards.open_table import Point
from decklog.domain.errors import NotFound
from decklog.domain.scene import Scene, Shape, Spot, Text, Unit, grid
from decklog.domain.systems.journal.model import Counter, JournalScenario, Place, State
from decklog.domain.words import match_name, suggestion

_LETTERS = (*ascii_uppercase, *("A" + letter for letter in ascii_uppercase))
_SQUARE = re.compile(r"([A-Z]{1,2}) ?0?([1-9][0-9]?)")
_CELL = 100
_MARGIN = 100
"""It leaves room for the letters and numbers inside the map's border, even on a phone."""
_LABELS = 32


def square_at(typed: str, scenario: JournalScenario) -> str:
    """The square that a player means, by its reference or by the name of a place in it."""
    places = {place.name: place.at for place in scenario.places}
    if name := match_name(typed, places):
        return places[name]
    parts = _SQUARE.fullmatch(typed.strip().upper())
    if parts and parts[1] in _LETTERS[: scenario.columns] and int(parts[2]) <= scenario.rows:
        return parts[1] + parts[2]
    corner = f"{_LETTERS[scenario.columns - 1]}{scenario.rows}"
    raise NotFound(
        f'"{typed}" is not on the map, which runs from A1 to {corner}.{suggestion(typed, places)}'
    )


def can_be_drawn(square: str) -> bool:
    """Whether it is written as a square is, even if it lies beyond the edge of the map."""
    letters = square.rstrip("0123456789")
    return letters in _LETTERS and 0 < len(square) - len(letters) < 4


def squares(scenario: JournalScenario) -> list[str]:
    rows = range(1, scenario.rows + 1)
    return [f"{letter}{row}" for letter in _LETTERS[: scenario.columns] for row in rows]


def in_words(square: str, scenario: JournalScenario) -> str:
    return next((f"{p.name} ({square})" for p in scenario.places if p.at == square), square)


def scene(view: State) -> Scene:
    scenario = view.scenario
    stacks: defaultdict[str, list[Counter]] = defaultdict(list)
    for counter in view.counters:
        stacks[counter.at].append(counter)
    rows, sides = scenario.rows, scenario.sides
    return Scene(
        scenario.columns * _CELL + 2 * _MARGIN,
        rows * _CELL + 2 * _MARGIN,
        _board(scenario.columns, rows, scenario.places),
        tuple(unit for stack in stacks.values() for unit in _spread(tuple(stack), rows, sides)),
        surface="paper",
    )


def nearest_square(at: Point, scenario: JournalScenario) -> str:
    return min(squares(scenario), key=lambda square: at.range_to(_centre(square, scenario.rows)))


def ring_round(square: str, scenario: JournalScenario) -> Spot:
    return Spot(_centre(square, scenario.rows), _CELL // 3, "choice")


def _centre(square: str, rows: int) -> Point:
    letters = square.rstrip("0123456789")
    column, row = _LETTERS.index(letters), rows - int(square[len(letters) :])
    return Point(_MARGIN + column * _CELL + _CELL // 2, _MARGIN + row * _CELL + _CELL // 2)


@lru_cache(maxsize=4)
def _board(columns: int, rows: int, places: tuple[Place, ...]) -> tuple[Shape, ...]:
    right, top = _MARGIN + columns * _CELL, _MARGIN + rows * _CELL
    letters = (
        Text(Point(_centre(f"{letter}1", rows).x, top + _LABELS), letter)
        for letter in _LETTERS[:columns]
    )
    numbers = (
        Text(Point(_MARGIN - _LABELS, _centre(f"A{row}", rows).y), str(row))
        for row in range(1, rows + 1)
    )
    lines = grid(Point(_MARGIN, _MARGIN), Point(right, top), _CELL)
    shapes: list[Shape] = [*lines, *letters, *numbers]
    for place in places:
        centre = _centre(place.at, rows)
        shapes += (Spot(centre, 8, "port"), Text(centre.moved(0, 36), place.name))
    return tuple(shapes)


@lru_cache(maxsize=4_096)  # A move changes two squares, and the largest map has 2,704.
def _spread(stack: tuple[Counter, ...], rows: int, sides: tuple[str, ...]) -> tuple[Unit, ...]:
    """The counters of one square, side by side and small enough to fit in it."""
    across = isqrt(len(stack) - 1) + 1
    pitch = 80 // across
    centre, units = _centre(stack[0].at, rows), []
    for i, counter in enumerate(stack):
        down, along = divmod(i, across)
        at = Point(
            centre.x + (2 * along + 1 - across) * pitch // 2,
            centre.y - (2 * down + 1 - across) * pitch // 2,
        )
        side = sides.index(counter.side) if counter.side else 0
        size, initials = max(min(52, pitch - 4), 2), _initials(counter.name)
        unit = Unit(at, size, "counter", side, counter.name, counter.name, figure=initials)
        units.append(unit.but(condition="hidden") if counter.hidden else unit)
    return tuple(units)


def _initials(name: str) -> str:
    """What is written on a counter: `OG` for the Old Guard, and `12F` for the 12th Foot."""
    return "".join(re.findall(r"\d+|\b\w", name))[:3].upper()
