"""Applies facts to the state. There is no rule here."""

from decklog.domain.log.events import Fact
from decklog.domain.systems.landing import facts as f
from decklog.domain.systems.landing.state import State


def apply(fact: Fact, state: State) -> State:
    match fact:
        case f.PositionTaken():
            return State(
                state.scenario, fact.units, fact.side, fact.move, fact.shots, fact.over, fact.winner
            )
        case f.Moved():
            return state.with_units(fact.unit)
        case f.Landed():
            return state.with_units(fact.ship, fact.party)
        case f.Joined():
            return state.with_units(fact.unit, state[fact.joiner].but(men=0))
        case f.Fired():
            shots = (*state.shots, (fact.firer.at, fact.target.at))
            return state.with_units(fact.firer, fact.target).but(shots=shots)
        case f.Fought():
            return state.with_units(fact.attacker, fact.defender)
        case f.Yielded():
            return state.with_units(fact.winner, fact.loser)
        case f.TurnBegun():
            rested = (unit.but(done=()) for unit in state.units)
            return state.with_units(*rested).but(move=fact.move, side=fact.side, shots=())
        case f.Ended():
            return state.but(over=True, winner=fact.winner)
    raise TypeError(f"{fact.kind} is not a landing fact")
