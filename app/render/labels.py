"""Finds room for names, so that there is no doubt whose each one is.

A name is clearly nearer to its own unit than to any other, or has a leader line, or is left out.
The same goes for the names of towns among the towns.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import dist, hypot
from typing import NamedTuple

_SQUARE = 48
_CLEARLY = 3
"""By how many pixels a name must be nearer to its own unit."""
_Ways = tuple[tuple[int, int, int], ...]
"""Where a name is tried: to the east, to the south, and how many pixels further out."""
_BELOW = ((0, 1, 0), (0, -1, 0), (1, 0, 0), (-1, 0, 0))
_BESIDE = (*_BELOW[2:], *_BELOW[:2])
_CORNERS = ((1, 1, 0), (-1, 1, 0), (1, -1, 0), (-1, -1, 0))
_ABOVE = (*((x, -y, 0) for x, y, _ in (*_BELOW, *_CORNERS)), (0, -1, 6), (0, 1, 6), (0, -1, 11))
_LED = tuple((x, y, out) for out in (9, 22, 38) for x, y, _ in (*_BELOW, *_CORNERS))
_WIDTHS = dict.fromkeys("fijlrtIJ.,'()- ", 0.35) | dict.fromkeys("mwMW", 0.92)

Pixel = tuple[float, float]


class Box(NamedTuple):
    """A rectangle, given by its centre and half its width and height."""

    x: float
    y: float
    across: float
    down: float

    def overlaps(self, other: "Box") -> bool:
        return (
            abs(self.x - other.x) < self.across + other.across
            and abs(self.y - other.y) < self.down + other.down
        )

    def holds(self, other: "Box") -> bool:
        return (
            abs(self.x - other.x) <= self.across - other.across
            and abs(self.y - other.y) <= self.down - other.down
        )

    def gap_to(self, x: float, y: float, across: float = 0, down: float = 0) -> float:
        """The distance from its edge to a point, or to the edge of another box."""
        return hypot(
            max(abs(self.x - x) - self.across - across, 0),
            max(abs(self.y - y) - self.down - down, 0),
        )


class Label(NamedTuple):
    """The name of what is in the box `hull`. It is tried below first, unless it is `beside`."""

    hull: Box
    text: str
    size: float
    beside: bool = False


class Placed(NamedTuple):
    """Where a name goes, and the two ends of its leader line if it needs one."""

    box: Box
    leader: tuple[Pixel, Pixel] | None = None


@lru_cache(maxsize=8_192)
def width_of(text: str) -> float:
    """An estimate of the text's width, as a multiple of the type size."""
    return sum(_WIDTHS.get(c, 1 if c > "\u2e7f" else 0.72 if c.isupper() else 0.62) for c in text)


def place_labels(
    towns: tuple[Label, ...],
    units: Sequence[Label],
    obstacles: Iterable[Box],
    page: Box,
    *,
    crowded: bool,
) -> list[Placed | None]:
    """Places the names of the towns and then of the units. A `crowded` map has no leader lines."""
    marks, written, first_choices = _towns_alone(towns, page, crowded)
    hulls = _Boxes(label.hull for label in units)
    covered = {box for label in units for box in written.overlapping(label.hull)}
    sheet = _Sheet(page, crowded, marks, hulls, written.without(covered), _Boxes(obstacles))
    placed = [
        sheet.place(town, marks, _ABOVE) if at and at.box in covered else at
        for town, at in zip(towns, first_choices, strict=True)
    ]
    stacks = Counter(unit.hull for unit in units)
    return placed + [sheet.place(u, hulls, _BELOW) if stacks[u.hull] == 1 else None for u in units]


@lru_cache(maxsize=8)  # Towns stay still, so only a name that a unit covers is placed again.
def _towns_alone(
    towns: tuple[Label, ...], page: Box, crowded: bool
) -> tuple["_Boxes", "_Boxes", list[Placed | None]]:
    marks, written = _Boxes(town.hull for town in towns), _Boxes()
    sheet = _Sheet(page, crowded, marks, _Boxes(), written, _Boxes())
    return marks, written, [sheet.place(town, marks, _ABOVE) for town in towns]


class _Boxes:
    """Boxes filed by the squares that they touch, so that only those nearby are looked at."""

    def __init__(self, boxes: Iterable[Box] = ()) -> None:
        self._squares: dict[int, tuple[Box, ...]] = {}
        for box in boxes:
            self.add(box)

    def add(self, box: Box) -> None:
        for square in _squares(box):
            self._squares[square] = (*self._squares.get(square, ()), box)

    def without(self, boxes: set[Box]) -> "_Boxes":
        rest = _Boxes()
        rest._squares = self._squares.copy()
        for square in {square for box in boxes for square in _squares(box)}:
            rest._squares[square] = tuple(b for b in rest._squares[square] if b not in boxes)
        return rest

    def overlapping(self, box: Box) -> list[Box]:
        """Lists those that overlap the box, some of them more than once."""
        if not (filed := self._squares):
            return []
        x, y, across, down = box
        # This is `Box.overlaps`, written out since a crowded map asks it so often.
        return [
            other
            for square in _squares(box)
            for other in filed.get(square, ())
            if abs(y - other[1]) < down + other[3] and abs(x - other[0]) < across + other[2]
        ]


