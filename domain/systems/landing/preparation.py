"""Checks a scenario."""

from decklog.domain.errors import BadField
from decklog.domain.log.lanes import side_name
from decklog.domain.systems.landing.legality import read_place
from decklog.domain.systems.landing.scenario import LandingScenario
from decklog.domain.systems.landing.state import point, set_out
from decklog.domain.words import automaton_sides, field_name, repeats


def prepare(scenario: LandingScenario) -> LandingScenario:
    sides = tuple(side_name(side, ("sides", i)) for i, side in enumerate(scenario.sides))
    units = tuple(
        unit.but(side=field_name(unit.side, sides, "side", ("units", i, "side")))
        for i, unit in enumerate(scenario.units)
    )
    automaton = automaton_sides(scenario.automaton, sides)
    scenario = scenario.but(sides=sides, units=units, automaton=automaton)
    state = set_out(scenario)
    if sides[0] == sides[1] or not all(map(state.men, sides)):
        raise BadField(("sides",), "there must be two, each with a unit.")
    if not state.area.holds(state.goal) or state.water.holds(state.goal):
        raise BadField(("objective", "at"), "it must be on the table, and on dry land.")
    repeated = repeats((unit.name for unit in units), taken=[scenario.objective.name])
    for i, unit in enumerate(units):
        if i in repeated or read_place(unit.name):
            raise BadField(("units", i, "name"), f'"{unit.name}" already means something else.')
        if not state.area.holds(point(unit.at)):
            raise BadField(("units", i, "at"), "this is off the table.")
        if unit.men > 1_000 * scenario.house.men_to_a_figure:
            raise BadField(("units", i, "men"), "for so many, raise house.men_to_a_figure.")
    return scenario
