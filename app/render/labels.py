"""Finds room for names beside their units."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

_LETTER_WIDTH = 0.58
"""As a share of the type size. It is an average, which is near enough to keep names apart."""


class Box(NamedTuple):
    """A centre, and half the width and height."""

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


class Label(NamedTuple):
    """The name of what is in `hull`. It goes below that if it can, or else `above`."""

    hull: Box
    text: str
    above: bool


def place_labels(labels: Sequence[Label], size: float, page: Box) -> list[Box | None]:
    """A place for each label, or None if it could only be written over another."""
    hulls = [label.hull for label in labels]
    placed: list[Box | None] = []
    for label in labels:
        free = [
            spot
            for spot in (_around(label, size) if label.text else ())
            if page.holds(spot) and not any(other and spot.overlaps(other) for other in placed)
        ]
        placed.append(min(free, key=lambda spot: sum(map(spot.overlaps, hulls)), default=None))
    return placed


def _around(label: Label, size: float) -> Iterator[Box]:
    hull, across, down = label.hull, len(label.text) * size * _LETTER_WIDTH / 2, size / 2
    east, south = hull.across + across + 3, (hull.down + down + 2) * (-1 if label.above else 1)
    for x, y in ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)):
        yield Box(hull.x + x * east, hull.y + y * south, across, down)
