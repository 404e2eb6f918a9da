"""A stretch of sea on the hex grid: its size, its land and its edges."""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from functools import lru_cache
from itertools import product
from typing import Annotated

from msgspec import Meta

from decklog.domain.boards.hex_grid import Hex
from decklog.domain.errors import BadField, BadInput, Path, Refused
from decklog.domain.frozen import Frozen

Size = Annotated[int, Meta(ge=6, le=99)]
MOST_LAND = 100_000
"""Hexes, counting those of pieces that overlap each time."""


class Edge(StrEnum):
    NORTH = "north"
    EAST = "east"
    SOUTH = "south"
    WEST = "west"


class Sea(Frozen):
    """Each piece of `land` is a hex, or a block between two corners such as `2810-3012`."""

    columns: Size = 50
    rows: Size = 34
    land: Annotated[tuple[str, ...], Meta(max_length=10_000)] = ()

    @property
    def shore(self) -> frozenset[Hex]:
        return _shore(self.land)

    @property
    def water(self) -> frozenset[Hex]:
        return _water(self)

    def hexes_to(self, edge: Edge, at: Hex) -> int:
        """The steps that take a ship from there over that edge."""
        return {
            Edge.NORTH: at.row,
            Edge.EAST: self.columns + 1 - at.column,
            Edge.SOUTH: self.rows + 1 - at.row,
            Edge.WEST: at.column,
        }[edge]

    def edge_crossed(self, at: Hex) -> Edge | None:
        """The edge that a hex is beyond, if it is off the map."""
        if 1 <= at.column <= self.columns:
            return Edge.NORTH if at.row < 1 else Edge.SOUTH if at.row > self.rows else None
        return Edge.WEST if at.column < 1 else Edge.EAST

    def sea_hex(self, name: str) -> Hex:
        at = Hex.named(name)
        if self.edge_crossed(at):
            raise Refused(f"{at} is off the map, which runs from 0101 to {self._last}.")
        if at in self.shore:
            raise Refused(f"{at} is land.")
        return at

    def misplaced(self, ships: Mapping[str, Hex]) -> Iterator[str]:
        for name, at in ships.items():
            if at not in self.water:
                yield f"{name} is in {at}, which is off the map or on land."
            if other := next((n for n, h in ships.items() if h == at and n < name), None):
                yield f"{other} and {name} are both in {at}."

    def check(self, path: Path) -> None:
        covered = 0
        for i, piece in enumerate(self.land):
            try:
                block = _block(piece)
                covered += len(block)
                if covered > MOST_LAND:
                    raise BadInput(f"the pieces add up to more than {MOST_LAND:,} hexes.")
                if any(map(self.edge_crossed, block)):
                    raise BadInput(f"{piece} is not all on the map, which ends at {self._last}.")
            except BadInput as fault:
                raise BadField((*path, "land", i), str(fault)) from None

    def berths(self, names: Iterable[str], key: str) -> list[Hex]:
        """The starting hexes of the scenario's list `key`: all at sea, and one ship to each."""
        taken: list[Hex] = []
        for i, name in enumerate(names):
            try:
                if (at := self.sea_hex(name)) in taken:
                    raise Refused(f"{at} already has a ship in it.")
            except (BadInput, Refused) as fault:
                raise BadField((key, i, "at"), str(fault)) from None
            taken.append(at)
        return taken

    @property
    def _last(self) -> Hex:
        return Hex(self.columns, self.rows)


def _block(piece: str) -> list[Hex]:
    corners = [Hex.named(name) for name in re.split("[-–]", piece, maxsplit=1)]
    spans = (range(min(axis), max(axis) + 1) for axis in zip(*corners, strict=True))
    return list(map(Hex._make, product(*spans)))


@lru_cache(maxsize=16)
def _shore(land: tuple[str, ...]) -> frozenset[Hex]:
    return frozenset(at for piece in land for at in _block(piece))


@lru_cache(maxsize=16)
def _water(sea: Sea) -> frozenset[Hex]:
    every = product(range(1, sea.columns + 1), range(1, sea.rows + 1))
    return frozenset(map(Hex._make, every)) - sea.shore
