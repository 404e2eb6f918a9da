"""What hits did to a ship, and how one of them came to be the end of her."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from decklog.domain.log.events import CardDrawn
from decklog.domain.story.parts import Loss, Odds, Sentence, say
from decklog.domain.story.steps import Step, entries_of, facts_in
from decklog.domain.story.voice import Voice, a_or_some, an, some, times
from decklog.domain.systems.convoy import facts
from decklog.domain.systems.convoy.facts import Effect
from decklog.domain.systems.convoy.ships import HULL_HITS_TO_SINK, Fate, Fire, Ship, Type
from decklog.domain.systems.convoy.state import State
from decklog.domain.words import listed

_HARMS = {
    Effect.SINKING: ("opened", "opening", "her side below the waterline"),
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
_MOST_HARMS = 3


class Hit(NamedTuple):
    """`cards` are those that said where it struck and how badly."""

    step: Step[State]
    ship: Ship
    by: str
    effect: Effect
    cards: tuple[Step[State], ...]

    @property
    def move(self) -> int:
        return self.step.before.fight.move

    @property
    def missile(self) -> str:
        firer = self.step.before.ships.get(self.by)
        if firer and firer.type is Type.AIRCRAFT:
            return "bomb"
        return "torpedo" if self.cards and "torpedo" in self.cards[0].throw.rule else "shell"

    @property
    def described(self) -> str:
        return f"{an(self.missile)} from {self.by}"


def hits_in(steps: Iterable[Step[State]]) -> list[Hit]:
    return [
        Hit(step, step.after.ships[mark.ship], mark.by, mark.effect, _cards(step))
        for step, mark in facts_in(steps, facts.ChartMarked)
        if mark.by
    ]


def harm(hits: Sequence[Hit]) -> tuple[str, str]:
    """`holed her and started a fire`, and `holing her and starting a fire`."""
    counts = Counter(hit.effect for hit in hits)
    if counts[Effect.FIRE_MAJOR]:
        del counts[Effect.FIRE_CONTROLLABLE]
    worst = [effect for effect in _HARMS if counts[effect]][:_MOST_HARMS]
    if not worst:
        return "did no lasting harm", "to little effect"
    holes = f" {times(counts[Effect.HULL])}" * (counts[Effect.HULL] > 1)
    words = {"turrets": a_or_some(counts[Effect.TURRET], "turret"), "times": holes}
    harms = [(*_HARMS[effect][:2], _HARMS[effect][2].format(**words)) for effect in worst]
    return (
        listed(f"{did} {what}" for did, _, what in harms),
        listed(f"{doing} {what}" for _, doing, what in harms),
    )


def end_of(step: Step[State], lost: facts.Lost, voyage: Sequence[Hit], voice: Voice) -> Sentence:
    """It goes back to the hit that did it, however long ago that was."""
    ship = step.before.ships[lost.ship]
    hits = [hit for hit in voyage if hit.ship.name == ship.name and hit.step.n < step.n]
    hurt, who = ship.damage, _introduced(ship, step.before, voice)
    if hits and hits[-1].effect is Effect.BLOWS_UP:
        return _magazine(step, who, hits[-1], voice)
    if lost.fate is Fate.BLOWN_UP and (lit := [hit for hit in hits if _lit(hit)]):
        return _fire(step, who, ship, lit[-1], voice)
    if lost.fate is Fate.ABANDONED:
        text = voice.vary(
            "abandoned",
            f"{who} lay stopped with four holes in her, and had to be abandoned",
            f"there was no moving {who} after her fourth hull hit, and she was abandoned",
        )
        return _ended(text, step, ship, [hit for hit in hits if hit.effect is Effect.HULL], told=0)
    holes = [hit for hit in hits if hit.effect is Effect.HULL]
    if hurt.hull >= HULL_HITS_TO_SINK and holes:
        text = voice.vary(
            "battered",
            f"holed for the fifth time, by {holes[-1].described}, {who} sank",
            f"{holes[-1].described} made a fifth hole in {who} and sent her to the bottom",
        )
        return _ended(text, step, ship, holes, told=1)
    if fatal := [hit for hit in hits if _doomed(hit)]:
        return _foundered(step, who, fatal[-1], voice)
    return _ended(f"{who} {'blew up' if lost.fate is Fate.BLOWN_UP else 'sank'}", step, ship, [], 0)


def _magazine(step: Step[State], who: str, hit: Hit, voice: Voice) -> Sentence:
    text = voice.vary(
        "magazine",
        f"{hit.described} reached the magazine of {who} and she blew up",
        f"{who} blew up when {hit.described} found her magazine",
    )
    chance = prod((card.chance_of() for card in hit.cards), start=Fraction(1))
    shot = "torpedo" if hit.missile == "torpedo" else "hit"
    odds = Odds(f"a magazine explosion from one {shot}", chance, entries_of(hit.cards))
    return _ended(text, step, hit.ship, [hit], told=1).but(odds=odds)


def _fire(step: Step[State], who: str, ship: Ship, hit: Hit, voice: Voice) -> Sentence:
    later = f"{some(ship.damage.blows_up_after - hit.move, 'move')} later"
    text = voice.vary(
        "fire",
        f"{hit.described} had set {who} on fire; it was never put out, and {later} she blew up",
        f"the fire that {hit.by} had started in {who} burned on, and {later} she blew up",
    )
    return _ended(text, step, ship, [hit], told=1)


def _foundered(step: Step[State], who: str, hit: Hit, voice: Voice) -> Sentence:
    moves = some(hit.ship.damage.sinks_after - hit.move, "move")
    text = voice.vary(
        "foundered",
        f"{hit.described} holed {who} below the waterline, and {moves} later she sank",
        f"{who} lasted {moves} after {hit.described} had opened her side, and then went down",
        f"struck under water by {hit.described}, {who} settled and was gone in {moves}",
        f"{who} foundered {moves} after being holed by {hit.described}",
    )
    return _ended(text, step, hit.ship, [hit], told=1)


def _ended(text: str, step: Step[State], ship: Ship, hits: list[Hit], told: int) -> Sentence:
    """All the `hits` share the credit, and the sentence tells of the last so many."""
    cited = [(hit.step, hit.cards) for hit in hits[len(hits) - told :]]
    loss = Loss(ship.name, tuple(dict.fromkeys(hit.by for hit in hits)))
    return say(text, cited, step, losses=[loss])


def _introduced(ship: Ship, state: State, voice: Voice) -> str:
    listing = next((each for each in state.scenario.ships if each.name == ship.name), None)
    if not (ship.is_merchant and listing):
        return ship.name
    flag, cargo = listing.flag, listing.cargo
    ways = (
        f"the {ship.tons:,}-ton {ship.name}" if ship.tons else ship.name,
        f"{ship.name} (cargo: {cargo})" if cargo else ship.name,
        f"the {flag} {ship.name}" if flag.isalpha() and flag.endswith(_ADJECTIVES) else ship.name,
    )
    return voice.vary("introduced", *ways)


_ADJECTIVES = ("ish", "ian", "can", "nch", "tch", "eek")
"""A roster's flag may be `Norwegian`, which can go before a name, or `Norway`, which cannot."""


def _lit(hit: Hit) -> bool:
    before = hit.step.before.ships[hit.ship.name].damage
    return before.fire is Fire.OUT and hit.ship.damage.fire is not Fire.OUT


def _doomed(hit: Hit) -> bool:
    return hit.step.before.ships[hit.ship.name].damage.sinks_after != hit.ship.damage.sinks_after


def _cards(step: Step[State]) -> tuple[Step[State], ...]:
    """From the last shuffle on."""
    shuffles = (
        i for i, s in enumerate(step.throws) if isinstance(s.event, CardDrawn) and s.event.shuffled
    )
    return step.throws[max(shuffles, default=len(step.throws)) :]
