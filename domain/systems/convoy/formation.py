"""The order of march. A station is a column and a row, as in `21`, or a post on the screen."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import product

from decklog.domain.boards.open_table import Point
from decklog.domain.errors import BadInput
from decklog.domain.systems.convoy.facts import Run, Stationed
from decklog.domain.systems.convoy.scenario import House
from decklog.domain.systems.convoy.ships import ALLIES, yards_at
from decklog.domain.systems.convoy.state import ConvoyTable, State
from decklog.domain.words import listed, match_name

CONVOY_COURSE = 90
COLUMNS = 20
ROWS = 9

POSTS = {
    "port-bow": (1, 1),
    "starboard-bow": (1, -1),
    "port-quarter": (-1, 1),
    "starboard-quarter": (-1, -1),
    "ahead": (1, 0),
    "astern": (-1, 0),
    "port-beam": (0, 1),
    "starboard-beam": (0, -1),
}
"""Each post's direction from the convoy: ahead, and to port."""

_COLUMN_AND_ROW = re.compile(r"([1-9][0-9]?)\s*[,./-]?\s*([1-9])")


def read_station(text: str) -> str:
    """The usual spelling of a station."""
    if post := match_name(text, POSTS):
        return post
    numbered = _COLUMN_AND_ROW.fullmatch(text.strip().removesuffix(".0"))
    if numbered is None or int(numbered[1]) > COLUMNS:
        raise BadInput(
            f'"{text[:40]}" is not a station. Give a column (1 to {COLUMNS}) and a row '
            f"(1 to {ROWS}), as in 21, or one of {listed(POSTS, 'or')}."
        )
    return numbered[1] + numbered[2]


def stations(ships: int) -> Iterator[str]:
    """Numbered stations in the order that they are filled: a broad front, about five deep."""
    width = min(COLUMNS, -(-ships // 5) + 1)
    block = product(range(1, ROWS + 1), range(1, width + 1))
    rest = product(range(1, ROWS + 1), range(width + 1, COLUMNS + 1))
    return (f"{column}{row}" for row, column in (*block, *rest))


def take_station(name: str, station: str, table: ConvoyTable) -> None:
    """A ship that is already there changes places with her."""
    vacated = table.state.ships[name].station
    holders = [ship.name for ship in table.state.fleet(ALLIES) if ship.station == station]
    table.declare(Stationed(name, station))
    for holder in holders:
        table.declare(Stationed(holder, vacated))


def layout(taken: Iterable[str], house: House) -> dict[str, Point]:
    """Each station's place, measured from the middle of the convoy as it steams east.

    Column 1 is on the port wing, and row 1 leads.
    """
    grid = {s: (int(s[:-1]), int(s[-1])) for s in taken if s not in POSTS}
    columns = [column for column, _ in grid.values()] or [1]
    rows = [row for _, row in grid.values()] or [1]
    half_length = (max(rows) - min(rows)) * house.spacing // 2
    half_front = (max(columns) - min(columns)) * house.spacing // 2
    places = {
        station: Point(
            half_length - (row - min(rows)) * house.spacing,
            half_front - (column - min(columns)) * house.spacing,
        )
        for station, (column, row) in grid.items()
    }
    out = house.screen_distance
    return places | {
        post: Point(ahead * (half_length + out), port * (half_front + (0 if ahead else out)))
        for post, (ahead, port) in POSTS.items()
    }


def convoy_pace(state: State) -> int:
    """The convoy keeps to its slowest merchantman's speed, and damaged ships fall astern."""
    return yards_at(min((ship.knots for ship in state.merchants()), default=Decimal()))


def starting_point(state: State) -> Point:
    """House: a third of the way along the table, so that there is sea room ahead."""
    return Point(state.area.width // 3, state.area.height // 2)


def form_up(state: State) -> tuple[Run, ...]:
    """The convoy's ships at their stations on the table."""
    places = layout((ship.station for ship in state.fleet(ALLIES)), state.scenario.house)
    middle, pace = starting_point(state), convoy_pace(state)

    def place(station: str) -> Point:
        return state.area.nearest(Point(middle.x + places[station].x, middle.y + places[station].y))

    afloat = (ship for ship in state.fleet(ALLIES) if ship.afloat)
    return tuple(Run(ship.name, place(ship.station), CONVOY_COURSE, 0, pace) for ship in afloat)
