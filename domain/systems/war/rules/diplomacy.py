"""War, neutrality and alliance, and leave to pass."""

from typing import Self

from msgspec import field

from decklog.domain import kit
from decklog.domain.errors import Refused
from decklog.domain.system import Name, Rule
from decklog.domain.systems.war.model import State, pair
from decklog.domain.systems.war.order import WarOrder, side_meant
from decklog.domain.systems.war.records import News
from decklog.domain.systems.war.scenario import Relation
from decklog.domain.systems.war.world import World
from decklog.domain.words import capitalised

RELATIONS = Rule(
    "The sides",
    id="war.relations",
    house="Each pair of sides is at war, neutral or allied. One side can declare war or leave an "
    "alliance, but peace and alliance take both. Allies share what they see, and their depots. "
    "A dormant side is neutral to all, and enters the war if it is invaded.",
)
_ONLY_WITH_OTHERS = kit.printed_only(RELATIONS, lambda view: view.scenario.sides[1:])
_WARMTH = list(Relation)


def set_relation(
    world: World, side: str, other: str, to: Relation, hour: int | None = None
) -> None:
    for each in side, other:
        wake(world, each, hour)
    now, both = world.state.now, (f"{side} {other}", f"{other} {side}")
    relations = {key: was for key, was in now.relations.items() if key != pair(side, other)}
    world.then(
        relations=relations if to is Relation.WAR else relations | {pair(side, other): to},
        proposals={key: offer for key, offer in now.proposals.items() if key not in both},
        passage=tuple(key for key in now.passage if key not in both),
    )
    world.announce(News(to.value, side, other=other, hour=hour))


def wake(world: World, side: str, hour: int | None = None) -> None:
    if side in world.state.now.dormant:
        world.then(dormant=tuple(each for each in world.state.now.dormant if each != side))
        world.announce(News("woke", side, hour=hour))


def _other_side(typed: str, view: State, side: str) -> str:
    other = side_meant(typed, view, side)
    if other == side:
        raise Refused("That is your own side. Name another.")
    if other in view.now.beaten:
        raise Refused(f"{view.title(other)} is out of the war.")
    return other


class Treat(WarOrder, tag="relation"):
    """Declares war or leaves an alliance, or proposes peace or an alliance, for all to hear.

    The other side accepts by giving the same order.
    """

    label = "Declare or propose"
    wording = "be {to} with {other}"
    secret = False
    reaches_others = True
    other: Name = field(name="with")
    to: Relation

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for other in view.scenario.sides:
            yield cls.candidate(other=other, to=list(Relation))

    def in_words(self) -> str:
        return f"seek to be {'at war' if self.to is Relation.WAR else self.to} with {self.other}"

    def accepts(self, view: State, side: str) -> bool:
        return view.now.proposals.get(f"{self.other} {side}") is self.to

    def deed(self, view: State, side: str) -> str:
        """What it does, as things stand: `declare war on Harnau`."""
        other, verb = view.title(self.other), "accept" if self.accepts(view, side) else "propose"
        if self.to is Relation.WAR:
            return f"declare war on {other}"
        if view.relation(side, self.other) is Relation.ALLIED:
            return f"leave the alliance with {other}"
        return f"{verb} {'peace' if self.to is Relation.NEUTRAL else 'an alliance'} with {other}"

    def warning(self, view: State, side: str) -> str:
        is_cooler = _WARMTH.index(self.to) < _WARMTH.index(view.relation(side, self.other))
        return f"{capitalised(self.deed(view, side))}, for all to hear?" if is_cooler else ""

    def check(self, view: State, side: str) -> Self:
        other = _other_side(self.other, view, side)
        if view.relation(side, other) is self.to:
            raise Refused(f"That is how you stand with {view.title(other)} already.")
        if other in view.now.dormant and self.to is not Relation.WAR:
            raise Refused(f"{view.title(other)} is dormant, and cannot answer.")
        return self.but(other=other)

    def act(self, world: World, side: str) -> None:
        proposals = world.state.now.proposals
        is_cooler = _WARMTH.index(self.to) < _WARMTH.index(world.state.relation(side, self.other))
        if is_cooler or proposals.get(f"{self.other} {side}") is self.to:
            set_relation(world, side, self.other, self.to)
        else:
            world.then(proposals=proposals | {f"{side} {self.other}": self.to})
            world.announce(News("proposed", side, other=self.other, words=self.to.value))


class GivePassage(WarOrder, tag="passage"):
    """Gives a neutral side leave to march through your places, or takes it back."""

    label = "Give leave to pass"
    secret = False
    to: Name
    allowed: bool = True

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for other in view.sides:
            yield cls.candidate(to=other, allowed=f"{side} {other}" not in view.now.passage)

    def in_words(self) -> str:
        return f"{'give' if self.allowed else 'refuse'} {self.to} leave to pass"

    def check(self, view: State, side: str) -> Self:
        other = _other_side(self.to, view, side)
        if view.relation(side, other) is not Relation.NEUTRAL:
            raise Refused(
                f"Only a neutral needs leave to pass, and {view.title(other)} is not one."
            )
        return self.but(to=other)

    def act(self, world: World, side: str) -> None:
        key = f"{side} {self.to}"
        others = tuple(each for each in world.state.now.passage if each != key)
        world.then(passage=(*others, key) if self.allowed else others)
        world.announce(News("passage" if self.allowed else "no passage", side, other=self.to))
