"""The automaton. It lands as near the objective as it can, gathers on it, shoots at whatever is
nearest, and closes only with what it outnumbers.
"""

from collections.abc import Callable

from decklog.domain.boards.open_table import Point
from decklog.domain.system import Order
from decklog.domain.systems.landing.model import INCH, State, Unit, place
from decklog.domain.systems.landing.rules import fighting, movement, turns

_SHUN = 50 * INCH


def decide(state: State, side: str) -> Order:
    enemies = state.enemies(side)
    for unit in state.in_play(side):
        if larger := [other for other in movement.comrades(unit, state) if other.men >= unit.men]:
            return movement.Join(unit.name, larger[0].name)
        if movement.can_land(unit, state) and _is_a_good_beach(unit.at, state):
            return movement.PutAshore(unit.name)
        if movement.can_move(unit) and movement.LANDED not in unit.done:
            to = movement.best_move(unit, _cost(unit, enemies, state), state)
            if to != unit.at:
                return movement.Move(unit.name, place(to))
        for weapon in fighting.weapons_ready(unit, state):
            if near := fighting.targets(unit, weapon, state):
                target = max(near, key=lambda enemy: (enemy.holes, -unit.range_to(enemy)))
                return fighting.Fire(unit.name, target.name, weapon)
    return turns.Done()


def _is_a_good_beach(at: Point, state: State) -> bool:
    """Whether it is at most one march further from the objective than the nearest shore is."""
    best = state.water.nearest_edges(state.goal)[0].range_to(state.goal)
    return at.range_to(state.goal) <= best + (2 + state.house.troop_move) * INCH


def _cost(unit: Unit, enemies: list[Unit], state: State) -> Callable[[Point], int]:
    goal, radius = state.goal, state.scenario.objective.radius * INCH
    friends = [u for u in state.in_play(unit.side) if u != unit and u.ship == unit.ship]
    contested = [
        (e.at, unit.radius + e.radius, -INCH * 3 if 4 * unit.men > 5 * e.men else _SHUN)
        for e in enemies
        if _might_touch(unit, e, state)
    ]
    crowded = [(f.at, unit.radius + f.radius) for f in friends if _might_touch(unit, f, state)]
    # Ships keep clear of each other, and troops draw together.
    crowding, near_enough = (2 * INCH, 0) if unit.ship else (-2 * INCH, radius - INCH)

    def cost(at: Point) -> int:
        melee = sum(risk for enemy, touch, risk in contested if at.range_to(enemy) <= touch)
        touches_a_friend = any(at.range_to(friend) <= touch for friend, touch in crowded)
        return max(at.range_to(goal), near_enough) + melee + (crowding if touches_a_friend else 0)

    return cost


def _might_touch(unit: Unit, other: Unit, state: State) -> bool:
    """Whether one move could bring them together, with an inch to spare for rounding."""
    house = state.house
    move = max(house.ship_move, house.into_the_wind) if unit.ship else house.troop_move
    return unit.range_to(other) <= (move + 1) * INCH
