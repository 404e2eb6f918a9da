"""Splitting and merging forces, embarking them, dummies, and who commands."""

from collections.abc import Sequence
from typing import Self

from decklog.domain import kit
from decklog.domain.errors import Refused
from decklog.domain.system import Name, OrderField, Rule
from decklog.domain.systems.war.model import Realm, State
from decklog.domain.systems.war.names import NameIndex, unused
from decklog.domain.systems.war.order import (
    OrderForEach,
    QuietOrder,
    check_new_force,
    check_together,
    free_forces,
    pairs_together,
    standing_with,
)
from decklog.domain.systems.war.records import Force, News, Unit
from decklog.domain.systems.war.rules import menus
from decklog.domain.systems.war.rules.marching import with_task
from decklog.domain.systems.war.scenario import (
    MOST_FORCES,
    SEA,
    Label,
    Names,
    Standing,
    Strength,
    Thing,
)
from decklog.domain.systems.war.world import World
from decklog.domain.words import counted

FORCES = Rule(
    "Forces",
    id="war.forces",
    house="Forces that stand together may split, merge, embark and land while orders are given, "
    "and it takes no time. Units aboard are lost with the transports that carry them.",
)


def units_meant(typed: Sequence[str], force: Force) -> tuple[str, ...]:
    """The units' names. One with a comma in it may have been cut in two as it was typed."""
    index = NameIndex((unit.name for unit in force.units), f"unit in {force.name}")
    names, pieces = [], list(typed)
    while pieces:
        runs = (n for n in (3, 2) if pieces[n - 1 :] and index.match(", ".join(pieces[:n])))
        length = next(runs, 1)
        names.append(index.find(", ".join(pieces[:length])))
        del pieces[:length]
    return tuple(dict.fromkeys(names))


def check_room_for_a_force(view: State, side: str) -> None:
    if len(view.realms[side].forces) + len(view.realms[side].expected) >= MOST_FORCES:
        raise Refused(f"A side may have {MOST_FORCES:,} forces.")


def _spare_name(name: str, view: State, side: str) -> str:
    return unused(name, (*view.realms[side].forces, *view.realms[side].expected))


def _put_with_new_route(world: World, force: Force) -> None:
    """Its units have changed, and so may its pace and the links that it can use."""
    force = with_task(world.state.seen_by(force.side), force, force.task)
    world.put(force if force.route or force.task.follows else force.halted())


class Split(OrderForEach, tag="split"):
    """Detaches some of a force's units as a new force, where it stands."""

    label = "Detach"
    wording = "detach {name} from {force}"
    units: Names
    name: Label = ""

    @classmethod
    def candidates_of(cls, view: State, force: Force) -> kit.Candidates:
        if force.units[1:]:
            yield cls.candidate(force=force.name, units=(force.units[-1].name,))

    def form(self, view: State, side: str) -> kit.Form:
        units = view.own(self.force, side).units
        title = view.scenario.title_of
        words = {u.name: f"{u.name} ({title(u.type)}, {u.strength:,})" for u in units}
        yield OrderField("units", "Units to detach", [*words], control="ticks", words=words)
        yield OrderField("name", "The new force’s name, if you have one for it")

    def check(self, view: State, side: str) -> Self:
        force = view.free(self.force, side)
        units = units_meant(self.units, force)
        if not 0 < len(units) < len(force.units):
            raise Refused(f"Choose some of the units in {force.name}, and leave it at least one.")
        rest = force.but(units=tuple(unit for unit in force.units if unit.name not in units))
        if view.room_in(rest) < 0:
            raise Refused(f"The rest of {force.name} could not carry all that is aboard.")
        name = self.name or _spare_name(units[0], view, side)
        check_new_force(name, view, side)
        check_room_for_a_force(view, side)
        return self.but(force=force.name, units=units, name=name)

    def act(self, world: World, side: str) -> None:
        force = world.state.own(self.force, side)
        going = (unit for unit in force.units if unit.name in self.units)
        new = world.form(side, self.name, force.where, *going)
        shared = ("conditions", "hungry", "came_from", "since", "fought", "fell_back")
        world.put(new.but(**{key: getattr(force, key) for key in shared}))
        staying = tuple(unit for unit in force.units if unit.name not in self.units)
        _put_with_new_route(world, force.but(units=staying))
        world.whisper(News("split", side, new.name, force.where.places, what=force.name))


