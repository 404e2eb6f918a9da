"""Where a landing stands. Distances are in hundredths of an inch."""

from decimal import Decimal
from typing import Annotated

from decklog.domain.boards.open_table import Area, Point
from decklog.domain.boards.outlines import Outline
from decklog.domain.chance.table import Table
from decklog.domain.frozen import Frozen
from decklog.domain.invariants import Count, Dice, between, distinct, one_of
from decklog.domain.systems.landing.scenario import House, LandingScenario

INCH = 100
SHIP_LENGTH = 8 * INCH

Side = Annotated[str, one_of("a side", lambda state: state.scenario.sides)]


class Unit(Frozen, omit_defaults=True):
    """`done` is what it has done in this turn: moved, landed, or fired each weapon."""

    name: str
    side: Side
    at: Annotated[Point, between(-999 * INCH, 999 * INCH)]
    men: Count
    ship: bool = False
    cannon: Dice = 0
    holes: int = 0
    heading: int = 90
    sunk: bool = False
    done: tuple[str, ...] = ()

    @property
    def radius(self) -> int:
        """House: ranges are from the edge of a base, which is 4 inches across, or 2 for troops."""
        return 2 * INCH if self.ship else INCH

    def range_to(self, other: "Unit") -> int:
        return max(self.at.range_to(other.at) - self.radius - other.radius, 0)


class State(Frozen):
    scenario: LandingScenario
    units: Annotated[tuple[Unit, ...], distinct(lambda unit: unit.name)]
    side: Side
    move: int = 1
    shots: tuple[tuple[Point, Point], ...] = ()
    over: bool = False
    winner: Side | None = None

    @property
    def house(self) -> House:
        return self.scenario.house

    @property
    def area(self) -> Area:
        return Area(self.scenario.width * INCH, self.scenario.depth * INCH)

    @property
    def water(self) -> Outline:
        return Outline(tuple(map(point, self.scenario.water)))

    @property
    def goal(self) -> Point:
        return point(self.scenario.objective.at)

    def __getitem__(self, name: str) -> Unit:
        return {unit.name: unit for unit in self.units}[name]

    def of(self, side: str) -> list[Unit]:
        """A side's units that have men."""
        return [unit for unit in self.units if unit.side == side and unit.men]

    def enemy_of(self, side: str) -> str:
        first, second = self.scenario.sides
        return second if side == first else first

    def men(self, side: str) -> int:
        return sum(unit.men for unit in self.of(side))

    def at_the_objective(self, side: str) -> int:
        radius = self.scenario.objective.radius * INCH
        return sum(
            u.men for u in self.of(side) if not u.ship and u.at.range_to(self.goal) <= radius
        )

    def with_units(self, *units: Unit) -> "State":
        """Troops with no men are gone. A ship stays, as a hulk or a wreck."""
        every = {unit.name: unit for unit in (*self.units, *units)}
        return self.but(units=tuple(unit for unit in every.values() if unit.men or unit.ship))


LandingTable = Table[State]


def point(spot: tuple[int, ...]) -> Point:
    return Point(spot[0] * INCH, spot[1] * INCH)


def inches(length: int) -> str:
    return str(Decimal(length) / INCH)


def place(at: Point) -> str:
    """As a player would type it: `40,22.5`."""
    return f"{inches(at.x)},{inches(at.y)}"


def set_out(scenario: LandingScenario) -> State:
    state = State(scenario, (), scenario.sides[0])
    units = (
        Unit(u.name, u.side, point(u.at), u.men, state.water.holds(point(u.at)), u.cannon)
        for u in scenario.units
    )
    return state.with_units(*(u.but(heading=u.at.bearing_to(state.goal)) for u in units))
