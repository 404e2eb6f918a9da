"""What the landing rules declare, and how it is applied."""

from decklog.domain.boards.open_table import Point
from decklog.domain.log.events import Fact
from decklog.domain.systems.landing.scenario import Weapon
from decklog.domain.systems.landing.state import State, Unit


class PositionTaken(Fact, tag="landing.position"):
    version: int
    units: tuple[Unit, ...]
    side: str
    move: int
    shots: tuple[tuple[Point, Point], ...]
    over: bool
    winner: str | None


class Moved(Fact, tag="landing.moved"):
    unit: Unit


class Landed(Fact, tag="landing.landed"):
    ship: Unit
    party: Unit


class Joined(Fact, tag="landing.joined"):
    unit: Unit
    joiner: str


class Fired(Fact, tag="landing.fired"):
    firer: Unit
    target: Unit
    weapon: Weapon


class Fought(Fact, tag="landing.fought"):
    """One round of a melee."""

    attacker: Unit
    defender: Unit


class Yielded(Fact, tag="landing.yielded"):
    """If the loser is a ship, she now has the winner's side and a prize crew."""

    winner: Unit
    loser: Unit


class TurnBegun(Fact, tag="landing.turn-begun"):
    move: int
    side: str


class Ended(Fact, tag="landing.ended"):
    winner: str | None


FACTS = (PositionTaken, Moved, Landed, Joined, Fired, Fought, Yielded, TurnBegun, Ended)


def evolve(state: State, fact: Fact) -> State:
    match fact:
        case PositionTaken():
            return State(
                state.scenario, fact.units, fact.side, fact.move, fact.shots, fact.over, fact.winner
            )
        case Moved():
            return state.with_units(fact.unit)
        case Landed():
            return state.with_units(fact.ship, fact.party)
        case Joined():
            return state.with_units(fact.unit, state[fact.joiner].but(men=0))
        case Fired():
            shots = (*state.shots, (fact.firer.at, fact.target.at))
            return state.with_units(fact.firer, fact.target).but(shots=shots)
        case Fought():
            return state.with_units(fact.attacker, fact.defender)
        case Yielded():
            return state.with_units(fact.winner, fact.loser)
        case TurnBegun():
            rested = (unit.but(done=()) for unit in state.units)
            return state.with_units(*rested).but(move=fact.move, side=fact.side, shots=())
        case Ended():
            return state.but(over=True, winner=fact.winner)
    raise TypeError(f"{fact.kind} is not a landing fact")
