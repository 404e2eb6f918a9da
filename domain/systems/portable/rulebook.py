"""The Portable Naval Wargame on one page. Each rule is in its own module, under `rules`."""

from collections.abc import Iterator

from decklog.domain.kit import Rulebook, Step, without_chance
from decklog.domain.log.lanes import OPEN
from decklog.domain.system import SetUp
from decklog.domain.systems.portable import automaton, invariants
from decklog.domain.systems.portable.display import map, mouse, sheets
from decklog.domain.systems.portable.display.story.teller import PortableTeller
from decklog.domain.systems.portable.model import Phase, State, Turn
from decklog.domain.systems.portable.rules import (
    damage,
    gunnery,
    linked,
    movement,
    ratings,
    setting_up,
    turns,
    victory,
)
from decklog.domain.systems.portable.scenario import PortableScenario


def _next_side(view: State) -> tuple[str, ...]:
    return view.turn.sides[:1]


class Portable(Rulebook[PortableScenario, State]):
    name = "portable"
    standing_orders = (turns.Done(),)
    rules_credit = (
        "Unmarked rules are from a gunnery variant of Bob Cordery’s Portable Naval Wargame."
    )

    sequence = (
        Step(
            Phase.FIRE,
            "while ships are firing",
            who=_next_side,
            orders=(gunnery.Fire, gunnery.Torpedo, gunnery.Again, turns.Done, damage.Standing),
            finish="Finish firing",
            then=turns.after_firing,
        ),
        Step(
            Phase.MOVE,
            "while ships are moving",
            who=_next_side,
            orders=(movement.Move, movement.Steam, turns.Done, damage.Standing),
            finish="Finish moving",
            then=turns.after_moving,
        ),
    )
    rule_modules = (setting_up, turns, gunnery, damage, movement, victory, map)
    declares_every_cause = True
    amendable = ("automaton", "house", "options")

    roster = "ships"
    roster_hints = ratings.PortableRosterHints()
    prepare = staticmethod(setting_up.prepare)
    breaches = staticmethod(invariants.breaches)
    faults = staticmethod(invariants.faults)
    after_override = staticmethod(invariants.after_override)
    sides_for = staticmethod(linked.sides_for)
    stage = staticmethod(linked.stage)
    aftermath = staticmethod(linked.aftermath)
    causes_of_aftermath = staticmethod(linked.causes_of_aftermath)
    decide = without_chance(automaton.decide)
    choose = staticmethod(automaton.choose)

    situation = staticmethod(turns.situation)
    score = staticmethod(victory.score)
    scene = staticmethod(map.scene)
    map_input = mouse.PortableMapInput()
    printed_cards = staticmethod(sheets.cards)
    sheets = staticmethod(sheets.sheets)
    survivors = staticmethod(setting_up.survivors)
    storyteller = PortableTeller()
    turns_a_chapter = 3

    def blank(self, scenario: PortableScenario) -> State:
        return State(scenario, Turn(scenario.start.turn, Phase.FIRE, scenario.sides))

    def set_up(self, scenario: PortableScenario) -> SetUp:
        ships = setting_up.fleets(scenario)
        yield OPEN, setting_up.Formed(ships)
        yield OPEN, turns.declaration(scenario.start.turn, scenario.sides, ships)

    def phase(self, view: State) -> Phase:
        return view.turn.step

    def turn(self, view: State) -> int:
        return view.turn.number

    def last_turn(self, view: State) -> int:
        return view.scenario.house.turns

    def running_clocks(self, view: State) -> Iterator[str]:
        for ship in view.every_unit():
            if ship.present and ship.breaking_off:
                yield f"{ship.name} must break off."
            elif 0 < ship.arrives <= self.last_turn(view):
                yield f"{ship.name} arrives in turn {ship.arrives}."
