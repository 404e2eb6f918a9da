"""The steps of an invasion, and each force's march as they show it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from decklog.domain.boards import land
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import a_or_some
from decklog.domain.systems.invasion import facts
from decklog.domain.systems.invasion.state import Force, Key, Proof, State
from decklog.domain.systems.invasion.wording import destination, distance

Steps = Sequence[StoryStep[State]]


@dataclass(eq=False)
class March:
    """One force's days on the road. `force` is as it set out."""

    force: Force
    steps: list[StoryStep[State]] = field(default_factory=list)
    days: list[Proof] = field(default_factory=list)
    road: list[land.Step] = field(default_factory=list)

    @property
    def length(self) -> int:
        return sum(day.road + day.across for day in self.days)

    @property
    def forced(self) -> bool:
        return any(day.forced for day in self.days)

    @property
    def arrived(self) -> bool:
        return not self.steps[-1].after[self.force.key].route

    @property
    def goal(self) -> str:
        return destination(self.force, self.steps[0].before)

    @property
    def feat(self) -> str:
        """`54 miles in six days`."""
        return f"{distance(self.length)} in {a_or_some(len(self.days), 'day')}"

    @property
    def towns(self) -> list[str]:
        """Those that it passed through, between its two ends."""
        state = self.steps[0].before
        start = state.where(self.force)
        ends = {self.goal, start.removeprefix("at "), self.days[-1].where.removeprefix("at ")}
        return [town for town in land.towns_along(self.road, state.land) if town not in ends]


def marches_in(steps: Steps) -> dict[Key, March]:
    marches: dict[Key, March] = {}
    for step, day in facts_in(steps, facts.DayMarched):
        for move in day.moves:
            if move.proof:
                force = step.before[move.force]
                march = marches.setdefault(move.force, March(force))
                march.steps.append(step)
                march.days.append(move.proof)
                march.road += force.route[: move.passed]
    return marches
