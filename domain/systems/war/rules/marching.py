"""A force's standing orders, and the route by which it will carry them out."""

from fractions import Fraction
from itertools import dropwhile, pairwise
from math import ceil
from typing import Self

from decklog.domain import kit
from decklog.domain.boards.land import miles
from decklog.domain.errors import Refused, at_field
from decklog.domain.map_input import Outlook
from decklog.domain.printouts import house
from decklog.domain.schema import conform
from decklog.domain.system import Name, OrderField, Rule
from decklog.domain.systems.war.atlas import Crossing, Route, ShortCut, Ways, ends
from decklog.domain.systems.war.board import route_line
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.names import NameIndex
from decklog.domain.systems.war.news import duration, whose
from decklog.domain.systems.war.order import OrderForEach, free_forces
from decklog.domain.systems.war.records import (
    Despatch,
    Force,
    News,
    Report,
    Stance,
    Task,
    Whereabouts,
)
from decklog.domain.systems.war.rules import menus
from decklog.domain.systems.war.rules.couriers import courier_hours
from decklog.domain.systems.war.scenario import FORTRESS, Stops, Turns
from decklog.domain.systems.war.world import World
from decklog.domain.words import listed

MARCHING = Rule(
    "Marching",
    id="war.marching",
    house="A link takes 24 × miles ÷ the slowest unit's rate, rounded up to whole hours. A route "
    "has the fewest hours, and then the fewest miles. Orders stand from turn to turn. A force "
    "keeps out of a neutral's places unless it has leave, or is told to invade, which is war. "
    "One that follows another makes for where it was last seen, and takes any road that it sees "
    "it take.",
)
_MOST_NAMED = 4
LONGEST_WAIT = 36_500
COURIERS = Rule(
    "Couriers",
    id="war.couriers",
    house="Orders reach a force, and its reports reach headquarters, at a courier's pace. A side "
    "always knows where its own forces are, and hears of a battle at once.",
)


@kit.printed_with(COURIERS, when=lambda view: view.scenario.couriers)
def _couriers_pace(view: State) -> kit.Passages:
    assert view.scenario.couriers
    yield house(f"A courier rides {view.scenario.couriers.miles_a_day:,} miles a day.")


# Routes


def route_for(view: State, force: Force, stops: tuple[str, ...], *, invades: bool) -> Route | None:
    """The quickest way to each of the stops in turn. On a link, the force may first turn back."""
    ways = view.ways(force)
    barred = frozenset() if invades else view.barred_to(force.side)
    route = _first_leg(ways, force.where, stops[0], barred)
    for start, end in pairwise(stops):
        onward = ways.route(start, end, barred)
        route = route.then(onward) if route and onward else None
    return route


def _first_leg(ways: Ways, where: Whereabouts, to: str, barred: frozenset[str]) -> Route | None:
    """From a link, one search from its nearer end also weighs going by the farther one.

    A force may always go back to the place that it has left.
    """
    if where.place:
        return ways.route(where.at, to, barred)
    whole = ways.along(where.at, where.toward, where.kind) or Crossing(0, 0, where.kind)
    back, on = _part(whole, where.share, where.at), _part(whole, 1 - where.share, where.toward)
    if where.toward in barred:
        rest = ways.route(where.at, to, barred)
        return back.then(rest) if rest else None
    near, far = sorted((on, back), key=lambda part: (part.hours, part.length))
    extra = Crossing(far.hours - near.hours, far.length - near.length, whole.kind)
    short_cut = ShortCut(ends(where.at, where.toward), extra)
    if not (rest := ways.route(near.places[0], to, barred - {where.at}, short_cut)):
        return None
    route = near.then(rest)
    goes_by_the_farther = rest.places[:1] == far.places
    return route._replace(places=rest.places) if goes_by_the_farther else route


def _part(whole: Crossing, share: Fraction, end: str) -> Route:
    return Route((end,), ceil(share * whole.hours), round(share * whole.length))


