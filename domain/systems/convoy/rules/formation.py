"""The order of march. A station is a column and a row, as in `21`, or a post on the screen."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Self

from decklog.domain import kit
from decklog.domain.boards.open_table import Point
from decklog.domain.errors import BadInput
from decklog.domain.system import Name, OrderField
from decklog.domain.systems.convoy.model import ConvoyTable, State
from decklog.domain.systems.convoy.rules.movement import Run
from decklog.domain.systems.convoy.scenario import ALLIES, House
from decklog.domain.words import capitalised, listed, match_name, spoken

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


def extent(taken: Iterable[str]) -> tuple[range, range]:
    """The columns and the rows of the smallest block that holds these stations."""
    grid = [(int(s[:-1]), int(s[-1])) for s in taken if s not in POSTS] or [(1, 1)]
    columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*grid, strict=True))
    return columns, rows


def station_in_words(station: str) -> str:
    return spoken(station) if station in POSTS else f"column {station[:-1]}, row {station[-1]}"


def starting_point(state: State) -> Point:
    """House: a third of the way along the table, so that there is sea room ahead."""
    return Point(state.area.width // 3, state.area.height // 2)


def form_up(state: State) -> tuple[Run, ...]:
    """The convoy's ships at their stations on the table."""
    places = layout((ship.station for ship in state.units_of(ALLIES)), state.scenario.house)
    middle, pace = starting_point(state), state.convoy_pace()

    def place(station: str) -> Point:
        return state.area.nearest(Point(middle.x + places[station].x, middle.y + places[station].y))

    afloat = (ship for ship in state.units_of(ALLIES) if ship.afloat)
    return tuple(Run(ship.name, place(ship.station), CONVOY_COURSE, 0, pace) for ship in afloat)


class Station(kit.GameOrder, tag="station"):
    """Change the order of march. A ship that is already there changes places with her."""

    label = "Change station"
    routine = True
    ship: Name
    at: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        places = sorted({*POSTS, *(ship.station for ship in view.units_of(ALLIES))})
        yield cls.candidate(ship=kit.names(view.in_play(ALLIES)), at=places)

    def form(self, view: State, side: str) -> kit.Form:
        """The convoy may grow by a column or a row at a time."""
        holders = {ship.station: f" ({ship.name})" for ship in view.units_of(ALLIES)}
        columns, rows = extent(holders)
        block = product(
            range(1, min(columns.stop, COLUMNS) + 1), range(1, min(rows.stop, ROWS) + 1)
        )
        places = [*POSTS, *(f"{column}{row}" for column, row in block)]
        words = {at: capitalised(station_in_words(at)) + holders.get(at, "") for at in places}
        yield OrderField("at", "New station", places, value=view[self.ship].station, words=words)

    def check(self, view: State, side: str) -> Self:
        return self.but(ship=view.own(self.ship, ALLIES).name, at=read_station(self.at))

    def carry_out(self, side: str, table: ConvoyTable) -> None:
        state = table.state
        table.declare(Stationed(self.ship, self.at))
        for ship in state.units_of(ALLIES):
            if ship.station == self.at:
                table.declare(Stationed(ship.name, state[self.ship].station))

    def in_words(self) -> str:
        return f"station {self.ship} at {spoken(self.at)}"


class Stationed(kit.GameFact, tag="convoy.stationed"):
    ship: str
    station: str

    def apply(self, state: State) -> State:
        return state.updated(self.ship, station=self.station)

    def tell(self, before: State) -> str:
        return f"{self.ship} takes station: {spoken(self.station)}."
