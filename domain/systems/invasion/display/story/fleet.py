"""The crossing as a story: who sailed, what the sea let through, and who came ashore."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from decklog.domain.chance.odds import Odds, exact_odds
from decklog.domain.chance.table import bare_table
from decklog.domain.story.parts import Sentence, ToldOdds, say
from decklog.domain.story.steps import StoryStep, each_once, entries_of, facts_in
from decklog.domain.story.voice import (
    Voice,
    a_or_some,
    agreeing,
    all_of,
    men,
    named,
    number,
    ordinal,
    some,
)
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.display.story.wording import Steps, horse_and_foot, host
from decklog.domain.systems.invasion.model import Phase, State
from decklog.domain.systems.invasion.rules.fleet import (
    BeachNamed,
    Embarked,
    FleetArrived,
    Landed,
    ReinforcementsSought,
    ships_arriving,
)

_MOST_ARRIVALS = 36


def crossing(steps: Steps, earlier: Steps, voice: Voice) -> Iterator[Sentence]:
    yield from _embarkation(steps)
    for step, sought in facts_in(steps, ReinforcementsSought):
        yield _reinforcements(step, earlier, voice, coming=sought.coming)
    beaches = [step for step, _ in facts_in(steps, BeachNamed)]
    arrivals = facts_in(steps, FleetArrived)
    if beaches and not arrivals:
        yield say(f"the fleet steered for {beaches[-1].after.now.beach}", beaches, main=True)
    for step, arrived in arrivals:
        text = _passage(arrived, step.after.now.beach, voice)
        yield say(text, beaches, step.throws, step, main=True, odds=_luck_at_sea(step, arrived))
    for step, landed in facts_in(steps, Landed):
        yield _ashore(step, landed, voice)


def _embarkation(steps: Steps) -> Iterator[Sentence]:
    if not (embarked := facts_in(steps, Embarked)):
        return
    last, towns = embarked[-1][0].after, each_once(fact.garrison.name for _, fact in embarked)
    troops, fleet = t.total(fact.troops for _, fact in embarked), embarked[-1][1].fleet
    verb = "drew on" if any(force.name in towns for force in last.at_home()) else "emptied"
    garrisons = f"the {agreeing(towns, 'garrison', 'garrisons')} of {named(towns, 'towns')}"
    if last.now.stage is Phase.DEPARTURE:
        text = f"the invader {verb} {garrisons}, and put {horse_and_foot(troops)} aboard "
        yield say(text + a_or_some(fleet, "ship"), embarked, main=True)
    else:
        text = f"at home the invader {verb} {garrisons}, to send another {men(t.men(troops))}"
        yield say(f"{text} to sea", embarked, main=True)


def _reinforcements(
    step: StoryStep[State], earlier: Steps, voice: Voice, *, coming: bool
) -> Sentence:
    waits: list[StoryStep[State]] = []
    for before, sought in facts_in(earlier, ReinforcementsSought):
        waits = [] if sought.coming else [*waits, before]
    afloat = t.men(step.before.now.at_sea)
    who = f"the {men(afloat) if afloat > 1 else 'man'} still at sea"
    if coming:
        ways = f"now {who} made for the coast", f"the turn of {who} had now come"
        text = voice.vary("coming", *ways)
        text = f"at the {ordinal(len(waits) + 1)} asking, {who} came on" if waits else text
        return say(text, waits, step.throws, step)
    if not waits:
        ways = (f"the invader looked in vain for {who}", f"nothing was seen of {who}")
        return say(voice.vary("not coming", *ways), step.throws, step)
    throws = [throw for each in (*waits, step) for throw in each.throws]
    odds = ToldOdds.of("so long a wait for reinforcements", throws)
    text = f"for the {ordinal(len(waits) + 1)} time running, no reinforcements came"
    return say(text, waits, step.throws, step, odds=odds)


def _passage(arrived: FleetArrived, beach: str, voice: Voice) -> str:
    ships, fleet = arrived.ships, arrived.fleet
    if fleet == 1:
        return f"the one ship came safely to {beach}"
    if ships == fleet:
        every = f"{all_of(fleet)} ships"
        return voice.vary(
            "whole fleet",
            f"{every} made the crossing to {beach}",
            f"the fleet steered for {beach}, and {every} came in",
        )
    only = "only " if 2 * ships < fleet else ""
    return voice.vary(
        "part of the fleet",
        f"the fleet steered for {beach}, where {only}{number(ships)} of its {some(fleet, 'ship')} "
        "arrived",
        f"of {some(fleet, 'ship')} bound for {beach}, {only}{number(ships)} came in",
    )


def _luck_at_sea(step: StoryStep[State], arrived: FleetArrived) -> ToldOdds | None:
    """The two throws are one piece of luck, so neither's own chance will do."""
    if not step.throws:
        return None
    chances, throws = _chances_of_ships(), entries_of(step.throws)
    as_many = sum((p for ships, p in chances.items() if ships >= arrived.ships), Fraction(0))
    as_few = 1 - as_many + chances[arrived.ships]
    if arrived.ships < arrived.fleet and as_few < as_many:
        return ToldOdds("so poor a crossing", as_few, throws)
    return ToldOdds("so good a crossing", as_many, throws)


@cache
def _chances_of_ships() -> Odds[int]:
    """The chance of each number of ships arriving, from a fleet too large to limit it."""
    return exact_odds(lambda source: ships_arriving(_MOST_ARRIVALS, bare_table(source)))


def _ashore(step: StoryStep[State], landed: Landed, voice: Voice) -> Sentence:
    column, state = landed.column, step.after
    if not column.troops:
        return say(f"not a man was put ashore at {state.now.beach}", step, main=True)
    who, strength = host(column, state), horse_and_foot(column.troops)
    text = voice.vary(
        "ashore",
        f"{who} came ashore with {strength}",
        f"the invader landed {strength}, to form {who}",
        f"{who} landed there, {men(t.men(column.troops))} strong",
    )
    if state.enemies_near(column):
        text = f"{who} made for the beach with {strength}"
    if left := t.men(state.now.at_sea):
        ways = f", leaving {men(left)} at sea", f"; {men(left)} had yet to cross"
        text += voice.vary("left", *ways)
    return say(text, step, main=True)
