"""A rule set that is declared as a sequence of play and a module for each rule."""

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from random import Random
from types import ModuleType
from typing import Any, ClassVar, NamedTuple, TypeVar, cast, get_args

from decklog.domain.battles import Aftermath, Engagement
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.table import Table
from decklog.domain.dates import ANY_DAY
from decklog.domain.errors import DecklogError, Refused
from decklog.domain.kit import declarations
from decklog.domain.kit.facts import GameFact, Position, WholePosition
from decklog.domain.kit.orders import GameOrder
from decklog.domain.log.events import Chance
from decklog.domain.log.lanes import OPEN, UMPIRE
from decklog.domain.offers import unit_field
from decklog.domain.printouts import Section
from decklog.domain.system import (
    ByHand,
    C,
    Enquiry,
    OddsCase,
    Offer,
    Order,
    OrderField,
    Rule,
    S,
    Score,
    SetUp,
    System,
    Telling,
    Weight,
)
from decklog.domain.words import listed, side_title, turns_around

T = TypeVar("T")


class LinkedBattle(NamedTuple):
    """A battle that another rule set fights: how it is called for, and how its result is taken."""

    engagement: Callable[[Any], Engagement]
    take_back: Callable[[Aftermath, Table[Any]], None]


class Step(NamedTuple):
    """One step in the sequence of play. It is in force while the rulebook's `phase` gives its own.

    `when` ends the sentence "That cannot be ordered…". `who` is the side that acts, or a function
    of the view that gives the side or sides. `orders` are offered in the order given, so put the
    usual one first. An order that `ends_step` is followed by `then`, and `finish` is its label
    unless it has one of its own.
    """

    phase: Hashable
    when: str
    who: str | Callable[[Any], str | tuple[str, ...]]
    orders: tuple[type[GameOrder], ...] = ()
    then: Callable[[str, Table[Any]], None] | None = None
    finish: str = ""
    battle: LinkedBattle | None = None


