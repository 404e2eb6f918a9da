"""The hits of a voyage: who made them, what they did, and which of them ended each lost ship."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum, auto
from fractions import Fraction
from itertools import groupby

from decklog.domain.log.events import CardDrawn
from decklog.domain.story.parts import Sentence, ToldLoss, ToldOdds, say
from decklog.domain.story.steps import Happening, StoryStep, entries_of, facts_in, grouped
from decklog.domain.story.voice import (
    Voice,
    a_or_some,
    agreeing,
    an,
    clauses,
    merchantmen,
    number,
    some,
    tally,
    times,
    were,
)
from decklog.domain.systems.convoy.model import HULL_HITS_TO_SINK, Fate, Fire, Ship, State
from decklog.domain.systems.convoy.rules.damage import ChartMarked, Effect
from decklog.domain.systems.convoy.rules.enemy import squadron
from decklog.domain.systems.convoy.rules.victory import Lost
from decklog.domain.systems.convoy.scenario import Type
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
"""The words for each effect of a hit, from the worst to the least."""
_REPEATED = {
    Effect.SINKING: ("opened", "opening", "her side again"),
    Effect.FIRE_MAJOR: ("started", "starting", "another blaze"),
    Effect.ENGINE_ROOM: ("hit", "hitting", "her engine room again"),
    Effect.CONNING_TOWER: ("hit", "hitting", "her conning tower again"),
    Effect.RUDDER: ("hit", "hitting", "her rudder again"),
}
_MOST_HARMS = 3
_MOST_NAMES = 5

_ADJECTIVES = ("ish", "ian", "can", "nch", "tch", "eek")
"""A roster's flag may be `Norwegian`, which can go before a name, or `Norway`, which cannot."""
_NO_CARGO = ("general", "ballast", "empty", "none")
_TWO_RED_CARDS = Fraction(26, 52) * Fraction(25, 51)
"""The chance from a full pack, as the card that finds the magazine may be of either colour."""


def introduced(ships: Sequence[Ship]) -> str:
    """Raiders at their first mention: `the battleship Gneisenau and five Condors`."""
    others, flight = _apart(ships)
    return clauses((squadron(others), flight))


def recalled(ships: Sequence[Ship]) -> str:
    """Raiders at a later mention: `Gneisenau and five Condors`, or `six frigates`."""
    others, flight = _apart(ships)
    if len(others) > _MOST_NAMES:
        return tally(ship.type.singular for ship in ships)
    return listed([*(ship.name for ship in others), *filter(None, [flight])])


def shipping(count: int, tons: int) -> str:
    """`three merchantmen of 15,000 tons`, or just `three merchantmen` if `tons` is 0."""
    return merchantmen(count) + (f" of {tons:,} tons" if tons else "")


def _apart(ships: Sequence[Ship]) -> tuple[Sequence[Ship], str]:
    """Takes out the aircraft that have only a make and a number, and counts them in words."""
    names = [ship.name for ship in ships if ship.type is Type.AIRCRAFT]
    makes = {re.sub(r" [0-9]+$", "", name) for name in names}
    if len(names) < 2 or len(makes) > 1:
        return ships, ""
    (make,) = makes
    if make.lower() == Type.AIRCRAFT.singular:
        kind = make.lower()
    else:
        kind = f"{make} aircraft" if make.endswith(("s", "x", "z", "h", "y")) else f"{make}s"
    return [s for s in ships if s.type is not Type.AIRCRAFT], f"{number(len(names))} {kind}"


class Hit(Happening[State]):
    """A hit, with the `ship` as it left her, and the `cards` that said where and how badly."""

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
    """Groups the hits by the ship that took them. One that is left sinking comes first."""

    def gravity(own: list[Hit]) -> tuple[bool, int]:
        weights = (list(reversed(_HARMS)).index(h.effect) for h in own if h.effect in _HARMS)
        return any(hit.effect is Effect.SINKING for hit in own), sum(weights)

    return sorted(grouped(hits, lambda hit: hit.ship.name).values(), key=gravity, reverse=True)


def counted_hits(hits: Iterable[Hit]) -> str:
    """Counts them by missile, as in `three shells and a torpedo`."""
    return tally(hit.missile for hit in hits)


