"""Shooting and melees as a story. An exchange of fire is summed, and its best shots picked out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from decklog.domain import kit
from decklog.domain.story.parts import Sentence, ToldLoss, ToldOdds, say
from decklog.domain.story.steps import StoryStep, facts_in, grouped
from decklog.domain.story.voice import Voice, clauses, men, number, number_or_none, ordinal, times
from decklog.domain.systems.landing.display.story.wording import (
    all_called,
    called,
    fire_of,
    side_name,
)
from decklog.domain.systems.landing.model import State, Unit, set_out
from decklog.domain.systems.landing.rules.fighting import HIT, Fired, Fought, Yielded, in_melee
from decklog.domain.systems.landing.rules.movement import Joined
from decklog.domain.systems.landing.scenario import Weapon
from decklog.domain.words import listed

Steps = Sequence[StoryStep[State]]
Shot = tuple[StoryStep[State], Fired]
_HEAVY = 5
"""Figures that one volley must kill to be picked out."""
_MOST_NAMED = 2
_LONG = 5
"""Rounds that make a fight worth calling long."""


def toll(side: str, steps: Iterable[StoryStep[State]]) -> int:
    """Men killed, lost with their ship, or taken."""
    return sum(step.before.men(side) - step.after.men(side) for step in steps)


def lost_units(state: State) -> set[str]:
    """Ships sunk or in the enemy's hands, and troops that are gone and had no one to join.

    Other troops leave the state alike whether they fall or join their comrades.
    """
    start, units = set_out(state.scenario), {unit.name: unit for unit in state.units}

    def is_lost(at_first: Unit) -> bool:
        unit = units.get(at_first.name)
        if unit and (unit.ship or unit.men):
            return unit.sunk or unit.side != at_first.side
        alone = start.in_play(at_first.side) == [at_first] and not state.men(at_first.side)
        return alone or bool(at_first.cannon)

    return {unit.name for unit in start.units if is_lost(unit)}


class Casualties:
    """Finds the units lost at each step. A retaken ship is lost again, except in a campaign."""

    def __init__(self, start: State) -> None:
        self._told = lost_units(start)

    def losses(self, step: StoryStep[State], *fighters: str) -> list[ToldLoss]:
        names = sorted(lost_units(step.after) - lost_units(step.before))
        again = () if step.after.scenario.drawn_from else self._told
        by = tuple(name for name in fighters if name not in names)
        losses = [ToldLoss(name, by) for name in names if name not in self._told]
        losses += (ToldLoss(name) for name in names if name in again)
        self._told.update(names)
        for name in sorted(wiped_out(step) - {*names}):
            losses.append(ToldLoss(name, tuple(each for each in fighters if each != name)))
        return losses


def wiped_out(step: StoryStep[State]) -> set[str]:
    """Those of the troops that began the game who fell or were taken at this step."""

    def standing(state: State) -> set[str]:
        return {unit.name for unit in state.units if unit.men and not unit.ship}

    if isinstance(step.event, Joined):
        return set()
    return (standing(step.before) - standing(step.after)) & standing(set_out(step.before.scenario))


def shooting(steps: Steps, casualties: Casualties, voice: Voice) -> Iterator[Sentence]:
    shots = facts_in(steps, Fired)
    exchange = [shot for shot in shots if shot[1].target.men]
    if any(map(_dead, exchange)):
        yield _exchange(exchange, voice)
        yield from _heaviest(exchange, voice)
        yield from _holes(exchange, voice)
    for step, shot in shots:
        if not shot.target.men:
            yield _fatal(step, shot, casualties, voice)


def _dead(shot: Shot) -> int:
    return toll(shot[1].target.side, [shot[0]])


def _exchange(shots: list[Shot], voice: Voice) -> Sentence:
    cited, state = [step for step, _ in shots], shots[0][0].before
    worse, better = sorted(state.scenario.sides, key=lambda side: -toll(side, cited))
    most, fewer = toll(worse, cited), toll(better, cited)
    deadly = [shot for shot in shots if shot[1].target.side == worse and _dead(shot)]
    loser, other = side_name(worse), side_name(better)
    if not fewer:
        killers, dead = _few([shot.firer for _, shot in deadly]), _victims(deadly)
        fire = fire_of((shot.weapon for _, shot in deadly), state)
        ways = f"{fire} from {killers} killed {dead}", f"{killers} brought down {dead}"
        if any(shot.firer.side == worse for _, shot in shots):
            ways = f"{ways[0]}, and the reply did no harm", f"{ways[1]}, and took no hurt in return"
        return say(voice.vary("fire", *ways), cited)
    fire = fire_of((shot.weapon for _, shot in shots), state)
    if most == fewer:
        return say(f"each side lost {men(most)} to {fire}", cited)
    text = voice.vary(
        "exchange",
        f"an exchange of {fire} cost {loser} {men(most)}{_chiefly(deadly)}, and {other} "
        f"{number(fewer)}",
        f"{loser} had the worse of the shooting, and lost {men(most)} to {number(fewer)}",
        f"{fire} between the two sides cost {other} {men(fewer)}, and {loser} {number(most)}",
    )
    return say(text, cited)


def _few(units: list[Unit]) -> str:
    """Names a few units of one side, or else the side."""
    many = len({unit.name for unit in units}) > _MOST_NAMED
    return side_name(units[0].side) if many else all_called(units)


def _victims(shots: list[Shot]) -> str:
    dead, target = sum(map(_dead, shots)), shots[0][1].target
    if any(shot.target.name != target.name for _, shot in shots):
        return men(dead) + _chiefly(shots)
    if target.ship:
        return f"{men(dead)} aboard {target.name}"
    return f"{number(dead)} of {called(target)}"


def _chiefly(shots: list[Shot]) -> str:
    dead = Counter[str]()
    for step, shot in shots:
        where = f"{'aboard' if shot.target.ship else 'from'} {called(shot.target)}"
        dead[where] += _dead((step, shot))
    ((where, most),) = dead.most_common(1)
    if most == dead.total():
        return f", {'both' if most == 2 else 'all'} {where}"
    return f", most of them {where}" if 2 * most > dead.total() else ""


def _heaviest(shots: list[Shot], voice: Voice) -> Iterator[Sentence]:
    step, shot = worst = max(shots, key=_dead)
    state, dead = step.before, _dead(worst)
    others = any(_dead(each) for each in shots if each is not worst)
    if others and dead >= _HEAVY * state.house.men_to_a_figure:
        blow = {Weapon.CANNON: "discharge", Weapon.GRENADES: "shower of grenades"}
        what = f"{blow.get(shot.weapon, 'volley')} from {called(shot.firer)}"
        text = voice.vary(
            "heaviest",
            f"a single {what} accounted for {number(dead)} of the dead",
            f"of these, {number(dead)} fell to a single {what}",
        )
        yield say(text, step.throws, step, odds=_luck(step, shot))


def _luck(step: StoryStep[State], shot: Fired) -> ToldOdds | None:
    what = {Weapon.CANNON: "such gunnery", Weapon.GRENADES: "such work with grenades"}
    feat, throws = what.get(shot.weapon, "so deadly a volley"), step.throws[:1]
    return ToldOdds.of(feat, throws, HIT) if throws else None


def _holes(shots: list[Shot], voice: Voice) -> Iterator[Sentence]:
    holes = [(s, shot) for s, shot in shots if shot.target.holes > s.before[shot.target.name].holes]
    parts = []
    for name, hits in grouped(holes, lambda hole: hole[1].target.name).items():
        had, has = hits[0][0].before[name].holes, hits[-1][1].target.holes
        again = f" a {ordinal(has)} time" if had else ""
        often = f" {times(has - had)}" if has - had > 1 else again
        by = all_called(shot.firer for _, shot in hits)
        ways = (f"{by} holed {name}{often}", f"{name} was holed{often} by {by}")
        parts.append(voice.vary("holed", *ways))
    if parts:
        yield say(clauses(parts), holes)


def _fatal(step: StoryStep[State], shot: Fired, casualties: Casualties, voice: Voice) -> Sentence:
    target, firer, dead = shot.target, called(shot.firer), _dead((step, shot))
    fire, name = fire_of([shot.weapon], step.before), called(target)
    last = "the last man" if dead == 1 else f"the last {men(dead)}"
    if target.sunk:
        text = voice.vary(
            "sunk",
            f"{firer} sent {name} to the bottom, and {men(dead)} with her",
            f"a shot from {firer} sank {name}, with {men(dead)} aboard",
        )
    elif target.ship:
        text = f"{fire} from {firer} killed {last} aboard {name}, and left her a hulk"
    else:
        text = voice.vary(
            "wiped out",
            f"{last} of {name} fell to {fire} from {firer}",
            f"{firer} shot down {last} of {name}",
        )
    losses = casualties.losses(step, shot.firer.name)
    return say(text, step.throws, step, main=True, losses=losses, odds=_luck(step, shot))


def is_melee(step: StoryStep[State]) -> bool:
    return isinstance(step.event, Fought | Yielded)


def melee(steps: Steps, casualties: Casualties, voice: Voice) -> Iterator[Sentence]:
    """A sentence for each pair of units, which fight until one yields or is dead."""
    for names, run in groupby(steps, lambda step: in_melee(step.event)):
        bout = list(run)
        before, last = bout[0].before, bout[-1]
        pair = sorted((before[name] for name in names), key=lambda unit: unit.side != before.side)
        rounds = [step for step, _ in facts_in(bout, Fought)]
        gone = [unit for unit in pair if unit.name not in kit.names(last.after.units)]
        if isinstance(last.event, Yielded):
            winner, loser = before[last.event.winner.name], before[last.event.loser.name]
            text = _surrender(winner, loser, toll(loser.side, [last]), rounds, voice)
        else:
            text = _to_the_death(pair, gone, rounds)
        losses = [loss for step in bout for loss in casualties.losses(step, *kit.names(pair))]
        yield say(text, bout, main=bool(gone) or isinstance(last.event, Yielded), losses=losses)


def _surrender(winner: Unit, loser: Unit, taken: int, rounds: Steps, voice: Voice) -> str:
    victor, beaten = called(winner), called(loser)
    if not rounds:
        if loser.ship:
            return voice.vary(
                "struck",
                f"{beaten}, with {men(taken)} aboard, struck to {victor} without a fight",
                f"{victor} boarded {beaten}, and took her and {men(taken)} without a blow",
            )
        return voice.vary(
            "overawed",
            f"{beaten}, with only {men(taken)}, yielded to {victor} without a blow",
            f"the {men(taken)} of {beaten} laid down their arms to {victor}"
            if taken > 1
            else f"the last man of {beaten} gave himself up to {victor}",
        )
    ours, theirs = toll(winner.side, rounds), toll(loser.side, rounds)
    price = f"for the loss of {men(ours)}" if ours else "without loss"
    deeds = (theirs and f"killing {number(theirs)}", taken and f"taking {number(taken)} prisoner")
    outcome = f"{price}, {listed(filter(None, deeds))}"
    fight = "a long fight" if len(rounds) >= _LONG else "a short fight"
    if loser.ship:
        return f"{victor} carried {beaten} by boarding {outcome}"
    return voice.vary(
        "overcome",
        f"{victor} overcame {beaten} hand to hand {outcome}",
        f"{victor} broke {beaten} in {fight} {outcome}",
    )


def _to_the_death(pair: list[Unit], gone: list[Unit], rounds: Steps) -> str:
    attacker, defender = pair
    ours, theirs = toll(attacker.side, rounds), toll(defender.side, rounds)
    text = f"{called(attacker)} closed with {called(defender)}, "
    text += f"killing {men(theirs)} and losing {number_or_none(ours)}"
    return f"{text}, and nothing was left of {all_called(gone)}" if gone else text
