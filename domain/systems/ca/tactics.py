"""The automaton's fire. It weighs each attack by the points that it expects from it."""

from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import combinations
from random import Random

from decklog.domain.errors import Refused
from decklog.domain.system import Order
from decklog.domain.systems.ca import auxiliaries, gunnery, hits, movement, seamanship, torpedoes
from decklog.domain.systems.ca import orders as o
from decklog.domain.systems.ca.results import COMBINED
from decklog.domain.systems.ca.scenario import Points
from decklog.domain.systems.ca.state import Aim, Phase, Ship, State

_POINT = 600
"""What one victory point is worth. Whole numbers keep its play the same on every machine."""


def decide(state: State, side: str, random: Random) -> Order:
    match state.turn.phase:
        case Phase.PLOT if side not in state.plots:
            return seamanship.ambush(state, side, random)
        case Phase.PT_BOAT:
            return _pt_boat(state, side) or o.Done()
        case Phase.GUNNERY:
            return _declaration(state, side) or o.Done()
        case Phase.TORPEDOES:
            return _torpedo(state, side) or o.Done()
        case Phase.MOVEMENT if ships := movement.yet_to_act(side, state):
            return seamanship.move(ships[0], state)
        case Phase.SPEED if movement.below_top_speed(side, state):
            return o.Full()
    return o.Done()


def _declaration(state: State, side: str) -> Order | None:
    """The heaviest ships choose first, each for the most that she adds to what is declared."""
    fleet = sorted(state.fleet(side), key=lambda ship: -state.profile(ship).counter.gunnery)
    declared = {aim.ship for aim in state.aims}
    last = max((i for i, ship in enumerate(fleet) if ship.name in declared), default=-1)
    shares = gunnery.attacks(state.aims, state)
    for ship in (*fleet[last + 1 :], *fleet[: last + 1]):
        if ship.name not in declared and (aim := _best_aim(ship, shares, state)):
            return o.Fire(ship.name, *aim.targets)
    return None


def _best_aim(ship: Ship, shares: dict[str, dict[str, Decimal]], state: State) -> Aim | None:
    def added(name: str, strength: Decimal) -> int:
        others = shares.get(name, {})
        so_far = sum(others.values(), Decimal())
        before = _worth(state[name], so_far, state, combined=len(others) > 1)
        return _worth(state[name], so_far + strength, state, combined=bool(others)) - before

    targets = gunnery.targets(ship, state)
    gains: dict[tuple[str, ...], int]
    gains = {(b.ship,): added(b.ship, gunnery.strength(ship, b.at, state)) for b in targets}
    if state.profile(ship).counter.type in gunnery.MAY_SPLIT:
        halves = {
            b.ship: added(b.ship, gunnery.strength(ship, b.at, state, split=True)) for b in targets
        }
        best = sorted(halves, key=lambda name: -halves[name])[:3]
        gains |= {pair: sum(map(halves.__getitem__, pair)) for pair in combinations(best, 2)}
    aims = (
        Aim(ship.name, names)
        for names in sorted(gains, key=lambda n: -gains[n])
        if gains[names] > 0
    )
    return next((aim for aim in aims if not gunnery.objection_to_aim(aim, state)), None)


def _torpedo(state: State, side: str) -> Order | None:
    """Tubes are kept for a shot worth a point or two, unless time or the ship is running out."""
    for ship in state.fleet(side):
        singles = torpedoes.targets(ship, state)
        if not singles:
            continue
        options = {o.Torpedo(ship.name, name): launch for name, launch in singles.items()}
        chart = state.chart(side)
        for first, second in combinations(singles, 2):
            if torpedoes.are_adjacent(chart[first], chart[second]):
                spread = o.Torpedo(ship.name, first, second)
                with suppress(Refused):
                    options[spread] = torpedoes.plan(spread, state)
        worths = {
            order: sum(
                _worth(state[n], s, state, torpedo=True) for n, s in launch.strengths.items()
            )
            for order, launch in options.items()
        }
        last_chance = ship.p + ship.w > 1 or state.turn.number >= state.scenario.turns - 1
        if max(worths.values()) > (0 if last_chance else _POINT * 3 // 2):
            return max(worths, key=worths.__getitem__)
    return None


def _pt_boat(state: State, side: str) -> Order | None:
    """At the destroyer that has the most torpedoes in range of an American ship."""
    own = [state.berths[ship.name].at for ship in state.fleet(side)]
    threats = {
        name: torpedoes.load(state[name], state)
        for name, berth in state.in_sight(side).items()
        if auxiliaries.is_destroyer(state[name], state)
        and torpedoes.loaded(state[name], state.turn.number)
        and min(map(berth.at.range_to, own)) <= state.profile(state[name]).torpedoes.normal
    }
    return o.PtBoat(max(threats, key=threats.__getitem__)) if threats else None


def _worth(
    target: Ship, strength: Decimal, state: State, *, combined: bool = False, torpedo: bool = False
) -> int:
    """An attack that is too weak to make counts for a little, so that others may join it."""
    profile = state.profile(target)
    column = state.results.column(strength, profile.counter.defence)
    if column is None:
        return int(10 * strength) // profile.counter.defence
    cells = state.results.columns[column][COMBINED * combined :][:6]
    return _expected(cells, target.p, target.w, profile.points, torpedo)


@lru_cache(maxsize=4_096)
def _expected(cells: tuple[str, ...], p: int, w: int, points: Points, torpedo: bool) -> int:
    """A hit is worth half as much again as it scores, for the harm that it keeps her from doing."""
    ships = (hits.after(Ship("", "", "", p=p, w=w), cell, torpedo=torpedo) for cell in cells)
    halves = (
        2 * (points.sunk - points.hit * (p + w)) + points.hit * (3 - w)
        if ship.sunk
        else 3 * points.hit * (ship.p + ship.w - p - w)
        for ship in ships
    )
    return _POINT * sum(halves) // 12
