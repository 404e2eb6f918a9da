"""Western Approaches on one page. Each rule is in its own module, under `rules`."""

from collections.abc import Iterator
from random import Random

from decklog.domain.kit import GameOrder, Rulebook, Step
from decklog.domain.system import Offer, Order
from decklog.domain.systems.approaches import automaton, invariants
from decklog.domain.systems.approaches.display import map, mouse, sheets
from decklog.domain.systems.approaches.display.story.teller import ApproachesTeller
from decklog.domain.systems.approaches.model import Phase, SeaTable, State, set_out, square_name
from decklog.domain.systems.approaches.rules import (
    activations,
    damage,
    gunnery,
    movement,
    sea_cards,
    seeing,
    setting_up,
    submarines,
    torpedoes,
    turns,
    victory,
    wolf_packs,
)
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS, ApproachesScenario


class Approaches(Rulebook[ApproachesScenario, State]):
    name = "approaches"
    standing_orders = (turns.Done(all=True), movement.Steam(), sea_cards.Ready())
    rules_credit = (
        "Unmarked rules are from “Western Approaches”, amendments to Panzer Eight’s WW2 Coastal "
        "Wargame Rules."
    )

    sequence = (
        Step(
            Phase.SET_UP,
            "while the attacker is setting up",
            who=AXIS,
            orders=(sea_cards.Lay, sea_cards.Hide, sea_cards.Ready),
            finish="Begin the battle",
            then=turns.begin,
        ),
        Step(
            Phase.CONVOY,
            "while the convoy is moving",
            who=ALLIES,
            orders=(movement.Steam, movement.Move),
            then=turns.after_the_convoy,
        ),
        Step(
            Phase.CARDS,
            "while the sea cards are moving",
            who=AXIS,
            orders=(sea_cards.Ready, sea_cards.Drift),
            finish="Finish moving cards",
            then=turns.after_the_cards,
        ),
        Step(
            Phase.ACTIVATION,
            "while vessels are being activated",
            who=lambda view: view.turn.side,
            orders=(
                movement.Move,
                submarines.Dive,
                submarines.Rise,
                activations.Spot,
                gunnery.Fire,
                torpedoes.Launch,
                submarines.Search,
                turns.Done,
            ),
            then=turns.after_an_activation,
        ),
        Step(Phase.OVER, "once the battle is over", who=lambda view: ()),
    )
    rule_modules = (
        setting_up,
        turns,
        activations,
        seeing,
        sea_cards,
        movement,
        gunnery,
        damage,
        torpedoes,
        submarines,
        victory,
    )
    declares_every_cause = True
    amendable = ("automaton", "options", "classes", "guns", "visibility", "turns")

    roster = "vessels"
    roster_hints = setting_up.ApproachesRosterHints()
    prepare = staticmethod(setting_up.prepare)
    blank = staticmethod(set_out)
    position = staticmethod(setting_up.position)
    deal = staticmethod(sea_cards.deal)
    breaches = staticmethod(invariants.breaches)
    faults = staticmethod(invariants.faults)
    after_override = staticmethod(invariants.after_override)

    stage = staticmethod(wolf_packs.stage)
    aftermath = staticmethod(wolf_packs.aftermath)
    causes_of_aftermath = staticmethod(damage.causes_of_final_state)

    situation = staticmethod(turns.situation)
    score = staticmethod(victory.score)
    scene = staticmethod(map.scene)
    map_input = mouse.ApproachesMapInput()
    printed_cards = staticmethod(sheets.cards)
    sheets = staticmethod(sheets.sheets)
    storyteller = ApproachesTeller()
    turns_a_chapter = 6

    def carry_out(self, side: str, order: GameOrder, table: SeaTable) -> None:
        """An activation also ends by itself, once its vessel has nothing left to do."""
        super().carry_out(side, order, table)
        if isinstance(order, activations.VesselOrder) and table.state.turn.step is Phase.ACTIVATION:
            turns.end_activation_if_spent(side, table)

    rehearse = carry_out

    def offers_for(self, view: State, side: str, unit: str) -> Iterator[Offer]:
        """A sea card has its own move, and in an activation has the orders of any vessel under it.

        A search loses its choice of targets, so that a screen does not list it as an attack.
        """
        if side == AXIS and view.turn.step is Phase.CARDS and (card := view.card_of(unit)):
            yield from sea_cards.offers_to_drift(card, view)
        if view.turn.step is Phase.ACTIVATION:
            unit = view.vessel_meant(unit)
        for offer in super().offers_for(view, side, unit):
            yield offer.but(choices={}) if isinstance(offer.order, submarines.Search) else offer

    def keeps_secrets(self, view: State) -> bool:
        return True

    def phase(self, view: State) -> Phase:
        return view.turn.step

    def turn(self, view: State) -> int:
        return view.turn.number

    def chapter(self, view: State) -> str:
        if view.turn.step is Phase.SET_UP:
            return f"{view.scenario.title}: the sea cards"
        return super().chapter(view)

    def running_clocks(self, view: State) -> Iterator[str]:
        for torpedo in view.torpedoes:
            yield f"A torpedo from {torpedo.firer} is running, at {square_name(torpedo.at)}."

    def throws_to_decide(self, view: State, side: str) -> bool:
        return view.turn.step is Phase.SET_UP

    def decide(self, view: State, side: str, random: Random) -> Order:
        return automaton.attack(view, random) if side == AXIS else automaton.defend(view)
