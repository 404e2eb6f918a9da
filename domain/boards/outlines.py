"""A closed outline on a table, such as a lake's, in whole numbers."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from decklog.domain.boards.open_table import Point


class Outline(NamedTuple):
    corners: tuple[Point, ...]

    def holds(self, point: Point) -> bool:
        """Whether the point is inside, found by counting the edges due east of it."""
        crossings = sum(
            (a.y > point.y) != (b.y > point.y) and (_side(a, b, point) > 0) == (b.y > a.y)
            for a, b in self._edges()
        )
        return crossings % 2 == 1

    def is_crossed(self, start: Point, end: Point) -> bool:
        """Whether a straight move goes over the edge, even if it comes back."""
        return self.holds(start) != self.holds(end) or any(
            _side(a, b, start) * _side(a, b, end) < 0
            and _side(start, end, a) * _side(start, end, b) <= 0
            for a, b in self._edges()
        )

    def nearest_edges(self, point: Point) -> list[Point]:
        """The nearest point of each edge, the nearest of all first."""
        return sorted((_nearest(a, b, point) for a, b in self._edges()), key=point.range_to)

    def _edges(self) -> Iterator[tuple[Point, Point]]:
        return pairwise((*self.corners, self.corners[0]))


def _side(a: Point, b: Point, point: Point) -> int:
    """Positive if the point is to the left of the line from `a` to `b`."""
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x)


def _nearest(a: Point, b: Point, point: Point) -> Point:
    east, north = b.x - a.x, b.y - a.y
    whole = east * east + north * north or 1
    along = min(max((point.x - a.x) * east + (point.y - a.y) * north, 0), whole)
    return Point(a.x + east * along // whole, a.y + north * along // whole)
