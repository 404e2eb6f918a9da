"""What a player would otherwise count out on the map: a ship's targets, and her moves."""

from collections.abc import Iterator, Mapping, Sequence

from decklog.domain import kit
from decklog.domain.boards.hex_sea import OFF
from decklog.domain.frozen import Frozen
from decklog.domain.kit.hex_chart import HexChart
from decklog.domain.system import Finding, Name
from decklog.domain.systems.portable.display.map import scene
from decklog.domain.systems.portable.model import Salvo, Ship, State
from decklog.domain.systems.portable.rules import gunnery, movement, turns
from decklog.domain.words import counted


class OneShip(Frozen):
    ship: Name


def _choices(state: State) -> Mapping[str, Sequence[str]]:
    return {"ship": [ship.name for ship in state.ships.values() if ship.present]}


@kit.enquiry("targets", "What a ship can fire at", _choices)
def _targets(state: State, given: OneShip) -> Finding:
    ship, chart = state.named(given.ship), HexChart(state.scenario.sea)
    salvoes = turns.declaration(0, (), (ship,)).ready
    enemies = sorted(state.enemies(ship.side), key=lambda enemy: ship.at.range_to(enemy.at))
    clear = [(s, e) for e in enemies for s in salvoes if not gunnery.objection(s, e, state)]
    shots = [
        {
            "target": e.name,
            "weapon": s.weapon,
            "dice": s.dice,
            "needs": gunnery.aim(s, e, state).needs,
        }
        for s, e in clear
    ]
    reaches = {gunnery.aim(salvo, ship, state).reach for salvo in salvoes}
    marks = [
        *(chart.ring(ship.at, reach) for reach in sorted(reaches)),
        *(chart.shot(ship.at, enemy.at) for _, enemy in clear),
    ]
    lines = [line for enemy in enemies for line in _prospects(salvoes, enemy, state)]
    lines = lines or [f"{ship.name} has nothing to fire, or nothing to fire at."]
    return Finding({"shots": shots}, tuple(lines), scene(state, marks))


def _prospects(salvoes: Sequence[Salvo], enemy: Ship, state: State) -> Iterator[str]:
    objections = [gunnery.objection(salvo, enemy, state) for salvo in salvoes]
    if all(objections):
        yield from filter(None, objections[:1])
    for salvo, objection in zip(salvoes, objections, strict=True):
        if not objection:
            aim, blow = gunnery.aim(salvo, enemy, state), gunnery.blow(salvo, enemy, state)
            yield (
                f"{enemy.name}, range {aim.distance}: the {gunnery.weapon_name(salvo)} throw "
                f"{counted(salvo.dice, 'die')} needing {aim.needs}, "
                f"with {sum(blow.values()):+} to damage."
            )


@kit.enquiry("moves", "Where a ship can move", _choices)
def _moves(state: State, given: OneShip) -> Finding:
    ship, chart = state.named(given.ship), HexChart(state.scenario.sea)
    courses = movement.courses(ship, state)
    ends: dict[str, list[str]] = {}
    for course in sorted(courses, key=lambda course: course.end):
        ends.setdefault(OFF if course.leaving else str(course.end), []).append(course.facing)
    hexes = [course.end for course in courses if not course.leaving]
    where = "; ".join(f"{end} ({', '.join(facings)})" for end, facings in ends.items())
    line = f"With {counted(ship.speed, 'point')}, {ship.name} can end in: {where}."
    return Finding({"ends": ends}, (line,), scene(state, [chart.reach(hexes)], hexes))
