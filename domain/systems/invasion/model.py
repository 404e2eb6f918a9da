"""Where an invasion stands."""

from enum import StrEnum
from typing import Annotated

from decklog.domain.boards.land import MILE, Land, MapPosition, Stretch, whereabouts
from decklog.domain.boards.marching import Marches, marches_over
from decklog.domain.boards.open_table import Point
from decklog.domain.chance.table import Table
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.invariants import Count, Limit, between, distinct
from decklog.domain.kit.units import Side, SideOrBlank
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.scenario import (
    DEFENDER,
    INVADER,
    InvasionScenario,
    Measure,
    enemy_of,
)
from decklog.domain.systems.invasion.troops import Arm, Troops
from decklog.domain.wording import Wording
from decklog.domain.words import find_name, listed, match_name

Key = tuple[str, str]
"""A force's side and name."""


def _objection_to_troops(troops: Troops, state: "State") -> str | None:
    for kind, men in troops.items():
        if kind not in state.arms:
            return f'has "{kind}", but the troop types are {listed(state.arms)}.'
        if not 0 <= men <= t.MOST_MEN:
            return f"must have from 0 to {t.MOST_MEN:,} {kind}, not {men:,}."
    return None


Men = Annotated[Troops, Limit(_objection_to_troops)]
Days = Annotated[int, between(0, 3_650)]


class Phase(StrEnum):
    CAUSE = "cause"
    DEPARTURE = "departure"
    BEACH = "beach"
    ARRIVAL = "arrival"
    INVADERS_ROUTE = "invaders-route"
    DEFENDERS_ROUTE = "defenders-route"
    BATTLE = "battle"
    LANDING = "landing"
    REINFORCEMENT = "reinforcement"
    BETWEEN = "between"
    OVER = "over"


class Force(Frozen, omit_defaults=True):
    """A garrison in its town, or a column in the field."""

    side: Side
    name: str
    troops: Men
    position: Annotated[MapPosition, Wording("Move it to", names=lambda state: state.land.towns())]
    garrison: bool = False
    route: tuple[Stretch, ...] = ()
    forced: Annotated[bool, Wording("On a forced march")] = False
    wait: Annotated[Days, Wording("Rests before it sets out", "days")] = 0
    """Days that it rests before it sets out."""
    tired: Annotated[Days, Wording("Marched since its last halt", "days")] = 0
    """Days marched since its last halt or slow day."""
    ordered: Annotated[bool, Wording("Has had its order")] = False
    """Whether it has had an order since the last march."""
    engaged: bool = False
    fought: Annotated[int, Wording("Number of its last battle")] = 0
    """The number of its last battle, whose other forces it ignores until the day `respite`."""
    respite: Annotated[int, Wording("Ignores that battle's forces until day")] = 0

    @property
    def key(self) -> Key:
        return self.side, self.name

    def range_to(self, other: "Force") -> int:
        return self.position.at.range_to(other.position.at)


Forces = Annotated[tuple[Force, ...], distinct(lambda force: " ".join(force.key))]


class Proof(Frozen, array_like=True):
    """One force's march on one day. `used` counts open country double, except on a slow day."""

    day: int
    side: str
    name: str
    road: int
    across: int
    used: int
    allowance: int
    slow: bool
    forced: bool
    where: str


class Battle(Frozen, omit_defaults=True):
    """`reported` is each side's survivors, as far as they have been typed in."""

    where: str
    forces: tuple[Key, ...]
    on_the_beach: bool = False
    reported: dict[str, Men] = {}
    winner: SideOrBlank = ""


class Way(StrEnum):
    """A way for Decklog to settle a battle."""

    DICE = "dice"
    LANDING = "landing"

    @property
    def in_words(self) -> str:
        return "by dice" if self is Way.DICE else "with the landing rules"


class Proposal(Frozen, omit_defaults=True):
    """What one side has put to the other: a way to fight, or a date and a cap."""

    side: Side
    what: str
    cap: Days = 0


