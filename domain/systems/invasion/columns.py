"""Orders to columns. Each declares exactly one fact, so that a sealed one betrays nothing."""

import re
from collections.abc import Sequence
from itertools import chain, count

from decklog.domain.boards.land import Step, miles, towns_along
from decklog.domain.boards.marching import Route
from decklog.domain.errors import Refused
from decklog.domain.log.events import Fact
from decklog.domain.systems.invasion import orders
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.facts import Divided, Merged, RouteSet
from decklog.domain.systems.invasion.pace import Gait
from decklog.domain.systems.invasion.state import Force, State
from decklog.domain.words import counted, listed, match_name


def route_for(force: Force, stops: Sequence[str], state: State) -> Route:
    """Ruling: no one marches over the sea."""
    towns, gait = state.land.towns(), Gait.of(force, state.arms)
    route = state.marches.fastest(force.position, [towns[s] for s in stops], gait.across_country)
    if route is None:
        raise Refused(f"No one can march to {listed(stops)} from there: the sea is in the way.")
    return route


def by_way_of(column: Force, state: State) -> list[str]:
    """The towns between the two ends of its route."""
    start = [
        Step(column.position.at, place, 0, True)
        for place in [column.position.place]
        if place is not None
    ]
    return towns_along([*start, *column.route], state.land)[len(start) : -1]


def days_for(force: Force, route: Route, state: State) -> int:
    return force.wait + Gait.of(force, state.arms).days_for(route.progress)


def outcome(side: str, order: orders.ColumnOrder, state: State) -> Fact:
    force = state[side, order.column].but(ordered=True)
    match order:
        case orders.March():
            return _march(
                force.but(garrison=False, forced=order.forced, wait=order.wait), order, state
            )
        case orders.Halt():
            return RouteSet(force.but(route=(), forced=False, wait=0), 0)
        case orders.Split():
            troops = t.read(order.troops, state.arms)
            column = force.but(name=order.name, troops=troops, garrison=False, route=(), wait=0)
            rest = state[force.key].but(troops=t.less(force.troops, troops))
            return Divided(rest, column.but(ordered=False))
        case orders.Merge():
            # Ruling: the merged column keeps the more tired count.
            host = state[side, order.into]
            troops, tired = t.total([host.troops, force.troops]), max(host.tired, force.tired)
            return Merged(host.but(troops=troops, tired=tired), force.name)


def _march(force: Force, order: orders.March, state: State) -> RouteSet:
    route = route_for(force, [*order.via, order.to], state)
    days = days_for(force, route, state)
    if order.days is not None and days > order.days:
        allowed = Gait.of(force, state.arms).progress_in(max(order.days - force.wait, 0))
        across = sum(step.length for step in route.steps if not step.road)
        raise Refused(
            f"That is too far. The march is {miles(route.length)} miles"
            + f" ({miles(across)} of them across country, at half speed)" * bool(across)
            + f", and takes {force.name} {counted(days, 'day')}. "
            f"In {order.days} it can cover {miles(allowed)} miles at best."
        )
    return RouteSet(force.but(route=route.steps), days)


def free_name(parent: str, side: str, state: State) -> str:
    """The first in the series `York`, `York 2`, `York 3` that is free, from any name in it."""
    stem, taken = re.sub(r"(?<=\S) [0-9]{1,2}$", "", parent), taken_names(side, state)
    first = [stem] if stem == parent else []
    names = chain(first, (f"{stem[:90]} {n}" for n in count(2)))
    return next(name for name in names if not match_name(name, taken))


def taken_names(side: str, state: State) -> list[str]:
    return [force.name for force in state.of(side)]
