"""Where a war stands, as one seat knows it.

Each lane has its own part. All seats have `now` and `common`. A side has its own realm, and the
umpire has every realm and the `truth`, which holds what no side is sure of.
"""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from math import prod
from typing import Annotated

from msgspec.structs import asdict

from decklog.domain.battles import Particulars
from decklog.domain.calendar import Calendar
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.invariants import between, filed_by
from decklog.domain.kit.units import Side
from decklog.domain.systems.war.atlas import Atlas, Hindrance, Pace, Ways, atlas_of, ends
from decklog.domain.systems.war.names import NameIndex
from decklog.domain.systems.war.records import (
    Battle,
    Building,
    Character,
    Expected,
    Force,
    Holding,
    Letter,
    LocalCondition,
    LostUnit,
    News,
    Pending,
    Report,
    ServiceRecord,
    Stance,
    Tally,
    Track,
    Unit,
    Whereabouts,
)
from decklog.domain.systems.war.scenario import (
    ANY,
    FORTRESS,
    MOST_IN_A_LEDGER,
    Aim,
    Condition,
    Relation,
    Standing,
    Thing,
    UnitType,
    WarScenario,
)
from decklog.domain.wording import UNSHOWN, Wording, seldom
from decklog.domain.words import side_title

Balances = dict[str, Annotated[int, between(0, MOST_IN_A_LEDGER)]]
Drawn = dict[str, tuple[str, ...]]
"""The cards that have been drawn from each deck since it was shuffled."""
_FILED = filed_by("key")


class Phase(StrEnum):
    EVENTS = "events"
    ORDERS = "orders"
    BATTLES = "battles"


class Progress(Frozen, omit_defaults=True):
    """What everyone knows. `day` is the first of the turn."""

    turn: Annotated[int, between(1, 10**6)] = 1
    day: Annotated[int, between(0, 10**7), Wording("First day of the turn")] = 0
    phase: Phase = Phase.ORDERS
    done: Annotated[tuple[Side, ...], Wording("Sides that have finished")] = ()
    fighting: Annotated[tuple[Side, ...], Wording("Sides that a battle awaits")] = ()
    """The sides that a battle is waiting for, while it holds up the turn."""
    dormant: tuple[Side, ...] = ()
    beaten: tuple[Side, ...] = ()
    relations: dict[str, Relation] = {}
    """For each pair of sides that is not at war."""
    proposals: dict[str, Relation] = {}
    """By the side that proposes, and then the other."""
    passage: tuple[str, ...] = ()
    """Each has a side, and then one that it lets through."""
    ledgers: dict[str, Balances] = {}
    """Each side's open ledgers."""
    conditions: dict[str, Tally] = {}
    local: tuple[LocalCondition, ...] = ()
    drawn: Drawn = {}
    outcome: str | None = None


class Books(Frozen, omit_defaults=True):
    """A side's ledgers, cards and counts."""

    ledgers: Balances = {}
    conditions: dict[str, Tally] = {}
    hand: tuple[tuple[str, str], ...] = ()
    """Each card's deck and name."""
    drawn: Drawn = {}
    choices: tuple[Pending, ...] = ()
    building: tuple[Building, ...] = ()
    aim: Annotated[Aim, seldom("The automaton's aim")] = Aim()
    strength_lost: Annotated[int, between(0, 10**15)] = 0
    forces_formed: Annotated[Tally, UNSHOWN] = 0
    forces_sighted: Annotated[Tally, UNSHOWN] = 0
    battles_known: Annotated[Tally, UNSHOWN] = 0
    planned: Annotated[Tally, seldom("Last turn with a plan")] = 0
    """The last turn for which it gave a plan."""
    plans: Annotated[Tally, seldom("Turns running with a plan")] = 0
    """For how many turns running it has done so."""


class Knowledge(Frozen):
    reports: Annotated[dict[str, Report], _FILED] = {}
    holdings: Annotated[dict[str, Holding], _FILED] = {}
    battles: Annotated[dict[str, Battle], _FILED] = {}


class Realm(Knowledge):
    forces: Annotated[dict[str, Force], _FILED] = {}
    characters: Annotated[dict[str, Character], _FILED] = {}
    expected: Annotated[dict[str, Expected], _FILED] = {}
    lost: Annotated[dict[str, LostUnit], _FILED] = {}
    records: Annotated[dict[str, ServiceRecord], _FILED, UNSHOWN] = {}
    books: Books = Books()

    def deeds(self, kind: Thing, name: str) -> tuple[News, ...]:
        record = self.records.get(f"{kind} {name}")
        return record.deeds if record else ()

    def units(self) -> Iterator[Unit]:
        return (unit for force in self.forces.values() for unit in force.units)

    def unit_names(self) -> list[str]:
        """A unit keeps its name for life, and no other may have it afterwards."""
        coming = (unit for each in self.expected.values() for unit in each.force.units)
        return [*(unit.name for unit in (*self.units(), *coming)), *self.lost]


