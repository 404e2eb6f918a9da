"""The landing, for a mouse."""

from collections.abc import Iterator

from decklog.domain.boards.open_table import Point
from decklog.domain.log.events import Fact
from decklog.domain.map_input import MapInput, Mark
from decklog.domain.scene import Line, Region, Shape
from decklog.domain.systems.landing import facts as f
from decklog.domain.systems.landing import fighting, movement
from decklog.domain.systems.landing.orders import Move
from decklog.domain.systems.landing.scenario import LandingScenario
from decklog.domain.systems.landing.state import INCH, State

_AROUND = range(0, 361, 5)


class LandingAids(MapInput):
    def ruler(self, view: State) -> tuple[int, str]:
        return 12 * INCH, "1 foot"

    def mark(self, before: State, fact: Fact) -> Mark:
        if isinstance(fact, f.Yielded) or (isinstance(fact, f.Fired) and not fact.target.men):
            return "loss"
        return "contact" if isinstance(fact, f.Landed) else ""

    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        ours = view[unit]
        if movement.MOVED not in ours.done:
            limit = (ours.at.moved(way, movement.allowance(ours, way, view)) for way in _AROUND)
            yield Region((tuple(limit),), "reach")
        for weapon in fighting.weapons_ready(ours, view):
            far = fighting.reach(weapon, view) + ours.radius
            yield Line(tuple(ours.at.moved(way, far) for way in _AROUND), "arc")

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Move | None:
        return Move(unit, ",".join(f"{each / INCH:.1f}" for each in at)) if unit else None

    def placed(self, scenario: LandingScenario, unit: str, at: Point) -> LandingScenario:
        there = tuple(max(round(each / INCH), 0) for each in at)
        return scenario.but(
            units=tuple(u.but(at=there) if u.name == unit else u for u in scenario.units)
        )
