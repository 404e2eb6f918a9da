"""Draws a hex sea and what happens on it, and reads a click on the drawing."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

from decklog.domain.boards.hex_grid import CORNERS, FACINGS, Hex, Pose
from decklog.domain.boards.hex_sea import Sea
from decklog.domain.boards.open_table import Point
from decklog.domain.frozen import Frozen
from decklog.domain.kit.drawing import coast
from decklog.domain.map_input import MapInput
from decklog.domain.scene import Line, LineStyle, Region, RegionStyle, Scene, Shape, Text, around
from decklog.domain.system import Name

_ACROSS, _DOWN = 30, 52
"""These stretch the grid's plane back, to within a part in a thousand of regular hexes."""
_RULER = (5 * 2 * _DOWN, "5 hexes")
_NUMBERED = 4
"""One hex in this many is numbered, both across and down."""


class HexChart:
    """Turns the hexes of one sea into the shapes of a scene."""

    def __init__(self, sea: Sea) -> None:
        self._sea = sea

    def scene(
        self, shapes: Iterable[Shape], focus: Iterable[Hex], key: str, *, night: bool = False
    ) -> Scene:
        width, height = self._point(3 * self._sea.columns + 3, 0)
        board, close = _board(self._sea), around(map(self.centre, focus))
        scene = Scene(width, height, board, tuple(shapes), close, key, large=True, ruler=_RULER)
        return scene.but(surface="night") if night else scene

    def centre(self, at: Hex) -> Point:
        return self._point(*at.centre)

    def name_at(self, point: Point) -> str:
        """Names the hex that the point is in, or else the nearest on the map."""
        every = (*self._sea.water, *self._sea.shore)
        return str(min(every, key=lambda at: (point.range_to(self.centre(at)), at)))

    def line(self, hexes: Iterable[Hex], style: LineStyle, side: int | None = None) -> Line:
        return Line(tuple(map(self.centre, hexes)), style, side)

    def wakes(self, paths: Iterable[Sequence[Hex]]) -> Iterator[Line]:
        """A line along each path. A ship that has not moved leaves none."""
        return (self.line(path, "wake") for path in paths if path[1:])

    def shot(self, firer: Hex, target: Hex, *, torpedo: bool = False) -> Line:
        return self.line((firer, target), "torpedo" if torpedo else "gunfire")

    def reach(self, ends: Iterable[Hex]) -> Region:
        """Shades the hexes in which a ship may end her move."""
        return self.shaded(sorted(set(ends)), "reach")

    def shaded(self, hexes: Iterable[Hex], style: RegionStyle) -> Region:
        return Region(tuple(map(self._corners, hexes)), style)

    def land(self) -> Region:
        """The land hexes as masses with a coast. Those at an edge of the map run on beyond it."""
        sea = self._sea
        columns, rows = range(-2, sea.columns + 4), range(-2, sea.rows + 4)
        hexes = (
            Hex(column, row)
            for column, row in product(columns, rows)
            if (min(max(column, 1), sea.columns), min(max(row, 1), sea.rows)) in sea.shore
        )
        return Region(coast(map(self._corners, hexes)), "land")

    def ring(self, at: Hex, reach: int) -> Line:
        """A line through the last hexes that are within this range."""
        return self.line((at.ahead(facing, reach) for facing in (*FACINGS, FACINGS[0])), "arc")

    def arcs(self, pose: Pose, reach: int) -> Iterator[Line]:
        """The two lines that divide bow and stern from the broadsides, out to about that range."""
        (x, y), place = pose.at.centre, FACINGS.index(pose.facing)
        for across, down in (CORNERS[place], CORNERS[(place + 1) % 6]):
            east, south = (round(1.5 * reach) * part for part in (across, down))
            yield Line((self._point(x - east, y - south), self._point(x + east, y + south)), "arc")

    def grid(self) -> Iterator[Line]:
        """Each line runs along the tops or the bottoms of a row of hexes."""
        sea = self._sea
        for y in range(1, 2 * sea.rows + 2):
            points = (
                self._point(3 * column + across, y + (column + y) % 2)
                for column in range(1, sea.columns + 1)
                for across in (-1, 1)
            )
            yield Line(tuple(points), "grid")

    def _corners(self, at: Hex) -> tuple[Point, ...]:
        x, y = at.centre
        return tuple(self._point(x + across, y + down) for across, down in CORNERS)

    def _point(self, x: int, y: int) -> Point:
        return Point(x * _ACROSS, (2 * self._sea.rows + 3 - y) * _DOWN)


class HexMapInput(MapInput):
    """The placing of ships, for a scenario that has a `sea`."""

    def starting_place(self, scenario: Any, at: Point) -> str:
        return HexChart(scenario.sea).name_at(at)


class OneShip(Frozen):
    """The input to an enquiry about a ship."""

    ship: Name


@lru_cache(maxsize=16)
def _board(sea: Sea) -> tuple[Shape, ...]:
    chart = HexChart(sea)
    numbered = (h for h in sorted(sea.water) if h.column % _NUMBERED == h.row % _NUMBERED == 2)
    return (
        *([chart.land()] if sea.shore else []),
        *chart.grid(),
        *(Text(chart.centre(at).moved(0, 34), str(at), faint=True) for at in numbered),
    )
