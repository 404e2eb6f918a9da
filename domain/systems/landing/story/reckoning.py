"""How a landing came out, and what it cost."""

from collections.abc import Iterator

from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.voice import men, number_or_none, ordinal
from decklog.domain.systems.landing import facts
from decklog.domain.systems.landing.state import State
from decklog.domain.systems.landing.story.casualties import Steps, toll
from decklog.domain.systems.landing.story.melee import is_melee
from decklog.domain.systems.landing.story.opening import attacker_first
from decklog.domain.systems.landing.wording import objective, side_name


def verdict(state: State, ended: facts.Ended) -> str:
    goal, winner = objective(state), ended.winner
    if not any(map(state.men, state.scenario.sides)):
        return f"not a man was left on either side to claim {goal}"
    if winner is None:
        each = state.at_the_objective(state.scenario.sides[0])
        held = f"each side had {men(each)}" if each else "neither side had a man"
        return f"when time ran out {held} at {goal}, and the action was drawn"
    loser = state.enemy_of(winner)
    if not state.men(loser):
        return (
            f"by the end of the {ordinal(state.move)} move {side_name(loser)} had not a man left, "
            f"and the day went to {side_name(winner)}"
        )
    ours, theirs = state.at_the_objective(winner), state.at_the_objective(loser)
    return (
        f"when time ran out {side_name(winner)} held {goal}, with {men(ours)} there against "
        f"{number_or_none(theirs)}, and so had won"
    )


def cost(steps: Steps) -> Iterator[Sentence]:
    sides = attacker_first(steps[0].after)
    fighting = [step for step in steps if is_melee(step) or isinstance(step.event, facts.Fired)]
    if costly := [step for step in fighting if any(toll(side, [step]) for side in sides)]:
        ours, theirs = (toll(side, costly) for side in sides)
        text = f"in all {side_name(sides[0])} had lost {men(ours)}, and {side_name(sides[1])} "
        yield say(text + number_or_none(theirs), costly)
