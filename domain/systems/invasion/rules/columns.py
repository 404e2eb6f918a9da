"""How fast a column goes, and the orders that route, halt, divide and join columns."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, count
from typing import Any, NamedTuple, Self

from decklog.domain import kit
from decklog.domain.boards.land import MILE, MapPosition, Stretch, miles, towns_along
from decklog.domain.boards.marching import Route
from decklog.domain.errors import BadInput, Refused
from decklog.domain.log.lanes import OPEN
from decklog.domain.map_input import Outlook
from decklog.domain.printouts import Clause, PrintedTable, ruling
from decklog.domain.scene import Line
from decklog.domain.system import Name, OrderField, Rule
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.model import Force, InvasionTable, Phase, State
from decklog.domain.systems.invasion.rules import forms
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES, Days, Measure
from decklog.domain.systems.invasion.troops import Arm
from decklog.domain.words import counted, listed, twin_of

CYCLE = 3
_MERGING_RANGE = MILE // 10
_VIA = "via "
_DAYS_PRINTED = (1, 2, 3, 4, 5, 6, 7, 14)

MARCHING = Rule(
    "Marching",
    id="invasion.march",
    published="Every third day is at half speed.",
    ruling="A column goes at its slowest type’s pace. The count of days carries over between "
    "meetings, and a day’s halt resets it. Columns that merge keep the more tired count.",
)


@kit.printed_with(MARCHING)
def _miles_a_day(view: State) -> kit.Passages:
    by_road = view.scenario.measure is Measure.ROADS
    usual = all(k in t.ARMS and arm.miles == t.ARMS[k].miles for k, arm in view.arms.items())
    rows = (
        (
            t.title(kind),
            *(miles(Gait(arm.miles * MILE).progress_in(days)) for days in _DAYS_PRINTED),
        )
        for kind, arm in view.arms.items()
    )
    how = "along the roads. Open country is at half speed" if by_road else "in a straight line"
    yield f"Measure {how}."
    yield Clause("Miles covered by a fresh column:", "published" if usual else "changed")
    yield PrintedTable.of(("Days", *_DAYS_PRINTED), rows)
    if by_road:
        yield ruling("A slow day in open country is half, not a quarter.")


class Gait(NamedTuple):
    """A column's pace. `speed` is a full day's march by road.

    Progress measures time, as the length of road that could have been marched in it.
    """

    speed: int
    tired: int = 0
    forced: bool = False

    @classmethod
    def of(cls, force: Force, arms: Mapping[str, Arm]) -> "Gait":
        speed = MILE * min(arms[kind].miles for kind in force.troops)
        return cls(speed, 0 if force.wait else force.tired, force.forced)

    def is_slow(self) -> bool:
        """Whether its next day of marching is a third one, at half speed."""
        return (self.tired + 1) % CYCLE == 0

    def progress_in(self, days: int) -> int:
        slow_days = 0 if self.forced else (self.tired + days) // CYCLE
        return days * self.speed - slow_days * self.speed // 2

    def days_for(self, progress: int) -> int:
        days = progress // self.speed
        while self.progress_in(days) < progress:
            days += 1
        return days

    def across_country(self, progress: int, length: int) -> int:
        """The progress after a stretch of open country, of which every day covers half a march."""
        speed, tired, forced = self
        if forced:
            return progress + 2 * length
        # Time is counted here in days of `speed` units, from the start of a fresh cycle.
        start = tired * speed
        cycles, into = divmod(progress + start, 5 * speed // 2)
        time = 3 * speed * cycles + (into if into <= 2 * speed else 2 * into - 2 * speed)
        cycles, into = divmod(time + 2 * length, 3 * speed)
        into = into if into <= 2 * speed else (into + 2 * speed + 1) // 2
        return 5 * speed // 2 * cycles + into - start


def route_for(force: Force, stops: Sequence[str], state: State) -> Route:
    """The fastest route through these towns. Ruling: no one marches over the sea."""
    towns, gait = state.land.towns(), Gait.of(force, state.arms)
    route = state.marches.fastest(force.position, [towns[s] for s in stops], gait.across_country)
    if route is None:
        raise Refused(f"No one can march to {listed(stops)} from there: the sea is in the way.")
    return route


def days_for(force: Force, route: Route, state: State) -> int:
    return force.wait + Gait.of(force, state.arms).days_for(route.progress)


def off_road(route: Route) -> int:
    return sum(step.length for step in route.steps if not step.road)


def by_way_of(column: Force, state: State) -> list[str]:
    """The towns between the two ends of its route."""
    at, place = column.position.at, column.position.place
    start = [] if place is None else [Stretch(at, place, 0, True)]
    return towns_along([*start, *column.route], state.land)[len(start) : -1]


def _towns_by_land(start: MapPosition, state: State) -> list[str]:
    joined = state.marches.joined_to(start)
    return [town for town, place in state.land.towns().items() if place in joined]


class ColumnOrder(kit.GameOrder):
    """An order to one force. It declares exactly one fact, so that a sealed one betrays nothing."""

    wording = "{kind} {column}"
    routine = True
    column: Name

    def check(self, view: State, side: str) -> Self:
        force = view.own(self.column, side)
        if force not in view.in_the_war(side):
            raise Refused(f"{force.name} is a garrison at home. It can only embark, at a meeting.")
        return self.but(column=force.name).checked_for(force, view)

    def lane(self, view: State, side: str) -> str:
        return side if side == DEFENDER and view.now.stage is Phase.BETWEEN else OPEN

    def carry_out(self, side: str, table: InvasionTable) -> None:
        state = table.state
        table.declare(self.result(state[side, self.column], state), lane=self.lane(state, side))

    def checked_for(self, force: Force, view: State) -> Self:
        """The rest of the check, once the force is known to be one that can be ordered."""
        return self

    def result(self, force: Force, state: State) -> kit.GameFact:
        raise NotImplementedError


class March(ColumnOrder, tag="march"):
    """Send a column or a garrison by the fastest route. With days=N, only if N are enough."""

    wording = "march {column} to {to}"
    to: Name
    via: tuple[Name, ...] = ()
    forced: bool = False
    wait: Days = 0
    days: Days | None = None

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        """The forces and towns are those on the same land as the capital, which comes first."""
        capital, joined_to = view.scenario.capital, view.marches.joined_to
        joined = joined_to(view.capital)
        towns = [town for town in _towns_by_land(view.capital, view) if town != capital]
        names = [
            force.name for force in view.in_the_war(side) if joined_to(force.position) == joined
        ]
        yield cls.candidate(column=kit.Legal(names), to=kit.Legal([capital, *towns]))

    def form(self, view: State, side: str) -> kit.Form:
        """There is a menu for each town on the way, and one more."""
        force = view[side, self.column]
        towns = sorted(_towns_by_land(force.position, view))
        yield OrderField("to", "To", towns, now=view.destination(force))
        for n, town in enumerate((*self.via, "")):
            label = "And then by" if n else "By way of"
            yield OrderField(f"{_VIA}{n}", label, ["", *towns], value=town)
        yield OrderField("forced", "Forced march")
        yield OrderField("wait", "Rest first for", unit="days")

    def filled(self, view: State, side: str, values: Mapping[str, Any]) -> Mapping[str, Any]:
        stops = {name: town for name, town in values.items() if name.startswith(_VIA)}
        rest = {name: value for name, value in values.items() if name not in stops}
        return rest | {"via": [town for town in stops.values() if town]} if stops else rest

    def outlook(self, view: State, side: str) -> Outlook:
        force = view[side, self.column]
        march = self.result(force, view)
        text = march.tell(view)
        if side == INVADER:
            text += " The defender sees this route."
        points = (force.position.at, *(step.to for step in march.column.route))
        return Outlook(text, [Line(points, "course", SIDES.index(side))] if points[1:] else [])

    def checked_for(self, force: Force, view: State) -> Self:
        order = self.but(to=view.town(self.to), via=tuple(map(view.town, self.via)))
        order.result(force, view)
        return order

    def result(self, force: Force, state: State) -> "RouteSet":
        """It raises `Refused` if there is no route, or if the march would take too long."""
        force = force.but(ordered=True, garrison=False, forced=self.forced, wait=self.wait)
        route = route_for(force, [*self.via, self.to], state)
        days = days_for(force, route, state)
        if self.days is not None and days > self.days:
            allowed = Gait.of(force, state.arms).progress_in(max(self.days - force.wait, 0))
            length = f"{miles(route.length)} miles"
            if across := off_road(route):
                length += f" ({miles(across)} of them across country, at half speed)"
            raise Refused(
                f"That is too far. The march is {length}, and takes {force.name} "
                f"{counted(days, 'day')}. In {self.days} it can cover {miles(allowed)} miles "
                "at best."
            )
        return RouteSet(force.but(route=route.steps), days)


class Halt(ColumnOrder, tag="halt"):
    """Keep a column where it is."""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(column=kit.Legal(force.name for force in view.in_the_war(side)))

    def result(self, force: Force, state: State) -> "RouteSet":
        return RouteSet(force.but(ordered=True, route=(), forced=False, wait=0), 0)


class RouteSet(kit.UnitUpdate, tag="invasion.route-set"):
    """The route is in the fact, so that replay needs no search of the map."""

    column: Force
    days: int

    def tell(self, before: State) -> str:
        column = self.column
        if not column.route:
            return f"{column.name} stays {before.where(column)}."
        text = f"{column.name} is to march to {before.destination(column)}"
        if via := by_way_of(column, before):
            text += f" by {listed(via)}"
        length = miles(sum(step.length for step in column.route))
        pace = " of forced marching" if column.forced else ""
        return f"{text}: {length} miles, in {counted(self.days, 'day')}{pace}."


class Split(ColumnOrder, tag="split"):
    """Make a new column out of part of a column or a garrison."""

    label = "Split off a column"
    troops: str
    name: str = ""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for force in view.in_the_war(side):
            kind, number = min(force.troops.items())
            yield cls.candidate(column=force.name, troops=t.in_words({kind: (number + 1) // 2}))

    def form(self, view: State, side: str) -> kit.Form:
        yield from forms.boxes("Troops to take", view[side, self.column].troops, self.troops)
        yield OrderField("name", "Name of the new column, if you wish")

    def filled(self, view: State, side: str, values: Mapping[str, Any]) -> Mapping[str, Any]:
        return forms.filled(view[side, self.column].troops, values)

    def checked_for(self, force: Force, view: State) -> Self:
        troops = t.taken_from(force.troops, self.troops, view.arms, f"are in {force.name}")
        if troops in ({}, force.troops):
            raise Refused("A split must leave some men in each part.")
        name = new_name(self.name, force.name, force.side, view)
        return self.but(troops=t.in_words(troops), name=name)

    def result(self, force: Force, state: State) -> "Divided":
        troops = t.read(self.troops, state.arms)
        column = force.but(name=self.name, troops=troops, garrison=False)
        rest = force.but(troops=t.less(force.troops, troops))
        return Divided(rest, column.but(route=(), wait=0, ordered=False))


def new_name(typed: str, parent: str, side: str, state: State) -> str:
    """The name that was typed, or else the first free one of `York`, `York 2`, `York 3`..."""
    taken = [force.name for force in state.of(side)]
    if twin := twin_of(typed, taken):
        raise Refused(f'You already have a force called "{twin}".')
    if len(typed) > 100:
        raise BadInput("A column's name may have up to 100 characters.")
    stem = re.sub(r"(?<=\S) [0-9]{1,2}$", "", parent)
    names = chain([stem] if stem == parent else [], (f"{stem[:90]} {n}" for n in count(2)))
    return typed or next(name for name in names if not twin_of(name, taken))


class Divided(kit.UnitUpdate, tag="invasion.divided"):
    rest: Force
    column: Force

    def tell(self, before: State) -> str:
        troops = t.in_words(self.column.troops)
        return f"{self.column.name} ({troops}) leaves {self.rest.name}."


def are_together(force: Force, other: Force) -> bool:
    return force.range_to(other) <= _MERGING_RANGE


class Merge(ColumnOrder, tag="merge"):
    """Join a column to another force in the same place."""

    label = "Join another force"
    into: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        forces = view.in_the_war(side)
        for force in forces:
            near = [other.name for other in forces if are_together(force, other)]
            yield cls.candidate(column=force.name, into=near)

    def form(self, view: State, side: str) -> kit.Form:
        yield OrderField("into", "Force to join")

    def checked_for(self, force: Force, view: State) -> Self:
        host = view.own(self.into, force.side)
        if host == force:
            raise Refused("A column cannot merge with itself.")
        if not are_together(force, host):
            raise Refused(
                f"{force.name} and {host.name} are {miles(force.range_to(host))} miles apart."
            )
        return self.but(into=host.name)

    def result(self, force: Force, state: State) -> "Merged":
        host = state[force.side, self.into]
        troops, tired = t.total([host.troops, force.troops]), max(host.tired, force.tired)
        return Merged(host.but(troops=troops, tired=tired), force.name)


class Merged(kit.GameFact, tag="invasion.merged"):
    column: Force
    joined: str

    def apply(self, state: State) -> State:
        return state.with_units(self.column, state[self.column.side, self.joined].but(troops={}))

    def tell(self, before: State) -> str:
        men = t.men_in_words(self.column.troops)
        return f"{self.joined} joins {self.column.name}: {men}."
