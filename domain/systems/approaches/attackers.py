"""The automaton as attacker.

It picks its real cards by lot, and then moves every card as if it were real, so that nothing in
the open betrays them. Its boats lie hidden until they have a good shot, which is usually abeam.
"""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from random import Random

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import COMPASS, distance, step
from decklog.domain.system import Order
from decklog.domain.systems.approaches import activations, helm, offers, torpedoes
from decklog.domain.systems.approaches import orders as o
from decklog.domain.systems.approaches.movement import Passage
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS
from decklog.domain.systems.approaches.state import (
    DEEP,
    PERISCOPE,
    Card,
    Harm,
    State,
    Step,
    Vessel,
    square_name,
)

GOOD_SHOT = 50
"""The chance of a hit, in per cent, that is worth showing herself for."""
DANGER = 4


def decide(state: State, random: Random) -> Order:
    if state.turn.step is Step.SET_UP:
        return _set_up(state, random)
    if state.turn.step is Step.CARDS:
        return _drift(state)
    for vessel in activations.actors(AXIS, state):
        hidden = vessel not in state.vessels
        if order := _action(vessel, state.with_vessels(vessel), hidden=hidden):
            return order
    return o.Done(all=state.turn.active is None)


def _set_up(state: State, random: Random) -> Order:
    placed = {hidden.vessel: hidden.card for hidden in state.hidden}
    free = [card.letter for card in state.cards if card.letter not in placed.values()]
    if left := state.scenario.cards - len(state.cards):
        lanes = [ship.at.y for ship in state.merchants()]
        far = max(state.scenario.length * 3 // 4, 7)

        def remoteness(at: Point) -> tuple[bool, int]:
            return not (
                min(lanes) - 5 <= at.y <= max(lanes) + 5 and 9 <= at.x <= far
            ), random.getrandbits(20)

        if squares := sorted(offers.open_water(state), key=remoteness)[:left]:
            return o.Lay(tuple(map(square_name, sorted(squares))))
    name = next((v.name for v in state.unseen() if v.name not in placed), None)
    return o.Hide(name, random.choice(free)) if name else o.Ready()


def _drift(state: State) -> Order:
    """All the cards that should go the same way as the first that should move at all."""
    convoy = tuple(ship.at for ship in state.merchants())
    escorts = tuple(escort.at for escort in state.warships(ALLIES))
    cards = Counter(card.at for card in state.cards)

    def best_way(card: Card) -> str:
        ways = {"": card.at} if state.is_water(card.at) else {}
        costs = {
            way: _drawback(at, convoy, escorts) + 9 * (cards[at] > (at == card.at))
            for way, at in (ways | offers.drifts(card, state)).items()
        }
        return min(costs, key=costs.__getitem__, default="")

    waiting = (card for card in state.cards if card.letter not in state.turn.drifted)
    ways = {card.letter: way for card in waiting if (way := best_way(card))}
    first = next(iter(ways.values()), None)
    return o.Drift(tuple(c for c in ways if ways[c] == first), first) if first else o.Ready()


@lru_cache(maxsize=1_024)
def _drawback(at: Point, convoy: tuple[Point, ...], escorts: tuple[Point, ...]) -> int:
    """A card is best two squares abeam of the convoy's path, and away from the escorts."""
    abeam = (3 * abs(abs(at.y - y) - 2) + 4 * max(x - at.x + 2, 0) for x, y in convoy)
    return min(abeam, default=0) + 4 * any(distance(at, escort) <= DANGER for escort in escorts)


def _best_shot(vessel: Vessel, state: State) -> tuple[int, int]:
    """The chance, in per cent, of hitting a merchantman, and the heading that gives it."""

    def chance(heading: int) -> int:
        torpedo, running, good = torpedoes.aimed(vessel, heading, state), 100, 0
        for at in torpedoes.track(torpedo, state):
            for ship in torpedoes.in_its_way(torpedo, at, state):
                hit = running * (7 - torpedoes.meeting(torpedo, ship).needs) // 6
                spoken_for = sum(at in torpedoes.track(other, state) for other in state.torpedoes)
                worth = (
                    -1 if ship.side == AXIS else ship.afloat and bool(state.class_of(ship).cargo)
                )
                good, running = good + worth * hit // (1 + spoken_for // 2), running - hit
        return good

    return max(
        ((chance(h), h) for h in activations.torpedo_headings(vessel, state)), default=(0, 0)
    )


def _action(vessel: Vessel, state: State, *, hidden: bool) -> Order | None:
    name, done, kind = vessel.name, activations.so_far(vessel, state), state.class_of(vessel)
    hunted = any(distance(vessel.at, e.at) <= DANGER for e in state.warships(ALLIES))
    chance, heading = _best_shot(vessel, state)
    passing = all(ship.at.x >= vessel.at.x for ship in state.merchants())
    if chance >= (GOOD_SHOT // 2 if passing else GOOD_SHOT) and (
        done.moved or kind.submarine or hidden
    ):
        return o.Torpedo(
            name, COMPASS[heading // 45], min(2, len(torpedoes.tubes_facing(vessel, heading)))
        )
    near = any(distance(vessel.at, ship.at) <= kind.speed + 1 for ship in state.merchants())
    if hidden and (kind.submarine or not near):
        return None
    if done.moved:
        targets = activations.targets(vessel, state)
        return o.Fire(name, next(iter(targets))) if targets else None
    if vessel.markers:
        if vessel.markers <= DEEP and (
            hunted or (vessel.markers == PERISCOPE and not vessel.tubes)
        ):
            return o.Dive(name)
        if vessel.markers > PERISCOPE and vessel.tubes and not hunted:
            return o.Rise(name)
    move = helm.best_move(vessel, _stalking(state), state)
    return move.but(
        dive=kind.submarine and not vessel.markers and vessel.harm is Harm.SOUND and hunted
    )


def _stalking(state: State) -> Callable[[Passage], int]:
    """With torpedoes she seeks a shot, and without them the open sea."""
    escorts = [escort.at for escort in state.warships(ALLIES)]
    prey = [step(ship.at, ship.heading, 3) for ship in state.merchants()]

    def cost(way: Passage) -> int:
        end = way.vessel
        to_escort = min((distance(end.at, at) for at in escorts), default=0)
        if not end.tubes:
            return -3 * to_escort
        to_prey = min((distance(end.at, at) for at in prey), default=0)
        chance = _best_shot(end, state.with_vessels(end))[0] if to_prey <= 8 else 0
        return 4 * abs(to_prey - 3) - chance - min(to_escort, DANGER) - end.speed

    return cost
