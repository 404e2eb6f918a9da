"""The automaton, as attacker or as defender.

The attacker picks its real cards by lot, and then moves every card as if it were real, so that
nothing in the open betrays them. Its boats lie hidden until they have a good shot, which is usually
abeam. The defender's escorts search the nearest cards, and run in on what they find.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from random import Random

from decklog.domain.boards.open_table import Point, turn_between
from decklog.domain.boards.square_grid import COMPASS, HEADINGS, distance, heading_of, step
from decklog.domain.system import Order
from decklog.domain.systems.approaches.model import (
    ASDIC,
    DEEP,
    EAST,
    PERISCOPE,
    THROWER,
    Card,
    Phase,
    State,
    Vessel,
    direction_of,
    square_name,
)
from decklog.domain.systems.approaches.rules import (
    activations,
    damage,
    gunnery,
    movement,
    sea_cards,
    submarines,
    torpedoes,
)
from decklog.domain.systems.approaches.rules.movement import Move, Passage, Waters
from decklog.domain.systems.approaches.rules.turns import Done
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS

_GOOD_SHOT = 50
"""The chance of a hit, in per cent, that is worth showing herself for."""
_DANGER = 4
"""How near an escort is when an attacker starts to fear her."""
_LEASH = 8
"""How far from the convoy an escort will stay to hunt."""
_FORESIGHT = 2
"""How many turns after this one it looks ahead for collisions."""
_DISASTER = 1_000


# The attacker


def attack(state: State, random: Random) -> Order:
    if state.turn.step is Phase.SET_UP:
        return _set_up(state, random)
    if state.turn.step is Phase.CARDS:
        return _drift(state)
    for vessel in activations.actors(AXIS, state):
        hidden = vessel not in state.vessels
        if order := _action(vessel, state.with_units(vessel), hidden=hidden):
            return order
    return Done(all=state.turn.active is None)


def _set_up(state: State, random: Random) -> Order:
    if left := state.scenario.cards - len(state.cards):
        lanes = [ship.at.y for ship in state.merchants()]
        far = max(state.scenario.length * 3 // 4, 7)

        def remoteness(at: Point) -> tuple[bool, int]:
            is_on_the_route = min(lanes) - 5 <= at.y <= max(lanes) + 5 and 9 <= at.x <= far
            return not is_on_the_route, random.getrandbits(20)

        if squares := sorted(sea_cards.open_water(state), key=remoteness)[:left]:
            return sea_cards.Lay(tuple(map(square_name, sorted(squares))))
    if names := sea_cards.yet_to_hide(state):
        return sea_cards.Hide(names[0], random.choice(sea_cards.free_letters(state)))
    return sea_cards.Ready()


def _drift(state: State) -> Order:
    """Finds the first card that should move, and moves every card that should go the same way."""
    convoy = tuple(ship.at for ship in state.merchants())
    escorts = tuple(escort.at for escort in state.warships(ALLIES))
    cards = Counter(card.at for card in state.cards)

    def best_way(card: Card) -> str:
        ends = {"": card.at} | {way: step(card.at, heading_of(way)) for way in COMPASS}
        costs = {
            way: _drawback(at, convoy, escorts) + (9 if cards[at] > (0 if way else 1) else 0)
            for way, at in ends.items()
            if state.is_water(at)
        }
        return min(costs, key=costs.__getitem__, default="")

    ways = {card.letter: way for card in sea_cards.yet_to_drift(state) if (way := best_way(card))}
    if first := next(iter(ways.values()), None):
        return sea_cards.Drift(tuple(letter for letter in ways if ways[letter] == first), first)
    return sea_cards.Ready()


@lru_cache(maxsize=1_024)
def _drawback(at: Point, convoy: tuple[Point, ...], escorts: tuple[Point, ...]) -> int:
    """A card is best two squares abeam of the convoy's path, and away from the escorts."""
    abeam = (3 * abs(abs(at.y - y) - 2) + 4 * max(x - at.x + 2, 0) for x, y in convoy)
    is_in_danger = any(distance(at, escort) <= _DANGER for escort in escorts)
    return min(abeam, default=0) + (4 if is_in_danger else 0)


def _best_shot(vessel: Vessel, state: State) -> tuple[int, int]:
    """The chance, in per cent, of hitting a merchantman, and the heading that gives it."""

    def chance(heading: int) -> int:
        torpedo, running, good = torpedoes.aimed(vessel, heading, state), 100, 0
        for at in torpedoes.track(torpedo, state):
            for ship in torpedoes.in_its_way(torpedo, at, state):
                hit = running * (7 - torpedoes.meeting(torpedo, ship).needs) // 6
                spoken_for = sum(at in torpedoes.track(other, state) for other in state.torpedoes)
                is_prey = ship.afloat and state.class_of(ship).cargo
                worth = -1 if ship.side == AXIS else 1 if is_prey else 0
                good, running = good + worth * hit // (1 + spoken_for // 2), running - hit
        return good

    return max(((chance(h), h) for h in torpedoes.headings(vessel, state)), default=(0, 0))


