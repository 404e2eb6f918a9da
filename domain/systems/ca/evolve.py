"""Applies facts to the state. There is no rule here."""

from collections.abc import Iterable

from decklog.domain.log.events import Fact
from decklog.domain.systems.ca import facts as f
from decklog.domain.systems.ca.state import Berth, Plot, Shot, Sighting, State, Turn


def apply(fact: Fact, state: State) -> State:
    match fact:
        case f.PositionTaken():
            return _position(fact, state)
        case f.PhaseBegun():
            same = (fact.turn, fact.side) == (state.turn.number, state.turn.side)
            turn = (
                state.turn.but(phase=fact.phase) if same else Turn(fact.turn, fact.side, fact.phase)
            )
            return state.but(turn=turn, acted=(), aims=())
        case f.Placed():
            return state.with_berths(*fact.berths)
        case f.Moved() | f.SpeedChanged():
            return state.with_berths(fact.berth).but(acted=(*state.acted, fact.berth.ship))
        case f.Sighted():
            return _sighted(fact, state)
        case f.Aimed(aim=aim):
            others = tuple(other for other in state.aims if other.ship != aim.ship)
            return state.but(aims=(*others, aim) if aim.targets else others)
        case f.Attacked():
            shots = (Shot(firer, fact.target, fact.torpedo) for firer in fact.firers)
            return state.then(shots=(*state.turn.shots, *shots))
        case f.Plotted() | f.SubmarineFired():
            return _with_plots(state, [fact.plot])
        case f.SubmarineWaited():
            return state
        case f.PtBoatAttacked():
            return state.then(startled=fact.target).but(pt_boat_used=True)
        case f.Ended():
            return (
                _with_plots(state, fact.plots).with_berths(*fact.berths).but(outcome=fact.outcome)
            )
    return _to_the_ships(fact, state)


def _to_the_ships(fact: Fact, state: State) -> State:
    match fact:
        case f.Formed():
            return state.with_ships(*fact.ships)
        case f.TubesFired():
            return state.with_ships(fact.ship)
        case f.Struck(ship=ship):
            wrecks = state.turn.wrecks + (ship.name,) * (ship.sunk and fact.torpedo)
            berths, contacts = (_slowed(known, fact) for known in (state.berths, state.contacts))
            return state.with_ships(ship).then(wrecks=wrecks).but(berths=berths, contacts=contacts)
        case f.FreakHit():
            ship = state[fact.ship]
            return state.with_ships(ship.but(freaks=(*ship.freaks, fact.freak)))
        case f.Recovered():
            return state.with_ships(*(state[name].but(freaks=()) for name in fact.ships))
        case f.Repaired():
            return state.with_ships(state[fact.ship].but(p=state[fact.ship].p - 1))
        case f.Departed():
            return state.with_ships(*(state[name].but(left=True) for name in fact.ships))
    raise TypeError(f'{fact.kind} is not a "CA" fact')


def _slowed(known: dict[str, Berth], fact: f.Struck) -> dict[str, Berth]:
    if berth := known.get(fact.ship.name):
        berth = berth.but(speed=min(berth.speed, fact.limit), adrift=berth.adrift or not fact.limit)
        return known | {berth.ship: berth}
    return known


def _sighted(fact: f.Sighted, state: State) -> State:
    others = {name: b for name, b in state.contacts.items() if state[name].side == fact.side}
    seen = {b.ship: Sighting(b.ship, b.at, state.turn.number) for b in fact.contacts}
    contacts = others | {berth.ship: berth for berth in fact.contacts}
    return state.but(contacts=contacts, last_seen=state.last_seen | seen)


def _with_plots(state: State, plots: Iterable[Plot]) -> State:
    return state.but(plots=state.plots | {plot.side: plot for plot in plots})


def _position(fact: f.PositionTaken, state: State) -> State:
    if fact.turn:
        state = state.but(turn=fact.turn, pt_boat_used=fact.pt_boat_used, outcome=fact.outcome)
    state = _with_plots(state, fact.plots).with_ships(*fact.ships).with_berths(*fact.berths)
    return state.but(
        contacts=state.contacts | {berth.ship: berth for berth in fact.contacts},
        last_seen=state.last_seen | {sighting.ship: sighting for sighting in fact.last_seen},
        acted=state.acted + fact.acted,
        aims=state.aims + fact.aims,
    )
