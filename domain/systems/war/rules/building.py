"""Raising units, repairing them, building works, and the coming of reinforcements."""

from collections.abc import Mapping
from fractions import Fraction
from math import ceil
from typing import Self

from decklog.domain import kit
from decklog.domain.battles import UnitCondition
from decklog.domain.errors import Refused
from decklog.domain.map_input import Outlook
from decklog.domain.printouts import house
from decklog.domain.system import Name, OrderField, Rule
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.names import unused
from decklog.domain.systems.war.order import QuietOrder, check_new_force, check_new_name, key_meant
from decklog.domain.systems.war.records import (
    Building,
    Expected,
    Force,
    News,
    Task,
    Unit,
    Whereabouts,
)
from decklog.domain.systems.war.rules import menus
from decklog.domain.systems.war.rules.accounts import amounts
from decklog.domain.systems.war.rules.forces import check_room_for_a_force
from decklog.domain.systems.war.rules.marching import PlainOrder
from decklog.domain.systems.war.scenario import Amounts, Label, Standing, Thing
from decklog.domain.systems.war.world import World
from decklog.domain.words import capitalised, commas, counted

BUILDING = Rule(
    "Raising, repair and building",
    id="war.building",
    house="A unit is raised, and works are built, at a place of one's own that is not besieged. "
    "They are paid for at once, and are lost if the place falls first. A force repairs while it "
    "rests at a friendly place of the right kind.",
)


@kit.printed_with(BUILDING)
def _figures(view: State) -> kit.Passages:
    rules = view.scenario.house
    yield house(
        f"A unit regains {rules.repair_percent}% of its full strength, guns and speed a turn, at "
        f"{rules.repair_cost_percent}% of what that would cost new."
    )


def _check_site(typed: str, view: State, side: str, tag: str = "") -> str:
    place = view.atlas.names.find(typed)
    if view.owner(place) != side:
        raise Refused(f"{place} is not yours.")
    if view.holding(place).besieger:
        raise Refused(f"{place} is besieged.")
    if tag and tag not in view.tags(place):
        raise Refused(f'That takes a place with the tag "{tag}", which {place} lacks.')
    return place


def _sites(view: State, side: str) -> list[str]:
    return [place for place in view.places_of(side) if not view.holding(place).besieger]


def _price_list(
    name: str, label: str, costs: Mapping[str, Amounts], view: State, side: str
) -> OrderField:
    """A menu of what the side can afford."""
    titles = menus.titles(view, (key for key in costs if can_afford(costs[key], view, side)))
    words = {k: f"{title}: {amounts(costs[k], view) or 'free'}" for k, title in titles.items()}
    return menus.menu(name, label, words)


def can_afford(cost: Amounts, view: State, side: str) -> bool:
    ledgers = view.realms[side].books.ledgers
    return all(ledgers.get(ledger, 0) >= amount for ledger, amount in cost.items())


def _check_cost(cost: Amounts, view: State, side: str) -> None:
    if not can_afford(cost, view, side):
        has = {ledger: view.realms[side].books.ledgers.get(ledger, 0) for ledger in cost}
        raise Refused(f"That costs {amounts(cost, view)}, and you have {amounts(has, view)}.")


def _pay(world: World, side: str, cost: Amounts, reason: str) -> None:
    for ledger, amount in sorted(cost.items()):
        world.credit(side, ledger, -amount, reason, "paid")


def new_name(view: State, side: str, stem: str) -> str:
    """A name that is free both for a unit and for the force that it makes."""
    realm = view.realms[side]
    return unused(stem, (*realm.unit_names(), *realm.forces, *realm.expected))


def new_force(
    world: World, side: str, name: str, kind: str, place: str, strength: int = 0
) -> Force:
    strength = strength or world.state.scenario.unit_types[kind].strength or 1
    return world.form(side, name, Whereabouts(place), Unit(name, kind, strength, strength))


def commission(world: World, force: Force) -> None:
    """A new force takes the field, and its units' service begins."""
    kind = "commissioned" if any(map(world.state.particulars, force.units)) else "raised"
    news = News(kind, force.side, force.name, force.where.places)
    world.put(force.but(since=world.state.now.day * 24))
    world.whisper(news)
    for unit in force.units:
        world.record(Thing.UNIT, news.but(who=unit.name))


