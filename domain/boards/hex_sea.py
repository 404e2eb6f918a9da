"""A stretch of sea on the hex grid: its land, its edges, and where ships may start and move."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import product
from typing import Annotated, Protocol

from msgspec import Meta

from decklog.domain.boards.hex_grid import Hex
from decklog.domain.errors import BadField, BadInput, Refused, at_field
from decklog.domain.frozen import Frozen
from decklog.domain.words import check_unique, match_name

Size = Annotated[int, Meta(ge=6, le=99)]
MOST_LAND = 100_000
"""The most hexes that the pieces of land may add up to, counting overlaps each time."""
OFF = "off"
"""What a player types in place of a hex, to move a ship off the map."""


class ListedShip(Protocol):
    """A ship as a scenario lists her."""

    @property
    def name(self) -> str: ...

    @property
    def side(self) -> str: ...

    @property
    def at(self) -> str: ...


class Edge(StrEnum):
    NORTH = "north"
    EAST = "east"
    SOUTH = "south"
    WEST = "west"


class Sea(Frozen):
    """The map. Each piece of `land` is a hex, or a block between two corners: `2810-3012`."""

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
        """How many hexes a ship must move from there to cross that edge."""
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

    def sea_hex(self, name: str, *, here: Hex | None = None) -> Hex:
        """Reads a hex that must be at sea, unless it is `here`, where the ship already lies."""
        at = Hex.named(name)
        if at == here:
            return at
        if self.edge_crossed(at):
            raise Refused(f"{at} is off the map, which runs from 0101 to {self._last}.")
        if at in self.shore:
            raise Refused(f"{at} is land.")
        return at

    def misplaced(self, ships: Mapping[str, Hex]) -> Iterator[str]:
        """A sentence for each ship that is not at sea, or that shares her hex."""
        for name, at in ships.items():
            if at not in self.water:
                yield f"{name} is in {at}, which is off the map or on land."
            if other := next((n for n, h in ships.items() if h == at and n < name), None):
                yield f"{other} and {name} are both in {at}."

    def starting_hexes(self, ships: Sequence[ListedShip]) -> list[Hex]:
        """Checks a scenario's `sea`, and that each of its `ships` has a name and hex of her own."""
        self._check_land()
        check_unique((ship.name for ship in ships), "ship", ("ships",))
        taken: list[Hex] = []
        for i, ship in enumerate(ships):
            try:
                if not ship.at:
                    raise BadInput("this is needed, but was not given.")
                if (at := self.sea_hex(ship.at)) in taken:
                    raise Refused(f"{at} already has a ship in it.")
            except (BadInput, Refused) as fault:
                raise BadField(("ships", i, "at"), str(fault)) from None
            taken.append(at)
        return taken

    def _check_land(self) -> None:
        covered = 0
        for i, piece in enumerate(self.land):
            with at_field("sea", "land", i):
                block = _block(piece)
                covered += len(block)
                if covered > MOST_LAND:
                    raise BadInput(f"the pieces add up to more than {MOST_LAND:,} hexes.")
                if any(map(self.edge_crossed, block)):
                    raise BadInput(f"{piece} is not all on the map, which ends at {self._last}.")

    @property
    def _last(self) -> Hex:
        return Hex(self.columns, self.rows)


def check_each_side_has_a_ship(sides: Iterable[str], ships: Sequence[ListedShip]) -> None:
    for side in sides:
        if not any(ship.side == side for ship in ships):
            raise BadField(("ships",), f"{side} has no ship.")


def destination(typed: str) -> str:
    """Where a move is to end, spelt properly: a hex, `off`, or blank if none was given."""
    return typed and (match_name(typed, [OFF]) or str(Hex.named(typed)))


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
