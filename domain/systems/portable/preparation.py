"""Checks a scenario, and rates its ships."""

from decklog.domain.errors import BadField
from decklog.domain.log.lanes import side_name
from decklog.domain.systems.portable.rating import rate
from decklog.domain.systems.portable.scenario import PortableScenario
from decklog.domain.systems.portable.state import Ship
from decklog.domain.systems.portable.victory import DRAW
from decklog.domain.words import automaton_sides, check_unique, field_name


def prepare(scenario: PortableScenario) -> PortableScenario:
    sides = tuple(side_name(side, ("sides",)) for side in scenario.sides)
    if len({*sides, DRAW}) < 3:
        raise BadField(("sides",), f'the two need different names, and neither may be "{DRAW}".')
    scenario.sea.check(("sea",))
    check_unique((ship.name for ship in scenario.ships), "ship", ("ships",))
    hexes = scenario.sea.berths((ship.at for ship in scenario.ships), "ships")
    ships = tuple(
        ship.but(side=field_name(ship.side, sides, "side", ("ships", i, "side")), at=str(at))
        for i, (ship, at) in enumerate(zip(scenario.ships, hexes, strict=True))
    )
    for side in sides:
        if not any(ship.side == side for ship in ships):
            raise BadField(("ships",), f"{side} has no ship.")
    automaton = automaton_sides(scenario.automaton, sides)
    scenario = scenario.but(sides=sides, ships=ships, automaton=automaton)
    fleets(scenario)
    return scenario


def fleets(scenario: PortableScenario) -> tuple[Ship, ...]:
    return tuple(rate(ship, scenario.house, ("ships", i)) for i, ship in enumerate(scenario.ships))
