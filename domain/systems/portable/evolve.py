"""Applies facts to the state. There is no rule here."""

from decklog.domain.log.events import Fact
from decklog.domain.systems.portable import facts as f
from decklog.domain.systems.portable.state import TORPEDOES, Ship, Shot, State, Step, Turn


def apply(fact: Fact, state: State) -> State:
    match fact:
        case f.PositionTaken():
            return State(state.scenario, fact.turn, outcome=fact.outcome).with_ships(*fact.ships)
        case f.Formed():
            return state.with_ships(*fact.ships)
        case f.FireDeclared():
            return state.but(turn=Turn(fact.turn, Step.FIRE, fact.sides, fact.engaged, fact.ready))
        case f.StepBegun():
            first = state.turn.first or (fact.sides[0] if fact.step is Step.MOVE else "")
            return state.then(step=fact.step, sides=fact.sides, first=first)
        case f.Fired(shot=shot):
            ready = tuple(salvo for salvo in state.turn.ready if salvo != shot.salvo)
            state = state.then(ready=ready, shots=(*state.turn.shots, shot))
            return state.with_ships(_after_firing(state[shot.salvo.ship], shot, state.turn.number))
        case f.Holed():
            ship = state[fact.ship]
            return state.with_ships(ship.but(flotation=ship.flotation - fact.points))
        case f.GunLost():
            ship = state[fact.ship]
            guns = (b.but(dice=b.dice - (b.name == fact.battery)) for b in ship.batteries)
            return state.with_ships(ship.but(batteries=tuple(guns), next_loss=fact.next_loss))
        case f.Slowed():
            return state.with_ships(state[fact.ship].but(speed=state[fact.ship].speed - 1))
        case f.StandingSet():
            return state.with_ships(*(state[name].but(standing=fact.choice) for name in fact.ships))
        case f.Moved(path=path):
            ship = state[fact.ship].but(at=path[-1], wake=path, facing=fact.facing, gone=fact.gone)
            return state.with_ships(ship).then(moved=(*state.turn.moved, ship.name))
        case f.Ended():
            return state.but(outcome=fact.outcome)
    raise TypeError(f"{fact.kind} is not a Portable Naval Wargame fact")


def _after_firing(ship: Ship, shot: Shot, turn: int) -> Ship:
    if shot.salvo.weapon == TORPEDOES:
        return ship.but(torpedo_dice=0)
    batteries = (
        b.but(target=shot.target, fired=turn) if b.name == shot.salvo.weapon else b
        for b in ship.batteries
    )
    return ship.but(batteries=tuple(batteries))
