"""What each side meant to do before a march: hosts joined and divided, and where they were sent."""

from collections import defaultdict
from collections.abc import Iterator

from decklog.domain.dates import spelt_out
from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import Voice, clauses, men, number, ordinal, some
from decklog.domain.systems.invasion import facts
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES
from decklog.domain.systems.invasion.state import Force, Key, Stage, State, strength
from decklog.domain.systems.invasion.story.record import Steps
from decklog.domain.systems.invasion.wording import (
    destination,
    horse_and_foot,
    host,
    hosts,
    roughly,
)
from decklog.domain.words import listed

_MOST_NAMED = 3


def dispositions(steps: Steps, voice: Voice) -> Iterator[Sentence]:
    meetings, lasting = facts_in(steps, facts.Met), _without_second_thoughts(steps)
    told = [_meeting(step, met, voice) for step, met in meetings]
    for side in SIDES:
        told += _detachments(side, lasting)
        told += _joinings(side, lasting, voice)
        if side == DEFENDER:
            told += (each for step, _ in meetings for each in _revealed(step))
        told += _goals(side, steps, voice)
        told += _halts(side, steps)
    yield from told or [say("no force was sent anywhere new", steps)]


def _without_second_thoughts(steps: Steps) -> Steps:
    """A column that is formed and put straight back has come to nothing."""
    formed: dict[Key, tuple[StoryStep[State], facts.Divided]] = {}
    undone: set[int] = set()
    for step in steps:
        match step.event:
            case facts.Divided(column=column) as divided:
                formed[column.key] = step, divided
            case facts.Merged(column=whole, joined=name) if (whole.side, name) in formed:
                split, divided = formed.pop((whole.side, name))
                same = step.before[divided.column.key].troops == divided.column.troops
                undone |= {split.n, step.n} if same and divided.rest.key == whole.key else set()
    return [step for step in steps if step.n not in undone]


def _meeting(step: StoryStep[State], met: facts.Met, voice: Voice) -> Sentence:
    date, days, first = spelt_out(met.date), some(met.days, "day"), step.after.now.day + 1
    if not met.days:
        return say(f"the players met again on {date}, with no time for marching", step)
    last = ordinal(first + met.days - 1)
    text = voice.vary(
        "meeting",
        f"the players met again on {date}, with {days} of marching to account for",
        f"the meeting of {date} carried the war to its {last} day",
        f"play resumed on {date}, after {days} for marching",
    )
    return say(text, step)


def _joinings(side: str, steps: Steps, voice: Voice) -> Iterator[Sentence]:
    """A force that takes in others and then joins a third is one gathering."""
    gatherings: dict[Key, list[tuple[StoryStep[State], Force]]] = {}
    for step, merged in facts_in(steps, facts.Merged):
        if merged.column.side == side:
            joiner = step.before[side, merged.joined]
            brought = [*gatherings.pop(joiner.key, ()), (step, joiner)]
            gatherings.setdefault(merged.column.key, []).extend(brought)
    for key, joined in gatherings.items():
        state = joined[-1][0].after
        whole, joiners = state[key], [force for _, force in joined]
        who = hosts(joiners, state)
        into = hosts([whole], state, lead="those" if who.startswith("the men") else "the men")
        where, size = roughly(state.where(whole)), men(t.men(whole.troops))
        where = f" {where}" * (where != f"at {whole.name}")
        text = voice.vary(
            "joining",
            f"{who} joined {into}{where}, making one host of {size}",
            f"{who} united with {into}{where}, and together they numbered {size}",
        )
        yield say(text, (step for step, _ in joined), main=True)


def _detachments(side: str, steps: Steps) -> Iterator[Sentence]:
    divided = [(s, fact) for s, fact in facts_in(steps, facts.Divided) if fact.rest.side == side]
    if not divided:
        return
    (step, first), cited = divided[0], [step for step, _ in divided]
    if divided[1:]:
        names = listed(dict.fromkeys(fact.column.name for _, fact in divided))
        yield say(f"the {side} divided his forces, and so formed {names}", cited)
    else:
        text = f"the {side} detached {horse_and_foot(first.column.troops)} from "
        yield say(f"{text}{host(first.rest, step.after)}, to form {first.column.name}", cited)


def merged_unseen(meeting: StoryStep[State]) -> list[Force]:
    """The defender's forces that are found to be no more when his sealed orders are opened."""
    shown = {force.key for force in meeting.after.of(DEFENDER)}
    return [force for force in meeting.before.of(DEFENDER) if force.key not in shown]


def _revealed(step: StoryStep[State]) -> Iterator[Sentence]:
    """For a reader who never saw the sealed orders, what they are now seen to have done."""
    known, shown = step.before.of(DEFENDER), step.after.of(DEFENDER)
    gone = merged_unseen(step)
    new = [force.name for force in shown if force.key not in {each.key for each in known}]
    changes = (
        gone and f"{hosts(gone, step.after)} had been taken into other forces",
        new and f"{listed(new)} had been formed",
    )
    if found := [change for change in changes if change]:
        yield say(f"the defender's orders, once opened, showed that {clauses(found)}", step)


def _goals(side: str, steps: Steps, voice: Voice) -> Iterator[Sentence]:
    """An order that only repeats the last is no news."""
    before, state = steps[0].before, steps[-1].after
    bound = {force.key: destination(force, before) for force in before.forces}
    sent: defaultdict[str, list[Force]] = defaultdict(list)
    for force in state.of(side):
        if force.route and destination(force, state) != bound.get(force.key):
            sent[destination(force, state)].append(force)
    if not sent:
        return
    forces = [force for group in sent.values() for force in group]
    cited = _orders_to(forces, steps)
    errands = clauses([_errand(group, goal, before, state) for goal, group in sent.items()])
    if len(sent) > _MOST_NAMED:
        errands = f"{number(len(forces))} forces their several ways, to {listed(sent)}"
    if side == INVADER:
        verb = voice.vary("goal", "the invader sent", "the invader now directed")
    elif before.now.stage is Stage.BETWEEN:
        verb = voice.vary(
            "sealed", "under seal, the defender had ordered", "the defender's sealed orders sent"
        )
    else:
        verb = "the defender called"
    yield say(f"{verb} {errands}", cited, main=True)


def _errand(forces: list[Force], goal: str, before: State, state: State) -> str:
    who = hosts(forces, state)
    if len(forces) > _MOST_NAMED:
        garrisons = {force.key for force in before.forces if force.garrison}
        kind = "garrisons" if all(force.key in garrisons for force in forces) else "columns"
        who = f"{number(len(forces))} {kind}, {men(t.men(strength(forces)))} in all,"
    hostile = goal == state.scenario.capital and forces[0].side != state.now.holder
    haste = " by forced marches" * all(force.forced for force in forces)
    return f"{who} {'against' if hostile else 'to'} {goal}{haste}"


def _halts(side: str, steps: Steps) -> Iterator[Sentence]:
    before, state = steps[0].before, steps[-1].after
    marching = {force.key for force in before.forces if force.route}
    if halted := [f for f in state.of(side) if f.key in marching and not f.route]:
        where = "on the road" if halted[1:] else roughly(state.where(halted[0]))
        yield say(f"the {side} halted {hosts(halted, state)} {where}", _orders_to(halted, steps))


def _orders_to(forces: list[Force], steps: Steps) -> Steps:
    """Where the orders themselves were not seen, the meeting that opened them."""
    keys = {force.key for force in forces}
    given = [step for step, fact in facts_in(steps, facts.RouteSet) if fact.column.key in keys]
    return given or steps[-1:]
