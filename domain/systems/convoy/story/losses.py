"""How ships were lost. Each end is traced to the hit that did it, however long before."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from decklog.domain.story.parts import Loss, Odds, Sentence, say
from decklog.domain.story.steps import StoryStep, entries_of, facts_in
from decklog.domain.story.voice import Voice, agreeing, some
from decklog.domain.systems.convoy.facts import Effect, Lost
from decklog.domain.systems.convoy.ships import HULL_HITS_TO_SINK, Fate, Fire, Ship
from decklog.domain.systems.convoy.state import State
from decklog.domain.systems.convoy.story.hits import Hit, Steps, firers, hits_in
from decklog.domain.words import listed

_ADJECTIVES = ("ish", "ian", "can", "nch", "tch", "eek")
"""A roster's flag may be `Norwegian`, which can go before a name, or `Norway`, which cannot."""
_NO_CARGO = ("general", "ballast", "empty", "none")
_TWO_RED_CARDS = Fraction(26, 52) * Fraction(25, 51)
"""Before any is turned. The card that finds the magazine is as likely to be red as black."""


class Cause(Enum):
    MAGAZINE = auto()
    FIRE = auto()
    BATTERED = auto()
    FLOODING = auto()
    ABANDONED = auto()
    UNKNOWN = auto()


class End(NamedTuple):
    """The `hits` that share the credit. The last of them is the one that did it."""

    step: StoryStep[State]
    ship: Ship
    cause: Cause
    hits: list[Hit]

    @property
    def loss(self) -> Loss:
        by, latest = tuple(firers(self.hits)), {hit.by: hit.step.n for hit in self.hits}
        return Loss(self.ship.name, by, tuple(latest[name] for name in by))

    @property
    def move(self) -> int:
        """Clocks are played out after an action, so it may be later than the last move."""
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


def tell(ends: Sequence[End], since: int, voice: Voice) -> Iterator[Sentence]:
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
    hit, (who, cargo) = end.hits[-1], _introduced(end, voice)
    moves, odds = some(end.move - hit.move, "move"), None
    match end.cause:
        case Cause.MAGAZINE:
            ways = [
                f"{hit.described} reached the magazine of {who}, and she blew up{cargo}",
                f"{who} blew up when {hit.described} found her magazine",
            ]
            chance = hit.cards[0].chance_of() * _TWO_RED_CARDS
            odds = Odds("a magazine explosion from one hit", chance, entries_of(hit.cards))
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
    who, was = listed(end.ship.name for end in ends), agreeing(ends, "was", "were")
    her = agreeing(ends, "her", "them")
    ways = {
        Cause.ABANDONED: (
            f"{who} lay stopped, too badly holed to go on, and had to be abandoned",
            f"{who} {was} still afloat, but nothing would move {her}, and "
            f"{agreeing(ends, 'she', 'they')} {was} abandoned",
            f"with four hull hits{' apiece' * bool(ends[1:])}, {who} {was} given up",
        ),
        Cause.FLOODING: (f"{who}, holed in the same way, followed her",),
        Cause.UNKNOWN: (f"{who} {was} lost",),
    }[ends[0].cause]
    causes = (end.hits[-1].step for end in ends if end.cause is Cause.FLOODING)
    text = voice.vary(f"all {ends[0].cause.name}", *ways)
    return say(text, causes, (end.step for end in ends), losses=(end.loss for end in ends))


def _introduced(end: End, voice: Voice) -> tuple[str, str]:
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
