"""Where a convoy campaign stands: the ships and their damage, the voyage, and any action."""

from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Annotated

from msgspec import field

from decklog.domain.boards.open_table import Area, Point
from decklog.domain.chance.table import Table
from decklog.domain.frozen import Frozen
from decklog.domain.invariants import Count, SomeDice, between, filed_by, one_of
from decklog.domain.kit.units import HasUnits, ShipName, Side
from decklog.domain.systems.convoy.scenario import (
    ABOVE_OR_BELOW,
    ALLIES,
    AXIS,
    ConvoyScenario,
    Fit,
    Listing,
    Result,
    Type,
)
from decklog.domain.wording import UNSHOWN, Wording
from decklog.domain.words import spoken

YARDS_TO_THE_INCH = 500
KNOTS_TO_THE_INCH = 3
HULL_HITS_TO_HALVE_SPEED = 2
HULL_HITS_TO_STOP = 4
HULL_HITS_TO_SINK = 5

TrackName = Annotated[str, one_of("a track", lambda state: (t.name for t in state.scenario.tracks))]
Square = Annotated[str, one_of("a square of the chart", lambda state: state.scenario.numbers())]
MoveNumber = Annotated[int, between(0, 1_000)]
Fittings = Annotated[int, between(0, 100)]


class Phase(StrEnum):
    """The steps of play. All but the first two belong to an action."""

    IN_PORT = "in-port"
    AT_SEA = "at-sea"
    CONTACT = "contact"
    MOVEMENT = "movement"
    FIRE = "fire"
    OWN_TABLE = "own-table"
    ELSEWHERE = "elsewhere"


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

    hull: Annotated[Fittings, Wording("Hull hits")] = 0
    turrets: Annotated[Fittings, Wording("Turrets lost")] = 0
    tubes: Annotated[bool, Wording("Torpedo tubes lost")] = False
    flight_deck: Annotated[bool, Wording("Flight deck out of action")] = False
    engines: Annotated[bool, Wording("Engines damaged")] = False
    near_magazine: Annotated[Count, Wording("Hits near the magazine")] = 0
    superstructure: Annotated[Count, Wording("Hits on the superstructure")] = 0
    rudder: Annotated[int | None, Wording("A jammed rudder turns her", "degrees")] = None
    """The turn that a jammed rudder makes each move."""
    fire: Fire = Fire.OUT
    fire_since: Annotated[MoveNumber, Wording("On fire since move")] = 0
    blows_up_after: Annotated[MoveNumber, Wording("Blows up after move")] = 0
    conning_until: Annotated[MoveNumber, Wording("Conning tower out until move")] = 0
    stopped_until: Annotated[MoveNumber, Wording("Stopped until move")] = 0
    sinks_after: Annotated[MoveNumber, Wording("Sinks after move")] = 0


class Ship(Frozen, omit_defaults=True):
    """A ship, U-boat or aircraft. `rating` is the class that she shoots and scores as."""

    name: str
    side: Side
    type: Type = field(name="class")
    rating: Annotated[Type, Wording("Shoots and scores as")]
    knots: Annotated[Decimal, between(0, 1_000), Wording("Top speed", "knots")]
    tons: int = 0
    turrets: Fittings = 0
    torpedoes: bool = False
    depth_charges: bool = False
    aa: Annotated[bool, Wording("Anti-aircraft guns")] = False
    station: str = ""
    damage: Damage = field(default_factory=Damage)
    """Always written out: msgspec omits a default by identity, so equal ships could differ."""
    fate: Fate = Fate.AFLOAT
    scored: Annotated[bool, Wording("Her loss has been scored")] = False

    # The rest lasts for one action.
    at: Annotated[Point | None, Wording("Position", "yards east, north")] = None
    wake: Annotated[Point | None, UNSHOWN] = None
    heading: Annotated[int, Wording("Heading", "degrees")] = 0
    turning: Annotated[int, Wording("Turning", "degrees")] = 0
    pace: Annotated[int, Wording("Pace", "yards a move")] = 0
    """The yards a move that she keeps to until she is told otherwise."""
    salvos_fired: tuple[Weapon, ...] = ()
    attacks: Annotated[int, Wording("Attacks made")] = 0
    withdrawn: bool = False

    @property
    def afloat(self) -> bool:
        return self.fate is Fate.AFLOAT

    @property
    def in_action(self) -> bool:
        return self.fate is Fate.AFLOAT and not self.withdrawn

    @property
    def on_table(self) -> bool:
        """Whether she is a surface ship that is still in the action, to move and be fired at."""
        return self.fate is Fate.AFLOAT and not self.withdrawn and self.type not in ABOVE_OR_BELOW

    @property
    def why_out(self) -> str:
        if self.fate is not Fate.AFLOAT:
            return f"has been {spoken(self.fate)}"
        return "has left the action" if self.withdrawn else ""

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
        """How much of her original speed her damage leaves her."""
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


