"""A battle as a story: who stood where, how it went, and what it cost."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from decklog.domain.story.parts import Sentence, ToldLoss, ToldOdds, say
from decklog.domain.story.steps import StoryStep, entries_of, facts_in
from decklog.domain.story.voice import Voice, men, number
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.display.story.wording import (
    Steps,
    head_count,
    horse_and_foot,
    hosts,
    marches_in,
    nearest_town,
    out_of,
    roughly,
    several,
)
from decklog.domain.systems.invasion.model import Key, Phase, State
from decklog.domain.systems.invasion.rules import battles
from decklog.domain.systems.invasion.rules.battles import BattleFought, SurvivorsReported
from decklog.domain.systems.invasion.rules.meetings import BattleJoined
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES, enemy_of


def battle(steps: Steps, earlier: Steps, voice: Voice) -> Iterator[Sentence]:
    for step, _ in facts_in(steps, BattleJoined):
        yield from _array(step, voice)
        yield from _footsore(step, earlier)
    if reports := facts_in(steps, SurvivorsReported):
        yield say("the battle was fought out on the players' own table", reports[0])
    for step, fought in facts_in(steps, BattleFought):
        yield from _fortune(step, fought, voice)
        yield _outcome(step, fought, voice)
        yield from _destroyed(step, fought, voice)


def field_of(state: State) -> str:
    """The town that the battle is named after."""
    return state.now.beach if state.fight.on_the_beach else nearest_town(state.fight.where)


def _array(step: StoryStep[State], voice: Voice) -> Iterator[Sentence]:
    state = step.after
    ours, theirs = (state.army(side) for side in SIDES)
    if state.fight.on_the_beach:
        who = several(state.in_battle(DEFENDER), state)
        text = voice.vary(
            "beach",
            f"the landing at {state.now.beach} was opposed by {who}, with {horse_and_foot(theirs)}",
            f"{who} stood ready to dispute the beach at {state.now.beach}, with "
            f"{horse_and_foot(theirs)}",
        )
    else:
        where = roughly(state.fight.where)
        text = voice.vary(
            "array",
            f"battle was joined {where}, where the invader brought {horse_and_foot(ours)} against "
            f"the defender's {horse_and_foot(theirs)}",
            f"{where} the invader drew up {horse_and_foot(ours)}, and the defender "
            f"{horse_and_foot(theirs)}",
            f"the two sides met {where}, the invader with {men(t.men(ours))} and the defender with "
            f"{number(t.men(theirs))}",
        )
    yield say(text, step, main=True)
    for side in () if state.fight.on_the_beach else SIDES:
        forces = state.in_battle(side)
        if walled := [force for force in forces if battles.is_walled_in(force, state)]:
            share = "all" if len(walled) == len(forces) else number(head_count(walled))
            walls = f"the walls of {nearest_town(state.where(walled[0]))}"
            ways = (f"the {side} had {walls} to fight from", f"{walls} sheltered the {side}")
            part = f"the {side} had {share} of his men behind {walls}"
            yield say(voice.vary("walls", *ways) if share == "all" else part, step)


def _footsore(step: StoryStep[State], earlier: Steps) -> Iterator[Sentence]:
    state = step.after
    marches = marches_in([s for s in earlier if s.after.now.meeting == state.now.meeting])
    for side in SIDES:
        came = (marches[force.key] for force in state.in_battle(side) if force.key in marches)
        if forced := [march for march in came if march.forced]:
            who = hosts((march.force for march in forced), state)
            yield say(f"{who} had a forced march behind them", (m.steps for m in forced), step)


def _fortune(step: StoryStep[State], fought: BattleFought, voice: Voice) -> Iterator[Sentence]:
    """Tells of the dice in a quick battle, if they gave it to the weaker side."""
    if len(step.throws) != len(SIDES):
        return
    winner, loser = fought.winner, enemy_of(fought.winner)
    if battles.power(winner, step.before) < battles.power(loser, step.before):
        throws = dict(zip(SIDES, (throw.throw.result for throw in step.throws), strict=True))
        score = f"{throws[winner]} against {throws[loser]}"
        text = voice.vary(
            "upset",
            f"the {loser} was the stronger, but the dice were with the {winner}, {score}",
            f"strength favoured the {loser}, but the {winner}'s fortune came to {score}",
        )
        yield say(text, step.throws)


def _chance_of_victory(step: StoryStep[State], winner: str) -> ToldOdds | None:
    if len(step.throws) != len(SIDES):
        return None
    ours, theirs = (battles.power(side, step.before) for side in SIDES)
    fortunes = [sum(faces) + battles.STEADINESS for faces in product(range(1, 7), repeat=2)]
    wins = sum(
        (ours * a > theirs * b) == (winner == INVADER) for a, b in product(fortunes, repeat=2)
    )
    chance = Fraction(wins, len(fortunes) ** 2)
    return ToldOdds("a victory against such strength", chance, entries_of(step.throws))


def _outcome(step: StoryStep[State], fought: BattleFought, voice: Voice) -> Sentence:
    winner, loser = fought.winner, enemy_of(fought.winner)
    had = {side: head_count(step.before.in_battle(side)) for side in SIDES}
    lost = {side: t.men(fought.lost.get(side, {})) for side in SIDES}
    price = f"for the loss of {men(lost[winner])}" if lost[winner] else "without losing a man"
    toll = out_of(lost[loser], had[loser])
    if not any(lost.values()):
        text = f"the field was left to the {winner}, with no loss to either side"
    elif lost == had:
        text = f"no one was left to hold the field: the {winner} lost "
        text += f"{out_of(lost[winner], had[winner])}, and the {loser} {toll}"
    elif step.before.fight.on_the_beach:
        deed = "made good his landing" if winner == INVADER else "won the beach"
        text = f"the {winner} {deed} {price}, and the {loser} lost {toll}"
    else:
        text = voice.vary(
            "victory",
            f"the {winner} won the day {price}, and the {loser} lost {toll}",
            f"the {loser} was beaten, and lost {toll}; the {winner} held the field {price}",
            f"the battle cost the {loser} {toll}, and went to the {winner} {price}",
        )
    return say(text, step.throws, step, main=True, odds=_chance_of_victory(step, winner))


def _destroyed(step: StoryStep[State], fought: BattleFought, voice: Voice) -> Iterator[Sentence]:
    before, told = step.before, set[str]()
    for side in SIDES:
        gone = [force for force in fought.forces if force.side == side and not force.troops]
        victors = tuple(force.name for force in before.in_battle(enemy_of(side)))
        names = [force.name for force in gone if force.name not in told | step.told]
        losses = [ToldLoss(name, victors) for name in names]
        told.update(names)
        afloat = t.men(fought.at_sea) if side == INVADER else 0
        stood_off = f"the ships stood out to sea again with {men(afloat)}"
        who = hosts(gone, before)
        if gone and afloat:
            text = f"nothing was left ashore of {who}, and {stood_off}"
        elif gone:
            text = f"{voice.vary('destroyed', 'that was the end', 'nothing was left')} of {who}"
        elif afloat:
            text = stood_off
        else:
            continue
        yield say(text, step, main=True, losses=losses)


def fallen(state: State) -> list[Key]:
    """The forces destroyed in the present battle. They leave the state, so no others are known."""
    if state.now.stage not in (Phase.BATTLE, Phase.LANDING) or not state.now.battle:
        return []
    standing = {force.key for force in state.forces}
    return [key for key in state.fight.forces if key not in standing]