def firers(hits: Iterable[Hit]) -> list[str]:
    """The ships that made these hits, from the one with the most."""
    return [name for name, _ in Counter(hit.by for hit in hits).most_common()]


def harm(hits: Sequence[Hit], already: Collection[Effect]) -> tuple[str, str]:
    """What they did, in two forms: `holed her`, and `holing her`."""
    counts = Counter(hit.effect for hit in hits)
    if counts[Effect.FIRE_MAJOR]:
        del counts[Effect.FIRE_CONTROLLABLE]
    worst = [effect for effect in _HARMS if counts[effect]][:_MOST_HARMS]
    if not worst:
        return "did no lasting harm", "but did no lasting harm"
    holes = f" {times(counts[Effect.HULL])}" if counts[Effect.HULL] > 1 else ""
    words = {"turrets": a_or_some(counts[Effect.TURRET], "turret"), "times": holes}
    ways = _HARMS | {effect: way for effect, way in _REPEATED.items() if effect in already}
    rising = [(*ways[effect][:2], ways[effect][2].format(**words)) for effect in worst[::-1]]
    return (
        listed(f"{did} {what}" for did, _, what in rising),
        listed(f"{doing} {what}" for _, doing, what in rising),
    )


def _cards(step: StoryStep[State]) -> tuple[StoryStep[State], ...]:
    """The cards that were turned for this step, from the last shuffle on."""
    shuffles = (
        i for i, s in enumerate(step.throws) if isinstance(s.event, CardDrawn) and s.event.shuffled
    )
    return step.throws[max(shuffles, default=len(step.throws)) :]


class Cause(Enum):
    MAGAZINE = auto()
    FIRE = auto()
    BATTERED = auto()
    FLOODING = auto()
    ABANDONED = auto()
    UNKNOWN = auto()


class End(Happening[State]):
    """A ship's loss, with the `hits` that share the credit. The last is the one that did it."""

    ship: Ship
    cause: Cause
    hits: list[Hit]

    @property
    def loss(self) -> ToldLoss:
        by, latest = tuple(firers(self.hits)), {hit.by: hit.step.n for hit in self.hits}
        return ToldLoss(self.ship.name, by, tuple(latest[name] for name in by))

    @property
    def move(self) -> int:
        """The move in which she was lost. A fire or a leak may outlast the action itself."""
        hurt = self.ship.damage
        clocks = {Cause.FIRE: hurt.blows_up_after, Cause.FLOODING: hurt.sinks_after}
        return clocks.get(self.cause, self.step.before.fight.move)


def ends_in(steps: Steps, voyage: Steps) -> list[End]:
    every = hits_in(voyage)
    return [
        _traced(step, lost, [h for h in every if h.ship.name == lost.ship and h.step.n < step.n])
        for step, lost in facts_in(steps, Lost)
        if lost.ship not in step.told
    ]


def tell_losses(ends: Sequence[End], since: int, voice: Voice) -> Iterator[Sentence]:
    """Where several went the same way one after another, they share a sentence.

    A hit before the entry `since` belongs to an earlier passage, and is only recalled.
    """
    for cause, run in groupby(ends, lambda end: end.cause):
        alike = list(run)
        if cause in (Cause.ABANDONED, Cause.UNKNOWN):
            yield _together(alike, voice)
        elif cause is Cause.FLOODING and len(alike) > 2:
            yield from (_alone(alike[0], since, voice), _together(alike[1:], voice))
        else:
            yield from (_alone(end, since, voice) for end in alike)


def _traced(step: StoryStep[State], lost: Lost, hits: list[Hit]) -> End:
    ship = step.before.ships[lost.ship]
    holes = [hit for hit in hits if hit.effect is Effect.HULL]
    if hits and hits[-1].effect is Effect.BLOWS_UP:
        return End(step, ship, Cause.MAGAZINE, hits[-1:])
    if lost.fate is Fate.ABANDONED:
        return End(step, ship, Cause.ABANDONED, holes)
    if lost.fate is Fate.BLOWN_UP:
        cause, fatal = Cause.FIRE, list(filter(_lit_the_fire, hits))[-1:]
    elif ship.damage.hull >= HULL_HITS_TO_SINK:
        cause, fatal = Cause.BATTERED, holes
    else:
        cause, fatal = Cause.FLOODING, list(filter(_set_the_clock, hits))[-1:]
    return End(step, ship, cause if fatal else Cause.UNKNOWN, fatal)


