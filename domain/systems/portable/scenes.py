"""The chart, and the ships' record sheets."""

from collections.abc import Iterable, Iterator

from decklog.domain.boards.hex_chart import Chart
from decklog.domain.boards.hex_grid import Hex
from decklog.domain.scene import Condition, Scene, Shape, Sheet, Unit
from decklog.domain.systems.portable import damage, gunnery
from decklog.domain.systems.portable.scenario import Grade, Loss
from decklog.domain.systems.portable.state import TORPEDOES, Battery, Ship, State, Step
from decklog.domain.words import counted, side_title

KEY = (
    "Orange lines are this turn's gunfire, and dashed ones torpedoes. Green is the range of the "
    "latest battery to fire. Pale ships are damaged, and an orange spot marks one that must "
    "break off."
)
_LENGTHS = {Grade.LIGHT: 82, Grade.MEDIUM: 90, Grade.HEAVY: 100}


def scene(state: State, marks: Iterable[Shape] | None = None, near: Iterable[Hex] = ()) -> Scene:
    """`marks` take the place of the turn's fire, and the picture takes in the hexes `near`."""
    chart = Chart(state.scenario.sea)
    ships = sorted((s for s in state.ships.values() if not s.gone), key=lambda s: s.present)
    shapes = (
        *(chart.line(ship.wake, "wake") for ship in ships if ship.present and ship.wake[1:]),
        *(_fire(state, chart) if marks is None else marks),
        *(_unit(ship, state, chart) for ship in ships),
    )
    return chart.scene(shapes, [*(ship.at for ship in ships if ship.present), *near], KEY)


def _fire(state: State, chart: Chart) -> Iterator[Shape]:
    shots = state.turn.shots if not state.turn.moved else ()
    for shot in shots:
        ends = state[shot.salvo.ship].at, state[shot.target].at
        yield chart.line(ends, "torpedo" if shot.salvo.weapon == TORPEDOES else "gunfire")
    for shot in shots[-1:] if state.turn.step is Step.FIRE else ():
        reach = gunnery.aim(shot.salvo, state[shot.target], state).reach
        yield chart.ring(state[shot.salvo.ship].at, reach)


def _unit(ship: Ship, state: State, chart: Chart) -> Unit:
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


def sheets(state: State) -> Iterator[Sheet]:
    columns = (
        "Ship",
        "Hex",
        "Facing",
        "Speed",
        "Flotation",
        "Critical",
        "Armour",
        "Gun dice",
        "Next gun lost",
        "Torpedoes",
        "On a six",
        "State",
    )
    for side in state.scenario.sides:
        title = f"{side_title(side)} ships (by Decklog's house ratings, where none was given)"
        yield Sheet(title, columns, tuple(map(_row, state.fleet(side))))


def _row(ship: Ship) -> tuple[str, ...]:
    armed = Loss.GUN in damage.losses_open_to(ship)
    notes = {"sunk": not ship.flotation, "escaped": ship.gone, "breaking off": ship.breaking_off}
    return (
        ship.name,
        *((str(ship.at), ship.facing, str(ship.speed)) if ship.present else ("", "", "")),
        f"{ship.flotation} of {ship.full_flotation}",
        str(ship.critical),
        ship.armour,
        "; ".join(map(_battery, ship.batteries)),
        ship.batteries[damage.next_battery(ship)].name if armed and ship.batteries[1:] else "",
        counted(ship.torpedo_dice, "die", "dice") if ship.torpedo_dice else "",
        ship.standing or "",
        next((note for note, applies in notes.items() if applies), ""),
    )


def _battery(battery: Battery) -> str:
    rating = battery.grade + f"{battery.bonus:+}" * bool(battery.bonus)
    return f"{battery.dice} {rating}" + f" ({battery.name})" * (battery.name != rating)
