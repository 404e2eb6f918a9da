"""What all of the war's orders have in common."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from decklog.domain import kit
from decklog.domain.errors import DecklogError, Refused
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.map_input import Outlook
from decklog.domain.offers import Order
from decklog.domain.system import Name
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.names import NameIndex
from decklog.domain.systems.war.records import Force
from decklog.domain.systems.war.world import World
from decklog.domain.words import find_name, listed, sentence, twin_of


class WarOrder(kit.GameOrder):
    """An order that acts on a `World`. The rulebook then writes what it has done."""

    secret = True
    reaches_others: ClassVar[bool] = False
    """Whether it may change what other sides know. If so it writes to every lane, in any case."""

    def act(self, world: World, side: str) -> None:
        raise NotImplementedError

    def outlook(self, view: State, side: str) -> Outlook:
        """What follows from an order in a war depends on secrets, so it has no odds to show."""
        return Outlook(sentence(self.in_words()))


class QuietOrder(WarOrder):
    """An order that throws nothing, and that no other side can notice until the turn is run."""

    routine = True


def is_legal(order: Order, view: State, side: str) -> bool:
    assert isinstance(order, WarOrder)
    try:
        order.check(view, side)
    except DecklogError:
        return False
    return True


def free_forces(view: State, side: str) -> Iterator[Force]:
    """The forces that can take orders."""
    held = {p.force for b in view.knowledge.battles.values() for p in b.parties if p.side == side}
    forces = view.realms[side].forces.values()
    return (force for force in forces if not force.aboard and force.name not in held)


def free_force(view: State, side: str, name: str) -> Iterator[Force]:
    """The force of that name, if it can take orders."""
    force = view.realms[side].forces.get(name)
    if force and not force.aboard and not view.battle_of(force):
        yield force


def standing_with(view: State, force: Force) -> list[str]:
    """The names of the side's other forces that stand with it, and can take orders."""
    near = (f for f in free_forces(view, force.side) if f.where.places == force.where.places)
    return [f.name for f in near if f is not force and f.where.point == force.where.point]


def pairs_together(view: State, side: str) -> Iterator[tuple[Force, list[str]]]:
    """Each force that can take orders, with the names of the others that stand with it."""
    groups: dict[object, list[Force]] = {}
    for force in free_forces(view, side):
        groups.setdefault(force.where.point, []).append(force)
    for group in groups.values():
        yield from ((force, [f.name for f in group if f is not force]) for force in group)


class OrderForEach(QuietOrder):
    """An order whose choices are worked out for each force, so a screen asks only for one's."""

    force: Name

    @classmethod
    def candidates_of(cls, view: State, force: Force) -> kit.Candidates:
        yield cls.candidate(force=force.name)

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for force in free_forces(view, side):
            yield from cls.candidates_of(view, force)

    @classmethod
    def candidates_for(cls, view: State, side: str, unit: str) -> kit.Candidates:
        for force in free_force(view, side, unit):
            yield from cls.candidates_of(view, force)


def check_together(one: Force, other: Force) -> None:
    if one.name == other.name:
        raise Refused(f"That takes two forces, and both of these are {one.name}.")
    if one.where.point != other.where.point:
        raise Refused(f"{one.name} and {other.name} are not in the same place.")


def check_new_name(name: str, taken: Iterable[str], what: str) -> None:
    if twin := twin_of(name, taken):
        raise Refused(f'The name "{twin}" has already been given to {what}.')


def check_new_force(name: str, view: State, side: str) -> None:
    realm = view.realms[side]
    check_new_name(name, (*realm.forces, *realm.expected), "a force of yours")


def side_meant(typed: str, view: State, giver: str) -> str:
    """The side that an order is for. It is its giver's, unless another is named."""
    if typed:
        return NameIndex(view.scenario.sides, "side").find(typed)
    if giver == UMPIRE and view.scenario.sides[1:]:
        raise Refused(f"Say which side this is for: side={listed(view.scenario.sides, 'or')}.")
    return view.scenario.sides[0] if giver == UMPIRE else giver


def key_meant(typed: str, keys: Iterable[str], what: str) -> str:
    """A ledger, a unit type or the like."""
    keys = list(keys)
    if not keys:
        raise Refused(f'This campaign has no {what}. One can be added with the order "add".')
    return NameIndex(keys, what).match(typed) or find_name(typed, keys, what)
