"""The invasion rules, behind the `System` protocol."""

from collections.abc import Iterable
from random import Random

from decklog.domain.battles import Aftermath, Engagement
from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN
from decklog.domain.system import Offer, Order, Score, System
from decklog.domain.systems.invasion import (
    battles,
    breaches,
    causes,
    citations,
    columns,
    enquiries,
    evolve,
    facts,
    fleet,
    invariants,
    legality,
    meetings,
    narration,
    odds,
    offers,
    preparation,
    scenes,
    sheets,
    tactics,
    victory,
)
from decklog.domain.systems.invasion import orders as o
from decklog.domain.systems.invasion.aids import InvasionAids
from decklog.domain.systems.invasion.muster import InvasionMuster
from decklog.domain.systems.invasion.scenario import DEFENDER, SIDES, InvasionScenario
from decklog.domain.systems.invasion.state import InvasionTable, Stage, State
from decklog.domain.systems.invasion.stationery import InvasionStationery
from decklog.domain.systems.invasion.story import InvasionTeller


class Invasion(System[InvasionScenario, State]):
    name = "invasion"
    version = 1
    map_input = InvasionAids()
    stationery = InvasionStationery()
    storyteller = InvasionTeller()
    scenario_type = InvasionScenario
    state_type = State
    roster = "garrisons"
    roster_hints = InvasionMuster()
    orders = o.ORDERS
    facts = facts.FACTS
    rules = citations.RULES
    amendable = ("automaton", "house", "troop_types", "measure")
    odds_cases = odds.CASES
    enquiries = enquiries.ENQUIRIES

    prepare = staticmethod(preparation.prepare)
    set_up = staticmethod(preparation.set_up)
    position = staticmethod(preparation.position)
    blank = staticmethod(preparation.blank)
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

    def sides(self, scenario: InvasionScenario) -> tuple[str, ...]:
        return SIDES

    def evolve(self, state: State, fact: Fact) -> State:
        return evolve.apply(fact, state)

    def to_move(self, view: State) -> tuple[str, ...]:
        return legality.to_move(view)

    def keeps_secrets(self, view: State) -> bool:
        return view.now.stage is Stage.BETWEEN

    def offers(self, view: State, side: str) -> Iterable[Offer]:
        return offers.offers(view, side)

    def dated(self, view: State, side: str, order: Order, today: str) -> Order:
        if not isinstance(order, o.Declare | o.Meet):
            return order
        agreeing = not order.date and meetings.put_to(side, view)
        return order.but(date=today) if order.date in ("", "today") and not agreeing else order

    def check(self, view: State, side: str, order: Order) -> Order:
        return legality.check(view, side, order)

    def lane_of(self, view: State, side: str, order: Order) -> str:
        sealed = side == DEFENDER and self.keeps_secrets(view) and isinstance(order, o.ColumnOrder)
        return DEFENDER if sealed else OPEN

    def carry_out(self, side: str, order: Order, table: InvasionTable) -> None:
        match order:
            case o.Declare():
                table.declare(facts.CauseDeclared(order.cause, order.date))
            case o.Embark():
                fleet.embark(order, table)
            case o.Sail():
                fleet.sail(order.beach, table)
            case o.Disembark():
                meetings.land(order, table)
            case o.March() | o.Halt() | o.Split() | o.Merge():
                lane = self.lane_of(table.state, side, order)
                table.declare(columns.outcome(side, order, table.state), lane=lane)
            case o.Ready():
                meetings.ready(side, table)
            case o.Fight() if order.by:
                meetings.fight(side, order.by, table)
            case o.Survivors():
                meetings.report_survivors(side, order, table)
            case o.Reinforce():
                meetings.seek_reinforcements(table)
            case o.Adjourn():
                meetings.adjourn(table)
            case o.Meet():
                meetings.meet(side, order, table)
            case o.Concede():
                meetings.concede(side, table)

    def battle_due(self, state: State) -> Engagement | None:
        return battles.engagement(state) if state.now.stage is Stage.LANDING else None

    def after_battle(self, aftermath: Aftermath, table: InvasionTable) -> None:
        battles.take_back(aftermath, table)
        meetings.go_on(table)

    def overridden(self, view: State, path: tuple[str, ...], text: str) -> State | None:
        return breaches.put_in_town(view, path, text)

    def automatic_sides(self, view: State) -> tuple[str, ...]:
        return view.scenario.automaton

    def decide(self, view: State, side: str, random: Random) -> Order | None:
        return tactics.decide(view, side)

    def turn(self, view: State) -> int:
        return view.now.meeting

    def score(self, view: State) -> Score:
        return victory.score(view)
