"""A landing in chapters and dated passages: the approach, and then the fight ashore."""

from collections.abc import Iterator
from itertools import groupby

from decklog.domain.story.parts import Chapter, Passage, Sentence, say
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import Voice, number, ordinal
from decklog.domain.systems.landing import facts
from decklog.domain.systems.landing.state import State
from decklog.domain.systems.landing.story.casualties import Roll, Steps
from decklog.domain.systems.landing.story.fire import shooting
from decklog.domain.systems.landing.story.manoeuvres import Manoeuvres
from decklog.domain.systems.landing.story.melee import is_melee, melee
from decklog.domain.systems.landing.story.opening import attacker_first, opening, start_of
from decklog.domain.systems.landing.story.reckoning import cost, verdict
from decklog.domain.systems.landing.wording import objective, side_name

_LONGEST_PASSAGE = 3
"""In moves, when nothing happens to end it sooner."""


class Action:
    def __init__(self, steps: Steps) -> None:
        self._steps, self._start = steps, start_of(steps)
        self._attacker = attacker_first(self._start)[0]
        self._voice, self._roll = Voice(), Roll(self._start)
        self._manoeuvres = Manoeuvres(self._start, self._voice)
        self._move_told = 0

    def chapters(self) -> Iterator[Chapter]:
        steps, goal = self._steps, objective(self._start)
        landings = (s for s, f in facts_in(steps, facts.Landed) if f.ship.side == self._attacker)
        ashore = next((step.n for step in landings), steps[-1].n + 1)
        # A campaign's landing has been introduced by its campaign, and is short.
        ashore = 0 if self._start.scenario.drawn_from else ashore
        phases = (
            (f"The approach to {goal}", [step for step in steps if step.n < ashore]),
            (f"The fight for {goal}", [step for step in steps if step.n >= ashore]),
        )
        for title, own in phases:
            if own:
                passages = tuple(map(self._passage, _stretches(own)))
                if own[0] is steps[0]:
                    passages = (Passage(own[0].n, tuple(opening(own[0], self._start))), *passages)
                battle = self._start.scenario.title
                yield Chapter(title, own[0].n, passages, battle=battle, pictured=own[-1].n)

    def _passage(self, steps: Steps) -> Passage:
        told: list[Sentence] = []
        for hand_to_hand, run in groupby(filter(_is_fact, steps), is_melee):
            block = list(run)
            news = melee(block, self._roll, self._voice) if hand_to_hand else self._at_range(block)
            told += self._dated(list(news), block)
        told = told or self._dated(list(self._lull(steps)), steps)
        for step, ended in facts_in(steps, facts.Ended):
            told.append(say(verdict(step.after, ended), step, main=True))
            if not step.after.scenario.drawn_from:
                told += cost(self._steps)
        return Passage(steps[0].n, tuple(told))

    def _lull(self, steps: Steps) -> Iterator[Sentence]:
        if shots := [step for step, _ in facts_in(steps, facts.Fired)]:
            yield say("what shooting there was did no harm", shots)
        elif stirs := [s for s in steps if isinstance(s.event, facts.Moved | facts.Joined)]:
            ways = ("there was manoeuvring, but no fighting", "not a shot was fired")
            yield say(self._voice.vary("quiet", *ways), stirs)

    def _dated(self, told: list[Sentence], steps: Steps) -> list[Sentence]:
        """The first sentence says when, unless the reader already knows."""
        if not told:
            return told
        cited = {n for each in told for n in each.entries}
        moves = [step.before.move for step in steps if step.n in cited]
        first, last = moves[0], moves[-1]
        known, self._move_told = self._move_told, last
        if first == last == known:
            return told
        if first + 1 == last:
            when = f"In the {ordinal(first)} and {ordinal(last)} moves"
        elif first < last:
            when = f"From the {ordinal(first)} move to the {ordinal(last)}"
            when = f"In the first {number(last)} moves" if first == 1 else when
        else:
            when = f"In the {ordinal(first)} move"
            if known and first == known + 1:
                when = self._voice.vary("next", "A move later", when, "In the next move", when)
        return [told[0].but(text=f"{when}, {_uncapitalised(told[0].text, self._start)}"), *told[1:]]

    def _at_range(self, steps: Steps) -> list[Sentence]:
        """All that is not melee, with each matter placed where it began."""
        matters = [
            *([each] for each in self._manoeuvres.sentences(steps)),
            list(shooting(steps, self._roll, self._voice)),
        ]
        matters = sorted(filter(None, matters), key=lambda told: told[0].entries[0])
        return [each for told in matters for each in told]


def _is_fact(step: StoryStep[State]) -> bool:
    return isinstance(step.event, facts.FACTS)


def _stretches(steps: Steps) -> list[list[StoryStep[State]]]:
    """A passage ends with a turn that brought a melee or a unit's end, or with a few moves."""
    stretches: list[list[StoryStep[State]]] = [[]]
    decisive = False
    for step in steps:
        stretch = stretches[-1]
        if stretch and isinstance(step.event, facts.TurnBegun):
            moves = step.after.move - stretch[0].after.move
            if moves >= _LONGEST_PASSAGE or (decisive and step.after.move > step.before.move):
                stretches.append([])
                decisive = False
        stretches[-1].append(step)
        fatal = isinstance(step.event, facts.Fired) and not step.event.target.men
        decisive = decisive or fatal or is_melee(step)
    return stretches


def _uncapitalised(text: str, state: State) -> str:
    """A sentence as it reads after an opening phrase. A name keeps its capital."""
    names = [*(unit.name for unit in state.scenario.units), *map(side_name, state.scenario.sides)]
    return text if text.startswith(tuple(names)) else text[0].lower() + text[1:]
