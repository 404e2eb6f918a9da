"""What a Portable Naval Wargame scenario may say."""

from decimal import Decimal
from enum import StrEnum
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType, field

from decklog.domain.battles import UnitRecord
from decklog.domain.boards.hex_grid import Facing
from decklog.domain.boards.hex_sea import Edge, Sea
from decklog.domain.frozen import Frozen
from decklog.domain.kit.sea_actions import (
    FRESH,
    GunneryModifier,
    PaperPosition,
    ShortText,
    TurnNumber,
)
from decklog.domain.system import Name, Prose, Scenario
from decklog.domain.wording import Wording

Count = Annotated[int, Meta(ge=0, le=200)]
Positive = Annotated[int, Meta(ge=1, le=200)]


class Grade(StrEnum):
    """The class of a gun, or of armour."""

    LIGHT = "light"
    MEDIUM = "medium"
    HEAVY = "heavy"

    @property
    def number(self) -> int:
        return _NUMBERS[self]


_NUMBERS = {grade: number for number, grade in enumerate(Grade, start=1)}


class Loss(StrEnum):
    """What a ship's owner may give up to a six."""

    FLOTATION = "flotation"
    GUN = "gun"
    SPEED = "speed"


class Listing(Frozen, omit_defaults=True):
    """She is rated from `tons`, `belt` and `knots`, unless her own figures are given.

    `guns` is written as in `2 x 9.2, 16 x 6`, or `8 x heavy`. She is whole, but for what she is
    listed as having left: `gun_dice_left` has a number for each battery, from the heaviest.
    """

    name: Name
    side: Name
    at: Name
    facing: Facing = Facing.N
    type: str = field(name="class", default="")
    tons: Annotated[int, Meta(ge=1, le=200_000)] | None = None
    belt: str = ""
    guns: Annotated[str, Meta(max_length=200)] = ""
    knots: Decimal | None = None
    tubes: Count = 0
    flotation: Positive | None = None
    critical: Count | None = None
    speed: Annotated[int, Meta(ge=0, le=12)] | None = None
    armour: Grade | None = None
    remarks: Prose = ""
    flotation_left: Positive | None = None
    gun_dice_left: ShortText = ""
    speed_left: Count | None = None
    torpedo_dice_left: Count | None = None
    next_gun_lost: ShortText = ""
    arrives: TurnNumber = 0
    gunnery_modifier: GunneryModifier = 0
    gunnery_reason: ShortText = ""


class Exit(Frozen):
    """House: the edge by which any of a side's ships may leave."""

    side: Name
    edge: Edge


class House(Frozen):
    """Decklog's numbers, where the parent game's are not to hand."""

    turns: Annotated[Positive, Wording("Length of the game", "turns")] = 20
    torpedo_range: Annotated[int, Meta(ge=1, le=20), Wording("Range of torpedoes", "hexes")] = 3
    torpedo_bonus: Annotated[
        int, Meta(ge=-2, le=5), Wording("Bonus to a torpedo's die", "pips")
    ] = 2
    tubes_a_die: Annotated[Positive, Wording("One torpedo die for every", "tubes")] = 2


class Options(Frozen):
    first_turn_free: Annotated[bool, Wording("A ship's first turn of 60° costs nothing")] = False
    modified_score: Annotated[bool, Wording("Any modified 6 is two points and another die")] = False
    die_chooses: Annotated[bool, Wording("A die chooses what a ship loses to a six")] = False


class PortableScenario(Scenario, kw_only=True):
    sides: Annotated[tuple[Name, ...], Meta(min_length=2, max_length=2)]
    ships: Annotated[tuple[Listing, ...], Meta(min_length=2, max_length=120)]
    sea: Sea = Sea()
    automaton: tuple[str, ...] = ()
    house: Annotated[House, Wording("House rules")] = House()
    options: Annotated[Options, Wording("Options")] = Options()
    exits: tuple[Exit, ...] | UnsetType = UNSET
    position: PaperPosition | UnsetType = UNSET
    drawn_from: tuple[UnitRecord, ...] | UnsetType = UNSET
    """The ships as a campaign sent them, if this is one of its battles."""

    @property
    def start(self) -> PaperPosition:
        return self.position or FRESH

    def edge_of(self, side: str) -> Edge | None:
        return next((way.edge for way in self.exits or () if way.side == side), None)
