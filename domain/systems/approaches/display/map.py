"""The board as one side knows it."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, product

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import step
from decklog.domain.kit.drawing import coast, outlines, silhouette_of
from decklog.domain.scene import (
    Line,
    Region,
    RegionStyle,
    Scene,
    Shape,
    Silhouette,
    Text,
    Unit,
    condition_of,
    grid,
    rectangle,
)
from decklog.domain.systems.approaches.chart import CELL, MARGIN, centre, corners
from decklog.domain.systems.approaches.model import Harm, Phase, State, Vessel
from decklog.domain.systems.approaches.rules import (
    seeing,
    torpedoes,
)
from decklog.domain.systems.approaches.scenario import ALLIES, SIDES

KEY = (
    "The lettered cards are sea cards, grey once they have shown nothing. The paler water is the "
    "escorts' spotting range, and green lines are the active vessel's arcs. Pale vessels are "
    "hidden or submerged, and dashed lines are torpedoes. "
    "Smoke marks a Damaged ship, and a flame a Wrecked one. Grey banks are smoke."
)
_Blocks = tuple[tuple[int, ...], ...]
_DAYLIGHT = 42
"""With this visibility the whole board can be seen, so it is not drawn as night."""
_HEALTH = {Harm.SOUND: 100, Harm.DAMAGED: 60, Harm.WRECKED: 25, Harm.SINKING: 0}


def scene(view: State) -> Scene:
    scenario = view.scenario
    width, height = (side * CELL + MARGIN for side in (scenario.length, scenario.width))
    board = _board(scenario.length, scenario.width, scenario.land, scenario.smoke)
    scene = Scene(width, height, board, tuple(_units(view)), key=KEY, ruler=(5 * CELL, "5 squares"))
    return scene.but(surface="night") if scenario.visibility < _DAYLIGHT else scene


def _block(state: State, limits: tuple[int, ...], style: RegionStyle) -> Region:
    west, south = (MARGIN + CELL * max(limit, 0) for limit in limits[:2])
    sides = zip(limits[2:], (state.scenario.length, state.scenario.width), strict=True)
    east, north = (MARGIN + CELL * min(limit + 1, side) for limit, side in sides)
    return Region((rectangle(Point(west, south), Point(east, north)),), style)


@lru_cache(maxsize=8)
def _board(length: int, width: int, land: _Blocks, smoke: _Blocks) -> tuple[Shape, ...]:
    right, top, corner = MARGIN + length * CELL, MARGIN + width * CELL, Point(MARGIN, MARGIN)
    margin = rectangle(Point(0, 0), Point(right, top)), rectangle(corner, Point(right, top))
    banks: dict[RegionStyle, _Blocks] = {"land": land, "smoke": smoke}
    return (
        *(Region(coast(_squares(b, length, width)), style) for style, b in banks.items() if b),
        *grid(corner, Point(right, top), CELL),
        Region(margin, "paper"),
        *(Text(centre(Point(x, -1)).moved(180, 40), str(x)) for x in range(0, length, 3)),
        *(Text(centre(Point(-1, y)).moved(90, 30), str(y), "end") for y in range(0, width, 3)),
    )


def _squares(blocks: _Blocks, length: int, width: int) -> Iterator[tuple[Point, ...]]:
    """The corners of each square. A block at an edge of the board runs on beyond it."""
    for west, south, east, north in blocks:
        columns = range(west or -2, length + 2 if east >= length - 1 else east + 1)
        rows = range(south or -2, width + 2 if north >= width - 1 else north + 1)
        yield from (corners(Point(x, y)) for x, y in product(columns, rows))


def _sight(state: State) -> Region:
    """All that any escort can see, as one area."""
    reach = seeing.range_of_sight(None, state)
    escorts = (escort.at for escort in state.warships(ALLIES))
    limits = [(x - reach, y - reach, x + reach, y + reach) for x, y in escorts]
    seen = [_block(state, each, "sight").rings[0][::2] for each in limits]
    xs, ys = (sorted({corner[axis] for pair in seen for corner in pair}) for axis in (0, 1))
    cells = (
        rectangle(Point(west, south), Point(east, north))
        for (west, east), (south, north) in product(pairwise(xs), pairwise(ys))
        if any(low.x <= west < high.x and low.y <= south < high.y for low, high in seen)
    )
    return Region(outlines(cells), "sight")


def _units(state: State) -> Iterator[Shape]:
    if state.turn.step not in (Phase.SET_UP, Phase.OVER):
        yield _sight(state)
    if state.turn.active:
        vessel = state[state.turn.active.vessel]
        for diagonal in range(vessel.heading + 45, vessel.heading + 360, 90):
            yield Line((centre(vessel.at), centre(step(vessel.at, diagonal, 3))), "arc")
    shown = [vessel for vessel in state.vessels if not vessel.gone]
    for vessel in shown:
        if vessel.wake and vessel.speed:
            yield Line(tuple(map(centre, (*vessel.wake, vessel.at))), "wake")
    yield from (Line((centre(start), centre(end)), "gunfire") for start, end in state.turn.shots)
    for torpedo in state.torpedoes:
        start = torpedo.origin if torpedo.fresh else torpedo.at
        *_, end = torpedo.origin, *torpedoes.track(torpedo, state)
        yield Line((centre(start), centre(end)), "torpedo")
    for card in state.cards:
        name, condition = card.map_name, condition_of(hidden=card.blank)
        yield Unit(centre(card.at), 92, "card", 1, name, condition=condition, figure=card.letter)
    yield from (_unit(vessel, state) for vessel in sorted(shown, key=lambda vessel: vessel.afloat))
    for hidden in state.hidden:
        unit = _unit(seeing.uncovered(hidden, state), state)
        below = unit.at.moved(180, 36)  # So that the letter of her card still shows.
        yield unit.but(at=below, condition="hidden", label=f"{hidden.vessel} ({hidden.card})")


def _unit(vessel: Vessel, state: State) -> Unit:
    kind = state.class_of(vessel)
    silhouettes: dict[Silhouette, object] = {
        "tanker": kind.cargo and silhouette_of(vessel.type) == "tanker",
        "merchant": kind.cargo,
        "submarine": kind.submarine,
        "aircraft": kind.aircraft,
        "torpedo-boat": kind.fast,
        "warship": True,
    }
    label = "" if kind.cargo and vessel.harm is Harm.SOUND else vessel.name
    return Unit(
        centre(vessel.at),
        90 if kind.fast else 115 if kind.cargo else 130,
        next(name for name, applies in silhouettes.items() if applies),
        SIDES.index(vessel.side),
        vessel.name,
        label,
        vessel.heading,
        condition_of(
            lost=not vessel.afloat,
            hidden=vessel.markers,
            burning=vessel.harm is Harm.WRECKED,
            damaged=vessel.harm is Harm.DAMAGED,
        ),
        health=_HEALTH[vessel.harm],
    )
