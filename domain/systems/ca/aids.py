"""The refitted "CA", for a mouse."""

from collections.abc import Iterator

from decklog.domain.boards.hex_chart import RULER, HexChart
from decklog.domain.boards.open_table import Point
from decklog.domain.log.events import Fact
from decklog.domain.map_input import MapInput, Mark
from decklog.domain.scene import Shape
from decklog.domain.system import Order
from decklog.domain.systems.ca import auxiliaries, movement
from decklog.domain.systems.ca import facts as f
from decklog.domain.systems.ca import orders as o
from decklog.domain.systems.ca.scenario import CaScenario
from decklog.domain.systems.ca.state import Phase, State


class CaAids(MapInput):
    def ruler(self, view: State) -> tuple[int, str]:
        return RULER

    def clocks(self, view: State) -> Iterator[str]:
        for ship in (ship for ship in view.ships.values() if ship.present):
            yield from (f"{ship.name}: {freak.name}, for her next turn." for freak in ship.freaks)
            for tubes in ship.tubes:
                if tubes.loads and tubes.ready > view.turn.number:
                    beam = f" to {tubes.beam}" if tubes.beam else ""
                    yield f"{ship.name} reloads{beam} by turn {tubes.ready}."
        for plot in view.plots.values():
            if plot.turn >= view.turn.number and not plot.fired:
                yield f"The {plot.side.upper()} submarine is due in turn {plot.turn}."

    def mark(self, before: State, fact: Fact) -> Mark:
        if isinstance(fact, f.Sighted) and fact.contacts and not before.in_sight(fact.side):
            return "contact"
        return "loss" if isinstance(fact, f.Struck) and fact.ship.sunk else ""

    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        chart, ship, berth = HexChart(view.scenario.sea), view[unit], view.berths[unit]
        if view.turn.phase in (Phase.GUNNERY, Phase.TORPEDOES):
            profile = view.profile(ship)
            weapon = profile.performance if view.turn.phase is Phase.GUNNERY else profile.torpedoes
            yield from (chart.ring(berth.at, hexes) for hexes in (weapon.normal, weapon.extended))
            yield from () if berth.dead else chart.arcs(berth.pose, weapon.normal)
        elif view.turn.phase is Phase.MOVEMENT and unit not in view.acted:
            yield chart.shaded(
                sorted({pose.at for pose in movement.Helm(ship, view).ends()}), "reach"
            )

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order | None:
        there = HexChart(view.scenario.sea).name_at(at)
        if view.turn.phase is Phase.PLOT:
            return o.PlotSubmarine(there, auxiliaries.FIRST_TURN)
        return o.Move(unit, there) if unit and view.turn.phase is Phase.MOVEMENT else None

    def placed(self, scenario: CaScenario, unit: str, at: Point) -> CaScenario:
        there = HexChart(scenario.sea).name_at(at)
        return scenario.but(
            ships=tuple(s.but(at=there) if s.name == unit else s for s in scenario.ships)
        )
