"""Hand-to-hand fighting as a story."""

from collections.abc import Iterator
from typing import NamedTuple

from decklog.domain.story.parts import Loss, Sentence, say
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import Voice, men, number, number_or_none
from decklog.domain.systems.landing import facts
from decklog.domain.systems.landing.state import State, Unit
from decklog.domain.systems.landing.story.casualties import Roll, Steps, toll
from decklog.domain.systems.landing.wording import all_called, called
from decklog.domain.words import listed

_LONG = 5
"""Rounds that make a fight worth calling long."""


class Bout(NamedTuple):
    """Two units fight until one yields or is dead. They are as they were at the start."""

    attacker: Unit
    defender: Unit
    steps: list[StoryStep[State]]

    @property
    def yielding(self) -> facts.Yielded | None:
        last = self.steps[-1].event
        return last if isinstance(last, facts.Yielded) else None

    @property
    def prize(self) -> Unit | None:
        return self.yielding.loser if self.yielding and self.yielding.loser.ship else None

    def wiped_out(self) -> list[Unit]:
        """Troops that are no more, whether they fell or yielded."""
        left = {unit.name for unit in self.steps[-1].after.units}
        return [unit for unit in (self.attacker, self.defender) if unit.name not in left]

    def losses(self, roll: Roll) -> list[Loss]:
        names = (self.attacker.name, self.defender.name)
        return [loss for step in self.steps for loss in roll.losses(step, *names)]


def is_melee(step: StoryStep[State]) -> bool:
    return isinstance(step.event, facts.Fought | facts.Yielded)


def melee(steps: Steps, roll: Roll, voice: Voice) -> Iterator[Sentence]:
    return (_bout(bout, roll, voice) for bout in _bouts(steps))


def _bouts(steps: Steps) -> list[Bout]:
    bouts: list[Bout] = []
    for step in steps:
        match step.event:
            case (
                facts.Fought(attacker=one, defender=other) | facts.Yielded(winner=one, loser=other)
            ):
                pair = step.before[one.name], step.before[other.name]
                last = bouts[-1] if bouts and not bouts[-1].yielding else None
                if not last or {last.attacker.name, last.defender.name} != {one.name, other.name}:
                    ours, theirs = sorted(pair, key=lambda unit: unit.side != step.before.side)
                    bouts.append(Bout(ours, theirs, []))
                bouts[-1].steps.append(step)
    return bouts


def _bout(bout: Bout, roll: Roll, voice: Voice) -> Sentence:
    rounds = [step for step, _ in facts_in(bout.steps, facts.Fought)]
    if yielding := bout.yielding:
        winner, loser = (bout.steps[0].before[u.name] for u in (yielding.winner, yielding.loser))
        text = _surrender(winner, loser, toll(loser.side, bout.steps[-1:]), rounds, voice)
    else:
        text = _to_the_death(bout, rounds)
    ended = bool(yielding or bout.wiped_out())
    return say(text, bout.steps, main=ended, losses=bout.losses(roll))


def _surrender(winner: Unit, loser: Unit, taken: int, rounds: Steps, voice: Voice) -> str:
    victor, beaten = called(winner), called(loser)
    if not rounds:
        if loser.ship:
            return voice.vary(
                "struck",
                f"{beaten}, with {men(taken)} aboard, struck to {victor} without a fight",
                f"{victor} boarded {beaten}, and took her and {men(taken)} without a blow",
            )
        return voice.vary(
            "overawed",
            f"{beaten}, with only {men(taken)}, yielded to {victor} without a blow",
            f"the {men(taken)} of {beaten} laid down their arms to {victor}"
            if taken > 1
            else f"the last man of {beaten} gave himself up to {victor}",
        )
    ours, theirs = toll(winner.side, rounds), toll(loser.side, rounds)
    price = f"for the loss of {men(ours)}" if ours else "without loss"
    deeds = listed(filter(None, (theirs and f"killing {number(theirs)}", _taking(taken))))
    fight = "a long fight" if len(rounds) >= _LONG else "a short fight"
    if loser.ship:
        return f"{victor} carried {beaten} by boarding {price}, {deeds}"
    return voice.vary(
        "overcome",
        f"{victor} overcame {beaten} hand to hand {price}, {deeds}",
        f"{victor} broke {beaten} in {fight} {price}, {deeds}",
    )


def _taking(taken: int) -> str:
    return f"taking {number(taken)} prisoner" if taken else ""


def _to_the_death(bout: Bout, rounds: Steps) -> str:
    ours, theirs = (toll(unit.side, rounds) for unit in (bout.attacker, bout.defender))
    text = f"{called(bout.attacker)} closed with {called(bout.defender)}, "
    text += f"killing {men(theirs)} and losing {number_or_none(ours)}"
    gone = bout.wiped_out()
    return text + f", and nothing was left of {all_called(gone)}" * bool(gone)