class Merge(OrderForEach, tag="merge"):
    """Puts a force's units into another that stands with it, which keeps its name and orders."""

    label = "Merge"
    wording = "merge {force} into {into}"
    into: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for force, others in pairs_together(view, side):
            yield cls.candidate(force=force.name, into=others)

    @classmethod
    def candidates_of(cls, view: State, force: Force) -> kit.Candidates:
        yield cls.candidate(force=force.name, into=standing_with(view, force))

    def check(self, view: State, side: str) -> Self:
        force, into = view.free(self.force, side), view.free(self.into, side)
        check_together(force, into)
        if not into.units:
            raise Refused(f"{into.name} is a dummy, and cannot take in units.")
        if view.rates(into) and not view.rates(into.but(units=into.units + force.units)):
            raise Refused(f"They have no kind of link in common. To carry {force.name}, embark it.")
        return self.but(force=force.name, into=into.name)

    def act(self, world: World, side: str) -> None:
        force, into = world.state.own(self.force, side), world.state.own(self.into, side)
        for cargo in world.state.cargo(force):
            world.put(cargo.but(aboard=into.name))
        world.remove(force)
        merged = into.but(
            units=into.units + force.units,
            commander=into.commander or force.commander,
            conditions=force.conditions | into.conditions,
            hungry=max(into.hungry, force.hungry),
        )
        _put_with_new_route(world, merged)
        world.whisper(News("merged", side, force.name, force.where.places, what=into.name))


class Embark(OrderForEach, tag="embark"):
    """Puts a force aboard transports that are at the same place."""

    label = "Embark"
    wording = "embark {force} on {on}"
    on: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for force, others in pairs_together(view, side):
            yield cls.candidate(force=force.name, on=others)

    @classmethod
    def candidates_of(cls, view: State, force: Force) -> kit.Candidates:
        yield cls.candidate(force=force.name, on=standing_with(view, force))

    def check(self, view: State, side: str) -> Self:
        force, transport = view.free(self.force, side), view.free(self.on, side)
        check_together(force, transport)
        if not force.where.place:
            raise Refused("A force can embark only at a place.")
        if not force.units or view.cargo(force):
            raise Refused(f"{force.name} is {'carrying others' if force.units else 'a dummy'}.")
        if (room := view.room_in(transport)) < force.strength:
            raise Refused(
                f"{transport.name} has room for {room:,}, and {force.name} is {force.strength:,}."
            )
        return self.but(force=force.name, on=transport.name)

    def act(self, world: World, side: str) -> None:
        force = world.state.own(self.force, side)
        world.put(force.halted().but(aboard=self.on, despatch=None))
        world.whisper(News("embarked", side, force.name, force.where.places, what=self.on))


class Land(QuietOrder, tag="land"):
    """Puts a force ashore, at the place where its transports are."""

    label = "Land"
    wording = "land {force}"
    force: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(force=[f.name for f in view.realms[side].forces.values() if f.aboard])

    def check(self, view: State, side: str) -> Self:
        force = view.own(self.force, side)
        if not force.aboard:
            raise Refused(f"{force.name} is not aboard anything.")
        transport = view.free(force.aboard, side)
        if not transport.where.place or SEA in view.tags(transport.where.at):
            raise Refused(f"{transport.name} is at sea, so there is nowhere to land.")
        return self.but(force=force.name)

    def act(self, world: World, side: str) -> None:
        force = world.state.own(self.force, side)
        world.put(force.but(aboard="", came_from="", since=world.state.now.day * 24))
        world.whisper(News("landed", side, force.name, force.where.places))


