"""Who could see whom at night. A side's story has only its own sightings to go on."""

from collections.abc import Iterator

from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.sea_fight.record import Phase, hexes, in_turn
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import Voice, named, number, ordinal
from decklog.domain.systems.ca.facts import Sighted
from decklog.domain.systems.ca.scenario import SIDES, enemy_of
from decklog.domain.systems.ca.state import State
from decklog.domain.systems.ca.story.attacks import Blow
from decklog.domain.systems.ca.story.wording import navy


def contacts(phase: Phase[State]) -> Iterator[Sentence]:
    """The first time in a phase that each side finds the enemy, and whether it ends without him."""
    told = []
    for side in SIDES:
        changes = [
            step
            for step, sighted in facts_in(phase.steps, Sighted)
            if sighted.side == side
            and step.after.fleet(side)
            and bool(step.before.in_sight(side)) != bool(step.after.in_sight(side))
        ]
        if gained := next((step for step in changes if step.after.in_sight(side)), None):
            told.append(_found(gained, side, lost=None if gained is changes[0] else changes[0]))
        if changes and not changes[-1].after.in_sight(side):
            state = changes[-1].after
            text = f"{navy(side, state).name} lost all contact {in_turn(state.turn.number)}"
            told.append(say(text, changes[-1]))
    yield from sorted(told, key=lambda sentence: sentence.n)


def _found(step: StoryStep[State], side: str, lost: StoryStep[State] | None) -> Sentence:
    state, seen = step.after, step.after.in_sight(side)
    ours, theirs = navy(side, state), navy(enemy_of(side), state)
    lookouts = [state.berths[ship.name].at for ship in state.fleet(side)]
    nearest = min(at.range_to(berth.at) for at in lookouts for berth in seen.values())
    how = "radar picked up" if nearest > state.scenario.eyes else "lookouts made out"
    what = f"{number(len(seen))} {theirs.adjective} ships" if len(seen) > 2 else " and ".join(seen)
    again = " again" * any(name in step.before.last_seen for name in seen)
    at = f"{', the nearest' * (len(seen) > 1)} at {hexes(nearest)}"
    turn, sighting = max(state.turn.number, 1), f"{how} {what}{again}{at}"
    text = f"{in_turn(turn)} {ours.adjective} {sighting}"
    if lost:
        then = lost.after.turn.number
        when = "before it was out" if then == turn else f"in the {ordinal(turn)}"
        text = f"{ours.name} lost touch {in_turn(then)}, but {when} their {sighting}"
    return say(text, lost, step, main=not again)


def unseen_fire(phase: Phase[State], voice: Voice) -> Iterator[Sentence]:
    """Each ship is remarked on only in the first phase that she fires from the dark."""
    known = {name for turn in phase.earlier for blow in turn.attacks for name in _unseen(blow)}
    for side in SIDES:
        blows = [b for b in phase.attacks if b.step.before[b.target].side == side and _unseen(b)]
        ships = list(dict.fromkeys(n for blow in blows for n in _unseen(blow) if n not in known))
        if ships:
            who, victims = named(ships, "ships"), navy(side, blows[0].step.before).name
            text = voice.vary(
                "unseen",
                f"{who} fired out of the darkness, unseen by {victims}",
                f"{victims} were also under fire from {who}, which they could not see",
            )
            yield say(text, (blow.step for blow in blows))


def _unseen(blow: Blow) -> list[str]:
    """Only a viewpoint that has the target's own chart can tell what her side saw."""
    state = blow.step.before
    if blow.target not in state.berths:
        return []
    return [name for name in blow.by if name not in state.chart(state[blow.target].side)]
