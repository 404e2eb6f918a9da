"""The journal on one page. Anyone may give any order at any time."""

from collections.abc import Iterator
from random import Random

from decklog.domain.causes import Causes, PastEvent
from decklog.domain.kit import Rulebook, Step
from decklog.domain.log.lanes import PLAYER
from decklog.domain.printouts import BoxTrack, CardGroup, PrintedTable, RecordCard, Section
from decklog.domain.scene import Sheet
from decklog.domain.system import Score, SetUp
from decklog.domain.systems.journal import rules, setting_up
from decklog.domain.systems.journal.map import in_words, scene
from decklog.domain.systems.journal.model import Counter, JournalScenario, State
from decklog.domain.systems.journal.mouse import JournalMapInput
from decklog.domain.systems.journal.story import JournalTeller
from decklog.domain.words import counted, sentence, side_title

SPARE_CARDS = 6
_TALLY = BoxTrack.of("Tally", [""] * 8, 0)


class Journal(Rulebook[JournalScenario, State]):
    name = "journal"
    sequence = (
        Step(
            "play",
            "in a journal",
            who=lambda view: view.scenario.sides or PLAYER,
            orders=(
                *(rules.PlaceCounter, rules.MoveCounter, rules.MarkCounter, rules.RemoveCounter),
                *(rules.RevealCounter, rules.NextTurn, rules.End),
            ),
        ),
    )
    rule_modules = (setting_up, rules)
    has_automaton = False

    roster = "counters"
    roster_hints = setting_up.JournalRosterHints()
    prepare = staticmethod(setting_up.prepare)
    position = staticmethod(setting_up.position)
    faults = staticmethod(setting_up.faults)
    scene = staticmethod(scene)
    map_input = JournalMapInput()
    storyteller = JournalTeller()

    def public(self, scenario: JournalScenario) -> JournalScenario:
        return scenario.but(counters=tuple(c for c in scenario.counters if not c.hidden))

    def set_up(self, scenario: JournalScenario) -> SetUp:
        is_bare = not (scenario.counters or scenario.sides)
        return () if is_bare else self.position(State(scenario, scenario.counters))

    def is_over(self, view: State) -> bool:
        return view.result is not None

    def keeps_secrets(self, view: State) -> bool:
        return bool(view.scenario.sides)

    def decide(self, view: State, side: str, random: Random) -> None:
        """With no rules, there is nothing for an automaton to go by."""

    def causes(self, event: PastEvent[State], /) -> Causes:
        return Causes(
            why="A journal has no rules, so a player decided this. "
            "The log does not say whether they went by a throw."
        )

    def chapter(self, view: State) -> str:
        return view.title

    def turn(self, view: State) -> int:
        return view.turn

    def situation(self, view: State) -> str:
        if view.result is not None:
            return "The campaign is over."
        return f"Turn {view.turn}, with {counted(len(view.counters), 'counter')} on the map."

    def sheets(self, view: State) -> Iterator[Sheet]:
        rows = tuple(
            (c.name, c.side, in_words(c.at, view.scenario), "yes" if c.hidden else "", c.remarks)
            for c in view.counters
        )
        if rows:
            yield Sheet("Counters", ("Name", "Side", "At", "Hidden", "Remarks"), rows)

    def score(self, view: State) -> Score:
        if view.result is None:
            return Score(())
        return Score((sentence(view.result),) if view.result else (), "ended")

    def printed_cards(self, view: State) -> Iterator[CardGroup]:
        for side in dict.fromkeys(counter.side for counter in view.counters):
            cards = [_card(counter, view) for counter in view.counters if counter.side == side]
            yield CardGroup(side_title(side) or "Counters", cards)
        spare = RecordCard("", tracks=(_TALLY,), blanks={"At": "", "Side": "", "Remarks": ""})
        yield CardGroup("Spare counters", [spare] * SPARE_CARDS)

    def printed_rules(self, view: State) -> Iterator[Section]:
        scenario = view.scenario
        places = PrintedTable.of(("Place", "Square"), ((p.name, p.at) for p in scenario.places))
        yield Section.of(
            "The game",
            "A journal has no rules. Play by your own, and record each throw, card and move.",
            f"The map has {counted(scenario.columns, 'column')}, lettered from A, and "
            f"{counted(scenario.rows, 'row')}, numbered from 1.",
            places if scenario.places else "",
        )
        rows = ((order.__struct_config__.tag, order.__doc__) for order in self.orders)
        yield Section.of("Orders", PrintedTable.of(("Order", "Does"), rows))


def _card(counter: Counter, state: State) -> RecordCard:
    blanks = {"At": in_words(counter.at, state.scenario), "Remarks": counter.remarks}
    return RecordCard(
        counter.name, tracks=(_TALLY,), blanks=blanks, fate="hidden" if counter.hidden else ""
    )
