"""The automaton as defender: its escorts search the nearest cards, ping, and run in."""

from collections.abc import Callable

from decklog.domain.boards.open_table import Point, turn_between
from decklog.domain.boards.square_grid import distance, step
from decklog.domain.system import Order
from decklog.domain.systems.approaches import activations, damage, helm, submarines
from decklog.domain.systems.approaches import orders as o
from decklog.domain.systems.approaches.movement import Passage
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS
from decklog.domain.systems.approaches.state import ASDIC, EAST, THROWER, State, Step, Vessel

_LEASH = 8
"""How far from the convoy an escort will stay to hunt."""


def decide(state: State) -> Order:
    if state.turn.step is Step.CONVOY:
        return o.Steam()
    escort, convoy = activations.actors(ALLIES, state)[0], [ship.at for ship in state.merchants()]
    if not activations.so_far(escort, state).moved:
        return helm.best_move(escort, _errand(escort, convoy, state), state)
    if targets := activations.targets(escort, state):
        return o.Fire(escort.name, next(iter(targets)))
    if echoes := activations.searchable(escort, state):
        places = {card.letter: card.at for card in state.cards}
        worst = min(echoes, key=lambda e: _menace(places[e], convoy) if e in places else 0)
        return o.Search(escort.name, worst)
    return o.Done()


def _menace(at: Point, convoy: list[Point]) -> int:
    """Lower is worse: near the convoy, and not yet left astern."""
    return min((distance(at, ship) + 2 * max(ship.x - at.x, 0) for ship in convoy), default=0)


def _errand(escort: Vessel, convoy: list[Point], state: State) -> Callable[[Passage], int]:
    armed = damage.has_working(THROWER, escort, state)
    enemies = [
        enemy
        for enemy in state.afloat(AXIS)
        if not enemy.broken
        and (armed or not enemy.markers)
        and _menace(enemy.at, convoy) <= _LEASH + 8 * (not enemy.markers)
    ]
    quarry = min(enemies, key=lambda enemy: distance(escort.at, enemy.at), default=None)
    if quarry and distance(escort.at, quarry.at) <= _LEASH:
        return lambda way: _run_in(way, quarry)
    others = [v.at for v in state.warships(ALLIES) if v.name != escort.name]

    def worry(at: Point) -> int:
        covered = any(distance(at, other) < distance(at, escort.at) for other in others)
        return 2 * _menace(at, convoy) + distance(at, escort.at) + 6 * covered

    cards = [card.at for card in state.cards if _menace(card.at, convoy) <= _LEASH]
    lead = max(convoy, default=escort.at)
    goal = min(cards, key=worry, default=Point(lead.x + 3, (lead.y + escort.at.y) // 2))
    pings = bool(cards) and damage.has_working(ASDIC, escort, state)

    def cost(way: Passage) -> int:
        end = way.vessel
        blind = pings and not submarines.can_reach(end, goal)
        off_course = abs(turn_between(end.heading, EAST)) // 45
        return 20 * blind + 4 * max(distance(end.at, goal) - 2, 0) + 3 * off_course - end.speed

    return cost


def _run_in(way: Passage, quarry: Vessel) -> int:
    end = way.vessel
    if not quarry.markers:
        return 5 * abs(distance(end.at, quarry.at) - 2) + _aim_off(end, quarry.at)
    lined_up = quarry.at in (step(end.at, end.heading, n) for n in range(3))
    return (
        -100 * bool(way.passes)
        - 30 * lined_up
        + 3 * distance(end.at, quarry.at)
        + _aim_off(end, quarry.at)
    )


def _aim_off(vessel: Vessel, at: Point) -> int:
    return abs(turn_between(vessel.heading, vessel.at.bearing_to(at))) // 20
