"""The landing rules, behind the `System` protocol."""

from collections.abc import Iterable
from random import Random

from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN
from decklog.domain.system import Offer, Order, Score, SetUp, System
from decklog.domain.systems.landing import (
    breaches,
    causes,
    citations,
    evolve,
    facts,
    fighting,
    legality,
    movement,
    narration,
    offers,
    preparation,
    scenes,
    sheets,
    staging,
    tactics,
    turns,
    victory,
)
from decklog.domain.systems.landing import orders as o
from decklog.domain.systems.landing.aids import LandingAids
from decklog.domain.systems.landing.facts import PositionTaken
from decklog.domain.systems.landing.scenario import LandingScenario
from decklog.domain.systems.landing.state import LandingTable, State, set_out
from decklog.domain.systems.landing.stationery import LandingStationery
from decklog.domain.systems.landing.story import LandingTeller

POSITION_VERSION = 1


class Landing(System[LandingScenario, State]):
    name = "landing"
    version = 1
    map_input = LandingAids()
    storyteller = LandingTeller()
    stationery = LandingStationery()
    scenario_type = LandingScenario
    state_type = State
    roster = "units"
    orders = o.ORDERS
    facts = facts.FACTS
    rules = citations.RULES
    amendable = ("automaton", "house", "wind_from")

    prepare = staticmethod(preparation.prepare)
    blank = staticmethod(set_out)
    breaches = staticmethod(breaches.breaches)
    stage = staticmethod(staging.stage)
    aftermath = staticmethod(staging.aftermath)

    situation = staticmethod(narration.situation)
    describe = staticmethod(narration.order_in_words)
    narrate = staticmethod(narration.tell)
    causes_of_aftermath = staticmethod(causes.causes_of_aftermath)
    causes = staticmethod(causes.causes)
    scene = staticmethod(scenes.scene)
    sheets = staticmethod(sheets.sheets)

    def sides(self, scenario: LandingScenario) -> tuple[str, ...]:
        return scenario.sides

    def position(self, state: State) -> SetUp:
        now = (state.units, state.side, state.move, state.shots, state.over, state.winner)
        return [(OPEN, PositionTaken(POSITION_VERSION, *now))]

    def evolve(self, state: State, fact: Fact) -> State:
        return evolve.apply(fact, state)

    def to_move(self, view: State) -> tuple[str, ...]:
        return () if view.over else (view.side,)

    def offers(self, view: State, side: str) -> Iterable[Offer]:
        return offers.offers(view, side)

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

    def automatic_sides(self, view: State) -> tuple[str, ...]:
        return view.scenario.automaton

    def decide(self, view: State, side: str, random: Random) -> Order:
        return tactics.decide(view, side)

    def chapter(self, view: State) -> str:
        return view.scenario.title

    def turn(self, view: State) -> int:
        return view.move

    def score(self, view: State) -> Score:
        return victory.score(view)
