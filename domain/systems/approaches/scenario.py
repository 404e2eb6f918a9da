"""What a Western Approaches scenario may say, and the usual vessels and guns.

A square is `[east, north]`, counted from 0.
"""

from typing import Annotated

from msgspec import Meta, field

from decklog.domain.boards.square_grid import Arc
from decklog.domain.frozen import Frozen
from decklog.domain.system import Name, Scenario
from decklog.domain.wording import Wording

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

    range: Annotated[Count, Wording("Range", "squares")]
    attack: Count
    light: Annotated[bool, Wording("Light, of up to 30 mm")] = False


class Mount(Frozen, omit_defaults=True):
    gun: Name
    arcs: tuple[Arc, ...] = (Arc.FORE, Arc.STARBOARD, Arc.REAR, Arc.PORT)


class Class(Frozen, omit_defaults=True):
    """`tubes` has the arc of each torpedo. A `low` vessel is seen only as far as a sea card."""

    speed: Annotated[int, Meta(ge=0, le=12), Wording("Speed", "squares")]
    defence: Count
    guns: tuple[Mount, ...] = ()
    tubes: Annotated[tuple[Arc, ...], Wording("The arc of each torpedo")] = ()
    torpedo_attack: Count = 9
    asdic: bool = False
    depth_charges: bool = False
    cargo: Annotated[Count, Wording("Worth in a convoy", "points")] = 0
    """Its points in a convoy. Any that has some is a merchantman."""
    fast: bool = False
    low: Annotated[bool, Wording("Low in the water")] = False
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
    diving_leaves_the_game: Annotated[bool, Wording("A submarine that dives leaves the game")] = (
        False
    )
    tankers_count_two: Annotated[bool, Wording("A tanker counts as two ships for victory")] = False


class ApproachesScenario(Scenario, kw_only=True):
    sides = SIDES

    vessels: Annotated[tuple[Listing, ...], Meta(min_length=2, max_length=250)]
    visibility: Annotated[int, Meta(ge=6, le=106), Wording("Visibility", "squares")] = 10
    length: Size = 36
    width: Size = 24
    turns: Annotated[int, Meta(ge=1, le=200), Wording("Length of the game", "turns")] = 24
    cards: Annotated[int, Meta(ge=1, le=27), Wording("Sea cards to lay", "cards")] = 27
    land: tuple[Block, ...] = ()
    smoke: tuple[Block, ...] = ()
    classes: Annotated[dict[str, Class], Wording("Classes of vessel")] = {}
    guns: dict[str, Calibre] = {}
    automaton: tuple[str, ...] = ()
    options: Annotated[Options, Wording("Options")] = Options()

    def classes_in_use(self) -> dict[str, Class]:
        return {listing.type: self.classes[listing.type] for listing in self.vessels}


def enemy_of(side: str) -> str:
    return AXIS if side == ALLIES else ALLIES


# A scenario starts from these tables. The corvette's defence, the submarine and the two torpedo
# attacks are published, and the fast boats' speeds are the parent game's. The rest are Decklog's.

GUNS = {
    "machine-gun": Calibre(range=2, attack=1, light=True),
    "20mm": Calibre(range=4, attack=2, light=True),
    "40mm": Calibre(range=6, attack=3),
    "76mm": Calibre(range=8, attack=4),
    "88mm": Calibre(range=10, attack=5),
    "102mm": Calibre(range=10, attack=5),
    "120mm": Calibre(range=14, attack=6),
}

_FORWARD = (Arc.FORE, Arc.STARBOARD, Arc.PORT)
_AFT = (Arc.STARBOARD, Arc.REAR, Arc.PORT)
_TWO_AHEAD = (Arc.FORE, Arc.FORE)
_MTB = Class(6, 2, (Mount("20mm"), Mount("machine-gun")), _TWO_AHEAD, fast=True, low=True)
_SLOOP = Class(
    4,
    6,
    (Mount("102mm", _FORWARD), Mount("102mm", _AFT), Mount("20mm")),
    asdic=True,
    depth_charges=True,
)

CLASSES = {
    "vosper": _MTB,
    "elco": _MTB,
    "higgins": _MTB,
    "mas": _MTB.but(speed=5),
    "s-boot": Class(6, 3, (Mount("20mm", _FORWARD), Mount("40mm", _AFT)), _TWO_AHEAD, fast=True),
    "fairmile": Class(5, 3, (Mount("40mm", _FORWARD), Mount("20mm")), _TWO_AHEAD, fast=True),
    "trawler": Class(
        2, 4, (Mount("76mm", _FORWARD), Mount("machine-gun")), asdic=True, depth_charges=True
    ),
    "corvette": Class(
        3, 5, (Mount("102mm", _FORWARD), Mount("40mm", _AFT)), asdic=True, depth_charges=True
    ),
    "sloop": _SLOOP,
    "frigate": _SLOOP,
    "destroyer": Class(
        5,
        7,
        (Mount("120mm", _FORWARD), Mount("120mm", _AFT), Mount("40mm")),
        (Arc.PORT, Arc.PORT, Arc.STARBOARD, Arc.STARBOARD),
        torpedo_attack=12,
        asdic=True,
        depth_charges=True,
    ),
    "freighter": Class(2, 6, cargo=1),
    "tanker": Class(2, 7, cargo=2),
    "submarine": Class(
        3,
        4,
        (Mount("88mm", _FORWARD),),
        (Arc.FORE, Arc.FORE, Arc.FORE, Arc.FORE, Arc.REAR),
        torpedo_attack=12,
        low=True,
        submarine=True,
    ),
    "aircraft": Class(6, 2, (Mount("machine-gun"),), (Arc.FORE,), fast=True, aircraft=True),
}
