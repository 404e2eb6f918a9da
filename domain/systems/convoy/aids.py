"""The convoy campaign, for a mouse."""

from collections.abc import Iterator
from decimal import Decimal

from decklog.domain.boards.open_table import Point, turn_between
from decklog.domain.log.events import Fact
from decklog.domain.map_input import MapInput, Mark
from decklog.domain.scene import Line, Region, Shape
from decklog.domain.systems.convoy import facts as f
from decklog.domain.systems.convoy.orders import Steer
from decklog.domain.systems.convoy.ships import Fire
from decklog.domain.systems.convoy.state import Phase, State

_YARDS_FOR_THREE_KNOTS = 500


class ConvoyAids(MapInput):
    def ruler(self, view: State) -> tuple[int, str] | None:
        return (5_000, "5,000 yards") if view.action else None

    def clocks(self, view: State) -> Iterator[str]:
        for ship in (ship for ship in view.ships.values() if ship.afloat):
            hurt = ship.damage
            yield from [f"{ship.name} is on fire."] * (hurt.fire is not Fire.OUT)
            for move, what in (
                (hurt.blows_up_after, "blows up, unless her fire is out,"),
                (hurt.sinks_after, "sinks"),
                (hurt.stopped_until, "gets under way"),
                (hurt.conning_until, "is under control again"),
            ):
                yield from [f"{ship.name} {what} after move {move}."] * bool(move)

    def mark(self, before: State, fact: Fact) -> Mark:
        if isinstance(fact, f.EnemySighted):
            return "contact"
        return "loss" if isinstance(fact, f.Lost) else ""

    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        ship = view.ships.get(unit)
        if not (view.action and ship and ship.at):
            return
        at, turn = ship.at, view.scenario.house.greatest_turn
        if view.action.phase is Phase.MOVEMENT:
            fan = (
                at.moved(ship.heading + way, ship.best_pace) for way in range(-turn, turn + 1, 5)
            )
            yield Region(((at, *fan),), "reach")
        elif view.action.phase is Phase.FIRE and ship.working_turrets:
            yield Line(
                tuple(at.moved(way, view.gun_range(ship)) for way in range(0, 361, 5)), "arc"
            )

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Steer | None:
        """As near to there as her helm and her speed allow."""
        ship = view.ships.get(unit)
        if not (view.action and view.action.phase is Phase.MOVEMENT and ship and ship.at):
            return None
        most, yards = view.scenario.house.greatest_turn, ship.at.range_to(at)
        turn = max(min(turn_between(ship.heading, ship.at.bearing_to(at)), most), -most)
        knots = Decimal(3 * yards // _YARDS_FOR_THREE_KNOTS)
        return Steer(unit, turn, knots=knots if yards < ship.best_pace else None)
