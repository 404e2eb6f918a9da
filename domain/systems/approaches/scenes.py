"""The board, as one side knows it."""

from collections.abc import Iterator

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import step
from decklog.domain.scene import (
    Condition,
    Line,
    Region,
    RegionStyle,
    Scene,
    Shape,
    Silhouette,
    Spot,
    Text,
    Unit,
    grid,
    rectangle,
)
from decklog.domain.systems.approaches import seeing, torpedoes
from decklog.domain.systems.approaches.scenario import ALLIES, SIDES
from decklog.domain.systems.approaches.state import Harm, State, Step, Vessel

CELL = 100
_MARGIN = 100
KEY = (
    "Lettered circles are sea cards, grey once they have shown nothing. Green is the escorts' "
    "spotting range, and its lines are the active vessel's arcs. Dashed vessels are hidden or "
    "submerged, and dashed lines are torpedoes. "
    "An orange spot marks a Wrecked ship. Dark blocks are smoke."
)


def scene(view: State) -> Scene:
    size = (side * CELL + _MARGIN for side in (view.scenario.length, view.scenario.width))
    return Scene(next(size), next(size), tuple(_board(view)), tuple(_units(view)), key=KEY)


def square_at(point: Point) -> Point:
    return Point(*((each - _MARGIN) // CELL for each in point))


def _centre(at: Point) -> Point:
    return Point(_MARGIN + at.x * CELL + CELL // 2, _MARGIN + at.y * CELL + CELL // 2)


def block(state: State, limits: tuple[int, ...], style: RegionStyle) -> Region:
    west, south = (_MARGIN + CELL * max(limit, 0) for limit in limits[:2])
    sides = zip(limits[2:], (state.scenario.length, state.scenario.width), strict=True)
    east, north = (_MARGIN + CELL * min(limit + 1, side) for limit, side in sides)
    return Region((rectangle(Point(west, south), Point(east, north)),), style)


def _board(state: State) -> Iterator[Shape]:
    length, width = state.scenario.length, state.scenario.width
    right, top = _MARGIN + length * CELL, _MARGIN + width * CELL
    yield from grid(Point(_MARGIN, _MARGIN), Point(right, top), CELL)
    yield from (Text(_centre(Point(x, -1)), str(x)) for x in range(0, length, 3))
    yield from (Text(_centre(Point(-1, y)), str(y)) for y in range(0, width, 3))
    yield from (block(state, limits, "land") for limits in state.scenario.land)
    yield from (block(state, limits, "smoke") for limits in state.scenario.smoke)


def _units(state: State) -> Iterator[Shape]:
    reach = seeing.range_of_sight(None, state)
    for x, y in (
        v.at for v in state.warships(ALLIES) if state.turn.step not in (Step.SET_UP, Step.OVER)
    ):
        yield block(state, (x - reach, y - reach, x + reach, y + reach), "sight")
    if state.turn.active:
        vessel = state[state.turn.active.vessel]
        for diagonal in range(vessel.heading + 45, vessel.heading + 360, 90):
            yield Line((_centre(vessel.at), _centre(step(vessel.at, diagonal, 3))), "arc")
    shown = [vessel for vessel in state.vessels if not vessel.gone]
    yield from (
        Line(tuple(map(_centre, (*v.wake, v.at))), "wake") for v in shown if v.wake and v.speed
    )
    yield from (Line((_centre(start), _centre(end)), "gunfire") for start, end in state.turn.shots)
    for torpedo in state.torpedoes:
        ahead = [torpedo.origin, *torpedoes.track(torpedo, state)]
        yield Line(
            (_centre(torpedo.origin if torpedo.fresh else torpedo.at), _centre(ahead[-1])),
            "torpedo",
        )
    for card in state.cards:
        yield Spot(_centre(card.at), 44, "blank" if card.blank else "place", card.letter)
    yield from (_unit(vessel, state) for vessel in sorted(shown, key=lambda vessel: vessel.afloat))
    for hidden in state.hidden:
        yield _unit(seeing.uncovered(hidden, state), state).but(
            condition="hidden", label=f"{hidden.vessel} ({hidden.card})"
        )


def _unit(vessel: Vessel, state: State) -> Unit:
    kind = state.class_of(vessel)
    silhouettes: dict[Silhouette, object] = {
        "merchant": kind.cargo,
        "submarine": kind.submarine,
        "aircraft": kind.aircraft,
        "warship": True,
    }
    conditions: dict[Condition, object] = {
        "lost": not vessel.afloat,
        "hidden": vessel.markers,
        "burning": vessel.harm is Harm.WRECKED,
        "damaged": vessel.harm is Harm.DAMAGED,
        "sound": True,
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
        next(name for name, applies in conditions.items() if applies),
    )
