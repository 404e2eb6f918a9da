"""Where a landing stands. Distances are in hundredths of an inch."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Self

from decklog.domain.boards.open_table import Area, Outline, Point
from decklog.domain.chance.table import Table
from decklog.domain.frozen import Frozen, remembering_last
from decklog.domain.invariants import Count, Dice, between, distinct
from decklog.domain.kit.units import HasUnits, Side
from decklog.domain.systems.landing.scenario import House, LandingScenario
from decklog.domain.wording import Wording

INCH = 100
SHIP_LENGTH = 8 * INCH

_PLACE = re.compile(r"\(?(-?\d{1,4}(?:\.\d{1,2})?)\s*[, ]\s*(-?\d{1,4}(?:\.\d{1,2})?)\)?", re.ASCII)


class Unit(Frozen, omit_defaults=True):
    """A ship or a body of troops. `done` lists its moving, landing and firing in this turn."""

    name: str
    side: Side
    at: Annotated[
        Point,
        between(-999 * INCH, 999 * INCH),
        Wording("Position", "hundredths of an inch east, north"),
    ]
    men: Count
    ship: Annotated[bool, Wording("It is a ship")] = False
    cannon: Dice = 0
    holes: int = 0
    heading: Annotated[int, Wording("Heading", "degrees")] = 90
    sunk: bool = False
    done: Annotated[tuple[str, ...], Wording("Done in this turn")] = ()

    @property
    def why_out(self) -> str:
        return "" if self.men else "has sunk" if self.sunk else "has no one aboard"

    @property
    def sort(self) -> str:
        return "ship" if self.ship else "battery" if self.cannon else "troops"

    @property
    def radius(self) -> int:
        """House: ranges are from the edge of a base, which is 4 inches across, or 2 for troops."""
        return 2 * INCH if self.ship else INCH

    def range_to(self, other: "Unit") -> int:
        return max(self.at.range_to(other.at) - self.radius - other.radius, 0)


class State(Frozen, HasUnits[Unit]):
    units_field = "units"
    unit_noun = "unit"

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
        return _water(self.scenario)

    @property
    def goal(self) -> Point:
        return point(self.scenario.objective.at)

    @property
    def goal_name(self) -> str:
        """The objective's name as it reads inside a sentence: `the mill`, `Dover`."""
        return re.sub(r"^The ", "the ", self.scenario.objective.name)

    def enemy_of(self, side: str) -> str:
        first, second = self.scenario.sides
        return second if side == first else first

    def men(self, side: str) -> int:
        return sum(unit.men for unit in self.units if unit.side == side)

    def is_at_the_objective(self, unit: Unit) -> bool:
        radius = self.scenario.objective.radius * INCH
        return not unit.ship and unit.at.range_to(self.goal) <= radius

    def at_the_objective(self, side: str) -> int:
        return sum(unit.men for unit in self.units_of(side) if self.is_at_the_objective(unit))

    def with_units(self, *units: Unit) -> Self:
        """Troops with no men are removed. A ship stays, as a hulk or a wreck."""
        every = {unit.name: unit for unit in (*self.units, *units)}
        return self.but(units=tuple(unit for unit in every.values() if unit.men or unit.ship))


LandingTable = Table[State]


def point(spot: tuple[int, ...]) -> Point:
    return Point(spot[0] * INCH, spot[1] * INCH)


@remembering_last
def _water(scenario: LandingScenario) -> Outline:
    return Outline(tuple(map(point, scenario.water)))


def inches(length: int) -> str:
    return str(Decimal(length) / INCH)


def place(at: Point) -> str:
    """Writes a point as a player would type it: `40,22.5`."""
    return f"{inches(at.x)},{inches(at.y)}"


def read_place(text: str) -> Point | None:
    parts = _PLACE.fullmatch(text)
    return Point(*(int(Decimal(part) * INCH) for part in parts.groups())) if parts else None


def set_out(scenario: LandingScenario) -> State:
    state = State(scenario, (), scenario.sides[0])
    units = (
        Unit(u.name, u.side, point(u.at), u.men, state.water.holds(point(u.at)), u.cannon)
        for u in scenario.units
    )
    return state.with_units(*(u.but(heading=u.at.bearing_to(state.goal)) for u in units))


def breaches(view: State) -> Iterator[str]:
    """What an umpire's override has done that the rules never would."""
    for unit in (unit for unit in view.units if unit.men):
        if not view.area.holds(unit.at):
            yield f"{unit.name} is off the table."
        elif unit.ship != view.water.holds(unit.at):
            yield f"{unit.name} is {'aground' if unit.ship else 'in the water'}."
        if unit.holes >= view.house.holes_to_sink:
            yield f"{unit.name} is afloat with {unit.holes} holes."
