"""What a Western Approaches scenario may say. A square is `[east, north]`, counted from 0."""

from typing import Annotated

from msgspec import Meta, field

from decklog.domain.boards.square_grid import Arc
from decklog.domain.frozen import Frozen
from decklog.domain.system import Name, Scenario

ALLIES = "allies"
AXIS = "axis"
SIDES = (ALLIES, AXIS)

Count = Annotated[int, Meta(ge=0, le=30)]
Size = Annotated[int, Meta(ge=8, le=100)]
Index = Annotated[int, Meta(ge=0, le=99)]
Square = Annotated[tuple[Index, ...], Meta(min_length=2, max_length=2)]
Block = Annotated[tuple[Index, ...], Meta(min_length=4, max_length=4)]
"""The west, south, east and north limits of a block of squares."""


class Calibre(Frozen, omit_defaults=True):
    """A `light` gun is one of up to 30 mm."""

    range: Count
    attack: Count
    light: bool = False


class Mount(Frozen, omit_defaults=True):
    gun: Name
    arcs: tuple[Arc, ...] = (Arc.FORE, Arc.STARBOARD, Arc.REAR, Arc.PORT)


class Class(Frozen, omit_defaults=True):
    """`tubes` has the arc of each torpedo. A `low` vessel is seen only as far as a sea card."""

    speed: Annotated[int, Meta(ge=0, le=12)]
    defence: Count
    guns: tuple[Mount, ...] = ()
    tubes: tuple[Arc, ...] = ()
    torpedo_attack: Count = 9
    asdic: bool = False
    depth_charges: bool = False
    cargo: Count = 0
    """Its points in a convoy. Any that has some is a merchantman."""
    fast: bool = False
    low: bool = False
    submarine: bool = False
    aircraft: bool = False


class Listing(Frozen, omit_defaults=True):
    """A vessel of the convoy starts `at` a square. An attacker starts under a card."""

    name: Name
    type: Name = field(name="class")
    side: Name = ALLIES
    at: Square | None = None
    damaged: bool = False


class Options(Frozen):
    diving_leaves_the_game: bool = False
    tankers_count_two: bool = False


class ApproachesScenario(Scenario, kw_only=True):
    vessels: Annotated[tuple[Listing, ...], Meta(min_length=2, max_length=250)]
    visibility: Annotated[int, Meta(ge=6, le=106)] = 10
    length: Size = 36
    width: Size = 24
    turns: Annotated[int, Meta(ge=1, le=200)] = 24
    cards: Annotated[int, Meta(ge=1, le=27)] = 27
    land: tuple[Block, ...] = ()
    smoke: tuple[Block, ...] = ()
    classes: dict[str, Class] = {}
    guns: dict[str, Calibre] = {}
    automaton: tuple[str, ...] = ()
    options: Options = Options()


def enemy_of(side: str) -> str:
    return AXIS if side == ALLIES else ALLIES
