"""Days of marching as a story. The marches that matter are told in full, and the rest summed."""

from collections import defaultdict
from collections.abc import Iterator

from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import Voice, a_or_some, men, ordinal
from decklog.domain.systems.invasion import facts
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.scenario import INVADER, SIDES
from decklog.domain.systems.invasion.state import Force, Key, State
from decklog.domain.systems.invasion.story.record import March, Steps, marches_in
from decklog.domain.systems.invasion.wording import host, hosts, on_day, roughly, several
from decklog.domain.words import listed

_MOST_IN_FULL = 2


def marching(steps: Steps, voice: Voice) -> Iterator[Sentence]:
    marches = marches_in(steps).values()
    if not marches:
        ways = ("neither side stirred", "not a man marched", "the armies stayed where they were")
        yield say(voice.vary("lull", *ways), steps)
    for side in SIDES:
        yield from _marches_of([m for m in marches if m.force.side == side], steps, voice)
        yield from _stragglers(side, steps, voice)
    yield from _contacts(steps, voice)


def title_of_march(steps: Steps) -> str:
    """After the march with the most men in it, and the invader's before the defender's."""
    state, marches = steps[-1].after, marches_in(steps).values()
    capital = state.scenario.capital
    for _, taken in facts_in(steps, facts.CapitalTaken)[-1:]:
        return f"The fall of {capital}" if taken.side == INVADER else f"{capital} regained"
    if not marches:
        if facts_in(steps, facts.ContactMade):
            return "Face to face"
        return "A lull" if facts_in(steps, facts.MarchingEnded) else "Orders for the march"
    chief = max(marches, key=lambda m: (m.force.side == INVADER, t.men(m.force.troops)))
    if state.now.holder == INVADER and any(
        march.goal == capital and march.force.side != INVADER for march in marches
    ):
        return f"The attempt to recover {capital}"
    if chief.force.side == INVADER:
        return f"The {'forced ' * chief.forced}march on {chief.goal}"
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
    arrivals: defaultdict[str, list[March]] = defaultdict(list)
    for march in rest:
        if march.arrived:
            arrivals[march.goal].append(march)
    yield from (_arrivals(group, state) for group in arrivals.values())
    for march in in_full:
        yield _in_full(march, state, voice, halted=march.force.key in halted)
    if late := [m for m in rest if not m.arrived and m.force.key not in halted]:
        who = several([march.force for march in late], state)
        text = voice.vary("late", f"{who} remained on the road", f"{who} still had some way to go")
        yield say(text, (march.steps[-1] for march in late))


def _in_full(march: March, state: State, voice: Voice, *, halted: bool) -> Sentence:
    who, end, towns = host(march.force, state), march.days[-1], march.towns
    through = f" through {listed(towns)}" * bool(towns)
    if march.forced:
        goal = f"to {march.goal}" if march.arrived else f"towards {march.goal}"
        text = f"by forced marches {who} covered {march.feat},{through} {goal}"
        text += f", and ended {roughly(end.where)}" * (not march.arrived)
    elif march.arrived:
        when = f" {on_day(end.day)}" * (end.day != len(march.days))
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
    falls = [(s, fact) for s, fact in facts_in(steps, facts.Straggled) if fact.force[0] == side]
    if not falls:
        return
    cited, lost = [step for step, _ in falls], sum(t.men(fact.lost) for _, fact in falls)
    who = hosts((step.before[fact.force] for step, fact in falls if fact.lost), cited[0].after)
    if not lost:
        yield say(f"for all the {side}'s haste, not a man fell out", cited)
        return
    text = voice.vary(
        "stragglers",
        f"the pace cost {who} {a_or_some(lost, 'straggler')}",
        f"in their haste {who} left {men(lost)} by the wayside",
    )
    yield say(text, cited, main=True)


def _contacts(steps: Steps, voice: Voice) -> Iterator[Sentence]:
    """A meeting is all that one of the invader's columns runs into on the day that it is halted."""
    meetings: dict[tuple[Key, int], list[tuple[StoryStep[State], Force]]] = {}
    latecomers: list[tuple[StoryStep[State], Force]] = []
    for step, contact in facts_in(steps, facts.ContactMade):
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