def _action(vessel: Vessel, state: State, *, hidden: bool) -> Order | None:
    name, done, kind = vessel.name, activations.so_far(vessel, state), state.class_of(vessel)
    hunted = any(distance(vessel.at, e.at) <= _DANGER for e in state.warships(ALLIES))
    chance, heading = _best_shot(vessel, state)
    passing = all(ship.at.x >= vessel.at.x for ship in state.merchants())
    is_worth_it = chance >= (_GOOD_SHOT // 2 if passing else _GOOD_SHOT)
    if is_worth_it and (done.moved or kind.submarine or hidden):
        count = min(2, len(torpedoes.tubes_facing(vessel, heading)))
        return torpedoes.Launch(name, direction_of(heading), count)
    near = any(distance(vessel.at, ship.at) <= kind.speed + 1 for ship in state.merchants())
    if hidden and (kind.submarine or not near):
        return None
    if done.moved:
        targets = gunnery.targets(vessel, state)
        return gunnery.Fire(name, next(iter(targets))) if targets else None
    is_disarmed = vessel.markers == PERISCOPE and not vessel.tubes
    if PERISCOPE <= vessel.markers <= DEEP and (hunted or is_disarmed):
        return submarines.Dive(name)
    if vessel.markers > PERISCOPE and vessel.tubes and not hunted:
        return submarines.Rise(name)
    move = _best_move(vessel, _stalking(state), state)
    return move.but(dive=hunted and not submarines.why_not_dive(vessel, state))


def _stalking(state: State) -> Callable[[Passage], int]:
    """The cost of an attacker's move. With torpedoes she seeks a shot, and without, open sea."""
    escorts = [escort.at for escort in state.warships(ALLIES)]
    prey = [step(ship.at, ship.heading, 3) for ship in state.merchants()]

    def cost(way: Passage) -> int:
        end = way.vessel
        to_escort = min((distance(end.at, at) for at in escorts), default=0)
        if not end.tubes:
            return -3 * to_escort
        to_prey = min((distance(end.at, at) for at in prey), default=0)
        chance = _best_shot(end, state.with_units(end))[0] if to_prey <= 8 else 0
        return 4 * abs(to_prey - 3) - chance - min(to_escort, _DANGER) - end.speed

    return cost


# The defender


def defend(state: State) -> Order:
    if state.turn.step is Phase.CONVOY:
        return movement.Steam()
    escort, convoy = activations.actors(ALLIES, state)[0], [ship.at for ship in state.merchants()]
    if not activations.so_far(escort, state).moved:
        return _best_move(escort, _errand(escort, convoy, state), state)
    if targets := gunnery.targets(escort, state):
        return gunnery.Fire(escort.name, next(iter(targets)))
    if echoes := submarines.searchable(escort, state):
        places = {card.letter: card.at for card in state.cards}
        worst = min(echoes, key=lambda e: _menace(places[e], convoy) if e in places else 0)
        return submarines.Search(escort.name, worst)
    return Done()


def _menace(at: Point, convoy: list[Point]) -> int:
    """A score that is lowest for a square that is near the convoy and not yet left astern."""
    return min((distance(at, ship) + 2 * max(ship.x - at.x, 0) for ship in convoy), default=0)


def _errand(escort: Vessel, convoy: list[Point], state: State) -> Callable[[Passage], int]:
    """The cost of an escort's move. She runs in on an enemy, or else closes on a card."""
    armed = damage.has_working(THROWER, escort, state)
    enemies = [
        enemy
        for enemy in state.in_play(AXIS)
        if not enemy.broken
        and (armed or not enemy.markers)
        and _menace(enemy.at, convoy) <= (_LEASH if enemy.markers else 2 * _LEASH)
    ]
    quarry = min(enemies, key=lambda enemy: distance(escort.at, enemy.at), default=None)
    if quarry and distance(escort.at, quarry.at) <= _LEASH:
        return lambda way: _run_in(way, quarry)
    others = [v.at for v in state.warships(ALLIES) if v.name != escort.name]

    def worry(at: Point) -> int:
        covered = any(distance(at, other) < distance(at, escort.at) for other in others)
        return 2 * _menace(at, convoy) + distance(at, escort.at) + (6 if covered else 0)

    cards = [card.at for card in state.cards if _menace(card.at, convoy) <= _LEASH]
    lead = max(convoy, default=escort.at)
    goal = min(cards, key=worry, default=Point(lead.x + 3, (lead.y + escort.at.y) // 2))
    pings = bool(cards) and damage.has_working(ASDIC, escort, state)

    def cost(way: Passage) -> int:
        end = way.vessel
        blindness = 20 if pings and not submarines.can_reach(end, goal) else 0
        off_course = abs(turn_between(end.heading, EAST)) // 45
        return blindness + 4 * max(distance(end.at, goal) - 2, 0) + 3 * off_course - end.speed

    return cost


def _run_in(way: Passage, quarry: Vessel) -> int:
    end = way.vessel
    if not quarry.markers:
        return 5 * abs(distance(end.at, quarry.at) - 2) + _aim_off(end, quarry.at)
    lined_up = quarry.at in (step(end.at, end.heading, n) for n in range(3))
    promise = (100 if way.passes else 0) + (30 if lined_up else 0)
    return 3 * distance(end.at, quarry.at) + _aim_off(end, quarry.at) - promise


def _aim_off(vessel: Vessel, at: Point) -> int:
    return abs(turn_between(vessel.heading, vessel.at.bearing_to(at))) // 20


# Steering, for both sides


def _best_move(vessel: Vessel, cost: Callable[[Passage], int], state: State) -> Move:
    """The cheapest move that, if possible, causes no collision now or soon after."""
    waters, hazard = Waters(vessel, state), _hazards(vessel, state)
    courses = _courses(vessel, reversed(movement.speeds(vessel, state)), state)
    ways = [(order, waters.passage(order)) for order in courses]
    ways.sort(key=lambda pair: cost(pair[1]) + hazard(pair[1]))
    accidents: dict[Move, int] = {}
    for order, way in ways:
        if not _is_an_accident(way, state):
            accidents[order] = _accidents_after(way.vessel, state)
            if not accidents[order]:
                break
    return min(accidents, key=accidents.__getitem__, default=ways[0][0])


def _is_an_accident(way: Passage, state: State) -> bool:
    rams = way.rams
    return bool(rams and (rams.side == way.vessel.side or not state.class_of(rams).submarine))


def _hazards(vessel: Vessel, state: State) -> Callable[[Passage], int]:
    """The extra cost of crossing a friend's bows or the convoy's way, or of lacking sea room."""
    merchants = state.merchants()
    lanes = {step(ship.at, ship.heading, n) for ship in merchants for n in range(3)}
    friends = (v for v in state.warships(vessel.side) if v.speed and v.name != vessel.name)
    across_their_bows = {
        (step(friend.at, friend.heading, n), heading)
        for friend in friends
        for n in ((1, 2) if friend.speed > 2 else (1,))
        for heading in HEADINGS
        if (friend.heading - heading) % 180
    }
    # A merchantman may be slowed or turned before an escort moves again.
    swept = {
        (ship.at.x + east, ship.at.y + north)
        for ship in (merchants if vessel.side == ALLIES else ())
        for east in range(ship.speed + 1)
        for north in ((0,) if ship.heading == EAST else (-1, 0, 1))
    }

    def hazard(way: Passage) -> int:
        end = way.vessel
        ahead = [step(end.at, end.heading, n) for n in range(1, max(end.speed, 2))]
        risks = (
            (3 * _DISASTER, way.rams and way.rams.side == end.side),
            (_DISASTER, (end.at, end.heading) in across_their_bows),
            (_DISASTER, way.stopped_short),
            (150, end.speed > 1 and end.heading % 180 != EAST and ahead[0] in swept),
            (15, not all(map(state.is_water, ahead))),
            (15, end.at in lanes),
        )
        return sum(cost for cost, applies in risks if applies)

    return hazard


def _accidents_after(end: Vessel, state: State) -> int:
    """The collisions to come even if her whole side then slows down. The sooner count for more."""
    state, accidents = state.with_units(end), 0
    done = {end.name, *state.turn.acted}
    for turns_left in range(_FORESIGHT, -1, -1):
        for vessel in state.warships(end.side):
            if vessel.speed and vessel.name not in done:
                way = _slowest_clear_way(vessel, state)
                if _is_an_accident(way, state):
                    accidents += 1 + turns_left
                state = state.with_units(way.outcome)
        if not turns_left or not any(vessel.speed for vessel in state.warships(end.side)):
            break
        state, done = movement.after_steaming(state, state.merchants()), set()
    return accidents


def _slowest_clear_way(vessel: Vessel, state: State) -> Passage:
    courses = _courses(vessel, movement.speeds(vessel, state), state)
    for way in map(Waters(vessel, state).passage, courses):
        if not way.rams:
            break
    return way


def _courses(vessel: Vessel, speeds: Iterable[int], state: State) -> Iterator[Move]:
    for speed in speeds:
        for turns in _turns(speed, movement.sharpest_turn(vessel, speed, state)):
            yield Move(vessel.name, speed, turns)


@lru_cache(maxsize=64)
def _turns(speed: int, most: int) -> list[tuple[int, ...]]:
    """Straight on, or a steady turn that starts in the first, second or last square."""
    if not speed:
        return [(), (-45,), (45,), (-90,), (90,)]
    steady = (
        (0,) * start + (turn,) * squares
        for start in sorted({0, 1, speed - 1} & set(range(speed)))
        for squares in range(1, min(speed - start, 180 // most) + 1)
        for turn in dict.fromkeys((-45, 45, -most, most))
    )
    return [(), *steady]
