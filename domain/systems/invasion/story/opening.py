"""How the war began: its grounds, and what each side had."""

from collections.abc import Iterator

from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.steps import facts_in
from decklog.domain.story.voice import men, number, number_or_none, some
from decklog.domain.systems.invasion import facts
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES
from decklog.domain.systems.invasion.state import strength
from decklog.domain.systems.invasion.story.record import Steps
from decklog.domain.words import sentence


def opening(steps: Steps) -> Iterator[Sentence]:
    for step, declared in facts_in(steps, facts.CauseDeclared):
        grounds = sentence(" ".join(declared.grounds.split()))
        text = f"The invader gave his grounds for war: “{grounds}”"
        yield Sentence(text, (step.n,), main=True)
    for step, _ in facts_in(steps, facts.GarrisonsDisclosed):
        ours, theirs = (step.after.of(side) for side in SIDES)
        capital = step.after.scenario.capital
        yield say(
            f"the invader could call on {men(t.men(strength(ours)))} in "
            f"{some(len(ours), 'garrison')}, and the defender on {men(t.men(strength(theirs)))} in "
            f"{number_or_none(len(theirs))}",
            step,
            main=True,
        )
        yield say(
            f"the prize was {capital}, and the war would go to whoever held it at the end", step
        )
    for step, _ in facts_in(steps, facts.PositionTaken)[:1]:
        state = step.after
        afield = t.men(strength([force for force in state.of(INVADER) if not force.garrison]))
        afloat = f" and {number(t.men(state.now.at_sea))} at sea" * bool(state.now.at_sea)
        yield say(
            f"when this account begins, the invader had {men(afield)} ashore{afloat}, the defender "
            f"had {men(t.men(strength(state.of(DEFENDER))))}, and {state.scenario.capital} was in "
            f"the {state.now.holder}'s hands",
            step,
            main=True,
        )
