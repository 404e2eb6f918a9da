"""A grid of squares, where a diagonal step is as long as any other. Headings go by 45°."""

from enum import StrEnum
from functools import lru_cache
from itertools import product

from decklog.domain.boards.open_table import Point, octant

COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
HEADINGS = tuple(range(0, 360, 45))
_STEPS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))


class Arc(StrEnum):
    FORE = "fore"
    STARBOARD = "starboard"
    REAR = "rear"
    PORT = "port"

    def headings(self, heading: int) -> tuple[int, ...]:
        """The three directions in this arc, for something with that heading."""
        middle = (heading + _MIDDLES[self]) % 360
        return middle, (middle - 45) % 360, (middle + 45) % 360


_MIDDLES = {Arc.FORE: 0, Arc.STARBOARD: 90, Arc.REAR: 180, Arc.PORT: 270}


def distance(a: Point, b: Point) -> int:
    return max(abs(a.x - b.x), abs(a.y - b.y))


@lru_cache(maxsize=32_768)
def step(at: Point, heading: int, squares: int = 1) -> Point:
    east, north = _STEPS[heading % 360 // 45]
    return Point(at.x + east * squares, at.y + north * squares)


def heading_of(direction: str) -> int:
    return HEADINGS[COMPASS.index(direction)]


def heading_to(start: Point, end: Point) -> int:
    """The nearest of the eight headings from one square to another."""
    return HEADINGS[octant(start.bearing_to(end))]


def arcs_of(at: Point, heading: int, target: Point) -> set[Arc]:
    """Each is 90° wide, so a diagonal is in two of them, and the square itself in all."""
    east, north = _STEPS[heading % 360 // 45]
    x, y = target.x - at.x, target.y - at.y
    ahead, right = x * east + y * north, x * north - y * east
    limits = (ahead - abs(right), right - abs(ahead), -ahead - abs(right), -right - abs(ahead))
    return {arc for arc, limit in zip(_MIDDLES, limits, strict=True) if limit >= 0}


@lru_cache(maxsize=16_384)
def squares_between(start: Point, end: Point) -> tuple[Point, ...]:
    """Those whose inside the line crosses: not the two ends, nor any that it only touches."""
    east, north = end.x - start.x, end.y - start.y
    xs, ys = (range(min(pair), max(pair) + 1) for pair in zip(start, end, strict=True))
    return tuple(
        Point(x, y)
        for x, y in product(xs, ys)
        if 2 * abs(east * (y - start.y) - north * (x - start.x)) < abs(east) + abs(north)
        and (x, y) not in (start, end)
    )
