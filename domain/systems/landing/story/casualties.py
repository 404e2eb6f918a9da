"""What a stretch of a landing cost, in men and in units."""

from collections.abc import Iterable, Sequence

from decklog.domain.story.parts import Loss
from decklog.domain.story.steps import StoryStep
from decklog.domain.systems.landing.facts import Joined
from decklog.domain.systems.landing.state import State, Unit, set_out

Steps = Sequence[StoryStep[State]]


def toll(side: str, steps: Iterable[StoryStep[State]]) -> int:
    """Men killed, lost with their ship, or taken."""
    return sum(step.before.men(side) - step.after.men(side) for step in steps)


def lost_units(state: State) -> set[str]:
    """Ships sunk or in the enemy's hands, and troops that are gone and had no one to join.

    Other troops leave the state alike whether they fall or join their comrades.
    """
    start, units = set_out(state.scenario), {unit.name: unit for unit in state.units}

    def is_lost(at_first: Unit) -> bool:
        unit = units.get(at_first.name)
        if unit and (unit.ship or unit.men):
            return unit.sunk or unit.side != at_first.side
        alone = start.of(at_first.side) == [at_first] and not state.men(at_first.side)
        return alone or bool(at_first.cannon)

    return {unit.name for unit in start.units if is_lost(unit)}


class Roll:
    """Marks each loss as it is told. In a campaign's battle a unit can be lost only once."""

    def __init__(self, start: State) -> None:
        self._told = lost_units(start)

    def losses(self, step: StoryStep[State], *fighters: str) -> list[Loss]:
        names = sorted(lost_units(step.after) - lost_units(step.before))
        again = () if step.after.scenario.drawn_from else self._told
        by = tuple(name for name in fighters if name not in names)
        losses = [Loss(name, by) for name in names if name not in self._told]
        losses += (Loss(name) for name in names if name in again)
        self._told.update(names)
        for name in sorted(wiped_out(step) - {*names}):
            losses.append(Loss(name, tuple(each for each in fighters if each != name)))
        return losses


def wiped_out(step: StoryStep[State]) -> set[str]:
    """Those of the troops that began the game who fell or were taken at this step."""

    def standing(state: State) -> set[str]:
        return {unit.name for unit in state.units if unit.men and not unit.ship}

    if isinstance(step.event, Joined):
        return set()
    return (standing(step.before) - standing(step.after)) & standing(set_out(step.before.scenario))
