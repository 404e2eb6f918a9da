"""Divides a battle into chapters and paragraphs, each of whole turns, and gives them titles.

Whether a turn opens either depends only on the turns before it and on something having happened
in it, so more play can add a division but never move one.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from decklog.domain.story.parts import Chapter, Passage, Sentence, say
from decklog.domain.story.steps import cut_at, facts_in, grouped
from decklog.domain.story.voice import agreeing, clauses, merchantmen, number, ordinal, some, were
from decklog.domain.systems.approaches.display.story import attacks, hunts
from decklog.domain.systems.approaches.display.story.narrator import (
    INSIDE,
    SIDE_NAMES,
    YARDS_A_SQUARE,
    Beat,
    Means,
    Moment,
    Narrator,
    Steps,
    blows_in,
    by_kind,
    by_name,
    crossings_in,
    is_stopped,
    kind_of,
    patterns_in,
    ships,
    station,
    turn_of,
    whereabouts,
    yards,
)
from decklog.domain.systems.approaches.model import Vessel
from decklog.domain.systems.approaches.rules import victory
from decklog.domain.systems.approaches.rules.sea_cards import Assigned, CardsLaid
from decklog.domain.systems.approaches.rules.seeing import Revealed
from decklog.domain.systems.approaches.rules.setting_up import PositionTaken
from decklog.domain.systems.approaches.rules.submarines import DecoyFound
from decklog.domain.systems.approaches.rules.torpedoes import Launched
from decklog.domain.systems.approaches.rules.turns import TurnBegun
from decklog.domain.systems.approaches.rules.victory import Ended
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS
from decklog.domain.words import capitalised, listed

_MOST_PLACED = 5
_MOST_CHAPTERS = 5
_NEWS_IN_A_PARAGRAPH = 4
_PARAGRAPHS_IN_A_CHAPTER = 3

Paragraphs = list[list[Moment]]
"""The steps of each paragraph of a chapter."""


def chapters_of(steps: Steps) -> Iterator[Chapter]:
    narrator, titles = Narrator(steps), list[str]()
    battle = steps[0].after.scenario.title
    for phase in _phases(steps):
        whole = list(chain(*phase))
        titles.append(next(title for title in _titles(whole, narrator) if title not in titles))
        passages = tuple(_passages(phase, narrator))
        title = capitalised(titles[-1])
        yield Chapter(title, whole[0].n, passages, battle=battle, pictured=whole[-1].n)


def _phases(steps: Steps) -> list[Paragraphs]:
    first, *turns = cut_at(steps, TurnBegun, Ended)
    phases = [[first]]
    for turn in turns:
        if _opens_a_chapter(turn, phases):
            phases.append([turn])
        elif _opens_a_paragraph(turn, phases[-1][-1]):
            phases[-1].append(turn)
        else:
            phases[-1][-1] += turn
    return phases


def _opens_a_chapter(turn: Steps, phases: Sequence[Paragraphs]) -> bool:
    """A chapter opens at first blood, a fresh attacker, a long fight, or the first ship across."""
    current = list(chain(*phases[-1]))
    if len(phases) == 1:
        return bool(_news(turn) or facts_in(turn, Ended))
    if crossings_in(turn) and not crossings_in(list(chain(*chain(*phases)))):
        return len(phases) < _MOST_CHAPTERS
    fresh = facts_in(turn, Revealed) and turn_of(turn[0]) - turn_of(current[0]) > 1
    long = len(phases[-1]) >= _PARAGRAPHS_IN_A_CHAPTER and _opens_a_paragraph(turn, phases[-1][-1])
    return bool(fresh or (long and _news(turn))) and len(phases) < _MOST_CHAPTERS - 1


def _opens_a_paragraph(turn: Steps, last: Steps) -> bool:
    if isinstance(turn[0].event, Ended) or _is_first_turn(turn[0]):
        return True
    return bool(_news(turn)) and _news(last) >= _NEWS_IN_A_PARAGRAPH


def _is_first_turn(step: Moment) -> bool:
    return isinstance(step.event, TurnBegun) and step.event.number == 1


def _news(steps: Steps) -> int:
    """About how many sentences these steps will need. It is 0 only if there is nothing to tell."""
    shown = [fact.vessel.name for _, fact in facts_in(steps, Revealed)]
    salvo = {(fact.vessel.name, turn_of(step)) for step, fact in facts_in(steps, Launched)}
    struck = {(b.ship.name, b.means) for b in blows_in(steps) if b.means is not Means.TORPEDO}
    torpedoed = {b.by for b in blows_in(steps) if b.means is Means.TORPEDO}
    hunted = {p.boat for p in patterns_in(steps) if p.told}
    events = (shown, salvo or torpedoed, struck, hunted, crossings_in(steps)[:1])
    return sum(map(len, events))


def _passages(phase: Paragraphs, narrator: Narrator) -> Iterator[Passage]:
    """The routine of the search is summed up once in a chapter, after the last of its fighting."""
    fighting = [steps for steps in phase if not isinstance(steps[0].event, Ended)]
    for steps in phase:
        told = list(_sentences(steps, narrator))
        if fighting and steps is fighting[-1]:
            whole = list(chain(*fighting))
            told += (*hunts.false_echoes(whole, narrator), *hunts.escapes(whole, narrator))
        yield Passage(steps[0].n, tuple(told))


def _sentences(steps: Steps, narrator: Narrator) -> Iterator[Sentence]:
    narrator.new_paragraph()
    if steps[0] is narrator.steps[0]:
        yield from _dispositions(cut_at(steps, TurnBegun, Revealed)[0])
    elif _is_first_turn(steps[0]):
        yield from _visibility(steps[:1] if _news(steps) else steps)
    threads = (hunts.beats, attacks.torpedo_beats, attacks.gun_beats, _crossings)
    beats = (beat for thread in threads for beat in thread(steps, narrator))
    yield from (beat.tell() for beat in sorted(beats, key=lambda beat: beat.step.n))
    if isinstance(steps[0].event, Ended):
        yield from _ending(steps[0])


def _titles(steps: Steps, narrator: Narrator) -> Iterator[str]:
    """Titles that would suit a chapter, the most telling first."""
    state, blows = steps[-1].after, blows_in(steps)
    shown = facts_in(steps, Revealed)
    sunk = [blow for blow in blows if blow.fatal]
    killed = [blow.ship.name for blow in sunk if blow.ship.side == AXIS]
    prey = [blow for blow in sunk if blow.ship.side == ALLIES]
    if steps[0] is narrator.steps[0] and not _news(steps):
        searched = facts_in(steps, DecoyFound)
        yield "The screen and the search" if searched else "The convoy and its screen"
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
        if any(fact.vessel.name == boat.name for _, fact in facts_in(steps, Launched)):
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


# How the battle stood when it began


def _dispositions(steps: Steps) -> Iterator[Sentence]:
    """Tells the set-up, or else the position that was taken up."""
    set_up = [step for step in steps if isinstance(step.event, PositionTaken)] or steps[:1]
    yield _convoy(set_up[-1])
    if not set_up[-1].after.outcome:
        yield _screen(set_up[-1])
        yield from _attackers(steps, set_up[-1])


def _visibility(steps: Steps) -> Iterator[Sentence]:
    turns = facts_in(steps, TurnBegun)
    ranges = sorted(max(fact.spotting, 1) for _, fact in turns)
    if len(set(ranges)) == 1:
        text = f"at the outset the lookouts could see {yards(ranges[0])}"
    else:
        text = (
            f"over the first {some(len(turns), 'turn')} the lookouts could see between "
            f"{ranges[0] * YARDS_A_SQUARE:,} and {yards(ranges[-1])}"
        )
    yield say(text, turns)


def _convoy(step: Moment) -> Sentence:
    state = step.after
    ships, turn = state.merchants(), state.turn.number
    if turn:
        left = f"{merchantmen(len(ships))} still at sea"
        return say(f"this account opens on the {ordinal(turn)} turn, with {left}", step, main=True)
    columns = Counter(ship.at.y for ship in ships)
    tankers = sum("tanker" in kind_of(ship) for ship in ships)
    text = f"the convoy numbered {merchantmen(len(ships))}"
    if 0 < tankers < len(ships):
        text += f", {number(tankers)} of them {'tankers' if tankers > 1 else 'a tanker'}"
    if 1 < len(columns) <= (len(ships) + 1) // 2:
        text += f", in {some(len(columns), 'column')}"
    return say(text, step, main=True)


def _screen(step: Moment) -> Sentence:
    escorts = step.after.warships(ALLIES)
    if not escorts:
        return say("there was no escort", step, main=True)
    if len(escorts) > _MOST_PLACED:
        return say(f"the screen was made up of {by_kind(escorts)}", step, main=True)
    stations = grouped(escorts, lambda ship: station(ship.at, step.after))
    (lead, first), *others = stations.items()
    text = f"{by_name(first)} {were(first)} stationed {lead}"
    rest = clauses(f"{by_name(ships)} {where}" for where, ships in others)
    return say(f"{text}, with {rest}" if rest else text, step, main=True)


def _attackers(steps: Steps, first: Moment) -> Iterator[Sentence]:
    state, laid = steps[-1].after, [step for step, _ in facts_in(steps, CardsLaid)]
    if shown := first.after.warships(AXIS):
        yield say(f"{by_name(shown)} had already been found", first, main=True)
    if not (unseen := first.after.unseen()):
        return
    cards = (laid[-1] if laid else first).after.cards
    text = f"{by_name(unseen)} lay in wait"
    if len(cards) > len(unseen):
        text += f", somewhere among {some(len(cards), 'possible contact')}"
    yield say(text, first, laid, main=True)
    if state.hidden and len(state.hidden) <= _MOST_PLACED:
        places = [
            (hidden.vessel, whereabouts(state.card(hidden.card).at, state, briefly=True))
            for hidden in state.hidden
        ]
        lying = [f"{name} {'' if i else 'was '}{where}" for i, (name, where) in enumerate(places)]
        yield say(f"unknown to the convoy, {listed(lying)}", first, facts_in(steps, Assigned))


# How it came out


def _crossings(steps: Steps, narrator: Narrator) -> Iterator[Beat]:
    if across := crossings_in(steps):
        yield Beat(across[-1][0], partial(_across, across, narrator))


def _across(across: Sequence[tuple[Moment, Vessel]], narrator: Narrator) -> Sentence:
    first, last = across[0][0], across[-1][0]
    who, when = ships(ship.name for _, ship in across), narrator.when(last, main=True)
    if turn_of(first) < turn_of(last):
        text = f"{who} drew clear of the battle, the last of them {when.strip(', ') or 'just then'}"
    elif any(ship.gone for ship in first.before.vessels if first.before.class_of(ship).cargo):
        text = f"{when}{who} followed the others to safety"
    else:
        text = f"{when}{who} drew clear of the battle"
    return narrator.say(text, (step for step, _ in across), main=True)


def _ending(end: Moment) -> Iterator[Sentence]:
    state = end.after
    stopped = [ship.name for ship in state.merchants() if is_stopped(ship, state)]
    steaming = [ship.name for ship in state.merchants() if ship.name not in stopped]
    left = (
        steaming and f"{ships(steaming)} {were(steaming)} still short of safety",
        stopped and f"{ships(stopped)} lay stopped",
    )
    if stopped or steaming:
        yield say(f"when the action ended, {clauses(left)}", end)
    if unseen := state.unseen():
        text = f"{listed(boat.name for boat in unseen)} {were(unseen)} never found"
        if len(state.hidden) == 1 and state.merchants():
            where = whereabouts(state.card(state.hidden[0].card).at, state)
            text += f", and lay at the last {where}"
        yield say(text, end)
    (across, to_cross), (sunk, to_sink) = victory.tasks(state).values()
    as_two = ", counting a tanker as two," if state.scenario.options.tankers_count_two else ","
    text = (
        f"the escort had to bring {merchantmen(to_cross)} through{as_two} and "
        f"{_made(across, to_cross, 'brought')}; the attackers had to sink {number(to_sink)}, and "
        f"{_made(sunk, to_sink, 'sank')}"
    )
    yield say(text, end, main=True)
    yield verdict(end)


def _made(has: int, needs: int, did: str) -> str:
    if has == needs:
        return "did so"
    return f"{did} {'only ' if has < needs else ''}{number(has)}" if has else f"{did} none"


def verdict(end: Moment) -> Sentence:
    if winner := SIDE_NAMES.get(end.after.outcome or ""):
        return say(f"the battle went to {winner}", end, main=True)
    has, needs = victory.tasks(end.after)[ALLIES]
    who = "both sides had" if has >= needs else "neither side had"
    return say(f"{who} done enough, and the battle was drawn", end, main=True)
