"""The refitted "CA" on one page. Each rule is in its own module, under `rules`."""

from decklog.domain.kit import Rulebook, Step
from decklog.domain.systems.ca import automaton, invariants
from decklog.domain.systems.ca.display import map, mouse, sheets
from decklog.domain.systems.ca.display.story.teller import CaTeller
from decklog.domain.systems.ca.model import Phase, State
from decklog.domain.systems.ca.rules import (
    auxiliaries,
    combat,
    gunnery,
    linked,
    movement,
    night,
    setting_up,
    torpedoes,
    turns,
    victory,
)
from decklog.domain.systems.ca.scenario import USN, CaScenario
from decklog.domain.systems.ca.tables import FIRST_COLUMNS, CaRosterHints


def _phasing_side(view: State) -> str:
    return view.turn.side


class Ca(Rulebook[CaScenario, State]):
    name = "ca"
    standing_orders = (turns.Done(),)
    rules_credit = (
        "Unmarked rules are from “Refitting CA”, by Karl Wiegers and David Bieksza, in MOVES 30, "
        "for SPI’s “CA”."
    )

    sequence = (
        Step(
            Phase.PLOT,
            "while the submarines are being plotted",
            who=_phasing_side,
            orders=(auxiliaries.PlotSubmarine, turns.Done),
            finish="Finish plotting",
            then=turns.after_plotting,
        ),
        Step(
            Phase.PT_BOAT,
            "in the PT boat phase",
            who=USN,
            orders=(auxiliaries.PtBoat, turns.Done),
            finish="Pass",
            then=turns.next_phase,
        ),
        Step(
            Phase.GUNNERY,
            "in the gunnery phase",
            who=_phasing_side,
            orders=(gunnery.Fire, gunnery.Hold, turns.Done),
            finish="Finish declaring fire",
            then=turns.after_gunnery,
        ),
        Step(
            Phase.TORPEDOES,
            "in the torpedo phase",
            who=_phasing_side,
            orders=(torpedoes.Torpedo, turns.Done),
            finish="Finish firing torpedoes",
            then=turns.next_phase,
        ),
        Step(
            Phase.MOVEMENT,
            "in the movement phase",
            who=_phasing_side,
            orders=(movement.Move, movement.Steer, turns.Done),
            finish="Finish moving",
            then=turns.after_moving,
        ),
        Step(
            Phase.SPEED,
            "in the speed phase",
            who=_phasing_side,
            orders=(movement.ChangeSpeed, movement.Full, turns.Done),
            finish="Finish the player-turn",
            then=turns.end_player_turn,
        ),
    )
    rule_modules = (
        setting_up,
        turns,
        movement,
        combat,
        gunnery,
        torpedoes,
        night,
        auxiliaries,
        victory,
        map,
    )
    declares_every_cause = True
    amendable = ("automaton", "tables", "turns", "date", "exits")

    roster = "ships"
    roster_hints = CaRosterHints()
    tables = FIRST_COLUMNS
    prepare = staticmethod(setting_up.prepare)
    amended = staticmethod(setting_up.with_tables)
    public = staticmethod(setting_up.public)
    blank = staticmethod(setting_up.blank)
    set_up = staticmethod(setting_up.set_up)
    position = staticmethod(setting_up.position)
    deal = staticmethod(setting_up.deal)
    breaches = staticmethod(invariants.breaches)
    faults = staticmethod(invariants.faults)
    after_override = staticmethod(invariants.after_override)
    sides_for = staticmethod(linked.sides_for)
    stage = staticmethod(linked.stage)
    aftermath = staticmethod(linked.aftermath)
    causes_of_aftermath = staticmethod(linked.causes_of_aftermath)
    decide = staticmethod(automaton.decide)

    situation = staticmethod(turns.situation)
    running_clocks = staticmethod(turns.running_clocks)
    score = staticmethod(victory.score)
    scene = staticmethod(map.scene)
    map_input = mouse.CaMapInput()
    printed_cards = staticmethod(sheets.cards)
    sheets = staticmethod(sheets.sheets)
    survivors = staticmethod(setting_up.survivors)
    storyteller = CaTeller()
    turns_a_chapter = 3

    def phase(self, view: State) -> Phase:
        return view.turn.phase

    def turn(self, view: State) -> int:
        return view.turn.number

    def keeps_secrets(self, view: State) -> bool:
        return view.scenario.night or view.scenario.submarines

    def throws_to_decide(self, view: State, side: str) -> bool:
        return view.turn.phase is Phase.PLOT
