"""The landing rules, behind the `System` protocol."""

from collections.abc import Iterable
from random import Random

from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN
from decklog.domain.scene import Scene, Sheet
from decklog.domain.system import Aftermath, Engagement, Offer, Order, Score, SetUp, System, Telling
from decklog.domain.systems.landing import (
    breaches,
    citations,
    facts,
    fighting,
    legality,
    movement,
    showing,
    staging,
    tactics,
    turns,
)
from decklog.domain.systems.landing import orders as o
from decklog.domain.systems.landing.aids import LandingAids
from decklog.domain.systems.landing.facts import PositionTaken, evolve
from decklog.domain.systems.landing.scenario import LandingScenario
from decklog.domain.systems.landing.state import LandingTable, State, set_out
from decklog.domain.systems.landing.stationery import LandingStationery
from decklog.domain.systems.landing.story import LandingTeller

POSITION_VERSION = 1


class Landing(System[LandingScenario, State]):
    name = "landing"
    version = 1
    aids = LandingAids()
    storyteller = LandingTeller()
    stationery = LandingStationery()
    scenario_type = LandingScenario
    state_type = State
    roster = "units"
    orders = o.ORDERS
    facts = facts.FACTS
    rules = citations.RULES
    amendable = ("automaton", "house", "wind_from")

    def prepare(self, scenario: LandingScenario) -> LandingScenario:
        return staging.prepare(scenario)

    def sides(self, scenario: LandingScenario) -> tuple[str, ...]:
        return scenario.sides

    def position(self, state: State) -> SetUp:
        now = (state.units, state.side, state.move, state.shots, state.over, state.winner)
        return [(OPEN, PositionTaken(POSITION_VERSION, *now))]

    def blank(self, scenario: LandingScenario) -> State:
        return set_out(scenario)

    def evolve(self, state: State, fact: Fact) -> State:
        return evolve(state, fact)

    def to_move(self, view: State) -> tuple[str, ...]:
        return () if view.over else (view.side,)

    def offers(self, view: State, side: str) -> Iterable[Offer]:
        return legality.offers(view, side)

    def check(self, view: State, side: str, order: Order) -> Order:
        return legality.check(view, side, order)

    def carry_out(self, side: str, order: Order, table: LandingTable) -> None:
        match order:
            case o.Move() if to := legality.read_place(order.to):
                movement.move(order.unit, to, table)
            case o.Fire() if order.weapon:
                fighting.fire(order.unit, order.target, order.weapon, table)
            case o.PutAshore() if order.men:
                movement.land(order.unit, order.men, table)
            case o.Join():
                movement.join(order.unit, order.into, table)
            case o.Done():
                turns.finish(side, table)

    def breaches(self, view: State) -> Iterable[str]:
        return breaches.breaches(view)

    def automatic_sides(self, view: State) -> tuple[str, ...]:
        return view.scenario.automaton

    def decide(self, view: State, side: str, random: Random) -> Order:
        return tactics.decide(view, side)

    def stage(self, engagement: Engagement) -> LandingScenario:
        return staging.stage(engagement)

    def aftermath(self, state: State) -> Aftermath:
        return staging.aftermath(state)

    def chapter(self, view: State) -> str:
        return view.scenario.title

    def turn(self, view: State) -> int:
        return view.move

    def situation(self, view: State) -> str:
        return showing.situation(view)

    def describe(self, order: Order) -> str:
        return showing.order_in_words(order)

    def narrate(self, before: State, fact: Fact) -> Telling:
        return showing.tell(before, fact)

    def scene(self, view: State) -> Scene:
        return showing.scene(view)

    def sheets(self, view: State) -> Iterable[Sheet]:
        return [showing.sheet(view)]

    def score(self, view: State) -> Score:
        return showing.score(view)
