"""Movement as a story: who advanced, who landed, and who reached the objective."""

from collections.abc import Iterator

from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import Voice, men, some
from decklog.domain.systems.landing import facts
from decklog.domain.systems.landing.state import INCH, State, Unit
from decklog.domain.systems.landing.story.casualties import Steps
from decklog.domain.systems.landing.wording import (
    all_called,
    called,
    flotilla,
    objective,
    side_name,
)


class Manoeuvres:
    """It remembers who has advanced and who has landed, since only the first time is news."""

    def __init__(self, start: State, voice: Voice) -> None:
        self._start, self._voice = start, voice
        self._advanced: set[str] = set()
        self._ashore: set[str] = set()

    def sentences(self, steps: Steps) -> Iterator[Sentence]:
        yield from self._advances(steps)
        yield from self._landings(steps)
        yield from _arrivals(steps)
        yield from _joinings(steps)

    def _advances(self, steps: Steps) -> Iterator[Sentence]:
        """Only a unit's first, and only the units that were set out."""
        goal, roster = self._start.goal, {unit.name for unit in self._start.units}
        moves: dict[str, list[tuple[StoryStep[State], Unit]]] = {}
        for step, moved in facts_in(steps, facts.Moved):
            unit = moved.unit
            nearer = unit.at.range_to(goal) < step.before[unit.name].at.range_to(goal)
            if nearer and unit.name in roster - self._advanced and not _holds(unit, step.after):
                self._advanced.add(unit.name)
                moves.setdefault(unit.side, []).append((step, unit))
        if not moves:
            return
        first, *second = ([unit for _, unit in made] for made in moves.values())
        afloat = all(unit.ship for unit in first)
        who = flotilla(first, self._start) if afloat else all_called(first)
        text = f"{who} {'stood in towards' if afloat else 'made for'} {objective(self._start)}"
        for units in second:
            text += f", while {all_called(units)} drew nearer to it too"
        yield say(text, (step for made in moves.values() for step, _ in made))

    def _landings(self, steps: Steps) -> Iterator[Sentence]:
        for side in self._start.scenario.sides:
            landed = [(s, f) for s, f in facts_in(steps, facts.Landed) if f.ship.side == side]
            if not landed:
                continue
            count = sum(s.before[f.ship.name].men - f.ship.men for s, f in landed)
            ships = flotilla((fact.ship for _, fact in landed), self._start)
            first = side not in self._ashore
            self._ashore.add(side)
            text = f"{side_name(side)} put {men(count)} ashore from {ships}"
            if not first:
                more = some(count, "more man")
                ways = (f"{ships} landed {more}", f"{more} came ashore from {ships}")
                text = self._voice.vary("landed", *ways)
            yield say(text, (step for step, _ in landed), main=first)


def _holds(unit: Unit, state: State) -> bool:
    """Whether it counts as at the objective."""
    return not unit.ship and unit.at.range_to(state.goal) <= state.scenario.objective.radius * INCH


def _arrivals(steps: Steps) -> Iterator[Sentence]:
    for side in steps[0].before.scenario.sides:
        came = [
            (step, moved.unit)
            for step, moved in facts_in(steps, facts.Moved)
            if moved.unit.side == side and _holds(moved.unit, step.after)
            if not _holds(step.before[moved.unit.name], step.before)
        ]
        if came:
            text = f"{all_called(unit for _, unit in came)} reached {objective(came[0][0].after)}"
            yield say(text, (step for step, _ in came))


def _joinings(steps: Steps) -> Iterator[Sentence]:
    """Landing parties that gather on the beach are routine."""
    roster = {unit.name for unit in steps[0].before.scenario.units}
    for step, joined in facts_in(steps, facts.Joined):
        if roster & {joined.joiner, joined.unit.name}:
            text = f"{called(step.before[joined.joiner])} joined {called(joined.unit)}"
            yield say(f"{text}, making {men(joined.unit.men)}", step)
