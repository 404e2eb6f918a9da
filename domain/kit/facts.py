"""A fact that says how it changes the state, how it reads, and what led to it."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import msgspec

from decklog.domain.causes import Causes, PastEvent
from decklog.domain.kit.units import names
from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN
from decklog.domain.schema import plain
from decklog.domain.system import Rule, Telling, Weight
from decklog.domain.words import listed, side_title

_BOOKKEEPING = ("time", "cause", "version")


class GameFact(Fact):
    """A result of a `Rulebook`. Its tag has the rule set's name and a dot, as in `ca.moved`."""

    wording: ClassVar[str] = ""
    """A sentence for the log, with its fields or the `scenario` in braces: "{ship} sinks."."""
    weight: ClassVar[Weight] = Weight.RESULT
    decided_by: ClassVar[tuple[Rule, ...]] = ()
    """The rules whose throw, if it comes just before this fact, is its cause."""

    def apply(self, state: Any) -> Any:
        """The state after this fact. Loading a campaign calls it, so no rule belongs here."""
        raise NotImplementedError(f"{self.kind} does not say how it changes the state")

    def tell(self, before: Any) -> Telling:
        """The fact in words, given the state just before it, if `wording` is not enough."""
        text = self.wording.format(scenario=before.scenario, **msgspec.structs.asdict(self))
        return Telling(text, self.weight)

    def causes(self, it: PastEvent[Any]) -> Causes | None:
        """The earlier entries that it directly follows from. None leaves that unsaid."""
        rules = [rule.id for rule in self.decided_by]
        return Causes(it.throw(*rules)) if rules else None


class Update(GameFact):
    """A fact whose fields replace the state's fields of the same names."""

    weight = Weight.DETAIL
    also_sets: ClassVar[Mapping[str, object]] = {}

    def apply(self, state: Any) -> Any:
        names = (name for name in self.__struct_fields__ if name not in _BOOKKEEPING)
        return state.but(**{name: getattr(self, name) for name in names}, **self.also_sets)


class FleetsFormed(GameFact):
    """An opening fact that brings in every ship. A subclass says what type its `ships` are."""

    ships: tuple[Any, ...]

    def apply(self, state: Any) -> Any:
        return state.with_units(*self.ships)

    def tell(self, before: Any) -> Telling:
        after, sides = self.apply(before), before.scenario.sides
        fleets = (f"{side_title(side)}: {listed(names(after.units_of(side)))}." for side in sides)
        return Telling(" ".join(fleets), self.weight)


class Position(Update):
    """One lane's part of a position, from which a branch or a forecast starts.

    Its `version` goes up if the meaning of its fields ever changes.
    """

    lane: ClassVar[str] = OPEN
    wording = "The position is set out."
    version: int

    @classmethod
    def of(cls, state: Any) -> Self:
        names = (name for name in cls.__struct_fields__ if name not in _BOOKKEEPING)
        return cls(1, **{name: getattr(state, name) for name in names})


class WholePosition(Position, tag="kit.position"):
    """The position of a game that has no secrets, and declares no `Position` of its own."""

    values: dict[str, Any]

    @classmethod
    def of(cls, state: Any) -> Self:
        return cls(1, {name: value for name, value in plain(state).items() if name != "scenario"})

    def apply(self, state: Any) -> Any:
        return msgspec.convert({"scenario": plain(state.scenario), **self.values}, type(state))
