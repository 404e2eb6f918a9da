"""The campaign map."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from decklog.domain.boards.land import MILE
from decklog.domain.boards.marching import Route
from decklog.domain.boards.open_table import Point
from decklog.domain.frozen import remembering_last
from decklog.domain.kit.drawing import silhouette_of
from decklog.domain.scene import Line, Picture, Pin, Region, Scene, Shape, Unit, around, rectangle
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.model import Force, State
from decklog.domain.systems.invasion.scenario import INVADER, SIDES, InvasionScenario, Measure

KEY = (
    "The invader is blue and the defender red. Each counter shows its men. Towers are garrisons, "
    "the rest are columns, and dashed lines are their routes. An orange edge is a contact."
)
_COUNTER = (6 * MILE, 3 * MILE)
"""The ground that a counter covers, on a map that is closed in on the action."""
_RULER = (25 * MILE, "25 miles")


def scene(view: State) -> Scene:
    units: list[Shape] = [route_line(force) for force in view.forces if force.route]
    units += _pins(view.scenario)
    units += _counters(view.forces)
    capital = view.capital.at
    near = [force.position.at for force in view.in_the_war(INVADER)]
    if not near:
        near = [view.at(beach).at for beach in view.scenario.beaches]
        near += [garrison.position.at for garrison in view.at_home()]
    near += [force.position.at for force in view.forces if force.engaged]
    focus = around([*near, capital, capital.moved(0, 25 * MILE)])
    land, board = view.land, _board(view.scenario)
    return Scene(land.width, land.height, board, tuple(units), focus, KEY, large=True, ruler=_RULER)


def route_line(force: Force) -> Line:
    points = (force.position.at, *(step.to for step in force.route))
    return Line(points, "march", SIDES.index(force.side))


@remembering_last
def _board(scenario: InvasionScenario) -> tuple[Shape, ...]:
    land = scenario.map
    corner = Point(land.width, land.height)
    roads = (leg for leg in land.legs if leg.road)
    lines = (Line((land.places[leg.start].at, land.places[leg.end].at), "road") for leg in roads)
    if land.picture:
        return Picture(land.picture, corner), *lines
    shore = land.shore or ((rectangle(Point(0, 0), corner),),)
    return *(Region(rings, "land") for rings in shore), *lines


def _pins(scenario: InvasionScenario) -> Iterator[Pin]:
    """The towns. They are drawn with the units, so that the two sets of names do not overlap."""
    important = {scenario.capital, *(garrison.town for garrison in scenario.garrisons)}
    for place in scenario.map.places:
        if place.name:
            label = place.name.upper() if place.name == scenario.capital else place.name
            yield Pin(place.at, label, place.name in important)


def _counters(forces: Iterable[Force]) -> list[Unit]:
    """A counter that would cover another hangs below it. The lowest are drawn first."""
    (wide, high), counters = _COUNTER, list[Unit]()
    taken: list[Point] = []
    for force in sorted(forces, key=lambda force: (not force.garrison, -force.position.at.y)):
        (x, y), below = force.position.at, 0
        near = [at.y for at in taken if abs(at.x - x) < wide]
        while any(abs(y - below * high - other) < 0.8 * high for other in near):
            below += 1
        taken.append(Point(x, y - below * high))
        counters.append(_unit(force).but(stacked=below))
    return sorted(counters, key=lambda unit: -unit.stacked)


def _unit(force: Force) -> Unit:
    most = max(force.troops, key=force.troops.__getitem__, default="")
    sign = "garrison" if force.garrison else silhouette_of(most) or "foot"
    label, men = "" if force.garrison else force.name, f"{t.men(force.troops):,}"
    unit = Unit(force.position.at, 0, sign, SIDES.index(force.side), force.name, label, figure=men)
    return unit.but(condition="burning") if force.engaged else unit


def within_reach(
    state: State, force: Force, routes: dict[int, Route], progress: int
) -> Iterator[Region]:
    """A rough outline, for the eye: what can be crossed from each place with the time left."""
    import shapely

    land, start = state.land, force.position.at
    spots = [(start, 0), *((land.places[n].at, route.progress) for n, route in routes.items())]
    share = 1 if state.scenario.measure is Measure.AIRLINE else 0.5 if force.forced else 0.6
    area = shapely.union_all(
        [shapely.Point(at).buffer(max((progress - used) * share, MILE)) for at, used in spots]
    )
    paths = ([start, *(step.to for step in route.steps)] for route in routes.values())
    marched = {pair for path in paths for pair in pairwise(path)}
    area |= shapely.MultiLineString(sorted(marched)).buffer(MILE)
    area &= state.marches.ground if land.shore else shapely.box(0, 0, land.width, land.height)
    reached = shapely.MultiPoint([at for at, _ in spots])
    for part in shapely.get_parts(area.simplify(MILE / 10)):
        if part.geom_type == "Polygon" and part.intersects(reached):
            rings = (part.exterior, *part.interiors)
            yield Region(
                tuple(tuple(Point(round(x), round(y)) for x, y in r.coords) for r in rings), "reach"
            )
