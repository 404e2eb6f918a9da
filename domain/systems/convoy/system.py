"""The convoy rules, behind the `System` protocol."""

from collections.abc import Iterable, Sequence
from random import Random

from decklog.domain.battles import Aftermath, Engagement
from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN
from decklog.domain.system import Offer, Order, Score, SetUp, System
from decklog.domain.systems.convoy import (
    action,
    breaches,
    causes,
    citations,
    evolve,
    facts,
    formation,
    invariants,
    legality,
    movement,
    narration,
    odds,
    offers,
    own_table,
    preparation,
    scenes,
    sheets,
    tactics,
    takeover,
    victory,
    voyage,
    wolf_packs,
)
from decklog.domain.systems.convoy import orders as o
from decklog.domain.systems.convoy.aids import ConvoyAids
from decklog.domain.systems.convoy.muster import ConvoyMuster
from decklog.domain.systems.convoy.scenario import ConvoyScenario
from decklog.domain.systems.convoy.ships import ALLIES, AXIS
from decklog.domain.systems.convoy.state import ConvoyTable, Phase, State, in_port
from decklog.domain.systems.convoy.stationery import ConvoyStationery
from decklog.domain.systems.convoy.story import ConvoyTeller


class Convoy(System[ConvoyScenario, State]):
    name = "convoy"
    version = 1
    map_input = ConvoyAids()
    stationery = ConvoyStationery()
    storyteller = ConvoyTeller()
    scenario_type = ConvoyScenario
    state_type = State
    roster = "ships"
    roster_hints = ConvoyMuster()
    orders = o.ORDERS
    facts = facts.FACTS
    rules = citations.RULES
    amendable = ("automaton", "house", "options", "enemy", "classes", "ranges", "points", "damage")
    odds_cases = odds.CASES

    blank = staticmethod(in_port)
    breaches = staticmethod(breaches.breaches)
    faults = staticmethod(invariants.faults)

    chapter = staticmethod(narration.chapter)
    situation = staticmethod(narration.situation)
    describe = staticmethod(narration.order_in_words)
    narrate = staticmethod(narration.tell)
    causes = staticmethod(causes.causes)
    scene = staticmethod(scenes.scene)
    sheets = staticmethod(sheets.sheets)

    def prepare(self, scenario: ConvoyScenario) -> ConvoyScenario:
        scenario = preparation.prepare(scenario)
        self.set_up(scenario)
        return scenario

    def sides(self, scenario: ConvoyScenario) -> tuple[str, ...]:
        return (ALLIES, AXIS)

    def set_up(self, scenario: ConvoyScenario) -> SetUp:
        if scenario.start is None:
            return ()
        return self.position(takeover.starting_state(scenario, scenario.start))

    def position(self, state: State) -> SetUp:
        return [(OPEN, takeover.position_of(state))]

    def evolve(self, state: State, fact: Fact) -> State:
        return evolve.apply(fact, state)

    def to_move(self, view: State) -> tuple[str, ...]:
        if view.winner:
            return ()
        return (view.action.side if view.action else ALLIES,)

    def offers(self, view: State, side: str) -> Iterable[Offer]:
        return offers.offers(view, side)

    def check(self, view: State, side: str, order: Order) -> Order:
        return legality.check(view, side, order)

    def carry_out(self, side: str, order: Order, table: ConvoyTable) -> None:
        match order:
            case o.Station():
                formation.take_station(order.ship, order.at, table)
            case o.Sail():
                voyage.sail(order.track, table)
            case o.Advance():
                voyage.advance(table)
            case o.Fight():
                action.begin(table)
            case o.HandOver():
                action.hand_over(side, table)
            case o.Steer():
                movement.steer(side, order, table)
            case o.Move():
                action.finish_moving(side, table)
            case o.Aim():
                action.aim(order, table)
            case o.OpenFire():
                action.finish_aiming(side, table, hold=order.hold)
            case o.BreakOff():
                action.break_off(side, table)
            case o.OwnTable():
                own_table.begin(table)
            case o.ReportDamage():
                own_table.report_damage(order, table)
            case o.EndAction():
                own_table.finish(order, table)

    def battle_due(self, state: State) -> Engagement | None:
        due = state.action is not None and state.action.phase is Phase.ELSEWHERE
        return wolf_packs.engagement(state) if due else None

    def after_battle(self, aftermath: Aftermath, table: ConvoyTable) -> None:
        wolf_packs.take_back(aftermath, table)
        action.end(facts.Ending.ELSEWHERE, 1, table)

    def rehearse(self, side: str, order: Order, table: ConvoyTable) -> None:
        before = table.state.action.aims if table.state.action else ()
        self.carry_out(side, order, table)
        if order.kind == "aim":
            action.make_attacks([aim for aim in table.state.fight.aims if aim not in before], table)

    def automatic_sides(self, view: State) -> tuple[str, ...]:
        return (*view.scenario.automaton, *(view.action.handed_over if view.action else ()))

    def decide(self, view: State, side: str, random: Random) -> Order | None:
        on_own_table = view.action is not None and view.action.phase is Phase.OWN_TABLE
        return None if on_own_table else tactics.decide(view, side)

    def choose(self, view: State, side: str, prompt: str, options: Sequence[str]) -> str:
        return tactics.safest(list(options), view)

    def turn(self, view: State) -> int:
        return view.action.move if view.action else len(view.voyage.route if view.voyage else ())

    def score(self, view: State) -> Score:
        return victory.score(view)
