"""The Portable Naval Wargame, behind the `System` protocol."""

from collections.abc import Iterable, Sequence
from random import Random

from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN
from decklog.domain.system import Offer, Order, Score, SetUp, System
from decklog.domain.systems.portable import (
    breaches,
    causes,
    citations,
    enquiries,
    evolve,
    gunnery,
    invariants,
    legality,
    movement,
    narration,
    odds,
    offers,
    preparation,
    scenes,
    sheets,
    tactics,
    turns,
    victory,
)
from decklog.domain.systems.portable import facts as f
from decklog.domain.systems.portable import orders as o
from decklog.domain.systems.portable.aids import PortableAids
from decklog.domain.systems.portable.muster import PortableMuster
from decklog.domain.systems.portable.scenario import Loss, PortableScenario
from decklog.domain.systems.portable.state import SeaTable, State, Step, Turn
from decklog.domain.systems.portable.stationery import PortableStationery
from decklog.domain.systems.portable.story import PortableTeller

POSITION_VERSION = 1


class Portable(System[PortableScenario, State]):
    name = "portable"
    version = 1
    aids = PortableAids()
    storyteller = PortableTeller()
    stationery = PortableStationery()
    muster = PortableMuster()
    scenario_type = PortableScenario
    state_type = State
    roster = "ships"
    orders = o.ORDERS
    facts = f.FACTS
    rules = citations.RULES
    amendable = ("automaton", "house", "options")
    odds_cases = odds.CASES
    enquiries = enquiries.ENQUIRIES

    prepare = staticmethod(preparation.prepare)
    breaches = staticmethod(breaches.breaches)
    faults = staticmethod(invariants.faults)
    after_override = staticmethod(invariants.after_override)

    chapter = staticmethod(narration.chapter)
    situation = staticmethod(narration.situation)
    describe = staticmethod(narration.order_in_words)
    narrate = staticmethod(narration.tell)
    causes = staticmethod(causes.causes)
    scene = staticmethod(scenes.scene)
    sheets = staticmethod(sheets.sheets)

    def sides(self, scenario: PortableScenario) -> tuple[str, ...]:
        return scenario.sides

    def set_up(self, scenario: PortableScenario) -> SetUp:
        ships = preparation.fleets(scenario)
        return [(OPEN, f.Formed(ships)), (OPEN, turns.declaration(1, scenario.sides, ships))]

    def position(self, state: State) -> SetUp:
        ships = tuple(state.ships.values())
        return [(OPEN, f.PositionTaken(POSITION_VERSION, state.turn, ships, state.outcome))]

    def blank(self, scenario: PortableScenario) -> State:
        return State(scenario, Turn(1, Step.FIRE, scenario.sides))

    def evolve(self, state: State, fact: Fact) -> State:
        return evolve.apply(fact, state)

    def to_move(self, view: State) -> tuple[str, ...]:
        return () if view.outcome else view.turn.sides[:1]

    def offers(self, view: State, side: str) -> Iterable[Offer]:
        return offers.offers(view, side)

    def check(self, view: State, side: str, order: Order) -> Order:
        return legality.check(view, side, order)

    def carry_out(self, side: str, order: Order, table: SeaTable) -> None:
        state = table.state
        match order:
            case o.Fire() | o.Torpedo():
                gunnery.fire(legality.shots_for(order, state), table)
            case o.Again():
                gunnery.fire(gunnery.repeats(side, state), table)
            case o.Move():
                movement.follow(order.ship, movement.course_for(order, state), table)
            case o.Steam():
                movement.steam(side, order.facing, table)
            case o.Standing():
                ships = (order.ship,) if order.ship else tuple(s.name for s in state.fleet(side))
                choice = None if order.lose is o.Habit.ASK else Loss(order.lose)
                table.declare(f.StandingSet(ships, choice))
            case o.Done():
                turns.finish_step(table)

    def automatic_sides(self, view: State) -> tuple[str, ...]:
        return view.scenario.automaton

    def decide(self, view: State, side: str, random: Random) -> Order:
        return tactics.decide(view, side)

    def choose(self, view: State, side: str, prompt: str, options: Sequence[str]) -> str:
        return tactics.choose(view, options)

    def turn(self, view: State) -> int:
        return view.turn.number

    def score(self, view: State) -> Score:
        return victory.score(view)
