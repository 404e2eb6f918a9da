"""The hits of a voyage, and what they did."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from decklog.domain.log.events import CardDrawn
from decklog.domain.story.steps import StoryStep, facts_in
from decklog.domain.story.voice import a_or_some, an, tally, times
from decklog.domain.systems.convoy.facts import ChartMarked, Effect
from decklog.domain.systems.convoy.ships import Ship, Type
from decklog.domain.systems.convoy.state import State
from decklog.domain.words import listed

Steps = Sequence[StoryStep[State]]


_HARMS = {
    Effect.SINKING: ("left", "leaving", "her sinking"),
    Effect.FIRE_MAJOR: ("set", "setting", "her ablaze"),
    Effect.ENGINE_ROOM: ("stopped", "stopping", "her engines"),
    Effect.CONNING_TOWER: ("wrecked", "wrecking", "her conning tower"),
    Effect.TURRET: ("knocked", "knocking", "out {turrets}"),
    Effect.HULL: ("holed", "holing", "her{times}"),
    Effect.TUBES: ("smashed", "smashing", "her torpedo tubes"),
    Effect.FLIGHT_DECK: ("tore", "tearing", "up her flight deck"),
    Effect.RUDDER: ("jammed", "jamming", "her rudder"),
    Effect.FIRE_CONTROLLABLE: ("started", "starting", "a fire"),
    Effect.MAGAZINE_HOLDS: ("narrowly missed", "narrowly missing", "her magazine"),
}
"""The worst first."""
_REPEATED = {
    Effect.SINKING: ("opened", "opening", "her side again"),
    Effect.FIRE_MAJOR: ("started", "starting", "another blaze"),
    Effect.ENGINE_ROOM: ("hit", "hitting", "her engine room again"),
    Effect.CONNING_TOWER: ("hit", "hitting", "her conning tower again"),
    Effect.RUDDER: ("hit", "hitting", "her rudder again"),
}
_MOST_HARMS = 3


class Hit(NamedTuple):
    """`ship` is as it left her. `cards` are those that said where it struck, and how badly."""

    step: StoryStep[State]
    ship: Ship
    by: str
    effect: Effect
    cards: tuple[StoryStep[State], ...]

    @property
    def move(self) -> int:
        return self.step.before.fight.move

    @property
    def missile(self) -> str:
        if self.step.before.ships[self.by].type is Type.AIRCRAFT:
            return "bomb"
        return "torpedo" if self.cards and "torpedo" in self.cards[0].throw.rule else "shell"

    @property
    def described(self) -> str:
        return f"{an(self.missile)} from {self.by}"


def hits_in(steps: Iterable[StoryStep[State]]) -> list[Hit]:
    return [
        Hit(step, step.after.ships[mark.ship], mark.by, mark.effect, _cards(step))
        for step, mark in facts_in(steps, ChartMarked)
        if mark.by
    ]


def worst_hit_first(hits: Iterable[Hit]) -> list[list[Hit]]:
    """Those that each ship took. One that is left sinking comes before all others."""
    taken: dict[str, list[Hit]] = {}
    for hit in hits:
        taken.setdefault(hit.ship.name, []).append(hit)

    def gravity(own: list[Hit]) -> tuple[bool, int]:
        weights = (list(reversed(_HARMS)).index(h.effect) for h in own if h.effect in _HARMS)
        return any(hit.effect is Effect.SINKING for hit in own), sum(weights)

    return sorted(taken.values(), key=gravity, reverse=True)


def counted_hits(hits: Iterable[Hit]) -> str:
    """`three shells and a torpedo`."""
    return tally(hit.missile for hit in hits)


def firers(hits: Iterable[Hit]) -> list[str]:
    """The one with the most hits first."""
    return [name for name, _ in Counter(hit.by for hit in hits).most_common()]


def harm(hits: Sequence[Hit], already: Collection[Effect]) -> tuple[str, str]:
    """`holed her and set her ablaze`, and `holing her and setting her ablaze`."""
    counts = Counter(hit.effect for hit in hits)
    if counts[Effect.FIRE_MAJOR]:
        del counts[Effect.FIRE_CONTROLLABLE]
    worst = [effect for effect in _HARMS if counts[effect]][:_MOST_HARMS]
    if not worst:
        return "did no lasting harm", "but did no lasting harm"
    holes = f" {times(counts[Effect.HULL])}" * (counts[Effect.HULL] > 1)
    words = {"turrets": a_or_some(counts[Effect.TURRET], "turret"), "times": holes}
    ways = _HARMS | {effect: way for effect, way in _REPEATED.items() if effect in already}
    rising = [(*ways[effect][:2], ways[effect][2].format(**words)) for effect in worst[::-1]]
    return (
        listed(f"{did} {what}" for did, _, what in rising),
        listed(f"{doing} {what}" for _, doing, what in rising),
    )


def _cards(step: StoryStep[State]) -> tuple[StoryStep[State], ...]:
    """From the last shuffle on."""
    shuffles = (
        i for i, s in enumerate(step.throws) if isinstance(s.event, CardDrawn) and s.event.shuffled
    )
    return step.throws[max(shuffles, default=len(step.throws)) :]
