"""A grid of flat-topped hexes. `2810` is column 28, row 10, and even columns sit half a hex lower.

All of it is worked in whole numbers, on a plane squashed so that a hex's corners are (±2, 0) and
(±1, ±1) from its centre. Squashing keeps straight lines straight, so what a line crosses is exact.
"""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from decklog.domain.errors import BadInput

CORNERS = ((-1, -1), (1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0))
"""The corners of a hex, clockwise from the north-west. y runs south."""


class Facing(StrEnum):
    N = "N"
    NE = "NE"
    SE = "SE"
    S = "S"
    SW = "SW"
    NW = "NW"

    @property
    def degrees(self) -> int:
        return 60 * _PLACE[self]

    def turned(self, hexsides: int) -> "Facing":
        """The facing after a turn of so many hexsides. A positive turn is to starboard."""
        return FACINGS[(_PLACE[self] + hexsides) % 6]

    def turn_to(self, other: "Facing") -> int:
        """The shorter turn, in hexsides from -2 to 3."""
        return (_PLACE[other] - _PLACE[self] + 2) % 6 - 2


FACINGS = tuple(Facing)
_PLACE = {facing: place for place, facing in enumerate(FACINGS)}
_STEPS = dict(zip(FACINGS, ((0, -2), (3, -1), (3, 1), (0, 2), (-3, 1), (-3, -1)), strict=True))


class HexArc(StrEnum):
    BOW = "bow"
    STARBOARD = "starboard"
    STERN = "stern"
    PORT = "port"

    @property
    def end_on(self) -> bool:
        return self in _ENDS


_ENDS = (HexArc.BOW, HexArc.STERN)


class Hex(NamedTuple):
    column: int
    row: int

    @classmethod
    def named(cls, text: str) -> "Hex":
        """Reads a hex's name. A spreadsheet drops the zero from `0810`, so three digits will do."""
        text = text.strip().removesuffix(".0")
        if not re.fullmatch(r"[0-9]{3,4}", text):
            raise BadInput(f'"{text[:20]}" is not a hex. Give its column and row, as in 2810.')
        return cls(*divmod(int(text), 100))

    def __str__(self) -> str:
        return f"{self.column:02}{self.row:02}"

    @property
    def centre(self) -> tuple[int, int]:
        return 3 * self.column, 2 * self.row + 1 - self.column % 2

    def ahead(self, facing: Facing, hexes: int = 1) -> "Hex":
        return _ahead(self, facing, hexes)

    def offset_to(self, other: "Hex") -> tuple[int, int]:
        """How far east and south the other's centre is from this one's."""
        (column, row), (to_column, to_row) = self, other
        return 3 * (to_column - column), 2 * (to_row - row) + column % 2 - to_column % 2

    def range_to(self, other: "Hex") -> int:
        x, y = self.offset_to(other)
        columns, half_rows = abs(x) // 3, abs(y)
        return (columns + half_rows) // 2 if half_rows > columns else columns


@lru_cache(maxsize=32_768)
def _ahead(start: Hex, facing: Facing, hexes: int) -> Hex:
    (x, y), (east, south) = start.centre, _STEPS[facing]
    return Hex((x + east * hexes) // 3, (y + south * hexes) // 2)


class Pose(NamedTuple):
    """Where a ship is, and which way she points."""

    at: Hex
    facing: Facing

    def bearing_of(self, target: Hex) -> tuple[int, int]:
        """How far the target is ahead, and to starboard, in units that are equal at 30°."""
        (x, y), (east, south) = self.at.offset_to(target), _STEPS[self.facing]
        return x * east + 3 * y * south, 3 * (y * east - x * south)

    @property
    def lag(self) -> int:
        """A key that sorts ships on one heading from the leader to the last."""
        return self.bearing_of(Hex(0, 0))[0]

    def arc_of(self, target: Hex) -> HexArc:
        """The arc that the target is in. Along a side of the bow or stern hex is broadside."""
        ahead, starboard = self.bearing_of(target)
        if abs(starboard) < abs(ahead):
            return HexArc.BOW if ahead > 0 else HexArc.STERN
        return HexArc.STARBOARD if starboard > 0 else HexArc.PORT


class Contact(StrEnum):
    """How a line meets a hex."""

    CROSSES = "crosses"
    SIDE = "side"
    CORNER = "corner"


class Obstruction(NamedTuple):
    """A line's way through one hex, or between the two that share a side."""

    contact: Contact
    hexes: tuple[Hex, ...]

    def __str__(self) -> str:
        if self.contact is Contact.SIDE:
            return "runs between {} and {}".format(*self.hexes)
        return f"passes through {self.hexes[0]}"


def obstruction(start: Hex, end: Hex, obstacles: set[Hex] | frozenset[Hex]) -> Obstruction | None:
    """What first blocks the line. A hexside blocks if both its hexes do, and no corner does."""
    x, y = start.centre
    for contact, centres in meetings(*start.offset_to(end)):
        hexes = [((x + east) // 3, (y + south) // 2) for east, south in centres]
        if obstacles.issuperset(hexes) and contact is not Contact.CORNER:
            return Obstruction(contact, tuple(map(Hex._make, hexes)))
    return None


@lru_cache(maxsize=4_096)
def meetings(east: int, south: int) -> tuple[tuple[Contact, tuple[tuple[int, int], ...]], ...]:
    """How a line from (0, 0) meets the hexes between its ends, in order, with their centres.

    It serves for every line of that length and slope.
    """
    found: dict[tuple[int, Contact, object], list[tuple[int, int]]] = {}
    for x in range(min(east, 0) - 3, max(east, 0) + 4, 3):
        for y in range(min(south, 0) - 2, max(south, 0) + 3):
            along = x * east + 3 * y * south
            if (x + y) % 2 or not 0 < along < east * east + 3 * south * south:
                continue
            asides = [east * (y + down) - south * (x + across) for across, down in CORNERS]
            if min(asides) < 0 < max(asides):
                found[along, Contact.CROSSES, x] = [(x, y)]
            elif asides.count(0) == 2:
                found.setdefault((along, Contact.SIDE, 0), []).append((x, y))
            elif 0 in asides:
                found[along, Contact.CORNER, x] = [(x, y)]
    return tuple((key[1], tuple(centres)) for key, centres in sorted(found.items()))
