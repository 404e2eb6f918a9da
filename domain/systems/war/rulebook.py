"""The war on one page. Each rule is in its own module, under `rules`."""

from collections.abc import Iterator
from typing import Any

from decklog.domain.chance.table import Table
from decklog.domain.kit import Rulebook, Step
from decklog.domain.log.lanes import UMPIRE
from decklog.domain.offers import unit_field
from decklog.domain.system import Offer, Order
from decklog.domain.systems.war import automaton, dealing, dice, facts, invariants
from decklog.domain.systems.war.display import briefings, enquiries, map, mouse, sheets
from decklog.domain.systems.war.display.story import WarTeller
from decklog.domain.systems.war.model import Phase, State
from decklog.domain.systems.war.order import free_forces
from decklog.domain.systems.war.rules import (
    accounts,
    additions,
    aftermath,
    battles,
    building,
    by_hand,
    cards,
    contacts,
    diplomacy,
    events,
    forces,
    linked,
    marching,
    places,
    results,
    retreat,
    setting_up,
    sightings,
    turns,
    victory,
)
from decklog.domain.systems.war.scenario import WarScenario
from decklog.domain.systems.war.world import World

_BATTLE_ORDERS = (battles.Fight, battles.Withdraw, results.EnterResult, results.Confirm)
_TREATIES = (diplomacy.Treat, diplomacy.GivePassage)
_BY_HAND = (by_hand.Adjust, by_hand.Rename, by_hand.Decree, additions.Add, by_hand.End)
_MADE_ON_SCREEN = (*_BATTLE_ORDERS, by_hand.Decree, additions.Add, turns.Plan)

_MANOEUVRE = (turns, marching, forces, contacts, sightings)
_COMBAT = (battles, linked, retreat, aftermath, places)
_GOVERNMENT = (accounts, building, events, dice, diplomacy)
_REFEREEING = (by_hand, additions, victory, facts, enquiries)

_SETTINGS = (
    "automaton",
    "umpire",
    "among_friends",
    "house",
    "supply",
    "couriers",
    "battles",
    "victory",
)
_DEFINITIONS = ("unit_types", "terrain", "works", "conditions", "tables", "decks", "each_turn")


class War(Rulebook[WarScenario, State]):
    name = "war"
    standing_orders = (turns.Done(),)
    rules_credit = "These are all Decklog’s house rules."

    # Movement and the accounts need no order. `turns.go_on` runs them when their time comes.
    sequence = (
        Step(Phase.EVENTS, "until the turn's events are thrown", turns.to_move, (turns.Begin,)),
        Step(
            Phase.ORDERS,
            "while orders are being given",
            who=turns.to_move,
            orders=(
                *_BATTLE_ORDERS,
                *turns.PLANNED,
                cards.PlayCard,
                *_TREATIES,
                turns.Plan,
                turns.Done,
            ),
        ),
        Step(Phase.BATTLES, "until the battle is settled", turns.to_move, _BATTLE_ORDERS),
    )
    at_any_time = (cards.Choose, *_BATTLE_ORDERS, *_BY_HAND, victory.Concede)
    rule_modules = (*_MANOEUVRE, *_COMBAT, *_GOVERNMENT, *_REFEREEING)
    sealed_orders_show = True
    declares_every_cause = True
    amendable = (*_SETTINGS, *_DEFINITIONS)

    roster = "units"
    sheet_lists = (
        *("places", "links", "forces", "units", "characters", "each_turn"),
        *("ledgers", "unit_types", "conditions", "terrain", "works"),
    )
    finds_every_fault = True
    prepare = staticmethod(setting_up.prepare)
    public = staticmethod(setting_up.public)
    set_up = staticmethod(setting_up.set_up)
    position = staticmethod(setting_up.position)
    faults = staticmethod(invariants.faults)
    deal = staticmethod(dealing.deal)
    decide = staticmethod(automaton.decide)
    throws_to_decide = staticmethod(automaton.is_about_to_plan)

    calls_for_battles = True
    battle_due = staticmethod(linked.battle_due)
    after_battle = staticmethod(linked.take_back)
    proposed_battle = staticmethod(linked.proposed_battle)
    trial_battles = staticmethod(linked.trial_battles)

    chapter = staticmethod(turns.chapter)
    situation = staticmethod(turns.situation)
    score = staticmethod(victory.score)
    scene = staticmethod(map.scene)
    map_input = mouse.WarMapInput()
    running_clocks = staticmethod(sheets.clocks)
    printed_cards = staticmethod(briefings.cards)
    sheets = staticmethod(sheets.sheets)
    storyteller = WarTeller()

    def phase(self, view: State) -> Phase:
        return view.now.phase

    def offers(self, view: State, side: str) -> Iterator[Offer]:
        """It suggests first a result that is due, and then being done if every force has orders."""
        is_ready = all(marching.has_orders(force) for force in free_forces(view, side))
        first = (*_BATTLE_ORDERS, turns.Done) if is_ready else ()
        offers = sorted(super().offers(view, side), key=lambda o: type(o.order) not in first)
        return iter(sorted(offers, key=lambda o: not isinstance(o.order, results.TableOrder)))

    def offers_for(self, view: State, side: str, unit: str) -> Iterator[Offer]:
        """A screen has its own buttons and forms for the orders that are left out here."""
        in_turn = self.step(view).orders if side in self.to_move(view) else ()
        at_any_time = (kind for kind in self.at_any_time if side != UMPIRE or kind.umpire_may)
        kinds = (k for k in dict.fromkeys((*in_turn, *at_any_time)) if k not in _MADE_ON_SCREEN)
        return self._offers_of(
            (k for k in kinds if bool(unit_field(k)) == bool(unit)), view, side, unit
        )

    def carry_out(self, side: str, order: Any, table: Table[State]) -> None:
        world = World(table.state, table)
        order.act(world, side)
        if order.reaches_others or not turns.to_move(world.state):
            turns.go_on(world)
        else:
            world.publish(every_lane=False)

    rehearse = carry_out

    def opening_order(self, view: State) -> Order | None:
        return turns.Begin() if view.now.phase is Phase.EVENTS else None

    def absent_sides(self, view: State) -> tuple[str, ...]:
        return () if view.outcome else view.now.dormant + view.now.beaten

    def keeps_secrets(self, view: State) -> bool:
        """Even with no fog, orders are secret until the turn is run."""
        return True

    def side_title(self, view: State, side: str) -> str:
        return view.title(side)

    def turn(self, view: State) -> int:
        return view.now.turn

    def day(self, view: State) -> int:
        """While another rule set fights a battle, it is that battle's day."""
        battle = linked.being_fought(view)
        return battle.hour // 24 if battle else view.now.day
