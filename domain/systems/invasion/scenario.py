"""What an invasion scenario may say."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from decklog.domain.boards.land import Land
from decklog.domain.frozen import Frozen
from decklog.domain.system import Name, Prose, Scenario
from decklog.domain.systems.invasion.troops import Arm
from decklog.domain.wording import Wording

INVADER = "invader"
DEFENDER = "defender"
SIDES = (INVADER, DEFENDER)
Days = Annotated[int, Meta(ge=0, le=3_650)]
PerCent = Annotated[int, Meta(ge=0, le=100)]


class Measure(StrEnum):
    AIRLINE = "airline"
    ROADS = "roads"


class Garrison(Frozen, omit_defaults=True):
    """`troops` is as a player would write it: `40 heavy infantry, 10 light cavalry`."""

    town: Name
    side: Name
    troops: str = "none"
    citadel: bool = False


class House(Frozen):
    """Decklog's own numbers, where the published rules give none."""

    meetings: Annotated[
        int, Meta(ge=1, le=1_000), Wording("Length of the campaign", "meetings")
    ] = 6
    contact_miles: Annotated[
        int, Meta(ge=1, le=50), Wording("Forces fight when within", "miles")
    ] = 5
    respite_days: Annotated[Days, Wording("After a battle they ignore each other for", "days")] = 2
    walls_bonus: Annotated[
        int, Meta(ge=0, le=500), Wording("Bonus for defending walls", "per cent")
    ] = 50
    beach_bonus: Annotated[
        int, Meta(ge=0, le=500), Wording("Bonus for defending a beach", "per cent")
    ] = 25
    losers_losses: Annotated[PerCent, Wording("The loser's losses", "per cent")] = 50
    winners_losses: Annotated[PerCent, Wording("The winner's losses", "per cent")] = 30
    rout_odds: Annotated[
        int, Meta(ge=2, le=100), Wording("A loser is wiped out at odds of", "to 1")
    ] = 3


class Afield(Frozen):
    """A column that is already in the field when a paper campaign is taken over."""

    name: Name
    side: Name
    at: Name
    troops: str
    days_marched: Annotated[int, Meta(ge=0, le=2)] = 0


class Start(Frozen, omit_defaults=True):
    """Where play stood when the last meeting, held on `date`, broke up."""

    date: Name
    meetings: Annotated[int, Meta(ge=1, le=1_000)] = 1
    cause: Prose = ""
    absent: tuple[Name, ...] = ()
    at_sea: str = "none"
    columns: tuple[Afield, ...] = ()
    capital_fallen: bool = False


class InvasionScenario(Scenario, kw_only=True):
    sides = SIDES

    map: Land
    capital: Name
    garrisons: tuple[Garrison, ...]
    measure: Annotated[Measure, Wording("Distances are measured by")] = Measure.ROADS
    beaches: tuple[Name, ...] = ()
    cap: Annotated[Days, Wording("Most marching between meetings (0 for no limit)", "days")] = 0
    troop_types: dict[str, Arm] = {}
    automaton: tuple[str, ...] = ()
    house: Annotated[House, Wording("House rules")] = House()
    start: Start | None = None


def enemy_of(side: str) -> str:
    return DEFENDER if side == INVADER else INVADER
