"""Questions for the map: the fastest route, how far a column can get, and where two would meet."""

from collections.abc import Sequence
from itertools import groupby
from typing import cast

from msgspec import field

from decklog.domain import kit
from decklog.domain.boards.land import MILE, miles
from decklog.domain.boards.open_table import Point
from decklog.domain.chance.sources import Script
from decklog.domain.chance.table import Table
from decklog.domain.frozen import Frozen
from decklog.domain.scene import Line, Scene, Shape, around
from decklog.domain.system import Finding, Name
from decklog.domain.systems.invasion.display.map import route_line, scene, within_reach
from decklog.domain.systems.invasion.model import Force, InvasionTable, State
from decklog.domain.systems.invasion.rules import columns, marching
from decklog.domain.systems.invasion.rules.columns import Gait
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES, Days, Measure
from decklog.domain.words import counted, find_name, listed, match_name, spoken

ITS_OWN = "its own"


class Setting(Frozen, kw_only=True):
    """`from` is a column or a town. A town has its garrison, or else heavy infantry."""

    start: Name = field(name="from")
    troops: str = ITS_OWN
    measure: Measure | None = None
    forced: bool = False


class Journey(Setting, kw_only=True):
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


@kit.enquiry("route", "The fastest route to a town", _setting_choices)
def route(state: State, given: Journey) -> Finding:
    state, force = _walker(state, given)
    stops = [state.town(name) for name in (*given.via, given.to)]
    found = columns.route_for(force, stops, state)
    days, across = columns.days_for(force, found, state), columns.off_road(found)
    via = columns.by_way_of(force.but(route=found.steps), state)
    data = {"miles": found.length / MILE, "days": days, "via": via, "across_country": across / MILE}
    by = f" by {listed(via)}" if via else ""
    off_road = f", {miles(across)} of them across country" if across else ""
    lines = (
        f"{force.name} to {stops[-1]}{by}: {miles(found.length)} miles{off_road}.",
        f"{counted(days, 'day')} for {_who(force, state)}.",
    )
    path = (force.position.at, *(step.to for step in found.steps))
    return Finding(data, lines, _scene(state, [Line(path, "plan")], path))


@kit.enquiry("reach", "How far a column can get", _setting_choices)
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
    for day, reached in groupby(towns, key=lambda town: town[0]):
        lines.append(f"Day {day}: {listed(name for _, _, name in reached)}.")
    data = {
        "miles": progress / MILE,
        "towns": [
            {"name": name, "days": days, "miles": length / MILE} for days, length, name in towns
        ],
    }
    regions = list(within_reach(state, force, routes, progress))
    edges = [point for region in regions for point in region.rings[0]]
    return Finding(data, tuple(lines), _scene(state, regions, [force.position.at, *edges]))


@kit.enquiry("meeting", "Where and when two columns would meet", _pair_choices)
def meeting(state: State, given: Pair) -> Finding:
    pair = []
    for side, name, to in zip(
        SIDES, (given.invader, given.defender), (given.invader_to, given.defender_to), strict=True
    ):
        force = state[side, find_name(name, (f.name for f in state.of(side)), f"{side}'s force")]
        if to:
            force = force.but(route=columns.route_for(force, [state.town(to)], state).steps)
        pair.append(force.but(engaged=False))
    # The toll of a forced march does not change its speed, so any throw will do.
    alone, ones = state.but(forces=()).with_units(*pair), Script(iter(lambda: (1,), None))
    table: InvasionTable = Table(alone, lambda now, fact: cast(kit.GameFact, fact).apply(now), ones)
    marching.march_until_contact(table)
    ours, theirs = (table.state[force.key] for force in pair)
    days, met = table.state.now.day - state.now.day, ours.range_to(theirs) <= state.contact_range
    data = {"meet": met, "days": days, INVADER: state.where(ours), DEFENDER: state.where(theirs)}
    line = f"They meet on day {days} of the march" if met else "They do not meet. They end"
    line = "They are in contact already" if met and not days else line
    lines = (f"{line}, with {ours.name} {data[INVADER]} and {theirs.name} {data[DEFENDER]}.",)
    trails = [route_line(force) for force in pair]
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
    haste = " by forced marches" if force.forced else ""
    return f"{spoken(slowest)} at {state.arms[slowest].miles} miles a day{haste}"


def _scene(state: State, shapes: Sequence[Shape], focus: Sequence[Point]) -> Scene:
    whole = scene(state)
    return whole.but(units=(*shapes, *whole.units), focus=around(focus))
