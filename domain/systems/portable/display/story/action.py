"""The action from the meeting to the verdict."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.sea_fight.account import Account
from decklog.domain.story.sea_fight.record import Chart, Navy, Phase, in_turn
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import agreeing, named, number, ordinal, some, times
from decklog.domain.systems.portable.display.story import salvoes
from decklog.domain.systems.portable.display.story.fates import Fates, crippled_by, escaping_in
from decklog.domain.systems.portable.display.story.salvoes import Salvo, Steps, navy
from decklog.domain.systems.portable.model import State
from decklog.domain.systems.portable.rules import victory
from decklog.domain.systems.portable.rules.movement import Moved
from decklog.domain.systems.portable.rules.setting_up import PositionTaken
from decklog.domain.systems.portable.rules.victory import Ended

_REMARKABLE = Fraction(1, 40)
"""So many dice are thrown that anything likelier happens in most turns."""


class Action(Account[State]):
    moves = (Moved,)

    def turn_of(self, state: State) -> int:
        return state.turn.number

    def chart(self, state: State) -> Chart:
        return {
            navy(side): {ship.name: ship.at for ship in state.units_of(side) if ship.present}
            for side in state.scenario.sides
        }

    def strengths(self, state: State) -> Mapping[Navy, int]:
        return {side: len(ships) for side, ships in self.chart(state).items()}

    def attacks_in(self, steps: Steps) -> Iterator[Salvo]:
        return salvoes.salvoes_in(steps)

    def injuries(self, attacks: Sequence[Salvo]) -> str:
        return salvoes.injuries(attacks, self.voice)

    def is_casualty(self, step: StoryStep[State]) -> bool:
        return bool(crippled_by(step))

    def is_incident(self, step: StoryStep[State]) -> bool:
        return bool(crippled_by(step) or escaping_in(step))

    def incidents(self, steps: Steps) -> Iterator[Sentence]:
        return Fates(self, steps).sentences()

    def meeting(self) -> Sentence:
        ours, theirs = (
            f"{side.name}, with {named(list(ships), 'ships') or 'nothing afloat'}"
            for side, ships in self.turns[0].chart.items()
        )
        text = f"{ours}, met {theirs}"
        if facts_in(self.set_up, PositionTaken):
            text = f"{in_turn(self.turns[0].number)} {ours}, faced {theirs}"
        return say(text, self.set_up, main=True)

    def remarks(self, phase: Phase[State]) -> Iterator[Sentence]:
        """The luckiest salvo that hurt, unless it is told as a casualty."""
        lucky = [
            (salvo, salvo.odds)
            for salvo in phase.attacks
            if salvo.odds and salvo.odds.chance <= _REMARKABLE and salvo.harm and not salvo.sank
        ]
        if lucky:
            salvo, odds = min(lucky, key=lambda pair: pair[1].chance)
            who, when = salvo.by[0], in_turn(salvo.turn)
            if odds.throws[1:]:
                text = self.voice.vary(
                    "sixes",
                    f"a single hit from {who} {when} wrought havoc in {salvo.target}",
                    f"one hit on {salvo.target}, from {who} {when}, did the work of several",
                )
            else:
                text = self.voice.vary(
                    "salvo",
                    f"{when} {who} hit {salvo.target} {times(salvo.hits)} with one salvo",
                    f"one salvo from {who} put {some(salvo.hits, 'hit')} on {salvo.target}",
                )
            throws = [step for step in phase.steps if step.n in odds.throws]
            yield say(text, salvo.step, throws, odds=odds)

    def headline(self, phase: Phase[State]) -> str:
        if ships := list(filter(None, map(crippled_by, phase.steps))):
            verb = self.voice.vary(
                "beaten",
                agreeing(ships, "breaks off", "break off"),
                agreeing(ships, "is driven off", "are driven off"),
            )
            who = f"{number(len(ships)).capitalize()} ships" if ships[2:] else " and ".join(ships)
            return f"{who} {verb}"
        return ""

    def verdict(self) -> list[Sentence]:
        end = self.steps[-1]
        if not isinstance(end.event, Ended):
            return []
        state, turn = end.after, ordinal(end.after.turn.number)
        sides = sorted(state.scenario.sides, key=lambda side: side != state.outcome)
        winner, loser = map(navy, sides)
        fit = [[s.name for s in state.units_of(side) if not s.breaking_off] for side in sides]
        if state.outcome == victory.DRAW:
            text = f"the action ended {in_turn(state.turn.number)} with honours even"
        elif fit[0] and not fit[1]:
            text = (
                f"by the {turn} turn {loser.name} had no ship fit to fight, and the day "
                f"belonged to {winner.name}"
            )
        else:
            text = f"firing ceased in the {turn} turn, and {winner.name} had won on the damage done"
        ours, theirs = (percent_lost(side, state) for side in sides)
        left = f", with {named(fit[0], 'ships')} still fit for action," if fit[0] else ""
        cost = f"{winner.name}{left} had lost {ours} per cent of their flotation"
        cost += f", and {loser.name} {theirs} per cent"
        return [say(text, end, main=True), say(cost, end)]


def percent_lost(side: str, state: State) -> int:
    lost, full = victory.flotation_lost(side, state)
    return round(100 * lost / full) if full else 0
