"""The things that a war keeps track of. Hours and days are counted from the campaign's start."""

from enum import StrEnum
from fractions import Fraction
from typing import Annotated, Any

from decklog.domain.battles import Particulars, UnitCondition
from decklog.domain.frozen import Frozen
from decklog.domain.invariants import between, distinct, one_of
from decklog.domain.kit.units import Side, SideOrBlank
from decklog.domain.systems.war.atlas import ends
from decklog.domain.systems.war.scenario import MOST_STRENGTH, Effect, Standing
from decklog.domain.wording import UNSHOWN, Wording, seldom

PlaceName = Annotated[str, one_of("a place", lambda state: state.atlas.places)]
PlaceOrBlank = Annotated[str, one_of("a place", lambda state: state.atlas.places, blank=True)]
TypeName = Annotated[str, one_of("a unit type", lambda state: state.scenario.unit_types)]
Men = Annotated[int, between(0, MOST_STRENGTH)]
Tally = Annotated[int, between(0, 10**9)]


def _is_a_ship(state: Any, unit: "Unit") -> bool:
    return bool(state.particulars(unit))


def _is_a_dummy(state: Any, force: "Force") -> bool:
    return not force.units


def _is_on_a_link(state: Any, where: "Whereabouts") -> bool:
    return bool(where.toward)


class Whereabouts(Frozen, omit_defaults=True):
    """At a place, or so far from it `toward` another, on a link of some `kind`."""

    at: PlaceName
    toward: Annotated[PlaceOrBlank, Wording("On the way to")] = ""
    kind: Annotated[str, Wording("By a link of this kind", applies=_is_on_a_link)] = ""
    gone: Annotated[Tally, Wording("Parts of the way gone", applies=_is_on_a_link)] = 0
    of: Annotated[int, between(1, 10**9), Wording("Out of", applies=_is_on_a_link)] = 1

    @property
    def place(self) -> str:
        """It is blank on a link."""
        return "" if self.toward else self.at

    @property
    def places(self) -> tuple[str, ...]:
        """The place, or the link's two, which are the same whichever way it is faced."""
        return ends(self.at, self.toward) if self.toward else (self.at,)

    @property
    def share(self) -> Fraction:
        return Fraction(self.gone, self.of)

    @property
    def point(self) -> tuple[tuple[str, ...], Fraction]:
        """It is equal for two forces that stand together."""
        return self.places, 1 - self.share if self.toward and self.toward < self.at else self.share

    def moved_to(self, share: Fraction) -> "Whereabouts":
        return self.but(gone=share.numerator, of=share.denominator)

    def turned(self) -> "Whereabouts":
        return self.but(at=self.toward, toward=self.at).moved_to(1 - self.share)


class Unit(Frozen, omit_defaults=True):
    name: str
    type: TypeName
    strength: Men
    full: Annotated[int, between(1, MOST_STRENGTH), Wording("Full strength")]
    experience: Annotated[int, between(0, 100)] = 0
    commander: str = ""
    remarks: str = ""
    ship: Particulars | None = None
    """Her own particulars, where they are not her type's."""
    condition: Annotated[UnitCondition, Wording("Damage", applies=_is_a_ship)] = UnitCondition()
    days_out: Annotated[Tally, Wording("Since she took on coal", "days", applies=_is_a_ship)] = 0
    """How long it is since she took on coal."""

    @property
    def is_whole(self) -> bool:
        return self.strength == self.full and self.condition == UnitCondition()


class LostUnit(Frozen):
    unit: Unit
    day: Tally
    how: str

    @property
    def key(self) -> str:
        return self.unit.name


class Character(Frozen, omit_defaults=True):
    """One who is wounded is so `until` a day."""

    name: str
    rank: str = ""
    traits: dict[str, str] = {}
    state: Standing = Standing.ACTIVE
    until: Annotated[int, Wording("Wounded until day")] = 0
    remarks: str = ""

    @property
    def key(self) -> str:
        return self.name

    def score(self, trait: str) -> int:
        """A trait that is a number. It is 0 for any other."""
        text = self.traits.get(trait, "")
        return int(text) if text[text.startswith(("+", "-")) :].isdecimal() and not text[9:] else 0


