"""What an umpire's override may have done that the rules never would."""

from collections.abc import Iterator

from decklog.domain.systems.landing.state import State


def breaches(state: State) -> Iterator[str]:
    for unit in (unit for unit in state.units if unit.men):
        if not state.area.holds(unit.at):
            yield f"{unit.name} is off the table."
        elif unit.ship != state.water.holds(unit.at):
            yield f"{unit.name} is {'aground' if unit.ship else 'in the water'}."
        if unit.holes >= state.house.holes_to_sink:
            yield f"{unit.name} is afloat with {unit.holes} holes."
