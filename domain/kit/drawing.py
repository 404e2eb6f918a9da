"""Helps a rule set to draw its map: coasts from hexes or squares, and a symbol for a unit."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import dist, sin

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import Silhouette
from decklog.domain.words import words_in

Ring = tuple[Point, ...]

_KINDS: dict[Silhouette, str] = {
    "tanker": "tanker oiler",
    "merchant": "merchant merchantman transport freighter collier maru",
    "carrier": "carrier",
    "submarine": "submarine",
    "capital-ship": "battleship battlecruiser dreadnought",
    "cruiser": "cruiser",
    "warship": "destroyer escort corvette gunboat torpedo minelayer",
    "sailing-ship": "galley galleon brig schooner longship",
    "aircraft": "aircraft bomber fighter airship",
    "battery": "battery",
    "guns": "gun artillery cannon",
    "horse": "horse cavalry hussar dragoon lancer cuirassier knight cossack",
}


@lru_cache(maxsize=1_024)
def silhouette_of(kind: str) -> Silhouette | None:
    """The symbol that the name of a type of unit suggests, as `light cavalry` suggests a horse."""
    words = {word.removesuffix("s") for word in words_in(kind)} | {*words_in(kind)}
    return next((each for each, names in _KINDS.items() if words & {*names.split()}), None)


def outlines(cells: Iterable[Sequence[Point]]) -> tuple[Ring, ...]:
    """The outlines of cells taken together. The corners of each must run the same way round."""
    edges = {edge for corners in cells for edge in pairwise((*corners, corners[0]))}
    onward: dict[Point, list[Point]] = {}
    for start, end in sorted(edge for edge in edges if edge[::-1] not in edges):
        onward.setdefault(start, []).append(end)
    rings = []
    for start, ends in onward.items():
        while ends:
            ring = [start]
            while (corner := onward[ring[-1]].pop()) != start:
                ring.append(corner)
            rings.append(tuple(ring))
    return tuple(rings)


def coast(cells: Iterable[Sequence[Point]]) -> tuple[Ring, ...]:
    """The shore of cells of land. It keeps near their edges, but is rounded and a little rough."""
    return tuple(tuple(_shore(ring)) for ring in outlines(cells))


def _shore(ring: Ring) -> Iterator[Point]:
    """Curves from the middle of each edge to the middle of the next."""
    for before, corner, after in zip(
        ring, (*ring[1:], ring[0]), (*ring[2:], *ring[:2]), strict=True
    ):
        edge = dist(before, corner)
        for t in 0, 0.25, 0.5, 0.75:
            first, last = (1 - t) ** 2 / 2, t**2 / 2
            x, y = (
                b + first * (a - b) + last * (c - b)
                for a, b, c in zip(before, corner, after, strict=True)
            )
            u, v = x / edge, y / edge
            east = sin(1.9 * v + 0.7 * u) + sin(6.1 * v - 4.3 * u) / 2
            north = sin(1.7 * u - 0.9 * v) + sin(5.3 * u + 4.9 * v) / 2
            yield Point(round(x + east * edge / 13), round(y + north * edge / 13))