class News(Frozen, omit_defaults=True):
    """One thing that happened. The log holds only these particulars, and `WORDINGS` the words.

    `who` belongs to the `side`. `where` is a place, or the two that a link joins.
    """

    kind: str
    side: str = ""
    who: str = ""
    where: tuple[str, ...] = ()
    other: str = ""
    what: str = ""
    number: int = 0
    total: int = 0
    words: str = ""
    hour: int | None = None
    allies: tuple[str, ...] = ()
    others_allies: tuple[str, ...] = ()


class ServiceRecord(Frozen):
    """What has befallen a unit or a character, in order. Its key is `unit Lion`, for one."""

    key: str
    deeds: tuple[News, ...]


class Stance(StrEnum):
    FIGHT = "fight"
    AVOID = "avoid"
    INSIDE = "inside"
    STORM = "storm"


class Task(Frozen, omit_defaults=True):
    """A force's standing orders. It sets out on `day`, and makes for each of its `stops` in turn.

    `follows` is the key of a report, or the name of a force of its own side.
    """

    stops: tuple[PlaceName, ...] = ()
    patrols: bool = False
    follows: str = ""
    day: Annotated[int, Wording("Sets out on day")] = 0
    invades: bool = False
    stance: Stance = Stance.FIGHT
    repairs: bool = False


class Despatch(Frozen):
    """Orders that a courier will deliver at that hour."""

    task: Task
    hour: Tally


class Force(Frozen, omit_defaults=True):
    """Units that march together. With none it is a dummy. Its `id` outlasts a change of name."""

    side: Side
    name: str
    id: Annotated[Tally, UNSHOWN]
    where: Whereabouts
    units: Annotated[tuple[Unit, ...], distinct(lambda unit: unit.name)] = ()
    commander: str = ""
    task: Annotated[Task, Wording("Standing orders")] = Task()
    route: Annotated[tuple[PlaceName, ...], seldom("Route")] = ()
    despatch: Annotated[Despatch | None, Wording("Orders that a courier carries")] = None
    aboard: str = ""
    looks_like: Annotated[
        Men, Wording("As a dummy, it looks like", "strength", applies=_is_a_dummy)
    ] = 0
    moves_as: Annotated[
        tuple[TypeName, ...], Wording("As a dummy, it moves as", applies=_is_a_dummy)
    ] = ()
    """A dummy keeps the pace of the force that it was made from."""
    conditions: Annotated[dict[str, Tally], Wording("The last turn of each condition")] = {}
    """The last turn of each."""
    hungry: Annotated[Tally, Wording("Out of supply for", "turns")] = 0
    """The turns for which it has been out of supply."""
    came_from: Annotated[PlaceOrBlank, seldom("Came from")] = ""
    since: Annotated[Tally, seldom("Arrived at hour")] = 0
    """The hour at which it came to where it is."""
    fought: Annotated[Tally, seldom("Last fought in turn")] = 0
    """The turn of its last battle."""
    fell_back: Annotated[Tally, seldom("Last fell back in turn")] = 0
    """The turn in which it last fell back."""

    @property
    def key(self) -> str:
        return self.name

    @property
    def strength(self) -> int:
        return sum(unit.strength for unit in self.units)

    @property
    def commanders(self) -> tuple[str, ...]:
        """Its own, and then those of its units."""
        return tuple(filter(None, (self.commander, *(unit.commander for unit in self.units))))

    def without(self, commander: str) -> "Force":
        units = (u.but(commander="") if u.commander == commander else u for u in self.units)
        own = "" if self.commander == commander else self.commander
        return self.but(commander=own, units=tuple(units))

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(sorted({unit.type for unit in self.units})) or self.moves_as

    def halted(self) -> "Force":
        """The force with nowhere to go."""
        return self.but(task=Task(stance=self.task.stance, repairs=self.task.repairs), route=())


class Expected(Frozen, omit_defaults=True):
    """A force that appears in the turn that has this day. One being `built` needs its place."""

    force: Force
    day: int
    built: bool = False

    @property
    def key(self) -> str:
        return self.force.name


class Building(Frozen):
    works: str
    place: PlaceName
    day: int


class Report(Frozen, omit_defaults=True):
    """What is known of another side's force. Until it is `named`, its name is only a number."""

    side: Side
    name: str
    where: Whereabouts
    hour: Tally
    size: Tally
    named: bool = False
    units: tuple[Unit, ...] = ()
    commander: str = ""

    @property
    def key(self) -> str:
        return f"{self.side}.{self.name}"


