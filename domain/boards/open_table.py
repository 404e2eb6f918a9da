"""A table with no grid. Distances are whole yards and angles whole degrees.

There is no floating point here, so a game runs the same on every machine. x runs east and y north,
and bearings go clockwise from north.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

_UNIT = 100_000

# fmt: off
_SINES = (
    0, 1745, 3490, 5234, 6976, 8716, 10453, 12187, 13917, 15643,
    17365, 19081, 20791, 22495, 24192, 25882, 27564, 29237, 30902, 32557,
    34202, 35837, 37461, 39073, 40674, 42262, 43837, 45399, 46947, 48481,
    50000, 51504, 52992, 54464, 55919, 57358, 58779, 60182, 61566, 62932,
    64279, 65606, 66913, 68200, 69466, 70711, 71934, 73135, 74314, 75471,
    76604, 77715, 78801, 79864, 80902, 81915, 82904, 83867, 84805, 85717,
    86603, 87462, 88295, 89101, 89879, 90631, 91355, 92050, 92718, 93358,
    93969, 94552, 95106, 95630, 96126, 96593, 97030, 97437, 97815, 98163,
    98481, 98769, 99027, 99255, 99452, 99619, 99756, 99863, 99939, 99985,
    100000,
)
# fmt: on


class Point(NamedTuple):
    x: int
    y: int

    def moved(self, bearing: int, yards: int) -> "Point":
        east, north = _run(bearing, yards)
        return Point(self.x + east, self.y + north)

    def range_to(self, other: "Point") -> int:
        """Rounded up, so that `range_to(...) <= limit` is exactly "within the limit"."""
        east, north = other.x - self.x, other.y - self.y
        square = east * east + north * north
        return isqrt(square - 1) + 1 if square else 0

    def bearing_to(self, other: "Point") -> int:
        """The compass bearing of another point, to the nearest degree."""
        east, north = other.x - self.x, other.y - self.y
        angle = _acute_angle(abs(east), abs(north))
        if north < 0:
            angle = 180 - angle
        return (360 - angle) % 360 if east < 0 else angle


class Area(NamedTuple):
    """A table whose south-west corner is at 0, 0."""

    width: int
    height: int

    def holds(self, point: Point) -> bool:
        return 0 <= point.x <= self.width and 0 <= point.y <= self.height

    def nearest(self, point: Point) -> Point:
        """The nearest point that is on the table."""
        return Point(min(max(point.x, 0), self.width), min(max(point.y, 0), self.height))

    def edge_from(self, start: Point, bearing: int) -> Point:
        """Where a line from `start` leaves the table."""
        too_far = bisect_left(
            range(self.width + self.height),
            True,
            key=lambda yards: not self.holds(start.moved(bearing, yards)),
        )
        return start.moved(bearing, too_far - 1)


class Outline(NamedTuple):
    """A closed outline on the table, such as a lake's."""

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


def centre_of(points: Sequence[Point]) -> Point:
    return Point(sum(p.x for p in points) // len(points), sum(p.y for p in points) // len(points))


def octant(bearing: int) -> int:
    """The nearest of the eight points of the compass, counted clockwise from 0."""
    return (bearing + 22) // 45 % 8


def turn_between(heading: int, bearing: int) -> int:
    """The shorter turn from one to the other: negative to port, positive to starboard."""
    return 180 - (heading - bearing + 180) % 360


@lru_cache(maxsize=8_192)
def _run(bearing: int, yards: int) -> tuple[int, int]:
    """How far east and north a move goes."""
    return _scaled(yards, _sine(bearing)), _scaled(yards, _sine(bearing + 90))


def _sine(degrees: int) -> int:
    half, angle = divmod(degrees % 360, 180)
    sine = _SINES[min(angle, 180 - angle)]
    return -sine if half else sine


def _scaled(yards: int, sine: int) -> int:
    """Rounds halves away from zero, so that opposite moves cancel."""
    size = (abs(yards * sine) + _UNIT // 2) // _UNIT
    return size if yards * sine >= 0 else -size


def _acute_angle(opposite: int, adjacent: int) -> int:
    def overshoot(angle: int) -> int:
        return _SINES[angle] * adjacent - _SINES[90 - angle] * opposite

    above = bisect_left(range(91), 0, key=overshoot)
    return above - 1 if above and -overshoot(above - 1) < overshoot(above) else above


def _side(a: Point, b: Point, point: Point) -> int:
    """Positive if the point is to the left of the line from `a` to `b`."""
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x)


def _nearest(a: Point, b: Point, point: Point) -> Point:
    east, north = b.x - a.x, b.y - a.y
    whole = east * east + north * north or 1
    along = min(max((point.x - a.x) * east + (point.y - a.y) * north, 0), whole)
    return Point(a.x + east * along // whole, a.y + north * along // whole)
