"""The invasion, for a mouse."""

from collections.abc import Iterator

from decklog.domain.boards.land import MILE
from decklog.domain.boards.open_table import Point
from decklog.domain.log.events import Fact
from decklog.domain.map_input import MapInput, Mark
from decklog.domain.scene import Shape
from decklog.domain.schema import conform
from decklog.domain.system import Order
from decklog.domain.systems.invasion import enquiries
from decklog.domain.systems.invasion import facts as f
from decklog.domain.systems.invasion import orders as o
from decklog.domain.systems.invasion.state import Stage, State
from decklog.domain.systems.invasion.wording import destination

_DAYS_SHOWN = 7


class InvasionAids(MapInput):
    def ruler(self, view: State) -> tuple[int, str]:
        return 25 * MILE, "25 miles"

    def clocks(self, view: State) -> Iterator[str]:
        for force in view.forces:
            if force.route:
                yield f"{force.name} is marching on {destination(force, view)}."

    def mark(self, before: State, fact: Fact) -> Mark:
        if isinstance(fact, f.ContactMade | f.Landed):
            return "contact"
        return "loss" if isinstance(fact, f.BattleFought) else ""

    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        """A week's march."""
        if any(force.name == unit for force in view.of(side)):
            enquiry = enquiries.ENQUIRIES["reach"]
            found = enquiry.answer(
                view, conform({"from": unit, "days": _DAYS_SHOWN}, enquiry.given)
            )
            yield from (s for s in found.scene.units if getattr(s, "style", "") == "reach")

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Order | None:
        town = min((p for p in view.land.places if p.name), key=lambda p: at.range_to(p.at)).name
        if view.now.stage in (Stage.DEPARTURE, Stage.BEACH):
            return o.Sail(town)
        return o.March(unit, town) if unit else None
