"""What a convoy scenario may say. A table that it leaves out is filled in from the rules."""

from decimal import Decimal
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, field

from decklog.domain.frozen import Frozen
from decklog.domain.system import Name, Prose, Scenario
from decklog.domain.wording import Wording
from decklog.domain.words import capitalised, plural_of, spoken

ALLIES = "allies"
AXIS = "axis"

Turrets = Annotated[int, Meta(ge=0, le=20)]
HullHits = Annotated[int, Meta(ge=0, le=4)]
Tons = Annotated[int, Meta(ge=0, le=1_000_000)]
Total = Annotated[int, Meta(ge=0, le=1_000_000_000)]
Few = Annotated[int, Meta(ge=1, le=20)]
Yards = Annotated[int, Meta(ge=0, le=1_000_000)]
TableEdge = Annotated[int, Meta(ge=10_000, le=200_000)]


class Type(StrEnum):
    MERCHANT = "merchant"
    CORVETTE = "corvette"
    SLOOP = "sloop"
    ARMED_MERCHANT_CRUISER = "armed-merchant-cruiser"
    FRIGATE = "frigate"
    DESTROYER = "destroyer"
    LIGHT_CRUISER = "light-cruiser"
    HEAVY_CRUISER = "heavy-cruiser"
    BATTLECRUISER = "battlecruiser"
    BATTLESHIP = "battleship"
    CARRIER = "carrier"
    U_BOAT = "u-boat"
    AIRCRAFT = "aircraft"

    @property
    def is_surface_ship(self) -> bool:
        return self not in ABOVE_OR_BELOW

    @property
    def singular(self) -> str:
        return {Type.U_BOAT: "U-boat", Type.MERCHANT: "merchantman"}.get(self, spoken(self))

    @property
    def plural(self) -> str:
        return plural_of(self.singular)

    @property
    def heading(self) -> str:
        return capitalised(self.singular)


ABOVE_OR_BELOW = (Type.AIRCRAFT, Type.U_BOAT)


class Part(StrEnum):
    """Where a hit lands."""

    TURRET = "turret"
    UPPERWORKS = "upperworks"
    CONNING_TOWER = "conning-tower"
    HULL = "hull"
    RUDDER = "rudder"
    ENGINE_ROOM = "engine-room"
    FIRE = "fire"
    WATERLINE = "waterline"
    MAGAZINE = "magazine"


class Fit(Frozen, kw_only=True, omit_defaults=True):
    """A class's usual speed and armament, or the ways in which one ship differs from it."""

    knots: Annotated[Decimal | None, Wording("Speed", "knots")] = None
    turrets: Turrets | None = None
    torpedoes: bool | None = None
    depth_charges: bool | None = None
    aa: Annotated[bool | None, Wording("Anti-aircraft guns")] = None
    rated_as: Type | None = None

    def changed_by(self, own: "Fit") -> "Fit":
        """This fit, except for the figures that the other one gives."""
        changes = {key: getattr(own, key) for key in Fit.__struct_fields__}
        return self.but(**{key: value for key, value in changes.items() if value is not None})


def _fit(knots: int, turrets: int, *carries: str, rated_as: Type | None = None) -> Fit:
    return Fit(
        knots=Decimal(knots),
        turrets=turrets,
        torpedoes="torpedoes" in carries,
        depth_charges="depth charges" in carries,
        aa="AA" in carries,
        rated_as=rated_as,
    )


# House: knots, turrets and the rest, for a ship that does not give her own.
CLASSES = {
    Type.MERCHANT: _fit(9, 0),
    Type.CORVETTE: _fit(16, 1, "depth charges", "AA", rated_as=Type.FRIGATE),
    Type.SLOOP: _fit(18, 2, "depth charges", "AA", rated_as=Type.FRIGATE),
    Type.ARMED_MERCHANT_CRUISER: _fit(15, 4, "AA", rated_as=Type.LIGHT_CRUISER),
    Type.FRIGATE: _fit(21, 2, "depth charges", "AA"),
    Type.DESTROYER: _fit(33, 3, "torpedoes", "depth charges", "AA"),
    Type.LIGHT_CRUISER: _fit(30, 3, "AA"),
    Type.HEAVY_CRUISER: _fit(30, 4, "AA"),
    Type.BATTLECRUISER: _fit(30, 3, "AA"),
    Type.BATTLESHIP: _fit(27, 4, "AA"),
    Type.CARRIER: _fit(27, 2, "AA"),
    Type.U_BOAT: _fit(0, 0),
    Type.AIRCRAFT: _fit(0, 0),
}


class Listing(Fit, kw_only=True):
    """A ship on the convoy's roster."""

    name: Name
    type: Type = field(default=Type.MERCHANT, name="class")
    tons: Tons | None = None
    station: str = ""
    flag: str = ""
    cargo: str = ""
    remarks: Prose = ""


