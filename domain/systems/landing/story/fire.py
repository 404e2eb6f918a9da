"""Shooting as a story: an exchange is summed, and only its telling shots are picked out."""

from collections import Counter
from collections.abc import Iterator

from decklog.domain.story.parts import Odds, Sentence, say
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import Voice, clauses, men, number, ordinal, times
from decklog.domain.systems.landing import facts
from decklog.domain.systems.landing.fighting import HIT
from decklog.domain.systems.landing.scenario import Weapon
from decklog.domain.systems.landing.state import State, Unit
from decklog.domain.systems.landing.story.casualties import Roll, Steps, toll
from decklog.domain.systems.landing.wording import all_called, called, fire_of, side_name

Shot = tuple[StoryStep[State], facts.Fired]

_HEAVY = 5
"""Figures that one volley must kill to be picked out."""
_MOST_NAMED = 2


def shooting(steps: Steps, roll: Roll, voice: Voice) -> Iterator[Sentence]:
    shots = facts_in(steps, facts.Fired)
    exchange = [shot for shot in shots if shot[1].target.men]
    if any(map(_dead, exchange)):
        yield _exchange(exchange, voice)
        yield from _heaviest(exchange, voice)
        yield from _holes(exchange, voice)
    for step, shot in shots:
        if not shot.target.men:
            yield _fatal(step, shot, roll, voice)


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
        answered = any(shot.firer.side == worse for _, shot in shots)
        text = voice.vary(
            "fire",
            f"{fire} from {killers} killed {dead}" + ", and the reply did no harm" * answered,
            f"{killers} brought down {dead}" + ", and took no hurt in return" * answered,
        )
        return say(text, cited)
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
    """They are all of one side."""
    many = len({unit.name for unit in units}) > _MOST_NAMED
    return side_name(units[0].side) if many else all_called(units)


def _victims(shots: list[Shot]) -> str:
    dead, target = sum(map(_dead, shots)), shots[0][1].target
    if any(shot.target.name != target.name for _, shot in shots):
        return men(dead) + _chiefly(shots)
    return (
        f"{men(dead)} aboard {target.name}"
        if target.ship
        else f"{number(dead)} of {called(target)}"
    )


def _chiefly(shots: list[Shot]) -> str:
    dead = Counter[str]()
    for step, shot in shots:
        where = f"{'aboard' if shot.target.ship else 'from'} {called(shot.target)}"
        dead[where] += _dead((step, shot))
    ((where, most),) = dead.most_common(1)
    if most == dead.total():
        return f", {'both' if most == 2 else 'all'} {where}"
    return f", most of them {where}" * (2 * most > dead.total())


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


def _luck(step: StoryStep[State], shot: facts.Fired) -> Odds | None:
    what = {Weapon.CANNON: "such gunnery", Weapon.GRENADES: "such work with grenades"}
    for throw in step.throws[:1]:
        return Odds(what.get(shot.weapon, "so deadly a volley"), throw.chance_of(HIT), (throw.n,))
    return None


def _holes(shots: list[Shot], voice: Voice) -> Iterator[Sentence]:
    holed: dict[str, list[Shot]] = {}
    for step, shot in shots:
        if shot.target.holes > step.before[shot.target.name].holes:
            holed.setdefault(shot.target.name, []).append((step, shot))
    parts = []
    for name, hits in holed.items():
        had, has = hits[0][0].before[name].holes, hits[-1][1].target.holes
        often = f" {times(has - had)}" if has - had > 1 else f" a {ordinal(has)} time" * bool(had)
        by = all_called(shot.firer for _, shot in hits)
        ways = (f"{by} holed {name}{often}", f"{name} was holed{often} by {by}")
        parts.append(voice.vary("holed", *ways))
    if parts:
        yield say(clauses(parts), (step for hits in holed.values() for step, _ in hits))


def _fatal(step: StoryStep[State], shot: facts.Fired, roll: Roll, voice: Voice) -> Sentence:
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
    losses = roll.losses(step, shot.firer.name)
    return say(text, step.throws, step, main=True, losses=losses, odds=_luck(step, shot))
