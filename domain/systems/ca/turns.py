"""The player-turn: gunnery, torpedoes, movement, speed, damage control, and the submarine."""

from decklog.domain.systems.ca import (
    auxiliaries,
    gunnery,
    hits,
    movement,
    night,
    torpedoes,
    victory,
)
from decklog.domain.systems.ca.facts import Departed, Ended, PhaseBegun, Recovered
from decklog.domain.systems.ca.scenario import IJN, SIDES, enemy_of
from decklog.domain.systems.ca.state import Phase, SeaTable, State

_PLAYER_TURN = (Phase.PT_BOAT, Phase.GUNNERY, Phase.TORPEDOES, Phase.MOVEMENT, Phase.SPEED)


def opening(state: State) -> PhaseBegun:
    first = state.scenario.first
    if state.scenario.submarines:
        return PhaseBegun(0, first, Phase.PLOT)
    return _first_phase(1, first, state)


def finish_phase(table: SeaTable) -> None:
    turn = table.state.turn
    match turn.phase:
        case Phase.PLOT if turn.side == table.state.scenario.first:
            table.declare(PhaseBegun(0, enemy_of(turn.side), Phase.PLOT))
            return
        case Phase.PLOT:
            table.declare(_first_phase(1, enemy_of(turn.side), table.state))
            return
        case Phase.GUNNERY:
            gunnery.resolve(table)
        case Phase.MOVEMENT:
            _finish_moving(turn.side, table)
        case Phase.SPEED:
            _finish_player_turn(turn.side, table)
            return
    if not end_if_swept(table):
        later = _PLAYER_TURN[_PLAYER_TURN.index(turn.phase) + 1 :]
        phase = next(
            phase for phase in later if _is_needed(phase, turn.number, turn.side, table.state)
        )
        table.declare(PhaseBegun(turn.number, turn.side, phase))
        if phase is Phase.MOVEMENT and turn.startled:
            auxiliaries.evade(table)


def end_if_swept(table: SeaTable) -> bool:
    """Ruling: the game also ends as soon as one side has no ship on the map."""
    swept = not all(map(table.state.fleet, SIDES))
    if swept:
        _end(table)
    return swept


def _first_phase(number: int, side: str, state: State) -> PhaseBegun:
    state = state.then(wrecks=(), startled="")
    return PhaseBegun(
        number, side, next(p for p in _PLAYER_TURN if _is_needed(p, number, side, state))
    )


def _is_needed(phase: Phase, number: int, side: str, state: State) -> bool:
    """A phase with nothing to do is passed over, unless that would tell what a side can see."""
    dark, fleet = state.scenario.night, state.fleet(side)
    match phase:
        case Phase.PT_BOAT:
            return side == IJN and auxiliaries.pt_boat_is_ready(state)
        case Phase.GUNNERY:
            return dark or any(gunnery.targets(ship, state) for ship in fleet)
        case Phase.TORPEDOES:
            state = state.then(number=number)
            armed = (ship for ship in fleet if torpedoes.loaded(ship, number))
            return any(dark or torpedoes.targets(ship, state) for ship in armed)
    return True


def _finish_moving(side: str, table: SeaTable) -> None:
    """Ruling: sighting is settled after each movement phase, for both sides."""
    movement.steer(side, None, table)
    state = table.state
    off = (
        s.name
        for s in state.fleet(side)
        if state.scenario.sea.edge_crossed(state.berths[s.name].at)
    )
    if departed := tuple(off):
        table.declare(Departed(departed))
    for looking in SIDES if state.scenario.night else ():
        table.declare(night.sighting(looking, table.state), lane=looking)


def _finish_player_turn(side: str, table: SeaTable) -> None:
    hits.control_damage(side, table)
    if shaken := tuple(ship.name for ship in table.state.fleet(side) if ship.freaks):
        table.declare(Recovered(shaken))
    with table.thrown_by(enemy_of(side)):
        auxiliaries.submarine(enemy_of(side), table)
    state = table.state
    number = state.turn.number + (side != state.scenario.first)
    if number > state.scenario.turns:
        _end(table)
    elif not end_if_swept(table):
        table.declare(_first_phase(number, enemy_of(side), state))


def _end(table: SeaTable) -> None:
    state = table.state
    berths = tuple(state.berths[name] for name in state.ships) if state.scenario.night else ()
    plots = tuple(state.plots[side] for side in SIDES if side in state.plots)
    table.declare(Ended(victory.outcome(state), berths, plots))
