"""Where an action stands, as one side knows it.

Ships and their hits are known to all. At night `berths`, `acted` and `aims` hold only the side's
own, and `contacts` and `last_seen` only its enemy's.
"""

from enum import StrEnum
from typing import Annotated

from decklog.domain.boards.hex_grid import Facing, Hex, HexArc, Pose
from decklog.domain.chance.table import Table
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.invariants import Count, Limit, between, distinct, filed_by
from decklog.domain.kit.units import HasUnits, ShipName, Side, SideOrBlank
from decklog.domain.log.events import Modifier
from decklog.domain.systems.ca.scenario import CaScenario, Effect, Freak
from decklog.domain.systems.ca.tables import Profile, Results, indexed
from decklog.domain.wording import UNSHOWN, Wording
from decklog.domain.words import listed

SPEED_LIMITS = {1: 4, 2: 2, 3: 0}
"""The top speed of a ship with so many P hits."""

Hits = Annotated[int, between(0, 10)]


class Phase(StrEnum):
    PLOT = "submarine plot"
    PT_BOAT = "PT boat"
    GUNNERY = "gunnery"
    TORPEDOES = "torpedo"
    MOVEMENT = "movement"
    SPEED = "speed"


class Tubes(Frozen, omit_defaults=True):
    """A set of torpedo tubes, with `loads` left, of which the next can fire in the turn `ready`.

    A cruiser has a set on each `beam`. A destroyer's one set has no beam.
    """

    loads: Annotated[Count, Wording("Loads left")]
    beam: HexArc | None = None
    ready: Annotated[int, Wording("Can next fire in turn")] = 0


class Ship(Frozen, omit_defaults=True):
    """A ship. `p` and `w` are her counted hits, and `freaks` last through her next player-turn.

    A ship that has changed sides keeps the counter of the side that she was `built_for`.
    `old_p` and `old_w` are those of her hits that she brought to the action. `arrives` is 0 once
    she has, and until then her berth is only where she is expected.
    """

    name: str
    side: Side
    counter: str
    tubes: tuple[Tubes, ...] = ()
    p: Annotated[Hits, Wording("P hits")] = 0
    w: Annotated[Hits, Wording("W hits")] = 0
    freaks: Annotated[tuple[Freak, ...], Wording("Freak hits")] = ()
    sunk: bool = False
    left: Annotated[bool, Wording("She has left the map")] = False
    built_for: SideOrBlank = ""
    old_p: Annotated[Hits, Wording("P hits from before this action")] = 0
    old_w: Annotated[Hits, Wording("W hits from before this action")] = 0
    speed_limit: Annotated[int, between(0, 20)] | None = None
    arrives: Annotated[Count, Wording("Arrives in turn (0 once she has)")] = 0
    gunnery: Modifier | None = None

    @property
    def navy(self) -> str:
        """The side whose counter, torpedoes and radar she has."""
        return self.built_for or self.side

    @property
    def present(self) -> bool:
        return not (self.sunk or self.left or self.arrives)

    @property
    def why_out(self) -> str:
        if self.arrives and not self.sunk:
            return f"does not arrive until turn {self.arrives}"
        return "has sunk" if self.sunk else "has left the map" if self.left else ""

    def suffering(self, effect: Effect) -> int:
        """How many times her freak hits have this effect."""
        return sum(freak.effects.count(effect) for freak in self.freaks)

    def worn(self, printed: int) -> int:
        """What is left of a strength when each W hit has taken a third, to the nearest number."""
        return (printed * (3 - self.w) + 1) // 3


def _objection_to_counter(ship: Ship, state: "State") -> str | None:
    counters = [each.name for each in state.scenario.tables.counters if each.side == ship.navy]
    if ship.counter in counters or not counters:
        return None
    return f"must have a counter of the {ship.navy.upper()}: {listed(counters, 'or')}."


class Berth(Frozen, omit_defaults=True):
    """Where a ship is. She is `adrift` from when she is dead in the water until she next moves."""

    ship: ShipName
    at: Annotated[Hex, between(0, 99), Wording("Hex")]
    facing: Facing
    speed: Annotated[int, between(0, 20), Wording("Speed", "hexes")]
    adrift: bool = False
    wake: Annotated[tuple[Hex, ...], UNSHOWN] = ()

    @property
    def pose(self) -> Pose:
        return Pose(self.at, self.facing)

    @property
    def dead(self) -> bool:
        """Whether she is dead in the water. Ruling: after a repair she is, until she has speed."""
        return self.adrift and not self.speed

    def arc_of(self, target: Hex) -> HexArc | None:
        """The arc that the target is in. A ship that is dead in the water has no arcs."""
        return None if self.dead else self.pose.arc_of(target)


