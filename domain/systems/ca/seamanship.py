"""The automaton's movement.

It tries a few plain courses, and takes the one that most favours its own next fire over the
enemy's. Opening the broadside, crossing the T and keeping the range all follow from that.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

from decklog.domain.boards.hex_grid import Hex, Pose
from decklog.domain.systems.ca import auxiliaries, torpedoes
from decklog.domain.systems.ca import orders as o
from decklog.domain.systems.ca.movement import Helm
from decklog.domain.systems.ca.rulebook import Profile
from decklog.domain.systems.ca.scenario import enemy_of
from decklog.domain.systems.ca.state import Ship, State

_NEAREST = 5
_BEST_ODDS = 700
"""Odds are in hundredths here, and a table stops at about 7-1."""


class _Armament(NamedTuple):
    profile: Profile
    guns: int
    tubes: int

    @classmethod
    def of(cls, ship: Ship, state: State) -> "_Armament":
        profile, armed = state.profile(ship), torpedoes.loaded(ship, state.turn.number + 1)
        return cls(
            profile, ship.worn(profile.counter.gunnery), torpedoes.load(ship, state) * bool(armed)
        )

    def against(self, target: Profile, pose: Pose, at: Hex) -> int:
        """The odds that she could bring to bear, weighted by what a hit scores."""
        guns, tubes = self.profile.performance, self.profile.torpedoes
        distance, defence = pose.at.range_to(at), target.counter.defence
        if distance > guns.extended and distance > tubes.extended:
            return 0
        end_on, gunfire, run = pose.arc_of(at).end_on, 0, 0
        if distance <= guns.extended:
            halvings = end_on + (distance > guns.normal)
            gunfire = min((100 * self.guns >> halvings) // defence, _BEST_ODDS)
        if self.tubes and distance <= tubes.extended and not end_on:
            run = min((100 * self.tubes >> (distance > tubes.normal)) // defence, _BEST_ODDS)
        # Tubes fire once, and guns every turn.
        return target.points.hit * (2 * gunfire + run) // 2

    @property
    def best_range(self) -> int:
        guns, tubes = self.profile.performance, self.profile.torpedoes
        if self.tubes > 2 * self.guns:
            return tubes.normal - 1
        return guns.normal - 1 if self.guns else 40


def move(ship: Ship, state: State) -> o.Move:
    helm, sea, water = Helm(ship, state), state.scenario.sea, state.scenario.sea.water
    way_out = state.scenario.exit_of(ship.side)
    own = _Armament.of(ship, state)
    hurry = way_out is not None and _must_go(ship, helm, own, state)
    if hurry and helm.leaving():
        return o.Move(ship.name, o.OFF)
    sighted = state.in_sight(ship.side).values()
    near = sorted(sighted, key=lambda berth: helm.berth.at.range_to(berth.at))[:_NEAREST]
    enemies = [(berth, _Armament.of(state[berth.ship], state)) for berth in near]
    quarry = near[0].at if near else _likely_place(ship.side, state)
    sharing = max(len(state.fleet(ship.side)) // 2, 1)
    targets = [(b.at.ahead(b.facing, b.speed // 2), theirs.profile) for b, theirs in enemies]
    threats = [(berth.pose, theirs) for berth, theirs in enemies]
    best_range = own.best_range if near else 0

    @cache
    def risk(at: Hex) -> int:
        return sum(theirs.against(own.profile, pose, at) for pose, theirs in threats) // sharing

    def astray(now: Hex, next_turn: Hex) -> int:
        to_the_edge = sea.hexes_to(way_out.edge, now) if way_out else 0
        if hurry and way_out:
            return 400 * to_the_edge + 100 * sea.hexes_to(way_out.edge, next_turn)
        off = 30 * abs(now.range_to(quarry) - best_range)
        off += 8 * abs(next_turn.range_to(quarry) - best_range)
        return off + 60 * to_the_edge * bool(way_out and way_out.required)

    def worth(pose: Pose) -> int:
        gain = max([own.against(profile, pose, at) for at, profile in targets], default=0)
        ahead = [pose.at.ahead(pose.facing, hexes) for hexes in (1, 2, 3)]
        hazards = (3 - len(water.intersection(ahead))) * (not hurry or bool(sea.land))
        return 3 * gain - 2 * risk(pose.at) - astray(pose.at, ahead[1]) - 300 * hazards

    ends = dict.fromkeys(pose for pose in _plain_ends(helm) if pose.at in water)
    best = max(ends, key=worth, default=None)
    return o.Move(ship.name, str(best.at), best.facing) if best else o.Move(ship.name)


def _plain_ends(helm: Helm) -> Iterator[Pose]:
    """After up to half a circle at once, a straight run, and perhaps a last turn."""
    for start, first in product(helm.starts(), range(-3, 4) if helm.turns[1:] else (0,)):
        turns = ([1 if first > 0 else -1] * abs(first) + [0] * helm.steps)[: helm.steps]
        course = helm.following(turns, start)
        if helm.is_whole(course):
            yield course[-1]
            if course[1:] and not turns[-1]:
                at, facing = course[-1]
                yield from (Pose(at, facing.turned(turn)) for turn in helm.turns[1:])


def _must_go(ship: Ship, helm: Helm, own: _Armament, state: State) -> bool:
    """In time to get off at a speed that a hit may cut; if outgunned; or if she can do no more."""
    way_out = state.scenario.exit_of(ship.side)
    assert way_out is not None
    ours, theirs = (_weight(state.fleet(side), state) for side in (ship.side, enemy_of(ship.side)))
    if not (own.guns or own.tubes) or ship.p + ship.w >= 3 or 2 * theirs > 3 * ours:
        return True
    distance = state.scenario.sea.hexes_to(way_out.edge, helm.berth.at)
    turns_left = state.scenario.turns - state.turn.number
    return way_out.required and distance > turns_left * min(state.top_speed(ship), 3)


def _weight(fleet: list[Ship], state: State) -> int:
    counters = ((ship, state.profile(ship).counter) for ship in fleet)
    return sum(ship.worn(3 * counter.gunnery + counter.torpedo) for ship, counter in counters)


def _likely_place(side: str, state: State) -> Hex:
    """Where the enemy was last seen, if that was lately, or else the middle of the sea."""
    enemies = (ship.name for ship in state.fleet(enemy_of(side)))
    seen = [state.last_seen[name] for name in enemies if name in state.last_seen]
    latest = max(seen, key=lambda sighting: sighting.turn, default=None)
    if latest and state.turn.number - latest.turn <= 3:
        return latest.at
    return Hex(state.scenario.sea.columns // 2, state.scenario.sea.rows // 2)


def ambush(state: State, side: str, random: Random) -> o.PlotSubmarine:
    """Somewhere near the middle, while the action is young."""
    sea = state.scenario.sea
    middle = sorted(sorted(sea.water), key=Hex(sea.columns // 2, sea.rows // 2).range_to)[:120]
    latest = min(auxiliaries.FIRST_TURN + 3, state.scenario.turns)
    return o.PlotSubmarine(
        str(random.choice(middle)), random.randint(auxiliaries.FIRST_TURN, latest)
    )
