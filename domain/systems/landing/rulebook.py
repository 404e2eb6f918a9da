"""The landing on one page. Each rule is in its own module, under `rules`."""

from decklog.domain.kit import Rulebook, Step, without_chance
from decklog.domain.systems.landing import automaton
from decklog.domain.systems.landing.display import map, mouse, sheets
from decklog.domain.systems.landing.display.story.teller import LandingTeller
from decklog.domain.systems.landing.model import State, breaches, set_out
from decklog.domain.systems.landing.rules import fighting, linked, movement, setting_up, turns
from decklog.domain.systems.landing.scenario import LandingScenario


class Landing(Rulebook[LandingScenario, State]):
    name = "landing"
    standing_orders = (turns.Done(),)
    rules_credit = (
        "Unmarked rules are from Jack Scruby’s 1806 lake action, in Donald Featherstone’s Naval "
        "War Games, of which only the opening survives."
    )

    sequence = (
        Step(
            "turn",
            "in a side's turn",
            who=lambda view: view.side,
            orders=(movement.Move, fighting.Fire, movement.PutAshore, movement.Join, turns.Done),
            finish="End the turn",
            then=turns.finish,
        ),
    )
    rule_modules = (setting_up, turns, movement, fighting)
    declares_every_cause = True
    amendable = ("automaton", "house", "wind_from")

    roster = "units"
    roster_hints = setting_up.LandingRosterHints()
    prepare = staticmethod(setting_up.prepare)
    blank = staticmethod(set_out)
    breaches = staticmethod(breaches)
    stage = staticmethod(linked.stage)
    aftermath = staticmethod(linked.aftermath)
    causes_of_aftermath = staticmethod(linked.causes_of_aftermath)
    decide = without_chance(automaton.decide)

    situation = staticmethod(turns.situation)
    score = staticmethod(turns.score)
    scene = staticmethod(map.scene)
    map_input = mouse.LandingMapInput()
    printed_cards = staticmethod(sheets.cards)
    sheets = staticmethod(sheets.sheets)
    storyteller = LandingTeller()

    def is_over(self, view: State) -> bool:
        return view.over

    def turn(self, view: State) -> int:
        return view.move