def _lit_the_fire(hit: Hit) -> bool:
    before = hit.step.before.ships[hit.ship.name].damage
    return before.fire is Fire.OUT and hit.ship.damage.fire is not Fire.OUT


def _set_the_clock(hit: Hit) -> bool:
    return hit.step.before.ships[hit.ship.name].damage.sinks_after != hit.ship.damage.sinks_after


def _alone(end: End, since: int, voice: Voice) -> Sentence:
    hit, (who, cargo) = end.hits[-1], _with_particulars(end, voice)
    moves, odds = some(end.move - hit.move, "move"), None
    match end.cause:
        case Cause.MAGAZINE:
            ways = [
                f"{hit.described} reached the magazine of {who}, and she blew up{cargo}",
                f"{who} blew up when {hit.described} found her magazine",
            ]
            chance = hit.cards[0].chance_of() * _TWO_RED_CARDS
            odds = ToldOdds("a magazine explosion from one hit", chance, entries_of(hit.cards))
        case Cause.FIRE:
            ways = [
                f"the fire that {hit.by} had started in {who} was never put out, "
                f"and after {moves} of it she blew up{cargo}",
                f"set alight by {hit.described}, {who} burned for {moves} and then blew up",
            ]
        case Cause.BATTERED:
            ways = [
                f"holed for the fifth time, {who} was finished by {hit.described}",
                f"{hit.by} sent {who} to the bottom with a fifth hit in the hull",
                f"{who} could take no more: {hit.described} holed her again, and she sank{cargo}",
            ]
        case _ if hit.step.n >= since:
            ways = [
                f"{hit.described} holed {who} below the waterline, and {moves} later she sank",
                f"struck under water by {hit.described}, {who} was gone{cargo} in {moves}",
            ]
        case _:
            ways = [
                f"{who} lasted {moves} after {hit.by} had opened her side, and went down{cargo}",
                f"{who}, hit by {hit.by} {moves} before, now foundered{cargo}",
                f"the sea at last claimed {who}, which {hit.by} had holed {moves} earlier",
            ]
    text = voice.vary(f"{end.cause.name} {len(ways)}", *ways)
    return say(text, hit.step, hit.cards, end.step, losses=[end.loss], odds=odds)


def _together(ends: Sequence[End], voice: Voice) -> Sentence:
    who, was, her = listed(end.ship.name for end in ends), were(ends), agreeing(ends, "her", "them")
    ways = {
        Cause.ABANDONED: (
            f"{who} lay stopped, too badly holed to go on, and had to be abandoned",
            f"{who} {was} still afloat, but nothing would move {her}, and "
            f"{agreeing(ends, 'she', 'they')} {was} abandoned",
            f"with four hull hits{' apiece' if ends[1:] else ''}, {who} {was} given up",
        ),
        Cause.FLOODING: (f"{who}, holed in the same way, followed her",),
        Cause.UNKNOWN: (f"{who} {was} lost",),
    }[ends[0].cause]
    causes = (end.hits[-1] for end in ends if end.cause is Cause.FLOODING)
    text = voice.vary(f"all {ends[0].cause.name}", *ways)
    return say(text, causes, ends, losses=(end.loss for end in ends))


def _with_particulars(end: End, voice: Voice) -> tuple[str, str]:
    """A merchantman with her tonnage or her flag, or else with her cargo to follow."""
    ship = end.ship
    listing = next((s for s in end.step.before.scenario.ships if s.name == ship.name), None)
    if not (ship.is_merchant and listing):
        return ship.name, ""
    way, flag = voice.vary("introduced", "tons", "cargo", "flag"), listing.flag
    cargo = listing.cargo.strip()
    if way == "cargo" and cargo and not any(word in cargo.lower() for word in _NO_CARGO):
        return ship.name, f" with her {listed(part.strip() for part in cargo.split(','))}"
    if way == "flag" and flag.isalpha() and flag.endswith(_ADJECTIVES):
        return f"the {flag} merchantman {ship.name}", ""
    return f"the {ship.tons:,}-ton {ship.name}" if ship.tons else ship.name, ""
