"""`ca.submarine` and `ca.pt-boat`."""

from decimal import Decimal

from decklog.domain.boards.hex_grid import Hex, obstruction
from decklog.domain.kit.tables import by_lot
from decklog.domain.systems.ca import hits, movement
from decklog.domain.systems.ca.facts import SubmarineFired, SubmarineWaited
from decklog.domain.systems.ca.scenario import IJN, USN, Type, enemy_of
from decklog.domain.systems.ca.state import SeaTable, Ship, State

FIRST_TURN = 3
STRENGTH = 10
RANGE = 4
MOST_DEFENCE = 20
"""Odds of 1-2."""


def submarine(side: str, table: SeaTable) -> None:
    """With no target the attack is lost, and the enemy is none the wiser."""
    state = table.state
    plot = state.plots.get(side)
    if plot is None or plot.fired or state.turn.number < FIRST_TURN:
        return
    due = plot.turn == state.turn.number
    choices = _largest(plot.at, side, state) if due else {}
    if not choices:
        table.declare(SubmarineWaited(side, due), lane=side)
        return
    purpose = "Which of equal targets the submarine picks"
    picked = by_lot("ca.submarine", list(choices), purpose, table)
    table.declare(SubmarineFired(plot.but(fired=True), choices[picked]))
    hits.attack((), choices[picked], Decimal(STRENGTH), table, torpedo=True)


def _largest(at: Hex, side: str, state: State) -> dict[str, str]:
    """The ships that she might aim at, each with the one that would be hit.

    Ruling: largest is highest defence, then nearest. An enemy that blocks the line is attacked
    instead. If a friend, land or too strong a ship blocks it, she looks for another target.
    """
    ships = {state.berths[s.name].at: s for s in (*state.fleet(USN), *state.fleet(IJN))}
    shore = state.scenario.sea.shore

    def size(ship: Ship) -> tuple[int, int]:
        return state.profile(ship).counter.defence, -at.range_to(state.berths[ship.name].at)

    def is_prey(ship: Ship) -> bool:
        return ship.side == enemy_of(side) and size(ship)[0] <= MOST_DEFENCE

    struck: dict[Ship, Ship] = {}
    for where, ship in ships.items():
        if is_prey(ship) and at.range_to(where) <= RANGE:
            passage = obstruction(at, where, shore.union(ships))
            in_the_way = [ships[h] for h in passage.hexes if h in ships] if passage else [ship]
            if prey := list(filter(is_prey, in_the_way)):
                struck[ship] = max(prey, key=size)
    largest = max(map(size, struck), default=None)
    return {aim.name: hit.name for aim, hit in struck.items() if size(aim) == largest}


def pt_boat_is_ready(state: State) -> bool:
    destroyers = any(is_destroyer(ship, state) for ship in state.fleet(IJN))
    return state.scenario.pt_boat and destroyers and not state.pt_boat_used


def is_destroyer(ship: Ship, state: State) -> bool:
    return state.profile(ship).counter.type is Type.DD


def evade(table: SeaTable) -> None:
    """She turns 120° away from the closest American ship, and then runs straight.

    Ruling: she moves before the others, a hexside in each of her first two hexes, and stops short
    of anything in the way. If that ship is dead ahead or astern, she turns to starboard.
    """
    state = table.state
    ship = state[state.turn.startled]
    helm = movement.Helm(ship, state)
    pose = helm.berth.pose
    americans = (state.berths[american.name].at for american in state.fleet(USN))
    _, to_starboard = pose.bearing_of(min(americans, key=pose.at.range_to))
    turn = -1 if to_starboard > 0 else 1
    movement.follow(ship.name, helm.following([turn, turn]), table)