class Truth(Knowledge):
    tracks: Annotated[dict[str, Track], _FILED, UNSHOWN] = {}
    post: tuple[Letter, ...] = ()
    queue: tuple[Pending, ...] = ()
    battles_known: Annotated[Tally, UNSHOWN] = 0


class State(Frozen):
    scenario: WarScenario
    now: Annotated[Progress, Wording("The turn")] = Progress()
    common: Annotated[Knowledge, Wording("What all know")] = Knowledge()
    realms: Annotated[dict[str, Realm], Wording("Sides")] = {}
    truth: Annotated[Truth | None, Wording("What only the umpire knows")] = None

    @property
    def outcome(self) -> str | None:
        return self.now.outcome

    @property
    def atlas(self) -> Atlas:
        return atlas_of(self.scenario)

    @property
    def knowledge(self) -> Knowledge:
        """The part with the best information that this seat has."""
        return self.truth or next(iter(self.realms.values()), self.common)

    def seen_by(self, side: str) -> "State":
        return State(self.scenario, self.now, self.common, {side: self.realms[side]})

    # Time

    @property
    def calendar(self) -> Calendar:
        return self.scenario.calendar

    @property
    def next_day(self) -> int:
        """The first day of the next turn."""
        return self.now.day + self.calendar.turn_days

    def date(self, hour: int) -> str:
        return self.calendar.in_words(hour // 24)

    # Sides

    @property
    def sides(self) -> tuple[str, ...]:
        """Those that are in the war."""
        absent = self.now.dormant + self.now.beaten
        return tuple(side for side in self.scenario.sides if side not in absent)

    def title(self, side: str) -> str:
        return self.scenario.titles.get(side) or side_title(side)

    def relation(self, one: str, other: str) -> Relation:
        """A side is allied to itself, and a dormant one is neutral to all others."""
        if one == other:
            return Relation.ALLIED
        if one in self.now.dormant or other in self.now.dormant:
            return Relation.NEUTRAL
        return self.now.relations.get(pair(one, other), Relation.WAR)

    def are_hostile(self, one: str, other: str) -> bool:
        return bool(one and other) and self.relation(one, other) is Relation.WAR

    def friends(self, side: str) -> list[str]:
        """The side and its allies."""
        return [s for s in self.scenario.sides if self.relation(side, s) is Relation.ALLIED]

    def may_enter(self, side: str, owner: str) -> bool:
        """Whether it can go to that owner's places without declaring war."""
        is_neutral = owner and self.relation(side, owner) is Relation.NEUTRAL
        return not is_neutral or f"{owner} {side}" in self.now.passage

    # Places

    def holding(self, place: str) -> Holding:
        known = self.knowledge.holdings.get(place) or self.common.holdings.get(place)
        return known or Holding(place, self.atlas.places[place].owner)

    def owner(self, place: str) -> str:
        return self.holding(place).owner

    def owners(self) -> dict[str, str]:
        changed = self.common.holdings | self.knowledge.holdings
        at_first = {place.name: place.owner for place in self.scenario.places}
        return at_first | {place: holding.owner for place, holding in changed.items()}

    def places_of(self, *sides: str) -> list[str]:
        return [place for place, owner in self.owners().items() if owner in sides]

    def tags(self, place: str) -> tuple[str, ...]:
        return self.atlas.places[place].tags + self.holding(place).built

    def terrain(self, where: Whereabouts) -> tuple[str, ...]:
        """A place's tags, or a link's kind."""
        return (where.kind,) if where.toward else self.tags(where.at)

    def barred_to(self, side: str) -> frozenset[str]:
        closed = [other for other in self.scenario.sides if not self.may_enter(side, other)]
        return frozenset(self.places_of(*closed) if closed else ())

    # Forces

    def forces(self) -> list[Force]:
        """Those of every realm that this seat has."""
        realms = (self.realms.get(side) for side in self.scenario.sides)
        return [force for realm in realms if realm for force in realm.forces.values()]

    def reports(self) -> list[Report]:
        """What it knows of the rest."""
        known = self.common.reports | self.knowledge.reports
        return [report for report in known.values() if report.side not in self.realms]

    def is_current(self, report: Report) -> bool:
        """Whether it is exact, as it is of an ally's force, or of any with no fog."""
        return not self.scenario.fog or any(report.side in self.friends(s) for s in self.realms)

    def everything_known(self) -> list[Force | Report]:
        return [*self.forces(), *self.reports()]

    def known_as(self, side: str, name: str) -> Force | Report | None:
        """The force that this seat calls by that name, or its report of it."""
        if side in self.realms:
            return self.realms[side].forces.get(name)
        key = f"{side}.{name}"
        return self.knowledge.reports.get(key) or self.common.reports.get(key)

    def own(self, typed: str, side: str) -> Force:
        forces = self.realms[side].forces
        return forces.get(typed) or forces[NameIndex(forces, "force of yours").find(typed)]

    def free(self, typed: str, side: str) -> Force:
        """A force of the side's that is neither aboard a transport nor held by a battle."""
        force = self.own(typed, side)
        if force.aboard:
            raise Refused(f"{force.name} is aboard {force.aboard}, and must land first.")
        if battle := self.battle_of(force):
            raise Refused(f"{force.name} must first fight battle {battle.n}.")
        return force

    def battle_of(self, force: Force) -> Battle | None:
        for battle in self.knowledge.battles.values():
            if any((p.side, p.force) == (force.side, force.name) for p in battle.parties):
                return battle
        return None

    def cargo(self, force: Force) -> list[Force]:
        return [f for f in self.realms[force.side].forces.values() if f.aboard == force.name]

    def type_of(self, unit: Unit) -> UnitType:
        return self.scenario.unit_types[unit.type]

    def particulars(self, unit: Unit) -> Particulars | None:
        """A ship's own figures, over those of her type. Troops have none."""
        usual = self.type_of(unit).ship
        if not (usual and unit.ship):
            return unit.ship or usual
        return usual.but(**{key: own for key, own in asdict(unit.ship).items() if own})

    def is_out_of_coal(self, unit: Unit) -> bool:
        return 0 < self.type_of(unit).coal_days <= unit.days_out

    def speed_percent(self, unit: Unit) -> int:
        """A ship that cannot steam is towed, and one with no coal creeps home at that speed too."""
        least = self.scenario.house.least_speed_percent
        return least if self.is_out_of_coal(unit) else max(unit.condition.speed, least)

    def room_in(self, force: Force) -> int:
        """How much more strength it can carry."""
        capacity = sum(unit.strength * self.type_of(unit).carries for unit in force.units)
        return capacity - sum(each.strength for each in self.cargo(force))

    def takes_places(self, force: Force) -> bool:
        return not force.aboard and any(self.type_of(unit).takes_places for unit in force.units)

    def is_inside(self, force: Force) -> bool:
        """Whether it is keeping within the walls of a friendly fortress."""
        place = force.where.place
        if force.task.stance is not Stance.INSIDE or not place or FORTRESS not in self.tags(place):
            return False
        return self.owner(place) in self.friends(force.side)

    def leader(self, force: Force) -> Character | None:
        """Its commander, while he is fit for duty."""
        character = self.realms[force.side].characters.get(force.commander)
        return character if character and character.state is Standing.ACTIVE else None

    # Conditions and speed

    def conditions(
        self, side: str = "", force: Force | None = None, places: tuple[str, ...] = ()
    ) -> dict[str, Condition]:
        """Those on the world, and on any side, force, place or link that is given."""
        names = [*self.now.conditions, *(c.condition for c in self.now.local if c.on == places)]
        names += self.realms[side].books.conditions if side in self.realms else ()
        names += force.conditions if force else ()
        return {name: self.scenario.conditions[name] for name in sorted(names)}

    def conditions_on(self, force: Force) -> dict[str, Condition]:
        return self.conditions(force.side, force, force.where.places)

    def siege_length(self, place: str) -> int:
        """The turns of siege in which the fortress falls."""
        return self.atlas.places[place].siege_turns or self.scenario.house.siege_turns

    def rates(self, force: Force, *own: Mapping[str, int]) -> dict[str, int]:
        """The slowest unit's miles a day, on each kind of link that all of them may use.

        Any rates of its `own` that are given take the place of the units'.
        """
        types = [self.scenario.unit_types[name] for name in force.types]
        tables = own or [each.miles_a_day for each in types or [UnitType()]]
        lame = () if own else (u for u in force.units if u.days_out or u.condition.speed < 100)
        tables = [*tables, *map(self._rates_left, lame)]
        slowest = {k: min(t.get(k) or t.get(ANY, 0) for t in tables) for k in self.atlas.kinds}
        return {kind: rate for kind, rate in slowest.items() if rate}

    def _rates_left(self, unit: Unit) -> dict[str, int]:
        percent, rates = self.speed_percent(unit), self.type_of(unit).miles_a_day
        return {kind: max(rate * percent // 100, 1) for kind, rate in rates.items()}

    def ways(self, force: Force, *own: Mapping[str, int]) -> Ways:
        """The map as the force finds it this turn."""
        general, every = self.conditions(force.side, force).values(), self.scenario.conditions
        share, scale = prod(each.speed_percent for each in general), 100 ** len(general)
        rates = tuple(
            (kind, max(100 * rate * share // scale, 1))
            for kind, rate in self.rates(force, *own).items()
            if not any(kind in each.closes for each in general)
        )
        local = ((each.on, every[each.condition]) for each in self.now.local)
        hindrances = tuple(Hindrance(on, c.speed_percent, c.closes) for on, c in local)
        return self.atlas.ways(Pace(rates, hindrances))


def pair(one: str, other: str) -> str:
    """The key of two sides' relation."""
    return " ".join(ends(one, other))
