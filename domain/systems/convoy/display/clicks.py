"""Where the squares and the stations are on the chart, and which of them a click means."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import TypeVar

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import Region, Spot, Unit, around
from decklog.domain.systems.convoy.display.map import scene
from decklog.domain.systems.convoy.model import State
from decklog.domain.systems.convoy.rules import formation
from decklog.domain.systems.convoy.rules.voyage import PORT
from decklog.domain.systems.convoy.scenario import ALLIES

_MARGIN = 26
"""How far inside the order of sailing a station is kept, when there is no room to draw it true."""
_USUAL_PITCH = 70
"""How far apart rows or columns are taken to be drawn, when all the ships are in one."""

K = TypeVar("K")


def nearest(places: Mapping[K, Point], at: Point, within: int) -> K | None:
    near = (name for name, place in places.items() if at.range_to(place) <= within)
    return min(near, key=lambda name: at.range_to(places[name]), default=None)


def squares(view: State) -> dict[str, Spot]:
    """Each square as the chart draws it, and the port at the far end."""
    spots = [shape for shape in scene(view).board if isinstance(shape, Spot)]
    numbered = (spot for spot in spots if spot.style == "place")
    ports = [spot for spot in spots if spot.style == "port"]
    return dict(zip(view.scenario.numbers(), numbered, strict=True)) | {PORT: ports[-1]}


def stations(view: State) -> dict[str, Point]:
    """Each post, and each station in the convoy's present block, whether or not it is taken."""
    chart, ships, house = scene(view), view.units_of(ALLIES), view.scenario.house
    drawn = {shape.name: shape.at for shape in chart.units if isinstance(shape, Unit)}
    columns, rows = formation.extent(ship.station for ship in ships)
    yards = formation.layout((f"{c}{r}" for c, r in product(columns, rows)), house)

    def along(axis: int) -> Callable[[int], int]:
        """Turns yards into the chart's units, by where the outermost ships are drawn."""
        known = sorted((yards[ship.station][axis], drawn[ship.name][axis]) for ship in ships)
        (first, start), (last, end) = known[0], known[-1]
        span, room = (last - first, end - start) if last > first else (house.spacing, _USUAL_PITCH)
        least, most = (corner[axis] for corner in _sheet(view))
        return lambda n: min(
            max(start + (n - first) * room // span, least + _MARGIN), most - _MARGIN
        )

    across, up = along(0), along(1)
    places = {station: Point(across(x), up(y)) for station, (x, y) in yards.items()}
    return places | {ship.station: drawn[ship.name] for ship in ships}


def station_at(view: State, at: Point) -> str | None:
    """The nearest station, if the click is on the order of sailing."""
    top = _sheet(view)[1]
    return nearest(stations(view), at, top.x) if at.y <= top.y else None


def free_stations(view: State) -> list[Spot]:
    taken = {ship.station for ship in view.units_of(ALLIES)}
    return [Spot(at, 12, "choice") for name, at in stations(view).items() if name not in taken]


def _sheet(view: State) -> tuple[Point, Point]:
    """The corners of the paper on which the order of sailing is drawn."""
    regions = (shape for shape in scene(view).board if isinstance(shape, Region))
    corners = around(next(each for each in regions if each.style == "paper").rings[0])
    assert corners
    return corners