class SendDummy(QuietOrder, tag="dummy"):
    """Puts a dummy beside a force, to be marched like any other. The enemy sees only its size."""

    label = "Make a dummy"
    wording = "put a dummy, {name}, beside {force}"
    force: Name
    name: Label = ""
    looks_like: Strength = 0

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(force=[force.name for force in free_forces(view, side)])

    def form(self, view: State, side: str) -> kit.Form:
        size = self.looks_like or view.own(self.force, side).strength
        yield OrderField("name", "Its name, if you have one for it")
        yield OrderField("looks_like", "The strength that it seems to have", value=size)

    def check(self, view: State, side: str) -> Self:
        force, most = view.free(self.force, side), view.scenario.house.dummies
        if not view.scenario.fog:
            raise Refused("There is no fog in this campaign, so a dummy would deceive no one.")
        if not force.units:
            raise Refused(f"{force.name} is a dummy itself.")
        if sum(not each.units for each in view.realms[side].forces.values()) >= most:
            raise Refused(f"A side may have {counted(most, 'dummy', 'dummies')} at a time.")
        name = self.name or _spare_name("Rumour", view, side)
        check_new_force(name, view, side)
        return self.but(force=force.name, name=name, looks_like=self.looks_like or force.strength)

    def act(self, world: World, side: str) -> None:
        force = world.state.own(self.force, side)
        dummy = world.form(side, self.name, force.where)
        world.put(dummy.but(looks_like=self.looks_like, moves_as=force.types))
        world.whisper(News("dummy", side, self.name, force.where.places))


def unit_called(typed: str, realm: Realm) -> tuple[Force, str] | None:
    """The force that has the unit, and the unit's name."""
    forces = {unit.name: force for force in realm.forces.values() for unit in force.units}
    name = NameIndex(forces, "unit").match(typed)
    return (forces[name], name) if name else None


class Appoint(QuietOrder, tag="appoint"):
    """Gives a character the command of a force or a unit. He gives up any other."""

    label = "Appoint a commander"
    wording = "appoint {character} to {to}"
    character: Name
    to: Name

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        forces = kit.Legal(force.name for force in free_forces(view, side))
        yield cls.candidate(character=[*view.realms[side].characters], to=forces)

    def form(self, view: State, side: str) -> kit.Form:
        forces, realm = list(free_forces(view, side)), view.realms[side]
        posts: dict[str, Force | Unit] = {u.name: u for force in forces for u in force.units}
        posts = {f.name: f for f in forces} | {
            n: u for n, u in posts.items() if n not in realm.forces
        }
        held = {post.commander: name for name, post in posts.items()}
        words = {name: f"{name} ({held.get(name, 'no command')})" for name in realm.characters}
        yield OrderField("character", "Who", words=words)
        words = {n: f"{n} ({p.commander})" if p.commander else n for n, p in posts.items()}
        yield menus.menu("to", "To command", words)

    def check(self, view: State, side: str) -> Self:
        realm = view.realms[side]
        name = NameIndex(realm.characters, "character of yours").find(self.character)
        if (state := realm.characters[name].state) is not Standing.ACTIVE:
            raise Refused(f"{name} is {state}.")
        for force in realm.forces.values():
            if name in force.commanders and view.battle_of(force):
                raise Refused(f"{name} is with {force.name}, which must first fight its battle.")
        is_a_force = NameIndex(realm.forces, "force").match(self.to)
        force, unit = (not is_a_force and unit_called(self.to, realm)) or (
            view.own(self.to, side),
            "",
        )
        if view.battle_of(force):
            raise Refused(f"{force.name} must first fight its battle.")
        return self.but(character=name, to=unit or force.name)

    def act(self, world: World, side: str) -> None:
        forces = world.state.realms[side].forces
        to_a_unit = self.to not in forces

        def commander(of: str, was: str, may_be: bool) -> str:
            return (
                self.character if may_be and of == self.to else "" if was == self.character else was
            )

        for force in list(forces.values()):
            units = (
                u.but(commander=commander(u.name, u.commander, to_a_unit)) for u in force.units
            )
            leader = commander(force.name, force.commander, not to_a_unit)
            world.put(force.but(units=tuple(units), commander=leader))
        news = News("appointed", side, self.character, what=self.to)
        world.whisper(news)
        world.record(Thing.CHARACTER, news)
