"""The fire of one phase, summed up: who had the better of it, and on whom it fell."""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic

from decklog.domain.story.parts import Sentence, say
from decklog.domain.story.sea_fight.record import (
    TORPEDOES,
    Attack,
    by_target,
    firers,
    harm_of,
    hits_of,
    in_turn,
)
from decklog.domain.story.steps import S, StoryStep, grouped
from decklog.domain.story.voice import Voice, a_or_some, during, number, number_or_none, some, times

Injuries = Callable[[Sequence[Attack[S]]], str]
"""What some attacks did to one ship, as a predicate such as `was slowed`."""


class Fire(Generic[S]):
    """Sums up some attacks. A sinking is told elsewhere, so that ship's hits are only counted.

    A sentence cites damage only if it tells of it, because a remark on the score is put after the
    first sentence that cites it.
    """

    def __init__(self, attacks: Sequence[Attack[S]], injuries: Injuries[S], voice: Voice) -> None:
        self._attacks, self._injuries, self._vary = attacks, injuries, voice.vary
        self._sunk = {attack.target for attack in attacks if attack.sank}

    def gunnery(self) -> Iterator[Sentence]:
        salvoes = [attack for attack in self._attacks if attack.weapon != TORPEDOES]
        sides = sorted(_by_navy(salvoes), key=lambda side: (-hits_of(side), -harm_of(side)))
        if sides[1:] and not hits_of(salvoes):
            turns = len({attack.turn for attack in salvoes})
            span = f"for {some(turns, 'turn')}" if turns > 1 else in_turn(salvoes[0].turn)
            yield say(f"{span} the guns of neither side could find the mark", salvoes)
        elif sides[1:]:
            yield say(self._balance(*sides), salvoes, main=True)
            yield from (self._fall(side) for side in sides if hits_of(side))
        elif salvoes:
            yield self._fall(salvoes).but(main=harm_of(salvoes) > 0)

    def following(self, first: Attack[S]) -> Iterator[Sentence]:
        """Tells the rest of the turn's gunfire, once its first shot has been told."""
        rest = [a for a in self._attacks if a.weapon != TORPEDOES and a is not first]
        for side in _by_navy(rest):
            navy, hits, worst = side[0].navy, hits_of(side), max(by_target(side), key=harm_of)
            text = f"the rest of the {navy.adjective} fire"
            if navy != first.navy:
                text = f"the reply from {navy.ships(firers(side))}"
            if not harm_of(side):
                yield say(f"{text} {'did no harm' if hits else 'went wide'}", side)
            else:
                text += f" brought {a_or_some(hits, 'hit')}, and {worst[0].target}"
                yield say(f"{text} {self._plight(worst)}", side, _effects(worst))

    def torpedoes(self, *, told: Attack[S] | None = None) -> Iterator[Sentence]:
        runs = [a for a in self._attacks if a.weapon == TORPEDOES and a.by and a is not told]
        if len(runs) == 1 and not runs[0].sank:
            run = runs[0]
            text = f"{run.source} {'did no harm to' if run.hits else 'missed'} {run.target}"
            if run.harm:
                text = f"{run.by[0]} torpedoed {run.target}, which {self._injuries(runs)}"
            yield say(text, run.step, run.effects)
        elif runs[1:]:
            yield say(self._torpedo_attacks(_by_navy(runs)), runs)

    def _torpedo_attacks(self, sides: list[list[Attack[S]]]) -> str:
        most, *others = sorted(sides, key=len, reverse=True)
        who, made = _who(most), a_or_some(len(most), "torpedo attack")
        text = self._vary("torpedoes", f"{who} made {made}", f"{made} came from {who}")
        text += f", {_success(most)}"
        for other in others:
            alike = _success(other) == _success(most)
            result = "with the same result" if alike else _success(other)
            text += f"; {_who(other)} made {number(len(other))}, {result}"
        return text

    def _balance(self, best: list[Attack[S]], other: list[Attack[S]]) -> str:
        more, fewer, turns = hits_of(best), hits_of(other), [a.turn for a in (*best, *other)]
        span = during(min(turns), max(turns), "turn")
        ours, theirs = best[0].navy, other[0].navy
        tally = f"{some(more, 'hit')} to {number_or_none(fewer)}"
        if more == fewer:
            return f"{span} the gunnery was even, at {some(more, 'hit')} each"
        if harm_of(other) > harm_of(best):
            return self._vary(
                "heavier",
                f"{span} {ours.name} shot the straighter, with {tally}, but it was "
                f"the {theirs.adjective} shells that did the greater harm",
                f"{theirs.name} did more damage with {some(fewer, 'hit')} {span} than "
                f"{ours.name} with {number(more)}",
            )
        if fewer and more - fewer <= max(more // 7, 1):
            return self._vary(
                "close",
                f"{span} there was little to choose between the two sides, {ours.name} scoring "
                f"{tally}",
                f"{ours.name} just had the edge {span}, with {tally}",
            )
        better = "much the better" if more > 2 * fewer + 2 else "the better"
        return self._vary(
            "better",
            f"{span} {ours.name} had {better} of the gunnery, by {tally}",
            f"the {ours.adjective} guns scored {tally} {span}",
            f"{span} the shooting went the way of {ours.name}, {tally}",
        )

    def _fall(self, salvoes: list[Attack[S]]) -> Sentence:
        """Tells where one side's fire went, and the ship that suffered most by it."""
        targets = by_target(salvoes)
        if not hits_of(salvoes):
            return say(f"{_who(salvoes)} fired {times(len(salvoes))} without a hit", salvoes)
        if not harm_of(salvoes):
            return say(f"no hit from {_who(salvoes)} did any harm", salvoes)
        worst = max(targets, key=lambda taken: (harm_of(taken), len(taken)))
        if 2 * len(worst) > len(salvoes):
            text = f"{self._concentration(worst)}, which {self._plight(worst)}"
            return say(text, salvoes, _effects(worst))
        survivors = (t for t in targets if harm_of(t) and t[0].target not in self._sunk)
        example = max(survivors, key=harm_of, default=worst)
        return say(self._spread(salvoes, example), salvoes, _effects(example))

    def _concentration(self, salvoes: list[Attack[S]]) -> str:
        ships, target = firers(salvoes), salvoes[0].target
        who = salvoes[0].navy.ships(ships)
        if not ships[1:]:
            return f"{who} {self._vary('duel', 'engaged', 'took on', 'had her guns on')} {target}"
        return self._vary(
            "concentration",
            f"{who} concentrated on {target}",
            f"the fire of {who} fell on {target}",
            f"{who} singled out {target}",
        )

    def _spread(self, salvoes: list[Attack[S]], example: list[Attack[S]]) -> str:
        targets, navy, name = by_target(salvoes), salvoes[0].navy, example[0].target
        ships, plight = f"{number(len(targets))} ships", self._plight(example)
        if sum(harm_of(taken) >= harm_of(example) for taken in targets) > 1:
            return self._vary(
                "even",
                f"{_who(salvoes)} engaged {ships}, among them {name}, which {plight}",
                f"the {navy.adjective} fire ranged over {ships}, and {name} for one {plight}",
                f"{name}, one of {ships} under the {navy.adjective} guns, {plight}",
            )
        return self._vary(
            "spread",
            f"the {navy.adjective} fire was divided {'among' if targets[2:] else 'between'} "
            f"{ships}; the chief sufferer was {name}, which {plight}",
            f"{name} had the worst of the {navy.adjective} fire: she {plight}",
            f"of the {ships} that {_who(salvoes)} engaged, {name} suffered most; she {plight}",
        )

    def _plight(self, taken: list[Attack[S]]) -> str:
        if taken[0].target in self._sunk:
            return f"took {a_or_some(hits_of(taken), 'hit')}"
        return self._injuries(taken)


def _effects(attacks: Sequence[Attack[S]]) -> list[StoryStep[S]]:
    return [step for attack in attacks if not attack.sank for step in attack.effects]


def _by_navy(attacks: Sequence[Attack[S]]) -> list[list[Attack[S]]]:
    return list(grouped(attacks, lambda attack: attack.navy).values())


def _who(attacks: Sequence[Attack[S]]) -> str:
    ships = firers(attacks)
    return attacks[0].navy.name if ships[2:] else " and ".join(ships)


def _success(runs: Sequence[Attack[S]]) -> str:
    home = sum(attack.hits > 0 for attack in runs)
    if len(runs) == 1:
        return "which struck home" if home else "which missed"
    if home in (0, len(runs)):
        return f"{'all' if runs[2:] else 'both'} of which {'struck home' if home else 'missed'}"
    return f"of which {number(home)} told"
