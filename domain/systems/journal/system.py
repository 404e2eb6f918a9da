"""The journal, behind the `System` protocol. Anyone may give any order at any time."""

from collections.abc import Iterable, Iterator
from random import Random

from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.table import Table
from decklog.domain.errors import Refused
from decklog.domain.kit.offering import offer
from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN, PLAYER
from decklog.domain.scene import Sheet
from decklog.domain.system import Offer, Order, Score, SetUp, System
from decklog.domain.systems.journal import invariants, model, narration, preparation
from decklog.domain.systems.journal import map as journal_map
from decklog.domain.systems.journal.aids import JournalAids
from decklog.domain.systems.journal.model import Counter, JournalScenario, State
from decklog.domain.systems.journal.stationery import JournalStationery
from decklog.domain.systems.journal.story import JournalTeller
from decklog.domain.words import counted, find_name, match_name, sentence

POSITION_VERSION = 1


class Journal(System[JournalScenario, State]):
    name = "journal"
    version = 1
    map_input = JournalAids()
    storyteller = JournalTeller()
    stationery = JournalStationery()
    has_automaton = False
    scenario_type = JournalScenario
    state_type = State
    roster = "counters"
    orders = model.ORDERS
    facts = model.FACTS

    prepare = staticmethod(preparation.prepare)
    faults = staticmethod(invariants.faults)

    describe = staticmethod(narration.order_in_words)
    narrate = staticmethod(narration.tell)
    scene = staticmethod(journal_map.scene)

    def public(self, scenario: JournalScenario) -> JournalScenario:
        return scenario.but(counters=tuple(c for c in scenario.counters if not c.hidden))

    def sides(self, scenario: JournalScenario) -> tuple[str, ...]:
        return scenario.sides

    def set_up(self, scenario: JournalScenario) -> SetUp:
        # With sides there is always a fact for each, so that the count betrays no hidden counter.
        if not (scenario.counters or scenario.sides):
            return ()
        return self.position(State(scenario, scenario.counters))

    def position(self, state: State) -> SetUp:
        def in_lane(lane: str) -> tuple[Counter, ...]:
            return tuple(counter for counter in state.counters if _lane(counter) == lane)

        public = model.PositionTaken(
            POSITION_VERSION, in_lane(OPEN), state.turn, state.heading, state.result
        )
        hidden = (
            (s, model.PositionTaken(POSITION_VERSION, in_lane(s))) for s in state.scenario.sides
        )
        return [(OPEN, public), *hidden]

    def blank(self, scenario: JournalScenario) -> State:
        return State(scenario)

    def evolve(self, state: State, fact: Fact) -> State:
        match fact:
            case model.PositionTaken():
                for counter in fact.counters:
                    state = state.with_counter(counter)
                if fact.turn:
                    state = state.but(turn=fact.turn, heading=fact.heading, result=fact.result)
                return state
            case model.Placed() | model.Moved() | model.Marked() | model.Revealed():
                return state.with_counter(fact.counter)
            case model.Removed():
                return state.without(fact.counter)
            case model.TurnBegun():
                return state.but(turn=fact.turn, heading=fact.heading)
            case model.Ended():
                return state.but(result=fact.result)
        raise TypeError(f"{fact.kind} is not a journal fact")

    def to_move(self, view: State) -> tuple[str, ...]:
        return () if view.result is not None else view.scenario.sides or (PLAYER,)

    def keeps_secrets(self, view: State) -> bool:
        return bool(view.scenario.sides)

    def offers(self, view: State, side: str) -> Iterator[Offer]:
        squares = journal_map.squares(view.scenario)
        seen = _seen_by(side, view)
        new = next(
            name for n in range(1, len(seen) + 2) if not match_name(name := f"Counter {n}", seen)
        )
        yield offer(model.PlaceCounter(new, squares[0]), at=squares)
        if names := list(seen):
            yield offer(model.MoveCounter(names[0], squares[0]), counter=names, to=squares)
            yield offer(model.MarkCounter(names[0], "damaged"), counter=names)
            yield offer(model.RemoveCounter(names[0]), counter=names)
        if hidden := [name for name, counter in seen.items() if counter.hidden]:
            yield offer(model.RevealCounter(hidden[0]), counter=hidden)
        yield offer(model.NextTurn())
        yield offer(model.End())

    def check(self, view: State, side: str, order: Order) -> Order:
        seen = _seen_by(side, view)
        if isinstance(order, model.PlaceCounter):
            if twin := match_name(order.counter, seen):
                raise Refused(f'There is already a counter called "{twin}".')
            if order.hidden and side == PLAYER:
                raise Refused("This journal has no sides, so there is no one to hide it from.")
            return order.but(at=journal_map.square_at(order.at, view.scenario))
        if isinstance(order, model.CounterOrder):
            order = order.but(counter=find_name(order.counter, seen, "counter"))
        if isinstance(order, model.MoveCounter):
            return order.but(to=journal_map.square_at(order.to, view.scenario))
        if isinstance(order, model.RevealCounter) and not seen[order.counter].hidden:
            raise Refused(f"{order.counter} is not hidden.")
        return order

    def lane_of(self, view: State, side: str, order: Order) -> str:
        if isinstance(order, model.PlaceCounter):
            return side if order.hidden else OPEN
        if isinstance(order, model.MoveCounter | model.MarkCounter | model.RemoveCounter):
            return _lane(_seen_by(side, view)[order.counter])
        return OPEN

    def carry_out(self, side: str, order: Order, table: Table[State]) -> None:
        seen = _seen_by(side, table.state)
        fact: Fact
        match order:
            case model.PlaceCounter():
                owner = "" if side == PLAYER else side
                fact = model.Placed(Counter(order.counter, order.at, owner, order.hidden))
            case model.MoveCounter():
                fact = model.Moved(seen[order.counter].but(at=order.to), seen[order.counter].at)
            case model.MarkCounter():
                fact = model.Marked(seen[order.counter].but(remarks=order.text))
            case model.RevealCounter():
                fact = model.Revealed(seen[order.counter].but(hidden=False))
            case model.RemoveCounter():
                fact = model.Removed(seen[order.counter])
            case model.NextTurn():
                fact = model.TurnBegun(table.state.turn + 1, order.title)
            case model.End():
                fact = model.Ended(order.result)
        table.declare(fact, lane=self.lane_of(table.state, side, order))

    def decide(self, view: State, side: str, random: Random) -> None:
        """With no rules, there is nothing for an automaton to go by."""

    def causes(self, event: PastEvent[State]) -> Causes:
        return Causes(
            why="A journal has no rules, so a player decided this. "
            "The log does not say whether they went by a throw."
        )

    def chapter(self, view: State) -> str:
        return narration.turn_title(view.turn, view.heading)

    def turn(self, view: State) -> int:
        return view.turn

    def situation(self, view: State) -> str:
        if view.result is not None:
            return "The campaign is over."
        return f"Turn {view.turn}, with {counted(len(view.counters), 'counter')} on the map."

    def sheets(self, view: State) -> Iterable[Sheet]:
        rows = tuple(
            (c.name, c.side, journal_map.in_words(c.at, view.scenario), "yes" * c.hidden, c.remarks)
            for c in view.counters
        )
        return (
            [Sheet("Counters", ("Name", "Side", "At", "Hidden", "Remarks"), rows)] if rows else []
        )

    def score(self, view: State) -> Score:
        if view.result is None:
            return Score(())
        return Score((sentence(view.result),) if view.result else (), "ended")


def _lane(counter: Counter) -> str:
    return counter.side if counter.hidden else OPEN


def _seen_by(side: str, state: State) -> dict[str, Counter]:
    """The counters that a side can see, by name. Where two share a name, it means its own."""
    visible = (c for c in state.counters if c.side == side or not c.hidden)
    return {c.name: c for c in sorted(visible, key=lambda counter: counter.side == side)}
