"""Torpedoes, followed from the tube to the ship that they struck; gun actions; and collisions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from decklog.domain.boards.square_grid import distance
from decklog.domain.story.parts import Sentence
from decklog.domain.story.steps import each_once, facts_in, grouped
from decklog.domain.story.voice import a_or_some, agreeing, an, clauses, number, ordinal
from decklog.domain.systems.approaches.display.story.narrator import (
    Beat,
    Blow,
    Encounter,
    Means,
    Moment,
    Narrator,
    Steps,
    blows_in,
    by_victim,
    launched_in,
    ships,
    turn_of,
    verb,
    yards,
)
from decklog.domain.systems.approaches.rules.damage import Rammed
from decklog.domain.systems.approaches.rules.gunnery import Fired
from decklog.domain.systems.approaches.rules.torpedoes import Launched
from decklog.domain.words import listed

Shots = Sequence[tuple[Moment, Fired]]
Launches = Sequence[tuple[Moment, Launched]]


def torpedo_beats(steps: Steps, narrator: Narrator) -> Iterator[Beat]:
    """All that a vessel fires in a turn is one salvo. Those that came to nothing are merged."""
    salvoes = grouped(facts_in(steps, Launched), _salvo_of)
    struck = (m for m in narrator.encounters if m.hit and steps[0].n <= m.step.n <= steps[-1].n)
    strikes = grouped(struck, lambda met: (met.torpedo.firer, met.fired))
    wasted: defaultdict[str, list[tuple[Moment, Launched]]] = defaultdict(list)
    for (firer, turn), salvo in salvoes.items():
        first, hits = salvo[0][0], [met for met in _fate(salvo, narrator) if met.hit]
        if hits and _follow_directly(first, hits, narrator):
            del strikes[firer, turn]
            yield Beat(first, partial(_scored, salvo, hits, narrator))
        elif hits or _still_run(firer, turn, narrator.steps[-1]):
            yield Beat(first, partial(_fired, salvo, narrator))
        else:
            wasted[firer] += salvo
    yield from (Beat(each[0][0], partial(_missed, each, narrator)) for each in wasted.values())
    for hits in strikes.values():
        for now in grouped(hits, lambda met: turn_of(met.step)).values():
            yield Beat(now[-1].step, partial(_arrived, now, narrator))


def _salvo_of(launch: tuple[Moment, Launched]) -> tuple[str, int]:
    step, fact = launch
    return fact.vessel.name, turn_of(step)


def _fate(salvo: Launches, narrator: Narrator) -> list[Encounter]:
    launches = set(map(_salvo_of, salvo))
    return [met for met in narrator.encounters if (met.torpedo.firer, met.fired) in launches]


def _follow_directly(launch: Moment, hits: Sequence[Encounter], narrator: Narrator) -> bool:
    """Whether they struck in the same turn, with nothing else befalling those ships between."""
    names, own = {met.ship.name for met in hits}, _blows(hits, narrator)
    between = (b for b in narrator.blows if launch.n < b.step.n < hits[-1].step.n)
    undisturbed = all(blow in own or blow.ship.name not in names for blow in between)
    return undisturbed and turn_of(hits[-1].step) == turn_of(launch)


def _still_run(firer: str, turn: int, last: Moment) -> bool:
    state = last.after
    hers = (torpedo for torpedo in state.torpedoes if torpedo.firer == firer)
    return not state.outcome and any(launched_in(each, state) <= turn for each in hers)


def _blows(hits: Sequence[Encounter], narrator: Narrator) -> list[Blow]:
    throws = {met.step.n for met in hits}
    return [blow for blow in narrator.blows if blow.cause.n in throws]


def _count(salvo: Launches) -> int:
    return sum(len(fact.torpedoes) for _, fact in salvo)


def _spent(salvo: Launches) -> str:
    """`two torpedoes`, `two more torpedoes`, `her last torpedo`."""
    (step, first), count = salvo[0], _count(salvo)
    if step.before[first.vessel.name].tubes == step.before.class_of(first.vessel).tubes:
        return a_or_some(count, "torpedo")
    if not salvo[-1][1].vessel.tubes:
        return "her last torpedo" if count == 1 else f"her last {number(count)} torpedoes"
    return "another torpedo" if count == 1 else f"{number(count)} more torpedoes"


def _fired(salvo: Launches, narrator: Narrator) -> Sentence:
    step, name = salvo[0][0], salvo[0][1].vessel.name
    when, she = narrator.when(step, main=False), narrator.she(name, main=False)
    text = f"{when}{she} {narrator.vary('fired', 'fired', 'loosed')} {_spent(salvo)}"
    return narrator.say(text, salvo, then={name: "she"})


def _missed(salvo: Launches, narrator: Narrator) -> Sentence:
    (step, fact), near = salvo[0], _fate(salvo, narrator)
    she, spent = narrator.she(fact.vessel.name, main=False), _spent(salvo)
    if passed := ships(met.ship.name for met in near if met.ship.afloat):
        ways = [f"{she} fired {spent}, but missed {passed}", f"{she} missed {passed} with {spent}"]
    else:
        ways = [f"{she} fired {spent} and hit nothing", f"{she} spent {spent} on empty water"]
    at_once = turn_of(step) == turn_of(salvo[-1][0])
    text = (narrator.when(step, main=False) if at_once else "") + narrator.vary("missed", *ways)
    return narrator.say(text, salvo, near)


def _scored(salvo: Launches, hits: Sequence[Encounter], narrator: Narrator) -> Sentence:
    (step, fact), blows = salvo[0], _blows(hits, narrator)
    main, spent = bool(blows), _spent(salvo)
    when, she = narrator.when(step, main=main), narrator.she(fact.vessel.name, main=main)
    if not blows:
        text = f"{she} fired {spent} and struck {_unharmed(hits)}"
    elif len({met.ship.name for met in hits}) > 1:
        toll = _toll(blows, narrator)
        text = narrator.vary(
            "spread", f"{she} fired {spent}, and with them {toll}", f"with {spent} {she} {toll}"
        )
    else:
        whom, did, rest = narrator.victim(blows[0]), verb(blows), narrator.aftermath(blows)
        every = len(hits) == _count(salvo)
        share = {1: "it", 2: "both"}.get(len(hits), "all") if every else number(len(hits))
        apart = yards(distance(hits[0].torpedo.origin, hits[0].ship.at))
        text = narrator.vary(
            "scored",
            f"{she} fired {spent}; {share} struck {whom} and {did} her{rest}",
            f"{she} {did} {whom} with {'' if every else f'{share} of '}{spent}, at {apart}{rest}",
            f"{she} loosed {spent} at a range of {apart}, and {share} {did} {whom}{rest}"
            if len(hits) == 1
            else f"{she} loosed {spent} at {apart}; {share} found {whom} and {did} her{rest}",
        )
    then = narrator.again(fact.vessel)
    return narrator.say(when + text, salvo, hits, main=main, blows=blows, then=then)


def _arrived(hits: Sequence[Encounter], narrator: Narrator) -> Sentence:
    """Tells of torpedoes that struck some while after their launch."""
    met, blows = hits[0], _blows(hits, narrator)
    firer, torpedoes = met.torpedo.firer, a_or_some(len(hits), "torpedo")
    launch = [e for e in facts_in(narrator.steps, Launched) if _salvo_of(e) == (firer, met.fired)]
    which = f"{torpedoes} from {firer}"
    if not met.step.before[firer].afloat:
        which = f"{torpedoes} that had outlived {firer}"
    elif turn_of(met.step) > met.fired and len({each.ship.name for each in hits}) == 1:
        which += f", after a run of {yards(distance(met.torpedo.origin, met.ship.at))},"
    if len(by_victim(blows)) == 1:
        did = f"found {narrator.victim(blows[0])} and {verb(blows)} her{narrator.aftermath(blows)}"
    else:
        did = _toll(blows, narrator) or f"struck {_unharmed(hits)}"
    text = f"{narrator.when(met.step, main=bool(blows)) or 'then '}{which} {did}"
    return narrator.say(text, launch, hits, main=bool(blows), blows=blows)


def _toll(blows: Sequence[Blow], narrator: Narrator) -> str:
    """`sank Maidan and Cetus, and crippled Puck`."""
    victims: defaultdict[str, list[str]] = defaultdict(list)
    for hers in by_victim(blows):
        victims[verb(hers)].append(narrator.victim(hers[0]))
    return clauses(f"{did} {listed(names)}" for did, names in victims.items())


def _unharmed(hits: Sequence[Encounter]) -> str:
    names = ships(met.ship.name for met in hits)
    if any(met.ship.afloat for met in hits):
        return f"{names}, to no effect"
    return f"only the sinking {names}"


def gun_beats(steps: Steps, narrator: Narrator) -> Iterator[Beat]:
    """The fire on one vessel is one sentence, however many joined in. So is each collision."""
    blows, shots = blows_in(steps), facts_in(steps, Fired)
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
    firers = each_once(fact.firer for _, fact in shots)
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
    return narrator.say(before + text, shots, main=True, blows=blows)


def _shares(blows: Sequence[Blow], when: str) -> list[str]:
    """Who did what to her, with `when` before the last of it."""
    telling = [blow for blow in blows if blow.ship.harm is not blow.was.harm] or blows[-1:]
    *earlier, last = (list(run) for _, run in groupby(telling, lambda blow: blow.by))
    told = [f"{run[0].by} {verb(run)} her" for run in earlier]
    hits = sum(blow.by == last[0].by for blow in blows)
    took_many = hits > 2 and last[-1] is blows[-1]
    often = f" with {an(ordinal(hits))} damaging hit" if took_many else ""
    return [*told, f"{when}{last[0].by} {verb(last)} her{often}"]


def _in_vain(shots: Shots, narrator: Narrator) -> Sentence:
    side = shots[0][0].before[shots[0][1].firer].side
    ours = [fact for step, fact in shots if step.before[fact.firer].side == side]
    firers = each_once(fact.firer for fact in ours)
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
    return narrator.say(text, shots)


def _rammed(step: Moment, fact: Rammed, blows: Sequence[Blow], narrator: Narrator) -> Sentence:
    rammer, rammed = step.before[fact.rammer], step.before[fact.rammed]
    how = "rammed" if rammer.side != rammed.side else "collided with"
    text = f"{narrator.when(step, main=True)}{rammer.name} {how} {rammed.name}"
    if rammed.markers:
        text += " at periscope depth"
    for blow in reversed(blows):
        if blow.ship.name == rammed.name:
            text += f" and {verb([blow])} her"
        elif blow.fatal:
            text += ", but did not survive the shock"
        else:
            text += f", but was {verb([blow])} herself"
    return narrator.say(text, step, main=True, blows=blows)