class Track(Frozen, omit_defaults=True):
    """A track ends in port unless it `joins` a square of another."""

    name: Name
    squares: Annotated[
        tuple[Annotated[int, Meta(ge=0, le=12)], ...], Meta(min_length=1, max_length=40)
    ]
    from_port: bool = True
    joins: str = ""

    def square_names(self) -> list[str]:
        """A square is named by its track and its place, as in `Clubs 3`."""
        return [f"{self.name} {place}" for place in range(1, len(self.squares) + 1)]


class Fork(Frozen):
    """A further way on from one square, such as `Clubs 3`, to another."""

    start: Name = field(name="from")
    to: Name


class Group(Frozen):
    """Enemy ships of one class. `number` is a figure, or a die such as `d3`."""

    type: Type = field(name="class")
    number: str = "1"


class Encounter(Frozen):
    """The row of the enemy chart for the die's `faces`."""

    faces: Annotated[
        tuple[Annotated[int, Meta(ge=1, le=6)], ...],
        Meta(min_length=1),
        Wording("Faces of the die"),
    ]
    name: Name
    groups: Annotated[tuple[Group, ...], Meta(min_length=1, max_length=10)]


class House(Frozen):
    """Decklog's own numbers, where the published rules give none."""

    table_width: Annotated[TableEdge, Wording("Width of the table", "yards")] = 36_000
    table_depth: Annotated[TableEdge, Wording("Depth of the table", "yards")] = 24_000
    spacing: Annotated[
        int, Meta(ge=200, le=5_000), Wording("Between the convoy's stations", "yards")
    ] = 1_000
    screen_distance: Annotated[
        int, Meta(ge=200, le=20_000), Wording("From the convoy to its screen", "yards")
    ] = 1_500
    greatest_turn: Annotated[
        int, Meta(ge=15, le=180), Wording("Greatest turn in a move", "degrees")
    ] = 90
    moves: Annotated[int, Meta(ge=1, le=100), Wording("Length of an action", "moves")] = 12
    bearings: Annotated[
        tuple[Annotated[int, Meta(ge=0, le=359)], ...],
        Meta(min_length=2, max_length=20),
        Wording("Bearings that the enemy may come from", "degrees from dead ahead"),
    ] = (0, 45, 90, 180, 270, 315)
    estimate_within: Annotated[Yards, Wording("An estimate of range may be out by", "yards")] = 250
    uboat_attacks: Annotated[Few, Wording("Each U-boat makes", "attacks")] = 3
    aircraft_passes: Annotated[Few, Wording("Each aircraft makes", "passes")] = 1


class Options(Frozen):
    survivors_sail_on: Annotated[
        bool, Wording("Survivors sail on, with no refits or replacements")
    ] = False
    one_die_a_ship: Annotated[
        bool, Wording("One ranging die for a ship, however many turrets she has")
    ] = False
    estimate_range: Annotated[bool, Wording("Guess the range, in place of the ranging dice")] = (
        False
    )


class Result(Frozen):
    """How one voyage ended."""

    track: Name
    sailed: Total
    home: Total


class Casualty(Frozen, omit_defaults=True):
    """The lasting damage to a ship when a paper campaign is taken over."""

    name: Name
    sunk: bool = False
    hull: Annotated[int, Meta(ge=0, le=3)] = 0
    turrets_lost: Turrets = 0
    tubes: bool = False
    flight_deck: bool = False
    engines: bool = False


class Start(Frozen, omit_defaults=True):
    """Where play has got to. The totals leave out the ships that are listed in `ships`."""

    track: str = ""
    square: str = ""
    voyages: tuple[Result, ...] = ()
    ships: tuple[Casualty, ...] = ()
    tons_sunk: Total = 0
    allies_points: Total = 0
    axis_points: Total = 0


class ConvoyScenario(Scenario, kw_only=True):
    sides = (ALLIES, AXIS)

    ships: Annotated[tuple[Listing, ...], Meta(min_length=1, max_length=188)]
    home_port: Name = "Home port"
    destination: Name = "Destination"
    automaton: tuple[str, ...] = (AXIS,)
    tracks: Annotated[tuple[Track, ...], Meta(max_length=20)] = ()
    forks: tuple[Fork, ...] = ()
    voyages: Annotated[Few | None, Wording("Length of the campaign", "voyages")] = None
    enemy: Annotated[tuple[Encounter, ...], Wording("The enemy chart")] = ()
    wolf_packs: str = ""
    enemy_names: dict[Type, tuple[Name, ...]] = {}
    classes: Annotated[dict[Type, Fit], Wording("Classes of ship")] = {}
    ranges: Annotated[dict[Type, Yards], Wording("Gun ranges", "yards")] = {}
    points: Annotated[
        dict[Type, Annotated[int, Meta(ge=0, le=1_000)]], Wording("Points for a sinking", "points")
    ] = {}
    damage: Annotated[dict[str, Part], Wording("Where a hit lands, by the score")] = {}
    house: Annotated[House, Wording("House rules")] = House()
    options: Annotated[Options, Wording("Options")] = Options()
    start: Start | None = None

    def numbers(self) -> dict[str, int]:
        """The contact number on each square of the chart."""
        return {
            square: number
            for track in self.tracks
            for square, number in zip(track.square_names(), track.squares, strict=True)
        }
