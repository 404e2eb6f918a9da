"""Questions for the map: the fastest route, how far a column can get, and where two would meet."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec import field

from decklog.domain.boards.land import MILE, miles
from decklog.domain.boards.marching import Route
from decklog.domain.boards.open_table import Point
from decklog.domain.chance.sources import Script
from decklog.domain.chance.table import Table
from decklog.domain.frozen import Frozen
from decklog.domain.scene import Line, Region, Scene, around
from decklog.domain.system import Enquiry, Finding, Name
from decklog.domain.systems.invasion import columns, legality, marching, scenes
from decklog.domain.systems.invasion.evolve import apply
from decklog.domain.systems.invasion.pace import Gait
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES, Days, Measure
from decklog.domain.systems.invasion.state import Force, State
from decklog.domain.words import counted, find_name, listed, match_name, spoken

ITS_OWN = "its own"


class Setting(Frozen, kw_only=True):
    """`from` is a column or a town. A town has its garrison, or else heavy infantry."""

    start: Name = field(name="from")
    troops: str = ITS_OWN
    measure: Measure | None = None
    forced: bool = False


class Way(Setting, kw_only=True):
    to: Name
    via: tuple[Name, ...] = ()


class Reach(Setting, kw_only=True):
    days: Days = 3


class Pair(Frozen):
    """Two forces. Each keeps to its route, unless it is given a town to make for."""

    invader: Name
    defender: Name
    invader_to: str = ""
    defender_to: str = ""


def route(state: State, given: Way) -> Finding:
    state, force = _walker(state, given)
    stops = [legality.town(name, state) for name in (*given.via, given.to)]
    found = columns.route_for(force, stops, state)
    days, across = columns.days_for(force, found, state), _across(found)
    via = columns.by_way_of(force.but(route=found.steps), state)
    data = {"miles": found.length / MILE, "days": days, "via": via, "across_country": across / MILE}
    lines = [
        f"{force.name} to {stops[-1]}{' by ' + listed(via) if via else ''}: "
        f"{miles(found.length)} miles"
        + f", {miles(across)} of them across country" * bool(across)
        + ".",
        f"{counted(days, 'day')} for {_who(force, state)}.",
    ]
    path = (force.position.at, *(step.to for step in found.steps))
    return Finding(data, tuple(lines), _scene(state, [Line(path, "plan")], path))


def reach(state: State, given: Reach) -> Finding:
    state, force = _walker(state, given)
    gait = Gait.of(force, state.arms)
    progress = gait.progress_in(given.days)
    routes = state.marches.reach(force.position, progress, gait.across_country)
    places = state.land.places
    towns = sorted(
        (gait.days_for(way.progress), way.length, places[n].name)
        for n, way in routes.items()
        if places[n].name and way.steps
    )
    lines = [
        f"In {counted(given.days, 'day')} from {force.name}, {_who(force, state)} "
        f"can cover {miles(progress)} miles at best."
    ]
    for day in sorted({day for day, _, _ in towns}):
        lines.append(f"Day {day}: {listed(name for d, _, name in towns if d == day)}.")  # noqa: PERF401
    data = {
        "miles": progress / MILE,
        "towns": [
            {"name": name, "days": days, "miles": length / MILE} for days, length, name in towns
        ],
    }
    regions = list(_within_reach(state, force, routes, progress))
    edges = [point for region in regions for point in region.rings[0]]
    return Finding(data, tuple(lines), _scene(state, regions, [force.position.at, *edges]))


def meeting(state: State, given: Pair) -> Finding:
    pair = []
    for side, name, to in zip(
        SIDES, (given.invader, given.defender), (given.invader_to, given.defender_to), strict=True
    ):
        force = state[side, find_name(name, columns.taken_names(side, state), f"{side}'s force")]
        if to:
            force = force.but(
                route=columns.route_for(force, [legality.town(to, state)], state).steps
            )
        pair.append(force.but(engaged=False))
    # The toll of a forced march does not change its speed, so any throw will do.
    table = Table(
        state.but(forces=()).with_forces(*pair),
        lambda s, f: apply(f, s),
        Script(iter(lambda: (1,), None)),
    )
    marching.march_until_contact(table)
    ours, theirs = (table.state[force.key] for force in pair)
    days, met = table.state.now.day - state.now.day, ours.range_to(theirs) <= state.contact_range
    data = {"meet": met, "days": days, INVADER: state.where(ours), DEFENDER: state.where(theirs)}
    line = f"They meet on day {days} of the march" if met else "They do not meet. They end"
    line = "They are in contact already" if met and not days else line
    lines = (f"{line}, with {ours.name} {data[INVADER]} and {theirs.name} {data[DEFENDER]}.",)
    trails = [scenes.route_line(force) for force in pair]
    points = [force.position.at for force in (*pair, ours, theirs)]
    return Finding(data, lines, _scene(table.state, trails, points))


def _walker(state: State, given: Setting) -> tuple[State, Force]:
    if given.measure:
        state = state.but(scenario=state.scenario.but(measure=given.measure))
    afield = {force.name: force for force in state.forces if not force.garrison}
    if name := match_name(given.start, afield):
        force = afield[name]
    else:
        name = find_name(given.start, [*afield, *state.land.towns()], "town or column")
        stranger = Force("", name, {"heavy-infantry": 1}, state.at(name))
        force = next((garrison for garrison in state.forces if garrison.name == name), stranger)
    if given.troops != ITS_OWN:
        kinds = [find_name(kind, state.arms, "troop type") for kind in given.troops.split(",")]
        force = force.but(troops=dict.fromkeys(kinds, 1))
    return state, force.but(forced=given.forced, wait=0)


def _who(force: Force, state: State) -> str:
    slowest = min(sorted(force.troops), key=lambda kind: state.arms[kind].miles)
    return (
        f"{spoken(slowest)} at {state.arms[slowest].miles} miles a day"
        + " by forced marches" * force.forced
    )


def _across(route: Route) -> int:
    return sum(step.length for step in route.steps if not step.road)


def _within_reach(
    state: State, force: Force, routes: dict[int, Route], progress: int
) -> Iterator[Region]:
    """A rough outline, for the eye: what can be crossed from each place with the time left."""
    import shapely

    spots = [
        (force.position.at, 0),
        *((state.land.places[n].at, r.progress) for n, r in routes.items()),
    ]
    share = 1 if state.scenario.measure is Measure.AIRLINE else 0.5 if force.forced else 0.6
    area = shapely.union_all(
        [shapely.Point(at).buffer(max((progress - used) * share, MILE)) for at, used in spots]
    )
    marched = {
        pair
        for r in routes.values()
        for pair in pairwise([force.position.at, *(s.to for s in r.steps)])
    }
    area |= shapely.MultiLineString(sorted(marched)).buffer(MILE)
    area &= (
        state.marches.ground
        if state.land.shore
        else shapely.box(0, 0, state.land.width, state.land.height)
    )
    reached = shapely.MultiPoint([at for at, _ in spots])
    for part in shapely.get_parts(area.simplify(MILE / 10)):
        if part.geom_type == "Polygon" and part.intersects(reached):
            rings = (part.exterior, *part.interiors)
            yield Region(
                tuple(tuple(Point(round(x), round(y)) for x, y in r.coords) for r in rings), "reach"
            )


def _scene(
    state: State, shapes: list[Line] | list[Region], focus: list[Point] | tuple[Point, ...]
) -> Scene:
    scene = scenes.scene(state)
    return scene.but(units=(*shapes, *scene.units), focus=around(focus))


def _setting_choices(state: State) -> dict[str, list[str]]:
    towns = sorted(state.land.towns())
    afield = [force.name for force in state.forces if not force.garrison]
    capital, measure = state.scenario.capital, state.scenario.measure
    return {
        "from": list(dict.fromkeys([*afield, state.scenario.beaches[0], *towns])),
        "to": list(dict.fromkeys([capital, *towns])),
        "via": ["", *towns],
        "troops": [ITS_OWN, *sorted(state.arms)],
        "measure": list(dict.fromkeys(each.value for each in (measure, *Measure))),
    }


def _pair_choices(state: State) -> dict[str, list[str]]:
    towns = ["", *sorted(state.land.towns())]
    forces = {side: [force.name for force in state.in_the_war(side)] for side in SIDES}
    return forces | {"invader_to": towns, "defender_to": towns}


ENQUIRIES = {
    "route": Enquiry("The fastest route to a town", Way, route, _setting_choices),
    "reach": Enquiry("How far a column can get", Reach, reach, _setting_choices),
    "meeting": Enquiry("Where and when two columns would meet", Pair, meeting, _pair_choices),
}