def checked_route(view: State, force: Force, stops: tuple[str, ...], *, invades: bool) -> Route:
    if route := route_for(view, force, stops, invades=invades):
        return route
    if not invades and (route := route_for(view, force, stops, invades=True)):
        place = next(p for p in route.places if not view.may_enter(force.side, view.owner(p)))
        raise Refused(
            f"{place} belongs to {view.title(view.owner(place))}, which is neutral and has given "
            "no leave to pass. To march in and declare war, it must be told to invade."
        )
    kinds = [view.scenario.title_of(kind) for kind in view.rates(force)]
    can = f"It can go by {listed(kinds, 'or')}." if kinds else "Its units have no link in common."
    raise Refused(f"{force.name} has no open way to {listed(stops)}. {can}")


# Standing orders


def with_task(view: State, force: Force, task: Task) -> Force:
    """The force with new orders, and the route for them. It has none if there is no way."""
    if task.follows:
        quarry = _quarry(view, force.side, task.follows)
        task = task.but(stops=(quarry.where.toward or quarry.where.at,) if quarry else ())
    force = with_stop_made(force.but(task=task, route=()))
    stops = force.task.stops
    route = route_for(view, force, stops, invades=task.invades) if stops else None
    return force.but(route=route.places) if route else force


def with_stop_made(force: Force) -> Force:
    """If it is at its next stop, that is struck off, or on a patrol is put last."""
    task, place = force.task, force.where.place
    if task.stops[:1] != (place,):
        return force
    stops = tuple(dropwhile(place.__eq__, task.stops))
    if not stops and not task.follows:
        return force.halted()
    return force.but(task=task.but(stops=(*stops, place) if task.patrols else stops))


def _quarry(view: State, side: str, follows: str) -> Force | Report | None:
    of, _, name = follows.partition(".")
    return view.realms[side].forces.get(follows) or view.known_as(of, name)


def can_follow(view: State, side: str, follows: str) -> bool:
    """Whether that is one of the side's own forces, or was seen in the last turn."""
    quarry = _quarry(view, side, follows)
    if isinstance(quarry, Report):
        return quarry.hour >= (view.now.day - view.calendar.turn_days) * 24
    return quarry is not None


def in_words(task: Task, view: State) -> str:
    """What follows "will", as in `march to Tessel by way of Ford`."""
    words = _errand(task, view)
    if task.day > view.now.day and (task.stops or task.follows):
        words = f"wait until {view.calendar.in_words(task.day)}, and then {words}"
    if task.invades:
        words += ", neutral or not"
    words += _MANNERS[task.stance]
    return f"{words}, and repair" if task.repairs else words


def _errand(task: Task, view: State) -> str:
    if task.follows:
        side, _, name = task.follows.partition(".")
        return f"follow {name if name and side in view.scenario.sides else task.follows}"
    if task.patrols:
        return f"patrol {listed(task.stops)}"
    if not task.stops:
        return "stand fast"
    *via, to = task.stops
    return f"march to {to} by way of {listed(via)}" if via else f"march to {to}"


_MANNERS = {
    Stance.FIGHT: "",
    Stance.AVOID: ", avoiding battle",
    Stance.INSIDE: ", keeping inside the walls",
    Stance.STORM: ", and storm the walls",
}


def latest_task(force: Force) -> Task:
    """Its orders, or those that are on their way to it."""
    return force.despatch.task if force.despatch else force.task


def has_orders(force: Force) -> bool:
    return latest_task(force) != Task()


# Orders


