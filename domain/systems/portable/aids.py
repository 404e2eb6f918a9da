"""The Portable Naval Wargame, for a mouse."""

from collections.abc import Iterator

from decklog.domain.aids import Aids, Mark
from decklog.domain.boards.hex_chart import RULER, Chart
from decklog.domain.boards.open_table import Point
from decklog.domain.log.events import Fact
from decklog.domain.scene import Shape
from decklog.domain.systems.portable import facts as f
from decklog.domain.systems.portable import gunnery, movement
from decklog.domain.systems.portable.orders import Move
from decklog.domain.systems.portable.scenario import PortableScenario
from decklog.domain.systems.portable.state import State, Step


class PortableAids(Aids):
    def ruler(self, view: State) -> tuple[int, str]:
        return RULER

    def clocks(self, view: State) -> Iterator[str]:
        yield from (
            f"{s.name} must break off." for s in view.ships.values() if s.present and s.breaking_off
        )

    def mark(self, before: State, fact: Fact) -> Mark:
        if isinstance(fact, f.Holed) and fact.points >= before[fact.ship].flotation:
            return "loss"
        quiet = not any(
            battery.fired for ship in before.ships.values() for battery in ship.batteries
        )
        return "contact" if isinstance(fact, f.Fired) and quiet else ""

    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        chart, ship = Chart(view.scenario.sea), view[unit]
        if view.turn.step is Step.FIRE:
            ready = (salvo for salvo in view.turn.ready if salvo.ship == unit)
            yield from (
                chart.ring(ship.at, gunnery.aim(salvo, ship, view).reach) for salvo in ready
            )
        elif ship in movement.yet_to_move(side, view):
            yield chart.shaded(
                sorted({course.end for course in movement.courses(ship, view)}), "reach"
            )

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Move | None:
        if not unit or view.turn.step is not Step.MOVE:
            return None
        return Move(unit, Chart(view.scenario.sea).name_at(at))

    def placed(self, scenario: PortableScenario, unit: str, at: Point) -> PortableScenario:
        there = Chart(scenario.sea).name_at(at)
        return scenario.but(
            ships=tuple(s.but(at=there) if s.name == unit else s for s in scenario.ships)
        )
