"""How the automaton plays: it lands as near the objective as it can, gathers on it,
shoots at whatever is nearest, and closes only with what it outnumbers."""

from collections.abc import Callable

from decklog.domain.boards.open_table import Point
from decklog.domain.system import Order
from decklog.domain.systems.landing import fighting, legality, movement, orders
from decklog.domain.systems.landing.state import INCH, State, Unit, place

_SHUN = 50 * INCH


def decide(state: State, side: str) -> Order:
    enemies = state.of(state.enemy_of(side))
    for unit in state.of(side):
        if larger := [other for other in movement.comrades(unit, state) if other.men >= unit.men]:
            return orders.Join(unit.name, larger[0].name)
        if legality.can_land(unit, state) and _is_a_good_beach(unit.at, state):
            return orders.PutAshore(unit.name)
        if legality.can_move(unit) and movement.LANDED not in unit.done:
            to = movement.best_move(unit, _cost(unit, enemies, state), state)
            if to != unit.at:
                return orders.Move(unit.name, place(to))
        for weapon in fighting.weapons_ready(unit, state):
            near = [e for e in enemies if unit.range_to(e) <= fighting.reach(weapon, state)]
            if near:
                return orders.Fire(
                    unit.name, max(near, key=lambda e: (e.holes, -unit.range_to(e))).name, weapon
                )
    return orders.Done()


def _is_a_good_beach(at: Point, state: State) -> bool:
    """No more than a march further from the objective than the best."""
    best = state.water.nearest_edges(state.goal)[0].range_to(state.goal)
    return at.range_to(state.goal) <= best + (2 + state.house.troop_move) * INCH


def _cost(unit: Unit, enemies: list[Unit], state: State) -> Callable[[Point], int]:
    goal, radius = state.goal, state.scenario.objective.radius * INCH
    friends = [u for u in state.of(unit.side) if u != unit and u.ship == unit.ship]

    def cost(at: Point) -> int:
        def touches(other: Unit) -> bool:
            return at.range_to(other.at) <= unit.radius + other.radius

        melee = sum(-INCH * 3 if 4 * unit.men > 5 * e.men else _SHUN for e in enemies if touches(e))
        # Ships keep clear of each other, and troops draw together.
        crowding = (2 if unit.ship else -2) * INCH * any(map(touches, friends))
        return max(at.range_to(goal), 0 if unit.ship else radius - INCH) + melee + crowding

    return cost