class ForceOrder(OrderForEach):
    """An order that changes a force's standing orders."""

    def task(self, view: State, force: Force, so_far: Task) -> Task:
        raise NotImplementedError

    def check(self, view: State, side: str) -> Self:
        force = view.own(self.force, side)
        if force.aboard:
            raise Refused(f"{force.name} is aboard {force.aboard}, and must land first.")
        return self.but(force=force.name).checked(view, force)

    def checked(self, view: State, force: Force) -> Self:
        self.task(view, force, latest_task(force))
        return self

    def outlook(self, view: State, side: str) -> Outlook:
        force = view.own(self.force, side)
        task = self.task(view, force, latest_task(force))
        text = f"{force.name} will {in_words(task, view)}."
        if hours := courier_hours(view, side, force.where):
            text += f" The courier takes {duration(hours)} to reach it."
        return Outlook(text)

    def act(self, world: World, side: str) -> None:
        view = world.state.seen_by(side)
        force = view.own(self.force, side)
        task = self.task(view, force, latest_task(force))
        news = News("ordered", side, force.name, words=in_words(task, view))
        if hours := courier_hours(view, side, force.where):
            due = view.now.day * 24 + hours
            world.put(force.but(despatch=Despatch(task, due)))
            news = news.but(kind="sent", what=view.date(due))
        else:
            world.put(with_task(view, force, task).but(despatch=None))
        world.whisper(news)


class PlainOrder(ForceOrder):
    """An order that has nothing to choose but its force, so that one offer serves for all."""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(force=[force.name for force in free_forces(view, side)])


def _reachable(view: State, force: Force) -> kit.Legal:
    """Places that it can get to, the nearest first."""
    hours = view.ways(force).hours_from(force.where.places, view.barred_to(force.side))
    return kit.Legal(sorted(hours.keys() - {force.where.place}, key=lambda p: (hours[p], p)))


def _on_the_move(so_far: Task, **task: object) -> Task:
    """Of its old orders, a force that sets out keeps only that of avoiding battle."""
    stance = Stance.AVOID if so_far.stance is Stance.AVOID else Stance.FIGHT
    return Task(stance=stance).but(**task)


class March(ForceOrder, tag="march"):
    """Sends a force to a place by its quickest route."""

    label = "March"
    wording = "march {force} to {to}"
    to: Name
    via: Stops = ()
    invade: bool = False

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for force in sorted(free_forces(view, side), key=has_orders):
            yield cls.candidate(force=force.name, to=_reachable(view, force))

    @classmethod
    def candidates_of(cls, view: State, force: Force) -> kit.Candidates:
        """It has only the next places, which are quick to find. The form lists the rest."""
        where, near = force.where, view.ways(force).neighbours(force.where.at)
        places = [place for place in near if view.may_enter(force.side, view.owner(place))]
        if places or where.toward:
            yield cls.candidate(
                force=force.name, to=kit.Legal([where.at] if where.toward else places)
            )
        else:
            yield cls.candidate(force=force.name, to=kit.Legal(near), invade=True)

    def form(self, view: State, side: str) -> kit.Form:
        force = view.own(self.force, side)
        among = menus.destinations(view, force)
        yield OrderField("to", choices=among, now=listed(latest_task(force).stops[-1:]))
        yield from menus.stops("via", ("By way of", "And then"), self.via, among)
        if not all(view.may_enter(side, other) for other in view.scenario.sides):
            yield OrderField("invade", "Invade any neutral that is in the way")

    def filled(self, view: State, side: str, values: menus.Values) -> menus.Values:
        return menus.with_stops("via", values)

    def warning(self, view: State, side: str) -> str:
        force, stops = view.own(self.force, side), (*self.via, self.to)
        is_known = self.invade and all(stop in view.atlas.places for stop in stops)
        route = route_for(view, force, stops, invades=True) if is_known else None
        owners = dict.fromkeys(map(view.owner, route.places if route else ()))
        neutrals = [view.title(owner) for owner in owners if not view.may_enter(side, owner)]
        return f"To march in is to declare war on {listed(neutrals)}. Invade?" if neutrals else ""

    def outlook(self, view: State, side: str) -> Outlook:
        force = view.own(self.force, side)
        route = checked_route(view, force, (*self.via, self.to), invades=self.invade)
        delay, between = courier_hours(view, side, force.where), route.places[:-1]
        if between[_MOST_NAMED:]:
            between = (*between[:2], f"{len(between) - 2} other places")
        text = (
            f"{force.name} to {self.to}{f' by {listed(between)}' if between else ''}: "
            f"{miles(route.length)} miles, in {duration(route.hours)}. "
        )
        date = view.date(view.now.day * 24 + delay + route.hours)
        if delay:
            text += f"The courier takes {duration(delay)}, so it arrives about {date}."
        else:
            text += f"It arrives on {date}."
        return Outlook(text, [route_line(view, force.but(route=route.places), "course")])

    def checked(self, view: State, force: Force) -> Self:
        *via, to = stops = tuple(map(view.atlas.names.find, (*self.via, self.to)))
        if not checked_route(view, force, stops, invades=self.invade).places:
            raise Refused(f"{force.name} is at {to} already. To keep it there, halt it.")
        return self.but(to=to, via=tuple(via))

    def task(self, view: State, force: Force, so_far: Task) -> Task:
        return _on_the_move(so_far, stops=(*self.via, self.to), invades=self.invade)


