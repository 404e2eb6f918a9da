"""What an umpire's override may have done that the rules never would."""

from collections.abc import Iterator

from decklog.domain.systems.landing.state import State


def breaches(view: State) -> Iterator[str]:
    for unit in (unit for unit in view.units if unit.men):
        if not view.area.holds(unit.at):
            yield f"{unit.name} is off the table."
        elif unit.ship != view.water.holds(unit.at):
            yield f"{unit.name} is {'aground' if unit.ship else 'in the water'}."
        if unit.holes >= view.house.holes_to_sink:
            yield f"{unit.name} is afloat with {unit.holes} holes."
