"""Why an order may not be given."""

from decklog.domain.boards.hex_grid import Hex
from decklog.domain.errors import Refused
from decklog.domain.system import Order
from decklog.domain.systems.portable import gunnery, movement
from decklog.domain.systems.portable import orders as o
from decklog.domain.systems.portable.state import TORPEDOES, Ship, Shot, State, Step
from decklog.domain.words import find_name, match_name

_STEPS = {
    o.Fire: Step.FIRE,
    o.Torpedo: Step.FIRE,
    o.Again: Step.FIRE,
    o.Move: Step.MOVE,
    o.Steam: Step.MOVE,
}


def check(state: State, side: str, order: Order) -> Order:
    if _STEPS.get(type(order), state.turn.step) is not state.turn.step:
        raise Refused(f'It is time to {state.turn.step}. "done" ends that.')
    match order:
        case o.Fire() | o.Torpedo():
            order = order.but(ship=_own(order.ship, side, state).name)
            order = order.but(target=_enemy(order.target, side, state).name)
            if isinstance(order, o.Fire) and order.battery:
                order = order.but(battery=_battery(order.battery, state[order.ship]))
            shots_for(order, state)
        case o.Again() if not gunnery.repeats(side, state):
            raise Refused("No battery can fire at the same target as last turn.")
        case o.Move():
            ship = _own(order.ship, side, state)
            if ship not in movement.yet_to_move(side, state):
                raise Refused(f"{ship.name} has {_whereabouts(ship) or 'moved in this turn'}.")
            to = order.to and (match_name(order.to, [o.OFF]) or str(Hex.named(order.to)))
            order = order.but(ship=ship.name, to=to)
            movement.course_for(order, state)
        case o.Steam() if not movement.can_steam(side, order.facing, state):
            raise Refused("No ship that has yet to move can steam that way.")
        case o.Standing() if order.ship:
            order = order.but(ship=_own(order.ship, side, state).name)
    return order


def shots_for(order: o.Fire | o.Torpedo, state: State) -> list[Shot]:
    """Ruling: a battery has one target a turn."""
    ship, target = state[order.ship], state[order.target]
    named = TORPEDOES if isinstance(order, o.Torpedo) else order.battery
    weapons = [named] if named else [battery.name for battery in ship.batteries]
    salvoes = [s for s in state.turn.ready if s.ship == ship.name and s.weapon in weapons]
    if ship.name not in state.turn.engaged:
        raise Refused(f"{ship.name} has {_whereabouts(ship)}.")
    if not salvoes:
        what = named if named == TORPEDOES else f"{named} guns".strip()
        raise Refused(f"{ship.name} has no {what} left to fire{' in this turn' * (what != named)}.")
    objections = [gunnery.objection(salvo, target, state) for salvo in salvoes]
    if all(objections):
        raise Refused(objections[0])
    return [Shot(s, target.name) for s, why in zip(salvoes, objections, strict=True) if not why]


def _own(name: str, side: str, state: State) -> Ship:
    ship = state[find_name(name, state.ships, "ship")]
    if ship.side != side:
        raise Refused(f"{ship.name} belongs to {ship.side}, and it is the turn of {side}.")
    return ship


def _enemy(name: str, side: str, state: State) -> Ship:
    ship = state[find_name(name, state.ships, "ship")]
    if ship.side == side or not ship.present:
        raise Refused(
            f"{ship.name} {'is a friend' if ship.present else 'has ' + _whereabouts(ship)}."
        )
    return ship


def _battery(typed: str, ship: Ship) -> str:
    names = [battery.name for battery in ship.batteries]
    return match_name(f"{typed.rstrip(chr(34))}-inch", names) or find_name(typed, names, "battery")


def _whereabouts(ship: Ship) -> str:
    return "" if ship.present else "left the action" if ship.gone else "sunk"