class Patrol(ForceOrder, tag="patrol"):
    """Sends a force round some places, again and again. Name one, and it goes there and back."""

    wording = "have {force} patrol"
    label = "Patrol"
    places: Stops

    @classmethod
    def candidates_of(cls, view: State, force: Force) -> kit.Candidates:
        if near := [*view.ways(force).neighbours(force.where.at)]:
            yield cls.candidate(force=force.name, places=(near[0], force.where.at))

    def form(self, view: State, side: str) -> kit.Form:
        among = menus.destinations(view, view.own(self.force, side))
        yield OrderField("places", control="hidden")
        yield from menus.stops("places", ("First to", "And then"), self.places, among)

    def filled(self, view: State, side: str, values: menus.Values) -> menus.Values:
        return menus.with_stops("places", values)

    def checked(self, view: State, force: Force) -> Self:
        places = tuple(map(view.atlas.names.find, self.places))
        places = places if places[1:] else (*places, force.where.at)
        if len({*places}) < 2:
            raise Refused(f"A patrol needs somewhere to go besides {places[0]}.")
        checked_route(view, force, (*places, places[0]), invades=False)
        return self.but(places=places)

    def task(self, view: State, force: Force, so_far: Task) -> Task:
        return _on_the_move(so_far, stops=self.places, patrols=True)


class Follow(ForceOrder, tag="follow"):
    """Has a force follow one of your own, or another side's that was seen in the last turn."""

    wording = "have {force} follow {quarry}"
    label = "Follow"
    quarry: Name

    @staticmethod
    def in_sight(view: State, side: str) -> dict[str, str]:
        """The name by which each is ordered to be followed, and its key in a `Task`."""
        fresh = (report for report in view.reports() if can_follow(view, side, report.key))
        theirs = {f"{report.side} {report.name}": report.key for report in fresh}
        return theirs | {name: name for name in view.realms[side].forces}

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        seen = cls.in_sight(view, side)
        for force in free_forces(view, side):
            yield cls.candidate(
                force=force.name, quarry=kit.Legal(n for n in seen if n != force.name)
            )

    @classmethod
    def candidates_of(cls, view: State, force: Force) -> kit.Candidates:
        others = (name for name in cls.in_sight(view, force.side) if name != force.name)
        yield cls.candidate(force=force.name, quarry=kit.Legal(others))

    def form(self, view: State, side: str) -> kit.Form:
        theirs = {f"{r.side} {r.name}": whose(r.side, r.name, view) for r in view.reports()}
        yield OrderField("quarry", "Whom to follow", words=theirs)

    def checked(self, view: State, force: Force) -> Self:
        seen = self.in_sight(view, force.side)
        in_full = NameIndex(seen, "force in sight")
        without_sides = {key.partition(".")[2]: name for name, key in seen.items() if key != name}
        short = NameIndex(without_sides, "force in sight").match(self.quarry)
        typed = without_sides[short] if short and not in_full.match(self.quarry) else self.quarry
        quarry = in_full.find(typed)
        if quarry == force.name:
            raise Refused(f"{force.name} cannot follow itself.")
        return self.but(quarry=quarry)

    def task(self, view: State, force: Force, so_far: Task) -> Task:
        return _on_the_move(so_far, follows=self.in_sight(view, force.side)[self.quarry])


