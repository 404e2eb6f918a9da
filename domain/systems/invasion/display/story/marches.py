"""Each side's orders, and the marching that followed, as a story. Lesser marches are summed."""

from collections.abc import Iterator

from decklog.domain.dates import spelt_out
from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.steps import StoryStep, each_once, facts_in, grouped
from decklog.domain.story.voice import Voice, a_or_some, clauses, men, number, ordinal, some
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.display.story.wording import (
    March,
    Steps,
    head_count,
    horse_and_foot,
    host,
    hosts,
    marches_in,
    on_day,
    roughly,
    several,
)
from decklog.domain.systems.invasion.model import Force, Key, Phase, State
from decklog.domain.systems.invasion.rules.columns import Divided, Merged, RouteSet
from decklog.domain.systems.invasion.rules.marching import ContactMade, MarchingEnded, Straggled
from decklog.domain.systems.invasion.rules.meetings import Met
from decklog.domain.systems.invasion.rules.victory import CapitalTaken
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES
from decklog.domain.words import listed

_MOST_IN_FULL = 2
_MOST_NAMED = 3


def dispositions(steps: Steps, voice: Voice) -> Iterator[Sentence]:
    meetings, lasting = facts_in(steps, Met), _without_second_thoughts(steps)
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
    """Leaves out any column that was split off and merged straight back."""
    formed: dict[Key, tuple[StoryStep[State], Divided]] = {}
    undone: set[int] = set()
    for step in steps:
        match step.event:
            case Divided(column=column) as divided:
                formed[column.key] = step, divided
            case Merged(column=whole, joined=name) if (whole.side, name) in formed:
                split, divided = formed.pop((whole.side, name))
                same = step.before[divided.column.key].troops == divided.column.troops
                undone |= {split.n, step.n} if same and divided.rest.key == whole.key else set()
    return [step for step in steps if step.n not in undone]


def _meeting(step: StoryStep[State], met: Met, voice: Voice) -> Sentence:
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
    for step, merged in facts_in(steps, Merged):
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
        where = f" {where}" if where != f"at {whole.name}" else ""
        text = voice.vary(
            "joining",
            f"{who} joined {into}{where}, making one host of {size}",
            f"{who} united with {into}{where}, and together they numbered {size}",
        )
        yield say(text, (step for step, _ in joined), main=True)


def _detachments(side: str, steps: Steps) -> Iterator[Sentence]:
    divided = [(s, fact) for s, fact in facts_in(steps, Divided) if fact.rest.side == side]
    if divided[1:]:
        names = listed(each_once(fact.column.name for _, fact in divided))
        yield say(f"the {side} divided his forces, and so formed {names}", divided)
    elif divided:
        step, fact = divided[0]
        text = f"the {side} detached {horse_and_foot(fact.column.troops)} from "
        yield say(f"{text}{host(fact.rest, step.after)}, to form {fact.column.name}", step)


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
    if found := clauses(changes):
        yield say(f"the defender's orders, once opened, showed that {found}", step)


def _goals(side: str, steps: Steps, voice: Voice) -> Iterator[Sentence]:
    """Tells where a side's forces were sent, unless they were already bound there."""
    before, state = steps[0].before, steps[-1].after
    bound = {force.key: before.destination(force) for force in before.forces}
    diverted = (f for f in state.of(side) if f.route and state.destination(f) != bound.get(f.key))
    sent = grouped(diverted, state.destination)
    if not sent:
        return
    forces = [force for group in sent.values() for force in group]
    errands = clauses(_errand(group, goal, before, state) for goal, group in sent.items())
    if len(sent) > _MOST_NAMED:
        errands = f"{number(len(forces))} forces their several ways, to {listed(sent)}"
    if side == INVADER:
        verb = voice.vary("goal", "the invader sent", "the invader now directed")
    elif before.now.stage is Phase.BETWEEN:
        ways = "under seal, the defender had ordered", "the defender's sealed orders sent"
        verb = voice.vary("sealed", *ways)
    else:
        verb = "the defender called"
    yield say(f"{verb} {errands}", _orders_to(forces, steps), main=True)


