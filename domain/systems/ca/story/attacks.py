"""Each attack with what it did, and the words for that."""

from collections.abc import Iterator, Sequence

from decklog.domain.story.parts import Odds
from decklog.domain.story.sea_fight.record import TORPEDOES, Attack
from decklog.domain.story.steps import StoryStep, cut, throws_in
from decklog.domain.story.voice import clauses
from decklog.domain.systems.ca import hits, results, victory
from decklog.domain.systems.ca.facts import Attacked, Struck
from decklog.domain.systems.ca.scenario import enemy_of
from decklog.domain.systems.ca.state import Berth, Phase, State
from decklog.domain.systems.ca.story.wording import navy

Steps = Sequence[StoryStep[State]]
Blow = Attack[State]


def berths_known(state: State) -> dict[str, Berth]:
    return state.contacts | state.berths


def attacks_in(steps: Steps) -> Iterator[Blow]:
    for stretch in cut(steps, lambda step: isinstance(step.event, Attacked)):
        step, fact = stretch[0], stretch[0].event
        if isinstance(fact, Attacked):
            state, was = step.before, step.before[fact.target]
            effects = tuple(s for s in stretch if isinstance(s.event, Struck))
            ship = effects[-1].after[was.name] if effects else was
            yield Attack(
                step,
                effects,
                turn=state.turn.number,
                navy=navy(enemy_of(was.side), state),
                by=fact.firers,
                target=was.name,
                weapon="gunfire" if state.turn.phase is Phase.GUNNERY else TORPEDOES,
                range=_range(fact, state),
                hits=sum(results.hits_in(fact.result)) or int(ship.sunk),
                harm=max(victory.cost(ship, state) - victory.cost(was, state), len(effects)),
                sank=ship.sunk,
                odds=_odds_of_sinking(step, fact) if ship.sunk else None,
            )


def _range(fact: Attacked, state: State) -> int:
    """It is given only if all who fired were at one range, and the viewpoint can tell it."""
    known = berths_known(state)
    if not {fact.target, *fact.firers} <= known.keys():
        return 0
    ranges = {known[firer].at.range_to(known[fact.target].at) for firer in fact.firers}
    return ranges.pop() if len(ranges) == 1 else 0


def _odds_of_sinking(step: StoryStep[State], fact: Attacked) -> Odds:
    (throw,), ship = throws_in(step.throws, results.RULE), step.before[fact.target]
    column = step.before.results.columns[fact.odds]
    fatal = (result for result in column if hits.after(ship, result, torpedo=fact.torpedo).sunk)
    return Odds(f"the sinking of {ship.name}", throw.chance_of(*fatal), (throw.n,))


def injuries(blows: Sequence[Blow]) -> str:
    name, effects = blows[0].target, [step for blow in blows for step in blow.effects]
    ship = effects[-1].after[name]
    slowed = [step for step in effects if step.after[name].p > step.before[name].p]
    worn = sum(step.after[name].w - step.before[name].w for step in effects)
    parts = []
    if worn == hits.MOST_OF_A_KIND:
        parts.append("had every weapon put out of action")
    elif worn and ship.w == hits.MOST_OF_A_KIND:
        parts.append("lost the last of her armament")
    elif worn:
        share = "two-thirds" if worn > 1 else "another third" if ship.w > 1 else "a third"
        parts.append(f"lost {share} of her armament")
    if slowed:
        plights = {1: "was slowed", 2: "was reduced to a crawl"}
        parts.append(plights.get(slowed[-1].after[name].p, "was crippled"))
    return clauses(parts)
