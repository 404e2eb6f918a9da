"""Checks a scenario, and sets out its ships."""

from decklog.domain import kit
from decklog.domain.boards.hex_sea import check_each_side_has_a_ship
from decklog.domain.errors import BadField
from decklog.domain.log.lanes import side_name
from decklog.domain.system import Telling, Weight
from decklog.domain.systems.portable.model import Ship, State, Turn
from decklog.domain.systems.portable.rules.ratings import rate
from decklog.domain.systems.portable.rules.victory import DRAW
from decklog.domain.systems.portable.scenario import PortableScenario
from decklog.domain.words import automaton_sides, field_name, listed, side_title


def prepare(scenario: PortableScenario) -> PortableScenario:
    sides = tuple(side_name(side, ("sides",)) for side in scenario.sides)
    if len({*sides, DRAW}) < 3:
        raise BadField(("sides",), f'the two need different names, and neither may be "{DRAW}".')
    hexes = scenario.sea.starting_hexes(scenario.ships)
    ships = tuple(
        ship.but(side=field_name(ship.side, sides, "side", ("ships", i, "side")), at=str(at))
        for i, (ship, at) in enumerate(zip(scenario.ships, hexes, strict=True))
    )
    check_each_side_has_a_ship(sides, ships)
    automaton = automaton_sides(scenario.automaton, sides)
    scenario = scenario.but(sides=sides, ships=ships, automaton=automaton)
    fleets(scenario)
    return scenario


def fleets(scenario: PortableScenario) -> tuple[Ship, ...]:
    return tuple(rate(ship, scenario.house, ("ships", i)) for i, ship in enumerate(scenario.ships))


class Formed(kit.GameFact, tag="portable.formed"):
    ships: tuple[Ship, ...]

    def apply(self, state: State) -> State:
        return state.with_units(*self.ships)

    def tell(self, before: State) -> Telling:
        after, sides = self.apply(before), before.scenario.sides
        fleets = (f"{side_title(s)}: {listed(kit.names(after.units_of(s)))}." for s in sides)
        return Telling(" ".join(fleets), Weight.RESULT)


class PositionTaken(kit.Position, tag="portable.position"):
    turn: Turn
    ships: tuple[Ship, ...]
    outcome: str | None = None

    @classmethod
    def of(cls, state: State) -> "PositionTaken":
        return cls(1, state.turn, tuple(state.every_unit()), state.outcome)

    def apply(self, state: State) -> State:
        return State(state.scenario, self.turn, outcome=self.outcome).with_units(*self.ships)