def _errand(forces: list[Force], goal: str, before: State, state: State) -> str:
    who = hosts(forces, state)
    if len(forces) > _MOST_NAMED:
        garrisons = {force.key for force in before.forces if force.garrison}
        kind = "garrisons" if all(force.key in garrisons for force in forces) else "columns"
        who = f"{number(len(forces))} {kind}, {men(head_count(forces))} in all,"
    hostile = goal == state.scenario.capital and forces[0].side != state.now.holder
    haste = " by forced marches" if all(force.forced for force in forces) else ""
    return f"{who} {'against' if hostile else 'to'} {goal}{haste}"


def _halts(side: str, steps: Steps) -> Iterator[Sentence]:
    before, state = steps[0].before, steps[-1].after
    marching = {force.key for force in before.forces if force.route}
    if halted := [f for f in state.of(side) if f.key in marching and not f.route]:
        where = "on the road" if halted[1:] else roughly(state.where(halted[0]))
        yield say(f"the {side} halted {hosts(halted, state)} {where}", _orders_to(halted, steps))


def _orders_to(forces: list[Force], steps: Steps) -> Steps:
    """The steps that gave these forces their orders or, if those were sealed, opened them."""
    keys = {force.key for force in forces}
    given = [step for step, fact in facts_in(steps, RouteSet) if fact.column.key in keys]
    return given or steps[-1:]


def days_of_marching(steps: Steps, voice: Voice) -> Iterator[Sentence]:
    marches = marches_in(steps).values()
    if not marches:
        ways = ("neither side stirred", "not a man marched", "the armies stayed where they were")
        yield say(voice.vary("lull", *ways), steps)
    for side in SIDES:
        yield from _marches_of([m for m in marches if m.force.side == side], steps, voice)
        yield from _stragglers(side, steps, voice)
    yield from _contacts(steps, voice)


def title_of_march(steps: Steps) -> str:
    """Names a chapter after its largest march, taking the invader's before the defender's."""
    state, marches = steps[-1].after, marches_in(steps).values()
    capital = state.scenario.capital
    for _, taken in facts_in(steps, CapitalTaken)[-1:]:
        return f"The fall of {capital}" if taken.side == INVADER else f"{capital} regained"
    if not marches:
        if facts_in(steps, ContactMade):
            return "Face to face"
        return "A lull" if facts_in(steps, MarchingEnded) else "Orders for the march"
    chief = max(marches, key=lambda m: (m.force.side == INVADER, t.men(m.force.troops)))
    if state.now.holder == INVADER and any(
        march.goal == capital and march.force.side != INVADER for march in marches
    ):
        return f"The attempt to recover {capital}"
    if chief.force.side == INVADER:
        return f"The {'forced march' if chief.forced else 'march'} on {chief.goal}"
    if sum(march.goal == chief.goal for march in marches) > 1:
        return f"The muster at {chief.goal}"
    return f"The {'forced march' if chief.forced else 'road'} to {chief.goal}"


def _marches_of(marches: list[March], steps: Steps, voice: Voice) -> Iterator[Sentence]:
    state = steps[-1].after
    marches = sorted(marches, key=lambda m: (not m.forced, -t.men(m.force.troops) * m.length))
    long = [march for march in marches if march.days[1:] or march.forced or not marches[1:]]
    in_full = long if len(marches) <= _MOST_IN_FULL else long[:1]
    rest = [march for march in marches if march not in in_full]
    halted = {force.key for force in state.forces if force.engaged}
    arrivals = grouped((march for march in rest if march.arrived), lambda march: march.goal)
    yield from (_arrivals(group, state) for group in arrivals.values())
    for march in in_full:
        yield _in_full(march, state, voice, halted=march.force.key in halted)
    if late := [m for m in rest if not m.arrived and m.force.key not in halted]:
        who = several([march.force for march in late], state)
        text = voice.vary("late", f"{who} remained on the road", f"{who} still had some way to go")
        yield say(text, (march.steps[-1] for march in late))


