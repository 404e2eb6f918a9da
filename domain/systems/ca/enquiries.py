"""What a player would otherwise count out on the map: a ship's targets, and her moves."""

from collections.abc import Mapping, Sequence
from typing import Any

from decklog.domain.boards.hex_chart import HexChart
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.scene import Shape
from decklog.domain.system import Enquiry, Finding, Name
from decklog.domain.systems.ca import gunnery, hits, legality, scenes, torpedoes
from decklog.domain.systems.ca.movement import Helm, limits
from decklog.domain.systems.ca.orders import OFF
from decklog.domain.systems.ca.state import Ship, State
from decklog.domain.words import commas, sentence


class About(Frozen):
    ship: Name


def targets(state: State, given: About) -> Finding:
    ship, chart = _ship(given, state), HexChart(state.scenario.sea)
    berth, guns = state.berths[ship.name], state.profile(ship).performance
    marks: list[Shape] = [chart.ring(berth.at, reach) for reach in (guns.normal, guns.extended)]
    marks += () if berth.dead else chart.arcs(berth.pose, guns.normal)
    gunfire = {b.ship: gunnery.strength(ship, b.at, state) for b in gunnery.targets(ship, state)}
    runs = {name: launch.strengths[name] for name, launch in torpedoes.targets(ship, state).items()}
    shots: list[dict[str, Any]] = []
    lines = []
    for enemy in sorted(state.in_sight(ship.side).values(), key=lambda b: berth.at.range_to(b.at)):
        defence, parts = state.profile(state[enemy.ship]).counter.defence, []
        for weapon, strengths in (("guns", gunfire), ("torpedoes", runs)):
            if enemy.ship in strengths:
                strength = hits.shown(strengths[enemy.ship])
                odds = state.results.column(strengths[enemy.ship], defence)
                shots.append(
                    {"target": enemy.ship, "weapon": weapon, "strength": strength, "odds": odds}
                )
                parts.append(f"{weapon} {strength}, {odds or 'too weak alone'}")
                marks.append(
                    chart.line((berth.at, enemy.at), "gunfire" if weapon == "guns" else "torpedo")
                )
        where = commas((f"range {berth.at.range_to(enemy.at)}", berth.arc_of(enemy.at)))
        lines.append(f"{enemy.ship} ({where}): {'; '.join(parts) or 'no shot'}.")
    lines = lines or [f"{ship.name} has no enemy in sight."]
    return Finding({"shots": shots}, tuple(lines), scenes.scene(state, marks))


def moves(state: State, given: About) -> Finding:
    ship, chart = _ship(given, state), HexChart(state.scenario.sea)
    helm = Helm(ship, state)
    poses = sorted(helm.ends())
    ends: dict[str, list[str]] = {OFF: []} if helm.leaving() else {}
    for at, facing in poses:
        ends.setdefault(str(at), []).append(facing)
    hexes = sorted({pose.at for pose in poses})
    line = f"{sentence(limits(helm))} {ship.name} can end in: {', '.join(ends)}."
    return Finding(
        {"ends": ends}, (line,), scenes.scene(state, [chart.shaded(hexes, "reach")], hexes)
    )


def _ship(given: About, state: State) -> Ship:
    ship = legality.in_action(given.ship, state)
    if ship.name not in _choices(state)["ship"]:
        raise Refused(f"Only the {ship.side.upper()} can ask about {ship.name} now.")
    return ship


def _choices(state: State) -> Mapping[str, Sequence[str]]:
    water = state.scenario.sea.water
    return {"ship": [n for n, b in state.berths.items() if state[n].present and b.at in water]}


ENQUIRIES = {
    "targets": Enquiry("What a ship can fire at", About, targets, _choices),
    "moves": Enquiry("Where a ship can move", About, moves, _choices),
}
