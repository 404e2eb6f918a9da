"""The search for the attackers, how each came to light, and the hunt for those that dived."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from decklog.domain.story.parts import Sentence
from decklog.domain.story.steps import facts_in, throws_in
from decklog.domain.story.voice import a_or_some, an, number, ordinal, some, times
from decklog.domain.systems.approaches.display.story.narrator import (
    Beat,
    Moment,
    Narrator,
    Pattern,
    Steps,
    kind_of,
    patterns_in,
    ships,
    whereabouts,
)
from decklog.domain.systems.approaches.model import DEEP
from decklog.domain.systems.approaches.rules.seeing import Revealed
from decklog.domain.systems.approaches.rules.submarines import (
    CONTACT,
    SONAR,
    DecoyFound,
    DepthChanged,
)
from decklog.domain.systems.approaches.rules.submarines import Pattern as Result

Changes = Sequence[tuple[Moment, DepthChanged]]


def beats(steps: Steps, narrator: Narrator) -> Iterator[Beat]:
    for step, fact in facts_in(steps, Revealed):
        yield Beat(step, partial(_revealed, step, fact, narrator))
    patterns, changes = patterns_in(steps), facts_in(steps, DepthChanged)
    for boat in dict.fromkeys([*(p.boat for p in patterns), *(f.vessel.name for _, f in changes)]):
        hers = [(step, fact) for step, fact in changes if fact.vessel.name == boat]
        yield from _hunt([p for p in patterns if p.boat == boat], hers, narrator)


def false_echoes(steps: Steps, narrator: Narrator) -> Iterator[Sentence]:
    found = facts_in(steps, DecoyFound)
    if not found:
        return
    count, searchers = len(found), Counter(fact.by for _, fact in found)
    who = ships(searchers) if len(searchers) < 3 else "the escorts"
    if any(step.n < found[0][0].n for step, _ in facts_in(narrator.steps, DecoyFound)):
        contacts = "another contact" if count == 1 else f"{number(count)} more contacts"
        text = narrator.vary(
            "more echoes",
            f"meanwhile {who} had run down {contacts}, and found nothing there",
            f"elsewhere {contacts} proved false",
            f"the search went on, and brought {who} {a_or_some(count, 'false echo')}",
            f"ASDIC disposed of {contacts}",
        )
    else:
        verdict = {1: "it", 2: "both"}.get(count, "every one")
        text = f"{who} tried {a_or_some(count, 'contact')} with ASDIC, and {verdict} proved false"
        if count > 2:
            text = f"{who} ran down {some(count, 'contact')} with ASDIC, all of them false echoes"
    yield narrator.say(text, found)


def escapes(steps: Steps, narrator: Narrator) -> Iterator[Sentence]:
    """Searches that failed where there was a boat. Only one who knew where she lay can tell it."""
    failed = [step for step in throws_in(steps, SONAR.id) if step.throw.result != CONTACT]
    missed = [
        (hidden.vessel, step)
        for step in failed
        for hidden in step.before.hidden
        if step.throw.purpose.endswith(f" searching card {hidden.card}")
    ]
    for boat in dict.fromkeys(name for name, _ in missed):
        sweeps = [step for name, step in missed if name == boat]
        who = ships(step.throw.purpose.partition(" searching ")[0] for step in sweeps)
        often = f" {times(len(sweeps))}" if sweeps[1:] else ""
        text = narrator.vary(
            "escape",
            f"{who} had{often} searched the very water where {boat} lay hidden, and got no echo",
            f"while {boat} was still in hiding, {who} had{often} swept over her and heard nothing",
        )
        yield narrator.say(text, sweeps)


def _revealed(step: Moment, fact: Revealed, narrator: Narrator) -> Sentence:
    boat, by = fact.vessel, fact.by
    where = whereabouts(boat.at, step.before)
    sonar = throws_in(step.throws, SONAR.id)
    if sonar and by:
        depth = " at periscope depth" if boat.markers else ""
        text = narrator.vary(
            "found",
            f"{by} got a true echo: it was {boat.name}{depth}, {where}",
            f"the ASDIC of {by} found {boat.name}{depth}, {where}",
        )
    elif by:
        awash = " on the surface" if step.after.class_of(boat).submarine else ""
        text = narrator.vary(
            "sighted",
            f"{by} sighted {boat.name}{awash}, {where}",
            f"{boat.name} was seen from {by}{awash}, {where}",
        )
    elif boat.markers:
        text = narrator.vary(
            "periscope",
            f"{boat.name} showed her periscope {where}",
            f"{boat.name} gave herself away, at periscope depth {where}",
            f"{boat.name}, undetected until then, came out of hiding {where}",
        )
    else:
        text = f"{boat.name} {narrator.vary('appeared', 'broke cover', 'appeared')} {where}"
    then = {boat.name: f"the {kind_of(boat)}" if by else "she"}
    return narrator.say(narrator.when(step, main=True) + text, sonar, step, main=True, then=then)


def _hunt(patterns: Sequence[Pattern], changes: Changes, narrator: Narrator) -> Iterator[Beat]:
    """A sentence for each pattern that told, with all that led up to it, and one for the rest."""
    since = 0
    for pattern in (p for p in patterns if p.told):
        span = range(since + 1, pattern.step.n)
        lead = [p for p in patterns if p.step.n in span], [c for c in changes if c[0].n in span]
        yield Beat(pattern.step, partial(_caught, pattern, *lead, narrator))
        since = pattern.step.n
    failed = [p for p in patterns if p.step.n > since and not p.step.before[p.boat].broken]
    rest = [(step, fact) for step, fact in changes if step.n > since]
    if first := _dive(rest) or next((pattern.step for pattern in failed), None):
        yield Beat(first, partial(_eluded, failed, rest, narrator))
    for step, fact in changes:
        if not fact.by and not fact.vessel.markers:
            yield Beat(step, partial(_surfaced, step, fact, narrator))


def _dive(changes: Changes) -> Moment | None:
    """The last time that she went under, or went deep, of her own accord."""
    dives = [
        step
        for step, fact in changes
        if not fact.by and step.before[fact.vessel.name].markers < fact.vessel.markers <= DEEP
    ]
    return dives[-1] if dives else None


def _dived(dive: Moment, boat: str) -> str:
    if dive.after[boat].gone:
        return "dived, and took no further part"
    return "went deep" if dive.after[boat].markers == DEEP else "dived"


def _caught(
    pattern: Pattern, failed: Sequence[Pattern], changes: Changes, narrator: Narrator
) -> Sentence:
    step, by, boat = pattern.step, pattern.by, pattern.boat
    held = (fact.by for step, fact in changes if throws_in(step.throws, SONAR.id) and fact.by)
    dive, holders = _dive(changes), ships(held)
    charges = f"depth charges from {by}"
    if earlier := sum(p.boat == boat and p.step.n < step.n for p in patterns_in(narrator.steps)):
        charges = f"{an(ordinal(earlier + 1))} pattern of depth charges, from {by},"
    her = "her" if dive or holders else boat
    did = {
        Result.SUNK: f"destroyed {her}",
        Result.SURFACES: narrator.vary("up", f"blew {her} to the surface", f"forced {her} up"),
        Result.DEMORALISED: f"so shook {her} that her crew broke, and she stayed deep",
    }[Result(step.throw.result)]
    text = f"{narrator.when(step, main=True)}{charges} {did}"
    if dive and holders:
        text = f"{boat} {_dived(dive, boat)}, but {holders} held her on ASDIC, and {text}"
    elif dive:
        text = f"{boat} {_dived(dive, boat)}, but {text}"
    elif holders:
        text = f"{holders} held {boat} on ASDIC, and {text}"
    outcome = (each for each in narrator.steps if each.throws and each.throws[-1] is step)
    blows = [blow for blow in narrator.blows if blow.cause is step]
    return narrator.say(text, failed, changes, step, outcome, main=True, blows=blows)


def _eluded(failed: Sequence[Pattern], changes: Changes, narrator: Narrator) -> Sentence:
    boat, dive = failed[0].boat if failed else changes[0][1].vessel.name, _dive(changes)
    gone = dive is not None and dive.after[boat].gone
    she = narrator.she(boat, main=gone)
    if dive and not failed:
        when = narrator.when(dive, main=gone) or "then "
        return narrator.say(f"{when}{she} {_dived(dive, boat)}", dive, main=gone)
    who = ships(pattern.by for pattern in failed)
    charges = f"{a_or_some(len(failed), 'pattern')} of depth charges"
    if dive:
        text = f"{she} {_dived(dive, boat)}, " + narrator.vary(
            "eluded",
            f"and came through {charges} from {who}",
            f"and {who} dropped {charges} on her without result",
            f"and {charges} from {who} did her no harm",
        )
    else:
        text = narrator.vary(
            "hunted",
            f"{who} kept up the hunt for {boat}, but got nothing for {charges}",
            f"{she} rode out {charges} from {who}",
        )
    return narrator.say(text, dive, failed, main=gone)


def _surfaced(step: Moment, fact: DepthChanged, narrator: Narrator) -> Sentence:
    when, she = narrator.when(step, main=False), narrator.she(fact.vessel.name, main=False)
    return narrator.say(f"{when}{she} came to the surface", step, then={fact.vessel.name: "she"})
