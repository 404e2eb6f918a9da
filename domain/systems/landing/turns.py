"""The sides take turns. House: when time is up, the one with more men at the objective wins."""

from decklog.domain.systems.landing import fighting
from decklog.domain.systems.landing.facts import Ended, TurnBegun
from decklog.domain.systems.landing.state import LandingTable


def finish(side: str, table: LandingTable) -> None:
    fighting.fight_melees(side, table)
    state = table.state
    first, second = state.scenario.sides
    if not (state.men(first) and state.men(second)):
        table.declare(Ended(next(filter(state.men, (first, second)), None)))
    elif side == first:
        table.declare(TurnBegun(state.move, second))
    elif state.move < state.house.moves:
        table.declare(TurnBegun(state.move + 1, first))
    else:
        lead = state.at_the_objective(first) - state.at_the_objective(second)
        table.declare(Ended(first if lead > 0 else second if lead < 0 else None))
