"""The invasion on one page. Each rule is in its own module, under `rules`."""

from collections.abc import Iterator

from decklog.domain.kit import LinkedBattle, Rulebook, Step, without_chance
from decklog.domain.systems.invasion import automaton, invariants
from decklog.domain.systems.invasion.display import enquiries, map, mouse, sheets
from decklog.domain.systems.invasion.display.story.teller import InvasionTeller
from decklog.domain.systems.invasion.model import Phase, State
from decklog.domain.systems.invasion.rules import (
    battles,
    columns,
    fleet,
    marching,
    meetings,
    setting_up,
    victory,
)
from decklog.domain.systems.invasion.rules.victory import Concede
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, InvasionScenario

_COLUMN_ORDERS = (columns.March, columns.Halt, columns.Split, columns.Merge)


class Invasion(Rulebook[InvasionScenario, State]):
    name = "invasion"
    rules_credit = (
        "Unmarked rules are Geoffry Kelker’s and Jack Scruby’s, in Donald Featherstone’s Naval War "
        "Games."
    )

    # After a landing, a march or a battle, `meetings.go_on` says which step comes next.
    sequence = (
        Step(Phase.CAUSE, "until the cause is declared", INVADER, (meetings.Declare, Concede)),
        Step(
            Phase.DEPARTURE, "before the fleet sails", INVADER, (fleet.Embark, fleet.Sail, Concede)
        ),
        Step(Phase.BEACH, "until the beach is named", INVADER, (fleet.Sail, Concede)),
        Step(Phase.ARRIVAL, "while ships wait off the beach", INVADER, (fleet.Disembark, Concede)),
        Step(
            Phase.INVADERS_ROUTE,
            "while the invader discloses his route",
            who=INVADER,
            orders=(*_COLUMN_ORDERS, meetings.Ready, Concede),
            then=meetings.after_invaders_route,
        ),
        Step(
            Phase.DEFENDERS_ROUTE,
            "while the defender discloses his routes",
            who=DEFENDER,
            orders=(*_COLUMN_ORDERS, meetings.Ready, Concede),
            then=meetings.after_defenders_route,
        ),
        Step(
            Phase.BATTLE,
            "while there is a battle to fight",
            who=meetings.both_sides,
            orders=(battles.Survivors, battles.Fight, Concede),
        ),
        Step(
            Phase.LANDING,
            "while the landing is being fought",
            who=INVADER,
            orders=(Concede,),
            battle=LinkedBattle(battles.engagement, battles.take_back),
        ),
        Step(
            Phase.REINFORCEMENT,
            "at the end of a meeting",
            who=INVADER,
            orders=(fleet.Reinforce, fleet.Embark, meetings.Adjourn, Concede),
        ),
        Step(
            Phase.BETWEEN,
            "between meetings",
            who=meetings.both_sides,
            orders=(*_COLUMN_ORDERS, meetings.Meet, Concede),
        ),
    )
    rule_modules = (setting_up, meetings, fleet, columns, marching, battles, victory, enquiries)
    declares_every_cause = True
    amendable = ("automaton", "house", "troop_types", "measure")

    roster = "garrisons"
    roster_hints = setting_up.InvasionRosterHints()
    prepare = staticmethod(setting_up.prepare)
    blank = staticmethod(setting_up.blank)
    set_up = staticmethod(setting_up.set_up)
    position = staticmethod(setting_up.position)
    overridden = staticmethod(invariants.put_in_town)
    after_override = staticmethod(invariants.after_override)
    faults = staticmethod(invariants.faults)
    breaches = staticmethod(invariants.breaches)
    decide = without_chance(automaton.decide)

    chapter = staticmethod(meetings.chapter)
    situation = staticmethod(meetings.situation)
    score = staticmethod(victory.score)
    scene = staticmethod(map.scene)
    map_input = mouse.InvasionMapInput()
    printed_cards = staticmethod(sheets.cards)
    sheets = staticmethod(sheets.sheets)
    storyteller = InvasionTeller()

    def phase(self, view: State) -> Phase:
        return view.now.stage

    def is_over(self, view: State) -> bool:
        return view.now.stage is Phase.OVER

    def keeps_secrets(self, view: State) -> bool:
        return view.now.stage is Phase.BETWEEN

    def turn(self, view: State) -> int:
        return view.now.meeting

    def day(self, view: State) -> int:
        """The first day's march is on the day that the calendar starts."""
        return max(view.now.day - 1, 0)

    def running_clocks(self, view: State) -> Iterator[str]:
        on_the_road = (force for force in view.forces if force.route)
        return (f"{f.name} is marching on {view.destination(f)}." for f in on_the_road)
