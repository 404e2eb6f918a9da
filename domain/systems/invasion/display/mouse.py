"""What a click on the map means, and what is shaded for a selected unit."""

from collections.abc import Iterator

from decklog.domain.boards.open_table import Point
from decklog.domain.map_input import MapInput
from decklog.domain.scene import Shape
from decklog.domain.system import Order
from decklog.domain.systems.invasion.display.map import within_reach
from decklog.domain.systems.invasion.model import Phase, State
from decklog.domain.systems.invasion.rules import columns, fleet
from decklog.domain.systems.invasion.rules.columns import Gait

_DAYS_SHOWN = 7


class InvasionMapInput(MapInput):
    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        """Shades the ground that the force could cover in a week."""
        for force in view.of(side):
            if force.name == unit:
                unhurried = force.but(forced=False, wait=0)
                gait = Gait.of(unhurried, view.arms)
                progress = gait.progress_in(_DAYS_SHOWN)
                routes = view.marches.reach(force.position, progress, gait.across_country)
                yield from within_reach(view, unhurried, routes, progress)

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order | None:
        town = view.nearest_town(at)
        if view.now.stage in (Phase.DEPARTURE, Phase.BEACH):
            return fleet.Sail(town)
        return columns.March(unit, town) if unit else None