class Raise(QuietOrder, tag="raise"):
    """Raises a new unit, as a force of its own. Only a type that has a cost can be raised."""

    label = "Raise a unit"
    wording = "raise {name} at {at}"
    type: Name
    at: Name
    name: Label = ""

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for_sale = {name: kind for name, kind in view.scenario.unit_types.items() if kind.cost}
        own = _sites(view, side) if for_sale else []
        for name, kind in for_sale.items():
            sites = (place for place in own if kind.raised_at in ("", *view.tags(place)))
            yield cls.candidate(type=name, at=kit.Legal(sites))

    def form(self, view: State, side: str) -> kit.Form:
        types, own = view.scenario.unit_types, _sites(view, side)
        tags = {"", *(tag for place in own for tag in view.tags(place))}
        costs = {name: each.cost for name, each in types.items() if each.raised_at in tags}
        yield _price_list(
            "type", "Type", {n: cost for n, cost in costs.items() if cost}, view, side
        )
        tag = types[self.type].raised_at if self.type in types else ""
        yield OrderField("at", "At", [place for place in own if tag in ("", *view.tags(place))])
        yield OrderField("name", "Its name, if you have one for it")

    def outlook(self, view: State, side: str) -> Outlook:
        about = view.scenario.unit_types[self.type]
        upkeep = about.upkeep and f"and then {amounts(about.upkeep, view)} a turn"
        ready = f"in {counted(about.build_turns, 'turn')}" if about.build_turns else "at once"
        cost = commas((amounts(about.cost, view), upkeep))
        return Outlook(f"{self.name} is ready at {self.at} {ready}, for {cost}.")

    def check(self, view: State, side: str) -> Self:
        kind = key_meant(self.type, view.scenario.unit_types, "unit type")
        about, title = view.scenario.unit_types[kind], view.scenario.title_of(kind)
        if not about.cost:
            raise Refused(f'{capitalised(title)} has no cost, so it is raised only by a "decree".')
        place = _check_site(self.at, view, side, about.raised_at)
        _check_cost(about.cost, view, side)
        listed = (each for each in about.names if new_name(view, side, each) == each)
        plain = new_name(view, side, f"{place} {title.title()}"[:100])
        name = self.name or next(listed, plain)
        check_new_name(name, view.realms[side].unit_names(), "a unit of yours")
        check_new_force(name, view, side)
        check_room_for_a_force(view, side)
        return self.but(type=kind, at=place, name=name)

    def act(self, world: World, side: str) -> None:
        state, about = world.state, world.state.scenario.unit_types[self.type]
        _pay(world, side, about.cost, f"raising {self.name}")
        force = new_force(world, side, self.name, self.type, self.at)
        if about.build_turns:
            day = state.now.day + about.build_turns * state.calendar.turn_days
            state.realms[side].expected[force.name] = Expected(force, day, built=True)
            ready = state.calendar.in_words(day)
            kind = "laid down" if about.ship else "raising"
            world.whisper(News(kind, side, self.name, (self.at,), what=ready))
        else:
            commission(world, force)


class Build(QuietOrder, tag="build"):
    """Builds works, such as a fortress or a depot, at a place of yours."""

    label = "Build"
    wording = "build {works} at {at}"
    works: Name
    at: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for name in view.scenario.works:
            yield cls.candidate(works=name, at=view.places_of(side))

    def form(self, view: State, side: str) -> kit.Form:
        costs = {name: each.cost for name, each in view.scenario.works.items()}
        yield _price_list("works", "What", costs, view, side)
        lacking = (place for place in _sites(view, side) if self.works not in view.tags(place))
        yield OrderField("at", "At", [*lacking])

    def outlook(self, view: State, side: str) -> Outlook:
        about, title = view.scenario.works[self.works], view.scenario.title_of(self.works)
        turns, cost = counted(about.turns, "turn"), amounts(about.cost, view) or "nothing"
        return Outlook(f"The {title} at {self.at} takes {turns}, and costs {cost}.")

    def check(self, view: State, side: str) -> Self:
        works = key_meant(self.works, view.scenario.works, "kind of works")
        place = _check_site(self.at, view, side)
        begun = (each.works for each in view.realms[side].books.building if each.place == place)
        if works in (*view.tags(place), *begun):
            raise Refused(f"{place} has that already, or it has been begun.")
        _check_cost(view.scenario.works[works].cost, view, side)
        return self.but(works=works, at=place)

    def act(self, world: World, side: str) -> None:
        state, about = world.state, world.state.scenario.works[self.works]
        _pay(world, side, about.cost, f"building at {self.at}")
        new = Building(self.works, self.at, state.now.day + about.turns * state.calendar.turn_days)
        world.book(side, building=(*state.realms[side].books.building, new))
        world.whisper(News("building", side, where=(self.at,), what=self.works))


