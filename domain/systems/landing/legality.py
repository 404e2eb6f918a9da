"""Why an order may not be given."""

import re
from decimal import Decimal

from decklog.domain.boards.open_table import Point
from decklog.domain.errors import Refused
from decklog.domain.system import Order
from decklog.domain.systems.landing import fighting, movement, orders
from decklog.domain.systems.landing.state import INCH, State, Unit, inches, place
from decklog.domain.words import find_name

_PLACE = re.compile(r"\(?(-?\d{1,4}(?:\.\d{1,2})?)\s*[, ]\s*(-?\d{1,4}(?:\.\d{1,2})?)\)?", re.ASCII)


def read_place(text: str) -> Point | None:
    parts = _PLACE.fullmatch(text)
    return Point(*(int(Decimal(part) * INCH) for part in parts.groups())) if parts else None


def check(state: State, side: str, order: Order) -> Order:
    match order:
        case orders.Move():
            return _move(_unit(order.unit, side, state), order.to, state)
        case orders.Fire():
            target = _unit(order.target, state.enemy_of(side), state)
            return _fire(_unit(order.unit, side, state), target, order, state)
        case orders.PutAshore():
            return _land(_unit(order.unit, side, state), order.men, state)
        case orders.Join():
            unit, host = _unit(order.unit, side, state), _unit(order.into, side, state)
            if host not in movement.comrades(unit, state):
                raise Refused("Only troops that touch can join, and not ships or batteries.")
            return orders.Join(unit.name, host.name)
    return order


def _unit(typed: str, side: str, state: State) -> Unit:
    unit = state[find_name(typed, (unit.name for unit in state.units), "unit")]
    if unit.side != side:
        raise Refused(f"{unit.name} is on the {unit.side} side.")
    if not unit.men:
        raise Refused(f"{unit.name} has {'sunk' if unit.sunk else 'no one aboard'}.")
    return unit


def _move(unit: Unit, to: str, state: State) -> Order:
    if not movement.can_move(unit):
        why = "has moved in this turn" if movement.MOVED in unit.done else "is a fixed battery"
        raise Refused(f"{unit.name} {why}.")
    at = read_place(to)
    if at is None:
        goals = {u.name: u.at for u in state.units} | {state.scenario.objective.name: state.goal}
        at = movement.best_move(
            unit, goals[find_name(to, goals, "unit or objective")].range_to, state
        )
    if obstacle := movement.obstacle(unit, at, state):
        raise Refused(obstacle)
    return orders.Move(unit.name, place(at))


def _fire(unit: Unit, target: Unit, order: orders.Fire, state: State) -> Order:
    ready = [w for w in fighting.weapons_ready(unit, state) if order.weapon in (None, w)]
    if not ready:
        raise Refused(f"{unit.name} has no {order.weapon or 'weapon'} left to use in this turn.")
    for weapon in ready:
        if unit.range_to(target) <= fighting.reach(weapon, state):
            return orders.Fire(unit.name, target.name, weapon)
    most = max(fighting.reach(weapon, state) for weapon in ready)
    raise Refused(
        f"{target.name} is {inches(unit.range_to(target))} inches away, "
        f"and the range is {inches(most)}."
    )


def _land(ship: Unit, men: int | None, state: State) -> Order:
    if not movement.can_land(ship, state):
        why = (
            "has landed men in this turn"
            if movement.LANDED in ship.done
            else "is not touching the shore"
        )
        raise Refused(f"{ship.name} {why if ship.ship else 'is not a ship'}.")
    most = movement.boatload(ship, state)
    if men is not None and men != most and not 1 <= men <= most:
        raise Refused(f"{ship.name} can land from 1 to {most} men in this turn, not {men}.")
    return orders.PutAshore(ship.name, men or most)