class Sighting(Frozen):
    """Where and when an enemy ship was last seen."""

    ship: ShipName
    at: Hex
    turn: int


class Plot(Frozen, omit_defaults=True):
    """Where and when a side's submarine will fire."""

    side: Side
    at: Hex
    turn: int
    fired: bool = False


class Aim(Frozen):
    """The targets that a ship has declared for her guns in this phase."""

    ship: ShipName
    targets: tuple[ShipName, ...]


class Shot(Frozen):
    firer: ShipName
    target: ShipName
    torpedo: bool


class Turn(Frozen):
    """The player-turn of one `side`. Its `wrecks` were sunk by torpedo in it, and still block."""

    number: Count
    side: Side
    phase: Phase
    shots: tuple[Shot, ...] = ()
    wrecks: tuple[ShipName, ...] = ()
    startled: str = ""
    """The destroyer that the PT boat has attacked."""


class State(Frozen, HasUnits[Ship]):
    scenario: CaScenario
    turn: Turn
    ships: Annotated[
        dict[str, Annotated[Ship, Limit(_objection_to_counter)]], filed_by("name")
    ] = {}
    berths: Annotated[dict[str, Berth], filed_by("ship"), Wording("Positions")] = {}
    contacts: Annotated[dict[str, Berth], filed_by("ship")] = {}
    last_seen: Annotated[dict[str, Sighting], filed_by("ship")] = {}
    plots: Annotated[dict[str, Plot], filed_by("side")] = {}
    acted: tuple[ShipName, ...] = ()
    aims: Annotated[tuple[Aim, ...], distinct(lambda aim: aim.ship)] = ()
    pt_boat_used: bool = False
    outcome: str | None = None

    def __getitem__(self, name: str) -> Ship:
        return self.ships[name]  # The inherited look-up is too slow for the automaton's searches.

    @property
    def results(self) -> Results:
        return indexed(self.scenario.tables).results

    def profile(self, ship: Ship) -> Profile:
        return indexed(self.scenario.tables).profiles[ship.navy, ship.counter]

    def top_speed(self, ship: Ship) -> int:
        speed = self.profile(ship).performance.speed
        if ship.speed_limit is not None:
            speed = min(speed, ship.speed_limit)
        return min(speed, SPEED_LIMITS.get(ship.p, speed))

    def in_action(self, side: str) -> list[Ship]:
        """The side's ships that are on the map, or will be before the game ends."""
        ships = (ship for ship in self.units_of(side) if not (ship.sunk or ship.left))
        return [ship for ship in ships if ship.arrives <= self.scenario.turns]

    def defence(self, name: str) -> int:
        return self.profile(self[name]).counter.defence

    @property
    def known_berths(self) -> dict[str, Berth]:
        """Every ship's place that is in this view, whichever side knows it."""
        return self.contacts | self.berths

    def chart(self, side: str) -> dict[str, Berth]:
        """Every ship that the side knows the place of, wrecks included."""
        if not self.scenario.night:
            return self.berths
        own = {name: berth for name, berth in self.berths.items() if self[name].side == side}
        return own | {name: b for name, b in self.contacts.items() if self[name].side != side}

    def in_sight(self, side: str) -> dict[str, Berth]:
        """The enemy ships afloat that the side can see, in the order of the roster."""
        chart = self.chart(side)
        return {ship.name: chart[ship.name] for ship in self.enemies(side) if ship.name in chart}

    def spotted_enemy(self, typed: str, side: str) -> Ship:
        ship = self.enemy(typed, side)
        if ship.name not in self.chart(side):
            raise Refused(f"{ship.name} has not been spotted.")
        return ship

    def occupied(self, side: str) -> set[Hex]:
        return {berth.at for name, berth in self.chart(side).items() if self.ships[name].present}

    def with_plots(self, *plots: Plot) -> "State":
        return self.but(plots=self.plots | {plot.side: plot for plot in plots})

    def with_berths(self, *berths: Berth) -> "State":
        return self.but(berths=self.berths | {berth.ship: berth for berth in berths})

    def then(self, **changes: object) -> "State":
        return self.but(turn=self.turn.but(**changes))


SeaTable = Table[State]
