"""The board as one side knows it."""

from collections.abc import Iterator

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import step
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
from decklog.domain.systems.approaches.model import Harm, Phase, State, Vessel
from decklog.domain.systems.approaches.rules import (
    seeing,
    torpedoes,
)
from decklog.domain.systems.approaches.scenario import ALLIES, SIDES

CELL = 100
MARGIN = 100
KEY = (
    "The lettered cards are sea cards, grey once they have shown nothing. Green is the escorts' "
    "spotting range, and its lines are the active vessel's arcs. Dashed vessels are hidden or "
    "submerged, and dashed lines are torpedoes. "
    "An orange spot marks a Wrecked ship. Dark blocks are smoke."
)


def scene(view: State) -> Scene:
    width, height = (side * CELL + MARGIN for side in (view.scenario.length, view.scenario.width))
    board, units = tuple(_board(view)), tuple(_units(view))
    return Scene(width, height, board, units, key=KEY, ruler=(5 * CELL, "5 squares"))


def _centre(at: Point) -> Point:
    return Point(MARGIN + at.x * CELL + CELL // 2, MARGIN + at.y * CELL + CELL // 2)


def block(state: State, limits: tuple[int, ...], style: RegionStyle) -> Region:
    west, south = (MARGIN + CELL * max(limit, 0) for limit in limits[:2])
    sides = zip(limits[2:], (state.scenario.length, state.scenario.width), strict=True)
    east, north = (MARGIN + CELL * min(limit + 1, side) for limit, side in sides)
    return Region((rectangle(Point(west, south), Point(east, north)),), style)


def _board(state: State) -> Iterator[Shape]:
    length, width = state.scenario.length, state.scenario.width
    right, top = MARGIN + length * CELL, MARGIN + width * CELL
    yield from grid(Point(MARGIN, MARGIN), Point(right, top), CELL)
    yield from (Text(_centre(Point(x, -1)), str(x)) for x in range(0, length, 3))
    yield from (Text(_centre(Point(-1, y)), str(y)) for y in range(0, width, 3))
    yield from (block(state, limits, "land") for limits in state.scenario.land)
    yield from (block(state, limits, "smoke") for limits in state.scenario.smoke)


def _units(state: State) -> Iterator[Shape]:
    reach = seeing.range_of_sight(None, state)
    if state.turn.step not in (Phase.SET_UP, Phase.OVER):
        for x, y in (escort.at for escort in state.warships(ALLIES)):
            yield block(state, (x - reach, y - reach, x + reach, y + reach), "sight")
    if state.turn.active:
        vessel = state[state.turn.active.vessel]
        for diagonal in range(vessel.heading + 45, vessel.heading + 360, 90):
            yield Line((_centre(vessel.at), _centre(step(vessel.at, diagonal, 3))), "arc")
    shown = [vessel for vessel in state.vessels if not vessel.gone]
    for vessel in shown:
        if vessel.wake and vessel.speed:
            yield Line(tuple(map(_centre, (*vessel.wake, vessel.at))), "wake")
    yield from (Line((_centre(start), _centre(end)), "gunfire") for start, end in state.turn.shots)
    for torpedo in state.torpedoes:
        start = torpedo.origin if torpedo.fresh else torpedo.at
        *_, end = torpedo.origin, *torpedoes.track(torpedo, state)
        yield Line((_centre(start), _centre(end)), "torpedo")
    for card in state.cards:
        name, condition = f"Card {card.letter}", condition_of(lost=card.blank)
        yield Unit(_centre(card.at), 92, "card", 1, name, condition=condition, figure=card.letter)
    yield from (_unit(vessel, state) for vessel in sorted(shown, key=lambda vessel: vessel.afloat))
    for hidden in state.hidden:
        unit = _unit(seeing.uncovered(hidden, state), state)
        yield unit.but(condition="hidden", label=f"{hidden.vessel} ({hidden.card})")


def _unit(vessel: Vessel, state: State) -> Unit:
    kind = state.class_of(vessel)
    silhouettes: dict[Silhouette, object] = {
        "merchant": kind.cargo,
        "submarine": kind.submarine,
        "aircraft": kind.aircraft,
        "warship": True,
    }
    label = "" if kind.cargo and vessel.harm is Harm.SOUND else vessel.name
    return Unit(
        _centre(vessel.at),
        75 if kind.fast else 95 if kind.cargo else 120,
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
    )
