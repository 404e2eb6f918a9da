"""Western Approaches, behind the `System` protocol."""

from collections.abc import Iterable
from random import Random

from decklog.domain.boards.square_grid import heading_of, step
from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN
from decklog.domain.system import Offer, Order, Score, System
from decklog.domain.systems.approaches import (
    activations,
    attackers,
    breaches,
    causes,
    citations,
    escorts,
    evolve,
    invariants,
    knowledge,
    legality,
    movement,
    narration,
    odds,
    offers,
    preparation,
    scenes,
    sheets,
    staging,
    steaming,
    turns,
    victory,
)
from decklog.domain.systems.approaches import facts as f
from decklog.domain.systems.approaches import orders as o
from decklog.domain.systems.approaches.aids import ApproachesAids
from decklog.domain.systems.approaches.muster import ApproachesMuster
from decklog.domain.systems.approaches.scenario import AXIS, SIDES, ApproachesScenario
from decklog.domain.systems.approaches.state import (
    LETTERS,
    Card,
    Hidden,
    SeaTable,
    State,
    Step,
    set_out,
)
from decklog.domain.systems.approaches.stationery import ApproachesStationery
from decklog.domain.systems.approaches.story import ApproachesTeller


class Approaches(System[ApproachesScenario, State]):
    name = "approaches"
    version = 1
    map_input = ApproachesAids()
    storyteller = ApproachesTeller()
    stationery = ApproachesStationery()
    scenario_type = ApproachesScenario
    state_type = State
    roster = "vessels"
    roster_hints = ApproachesMuster()
    orders = o.ORDERS
    facts = f.FACTS
    rules = citations.RULES
    amendable = ("automaton", "options", "classes", "guns", "visibility", "turns")
    odds_cases = odds.CASES

    prepare = staticmethod(preparation.prepare)
    position = staticmethod(knowledge.position)
    blank = staticmethod(set_out)
    breaches = staticmethod(breaches.breaches)
    faults = staticmethod(invariants.faults)
    after_override = staticmethod(invariants.after_override)
    deal = staticmethod(knowledge.deal)
    stage = staticmethod(staging.stage)
    aftermath = staticmethod(staging.aftermath)

    chapter = staticmethod(narration.chapter)
    situation = staticmethod(narration.situation)
    describe = staticmethod(narration.order_in_words)
    narrate = staticmethod(narration.tell)
    causes_of_aftermath = staticmethod(causes.causes_of_aftermath)
    causes = staticmethod(causes.causes)
    scene = staticmethod(scenes.scene)
    sheets = staticmethod(sheets.sheets)

    def sides(self, scenario: ApproachesScenario) -> tuple[str, ...]:
        return SIDES

    def evolve(self, state: State, fact: Fact) -> State:
        return evolve.apply(fact, state)

    def to_move(self, view: State) -> tuple[str, ...]:
        return () if view.outcome else (view.turn.side,)

    def keeps_secrets(self, view: State) -> bool:
        return True

    def offers(self, view: State, side: str) -> Iterable[Offer]:
        return offers.offers(view, side)

    def check(self, view: State, side: str, order: Order) -> Order:
        return legality.check(view, side, order)

    def lane_of(self, view: State, side: str, order: Order) -> str:
        return AXIS if isinstance(order, o.Hide) else OPEN

    def carry_out(self, side: str, order: Order, table: SeaTable) -> None:
        state = table.state
        match order:
            case o.Lay():
                squares = zip(
                    LETTERS[len(state.cards) :], map(legality.read_square, order.at), strict=False
                )
                table.declare(f.CardsLaid(tuple(Card(*card) for card in squares)))
            case o.Hide():
                table.declare(
                    f.Assigned(Hidden(order.vessel, order.card, not order.surfaced)), lane=AXIS
                )
            case o.Drift():
                heading, cards = heading_of(order.direction), map(state.card, order.cards)
                table.declare(f.CardsDrifted(tuple(c.but(at=step(c.at, heading)) for c in cards)))
            case o.Ready():
                (turns.begin if state.turn.step is Step.SET_UP else turns.after_the_cards)(table)
            case o.Steam():
                steaming.steam(table)
                turns.after_the_convoy(table)
            case o.Move() if state.turn.step is Step.CONVOY:
                movement.move(order, table)
                table.declare(f.Finished((order.vessel,)))
            case o.Done():
                activations.finish(side, table, every=order.all)
            case _ if isinstance(order, o.VesselOrder):
                activations.act(side, order, table)

    def automatic_sides(self, view: State) -> tuple[str, ...]:
        return view.scenario.automaton

    def throws_to_decide(self, view: State, side: str) -> bool:
        return view.turn.step is Step.SET_UP

    def decide(self, view: State, side: str, random: Random) -> Order:
        return attackers.decide(view, random) if side == AXIS else escorts.decide(view)

    def turn(self, view: State) -> int:
        return view.turn.number

    def score(self, view: State) -> Score:
        return victory.score(view)
