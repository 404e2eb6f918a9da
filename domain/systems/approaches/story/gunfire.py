"""Gun actions and collisions. The fire on one vessel is one sentence, however many joined in."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from decklog.domain.story.parts import Sentence
from decklog.domain.story.steps import facts_in
from decklog.domain.story.voice import agreeing, an, clauses, ordinal
from decklog.domain.systems.approaches.facts import Fired, Rammed
from decklog.domain.systems.approaches.story.narrator import (
    Beat,
    Narrator,
    by_victim,
    verb,
)
from decklog.domain.systems.approaches.story.record import Blow, Means, Moment, Steps, turn_of
from decklog.domain.systems.approaches.story.wording import ships

Shots = Sequence[tuple[Moment, Fired]]


def beats(steps: Steps, narrator: Narrator) -> Iterator[Beat]:
    blows = [blow for blow in narrator.blows if steps[0].n <= blow.step.n <= steps[-1].n]
    shots = facts_in(steps, Fired)
    for hers in by_victim(blows):
        since = 0
        for means, group in groupby(hers, lambda blow: blow.means):
            run = list(group)
            at_her = [(s, f) for s, f in shots if f.target == run[0].ship.name]
            at_her = [(s, f) for s, f in at_her if since < s.n < run[-1].step.n]
            since = run[-1].step.n
            if means is Means.GUNFIRE:
                yield Beat(run[-1].step, partial(_shelled, run, at_her, narrator))
    # Wasted fire is worth a word only from a side that did no better in the same passage.
    scored = {b.step.before[b.by].side for b in blows if b.means is Means.GUNFIRE}
    if idle := [(s, fact) for s, fact in shots if s.before[fact.firer].side not in scored]:
        yield Beat(idle[0][0], partial(_in_vain, idle, narrator))
    for step, fact in facts_in(steps, Rammed):
        harms = [blow for blow in blows if blow.cause is step]
        yield Beat(step, partial(_rammed, step, fact, harms, narrator))


def _shelled(blows: Sequence[Blow], shots: Shots, narrator: Narrator) -> Sentence:
    first, last = blows[0], blows[-1]
    firers = list(dict.fromkeys(fact.firer for _, fact in shots))
    prolonged = turn_of(shots[0][0]) < turn_of(last.step)
    when, whom = narrator.when(last.step, main=True), narrator.victim(first)
    before, within = ("", when) if prolonged else (when, "")
    if firers[1:]:
        who = ships(firers)
        opening = narrator.vary(
            "concentration",
            f"{who} brought {whom} under fire",
            f"{whom} drew the fire of {who}",
            f"the guns of {who} were turned on {whom}",
        )
        shares = _shares(blows, within)
        text = f"{opening}{':' if shares[1:] else ', and'} {clauses(shares)}"
        text += narrator.aftermath([blow for blow in blows if blow.by == last.by][-1:])
    else:
        she, did, rest = narrator.she(last.by, main=True), verb(blows), narrator.aftermath(blows)
        text = narrator.vary(
            "shelled",
            f"{she} engaged {whom} with gunfire and {within}{did} her{rest}",
            f"{within}gunfire from {last.by} {did} {whom}{rest}",
            f"{she} turned her guns on {whom}, and {within}{did} her{rest}",
        )
    return narrator.say(before + text, (step for step, _ in shots), main=True, blows=blows)


def _shares(blows: Sequence[Blow], when: str) -> list[str]:
    """Who did what to her, with `when` before the last of it."""
    telling = [blow for blow in blows if blow.ship.harm is not blow.was.harm] or blows[-1:]
    *earlier, last = (list(run) for _, run in groupby(telling, lambda blow: blow.by))
    told = [f"{run[0].by} {verb(run)} her" for run in earlier]
    hits = sum(blow.by == last[0].by for blow in blows)
    often = f" with {an(ordinal(hits))} damaging hit" * (hits > 2 and last[-1] is blows[-1])
    return [*told, f"{when}{last[0].by} {verb(last)} her{often}"]


def _in_vain(shots: Shots, narrator: Narrator) -> Sentence:
    side = shots[0][0].before[shots[0][1].firer].side
    ours = [fact for step, fact in shots if step.before[fact.firer].side == side]
    firers = list(dict.fromkeys(fact.firer for fact in ours))
    who, whom = ships(firers), ships(fact.target for fact in ours)
    if len(ours) < len(shots):
        text = narrator.vary(
            "exchange",
            f"{who} fired on {whom}, but neither side's guns did any harm",
            f"there was firing on both sides, by {ships(f.firer for _, f in shots)}, to no effect",
        )
    else:
        text = narrator.vary(
            "in vain",
            f"{who} fired on {whom} without effect",
            f"gunfire from {who} did {whom} no harm",
            f"{who} tried {agreeing(firers, 'her', 'their')} guns on {whom}, in vain",
        )
    return narrator.say(text, (step for step, _ in shots))


def _rammed(step: Moment, fact: Rammed, blows: Sequence[Blow], narrator: Narrator) -> Sentence:
    rammer, rammed = step.before[fact.rammer], step.before[fact.rammed]
    how = "rammed" if rammer.side != rammed.side else "collided with"
    text = f"{narrator.when(step, main=True)}{rammer.name} {how} {rammed.name}"
    text += " at periscope depth" * bool(rammed.markers)
    for blow in reversed(blows):
        if blow.ship.name == rammed.name:
            text += f" and {verb([blow])} her"
        elif blow.fatal:
            text += ", but did not survive the shock"
        else:
            text += f", but was {verb([blow])} herself"
    return narrator.say(text, step, main=True, blows=blows)
