"""Where a convoy campaign stands."""

from enum import StrEnum
from typing import Annotated

from msgspec import field

from decklog.domain.boards.open_table import Area
from decklog.domain.chance.table import Table
from decklog.domain.frozen import Frozen
from decklog.domain.invariants import SomeDice, filed_by, one_of
from decklog.domain.systems.convoy.chart import numbers
from decklog.domain.systems.convoy.scenario import ConvoyScenario, Fit, Listing, Result
from decklog.domain.systems.convoy.ships import ALLIES, MoveNumber, Ship, SideName, Type, Weapon

ShipName = Annotated[str, one_of("a ship", lambda state: state.ships)]
TrackName = Annotated[str, one_of("a track", lambda state: (t.name for t in state.scenario.tracks))]
Square = Annotated[str, one_of("a square of the chart", lambda state: numbers(state.scenario))]


class Phase(StrEnum):
    CONTACT = "contact"
    MOVEMENT = "movement"
    FIRE = "fire"
    OWN_TABLE = "own-table"
    ELSEWHERE = "elsewhere"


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
    side: SideName = ALLIES
    move: MoveNumber = 0
    handed_over: tuple[SideName, ...] = ()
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


class State(Frozen):
    scenario: ConvoyScenario
    ships: Annotated[dict[str, Ship], filed_by("name")]
    results: tuple[Result, ...] = ()
    voyage: Voyage | None = None
    action: Action | None = None
    tally: Tally = field(default_factory=Tally)
    winner: SideName | None = None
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

    def fleet(self, side: str) -> list[Ship]:
        """All of a side's ships, sunk or not."""
        return [ship for ship in self.ships.values() if ship.side == side]

    def engaged(self, side: str) -> list[Ship]:
        """A side's ships, boats and aircraft that are still in the action."""
        return [ship for ship in self.ships.values() if ship.side == side and ship.in_action]

    def on_table(self, side: str) -> list[Ship]:
        """Those of them that move on the table and can be fired at."""
        return [ship for ship in self.engaged(side) if ship.type.is_surface_ship]

    def merchants(self) -> list[Ship]:
        """The convoy's merchantmen that are afloat."""
        return [ship for ship in self.fleet(ALLIES) if ship.is_merchant and ship.afloat]

    def gun_range(self, ship: Ship) -> int:
        return self.scenario.ranges.get(ship.rating, 0)

    def with_ships(self, *ships: Ship) -> "State":
        return self.but(ships=self.ships | {ship.name: ship for ship in ships})


ConvoyTable = Table[State]


def launch(listing: Listing, side: str, classes: dict[Type, Fit]) -> Ship:
    """A ship as she leaves the yard: her class's fit, except where her listing differs."""
    fit = refitted(classes[listing.type], listing)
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


def refitted(usual: Fit, own: Fit) -> Fit:
    changes = {key: getattr(own, key) for key in Fit.__struct_fields__}
    return usual.but(**{key: value for key, value in changes.items() if value is not None})


def in_port(scenario: ConvoyScenario) -> State:
    ships = (launch(listing, ALLIES, scenario.classes) for listing in scenario.ships)
    return State(scenario, {ship.name: ship for ship in ships})