class Halt(PlainOrder, tag="halt"):
    """Keeps a force where it is, even between two places."""

    wording = "halt {force}"
    label = "Halt"

    def task(self, view: State, force: Force, so_far: Task) -> Task:
        return Task(stance=so_far.stance, repairs=so_far.repairs)


class TurnBack(PlainOrder, tag="turn-back"):
    """Sends a force back to the place that it last left."""

    wording = "turn {force} back"
    label = "Turn back"

    def task(self, view: State, force: Force, so_far: Task) -> Task:
        back = force.where.at if force.where.toward else force.came_from
        if not back:
            raise Refused(f"{force.name} has not come from anywhere.")
        checked_route(view, force, (back,), invades=False)
        return _on_the_move(so_far, stops=(back,))


class Wait(ForceOrder, tag="wait"):
    """Has a force wait until a date, and then carry out its orders. Give those first."""

    wording = "have {force} wait until {until}"
    label = "Wait"
    until: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        forces = [force.name for force in free_forces(view, side)]
        yield cls.candidate(force=forces, until=view.calendar.in_words(view.now.day + 1))

    @classmethod
    def candidates_of(cls, view: State, force: Force) -> kit.Candidates:
        yield cls.candidate(force=force.name, until=view.calendar.in_words(view.now.day + 1))

    def form(self, view: State, side: str) -> kit.Form:
        days = view.calendar.day_of(self.until) - view.now.day
        box = OrderField("until", "Wait for", unit="days", control="number", value=days)
        yield box.but(least=0, most=LONGEST_WAIT)

    def filled(self, view: State, side: str, values: menus.Values) -> menus.Values:
        with at_field("days"):
            days = conform(values.get("until"), Turns)
        return {**values, "until": view.calendar.in_words(view.now.day + days)}

    def task(self, view: State, force: Force, so_far: Task) -> Task:
        day = view.calendar.day_of(self.until)
        if not view.now.day <= day <= view.now.day + LONGEST_WAIT:
            today = view.calendar.in_words(view.now.day)
            raise Refused(f"It is now {today}. A force may wait from then, for up to a century.")
        if not (so_far.stops or so_far.follows):
            raise Refused(f"{force.name} has nowhere to go. Order its march, and then its wait.")
        return so_far.but(day=day)


class TakeStance(ForceOrder, tag="stance"):
    """Has a force fight, avoid battle, keep inside a friendly fortress, or storm a hostile one."""

    wording = "set {force} to {to}"
    label = "Change stance"
    to: Stance

    @classmethod
    def candidates_of(cls, view: State, force: Force) -> kit.Candidates:
        yield cls.candidate(force=force.name, to=[s for s in Stance if s != force.task.stance])

    def task(self, view: State, force: Force, so_far: Task) -> Task:
        place = so_far.stops[-1] if so_far.stops else force.where.at
        is_friendly = view.owner(place) in view.friends(force.side)
        if self.to in (Stance.INSIDE, Stance.STORM) and FORTRESS not in view.tags(place):
            raise Refused(f"{place} is not a fortress.")
        if self.to is Stance.INSIDE and not is_friendly:
            raise Refused(f"{place} is not a friendly fortress.")
        if self.to is Stance.STORM and is_friendly:
            raise Refused(f"{place} is a friendly fortress.")
        return so_far.but(stance=self.to)
