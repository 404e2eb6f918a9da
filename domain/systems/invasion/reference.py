"""The invasion rules that are in force, for one page."""

from collections.abc import Iterator

from decklog.domain.boards.land import MILE, miles
from decklog.domain.printouts import Clause, PrintedTable, Section, Steps, house, ruling, scores
from decklog.domain.systems.invasion import battles, fleet
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.pace import Gait
from decklog.domain.systems.invasion.scenario import Measure
from decklog.domain.systems.invasion.state import State
from decklog.domain.systems.invasion.wording import troop_title
from decklog.domain.words import counted

_DAYS = (1, 2, 3, 4, 5, 6, 7, 14)


def sections(view: State) -> Iterator[Section]:
    for section in (_meetings, _crossing, _marching, _battles, _victory):
        yield section(view)


def _meetings(state: State) -> Section:
    cap = state.now.cap
    return Section.of(
        "The campaign",
        Steps(
            (
                "The invader declares a cause. Both disclose their garrisons.",
                "He says which garrisons sail, and marks them absent.",
                "He names the beach, throws for the crossing, lands, and shows his route.",
                "The defender calls up garrisons, and shows his route. Where the armies meet, "
                "they fight.",
                "After the battle, troops still at sea come on "
                f"{scores(fleet.REINFORCEMENT, fleet.COMING)} with a d6, and cross as before.",
                "Each real day until the next meeting is a day’s march"
                + f", up to the agreed {cap}" * bool(cap)
                + ". The defender moves in secret, and then proves his distances.",
            )
        ),
        ruling("There is one throw for reinforcements at a meeting. They may use a new beach."),
    )


def _crossing(state: State) -> Section:
    usual = all(k in t.ARMS and arm.load == t.ARMS[k].load for k, arm in state.arms.items())
    rows = (
        (troop_title(kind), arm.load, t.SHIP_LOAD // arm.load) for kind, arm in state.arms.items()
    )
    return Section.of(
        "The crossing",
        "Throw a d6, and then that many d6. Their sum is the ships that arrive. The invader "
        f"chooses who lands from them. A ship has {t.SHIP_LOAD} places.",
        Clause("The loads are the players’." * (not usual), "changed"),
        PrintedTable.of(("Troops", "Places a man", "Men a ship"), rows),
        ruling("Pool the loads, and round the ships up."),
    )


def _marching(state: State) -> Section:
    usual = all(k in t.ARMS and arm.miles == t.ARMS[k].miles for k, arm in state.arms.items())
    rows = (
        (troop_title(kind), *(miles(Gait(arm.miles * MILE).progress_in(days)) for days in _DAYS))
        for kind, arm in state.arms.items()
    )
    by_road = state.scenario.measure is Measure.ROADS
    slow_day = " A slow day in open country is half, not a quarter." * by_road
    return Section.of(
        "Marching",
        "Every third day is at half speed. Measure "
        + ("along the roads. Open country is at half speed." if by_road else "in a straight line."),
        Clause("Miles covered by a fresh column:", "published" if usual else "changed"),
        PrintedTable.of(("Days", *_DAYS), rows),
        ruling(
            "A column goes at its slowest type’s pace. The count of days carries over between "
            "meetings, and a day’s halt resets it. Columns that merge keep the more tired count."
            + slow_day
        ),
        house("A forced march keeps full speed on the slow day, and loses d6% of each type."),
    )


def _battles(state: State) -> Section:
    numbers, fortune = state.scenario.house, battles.FORTUNE
    steadiness = sum(modifier.value for modifier in fortune.modifiers)
    return Section.of(
        "Battles",
        "Fight on your own table, and then disclose the survivors.",
        house(
            f"Forces halt and fight within {counted(numbers.contact_miles, 'mile')} of each other. "
            f"They then leave each other alone for {counted(numbers.respite_days, 'day')}."
        ),
        house(
            f"For a quick battle, total each side’s worth. Add {numbers.walls_bonus}% in its own "
            f"citadel, and {numbers.beach_bonus}% defending a beach. Multiply by "
            f"{fortune.count}d{fortune.sides} + {steadiness}. The higher wins, and the defender on "
            f"a tie. The loser loses {numbers.losers_losses}% of his men, or all at "
            f"{numbers.rout_odds} to 1. The winner loses {numbers.winners_losses}%, times the "
            "lower score over the higher."
        ),
        PrintedTable.of(
            ("Troops", "Worth a man"), ((troop_title(k), a.worth) for k, a in state.arms.items())
        ),
    )


def _victory(state: State) -> Section:
    scenario = state.scenario
    return Section.of(
        "Victory",
        house(
            f"Whoever holds {scenario.capital} after meeting {scenario.house.meetings} wins. It "
            "goes to the winner of a battle in it, or to a force that enters it with no enemy "
            f"within {counted(scenario.house.contact_miles, 'mile')}."
        ),
    )
