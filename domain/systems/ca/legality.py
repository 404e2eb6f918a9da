"""Which orders are legal. It sees only what the side that gives them knows."""

from decklog.domain.boards.hex_grid import Hex
from decklog.domain.errors import Refused
from decklog.domain.system import Order
from decklog.domain.systems.ca import auxiliaries, gunnery, movement, torpedoes
from decklog.domain.systems.ca import orders as o
from decklog.domain.systems.ca.state import Aim, Phase, Ship, State
from decklog.domain.words import find_name, listed, match_name

PHASES = {
    o.PlotSubmarine: Phase.PLOT,
    o.PtBoat: Phase.PT_BOAT,
    o.Fire: Phase.GUNNERY,
    o.Hold: Phase.GUNNERY,
    o.Torpedo: Phase.TORPEDOES,
    o.Move: Phase.MOVEMENT,
    o.Steer: Phase.MOVEMENT,
    o.ChangeSpeed: Phase.SPEED,
    o.Full: Phase.SPEED,
}


def check(state: State, side: str, order: Order) -> Order:
    now = state.turn.phase
    if (phase := PHASES.get(type(order), now)) is not now:
        raise Refused(f'"{order.kind}" is for the {phase} phase, and this is the {now} phase.')
    match order:
        case o.PlotSubmarine():
            return _plot(order, state)
        case o.PtBoat():
            target = _enemy(order.target, side, state)
            if not auxiliaries.is_destroyer(state[target], state):
                raise Refused(f"The PT boat attacks only a DD, and {target} is not one.")
            return order.but(target=target)
        case o.Fire() | o.Torpedo():
            return _attack(order, side, state)
        case o.Hold():
            order = order.but(ship=_own(order.ship, side, state).name)
            if all(aim.ship != order.ship for aim in state.aims):
                raise Refused(f"{order.ship} has declared no fire.")
        case o.Move():
            to = order.to and (match_name(order.to, [o.OFF]) or str(Hex.named(order.to)))
            order = order.but(ship=_fresh(order.ship, side, state).name, to=to)
            movement.course_for(order, state)
        case o.ChangeSpeed():
            return _speed(order, _fresh(order.ship, side, state), state)
        case o.Steer() if not movement.yet_to_act(side, state):
            raise Refused("Every ship has moved.")
        case o.Full() if not movement.below_top_speed(side, state):
            raise Refused("No ship can go any faster in this turn.")
        case o.Done() if now is Phase.PLOT and side not in state.plots:
            raise Refused("First plot your submarine.")
    return order


def aim_of(order: o.Fire) -> Aim:
    return Aim(order.ship, tuple(filter(None, (order.target, order.second))))


def _plot(order: o.PlotSubmarine, state: State) -> Order:
    at, last = state.scenario.sea.sea_hex(order.at), state.scenario.turns
    if not auxiliaries.FIRST_TURN <= order.turn <= last:
        raise Refused(f"A submarine fires in a turn from {auxiliaries.FIRST_TURN} to {last}.")
    return order.but(at=str(at))


def _attack(order: o.Fire | o.Torpedo, side: str, state: State) -> Order:
    order = order.but(
        ship=_own(order.ship, side, state).name,
        target=_enemy(order.target, side, state),
        second=order.second and _enemy(order.second, side, state),
    )
    if isinstance(order, o.Torpedo):
        torpedoes.plan(order, state)
    elif why := gunnery.objection_to_aim(aim_of(order), state):
        raise Refused(why)
    return order


def _speed(order: o.ChangeSpeed, ship: Ship, state: State) -> Order:
    if order.to not in (speeds := movement.speeds(ship, state)):
        choice = f"may change to {listed(speeds, 'or')}" if speeds else "cannot change it"
        raise Refused(f"{ship.name} is at speed {state.berths[ship.name].speed}, and {choice}.")
    return order.but(ship=ship.name)


def in_action(name: str, state: State) -> Ship:
    ship = state[find_name(name, state.ships, "ship")]
    if not ship.present:
        raise Refused(f"{ship.name} has {'sunk' if ship.sunk else 'left the map'}.")
    return ship


def _own(name: str, side: str, state: State) -> Ship:
    ship = in_action(name, state)
    if ship.side != side:
        raise Refused(f"{ship.name} is not a ship of the {side.upper()}.")
    return ship


def _fresh(name: str, side: str, state: State) -> Ship:
    ship = _own(name, side, state)
    if ship.name in state.acted:
        done = "moved" if state.turn.phase is Phase.MOVEMENT else "changed speed"
        raise Refused(f"{ship.name} has already {done} in this turn.")
    return ship


def _enemy(name: str, side: str, state: State) -> str:
    ship = in_action(name, state)
    if ship.side == side:
        raise Refused(f"{ship.name} is a friend.")
    if ship.name not in state.in_sight(side):
        raise Refused(f"{ship.name} has not been spotted.")
    return ship.name