def _squares(box: Box) -> tuple[int, ...]:
    x, y, across, down = box
    return _block(
        (x - across) // _SQUARE,
        (x + across) // _SQUARE,
        (y - down) // _SQUARE,
        (y + down) // _SQUARE,
    )


@lru_cache(maxsize=16_384)
def _block(west: float, east: float, north: float, south: float) -> tuple[int, ...]:
    """Numbers the squares between these. Two that are far apart may share a number."""
    columns, rows = range(int(west), int(east) + 1), range(int(north), int(south) + 1)
    return tuple(1_009 * row + column for row in rows for column in columns)


class _Sheet(NamedTuple):
    """What a name must keep off. Each name that is placed is added to those `written`."""

    page: Box
    crowded: bool
    marks: _Boxes
    hulls: _Boxes
    written: _Boxes
    obstacles: _Boxes

    def place(self, label: Label, rivals: _Boxes, ways: _Ways) -> Placed | None:
        """Places a name that could be taken for that of any of the `rivals`."""
        placed = next(self._choices(label, rivals, ways), None) if label.text else None
        if placed:
            self.written.add(placed.box)
        return placed

    def _choices(self, label: Label, rivals: _Boxes, ways: _Ways) -> Iterator[Placed]:
        for spot in _spots(label, _BESIDE if label.beside else ways, self.page):
            if self._is_free(spot) and _is_clearly_by(label.hull, spot, rivals):
                yield Placed(spot)
        if self.crowded:
            return
        free = filter(self._is_free, _spots(label, _LED, self.page))
        # Even with a line, a name is better in open water than next to another unit.
        for spot in sorted(free, key=lambda spot: _has_a_neighbour(label.hull, spot, rivals)):
            if leader := self._lead(label.hull, spot, rivals):
                yield Placed(spot, leader)

    def _is_free(self, spot: Box) -> bool:
        return not (
            self.hulls.overlapping(spot)
            or self.written.overlapping(spot)
            or self.marks.overlapping(spot)
            or self.obstacles.overlapping(spot)
        )

    def _lead(self, hull: Box, spot: Box, rivals: _Boxes) -> tuple[Pixel, Pixel] | None:
        """Takes the room for a line from a name to its unit, if it would cross nothing."""
        x = min(max(hull.x, spot.x - spot.across), spot.x + spot.across)
        y = min(max(hull.y, spot.y - spot.down - 1), spot.y + spot.down + 1)
        length = dist((x, y), hull[:2])
        east, south = (hull.x - x) / length, (hull.y - y) / length
        # It stops at the edge of a counter, so as not to hide the figure.
        short = 0.9 * min(hull.across, hull.down) if hull.across > 2 * hull.down else 3
        end = hull.x - east * short, hull.y - south * short
        near = rivals.overlapping(Box(*end, short + 1, short + 1))
        if any(each != hull and dist(end, each[:2]) < short + 1 for each in near):
            return None
        steps = (Box(x + east * n, y + south * n, 1, 1) for n in range(2, int(length), 5))
        dots = [dot for dot in steps if not hull.overlaps(dot)]
        if any(boxes.overlapping(dot) for dot in dots for boxes in (rivals, self.written)):
            return None
        for dot in dots:
            self.written.add(dot)
        return (x, y), end


def _is_clearly_by(hull: Box, spot: Box, rivals: _Boxes) -> bool:
    """Whether a name is nearer to this hull than to any other, by both edge and middle."""
    to_edge, to_middle = spot.gap_to(*hull) + _CLEARLY, spot.gap_to(hull.x, hull.y) + _CLEARLY
    around = Box(spot.x, spot.y, spot.across + to_middle, spot.down + to_middle)
    return not any(
        each != hull and (spot.gap_to(*each) < to_edge or spot.gap_to(each.x, each.y) < to_middle)
        for each in rivals.overlapping(around)
    )


def _has_a_neighbour(hull: Box, spot: Box, rivals: _Boxes) -> bool:
    around = Box(spot.x, spot.y, spot.across + 10, spot.down + 10)
    return any(each != hull for each in rivals.overlapping(around))


def _spots(label: Label, ways: _Ways, page: Box) -> Iterator[Box]:
    """The places for a name that are on the page, with the best first."""
    hull, across, down = label.hull, width_of(label.text) * label.size / 2, label.size / 2
    east, south = hull.across + across + 3, hull.down + down + 1.5
    for x, y, out in ways:
        spot = Box(hull.x + x * (east + out), hull.y + y * (south + out), across, down)
        if page.holds(spot):
            yield spot
