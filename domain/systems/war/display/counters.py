"""The counters for forces and reports, and where they are put so that they cover nothing."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from decklog.domain.boards.open_table import Point
from decklog.domain.kit.drawing import silhouette_of
from decklog.domain.scene import Silhouette, Unit, condition_of, percentage
from decklog.domain.systems.war.board import Board
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.records import Force, Report, Whereabouts
from decklog.domain.systems.war.scenario import SEA
from decklog.domain.words import counted

_TROOPS = ("horse", "guns", "battery")
_STEAM = 150
"""A ship of no known class that makes so many miles a day is drawn as a steamer."""
_WIDE, _HIGH = 51, 23
"""The room that a counter needs, in pixels of a map that is 800 wide."""
_SHIFTS = sorted(
    ((x, y) for x in (0, 37, -37, 52, -52) for y in range(-69, 70, 23)),
    key=lambda shift: 0.6 * abs(shift[0]) + abs(shift[1]) + 6 * (shift[1] > 0) + 3 * (shift[0] < 0),
)
"""Where it is tried, in pixels east and north. The nearest come first. North is for names."""


def counters(view: State, board: Board, battles: tuple[Point, ...]) -> Iterator[Unit]:
    """A force on the march stands on its road, and one at a place stands beside it."""
    known, aboard = list[Force | Report](), Counter[tuple[str, str]]()
    for each in view.everything_known():
        if isinstance(each, Force) and each.aboard:
            aboard[each.side, each.aboard] += each.strength
        else:
            known.append(each)
    engaged = {(p.side, p.force) for b in view.knowledge.battles.values() for p in b.parties}
    spots = _spots(board, tuple(each.where for each in known), battles)
    for each, at in zip(known, spots, strict=True):
        key = each.side, each.name
        unit = _force(view, each, aboard[key]) if isinstance(each, Force) else _report(view, each)
        if key in engaged and unit.condition == "sound":
            unit = unit.but(condition="burning")
        yield unit.but(at=at)


@lru_cache(maxsize=16)  # Most orders move nothing until the turn ends.
def _spots(
    board: Board, wheres: tuple[Whereabouts, ...], battles: tuple[Point, ...]
) -> list[Point]:
    """The first clear spot for each counter. With none, it stands on its place."""
    room, spots = _Room(board), []
    for at in battles:
        room.take(at, 30, 30)
    for where in wheres:
        near = board.point(where)
        tried = (_beside(board, near, shift) for shift in _SHIFTS)
        spots.append(next((at for at in tried if at and room.is_clear(at)), near))
        room.take(spots[-1], _WIDE, _HIGH)
    return spots


@lru_cache(maxsize=32_768)
def _beside(board: Board, near: Point, shift: tuple[int, int]) -> Point | None:
    """The spot that is so far from a point, if it is on the map and clear of the places."""
    room = _room_of_places(board)
    at = Point(round(near.x + shift[0] * room.pixel), round(near.y + shift[1] * room.pixel))
    across, up = (room.pixel * (each / 2 + 6) for each in (_WIDE, _HIGH))
    is_on = across < at.x < board.size.x - across and up < at.y < board.size.y - up
    return at if is_on and room.is_clear(at) else None


@lru_cache(maxsize=4)
def _room_of_places(board: Board) -> "_Room":
    room = _Room(board)
    for name, at in board.points.items():
        if board.places[name].cell != name:
            room.take(at, 20, 18)
            room.take(at, 40, 10, north=14)
    return room


class _Room:
    """What is taken, filed by squares so that only what is near need be looked at."""

    def __init__(self, board: Board) -> None:
        self.pixel = max(min(board.size.x / 800, board.spacing / 50), 0.1)
        self._taken: dict[tuple[int, int], list[tuple[float, float, int, int]]] = {}

    def take(self, at: Point, wide: int, high: int, north: int = 0) -> None:
        x, y = at.x / self.pixel, at.y / self.pixel + north
        column, row = int(x // _WIDE), int(y // _WIDE)
        for square in product(range(column - 1, column + 2), range(row - 1, row + 2)):
            self._taken.setdefault(square, []).append((x, y, wide, high))

    def is_clear(self, at: Point) -> bool:
        x, y = at.x / self.pixel, at.y / self.pixel
        return not any(  # The 1 allows for the rounding of points.
            2 * abs(x - u) + 1 < _WIDE + wide and 2 * abs(y - v) + 1 < _HIGH + high
            for u, v, wide, high in self._taken.get((int(x // _WIDE), int(y // _WIDE)), ())
        )


def _is_afloat(view: State, force: Force) -> bool:
    types = [view.scenario.unit_types[name] for name in force.types]
    has_a_ship = any(each.ship for each in types) or any(unit.ship for unit in force.units)
    return has_a_ship or (bool(types) and view.rates(force).keys() == {SEA})


def _figure(strength: int) -> str:
    """The strength in a few characters, such as `850`, `8.6k` or `14k`."""
    for unit, letter in (10**6, "m"), (10**3, "k"):
        if strength >= unit:
            places = 1 if strength < 9.95 * unit else 0
            return f"{strength / unit:.{places}f}".removesuffix(".0") + letter
    return str(strength)


def _sign(view: State, force: Force) -> Silhouette:
    """The sign for the type that has the most of the force's strength, going by its name."""
    strengths = dict.fromkeys(force.types, 0)
    for unit in force.units:
        strengths[unit.type] += unit.strength
    main = max(strengths, key=strengths.__getitem__, default="")
    named = silhouette_of(main)
    if not _is_afloat(view, force):
        return named if named in (*_TROOPS, "aircraft") else "foot"
    if named and named not in _TROOPS:
        return named
    is_slow = max(view.scenario.unit_types[main].miles_a_day.values(), default=0) < _STEAM
    return "sailing-ship" if is_slow else "warship"


def _force(view: State, force: Force, aboard: int) -> Unit:
    label = force.name if force.units else f"{force.name} (dummy)"
    if aboard:
        label += f", {aboard:,} aboard"
    return Unit(
        Point(0, 0),
        0,
        "garrison" if view.is_inside(force) and not _is_afloat(view, force) else _sign(view, force),
        view.scenario.sides.index(force.side),
        force.name,
        label,
        figure=_figure(force.strength) if force.units else f"({_figure(force.looks_like)})",
        health=percentage(force.strength, sum(unit.full for unit in force.units)),
    )


def _report(view: State, report: Report) -> Unit:
    is_exact, days = view.is_current(report), view.now.day - report.hour // 24
    age = f"{counted(days, 'day')} ago" if days > 0 else ""
    sign: Silhouette = "counter"
    if report.units:
        sign = _sign(view, Force("", "", 0, report.where, report.units))
    return Unit(
        Point(0, 0),
        0,
        sign,
        view.scenario.sides.index(report.side),
        f"{report.side} {report.name}",
        ", ".join(filter(None, (report.name if report.named else "", age))),
        condition=condition_of(hidden=not is_exact),
        figure=_figure(report.size) + ("" if is_exact else "?"),
    )
