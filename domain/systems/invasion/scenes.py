"""The campaign map."""

from collections.abc import Iterator

from decklog.domain.boards.land import MILE
from decklog.domain.boards.open_table import Point
from decklog.domain.frozen import remembering_last
from decklog.domain.scene import Line, Picture, Pin, Region, Scene, Shape, Unit, around, rectangle
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.scenario import INVADER, SIDES, InvasionScenario
from decklog.domain.systems.invasion.state import Force, State

KEY = (
    "The invader is blue and the defender red. Castles are garrisons, arrows are columns, and "
    "dashed lines are their routes. An orange spot is a contact."
)


def scene(view: State) -> Scene:
    units: list[Shape] = [route_line(force) for force in view.forces if force.route]
    units += _pins(view.scenario)
    units += map(_unit, sorted(view.forces, key=lambda force: not force.garrison))
    capital = view.at(view.scenario.capital).at
    near = [force.position.at for force in view.of(INVADER) if not force.garrison]
    near = near or [view.at(beach).at for beach in view.scenario.beaches]
    near += [
        capital,
        capital.moved(0, 25 * MILE),
        *(f.position.at for f in view.forces if f.engaged),
    ]
    land = view.land
    board = _board(view.scenario)
    return Scene(land.width, land.height, board, tuple(units), around(near), KEY, large=True)


def route_line(force: Force) -> Line:
    points = (force.position.at, *(step.to for step in force.route))
    return Line(points, "march", SIDES.index(force.side))


@remembering_last
def _board(scenario: InvasionScenario) -> tuple[Shape, ...]:
    return tuple(_features(scenario))


def _features(scenario: InvasionScenario) -> Iterator[Shape]:
    land = scenario.map
    corner = Point(land.width, land.height)
    if land.picture:
        yield Picture(land.picture, corner)
    else:
        shore = land.shore or ((rectangle(Point(0, 0), corner),),)
        yield from (Region(rings, "land") for rings in shore)
    for leg in land.legs:
        if leg.road:
            yield Line((land.places[leg.start].at, land.places[leg.end].at), "road")


def _pins(scenario: InvasionScenario) -> Iterator[Pin]:
    """They go with the units, so that their names keep clear of the units' own."""
    important = {scenario.capital, *(garrison.town for garrison in scenario.garrisons)}
    for place in scenario.map.places:
        if place.name:
            label = place.name.upper() if place.name == scenario.capital else place.name
            yield Pin(place.at, label, place.name in important)


def _unit(force: Force) -> Unit:
    men = f"{t.men(force.troops):,}"
    unit = Unit(force.position.at, 0, "garrison", SIDES.index(force.side), force.name, men)
    if not force.garrison:
        heading = force.position.at.bearing_to(force.route[0].to) if force.route else 0
        unit = unit.but(silhouette="column", label=f"{force.name} ({men})", heading=heading)
    return unit.but(condition="burning") if force.engaged else unit
