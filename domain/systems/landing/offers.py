"""An example of each order that is legal now."""

from collections.abc import Iterator

from decklog.domain.kit.offering import offer
from decklog.domain.system import Offer
from decklog.domain.systems.landing import fighting, movement, orders
from decklog.domain.systems.landing.state import State


def offers(state: State, side: str) -> Iterator[Offer]:
    ours, enemies = state.of(side), state.of(state.enemy_of(side))
    if movers := [unit.name for unit in ours if movement.can_move(unit)]:
        goals = [state.scenario.objective.name, *(unit.name for unit in enemies)]
        yield offer(orders.Move(movers[0], goals[0]), unit=movers, to=goals)
    for unit in ours:
        for weapon in fighting.weapons_ready(unit, state):
            if near := [enemy.name for enemy in fighting.targets(unit, weapon, state)]:
                yield offer(orders.Fire(unit.name, near[0], weapon), target=near)
    if ships := [unit.name for unit in ours if movement.can_land(unit, state)]:
        yield offer(orders.PutAshore(ships[0]), unit=ships)
    for unit in ours:
        if others := [other.name for other in movement.comrades(unit, state)]:
            yield offer(orders.Join(unit.name, others[0]), into=others)
    yield offer(orders.Done())
