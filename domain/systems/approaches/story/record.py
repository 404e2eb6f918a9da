"""What struck whom. The facts say only who did a harm, so the means are read from the throws."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from decklog.domain.boards.square_grid import distance
from decklog.domain.log.events import Chance
from decklog.domain.story.steps import StoryStep, cut, facts_in, throws_in
from decklog.domain.systems.approaches import facts, gunnery, torpedoes
from decklog.domain.systems.approaches.state import Harm, State, Torpedo, Vessel
from decklog.domain.systems.approaches.submarines import Pattern as Result

Moment = StoryStep[State]
Steps = Sequence[Moment]


class Means(Enum):
    """Each by the rule that governs it."""

    GUNFIRE = gunnery.RULE
    TORPEDO = torpedoes.RULE
    DEPTH_CHARGES = "approaches.depth-charge"
    COLLISION = "approaches.collision"


class Blow(NamedTuple):
    """A harm done. Its `cause` is the throw that hit, or else the collision."""

    step: Moment
    cause: Moment
    means: Means
    by: str
    was: Vessel
    ship: Vessel

    @property
    def fatal(self) -> bool:
        return self.ship.harm is Harm.SINKING


class Encounter(NamedTuple):
    """A torpedo meets a ship. `fired` is the turn of its launch."""

    step: Moment
    torpedo: Torpedo
    fired: int
    ship: Vessel

    @property
    def hit(self) -> bool:
        return self.step.throw.result == torpedoes.HIT


class Pattern(NamedTuple):
    """One attack with depth charges."""

    step: Moment
    by: str
    boat: str

    @property
    def told(self) -> bool:
        """Whether it had any effect. A crew can be broken only once."""
        result, broken = self.step.throw.result, self.step.before[self.boat].broken
        return result != Result.NOTHING and not (broken and result == Result.DEMORALISED)


def turn_of(step: Moment) -> int:
    return step.after.turn.number


def blows_in(steps: Steps) -> list[Blow]:
    blows, cause, means = [], steps[0], Means.COLLISION
    for step in steps:
        match step.event:
            case facts.Rammed():
                cause, means = step, Means.COLLISION
            case facts.Harmed(vessel=ship, by=by) if step.before[ship.name].afloat:
                blows.append(Blow(step, cause, means, by, step.before[ship.name], ship))
            case event if isinstance(event, Chance) and event.rule in _RULES:
                cause, means = step, Means(event.rule)
    return blows


_RULES = frozenset(means.value for means in Means)


def crossings_in(steps: Steps) -> list[tuple[Moment, Vessel]]:
    moves = facts_in(steps, facts.Moved)
    return [(step, ship) for step, move in moves for ship in move.vessels if ship.gone]


def patterns_in(steps: Steps) -> list[Pattern]:
    return [
        Pattern(step, *step.throw.purpose.partition(" depth-charging ")[::2])
        for step in throws_in(steps, Means.DEPTH_CHARGES.value)
    ]


def encounters_in(steps: Steps) -> list[Encounter]:
    runs = cut(steps, lambda step: isinstance(step.event, facts.TorpedoesRan))
    return [each for run in runs for each in _encounters(throws_in(run, torpedoes.RULE))]


def _encounters(throws: Steps) -> Iterator[Encounter]:
    """Torpedoes run in the order of their launch, and each tries a ship once, until it hits."""
    running = list(throws[0].before.torpedoes) if throws else []
    tried: set[str] = set()
    for step in throws:
        if not step.throw.purpose.startswith("A torpedo"):
            continue
        while running and not (ship := _met(running[0], step, tried)):
            running, tried = running[1:], set()
        if running and ship:
            yield (met := Encounter(step, running[0], launched_in(running[0], step.before), ship))
            running, tried = (running[1:], set()) if met.hit else (running, tried | {ship.name})


def _met(torpedo: Torpedo, step: Moment, tried: set[str]) -> Vessel | None:
    for at in torpedoes.track(torpedo, step.before):
        for ship in torpedoes.in_its_way(torpedo, at, step.before):
            thrown_for = step.throw.purpose == f"A torpedo from {torpedo.firer} at {ship.name}"
            if thrown_for and ship.name not in tried:
                return ship
    return None


def launched_in(torpedo: Torpedo, state: State) -> int:
    """The turn, for one that has yet to make this turn's run."""
    return state.turn.number - (distance(torpedo.origin, torpedo.at) - 1) // torpedoes.RUN
