"""The chart, as one side knows it."""

from collections.abc import Iterable, Iterator

from decklog.domain.boards.hex_chart import HexChart
from decklog.domain.boards.hex_grid import Hex
from decklog.domain.scene import Condition, Scene, Shape, Spot, Unit
from decklog.domain.systems.ca.scenario import SIDES, Type
from decklog.domain.systems.ca.state import Berth, Phase, State

KEY = (
    "Orange lines are gunfire, and dashed ones torpedoes. The green cross on the latest ship to "
    "fire divides her bow and stern from her broadsides. Pale ships are damaged, and an orange "
    "spot marks one that is dead in the water."
)
NIGHT_KEY = " Dashed ships are unspotted, and a ? is where an enemy was last seen."
_LENGTHS = {Type.DD: 78, Type.CL: 95, Type.CA: 100, Type.BC: 112, Type.BB: 112}


def scene(view: State, marks: Iterable[Shape] | None = None, near: Iterable[Hex] = ()) -> Scene:
    """`marks` take the place of the turn's fire, and the picture takes in the hexes `near`."""
    chart, known = HexChart(view.scenario.sea), view.contacts | view.berths
    shown = [known[s.name] for s in view.ships.values() if s.name in known and not s.left]
    afloat = [berth for berth in shown if not view[berth.ship].sunk]
    lost = (s for n, s in view.last_seen.items() if n not in known and view[n].present)
    shapes = (
        *(chart.line(berth.wake, "wake") for berth in afloat if berth.wake[1:]),
        *(_fire(view, known, chart) if marks is None else marks),
        *(Spot(chart.centre(sighting.at), 36, "blank", "?") for sighting in lost),
        *_submarines(view, chart),
        *(_unit(b, view, chart) for b in sorted(shown, key=lambda b: not view[b.ship].sunk)),
    )
    key = KEY + NIGHT_KEY * view.scenario.night
    return chart.scene(shapes, [*(berth.at for berth in afloat or shown), *near], key)


def _fire(state: State, known: dict[str, Berth], chart: HexChart) -> Iterator[Shape]:
    if state.turn.phase is Phase.SPEED or state.acted:
        return
    lines = [(shot.firer, shot.target, shot.torpedo) for shot in state.turn.shots]
    lines += [(aim.ship, target, False) for aim in state.aims for target in aim.targets]
    lines = [line for line in dict.fromkeys(lines) if line[0] in known and line[1] in known]
    for firer, target, torpedo in lines:
        yield chart.line((known[firer].at, known[target].at), "torpedo" if torpedo else "gunfire")
    for firer, _, _ in lines[-1:]:
        yield from () if known[firer].dead else chart.arcs(known[firer].pose, 2)


def _submarines(state: State, chart: HexChart) -> Iterator[Unit]:
    for side, plot in sorted(state.plots.items()):
        if plot.turn >= state.turn.number or state.outcome:
            name, at = f"Submarine, turn {plot.turn}", chart.centre(plot.at)
            yield Unit(at, 90, "submarine", SIDES.index(side), name, name, condition="hidden")


def _unit(berth: Berth, state: State, chart: HexChart) -> Unit:
    ship = state[berth.ship]
    kind = state.profile(ship).counter.type
    sees_all = state.scenario.night and len(state.berths) == len(state.ships) and not state.outcome
    conditions: dict[Condition, object] = {
        "lost": ship.sunk,
        "hidden": sees_all and ship.name not in state.contacts,
        "burning": berth.dead,
        "damaged": ship.p or ship.w,
        "sound": True,
    }
    return Unit(
        chart.centre(berth.at),
        _LENGTHS[kind],
        "warship" if kind in (Type.DD, Type.CL) else "capital-ship",
        SIDES.index(ship.side),
        ship.name,
        "" if ship.sunk else ship.name,
        berth.facing.degrees,
        next(name for name, applies in conditions.items() if applies),
    )
