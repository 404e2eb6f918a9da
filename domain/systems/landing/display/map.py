"""The table, with its water, its objective and its units."""

from decklog.domain import scene as s
from decklog.domain.boards.open_table import Point
from decklog.domain.systems.landing.model import INCH, SHIP_LENGTH, State, Unit
from decklog.domain.words import side_title

_FOOT = 12 * INCH


def scene(view: State) -> s.Scene:
    (width, depth), objective = view.area, view.scenario.objective
    ring = tuple(view.goal.moved(bearing, objective.radius * INCH) for bearing in range(0, 360, 10))
    board: tuple[s.Shape, ...] = (
        s.Region(
            (s.rectangle(Point(-_FOOT, -_FOOT), Point(width + _FOOT, depth + _FOOT)),), "land"
        ),
        s.Region((view.water.corners,), "water"),
        *(s.Line((Point(x, 0), Point(x, depth)), "grid") for x in range(_FOOT, width, _FOOT)),
        *(s.Line((Point(0, y), Point(width, y)), "grid") for y in range(_FOOT, depth, _FOOT)),
        s.Region((ring,), "objective"),
        s.Text(view.goal.moved(0, (objective.radius + 2) * INCH), objective.name),
    )
    units: tuple[s.Shape, ...] = (
        *(s.Line(shot, "gunfire") for shot in view.shots),
        *(_shape(u, view) for u in view.units),
    )
    focus = s.around([*ring, *(unit.at for unit in view.units if unit.men)])
    first, second = view.scenario.sides
    key = f"Each square is a foot. Blue is {side_title(first)}, and red {side_title(second)}. "
    key += "The figures are men. "
    key += f"The wind is from {view.scenario.wind_from:03}°."
    return s.Scene(
        width,
        depth,
        board,
        units,
        focus,
        key,
        ruler=(_FOOT, "1 foot"),
        wind=view.scenario.wind_from,
    )


def _shape(unit: Unit, state: State) -> s.Unit:
    side = state.scenario.sides.index(unit.side)
    label, men = (unit.name, str(unit.men)) if unit.men else ("", "")
    if not unit.ship:
        at_first = next((u.men for u in state.scenario.units if u.name == unit.name), unit.men)
        sign: s.Silhouette = "battery" if unit.cannon else "foot"
        left = s.percentage(unit.men, at_first)
        return s.Unit(unit.at, 3 * INCH, sign, side, unit.name, label, figure=men, health=left)
    hurt = s.condition_of(lost=unit.sunk, damaged=unit.holes or not unit.men)
    most = state.scenario.house.holes_to_sink
    ship = s.Unit(unit.at, SHIP_LENGTH, "sailing-ship", side, unit.name, label, unit.heading, hurt)
    return ship.but(figure=men, health=s.percentage(most - unit.holes, most))
