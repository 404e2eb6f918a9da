"""The campaign map."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from decklog.domain.boards.land import MILE
from decklog.domain.boards.open_table import Point
from decklog.domain.scene import (
    Pin,
    PinMark,
    Region,
    Scene,
    Shape,
    Text,
)
from decklog.domain.systems.war import ground
from decklog.domain.systems.war.board import Board, board_of, route_line
from decklog.domain.systems.war.display.counters import counters
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.records import Force, Holding
from decklog.domain.systems.war.scenario import DEPOT, FORTRESS, PORT, SEA, Place
from decklog.domain.words import counted

KEY = (
    "A counter shows a force's strength and its main arm, a bar its losses, and an arrow its "
    "march. A pale counter is only a report, and a figure in brackets is a dummy's. Crossed swords "
    "are a battle. A star is a fortress, which is ringed while it is besieged. A black square is a "
    "depot, and an anchor a port. Land has the colour of its owner, as far as is known."
)
_RULER_MILES = (5_000, 2_000, 1_000, 500, 200, 100, 50, 20, 10, 5, 2, 1)
_MOST_PLACES_AT_A_GLANCE = 150


def scene(view: State, *extra: Shape) -> Scene:
    board = board_of(view.scenario)
    miles = next((n for n in _RULER_MILES if 6 * n * MILE < board.size.x), 1)
    ruler = miles * MILE, counted(miles, "mile")
    battles = tuple(board.point(battle.where) for battle in view.knowledge.battles.values())
    still = (*board.ground, *_territories(view, board), *board.ways, *_country_names(view, board))
    holdings = (view.common.holdings | view.knowledge.holdings).values()
    works = tuple(each for each in holdings if each.built or each.besieger)
    moving = (
        *(route_line(view, force) for force in view.forces() if force.route),
        *extra,
        *(Pin(at, "", important=True, mark="battle") for at in battles),
        *_places(board, works, battles),
        *counters(view, board, battles),
    )
    return Scene(*board.size, still, moving, None, KEY, ruler=ruler)


def _territories(view: State, board: Board) -> Iterator[Region]:
    """Each side's land is washed in its colour, and washed again along the frontier."""
    owners = view.owners()
    for colour, side in enumerate(view.scenario.sides):
        if places := tuple(place for place, owner in owners.items() if owner == side):
            yield from (
                Region(rings, "territory", colour) for rings in board.territory(places) if rings
            )


def _country_names(view: State, board: Board) -> Iterator[Text]:
    """Each is written across the land that the side began with, if there is room."""
    places = view.scenario.places
    for side in view.scenario.sides if len(places) <= _MOST_PLACES_AT_A_GLANCE else ():
        own = tuple(place.name for place in places if place.owner == side)
        if own[2:] and (at := _room_for_a_name(board, own)):
            yield Text(at, view.title(side).upper(), country=True)


@lru_cache(maxsize=8)
def _room_for_a_name(board: Board, places: tuple[str, ...]) -> Point | None:
    return ground.open_spot(board.territory(places)[0], board.points.values(), board.spacing)


@lru_cache(maxsize=16)  # Few orders change a place.
def _places(
    board: Board, works: tuple[Holding, ...], battles: tuple[Point, ...]
) -> list[Pin | Text]:
    """The places, given the holdings of those that have been built on or are besieged."""
    changed, shapes = {each.place: each for each in works}, list[Pin | Text]()
    for place in board.places.values():
        at, holding = board.points[place.name], changed.get(place.name) or Holding(place.name)
        if place.name != place.cell or {FORTRESS, PORT, DEPOT} & {*place.tags, *holding.built}:
            pin = _pin(place, holding, at)
            shapes += [pin.but(mark="battle", badges=(), important=True) if at in battles else pin]
        if place.cell and board.size.x < 25 * board.spacing:
            shapes.append(Text(Point(at.x, at.y + board.spacing * 2 // 5), place.cell, faint=True))
    return shapes


def _pin(place: Place, holding: Holding, at: Point) -> Pin:
    tags = place.tags + holding.built
    mark: PinMark = "fortress" if FORTRESS in tags else "sea" if SEA in tags else "town"
    has: dict[PinMark, object] = {
        "depot": DEPOT in tags,
        "port": PORT in tags,
        "siege": holding.besieger,
    }
    badges = tuple(badge for badge in has if has[badge])
    name = "" if place.name == place.cell else place.name
    return Pin(at, name, FORTRESS in tags or bool(badges), mark, badges)


def within(view: State, force: Force, hours: int) -> dict[str, int]:
    """The hours to each place that the force could get to in that time."""
    where, ways = force.where, view.ways(force)
    whole = crossing.hours if where.toward and (crossing := ways.crossing(*where.places)) else 0
    starts = {where.toward or where.at: 1 - where.share, where.at: where.share}
    found: dict[str, int] = {}
    for start, share in starts.items():
        first = -(-share.numerator * whole // share.denominator)
        reached = (
            ways.hours_from([start], view.barred_to(force.side), hours - first)
            if first <= hours
            else {}
        )
        found |= {
            place: first + h
            for place, h in reached.items()
            if first + h < found.get(place, hours + 1)
        }
    return found


def rings_round(view: State, places: Iterable[str]) -> Iterator[Region]:
    board = board_of(view.scenario)
    for at in map(board.points.__getitem__, places):
        yield Region((tuple(at.moved(b, board.size.x // 60) for b in range(0, 360, 20)),), "reach")
