"""The refitted "CA", behind the `System` protocol."""

from collections.abc import Iterable
from random import Random

from decklog.domain.boards.hex_grid import Hex
from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN
from decklog.domain.system import Offer, Order, Score, System
from decklog.domain.systems.ca import (
    breaches,
    causes,
    citations,
    enquiries,
    evolve,
    gunnery,
    invariants,
    knowledge,
    legality,
    movement,
    narration,
    night,
    odds,
    offers,
    preparation,
    rulebook,
    scenes,
    sheets,
    tactics,
    torpedoes,
    turns,
    victory,
)
from decklog.domain.systems.ca import facts as f
from decklog.domain.systems.ca import orders as o
from decklog.domain.systems.ca.aids import CaAids
from decklog.domain.systems.ca.muster import CaMuster
from decklog.domain.systems.ca.scenario import SIDES, CaScenario
from decklog.domain.systems.ca.state import Aim, Phase, Plot, SeaTable, State
from decklog.domain.systems.ca.stationery import CaStationery
from decklog.domain.systems.ca.story import CaTeller


class Ca(System[CaScenario, State]):
    name = "ca"
    version = 1
    map_input = CaAids()
    storyteller = CaTeller()
    stationery = CaStationery()
    scenario_type = CaScenario
    state_type = State
    roster = "ships"
    roster_hints = CaMuster()
    tables = rulebook.FIRST_COLUMNS
    orders = o.ORDERS
    facts = f.FACTS
    rules = citations.RULES
    amendable = ("automaton", "tables", "turns", "date", "exits")
    odds_cases = odds.CASES
    enquiries = enquiries.ENQUIRIES

    prepare = staticmethod(preparation.prepare)
    public = staticmethod(preparation.public)
    set_up = staticmethod(preparation.set_up)
    amended = staticmethod(preparation.with_tables)
    position = staticmethod(knowledge.position)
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

    def sides(self, scenario: CaScenario) -> tuple[str, ...]:
        return SIDES

    def evolve(self, state: State, fact: Fact) -> State:
        return evolve.apply(fact, state)

    def to_move(self, view: State) -> tuple[str, ...]:
        return () if view.outcome else (view.turn.mover,)

    def keeps_secrets(self, view: State) -> bool:
        return view.scenario.night or view.scenario.submarines

    def deal(self, view: State, side: str, random: Random) -> State:
        return knowledge.deal(view, random)

    def offers(self, view: State, side: str) -> Iterable[Offer]:
        return offers.offers(view, side)

    def check(self, view: State, side: str, order: Order) -> Order:
        return legality.check(view, side, order)

    def lane_of(self, view: State, side: str, order: Order) -> str:
        if isinstance(order, o.PlotSubmarine):
            return side
        shows = isinstance(order, o.Done | o.Torpedo | o.PtBoat)
        return OPEN if shows else night.lane_for(side, view)

    def carry_out(self, side: str, order: Order, table: SeaTable) -> None:
        state = table.state
        match order:
            case o.PlotSubmarine():
                table.declare(f.Plotted(Plot(side, Hex.named(order.at), order.turn)), lane=side)
            case o.PtBoat():
                table.declare(f.PtBoatAttacked(order.target))
                turns.finish_phase(table)
            case o.Fire():
                table.declare(f.Aimed(legality.aim_of(order)), lane=night.lane_for(side, state))
            case o.Hold():
                table.declare(f.Aimed(Aim(order.ship, ())), lane=night.lane_for(side, state))
            case o.Torpedo():
                torpedoes.fire(order, table)
                turns.end_if_swept(table)
            case o.Move():
                movement.follow(order.ship, movement.course_for(order, state), table)
            case o.Steer():
                movement.steer(side, order.facing, table)
            case o.ChangeSpeed():
                movement.change_speed(order.ship, order.to, table)
            case o.Full():
                for ship in movement.below_top_speed(side, state):
                    movement.change_speed(ship.name, movement.speeds(ship, state)[-1], table)
            case o.Done():
                turns.finish_phase(table)

    def rehearse(self, side: str, order: Order, table: SeaTable) -> None:
        self.carry_out(side, order, table)
        if isinstance(order, o.Fire):
            gunnery.resolve(table, only=legality.aim_of(order).targets)

    def automatic_sides(self, view: State) -> tuple[str, ...]:
        return view.scenario.automaton

    def throws_to_decide(self, view: State, side: str) -> bool:
        return view.turn.phase is Phase.PLOT

    def decide(self, view: State, side: str, random: Random) -> Order:
        return tactics.decide(view, side, random)

    def turn(self, view: State) -> int:
        return view.turn.number

    def score(self, view: State) -> Score:
        return victory.score(view)
