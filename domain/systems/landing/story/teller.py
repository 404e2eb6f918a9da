"""The storyteller, with the summary of a landing and its orders of battle."""

from collections.abc import Iterator, Mapping

from decklog.domain.story.parts import Chapter, Combatant, Sentence, say
from decklog.domain.story.steps import facts_in
from decklog.domain.story.teller import Storyteller
from decklog.domain.story.voice import men, number_or_none, times
from decklog.domain.systems.landing import facts
from decklog.domain.systems.landing.state import State, Unit, set_out
from decklog.domain.systems.landing.story.action import Action
from decklog.domain.systems.landing.story.casualties import Steps, lost_units
from decklog.domain.systems.landing.story.opening import attacker_first, start_of
from decklog.domain.systems.landing.story.reckoning import cost, verdict
from decklog.domain.systems.landing.wording import objective, side_name
from decklog.domain.words import commas, counted


class LandingTeller(Storyteller[State]):
    measure = "men at the objective"

    def chapters(self, steps: Steps) -> Iterator[Chapter]:
        return Action(steps).chapters()

    def summary(self, steps: Steps) -> Iterator[Sentence]:
        start, now = start_of(steps), steps[-1].after
        ours, theirs = attacker_first(start)
        yield say(
            f"{side_name(ours)} brought {men(start.men(ours))} to the fight for {objective(now)}, "
            f"and {side_name(theirs)} {number_or_none(start.men(theirs))}",
            steps[0],
        )
        for step, ended in facts_in(steps, facts.Ended)[-1:]:
            yield say(verdict(step.after, ended), step)
        yield from cost(steps)

    def forces(self, view: State) -> Iterator[Combatant]:
        units, lost = {unit.name: unit for unit in view.units}, lost_units(view)
        for unit in set_out(view.scenario).units:
            kind = "ship" if unit.ship else "battery" if unit.cannon else "troops"
            guns = f", {counted(unit.cannon, 'gun')}" * bool(unit.cannon)
            yield Combatant(
                unit.name,
                unit.side,
                kind,
                counted(unit.men, "man") + guns,
                _standing(unit, units.get(unit.name), view),
                lost=unit.name in lost,
                vessel=unit.ship,
            )

    def points(self, view: State) -> Mapping[str, int]:
        return {side: view.at_the_objective(side) for side in view.scenario.sides}

    def side_name(self, view: State, side: str) -> str:
        return side_name(side)


def _standing(at_first: Unit, unit: Unit | None, state: State) -> str:
    if unit is None:
        fallen = at_first.cannon or not state.men(at_first.side)
        return "all killed or taken" if fallen else "no longer a separate body"
    if unit.sunk:
        return "sunk"
    left = f"{men(unit.men)} {'aboard' if unit.ship else 'in the ranks'}"
    marks = (
        f"taken by {side_name(unit.side)}" * (unit.side != at_first.side),
        f"holed {times(unit.holes)}" * bool(unit.holes),
        left * (unit.men != at_first.men),
    )
    return commas(marks)
