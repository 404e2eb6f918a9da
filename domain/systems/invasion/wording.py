"""What a chronicle calls hosts, troops and places."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from decklog.domain.boards.land import MILE
from decklog.domain.story.voice import a_or_some, men, number, number_or_none, ordinal, some
from decklog.domain.systems.invasion.state import Force, State
from decklog.domain.systems.invasion.troops import Troops
from decklog.domain.words import listed, spoken

_ARMS = {"infantry": ("foot soldier", "foot"), "cavalry": ("horseman", "horse")}
_MOST_NAMED = 3
_AWAY = re.compile(r"([\d,.]+) miles? (\S+) of (.*)", re.DOTALL)


def troop_title(kind: str) -> str:
    return spoken(kind).capitalize()


def horse_and_foot(troops: Troops) -> str:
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
    return listed([*columns, *[f"{lead} of {listed(towns)}"] * bool(towns)])


def host(force: Force, state: State) -> str:
    return hosts([force], state)


def several(forces: Sequence[Force], state: State) -> str:
    """A few of one side by name, and many by number."""
    if len(forces) <= _MOST_NAMED:
        return hosts(forces, state)
    return f"{number(len(forces))} of the {forces[0].side}'s forces"


def distance(length: int) -> str:
    return a_or_some(round(length / MILE), "mile") if length >= MILE else "less than a mile"


def roughly(where: str) -> str:
    """`five miles south of London`, for `4.9 miles south of London`."""
    if not (away := _AWAY.fullmatch(where)):
        return where
    miles = round(float(away[1].replace(",", "")))
    return f"{a_or_some(miles, 'mile') if miles else 'just'} {away[2]} of {away[3]}"


def nearest_town(where: str) -> str:
    return away[3] if (away := _AWAY.fullmatch(where)) else where.removeprefix("at ")


def destination(force: Force, state: State) -> str:
    return state.land.places[force.route[-1].place].name if force.route else ""


def on_day(day: int) -> str:
    """Days are counted from the first landing."""
    return f"on the {ordinal(day)} day"


def out_of(part: int, whole: int) -> str:
    """`30 of his 80 men`, `all 80 of his men`."""
    if part == whole:
        return {1: "his one man", 2: "both his men"}.get(whole, f"all {number(whole)} of his men")
    return f"{number_or_none(part)} of his {men(whole)}" if whole > 1 else men(part)
