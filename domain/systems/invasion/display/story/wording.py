"""What the story calls hosts, troops, places and marches."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from decklog.domain.boards import land
from decklog.domain.boards.land import MILE
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import a_or_some, men, number, number_or_none, ordinal, some
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.model import Force, Key, Proof, State
from decklog.domain.systems.invasion.rules.marching import DayMarched
from decklog.domain.words import listed, spoken

Steps = Sequence[StoryStep[State]]
_ARMS = {"infantry": ("foot soldier", "foot"), "cavalry": ("horseman", "horse")}
_MOST_NAMED = 3
_AWAY = re.compile(r"([\d,.]+) miles? (\S+) of (.*)", re.DOTALL)


def head_count(forces: Iterable[Force]) -> int:
    return sum(t.men(force.troops) for force in forces)


def horse_and_foot(troops: t.Troops) -> str:
    """`80 foot and 20 horse`. A scenario's own types keep their names."""
    arms: Counter[tuple[str, str]] = Counter()
    for kind, count in troops.items():
        arms[_ARMS.get(kind.rpartition("-")[2], (f"of the {spoken(kind)}", spoken(kind)))] += count
    return listed(some(count, *arm) for arm, count in arms.most_common()) or men(0)


def hosts(forces: Iterable[Force], state: State, *, lead: str = "the men") -> str:
    """`the Army`, `the men of Dover and York`. No verb may depend on whether it is plural."""
    homes = {(garrison.side, garrison.town) for garrison in state.scenario.garrisons}
    keys = dict.fromkeys(force.key for force in forces)
    towns = [key[1] for key in keys if key in homes]
    columns = ["the Army" if key[1] == "Army" else key[1] for key in keys if key not in homes]
    return listed([*columns, f"{lead} of {listed(towns)}"] if towns else columns)


def host(force: Force, state: State) -> str:
    return hosts([force], state)


def several(forces: Sequence[Force], state: State) -> str:
    """A few of one side by name, and many by number."""
    if len(forces) <= _MOST_NAMED:
        return hosts(forces, state)
    return f"{number(len(forces))} of the {forces[0].side}'s forces"


def roughly(where: str) -> str:
    """`five miles south of London`, for `4.9 miles south of London`."""
    if not (away := _AWAY.fullmatch(where)):
        return where
    miles = round(float(away[1].replace(",", "")))
    return f"{a_or_some(miles, 'mile') if miles else 'just'} {away[2]} of {away[3]}"


def nearest_town(where: str) -> str:
    return away[3] if (away := _AWAY.fullmatch(where)) else where.removeprefix("at ")


def on_day(day: int) -> str:
    """Days are counted from the first landing."""
    return f"on the {ordinal(day)} day"


def out_of(part: int, whole: int) -> str:
    """`30 of his 80 men`, `all 80 of his men`."""
    if part == whole:
        return {1: "his one man", 2: "both his men"}.get(whole, f"all {number(whole)} of his men")
    return f"{number_or_none(part)} of his {men(whole)}" if whole > 1 else men(part)


@dataclass(eq=False)
class March:
    """One force's days on the road. `force` is as it set out."""

    force: Force
    steps: list[StoryStep[State]] = field(default_factory=list)
    days: list[Proof] = field(default_factory=list)
    road: list[land.Stretch] = field(default_factory=list)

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
        return self.steps[0].before.destination(self.force)

    @property
    def feat(self) -> str:
        """`54 miles in six days`."""
        miles = a_or_some(round(self.length / MILE), "mile")
        distance = miles if self.length >= MILE else "less than a mile"
        return f"{distance} in {a_or_some(len(self.days), 'day')}"

    @property
    def towns(self) -> list[str]:
        """Those that it passed through, between its two ends."""
        state = self.steps[0].before
        start = state.where(self.force)
        ends = {self.goal, start.removeprefix("at "), self.days[-1].where.removeprefix("at ")}
        return [town for town in land.towns_along(self.road, state.land) if town not in ends]


def marches_in(steps: Steps) -> dict[Key, March]:
    marches: dict[Key, March] = {}
    for step, day in facts_in(steps, DayMarched):
        for move in day.moves:
            if move.proof:
                force = step.before[move.force]
                march = marches.setdefault(move.force, March(force))
                march.steps.append(step)
                march.days.append(move.proof)
                march.road += force.route[: move.passed]
    return marches
