"""Turns the squares of the board into the shapes of a scene, and reads a click on it."""

from collections.abc import Iterable

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import distance
from decklog.domain.kit.drawing import outlines
from decklog.domain.scene import Line, LineStyle, Region, rectangle

CELL = 100
MARGIN = 300
"""It leaves room for the numbers inside the map's border, even on a phone."""


def centre(at: Point) -> Point:
    return Point(MARGIN + at.x * CELL + CELL // 2, MARGIN + at.y * CELL + CELL // 2)


def corners(at: Point) -> tuple[Point, ...]:
    west, south = MARGIN + at.x * CELL, MARGIN + at.y * CELL
    return rectangle(Point(west, south), Point(west + CELL, south + CELL))


def square_at(point: Point) -> Point:
    return Point(*((each - MARGIN) // CELL for each in point))


def nearest(squares: Iterable[Point], point: Point) -> Point | None:
    """The square that a click was meant for, if it was in one of these or just beside it."""
    clicked = square_at(point)
    near = (at for at in squares if distance(at, clicked) <= 1)
    return min(near, key=lambda at: point.range_to(centre(at)), default=None)


def reach(squares: Iterable[Point]) -> Region:
    return Region(outlines(map(corners, squares)), "reach")


def line(squares: Iterable[Point], style: LineStyle) -> Line:
    return Line(tuple(map(centre, squares)), style)