class Rulebook(System[C, S]):
    """A `System` whose lists, dispatch, offers and printed rules all come from its declarations.

    Its orders are those in its `sequence` and `at_any_time`. Its facts, rules, odds, enquiries and
    causes are those in its `rule_modules`, or with none, in its own module.
    """

    version = 1
    sequence: ClassVar[tuple[Step, ...]]
    at_any_time: ClassVar[tuple[type[GameOrder], ...]] = ()
    """The orders that any side may give in any step, whether or not it is to move."""
    rule_modules: ClassVar[tuple[ModuleType, ...]] = ()
    """In the order in which their rules are printed."""
    turn_name: ClassVar[str] = ""
    """If it is given, each turn is a chapter, such as "Watch 3"."""
    turns_a_chapter: ClassVar[int] = 0
    """If it is given, each run of so many turns is a chapter, up to the `last_turn`."""
    declares_every_cause: ClassVar[bool] = False
    """If so, a dispute sheet says that nothing led to a fact or throw with no declared cause."""

    _steps: ClassVar[dict[Hashable, Step]]
    _has_secret_positions: ClassVar[bool]
    _tracers: ClassVar[dict[object, declarations.Tracer]]
    _printing: ClassVar[dict[str, declarations.DeclaredPrinting]]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "sequence" not in vars(cls):
            return
        modules = cls.rule_modules or (sys.modules[cls.__module__],)
        members = [member for module in modules for member in vars(module).values()]

        def declared(kind: type[T]) -> list[T]:
            return [member for member in members if isinstance(member, kind)]

        facts = [kind for kind in declared(type) if issubclass(kind, GameFact) and _is_tagged(kind)]
        if not any(issubclass(kind, Position) for kind in facts):
            facts.append(WholePosition)
        cls.scenario_type, cls.state_type = get_args(vars(cls)["__orig_bases__"][0])
        in_turn = (kind for step in cls.sequence for kind in step.orders)
        cls.orders = tuple(dict.fromkeys((*in_turn, *cls.at_any_time)))
        cls.facts = tuple(dict.fromkeys(facts))
        cls._has_secret_positions = any(k.lane != OPEN for k in facts if issubclass(k, Position))
        cls.rules = {rule.id: rule for rule in declared(Rule)}
        cls.odds_cases = {case.name: case for case in declared(OddsCase)}
        cls.enquiries = {enquiry.name: enquiry for enquiry in declared(Enquiry)}
        cls._steps = {step.phase: step for step in cls.sequence}
        cls._printing = {each.rule: each for each in declared(declarations.DeclaredPrinting)}
        cls._tracers = {
            subject: each.trace
            for each in declared(declarations.DeclaredCauses)
            for subject in each.subjects
        }

    # The sequence of play

    def phase(self, view: S) -> Hashable:
        """Which step of the sequence the game is in. Every side's view must give the same."""
        [only] = self.sequence
        return only.phase

    def is_over(self, view: S) -> bool:
        return bool(cast(Any, view).outcome)

    def step(self, view: S) -> Step:
        return self._steps[self.phase(view)]

    def to_move(self, view: S) -> tuple[str, ...]:
        if self.is_over(view):
            return ()
        who = self.step(view).who
        sides = who if isinstance(who, str) else who(view)
        return (sides,) if isinstance(sides, str) else sides

    # Orders

    def offers(self, view: S, side: str) -> Iterator[Offer]:
        return self._offers_of(self.step(view).orders, view, side)

    def offers_at_any_time(self, view: S, side: str) -> Iterator[Offer]:
        offered = self.step(view).orders if side in self.to_move(view) else ()
        kinds = (k for k in self.at_any_time if k not in offered and _is_for(side, k))
        return self._offers_of(kinds, view, side)

    def offers_for(self, view: S, side: str, unit: str) -> Iterator[Offer]:
        in_turn = self.step(view).orders if side in self.to_move(view) else ()
        every = dict.fromkeys((*in_turn, *(k for k in self.at_any_time if _is_for(side, k))))
        kinds = (kind for kind in every if bool(unit_field(kind)) == bool(unit))
        return self._offers_of(kinds, view, side, unit)

    def allows_at_any_time(self, side: str, order: Any) -> bool:
        return type(order) in self.at_any_time and _is_for(side, type(order))

    def _offers_of(
        self, kinds: Iterable[type[GameOrder]], view: S, side: str, unit: str = ""
    ) -> Iterator[Offer]:
        def is_legal(order: Order) -> bool:
            try:
                self.check(view, side, self.dated(view, side, order, ANY_DAY))
            except DecklogError:
                return False
            return True

        step = self.step(view)
        for kind in kinds:
            found = kind.candidates_for(view, side, unit) if unit else kind.candidates(view, side)
            for candidate in found:
                if offer := candidate.offer(is_legal, step.finish if kind.ends_step else ""):
                    yield offer

    def order_form(self, view: S, side: str, offer: Offer) -> list[OrderField]:
        return offer.fields(cast(GameOrder, offer.order).form(view, side))

    def dated(self, view: S, side: str, order: Any, today: str) -> Order:
        return order.dated(view, side, today) if isinstance(order, GameOrder) else order

    def check(self, view: S, side: str, order: Any) -> Order:
        step = self.step(view)
        if type(order) not in step.orders and type(order) not in self.at_any_time:
            kinds = dict.fromkeys(offer.order.kind for offer in self.offers(view, side))
            raise Refused(
                f'"{order.kind}" cannot be ordered {step.when}. Order {listed(kinds, "or")}.'
            )
        return cast(GameOrder, order).check(view, side) or cast(Order, order)

    def lane_of(self, view: S, side: str, order: GameOrder) -> str:
        return order.lane(view, side)

    def by_hand(self, view: S, side: str, order: GameOrder) -> ByHand | None:
        return order.by_hand(view, side)

    def carry_out(self, side: str, order: GameOrder, table: Table[S]) -> None:
        then = self.step(table.state).then if order.ends_step else None
        order.carry_out(side, table)
        if then:
            then(side, table)

    def rehearse(self, side: str, order: GameOrder, table: Table[S]) -> None:
        if order.ends_step:
            self.carry_out(side, order, table)
        else:
            order.rehearse(side, table)

    def describe(self, order: Order) -> str:
        return cast(GameOrder, order).in_words()

    # Facts

    def evolve(self, state: S, fact: GameFact) -> S:
        return fact.apply(state)  # type: ignore[no-any-return]  # A cast would slow every replay.

    def narrate(self, before: S, fact: GameFact) -> Telling:
        if told := fact.tell(before):
            return Telling(told, fact.weight) if isinstance(told, str) else told
        after = fact.apply(before)
        if self.is_over(after):
            return Telling(" ".join(self.score(after).lines), Weight.NEWS)
        return Telling(self.situation(after), fact.weight)

    def causes(self, it: PastEvent[S], /) -> Causes | None:
        event = it.event
        if trace := self._tracers.get(event.rule if isinstance(event, Chance) else type(event)):
            return trace(it)
        causes = event.causes(it) if isinstance(event, GameFact) else None
        return causes or (Causes() if self.declares_every_cause else None)

    # Battles under other rules

    @property
    def calls_for_battles(self) -> bool:
        return any(step.battle for step in self.sequence)

    def battle_due(self, state: S) -> Engagement | None:
        step = self._steps.get(self.phase(state))
        return step.battle.engagement(state) if step and step.battle else None

    def after_battle(self, aftermath: Aftermath, table: Table[S]) -> None:
        battle = self.step(table.state).battle
        assert battle, "the step that called for a battle lasts until the battle is over"
        battle.take_back(aftermath, table)

    # Defaults, which suit a state that has an `outcome` once the game is over

    def sides(self, scenario: C) -> tuple[str, ...]:
        """They are the scenario's `sides`, or else those that the sequence of play names."""
        named = dict.fromkeys(str(step.who) for step in self.sequence if isinstance(step.who, str))
        return tuple(getattr(scenario, "sides", named))

    def blank(self, scenario: C) -> S:
        return cast(S, cast(Any, self.state_type)(scenario))

    def keeps_secrets(self, view: S) -> bool:
        return self._has_secret_positions

    def position(self, state: S) -> SetUp:
        if WholePosition in self.facts and self.keeps_secrets(state):
            raise TypeError(f"{self.name} keeps secrets, so it needs a Position for each lane")
        return [(kind.lane, kind.of(state)) for kind in self.facts if issubclass(kind, Position)]

    def automatic_sides(self, view: S) -> tuple[str, ...]:
        return getattr(cast(Any, view).scenario, "automaton", ())

    def throws_to_decide(self, view: S, side: str) -> bool:
        return type(self).decide is Rulebook.decide

    def decide(self, view: S, side: str, random: Random, /) -> Order | None:
        """Without an automaton of its own, a rulebook gives a legal order at random."""
        orders: list[Order] = []
        for offer in self.offers(view, side):
            varied = offer.choices.items()
            orders += [offer.order.but(**{k: v}) for k, vs in varied for v in vs] or [offer.order]
        return random.choice(orders)

    def chapter(self, view: S) -> str:
        title: str = cast(Any, view).scenario.title
        if span := self.turns_a_chapter:
            return f"{title}: {turns_around(self.turn(view), span, self.last_turn(view))}"
        return f"{self.turn_name} {self.turn(view)}" if self.turn_name else title

    def last_turn(self, view: S) -> int:
        return int(cast(Any, view).scenario.turns)

    def score(self, view: S) -> Score:
        outcome = cast(Any, view).outcome
        return Score((f"The {side_title(outcome)} side wins.",) if outcome else (), outcome)

    def printed_rules(self, view: S) -> Iterator[Section]:
        for name, rule in self.rules.items():
            printing = self._printing.get(name)
            if printing is None:
                yield rule.section()
            elif printing.in_force(view):
                yield rule.section(*printing.passages(view))


def without_chance(decide: Callable[[Any, str], Order | None]) -> Callable[..., Order | None]:
    """Makes a rulebook's `decide` from an automaton that needs only a view and a side."""
    return staticmethod(lambda view, side, random: decide(view, side))


def _is_for(side: str, kind: type[GameOrder]) -> bool:
    return side != UMPIRE or kind.umpire_may


def _is_tagged(kind: type[GameFact]) -> bool:
    """A base class of facts has no tag of its own, so msgspec gives it one with no dot."""
    return "." in str(kind.__struct_config__.tag)
