"""The convoy campaign on one page. Each rule is in its own module, under `rules`."""

from collections.abc import Sequence

from decklog.domain.kit import LinkedBattle, Rulebook, Step, without_chance
from decklog.domain.system import SetUp
from decklog.domain.systems.convoy import automaton, invariants
from decklog.domain.systems.convoy.display import map, mouse, sheets
from decklog.domain.systems.convoy.display.story.teller import ConvoyTeller
from decklog.domain.systems.convoy.model import Phase, State, in_port
from decklog.domain.systems.convoy.rules import (
    action,
    clocks,
    damage,
    elsewhere,
    enemy,
    formation,
    gunnery,
    movement,
    raids,
    setting_up,
    victory,
    voyage,
)
from decklog.domain.systems.convoy.scenario import ALLIES, ConvoyScenario


def _side_in_action(view: State) -> str:
    return view.fight.side


class Convoy(Rulebook[ConvoyScenario, State]):
    name = "convoy"
    rules_credit = (
        "Unmarked rules are from the solo North Atlantic convoy campaign in Lone Warrior 111 "
        "(Solo Wargamers Association, 1995), after Arthur Taylor and Paul Hague."
    )

    sequence = (
        Step(Phase.IN_PORT, "in port", who=ALLIES, orders=(voyage.Sail, formation.Station)),
        Step(
            Phase.AT_SEA, "between actions", who=ALLIES, orders=(voyage.Advance, formation.Station)
        ),
        Step(
            Phase.CONTACT,
            "until you have chosen how to fight this action",
            who=_side_in_action,
            orders=(action.Fight, action.HandOver, elsewhere.OwnTable),
            finish="Fight move by move",
            then=action.begin,
        ),
        Step(
            Phase.MOVEMENT,
            "while ships are moving",
            who=_side_in_action,
            orders=(movement.Move, movement.Steer, action.HandOver, action.BreakOff),
            finish="Finish moving",
            then=action.next_phase,
        ),
        Step(
            Phase.FIRE,
            "while guns are being laid",
            who=_side_in_action,
            orders=(gunnery.OpenFire, gunnery.Aim, action.HandOver),
            finish="Open fire",
            then=action.next_phase,
        ),
        Step(
            Phase.OWN_TABLE,
            "while the action is on your own table",
            who=_side_in_action,
            orders=(elsewhere.EndAction, elsewhere.ReportDamage),
        ),
        Step(
            Phase.ELSEWHERE,
            "while the wolf pack is being fought on the grid",
            who=_side_in_action,
            battle=LinkedBattle(elsewhere.wolf_pack, elsewhere.take_back),
        ),
    )
    rule_modules = (
        setting_up,
        formation,
        voyage,
        enemy,
        action,
        movement,
        gunnery,
        damage,
        clocks,
        raids,
        victory,
    )
    declares_every_cause = True
    amendable = ("automaton", "house", "options", "enemy", "classes", "ranges", "points", "damage")

    roster = "ships"
    roster_hints = setting_up.ConvoyRosterHints()
    prepare = staticmethod(setting_up.prepare)
    blank = staticmethod(in_port)
    breaches = staticmethod(invariants.breaches)
    faults = staticmethod(invariants.faults)
    decide = without_chance(automaton.decide)

    situation = staticmethod(action.situation)
    running_clocks = staticmethod(clocks.running)
    score = staticmethod(victory.score)
    scene = staticmethod(map.scene)
    map_input = mouse.ConvoyMapInput()
    printed_cards = staticmethod(sheets.cards)
    sheets = staticmethod(sheets.sheets)
    storyteller = ConvoyTeller()

    def set_up(self, scenario: ConvoyScenario) -> SetUp:
        start = scenario.start
        return self.position(setting_up.starting_state(scenario, start)) if start else ()

    def phase(self, view: State) -> Phase:
        if view.action:
            return view.action.phase
        return Phase.AT_SEA if view.voyage else Phase.IN_PORT

    def is_over(self, view: State) -> bool:
        return bool(view.winner)

    def turn(self, view: State) -> int:
        return view.action.move if view.action else len(view.voyage.route if view.voyage else ())

    def day(self, view: State) -> int:
        """Each square of the chart takes a day, or the calendar's `turn_days`."""
        calendar = view.scenario.calendar_in_use
        voyages = filter(None, (*view.past, view.voyage))
        return sum(len(voyage.route) for voyage in voyages) * (calendar.turn_days or 1)

    def chapter(self, view: State) -> str:
        if view.voyage is None:
            return "The reckoning" if view.winner else "In port"
        if view.action:
            return f"Action in {view.voyage.route[-1]}: {view.action.enemy}"
        return f"At sea on the {view.voyage.track} track"

    def automatic_sides(self, view: State) -> tuple[str, ...]:
        return (*view.scenario.automaton, *(view.action.handed_over if view.action else ()))

    def choose(self, view: State, side: str, prompt: str, options: Sequence[str]) -> str:
        return automaton.safest(options, view)
