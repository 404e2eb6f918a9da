"""A ship, her damage chart, and what the two together let her do."""

from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Annotated

from msgspec import field

from decklog.domain.boards.open_table import Point
from decklog.domain.frozen import Frozen
from decklog.domain.invariants import Count, between, one_of

ALLIES = "allies"
AXIS = "axis"

YARDS_TO_THE_INCH = 500
KNOTS_TO_THE_INCH = 3
HULL_HITS_TO_STOP = 4
HULL_HITS_TO_SINK = 5

SideName = Annotated[str, one_of("a side", lambda state: (ALLIES, AXIS))]
MoveNumber = Annotated[int, between(0, 1_000)]
Fittings = Annotated[int, between(0, 100)]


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
        return self not in _ABOVE_OR_BELOW


_ABOVE_OR_BELOW = (Type.AIRCRAFT, Type.U_BOAT)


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


class Fire(StrEnum):
    OUT = "out"
    CONTROLLABLE = "controllable"
    MAJOR = "major"


class Fate(StrEnum):
    AFLOAT = "afloat"
    SUNK = "sunk"
    BLOWN_UP = "blown-up"
    ABANDONED = "abandoned"


class Weapon(StrEnum):
    GUNS = "guns"
    PORT_TUBES = "port-tubes"
    STARBOARD_TUBES = "starboard-tubes"


class Damage(Frozen, omit_defaults=True):
    """Each clock is the number of the last move that it runs for, or 0 if it is not running."""

    hull: Fittings = 0
    turrets: Fittings = 0
    tubes: bool = False
    flight_deck: bool = False
    engines: bool = False
    near_magazine: Count = 0
    superstructure: Count = 0
    rudder: int | None = None
    """The turn that a jammed rudder makes each move."""
    fire: Fire = Fire.OUT
    fire_since: MoveNumber = 0
    blows_up_after: MoveNumber = 0
    conning_until: MoveNumber = 0
    stopped_until: MoveNumber = 0
    sinks_after: MoveNumber = 0


class Ship(Frozen, omit_defaults=True):
    """A ship, U-boat or aircraft. `rating` is the class that she shoots and scores as."""

    name: str
    side: SideName
    type: Type = field(name="class")
    rating: Type
    knots: Annotated[Decimal, between(0, 1_000)]
    tons: int = 0
    turrets: Fittings = 0
    torpedoes: bool = False
    depth_charges: bool = False
    aa: bool = False
    station: str = ""
    damage: Damage = field(default_factory=Damage)
    """Always written out: msgspec omits a default by identity, so equal ships could differ."""
    fate: Fate = Fate.AFLOAT
    scored: bool = False

    # The rest lasts for one action.
    at: Point | None = None
    wake: Point | None = None
    heading: int = 0
    turning: int = 0
    pace: int = 0
    """The yards a move that she keeps to until she is told otherwise."""
    salvos_fired: tuple[Weapon, ...] = ()
    attacks: int = 0
    withdrawn: bool = False

    @property
    def afloat(self) -> bool:
        return self.fate is Fate.AFLOAT

    @property
    def in_action(self) -> bool:
        return self.fate is Fate.AFLOAT and not self.withdrawn

    @property
    def is_merchant(self) -> bool:
        return self.type is Type.MERCHANT

    @property
    def position(self) -> Point:
        assert self.at is not None, f"{self.name} is not on the table"
        return self.at

    def range_to(self, other: "Ship") -> int:
        return self.position.range_to(other.position)

    @property
    def eighths_of_speed(self) -> int:
        """Ruling: a hull hit costs a quarter of her original speed. Halving comes after, once."""
        hurt = self.damage
        if hurt.stopped_until or hurt.sinks_after or hurt.hull >= HULL_HITS_TO_STOP:
            return 0
        eighths = 8 - 2 * hurt.hull
        halved = hurt.engines or hurt.conning_until or hurt.fire is Fire.MAJOR
        return eighths // 2 if halved else eighths

    @property
    def best_knots(self) -> Fraction:
        return Fraction(self.knots) * self.eighths_of_speed / 8

    @property
    def best_pace(self) -> int:
        return yards_at(self.knots, self.eighths_of_speed)

    @property
    def forced_turn(self) -> int | None:
        """The turn that she must make. Ruling: a jammed rudder overrides the conning tower."""
        if self.damage.rudder is not None:
            return self.damage.rudder
        return 0 if self.damage.conning_until else None

    @property
    def turrets_left(self) -> int:
        return self.turrets - self.damage.turrets

    @property
    def guns_silenced(self) -> bool:
        return bool(self.damage.conning_until) or self.damage.fire is Fire.MAJOR

    @property
    def working_turrets(self) -> int:
        return 0 if self.guns_silenced else self.turrets_left

    @property
    def has_tubes(self) -> bool:
        return self.torpedoes and not self.damage.tubes

    @property
    def is_disarmed(self) -> bool:
        """Whether she has lost every weapon on her chart: turrets, tubes and flight deck."""
        carrier = self.type is Type.CARRIER
        keeps = self.turrets_left or self.has_tubes or (carrier and not self.damage.flight_deck)
        return bool(self.turrets or self.torpedoes or carrier) and not keeps

    @property
    def is_doomed(self) -> bool:
        """Whether she will be lost with no further hit."""
        return bool(self.damage.sinks_after) or self.damage.hull >= HULL_HITS_TO_STOP


@lru_cache(maxsize=1_024)
def yards_at(knots: Decimal, eighths: int = 8) -> int:
    """A move at so many eighths of this speed.

    Ruling: fractions of an inch are kept, to the nearest yard.
    """
    return round(Fraction(knots) * eighths / 8 * YARDS_TO_THE_INCH / KNOTS_TO_THE_INCH)


def enemy_of(side: str) -> str:
    return AXIS if side == ALLIES else ALLIES