class Progress(Frozen):
    """All that changes in play, except for the forces."""

    stage: Phase = Phase.CAUSE
    cause: str = ""
    meeting: int = 0
    date: str = ""
    cap: Days = 0
    day: int = 0
    at_sea: Men = {}
    lost: dict[str, Men] = {}
    beach: str = ""
    ships_arrived: Count = 0
    marched: bool = False
    """Whether this meeting's marching has been done."""
    thrown: bool = False
    """Whether this meeting's throw for reinforcements has been made."""
    battle: Battle | None = None
    battles_fought: int = 0
    proposal: Proposal | None = None
    holder: Side = DEFENDER
    proof: tuple[Proof, ...] = ()
    """Each force's days on the road, for the latest meeting only."""
    told: Forces = ()
    """Between meetings, the defender's forces as the invader last saw them."""
    winner: Side | None = None


class State(Frozen):
    scenario: InvasionScenario
    now: Annotated[Progress, Wording("The campaign")]
    forces: Forces = ()

    @property
    def land(self) -> Land:
        return self.scenario.map

    @property
    def arms(self) -> dict[str, Arm]:
        return self.scenario.troop_types

    @property
    def marches(self) -> Marches:
        return marches_over(self.land, airline=self.scenario.measure is Measure.AIRLINE)

    @property
    def contact_range(self) -> int:
        return self.scenario.house.contact_miles * MILE

    @property
    def capital(self) -> MapPosition:
        return self.at(self.scenario.capital)

    @property
    def fight(self) -> Battle:
        assert self.now.battle is not None, "there is no battle"
        return self.now.battle

    def __getitem__(self, key: Key) -> Force:
        return {force.key: force for force in self.forces}[key]

    def of(self, side: str) -> list[Force]:
        return [force for force in self.forces if force.side == side]

    def in_the_war(self, side: str) -> list[Force]:
        """The forces that can be ordered to march."""
        return [force for force in self.of(side) if side == DEFENDER or not force.garrison]

    def at_home(self) -> list[Force]:
        """The invader's garrisons that have yet to sail."""
        return [force for force in self.of(INVADER) if force.garrison]

    def enemies_near(self, force: Force) -> list[Force]:
        return [e for e in self.of(enemy_of(force.side)) if force.range_to(e) <= self.contact_range]

    def own(self, typed: str, side: str) -> Force:
        """The force that a player means, however loosely the name was typed."""
        names = [force.name for force in self.of(side)]
        garrisons = (g.town for g in self.scenario.garrisons if g.side == side)
        if not match_name(typed, names) and (town := match_name(typed, garrisons)):
            raise Refused(f"The garrison of {town} is absent.")
        return self[side, find_name(typed, names, f"{side}'s column or garrison")]

    def in_battle(self, side: str) -> list[Force]:
        return [force for force in self.of(side) if force.key in self.fight.forces]

    def army(self, side: str) -> Troops:
        """All the men that a side has in the battle."""
        return strength(self.in_battle(side))

    def worth(self, *forces: Force) -> int:
        """What their troops are worth in a quick battle, before any bonus."""
        return sum(self.arms[kind].worth * men for f in forces for kind, men in f.troops.items())

    def at(self, town: str) -> MapPosition:
        place = self.land.towns()[town]
        return MapPosition(self.land.places[place].at, place)

    def where(self, force: Force) -> str:
        return whereabouts(force.position, self.land)

    def town(self, typed: str) -> str:
        return find_name(typed, self.land.towns(), "town")

    def nearest_town(self, at: Point) -> str:
        towns = (place for place in self.land.places if place.name)
        return min(towns, key=lambda place: at.range_to(place.at)).name

    def destination(self, force: Force) -> str:
        return self.land.places[force.route[-1].place].name if force.route else ""

    def with_units(self, *forces: Force) -> "State":
        """Adds or replaces forces, and drops any with no men. All views sort them alike."""
        every = {force.key: force for force in (*self.forces, *forces)}
        return self.but(forces=tuple(every[key] for key in sorted(every) if every[key].troops))

    def with_side(self, side: str, forces: tuple[Force, ...]) -> "State":
        others = tuple(force for force in self.forces if force.side != side)
        return self.but(forces=others).with_units(*forces)

    def with_losses(self, losses: dict[str, Troops]) -> "State":
        so_far = self.now.lost
        return self.then(lost=so_far | {s: t.total([so_far.get(s, {}), losses[s]]) for s in losses})

    def then(self, **changes: object) -> "State":
        return self.but(now=self.now.but(**changes))


InvasionTable = Table[State]


def strength(forces: list[Force]) -> Troops:
    return t.total(force.troops for force in forces)
