"""How a battle stood when it began: the convoy, its screen, and those who lay in wait."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.steps import facts_in
from decklog.domain.story.voice import agreeing, clauses, merchantmen, number, ordinal, some
from decklog.domain.systems.approaches.facts import Assigned, CardsLaid, PositionTaken, TurnBegun
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS
from decklog.domain.systems.approaches.story.record import Moment, Steps
from decklog.domain.systems.approaches.story.wording import (
    YARDS_A_SQUARE,
    Unit,
    by_kind,
    by_name,
    kind_of,
    station,
    whereabouts,
    yards,
)
from decklog.domain.words import listed

_MOST_PLACED = 5


def dispositions(steps: Steps) -> Iterator[Sentence]:
    """From the steps before the first turn, or else from the position that was taken up."""
    set_up = [step for step in steps if isinstance(step.event, PositionTaken)] or steps[:1]
    yield _convoy(set_up[-1])
    if not set_up[-1].after.outcome:
        yield _screen(set_up[-1])
        yield from _attackers(steps, set_up[-1])


def visibility(steps: Steps) -> Iterator[Sentence]:
    turns = facts_in(steps, TurnBegun)
    ranges = sorted(max(fact.spotting, 1) for _, fact in turns)
    if len(set(ranges)) == 1:
        text = f"at the outset the lookouts could see {yards(ranges[0])}"
    else:
        text = (
            f"over the first {some(len(turns), 'turn')} the lookouts could see between "
            f"{ranges[0] * YARDS_A_SQUARE:,} and {yards(ranges[-1])}"
        )
    yield say(text, (step for step, _ in turns))


def _convoy(step: Moment) -> Sentence:
    state = step.after
    ships, turn = state.merchants(), state.turn.number
    if turn:
        left = f"{merchantmen(len(ships))} still at sea"
        return say(f"this account opens on the {ordinal(turn)} turn, with {left}", step, main=True)
    columns = Counter(ship.at.y for ship in ships)
    order = f" in {some(len(columns), 'column')}" * (1 < len(columns) <= (len(ships) + 1) // 2)
    tankers = sum("tanker" in kind_of(ship) for ship in ships)
    among = f", {number(tankers)} of them {'tankers' if tankers > 1 else 'a tanker'}"
    fleet = merchantmen(len(ships)) + among * (0 < tankers < len(ships))
    text = f"the convoy numbered {fleet}{',' * bool(order)}{order}"
    return say(text, step, main=True)


def _screen(step: Moment) -> Sentence:
    escorts = step.after.warships(ALLIES)
    if not escorts:
        return say("there was no escort", step, main=True)
    if len(escorts) > _MOST_PLACED:
        return say(f"the screen was made up of {by_kind(escorts)}", step, main=True)
    stations: defaultdict[str, list[Unit]] = defaultdict(list)
    for ship in escorts:
        stations[station(ship.at, step.after)].append(ship)
    (lead, first), *others = stations.items()
    text = f"{by_name(first)} {agreeing(first, 'was', 'were')} stationed {lead}"
    rest = clauses([f"{by_name(ships)} {where}" for where, ships in others])
    return say(text + f", with {rest}" * bool(rest), step, main=True)


def _attackers(steps: Steps, first: Moment) -> Iterator[Sentence]:
    state, laid = steps[-1].after, [step for step, _ in facts_in(steps, CardsLaid)]
    if shown := first.after.warships(AXIS):
        text = f"{by_name(shown)} had already been found"
        yield say(text, first, main=True)
    if not (unseen := first.after.unseen()):
        return
    cards = (laid[-1] if laid else first).after.cards
    among = f", somewhere among {some(len(cards), 'possible contact')}" * (len(cards) > len(unseen))
    text = f"{by_name(unseen)} lay in wait{among}"
    yield say(text, first, laid, main=True)
    if state.hidden and len(state.hidden) <= _MOST_PLACED:
        places = [
            (hidden.vessel, whereabouts(state.card(hidden.card).at, state, briefly=True))
            for hidden in state.hidden
        ]
        lying = [f"{name} {'was ' * (not i)}{where}" for i, (name, where) in enumerate(places)]
        cited = [step for step, _ in facts_in(steps, Assigned)]
        yield say(f"unknown to the convoy, {listed(lying)}", first, cited)