def can_repair(view: State, side: str, unit: Unit, place: str) -> bool:
    holding = view.holding(place)
    is_fit = view.type_of(unit).repaired_at in ("", *view.tags(place))
    return is_fit and holding.owner in view.friends(side) and not holding.besieger


class Repair(PlainOrder, tag="repair"):
    """Has a force make good its losses, where it is or at the end of its march."""

    label = "Repair"
    wording = "repair {force}"

    def task(self, view: State, force: Force, so_far: Task) -> Task:
        place = so_far.stops[-1] if so_far.stops else force.where.at
        if not (worn := [unit for unit in force.units if not unit.is_whole]):
            raise Refused(f"{force.name} has nothing to repair.")
        if not any(can_repair(view, force.side, unit, place) for unit in worn):
            tag = view.type_of(worn[0]).repaired_at
            needs = f'a friendly place with the tag "{tag}"' if tag else "a friendly place"
            raise Refused(f"{force.name} cannot repair at {place}. It needs {needs}, unbesieged.")
        return so_far.but(repairs=True)


def repair_all(world: World) -> None:
    """A force repairs only if it has rested for the whole turn."""
    state = world.state
    for force in state.forces():
        has_rested = force.since <= state.now.day * 24 and force.fought < state.now.turn
        if force.task.repairs and force.where.place and has_rested and not state.battle_of(force):
            units = tuple(_repaired(world, unit, force) for unit in force.units)
            goes_on = not all(unit.is_whole for unit in units)
            world.put(force.but(units=units, task=force.task.but(repairs=goes_on)))


def _repaired(world: World, unit: Unit, force: Force) -> Unit:
    """Its price goes by the largest share that it regains, of its strength or anything else."""
    state, side, step = world.state, force.side, world.state.scenario.house.repair_percent
    gain = min(-(-unit.full * step // 100), unit.full - unit.strength)
    worst = min(unit.condition.speed, unit.condition.torpedoes, *unit.condition.guns)
    share = max(Fraction(gain, unit.full), Fraction(min(step, 100 - worst), 100))
    share *= Fraction(state.scenario.house.repair_cost_percent, 100)
    cost = {ledger: ceil(new * share) for ledger, new in state.type_of(unit).cost.items()}
    mended = unit.but(strength=unit.strength + gain, condition=_mended(unit.condition, step))
    is_possible = can_repair(state, side, unit, force.where.at) and can_afford(cost, state, side)
    if mended == unit or not is_possible:
        return unit
    _pay(world, side, cost, f"repairing {unit.name}")
    kind = "repaired" if mended.is_whole else "mending"
    news = News(kind, side, unit.name, force.where.places, number=mended.strength, total=unit.full)
    world.whisper(news)
    if mended.is_whole:
        world.record(Thing.UNIT, news.but(hour=state.next_day * 24 - 1))
    return mended


def _mended(condition: UnitCondition, step: int) -> UnitCondition:
    guns = tuple(min(battery + step, 100) for battery in condition.guns)
    return UnitCondition(
        guns=guns if min(guns, default=100) < 100 else (),
        speed=min(condition.speed + step, 100),
        torpedoes=100 if step else condition.torpedoes,
    )


def bring_in(world: World) -> None:
    """At the start of a turn: new units and works that are ready, and the wounded who are well."""
    for side in world.state.sides:
        state, realm = world.state, world.state.realms[side]
        for coming in list(realm.expected.values()):
            force, place = coming.force, coming.force.where.at
            if coming.built and state.owner(place) != side:
                del realm.expected[coming.key]
                world.whisper(News("abandoned", side, force.name, (place,)))
            elif coming.day < state.next_day:
                del realm.expected[coming.key]
                commission(world, force)
        _finish_works(world, side)
        for character in list(realm.characters.values()):
            if character.state is Standing.WOUNDED and character.until < state.next_day:
                realm.characters[character.name] = character.but(state=Standing.ACTIVE, until=0)
                world.whisper(News("active", side, character.name))
                world.record(Thing.CHARACTER, News("active", side, character.name))


def _finish_works(world: World, side: str) -> None:
    state, unfinished = world.state, []
    for each in state.realms[side].books.building:
        holding = state.holding(each.place)
        if holding.owner != side:
            world.whisper(
                News("abandoned", side, state.scenario.title_of(each.works), (each.place,))
            )
        elif each.day < state.next_day:
            world.hold(holding.but(built=(*holding.built, each.works)))
            world.tell(News("built", side, where=(each.place,), what=each.works))
        else:
            unfinished.append(each)
    world.book(side, building=tuple(unfinished))