class Attack(Frozen, omit_defaults=True):
    """One ship's guns or tubes, laid on a target. `shots` is how many times they may hit."""

    firer: ShipName
    target: ShipName
    weapon: Weapon
    shots: SomeDice
    yards: int
    estimate: int | None = None


class Action(Frozen):
    """`side` is the one whose `phase` it is. `bearing` is where the enemy came from."""

    enemy: str
    bearing: int
    phase: Phase = Phase.CONTACT
    side: Side = ALLIES
    move: MoveNumber = 0
    handed_over: tuple[Side, ...] = ()
    steered: tuple[str, ...] = ()
    aims: tuple[Attack, ...] = ()
    shooting: tuple[Attack, ...] = ()
    """The attacks that are being resolved, or were last."""


class Voyage(Frozen):
    """`route` is the squares entered so far, and `contacts` those where the enemy was met."""

    track: TrackName
    sailed: int
    route: tuple[Square, ...] = ()
    contacts: tuple[Square, ...] = ()
    raiders_hurt: tuple[str, ...] = ()


class Tally(Frozen):
    """The points here are for warships and aircraft. Tonnage is turned into points when read."""

    tons_sunk: int = 0
    allies_points: int = 0
    axis_points: int = 0
    raiders_scored: tuple[str, ...] = ()


class State(Frozen, HasUnits[Ship]):
    scenario: ConvoyScenario
    ships: Annotated[dict[str, Ship], filed_by("name")]
    results: tuple[Result, ...] = ()
    voyage: Voyage | None = None
    action: Action | None = None
    tally: Tally = field(default_factory=Tally)
    winner: Side | None = None
    past: tuple[Voyage, ...] = ()
    """The finished voyages, whose routes stay on the chart."""

    @property
    def at_sea(self) -> Voyage:
        assert self.voyage is not None, "the convoy is in port"
        return self.voyage

    @property
    def fight(self) -> Action:
        assert self.action is not None, "there is no action"
        return self.action

    @property
    def area(self) -> Area:
        return Area(self.scenario.house.table_width, self.scenario.house.table_depth)

    def on_table(self, side: str) -> list[Ship]:
        return [ship for ship in self.ships.values() if ship.side == side and ship.on_table]

    def nearest_enemy(self, ship: Ship) -> Ship | None:
        return min(self.on_table(enemy_of(ship.side)), key=ship.range_to, default=None)

    def merchants(self) -> list[Ship]:
        """The convoy's merchantmen that are afloat."""
        return [ship for ship in self.units_of(ALLIES) if ship.is_merchant and ship.afloat]

    def gun_range(self, ship: Ship) -> int:
        return self.scenario.ranges.get(ship.rating, 0)

    def convoy_pace(self) -> int:
        """The convoy keeps to its slowest merchantman's speed, and damaged ships fall astern."""
        return yards_at(min((ship.knots for ship in self.merchants()), default=Decimal()))

    def with_action(self, **changes: object) -> "State":
        return self.but(action=self.fight.but(**changes))


ConvoyTable = Table[State]


def launch(listing: Listing, side: str, classes: dict[Type, Fit]) -> Ship:
    """A ship as she leaves the yard: her class's fit, except where her listing differs."""
    fit = classes[listing.type].changed_by(listing)
    assert fit.knots is not None
    return Ship(
        name=listing.name,
        side=side,
        type=listing.type,
        rating=fit.rated_as or listing.type,
        knots=fit.knots,
        tons=listing.tons or 0,
        turrets=fit.turrets or 0,
        torpedoes=bool(fit.torpedoes),
        depth_charges=bool(fit.depth_charges),
        aa=bool(fit.aa),
        station=listing.station,
    )


def in_port(scenario: ConvoyScenario) -> State:
    ships = (launch(listing, ALLIES, scenario.classes) for listing in scenario.ships)
    return State(scenario, {ship.name: ship for ship in ships})


@lru_cache(maxsize=1_024)
def yards_at(knots: Decimal, eighths: int = 8) -> int:
    """The length of a move at so many eighths of this speed, to the nearest yard."""
    return round(Fraction(knots) * eighths / 8 * YARDS_TO_THE_INCH / KNOTS_TO_THE_INCH)


def enemy_of(side: str) -> str:
    return AXIS if side == ALLIES else ALLIES


def side_name(side: str) -> str:
    return "the Allies" if side == ALLIES else "the Axis"
