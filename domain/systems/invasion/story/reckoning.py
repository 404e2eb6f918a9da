"""How the war came out: who took the capital, who won the battles, and what it cost."""

from collections import Counter
from collections.abc import Iterator

from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import a_or_some, men, number, number_or_none, some
from decklog.domain.systems.invasion import facts
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.scenario import INVADER, SIDES, enemy_of
from decklog.domain.systems.invasion.state import State
from decklog.domain.systems.invasion.story.battles import field_of
from decklog.domain.systems.invasion.story.record import Steps


def capital_taken(steps: Steps) -> Iterator[Sentence]:
    stormed = bool(facts_in(steps, facts.BattleFought))
    for step, taken in facts_in(steps, facts.CapitalTaken):
        capital = step.after.scenario.capital
        if stormed:
            passed = "fell to" if taken.side == INVADER else "was won back by"
            text = f"with that victory {capital} {passed} the {taken.side}"
        else:
            took = "took" if taken.side == INVADER else "took back"
            text = f"with no enemy at hand to prevent him, the {taken.side} {took} {capital}"
        yield say(text, step, main=True)


def reckoning(step: StoryStep[State], earlier: Steps) -> Iterator[Sentence]:
    state = step.after
    for _, ended in facts_in([step], facts.Ended):
        yield say(verdict(state, ended), step, main=True)
    ours, theirs = (t.men(state.now.lost.get(side, {})) for side in SIDES)
    span = f"in {some(state.now.day, 'day')} " * bool(state.now.day)
    costly = [each for each in earlier if each.before.now.lost != each.after.now.lost]
    if ours or theirs:
        text = f"{span}the war had cost the invader {men(ours)}, and the defender {men(theirs)}"
        yield say(text, costly, step, main=True)
    else:
        yield say(f"{span}neither side had lost a man", step)
    if afloat := t.men(state.now.at_sea):
        yield say(f"the invader still had {men(afloat)} at sea", step)


def verdict(state: State, ended: facts.Ended) -> str:
    winner, loser, capital = ended.winner, enemy_of(ended.winner), state.scenario.capital
    if ended.conceded:
        return f"the {loser} gave up the struggle, and so the {winner} had won"
    if not state.of(loser) and not (loser == INVADER and state.now.at_sea):
        return f"the {loser} had not a man left, and {capital} and the victory were the {winner}'s"
    return f"when the last meeting broke up the {winner} held {capital}, and so had won"


def battles_in_brief(
    fought: list[tuple[StoryStep[State], facts.BattleFought]], *, named_before: bool
) -> Iterator[Sentence]:
    if not fought:
        return
    cited, wins = [step for step, _ in fought], Counter(fact.winner for _, fact in fought)
    (leader, won), *others = wins.most_common()
    step, worst = max(fought, key=lambda each: sum(map(t.men, each[1].lost.values())))
    ours, theirs = (t.men(worst.lost.get(side, {})) for side in SIDES)
    cost = f"cost the invader {men(ours)} and the defender {number_or_none(theirs)}"
    town = field_of(step.before)
    who = "he" if leader == INVADER and named_before else f"the {leader}"
    if len(fought) == 1:
        yield say(f"{who} won the only battle, that of {town}, which {cost}", cited)
        return
    if others and others[0][1] == won:
        yield say(f"each side won {a_or_some(won, 'battle')}", cited)
    elif others:
        tally = f"{who} won {a_or_some(won, 'battle')}, and the {enemy_of(leader)} "
        yield say(tally + number(others[0][1]), cited)
    else:
        yield say(f"{who} won {'both' if won == 2 else f'all {number(won)}'} battles", cited)
    if ours or theirs:
        yield say(f"the heaviest fighting, at {town}, {cost}", step)
