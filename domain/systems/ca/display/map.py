"""The chart as one side knows it, and the questions that it answers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from decklog.domain import kit
from decklog.domain.boards.hex_grid import Hex
from decklog.domain.errors import Refused
from decklog.domain.kit.hex_chart import HexChart, OneShip
from decklog.domain.scene import Scene, Shape, Silhouette, Spot, Unit, condition_of, percentage
from decklog.domain.system import Finding
from decklog.domain.systems.ca.model import Berth, Phase, Plot, Ship, State
from decklog.domain.systems.ca.rules import combat, gunnery, movement, torpedoes
from decklog.domain.systems.ca.scenario import SIDES, Performance, Torpedoes, Type
from decklog.domain.words import commas, sentence

KEY = (
    "Orange lines are gunfire, and dashed ones torpedoes. The green cross on the latest ship to "
    "fire divides her bow and stern from her broadsides. A bar shows what a damaged ship has "
    "left, and a flame marks one that is dead in the water."
)
NIGHT_KEY = " Dashed ships are unspotted, and a ? is where an enemy was last seen."
_MODELS: dict[Type, tuple[int, Silhouette]] = {
    Type.DD: (84, "warship"),
    Type.CL: (94, "cruiser"),
    Type.CA: (100, "cruiser"),
    Type.BC: (108, "capital-ship"),
    Type.BB: (108, "capital-ship"),
}


def scene(view: State, marks: Iterable[Shape] | None = None, near: Iterable[Hex] = ()) -> Scene:
    """Draws a view. `marks` replace the turn's fire, and the focus takes in the hexes `near`."""
    chart, known = HexChart(view.scenario.sea), view.known_berths
    shown = [
        known[s.name] for s in view.ships.values() if s.name in known and not (s.left or s.arrives)
    ]
    afloat = [berth for berth in shown if not view[berth.ship].sunk]
    lost = (s for n, s in view.last_seen.items() if n not in known and view[n].present)
    shapes = (
        *chart.wakes(berth.wake for berth in afloat),
        *(_fire(view, known, chart) if marks is None else marks),
        *(Spot(chart.centre(sighting.at), 36, "blank", "?") for sighting in lost),
        *_submarines(view, chart),
        *(_unit(b, view, chart) for b in sorted(shown, key=lambda b: not view[b.ship].sunk)),
    )
    if view.turn.phase is Phase.PLOT:  # A submarine may be plotted anywhere.
        near = (Hex(1, 1), Hex(view.scenario.sea.columns, view.scenario.sea.rows))
    key = KEY + NIGHT_KEY if view.scenario.night else KEY
    return chart.scene(
        shapes, [*(berth.at for berth in afloat or shown), *near], key, night=view.scenario.night
    )


def _fire(state: State, known: dict[str, Berth], chart: HexChart) -> Iterator[Shape]:
    if state.turn.phase is Phase.SPEED or state.acted:
        return
    lines = [(shot.firer, shot.target, shot.torpedo) for shot in state.turn.shots]
    lines += [(aim.ship, target, False) for aim in state.aims for target in aim.targets]
    lines = [line for line in dict.fromkeys(lines) if line[0] in known and line[1] in known]
    for firer, target, torpedo in lines:
        yield chart.shot(known[firer].at, known[target].at, torpedo=torpedo)
    if lines and not (latest := known[lines[-1][0]]).dead:
        yield from chart.arcs(latest.pose, 2)


def submarine_name(plot: Plot) -> str:
    return f"Submarine, turn {plot.turn}"


def _submarines(state: State, chart: HexChart) -> Iterator[Unit]:
    for side, plot in sorted(state.plots.items()):
        if plot.turn >= state.turn.number or state.outcome:
            name, at = submarine_name(plot), chart.centre(plot.at)
            yield Unit(at, 90, "submarine", SIDES.index(side), name, name, condition="hidden")


def _unit(berth: Berth, state: State, chart: HexChart) -> Unit:
    ship = state[berth.ship]
    kind = state.profile(ship).counter.type
    sees_all = state.scenario.night and len(state.berths) == len(state.ships) and not state.outcome
    unseen = sees_all and ship.name not in state.contacts
    return Unit(
        chart.centre(berth.at),
        *_MODELS[kind],
        SIDES.index(ship.side),
        ship.name,
        "" if ship.sunk else ship.name,
        berth.facing.degrees,
        condition_of(lost=ship.sunk, hidden=unseen, burning=berth.dead, damaged=ship.p or ship.w),
        health=percentage(combat.SINKING - ship.p - ship.w, combat.SINKING),
    )


def range_marks(berth: Berth, weapon: Performance | Torpedoes, chart: HexChart) -> Iterator[Shape]:
    """Rings at her normal and extended ranges, and the arcs of her bow and stern."""
    yield from (chart.ring(berth.at, hexes) for hexes in (weapon.normal, weapon.extended))
    if not berth.dead:
        yield from chart.arcs(berth.pose, weapon.normal)


def _choices(state: State) -> Mapping[str, Sequence[str]]:
    water = state.scenario.sea.water
    return {"ship": [n for n, b in state.berths.items() if state[n].present and b.at in water]}


def _asked_about(given: OneShip, state: State) -> Ship:
    ship = state.named(given.ship)
    if ship.name not in _choices(state)["ship"]:
        raise Refused(f"Only the {ship.side.upper()} can ask about {ship.name} now.")
    return ship


@kit.enquiry("targets", "What a ship can fire at", _choices)
def _targets(state: State, given: OneShip) -> Finding:
    ship, chart = _asked_about(given, state), HexChart(state.scenario.sea)
    berth = state.berths[ship.name]
    marks = list(range_marks(berth, state.profile(ship).performance, chart))
    gunfire = {b.ship: gunnery.strength(ship, b.at, state) for b in gunnery.targets(ship, state)}
    runs = {name: launch.strengths[name] for name, launch in torpedoes.targets(ship, state).items()}
    shots: list[dict[str, Any]] = []
    lines = []
    for enemy in sorted(state.in_sight(ship.side).values(), key=lambda b: berth.at.range_to(b.at)):
        name, parts = enemy.ship, []
        for weapon, strengths in (("guns", gunfire), ("torpedoes", runs)):
            if name in strengths:
                strength = combat.shown(strengths[name])
                odds = state.results.column(strengths[name], state.defence(name))
                shots.append({"target": name, "weapon": weapon, "strength": strength, "odds": odds})
                parts.append(f"{weapon} {strength}, {odds or 'too weak alone'}")
                marks.append(chart.shot(berth.at, enemy.at, torpedo=weapon == "torpedoes"))
        where = commas((f"range {berth.at.range_to(enemy.at)}", berth.arc_of(enemy.at)))
        lines.append(f"{name} ({where}): {'; '.join(parts) or 'no shot'}.")
    lines = lines or [f"{ship.name} has no enemy in sight."]
    return Finding({"shots": shots}, tuple(lines), scene(state, marks))


@kit.enquiry("moves", "Where a ship can move", _choices)
def _moves(state: State, given: OneShip) -> Finding:
    ship, chart = _asked_about(given, state), HexChart(state.scenario.sea)
    helm = movement.Helm(ship, state)
    ends, hexes = helm.destinations(), [pose.at for pose in helm.ends()]
    line = f"{sentence(movement.limits(helm))} {ship.name} can end in: {', '.join(ends)}."
    return Finding({"ends": ends}, (line,), scene(state, [chart.reach(hexes)], hexes))