def _in_full(march: March, state: State, voice: Voice, *, halted: bool) -> Sentence:
    who, end, towns = host(march.force, state), march.days[-1], march.towns
    through = f" through {listed(towns)}" if towns else ""
    if march.forced:
        goal = f"to {march.goal}" if march.arrived else f"towards {march.goal}"
        text = f"by forced marches {who} covered {march.feat},{through} {goal}"
        if not march.arrived:
            text += f", and ended {roughly(end.where)}"
    elif march.arrived:
        when = f" {on_day(end.day)}" if end.day != len(march.days) else ""
        text = voice.vary(
            "arrived",
            f"{who} marched {march.feat}{through}, and reached {march.goal}{when}",
            f"{who} came{through} to {march.goal}{when}, having marched {march.feat}",
            f"after {march.feat}{through}, {who} reached {march.goal}{when}",
        )
    elif halted:
        text = voice.vary(
            "halted",
            f"{who} marched {march.feat}{through}, and stopped {roughly(end.where)}",
            f"{who} made for {march.goal}{through}, and covered {march.feat}",
        )
    else:
        text = voice.vary(
            "on the road",
            f"{who} marched {march.feat}{through}, and lay {roughly(end.where)}",
            f"after {march.feat}{through}, {who} stood {roughly(end.where)}",
        )
    return say(text, march.steps, main=march.force.side == INVADER or march.forced)


def _arrivals(marches: list[March], state: State) -> Sentence:
    marches = sorted(marches, key=lambda march: march.days[-1].day)
    goal, first, last = marches[0].goal, marches[0].days[-1].day, marches[-1].days[-1].day
    early = hosts((m.force for m in marches if m.days[-1].day == first), state)
    text = f"{early} reached {goal} {on_day(first)}"
    if later := [march.force for march in marches if march.days[-1].day > first]:
        lead = "those" if early.startswith("the men") else "the men"
        text += f", and by the {ordinal(last)} {hosts(later, state, lead=lead)} had come in too"
    return say(text, (march.steps[-1] for march in marches))


def _stragglers(side: str, steps: Steps, voice: Voice) -> Iterator[Sentence]:
    falls = [(s, fact) for s, fact in facts_in(steps, Straggled) if fact.force[0] == side]
    if not falls:
        return
    lost = sum(t.men(fact.lost) for _, fact in falls)
    who = hosts((step.before[fact.force] for step, fact in falls if fact.lost), falls[0][0].after)
    if not lost:
        yield say(f"for all the {side}'s haste, not a man fell out", falls)
        return
    text = voice.vary(
        "stragglers",
        f"the pace cost {who} {a_or_some(lost, 'straggler')}",
        f"in their haste {who} left {men(lost)} by the wayside",
    )
    yield say(text, falls, main=True)


def _contacts(steps: Steps, voice: Voice) -> Iterator[Sentence]:
    """A meeting is all that one of the invader's columns runs into on the day that it is halted."""
    meetings: dict[tuple[Key, int], list[tuple[StoryStep[State], Force]]] = {}
    latecomers: list[tuple[StoryStep[State], Force]] = []
    for step, contact in facts_in(steps, ContactMade):
        ours, theirs = (step.before[key] for key in contact.forces)
        meeting = ours.key, step.after.now.day
        if meeting in meetings or not (ours.engaged or theirs.engaged):
            meetings.setdefault(meeting, []).append((step, theirs))
        else:
            latecomers += ((step, force) for force in (ours, theirs) if not force.engaged)
    for (key, day), met in meetings.items():
        state = met[0][0].after
        who, whom = host(state[key], state), several([force for _, force in met], state)
        moved = {(row.side, row.name) for row in state.now.proof if row.day == day}
        if key in moved:
            text = voice.vary(
                "contact",
                f"{on_day(day)} {who} came face to face with {whom}, and both sides halted",
                f"{who} ran up against {whom} {on_day(day)}",
            )
        elif any(force.key in moved for _, force in met):
            text = f"{on_day(day)} {who} stood confronted by {whom}"
        else:
            text = f"{on_day(day)} {who} still lay within reach of {whom}, and that meant a battle"
        yield say(text, (step for step, _ in met))
    if latecomers:
        who = hosts((force for _, force in latecomers), latecomers[0][0].after)
        yield say(f"the coming battle drew in {who} as well", (step for step, _ in latecomers))
