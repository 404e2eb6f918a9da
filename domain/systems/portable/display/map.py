"""The chart, with the ships and this turn's fire."""

from collections.abc import Iterable, Iterator

from decklog.domain.boards.hex_grid import Hex
from decklog.domain.boards.open_table import Point
from decklog.domain.kit.hex_chart import HexChart, HexMapInput
from decklog.domain.scene import Condition, Scene, Shape, Unit
from decklog.domain.systems.portable.model import TORPEDOES, Phase, Ship, State
from decklog.domain.systems.portable.rules import gunnery, movement
from decklog.domain.systems.portable.rules.movement import Move
from decklog.domain.systems.portable.scenario import Grade

KEY = (
    "Orange lines are this turn's gunfire, and dashed ones torpedoes. Green is the range of the "
    "latest battery to fire. Pale ships are damaged, and an orange spot marks one that must "
    "break off."
)
_LENGTHS = {Grade.LIGHT: 82, Grade.MEDIUM: 90, Grade.HEAVY: 100}


def scene(view: State, marks: Iterable[Shape] | None = None, near: Iterable[Hex] = ()) -> Scene:
    """`marks` take the place of the turn's fire, and the picture takes in the hexes `near`."""
    chart = HexChart(view.scenario.sea)
    ships = sorted((s for s in view.ships.values() if not s.gone), key=lambda s: s.present)
    shapes = (
        *chart.wakes(ship.wake for ship in ships if ship.present),
        *(_fire(view, chart) if marks is None else marks),
        *(_unit(ship, view, chart) for ship in ships),
    )
    return chart.scene(shapes, [*(ship.at for ship in ships if ship.present), *near], KEY)


def _fire(state: State, chart: HexChart) -> Iterator[Shape]:
    shots = state.turn.shots if not state.turn.moved else ()
    for shot in shots:
        ends = state[shot.salvo.ship].at, state[shot.target].at
        yield chart.shot(*ends, torpedo=shot.salvo.weapon == TORPEDOES)
    for shot in shots[-1:] if state.turn.step is Phase.FIRE else ():
        reach = gunnery.aim(shot.salvo, state[shot.target], state).reach
        yield chart.ring(state[shot.salvo.ship].at, reach)


def _unit(ship: Ship, state: State, chart: HexChart) -> Unit:
    conditions: dict[Condition, bool] = {
        "lost": not ship.flotation,
        "burning": ship.breaking_off,
        "damaged": ship.flotation < ship.full_flotation,
        "sound": True,
    }
    return Unit(
        chart.centre(ship.at),
        70 if ship.destroyer else _LENGTHS[ship.armour],
        "warship" if ship.armour is Grade.LIGHT else "capital-ship",
        state.scenario.sides.index(ship.side),
        ship.name,
        ship.name,
        ship.facing.degrees,
        next(name for name, applies in conditions.items() if applies),
    )


class PortableMapInput(HexMapInput):
    def reach(self, view: State, side: str, unit: str) -> Iterator[Shape]:
        chart, ship = HexChart(view.scenario.sea), view[unit]
        if view.turn.step is Phase.FIRE:
            ready = (salvo for salvo in view.turn.ready if salvo.ship == unit)
            yield from (
                chart.ring(ship.at, gunnery.aim(salvo, ship, view).reach) for salvo in ready
            )
        elif ship in movement.yet_to_move(side, view):
            yield chart.reach(course.end for course in movement.courses(ship, view))

    def pointed(self, view: State, side: str, unit: str, at: Point) -> Move | None:
        if not unit or view.turn.step is not Phase.MOVE:
            return None
        return Move(unit, HexChart(view.scenario.sea).name_at(at))
