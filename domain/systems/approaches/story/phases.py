"""Divides a battle into chapters and paragraphs, each of whole turns, and gives them titles.

Whether a turn opens either depends only on the turns before it and on something having happened
in it, so more play can add a division but never move one.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

from decklog.domain.story.parts import Chapter, Passage, Sentence
from decklog.domain.story.steps import cut, facts_in
from decklog.domain.story.voice import agreeing, some
from decklog.domain.systems.approaches import facts as f
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS
from decklog.domain.systems.approaches.story import gunfire, hunts, opening, reckoning, salvoes
from decklog.domain.systems.approaches.story.narrator import Narrator
from decklog.domain.systems.approaches.story.record import (
    Means,
    Moment,
    Steps,
    blows_in,
    crossings_in,
    patterns_in,
    turn_of,
)
from decklog.domain.systems.approaches.story.wording import INSIDE, station
from decklog.domain.words import capitalised, listed

_MOST_CHAPTERS = 5
_NEWS_IN_A_PARAGRAPH = 4
_PARAGRAPHS_IN_A_CHAPTER = 3

Phase = list[list[Moment]]
"""The steps of each paragraph of a chapter."""


def chapters(steps: Steps) -> Iterator[Chapter]:
    narrator, titles = Narrator(steps), list[str]()
    battle = steps[0].after.scenario.title
    for phase in _phases(steps):
        whole = list(chain(*phase))
        titles.append(next(title for title in _titles(whole, narrator) if title not in titles))
        passages = tuple(_passages(phase, narrator))
        title = capitalised(titles[-1])
        yield Chapter(title, whole[0].n, passages, battle=battle, pictured=whole[-1].n)


def _phases(steps: Steps) -> list[Phase]:
    first, *turns = cut(steps, lambda step: isinstance(step.event, f.TurnBegun | f.Ended))
    phases = [[first]]
    for turn in turns:
        if _opens_a_chapter(turn, phases):
            phases.append([turn])
        elif _opens_a_paragraph(turn, phases[-1][-1]):
            phases[-1].append(turn)
        else:
            phases[-1][-1] += turn
    return phases


def _opens_a_chapter(turn: Steps, phases: Sequence[Phase]) -> bool:
    """The first blood, a fresh attacker, a fight that has run long, or the first ship across."""
    current = list(chain(*phases[-1]))
    if len(phases) == 1:
        return bool(_news(turn) or facts_in(turn, f.Ended))
    if crossings_in(turn) and not crossings_in(list(chain(*chain(*phases)))):
        return len(phases) < _MOST_CHAPTERS
    fresh = facts_in(turn, f.Revealed) and turn_of(turn[0]) - turn_of(current[0]) > 1
    long = len(phases[-1]) >= _PARAGRAPHS_IN_A_CHAPTER and _opens_a_paragraph(turn, phases[-1][-1])
    return bool(fresh or (long and _news(turn))) and len(phases) < _MOST_CHAPTERS - 1


def _opens_a_paragraph(turn: Steps, last: Steps) -> bool:
    if isinstance(turn[0].event, f.Ended) or _is_first_turn(turn[0]):
        return True
    return bool(_news(turn)) and _news(last) >= _NEWS_IN_A_PARAGRAPH


def _is_first_turn(step: Moment) -> bool:
    return isinstance(step.event, f.TurnBegun) and step.event.number == 1


def _news(steps: Steps) -> int:
    """About how many sentences they will need. With any at all, they are sure of one."""
    shown = [fact.vessel.name for _, fact in facts_in(steps, f.Revealed)]
    salvo = {(fact.vessel.name, turn_of(step)) for step, fact in facts_in(steps, f.Launched)}
    struck = {(b.ship.name, b.means) for b in blows_in(steps) if b.means is not Means.TORPEDO}
    torpedoed = {b.by for b in blows_in(steps) if b.means is Means.TORPEDO}
    hunted = {p.boat for p in patterns_in(steps) if p.told}
    events = (shown, salvo or torpedoed, struck, hunted, crossings_in(steps)[:1])
    return sum(map(len, events))


def _passages(phase: Phase, narrator: Narrator) -> Iterator[Passage]:
    """The routine of the search is summed up once in a chapter, after the last of its fighting."""
    fighting = [steps for steps in phase if not isinstance(steps[0].event, f.Ended)]
    for steps in phase:
        told = list(_sentences(steps, narrator))
        if fighting and steps is fighting[-1]:
            whole = list(chain(*fighting))
            told += (*hunts.false_echoes(whole, narrator), *hunts.escapes(whole, narrator))
        yield Passage(steps[0].n, tuple(told))


def _sentences(steps: Steps, narrator: Narrator) -> Iterator[Sentence]:
    narrator.new_paragraph()
    if steps[0] is narrator.steps[0]:
        start = next(cut(steps, lambda step: isinstance(step.event, f.TurnBegun | f.Revealed)))
        yield from opening.dispositions(start)
    elif _is_first_turn(steps[0]):
        yield from opening.visibility(steps[:1] if _news(steps) else steps)
    threads = (hunts, salvoes, gunfire, reckoning)
    beats = (beat for thread in threads for beat in thread.beats(steps, narrator))
    yield from (beat.tell() for beat in sorted(beats, key=lambda beat: beat.step.n))
    if isinstance(steps[0].event, f.Ended):
        yield from reckoning.ending(steps[0])


def _titles(steps: Steps, narrator: Narrator) -> Iterator[str]:
    """The most telling first."""
    state, blows = steps[-1].after, blows_in(steps)
    shown = facts_in(steps, f.Revealed)
    sunk = [blow for blow in blows if blow.fatal]
    killed = [blow.ship.name for blow in sunk if blow.ship.side == AXIS]
    prey = [blow for blow in sunk if blow.ship.side == ALLIES]
    if steps[0] is narrator.steps[0] and not _news(steps):
        yield (
            "The screen and the search"
            if facts_in(steps, f.DecoyFound)
            else "The convoy and its screen"
        )
    if len(shown) == 1:
        step, boat = shown[0][0], shown[0][1].vessel
        if station(boat.at, step.before) == INSIDE:
            yield f"{boat.name} gets inside"
        if killed == [boat.name] and not prey:
            yield f"{boat.name} is run to earth"
        if victims := [blow.ship.name for blow in prey if blow.by == boat.name]:
            whom = _few(victims, "ship")
            if boat.name in killed:
                yield narrator.vary(
                    "price",
                    f"{boat.name} sinks {whom}, and pays for it",
                    f"{whom} for {boat.name}",
                    f"The last attack of {boat.name}",
                )
            yield narrator.vary("prey", f"{boat.name} sinks {whom}", f"{boat.name} claims {whom}")
        if any(fact.vessel.name == boat.name for _, fact in facts_in(steps, f.Launched)):
            yield f"{boat.name} attacks"
        yield f"Contact with {boat.name}"
    elif shown:
        yield f"{_few([fact.vessel.name for _, fact in shown], 'attacker')} close in"
    if killed:
        yield f"The end of {_few(killed, 'attacker')}"
    if across := crossings_in(steps):
        names = [ship.name for _, ship in across]
        yield f"{_few(names, 'ship')} {agreeing(names, 'gets', 'get')} through"
    if prey:
        yield f"The loss of {_few([blow.ship.name for blow in prey], 'ship')}"
    if patterns := patterns_in(steps):
        yield f"The hunt for {patterns[0].boat}"
    if state.outcome:
        yield "The reckoning"
    yield "The fight goes on"
    yield f"From turn {turn_of(steps[0])}"


def _few(names: Sequence[str], noun: str) -> str:
    return listed(names) if len(names) < 3 else some(len(names), noun)
