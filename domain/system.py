"""The protocol between Decklog and a rule set.

A system is found through the `decklog.systems` entry-point group. Methods that take a `view` are
given only what one seat knows. Only `carry_out` and `after_battle` see everything.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from enum import IntEnum
from random import Random
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar, cast

from msgspec import UNSET, Meta, UnsetType

from decklog.domain.battles import Aftermath, Engagement
from decklog.domain.calendar import Calendar
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.table import Source, Table
from decklog.domain.errors import BadField, BadInput, Refused
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN
from decklog.domain.map_input import MapInput
from decklog.domain.offers import Offer as Offer
from decklog.domain.offers import Order as Order
from decklog.domain.offers import OrderField as OrderField
from decklog.domain.offers import narrowed
from decklog.domain.printouts import CardGroup, RecordCard, RuleText, Section, house, parent, ruling
from decklog.domain.roster import RosterHints
from decklog.domain.scene import Scene, Sheet
from decklog.domain.story.teller import Storyteller
from decklog.domain.words import find_name, side_title

Name = Annotated[str, Meta(min_length=1, max_length=100)]
Prose = Annotated[str, Meta(max_length=100_000)]


class Scenario(Frozen, kw_only=True):
    """What every scenario has. A system adds its forces, board, tables and options."""

    title: Name
    description: Prose = ""
    credit: Prose = ""
    calendar: Calendar | UnsetType = UNSET
    """If it is not given, it is left out of the log, so that older games are written as ever."""

    @property
    def calendar_in_use(self) -> Calendar:
        """Its calendar, or an undated one if it has none."""
        return self.calendar if isinstance(self.calendar, Calendar) else Calendar()

    def with_calendar_checked(self) -> Self:
        """The scenario with any calendar spelt one way, or a `BadField` that says what is wrong."""
        if not isinstance(self.calendar, Calendar):
            return self
        try:
            return self.but(calendar=self.calendar.checked())
        except BadField as fault:
            raise BadField(("calendar", *fault.path), fault.why) from None


class ByHand(NamedTuple):
    """Marks an order as a change that a player makes by hand. The audit lists every one.

    If it `needs_consent`, it takes the umpire's word or every player's, and must have a `reason`.
    """

    reason: str
    needs_consent: bool


class Weight(IntEnum):
    """How much a line of the log matters to the story."""

    DETAIL = 0
    RESULT = 1
    NEWS = 2


Mark = Literal["", "contact", "loss"]
"""What a line of the log shows as on the timeline."""


NO_NEWS = "There is no news for"
"""How a line begins if its entry is there only to hide whether anything has happened."""


class Telling(Frozen):
    """`closes` keeps a line in the chapter that its fact brings to an end."""

    text: str
    weight: Weight = Weight.DETAIL
    closes: bool = False
    mark: Mark = ""


class Score(Frozen):
    """How the game stands. A forecast counts `outcome`, which is set once it is over, and averages
    the `losses`, each of which is named for what it counts."""

    lines: tuple[str, ...]
    outcome: str | None = None
    losses: dict[str, int] = {}


class Rule(Frozen):
    """A rule in words, by where each part of it comes from. Dispute sheets and printouts quote it.

    `failures` are the results that its thrower does not want. A rulebook files it under its `id`,
    which its throws also carry.
    """

    title: str
    published: str = ""
    parent: str = ""
    ruling: str = ""
    house: str = ""
    failures: tuple[str, ...] = ()
    id: str = ""

    def section(self, *in_force: RuleText | str) -> Section:
        """The rule as it is printed. Tables and figures follow its published part, or else all."""
        others = (parent(self.parent), ruling(self.ruling), house(self.house))
        parts = (self.published, *in_force, *others) if self.published else (*others, *in_force)
        return Section.of(self.title, *parts)


class OddsCase(Frozen):
    """A procedure whose odds can be asked for by name. `given` is the record of its inputs."""

    name: str
    about: str
    given: type[Frozen]
    procedure: Callable[[Any, Source], Hashable]


class Finding(Frozen):
    """The answer to an enquiry: as plain data, in words, and on the board."""

    data: dict[str, Any]
    lines: tuple[str, ...]
    scene: Scene


class Enquiry(Frozen):
    """A question that can be put to a view, such as the way to a town. It writes nothing.

    `given` is the record of its inputs, and `choices` offers values for them.
    """

    name: str
    about: str
    given: type[Frozen]
    answer: Callable[[Any, Any], Finding]
    choices: Callable[[Any], Mapping[str, Sequence[str]]]


C = TypeVar("C", bound=Scenario)
S = TypeVar("S", bound=Frozen)
SetUp = Iterable[tuple[str, Fact]]
"""Facts, each with its lane."""


class System(ABC, Generic[C, S]):
    """One rule set, over scenarios of type `C` and states of type `S`.

    A state has a field `scenario`, which holds the one that `blank` was given.
    """

    name: ClassVar[str]
    version: ClassVar[int]
    """Goes up by one whenever the same order and dice would write different entries."""
    scenario_type: type[C]
    state_type: type[S]
    roster: ClassVar[str] = ""
    """The scenario's list of units, which a roster file may fill."""
    roster_hints: ClassVar[RosterHints] = RosterHints()
    sheet_lists: ClassVar[tuple[str, ...]] = ()
    """The scenario's lists, and tables of named records, that spreadsheets may fill."""
    finds_every_fault: ClassVar[bool] = False
    """Whether a scenario's faults are all reported at once. If so, `prepare` raises `BadFields`,
    and must bear a default or a blank in place of any value that could not be read."""
    tables: ClassVar[Mapping[str, str]] = {}
    """The scenario's `tables` that a file may fill, each with the heading of its first column."""
    orders: ClassVar[tuple[type[Order], ...]]
    facts: ClassVar[tuple[type[Fact], ...]]
    rules: ClassVar[Mapping[str, Rule]] = {}
    amendable: ClassVar[tuple[str, ...]] = ()
    """The keys of the state's `scenario` that the players may change in mid-game."""
    odds_cases: ClassVar[Mapping[str, OddsCase]] = {}
    enquiries: ClassVar[Mapping[str, Enquiry]] = {}
    map_input: ClassVar[MapInput] = MapInput()
    rules_credit: ClassVar[str] = ""
    """Who wrote the published rules. Without it, printouts give the scenario's credit."""
    storyteller: ClassVar[Storyteller[Any] | None] = None
    has_automaton: ClassVar[bool] = True
    standing_orders: ClassVar[tuple[Order, ...]] = ()
    """Open orders that only end a step. A side that misses a deadline gets the first legal one."""
    sealed_orders_show: ClassVar[bool] = False
    """Whether an order in a side's lane may have results outside it. The audit checks."""

    # Setting up

    def prepare(self, scenario: C) -> C:
        """The scenario with every table filled in, or a `BadField` that says what is wrong."""
        return scenario

    def public(self, scenario: C) -> C:
        """The scenario without its secrets, which `set_up` puts in their own lanes."""
        return scenario

    @abstractmethod
    def sides(self, scenario: C) -> tuple[str, ...]: ...

    def set_up(self, scenario: C) -> SetUp:
        """The opening facts. The open ones must follow from the public scenario alone."""
        return ()

    # Applying: all that loading and replay ever call. No rule, die or graph search belongs here.

    @abstractmethod
    def blank(self, scenario: C) -> S:
        """The state before any fact."""

    @abstractmethod
    def evolve(self, state: S, fact: Any) -> S: ...

    @abstractmethod
    def to_move(self, view: S) -> tuple[str, ...]:
        """The sides that may give an order. There are none once the game is over."""

    # Deciding

    @abstractmethod
    def offers(self, view: S, side: str) -> Iterable[Offer]:
        """The legal orders of a side that is to move. The automaton chooses among these."""

    def offers_at_any_time(self, view: S, side: str) -> Iterable[Offer]:
        """Any further legal orders of a side or the umpire, whoever is to move."""
        return ()

    def offers_for(self, view: S, side: str, unit: str) -> Iterable[Offer]:
        """All of a side's legal orders for one unit, or with a blank, those that are for none."""
        in_turn = self.offers(view, side) if side in self.to_move(view) else ()
        return narrowed((*in_turn, *self.offers_at_any_time(view, side)), unit)

    def allows_at_any_time(self, side: str, order: Any) -> bool:
        """Whether a side, or the umpire in his own name, may give the order whoever is to move."""
        return False

    def absent_sides(self, view: S) -> tuple[str, ...]:
        """The sides that are dormant or defeated. Every side's view must give the same.

        They give no orders, and no one needs their consent.
        """
        return ()

    def opening_order(self, view: S) -> Order | None:
        """An order that is given for the first side to move, as soon as a campaign starts.

        It is checked as any other is. A rewind or a branch may leave it to be given again.
        """
        return None

    def order_form(self, view: S, side: str, offer: Offer) -> list[OrderField]:
        """The fields that a screen should ask for, when the offer is for one unit."""
        return offer.fields()

    def dated(self, view: S, side: str, order: Any, today: str) -> Order:
        """The order, with today's date put in if it wants one. Rules have no clock."""
        return cast(Order, order)

    @abstractmethod
    def check(self, view: S, side: str, order: Any) -> Order:
        """The order with its names spelt properly, or `Refused` with the reason."""

    def lane_of(self, view: S, side: str, order: Any) -> str:
        """The lane in which a checked order is recorded."""
        return OPEN

    def by_hand(self, view: S, side: str, order: Any) -> ByHand | None:
        """Says so if a checked order is a change by hand.

        Anyone may audit an open order, so the answer for one must not depend on any secret.
        """
        return None

    @abstractmethod
    def carry_out(self, side: str, order: Any, table: Table[S]) -> None:
        """Runs the rules for a checked order."""

    def rehearse(self, side: str, order: Any, table: Table[S]) -> None:
        """Runs an order for its odds. One that only declares an attack may go on to make it."""
        self.carry_out(side, order, table)

    # Corrections

    def amended(self, scenario: C) -> C:
        """Checks a public scenario whose `amendable` keys have been changed, as `prepare` does."""
        return self.prepare(scenario.with_calendar_checked())

    def overridden(self, view: S, path: tuple[str, ...], text: str) -> S | None:
        """The state after an override that is typed in the game's own terms, if this is one."""
        return None

    def after_override(self, before: S, view: S) -> S:
        """The overridden view with whatever must follow from it, as when a ship changes sides."""
        return view

    def faults(self, state: S) -> Iterable[str]:
        """Why play cannot go on from a whole state. A correction that leaves any is refused."""
        return ()

    def breaches(self, view: S) -> Iterable[str]:
        """What is against the rules in a position that an umpire has made."""
        return ()

    # Secrets

    def keeps_secrets(self, view: S) -> bool:
        """Whether any fact of this game may be outside the open lane."""
        return False

    def deal(self, view: S, side: str, random: Random) -> S:
        """A whole state that agrees with the view, with hidden things dealt afresh."""
        return view

    @abstractmethod
    def position(self, state: S) -> SetUp:
        """One versioned fact for each lane in use, which together turn `blank` into this state."""

    # The automaton

    def automatic_sides(self, view: S) -> tuple[str, ...]:
        """The sides that the automaton plays without being asked."""
        return ()

    def throws_to_decide(self, view: S, side: str) -> bool:
        """Whether `decide` needs chance now. If so, the decision costs exactly one fair roll.

        Everyone sees that there was a roll, so this must not depend on any secret.
        """
        return False

    @abstractmethod
    def decide(self, view: S, side: str, random: Random, /) -> Order | None:
        """The automaton's order. It may use `random` only if it `throws_to_decide`."""

    def choose(self, view: S, side: str, prompt: str, options: Sequence[str]) -> str:
        """The automaton's answer to a choice."""
        return options[0]

    # Battles between systems

    def battle_due(self, state: S) -> Engagement | None:
        """A battle that another system must fight before this game can go on."""
        return None

    @property
    def calls_for_battles(self) -> bool:
        return type(self).battle_due is not System.battle_due

    def after_battle(self, aftermath: Aftermath, table: Table[S]) -> None:
        """Takes the result back. Needed by any system that calls for battles."""
        raise NotImplementedError

    def proposed_battle(self, view: S, side: str, order: Any) -> Engagement | None:
        """A battle like the one that a checked order asks for, made from the giver's view alone.

        The order is refused if that cannot be staged.
        """
        return None

    def trial_battles(self, scenario: C) -> Iterable[Engagement]:
        """Battles with all of a scenario's units, to find any that their rules could not take."""
        return ()

    def sides_for(self, engagement: Engagement) -> dict[str, str]:
        """This rule set's name for each of an engagement's sides, if it has fixed ones."""
        return {side: side for side in engagement.seats}

    def stage(self, engagement: Engagement) -> C:
        """The scenario for a battle in another system's campaign."""
        raise Refused(f"The {self.name} rules cannot fight a battle for another campaign.")

    def aftermath(self, state: S) -> Aftermath:
        """The result of a finished battle. Needed by any system that stages them."""
        raise NotImplementedError

    # Tracing results to throws

    def causes(self, event: PastEvent[S], /) -> Causes | None:
        """The earlier entries that a fact or a throw directly follows from.

        None means that this system does not say, so a dispute sheet names no cause.
        """
        return None

    def causes_of_aftermath(self, end: PastEvent[S], unit: str, /) -> Causes | None:
        """What left a unit as it was at the `end` of a battle. With no unit, it is all of them."""
        return None

    # Showing

    @abstractmethod
    def chapter(self, view: S) -> str:
        """The title of this stretch of play. A report starts a section when it changes."""

    def turn(self, view: S) -> int:
        """The number that players would give for where they are. It need not only go up."""
        return 0

    def day(self, view: S) -> int:
        """How many days have passed since the game began."""
        calendar: Calendar = cast(Any, view).scenario.calendar_in_use
        return max(self.turn(view) - 1, 0) * calendar.turn_days

    def date(self, view: S) -> str:
        """The date in the game, in words. It is blank if the game is undated."""
        calendar: Calendar = cast(Any, view).scenario.calendar_in_use
        try:
            return calendar.in_words(self.day(view)) if calendar.start else ""
        except BadInput:  # A log from a stranger must still be read, whatever its calendar says.
            return ""

    @abstractmethod
    def situation(self, view: S) -> str:
        """Where play stands, in a sentence."""

    def side_title(self, view: S, side: str) -> str:
        """A side's name as players write it."""
        return side_title(side)

    def describe(self, order: Order) -> str:
        """An order in a few words."""
        return order.kind

    @abstractmethod
    def narrate(self, before: S, fact: Any) -> Telling:
        """A fact in words, given the state just before it."""

    @abstractmethod
    def scene(self, view: S) -> Scene: ...

    @abstractmethod
    def sheets(self, view: S) -> Iterable[Sheet]: ...

    @abstractmethod
    def score(self, view: S) -> Score: ...

    def survivors(self, view: S) -> Iterable[Mapping[str, object]]:
        """A roster's row for each unit that is left, as it now is.

        By default they are the storyteller's `forces`, with any damage in their remarks.
        """
        for unit in self.storyteller.forces(view) if self.storyteller else ():
            if not unit.lost:
                remarks = "; ".join(filter(None, (unit.particulars, unit.standing)))
                yield {"name": unit.name, "side": unit.side, "class": unit.kind, "remarks": remarks}

    def running_clocks(self, view: S) -> Iterable[str]:
        """What will happen by itself if nothing is done, such as a sinking."""
        return ()

    def printed_cards(self, view: S) -> Iterable[CardGroup]:
        """A record card for each unit, filled in. By default they are made from the `sheets`."""
        for sheet in self.sheets(view):
            cards = [
                RecordCard(name, blanks=dict(zip(sheet.columns[1:], cells, strict=False)))
                for name, *cells in filter(None, sheet.rows)
            ]
            yield CardGroup(sheet.title, cards)

    def printed_rules(self, view: S) -> Iterable[Section]:
        """The rules in force, in few enough words for one page."""
        return (rule.section() for rule in self.rules.values())


AnySystem = System[Any, Any]


class Systems:
    """The rule sets that can be played, by name. Each is loaded when it is first wanted."""

    def __init__(self, loaders: Mapping[str, Callable[[], type[AnySystem]]]) -> None:
        self._loaders = dict(loaders)
        self._loaded: dict[str, AnySystem] = {}

    def names(self) -> list[str]:
        return sorted(self._loaders)

    def __getitem__(self, name: str) -> AnySystem:
        if name not in self._loaded:
            name = find_name(name, self.names(), "rule system")
            self._loaded.setdefault(name, self._loaders[name]()())
        return self._loaded[name]
