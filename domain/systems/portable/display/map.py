"""The chart with this turn's fire, and the questions that it answers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from decklog.domain import kit
from decklog.domain.boards.hex_grid import Hex
from decklog.domain.kit.hex_chart import HexChart, OneShip
from decklog.domain.scene import Scene, Shape, Silhouette, Unit, condition_of, percentage
from decklog.domain.system import Finding
from decklog.domain.systems.portable.model import TORPEDOES, Phase, Ship, State
from decklog.domain.systems.portable.rules import gunnery, movement
from decklog.domain.systems.portable.scenario import Grade
from decklog.domain.words import counted

KEY = (
    "Orange lines are this turn's gunfire, and dashed ones torpedoes. Green is the range of the "
    "latest battery to fire. A bar shows the flotation that a damaged ship has left, and a flame "
    "marks one that must break off."
)
_DESTROYER: tuple[int, Silhouette] = (82, "warship")
_MODELS: dict[Grade, tuple[int, Silhouette]] = {
    Grade.LIGHT: (92, "cruiser"),
    Grade.MEDIUM: (100, "cruiser"),
    Grade.HEAVY: (108, "capital-ship"),
}


def scene(view: State, marks: Iterable[Shape] | None = None, near: Iterable[Hex] = ()) -> Scene:
    """Draws a view. `marks` replace the turn's fire, and the focus takes in the hexes `near`."""
    chart = HexChart(view.scenario.sea)
    ships = sorted(
        (s for s in view.ships.values() if not (s.gone or s.arrives)), key=lambda s: s.present
    )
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
        yield chart.ring(state[shot.salvo.ship].at, gunnery.reach(shot.salvo, state))


def _unit(ship: Ship, state: State, chart: HexChart) -> Unit:
    damaged = ship.flotation < ship.full_flotation
    length, silhouette = _DESTROYER if ship.destroyer else _MODELS[ship.armour]
    return Unit(
        chart.centre(ship.at),
        length,
        silhouette,
        state.scenario.sides.index(ship.side),
        ship.name,
        ship.name,
        ship.facing.degrees,
        condition_of(lost=not ship.flotation, burning=ship.breaking_off, damaged=damaged),
        health=percentage(ship.flotation, ship.full_flotation),
    )


def _choices(state: State) -> Mapping[str, Sequence[str]]:
    return {"ship": [ship.name for ship in state.ships.values() if ship.present]}


@kit.enquiry("targets", "What a ship can fire at", _choices)
def _targets(state: State, given: OneShip) -> Finding:
    ship, chart = state.named(given.ship), HexChart(state.scenario.sea)
    salvoes = gunnery.salvoes_of(ship)
    reaches = {gunnery.reach(salvo, state) for salvo in salvoes}
    marks = [chart.ring(ship.at, reach) for reach in sorted(reaches)]
    shots, lines = [], []
    for enemy in sorted(state.enemies(ship.side), key=lambda enemy: ship.at.range_to(enemy.at)):
        clear = [salvo for salvo in salvoes if not gunnery.objection(salvo, enemy, state)]
        if salvoes and not clear:
            lines.append(str(gunnery.objection(salvoes[0], enemy, state)))
        for salvo in clear:
            aim, blow = gunnery.aim(salvo, enemy, state), gunnery.blow(salvo, enemy, state)
            marks.append(chart.shot(ship.at, enemy.at))
            throw = {"weapon": salvo.weapon, "dice": salvo.dice, "needs": aim.needs}
            shots.append({"target": enemy.name, **throw})
            lines.append(
                f"{enemy.name}, range {aim.distance}: the {gunnery.weapon_name(salvo)} throw "
                f"{counted(salvo.dice, 'die')} needing {aim.needs}, "
                f"with {sum(blow.values()):+} to damage."
            )
    lines = lines or [f"{ship.name} has nothing to fire, or nothing to fire at."]
    return Finding({"shots": shots}, tuple(lines), scene(state, marks))


@kit.enquiry("moves", "Where a ship can move", _choices)
def _moves(state: State, given: OneShip) -> Finding:
    ship, chart = state.named(given.ship), HexChart(state.scenario.sea)
    courses = movement.courses(ship, state)
    ends: dict[str, list[str]] = {}
    for course in sorted(courses, key=lambda course: course.end):
        ends.setdefault(course.destination, []).append(course.facing)
    hexes = [course.end for course in courses if not course.leaving]
    where = "; ".join(f"{end} ({', '.join(facings)})" for end, facings in ends.items())
    line = f"With {counted(ship.speed, 'point')}, {ship.name} can end in: {where}."
    return Finding({"ends": ends}, (line,), scene(state, [chart.reach(hexes)], hexes))
