"""What a "CA" scenario may say, its tables included."""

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
from decklog.domain.words import counted

USN = "usn"
IJN = "ijn"
SIDES = (USN, IJN)

Number = Annotated[int, Meta(ge=0, le=999)]
Range = Annotated[int, Meta(ge=0, le=99)]
HitsOfAKind = Annotated[int, Meta(ge=0, le=3)]
Speed = Annotated[int, Meta(ge=0, le=10)]


class Type(StrEnum):
    DD = "DD"
    CL = "CL"
    CA = "CA"
    BC = "BC"
    BB = "BB"


class Effect(StrEnum):
    NONE = "none"
    HALF_GUNS = "half-guns"
    NO_GUNS = "no-guns"
    NO_TORPEDOES = "no-torpedoes"
    NO_SIGNALS = "no-signals"
    NO_TURNS = "no-turns"
    SLOWER = "slower"


class Freak(Frozen):
    die: Annotated[int, Meta(ge=1, le=6)]
    name: Name
    effects: tuple[Effect, ...]
    """Each `slower` takes 1 from her speed."""

    def __str__(self) -> str:
        return self.name


class Performance(Frozen):
    """The top speed of a type of ship, and the `normal` and `extended` ranges of its guns."""

    type: Type
    speed: Annotated[Speed, Wording("Top speed", "hexes")]
    normal: Annotated[Range, Wording("Normal range", "hexes")]
    extended: Annotated[Range, Wording("Extended range", "hexes")]


class Points(Frozen):
    type: Type
    hit: Annotated[Number, Wording("For a hit", "points")]
    sunk: Annotated[Number, Wording("For sinking her", "points")]


class Torpedoes(Frozen):
    side: Name
    normal: Annotated[Range, Wording("Normal range", "hexes")]
    extended: Annotated[Range, Wording("Extended range", "hexes")]
    reloads: Range
    reload_turns: Annotated[int, Meta(ge=1, le=99), Wording("Time to reload", "turns")]

    @property
    def reloads_in_words(self) -> str:
        return (
            f"{self.reloads}, in {counted(self.reload_turns, 'turn')}" if self.reloads else "none"
        )


class Counter(Frozen):
    name: Name = field(name="class")
    side: Name
    type: Type
    gunnery: Number
    torpedo: Number
    defence: Annotated[int, Meta(ge=1, le=999)]


class Tables(Frozen):
    """The tables in force. Decklog's house table takes the place of any that is left out.

    A row of `results` has a cell for `die`, and one for each odds.
    """

    results: Annotated[tuple[dict[str, str], ...], Wording("Combat results")] = ()
    freaks: Annotated[tuple[Freak, ...], Wording("Freak hits")] = ()
    types: Annotated[tuple[Performance, ...], Wording("Speeds and ranges")] = ()
    points: Annotated[tuple[Points, ...], Wording("Victory points")] = ()
    torpedoes: tuple[Torpedoes, ...] = ()
    counters: tuple[Counter, ...] = ()


class Listing(Frozen, omit_defaults=True):
    """A ship as the scenario lists her. She starts at her top speed unless `speed` is given.

    `torpedo_loads` has a number for each set of her tubes, port first.
    """

    name: Name
    side: Name
    counter: Name = field(name="class")
    at: str = ""
    facing: Facing = Facing.N
    speed: Speed | None = None
    remarks: Prose = ""
    p_hits: HitsOfAKind = 0
    w_hits: HitsOfAKind = 0
    torpedo_loads: ShortText = ""
    speed_limit: Speed | None = None
    arrives: TurnNumber = 0
    gunnery_modifier: GunneryModifier = 0
    gunnery_reason: ShortText = ""


class Exit(Frozen):
    """The edge that a side may leave by. If it is `required`, ships that stay count as sunk."""

    side: Name
    edge: Edge
    required: Annotated[bool, Wording("Ships that stay count as sunk")] = True


class CaScenario(Scenario, kw_only=True):
    sides = SIDES

    ships: Annotated[tuple[Listing, ...], Meta(min_length=2, max_length=120)]
    sea: Sea = Sea()
    turns: Annotated[int, Meta(ge=1, le=200), Wording("Length of the game", "turns")] = 15
    first: Name = USN
    night: Annotated[bool, Wording("It is fought at night")] = False
    date: Annotated[str, Wording("Date of the action")] = "1942-01-01"
    eyes: Annotated[int, Meta(ge=1, le=99), Wording("Sighting by eye at night", "hexes")] = 10
    exits: tuple[Exit, ...] = ()
    submarines: Annotated[bool, Wording("Use the submarine rules")] = False
    pt_boat: Annotated[bool, Wording("Use the PT boat rule")] = False
    automaton: tuple[str, ...] = ()
    tables: Annotated[Tables, Wording("Results, ranges, points and counters")] = Tables()
    house_tables: tuple[str, ...] = ()
    """Those of the tables that are Decklog's. It is worked out, whatever the scenario says."""
    position: PaperPosition | UnsetType = UNSET
    drawn_from: tuple[UnitRecord, ...] | UnsetType = UNSET
    """The ships as a campaign sent them, if this is one of its battles."""

    @property
    def start(self) -> PaperPosition:
        return self.position or FRESH

    def exit_of(self, side: str) -> Exit | None:
        return next((way for way in self.exits if way.side == side), None)

    def source_of(self, table: str) -> str:
        return "Decklog's house table" if table in self.house_tables else "the players' own table"


def enemy_of(side: str) -> str:
    return IJN if side == USN else USN
