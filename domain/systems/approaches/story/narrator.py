"""What the reader has been told so far: the turn, the ships he has met, and who `she` is."""

from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

from decklog.domain.story.parts import Loss, Odds, Sentence, say
from decklog.domain.story.steps import Cited, entries_of, throws_in
from decklog.domain.story.voice import Voice, ordinal, some
from decklog.domain.systems.approaches import damage
from decklog.domain.systems.approaches.state import Harm, Vessel
from decklog.domain.systems.approaches.story.record import (
    Blow,
    Means,
    Moment,
    Steps,
    blows_in,
    encounters_in,
    turn_of,
)
from decklog.domain.systems.approaches.story.wording import gear, is_stopped, kind_of


class Beat(NamedTuple):
    """A sentence that belongs at a step. It is worded only once those before it have been."""

    step: Moment
    tell: Callable[[], Sentence]


class Narrator(Voice):
    def __init__(self, steps: Steps) -> None:
        super().__init__()
        self.steps, self.blows, self.encounters = steps, blows_in(steps), encounters_in(steps)
        self._met: set[str] = set()
        self._pronouns: dict[str, str] = {}
        self._last_was_main = False
        self._turn = self._main_turn = 0

    def new_paragraph(self) -> None:
        self._pronouns, self._turn = {}, 0

    def when(self, step: Moment, *, main: bool) -> str:
        """With a space after it, or nothing if the turn has not changed.

        A main sentence counts only from a turn that the reader of a brief report has been given.
        """
        turn, last = turn_of(step), self._turn
        counts_on = last and turn > last and (not main or last == self._main_turn)
        self._turn, self._main_turn = turn, turn if main else self._main_turn
        if turn == last:
            return ""
        if not counts_on:
            return f"on the {ordinal(turn)} turn "
        if turn == last + 1:
            return self.vary("next", "on the next turn ", "a turn later ", "on the following turn ")
        return f"{some(turn - last, 'turn')} later "

    def she(self, name: str, *, main: bool) -> str:
        """A main sentence never leans on one that a brief report leaves out."""
        return name if main and not self._last_was_main else self._pronouns.get(name, name)

    def again(self, ship: Vessel) -> dict[str, str]:
        """For after a sentence that also named her victims: her kind and her name by turns."""
        kind = f"the {kind_of(ship)}"
        return {} if self._pronouns.get(ship.name) == kind else {ship.name: kind}

    def say(
        self,
        text: str,
        *cited: Cited,
        main: bool = False,
        blows: Sequence[Blow] = (),
        then: dict[str, str] | None = None,
    ) -> Sentence:
        """It tells these `blows`. The next sentence may call a vessel as `then` has her."""
        self._pronouns, self._last_was_main = then or {}, main
        odds = min(filter(None, map(_odds, blows)), key=lambda odds: odds.chance, default=None)
        losses = [self._loss(blow) for blow in blows if blow.fatal]
        struck = [(blow.cause, blow.step) for blow in blows]
        return say(text, cited, struck, main=main, losses=losses, odds=odds)

    def victim(self, blow: Blow) -> str:
        """Her name, with how she stood before the blow, or what she was if that is news."""
        ship, kind = blow.was, kind_of(blow.was)
        news = not {ship.name, kind} & self._met and ship.type != "freighter"
        self._met |= {ship.name} if "tanker" in kind else {ship.name, kind}
        if blow.step.before[blow.by].side == ship.side and blow.means is Means.TORPEDO:
            return f"her own consort {ship.name}"
        if ship.harm is Harm.WRECKED:
            return f"the crippled {ship.name}"
        if ship.harm is Harm.DAMAGED and blow.fatal:
            return f"the damaged {ship.name}"
        is_merchant = blow.step.before.class_of(ship).cargo
        return f"the {kind} {ship.name}" if news and is_merchant else ship.name

    def aftermath(self, blows: Sequence[Blow]) -> str:
        """What else some blows did to one vessel, as a phrase to end a clause with."""
        was, ship, state = blows[0].was, blows[-1].ship, blows[-1].step.after
        if not ship.afloat:
            return ""
        if lost := [part for part in ship.knocked_out if part not in was.knocked_out]:
            return f", knocking out {gear(lost, ship, state)}"
        if is_stopped(ship, state) and not is_stopped(was, state):
            return self.vary(
                "stopped", ", leaving her dead in the water", ", bringing her to a stop"
            )
        return ""

    def _loss(self, last: Blow) -> Loss:
        ship, state = last.ship, last.step.before
        hers = (b for b in self.blows if b.ship.name == ship.name and b.step.n <= last.step.n)
        latest = {blow.by: blow.step.n for blow in hers if state[blow.by].side != ship.side}
        return Loss(ship.name, tuple(latest), tuple(latest.values()))


def by_victim(blows: Sequence[Blow]) -> list[list[Blow]]:
    names = dict.fromkeys(blow.ship.name for blow in blows)
    return [[blow for blow in blows if blow.ship.name == name] for name in names]


def verb(blows: Sequence[Blow]) -> str:
    """What some blows on one vessel came to, in the past tense."""
    was, last = blows[0].was, blows[-1]
    if last.fatal and last.step.after.class_of(was).aircraft:
        return "destroyed"
    if last.fatal:
        return "sank" if was.harm is Harm.SOUND else "finished"
    if was.harm is Harm.WRECKED:
        return "battered"
    return "crippled" if last.ship.harm is Harm.WRECKED else "damaged"


def _odds(blow: Blow) -> Odds | None:
    """Of a single shot that sank or wrecked a ship outright, or did at least as much."""
    if blow.means is Means.COLLISION:
        return None
    if blow.means is Means.DEPTH_CHARGES:
        return Odds.of("a kill with one pattern at that depth", [blow.cause])
    since = [step for step in blow.step.throws if step.n > blow.cause.n]
    harm = throws_in(since, damage.RULE)[0]
    results = [result for _, result in damage.RESULTS]
    if harm.throw.result == Harm.DAMAGED:
        return None
    aimed = throws_in(blow.step.throws, blow.means.value)
    hits = aimed[-2:] if blow.cause.throw.result == "a six" else aimed[-1:]
    as_bad = harm.chance_of(*results[: results.index(harm.throw.result) + 1])
    weapon = "gun" if blow.means is Means.GUNFIRE else "torpedo"
    chance = prod((hit.chance_of() for hit in hits), start=as_bad)
    return Odds(f"so heavy a blow from one {weapon}", chance, entries_of((hits, harm)))
