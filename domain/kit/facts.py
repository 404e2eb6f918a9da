"""A fact that says how it changes the state, how it reads, and what led to it."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import msgspec

from decklog.domain.causes import Causes, PastEvent
from decklog.domain.frozen import Frozen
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
    """A sentence for the log, with its fields or the `scenario` in braces: "{ship} sinks.".

    A fact with no words reads as the situation that it leaves, or as the score if it ends the game.
    """
    weight: ClassVar[Weight] = Weight.RESULT
    decided_by: ClassVar[tuple[Rule, ...]] = ()
    """The rules whose throw, if it comes just before this fact, is its cause."""

    def apply(self, state: Any) -> Any:
        """The state after this fact. Loading a campaign calls it, so no rule belongs here."""
        raise NotImplementedError(f"{self.kind} does not say how it changes the state")

    def tell(self, before: Any) -> Telling | str:
        """The fact in words, given the state just before it. Bare text has the fact's `weight`."""
        return self.wording.format(scenario=before.scenario, **msgspec.structs.asdict(self))

    def causes(self, it: PastEvent[Any]) -> Causes | None:
        """The earlier entries that it directly follows from. None leaves that unsaid."""
        rules = [rule.id for rule in self.decided_by]
        return Causes(it.throw(*rules)) if rules else None


class Update(GameFact):
    """A fact whose fields replace the state's fields of the same names."""

    weight = Weight.DETAIL
    also_sets: ClassVar[Mapping[str, object]] = {}

    def apply(self, state: Any) -> Any:
        return state.but(**self._fields_from(self), **self.also_sets)

    @classmethod
    def _fields_from(cls, record: object) -> dict[str, Any]:
        names = (name for name in cls.__struct_fields__ if name not in _BOOKKEEPING)
        return {name: getattr(record, name) for name in names}


class TurnUpdate(Update):
    """An update to the state's record of the present turn, which the state's `then` changes."""

    def apply(self, state: Any) -> Any:
        return state.then(**self._fields_from(self), **self.also_sets)


class UnitUpdate(GameFact):
    """A fact whose records, alone or in tuples, are units as they now are."""

    def apply(self, state: Any) -> Any:
        groups = (v if isinstance(v, tuple) else (v,) for v in msgspec.structs.astuple(self))
        return state.with_units(*(u for group in groups for u in group if isinstance(u, Frozen)))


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
        return cls(1, **cls._fields_from(state))


class WholePosition(Position, tag="kit.position"):
    """The position of a game that has no secrets, and declares no `Position` of its own."""

    values: dict[str, Any]

    @classmethod
    def of(cls, state: Any) -> Self:
        return cls(1, {name: value for name, value in plain(state).items() if name != "scenario"})

    def apply(self, state: Any) -> Any:
        return msgspec.convert({"scenario": plain(state.scenario), **self.values}, type(state))