class Track(Frozen, array_like=True):
    """The name under which one side files its reports of another's force."""

    key: str
    name: str


class Letter(Frozen):
    """A report that a courier will deliver at that hour."""

    to: Side
    force: Tally
    report: Report
    hour: Tally


class Holding(Frozen, omit_defaults=True):
    """A place that is no longer as the scenario has it."""

    place: PlaceName
    owner: SideOrBlank = ""
    built: tuple[str, ...] = ()
    besieger: SideOrBlank = ""
    siege_turns: Tally = 0

    @property
    def key(self) -> str:
        return self.place


class Method(StrEnum):
    """A side's answer to a battle, if that is not the name of a rule set.

    With `either`, it leaves the choice to its opponent.
    """

    TABLE = "table"
    DICE = "dice"
    EITHER = "either"
    WITHDRAW = "withdraw"


class Party(Frozen, array_like=True):
    """A force in a battle, and the hour at which it came."""

    side: Side
    force: str
    hour: Tally


class Survivors(Frozen, array_like=True):
    side: Side
    unit: str
    strength: Men
    condition: UnitCondition | None = None
    """It is None if only its strength has changed."""
    broke_off: bool = False


class Result(Frozen, omit_defaults=True):
    """A unit that is not among the `survivors` is unharmed. With no `winner` it is a draw."""

    winner: SideOrBlank = ""
    survivors: tuple[Survivors, ...] = ()

    def left_in(self, unit: Unit, side: str) -> int:
        return self.of(unit, side).strength

    def of(self, unit: Unit, side: str) -> Survivors:
        own = (each for each in self.survivors if (each.side, each.unit) == (side, unit.name))
        return next(own, Survivors(side, unit.name, unit.strength))


class Battle(Frozen, omit_defaults=True):
    """The first party of each team leads it. A side's copy has its own number and its own names.

    `edge` is what the attacker would add to the dice, by its causes.
    """

    n: Tally
    where: Whereabouts
    hour: Tally
    attackers: tuple[Party, ...]
    defenders: tuple[Party, ...]
    storm: bool = False
    edge: dict[str, int] = {}
    answers: dict[str, str] = {}
    by_automaton: tuple[Side, ...] = ()
    """The sides that would leave it to the automaton, if it is fought in a rule set."""
    caught: tuple[Side, ...] = ()
    """The sides that may no longer withdraw."""
    on_the_table: bool = False
    rules: str = ""
    """The rule set in which it is being fought. It is then on the table too."""
    results: dict[str, Result] = {}
    numbers: dict[str, Tally] = {}
    """In the umpire's copy, the number by which each side knows it."""

    @property
    def key(self) -> str:
        return str(self.n)

    @property
    def parties(self) -> tuple[Party, ...]:
        return self.attackers + self.defenders

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(party.side for party in self.parties))

    @property
    def leaders(self) -> tuple[str, str]:
        return self.attackers[0].side, self.defenders[0].side

    def leader_of(self, side: str) -> str:
        """The side that leads the team in which that one fights."""
        return self.leaders[all(party.side != side for party in self.attackers)]

    def opponent(self, leader: str) -> str:
        return self.leaders[leader == self.leaders[0]]

    def team(self, leader: str) -> tuple[Party, ...]:
        return self.attackers if leader == self.leaders[0] else self.defenders


class Target(Frozen, omit_defaults=True):
    """What a roll is for, or an effect is on. With nothing given, it is the whole world."""

    side: SideOrBlank = ""
    place: PlaceOrBlank = ""
    link: tuple[PlaceName, ...] = ()
    force: str = ""
    unit: str = ""
    character: str = ""

    @property
    def places(self) -> tuple[str, ...]:
        """Its place or its link, if it is one."""
        return self.link or ((self.place,) if self.place else ())


class Pending(Frozen, omit_defaults=True):
    """An effect that waits for a later `turn`, or for a player to choose its target."""

    effect: Effect
    target: Target
    reason: str
    turn: Tally = 0


class LocalCondition(Frozen, array_like=True):
    """A condition on a place, or on the link between two."""

    on: tuple[PlaceName, ...]
    condition: str
    last_turn: Tally
