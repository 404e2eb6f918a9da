"""What a click on the map means, and what is shaded for a selected unit."""

from collections.abc import Iterator

from decklog.domain import scene as s
from decklog.domain.boards.open_table import Point
from decklog.domain.map_input import MapInput
from decklog.domain.systems.landing.model import INCH, State
from decklog.domain.systems.landing.rules import fighting, movement
from decklog.domain.systems.landing.rules.movement import Move
from decklog.domain.systems.landing.scenario import LandingScenario

_AROUND = range(0, 361, 5)


class LandingMapInput(MapInput):
    def reach(self, view: State, side: str, unit: str) -> Iterator[s.Shape]:
        ours = view[unit]
        if movement.MOVED not in ours.done:
            limit = (ours.at.moved(way, movement.allowance(ours, way, view)) for way in _AROUND)
            yield s.Region((tuple(limit),), "reach")
        for weapon in fighting.weapons_ready(ours, view):
            far = fighting.reach(weapon, view) + ours.radius
            yield s.Line(tuple(ours.at.moved(way, far) for way in _AROUND), "arc")

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Move | None:
        return Move(unit, ",".join(f"{each / INCH:.1f}" for each in at)) if unit else None

    def starting_place(self, scenario: LandingScenario, at: Point) -> tuple[int, ...]:
        return tuple(max(round(each / INCH), 0) for each in at)
