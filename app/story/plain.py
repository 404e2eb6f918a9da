"""The story of a rule set that has no storyteller: the main lines of its log."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from decklog.domain.log.events import Fact
from decklog.domain.story.parts import Chapter, Passage, say
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.teller import Storyteller
from decklog.domain.system import AnySystem, Weight


class PlainTeller(Storyteller[Any]):
    def __init__(self, system: AnySystem) -> None:
        self._system = system

    def chapters(self, steps: Sequence[StoryStep[Any]]) -> Iterator[Chapter]:
        system = self._system
        for title, group in groupby(steps, lambda step: system.chapter(step.before)):
            stretch = list(group)
            told = ((s, system.narrate(s.before, fact)) for s, fact in facts_in(stretch, Fact))
            lines = (say(t.text, s, main=t.weight is Weight.NEWS) for s, t in told if t.weight)
            first, last = stretch[0].n, stretch[-1].n
            yield Chapter(title, first, (Passage(first, tuple(lines)),), pictured=last)


def teller_of(system: AnySystem) -> Storyteller[Any]:
    return system.storyteller or PlainTeller(system)
