"""Finding and changing the ships, troops or counters in a state."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Generic, Protocol, Self, TypeVar, cast

from decklog.domain.errors import Refused
from decklog.domain.invariants import one_of
from decklog.domain.words import find_name, side_title

Side = Annotated[str, one_of("a side", lambda state: state.scenario.sides)]
SideOrBlank = Annotated[str, one_of("a side", lambda state: state.scenario.sides, blank=True)]
ShipName = Annotated[str, one_of("a ship", lambda state: state.ships)]


class GameUnit(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def side(self) -> str: ...

    @property
    def why_out(self) -> str:
        """Blank while it is in play, and afterwards the end of a sentence such as "has sunk"."""

    def but(self, **changes: Any) -> Self: ...


U = TypeVar("U", bound=GameUnit)


class HasUnits(Generic[U]):
    """Mix this into a state that keeps its units in a tuple, or in a dictionary by name."""

    __slots__ = ()
    units_field: ClassVar[str] = "ships"
    unit_noun: ClassVar[str] = "ship"

    def every_unit(self) -> Iterable[U]:
        units = getattr(self, self.units_field)
        return cast(Iterable[U], units.values() if isinstance(units, dict) else units)

    def __getitem__(self, name: str) -> U:
        units = getattr(self, self.units_field)
        if not isinstance(units, dict):
            units = {unit.name: unit for unit in units}
        return cast(U, units[name])

    def units_of(self, side: str) -> list[U]:
        """A side's units, whether or not they are still in play."""
        return [unit for unit in self.every_unit() if unit.side == side]

    def in_play(self, side: str) -> list[U]:
        return [unit for unit in self.every_unit() if unit.side == side and not unit.why_out]

    def enemies(self, side: str) -> list[U]:
        """The other sides' units that are still in play."""
        return [unit for unit in self.every_unit() if unit.side != side and not unit.why_out]

    def named(self, typed: str, *, even_if_out: bool = False) -> U:
        """The unit that a player means, however loosely the name was typed."""
        unit = self[find_name(typed, [unit.name for unit in self.every_unit()], self.unit_noun)]
        if unit.why_out and not even_if_out:
            raise Refused(f"{unit.name} {unit.why_out}.")
        return unit

    def own(self, typed: str, side: str, *, even_if_out: bool = False) -> U:
        unit = self.named(typed, even_if_out=even_if_out)
        if unit.side != side:
            raise Refused(f"{unit.name} is on the {side_title(unit.side)} side.")
        return unit

    def enemy(self, typed: str, side: str) -> U:
        unit = self.named(typed)
        if unit.side == side:
            raise Refused(f"{unit.name} is a friend.")
        return unit

    def with_units(self, *units: U) -> Self:
        """Each of these replaces the unit of its name, or else is added."""
        old, new = getattr(self, self.units_field), {unit.name: unit for unit in units}
        if isinstance(old, dict):
            every: object = old | new
        else:
            every = tuple(({unit.name: unit for unit in old} | new).values())
        return cast(Self, cast(Any, self).but(**{self.units_field: every}))

    def updated(self, name: str, /, **changes: Any) -> Self:
        """The state with some fields of one unit changed."""
        return self.with_units(self[name].but(**changes))


def names(units: Iterable[GameUnit]) -> list[str]:
    return [unit.name for unit in units]
