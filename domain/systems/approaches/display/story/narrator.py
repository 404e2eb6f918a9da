"""What every part of the story draws on: what struck whom, the words, and the narrator."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from math import prod
from typing import NamedTuple

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import distance
from decklog.domain.log.events import Chance
from decklog.domain.story.parts import Sentence, ToldLoss, ToldOdds, say
from decklog.domain.story.steps import (
    Cited,
    Happening,
    StoryStep,
    cut_at,
    each_once,
    entries_of,
    facts_in,
    grouped,
    throws_in,
)
from decklog.domain.story.voice import Voice, a_or_some, clauses, named, ordinal, some, tally
from decklog.domain.systems.approaches.model import (
    ASDIC,
    THROWER,
    Harm,
    State,
    Torpedo,
    Vessel,
    top_speed,
)
from decklog.domain.systems.approaches.rules import damage, gunnery, submarines, torpedoes
from decklog.domain.systems.approaches.rules.damage import Harmed, Rammed
from decklog.domain.systems.approaches.rules.movement import Moved
from decklog.domain.systems.approaches.rules.submarines import Pattern as Result
from decklog.domain.systems.approaches.rules.torpedoes import TorpedoesRan
from decklog.domain.systems.approaches.scenario import ALLIES, AXIS, Listing
from decklog.domain.words import listed, plural_of, spoken

# What struck whom. The facts say only who did a harm, so the means are read from the throws.

Moment = StoryStep[State]
Steps = Sequence[Moment]


class Means(Enum):
    """How a harm was done. Each value is the id of the rule that governs it."""

    GUNFIRE = gunnery.GUNFIRE.id
    TORPEDO = torpedoes.TORPEDO.id
    DEPTH_CHARGES = submarines.DEPTH_CHARGES.id
    COLLISION = damage.COLLISION.id


class Blow(Happening[State]):
    """A harm done. Its `cause` is the throw that hit, or else the collision."""

    cause: Moment
    means: Means
    by: str
    was: Vessel
    ship: Vessel

    @property
    def fatal(self) -> bool:
        return self.ship.harm is Harm.SINKING


class Encounter(Happening[State]):
    """A torpedo meets a ship. `fired` is the turn of its launch."""

    torpedo: Torpedo
    fired: int
    ship: Vessel

    @property
    def hit(self) -> bool:
        return self.step.throw.result == torpedoes.HIT


class Pattern(Happening[State]):
    """One attack with depth charges."""

    by: str
    boat: str

    @property
    def told(self) -> bool:
        """Whether it had any effect. A crew can be broken only once."""
        result, broken = self.step.throw.result, self.step.before[self.boat].broken
        return result != Result.NOTHING and not (broken and result == Result.DEMORALISED)


def turn_of(step: Moment) -> int:
    return step.after.turn.number


def blows_in(steps: Steps) -> list[Blow]:
    blows, cause, means = [], steps[0], Means.COLLISION
    for step in steps:
        match step.event:
            case Rammed():
                cause, means = step, Means.COLLISION
            case Harmed(vessel=ship, by=by) if step.before[ship.name].afloat:
                blows.append(Blow(step, cause, means, by, step.before[ship.name], ship))
            case event if isinstance(event, Chance) and event.rule in _RULES:
                cause, means = step, Means(event.rule)
    return blows


_RULES = frozenset(means.value for means in Means)


def crossings_in(steps: Steps) -> list[tuple[Moment, Vessel]]:
    moves = facts_in(steps, Moved)
    return [(step, ship) for step, move in moves for ship in move.vessels if ship.gone]


def patterns_in(steps: Steps) -> list[Pattern]:
    return [
        Pattern(step, *step.throw.purpose.partition(" depth-charging ")[::2])
        for step in throws_in(steps, Means.DEPTH_CHARGES.value)
    ]


def encounters_in(steps: Steps) -> list[Encounter]:
    return [each for run in cut_at(steps, TorpedoesRan) for each in _encounters(run)]


def _encounters(run: Steps) -> Iterator[Encounter]:
    throws = throws_in(run, torpedoes.TORPEDO.id)
    dice = [step for step in throws if step.throw.purpose.startswith("A torpedo")]
    running = torpedoes.thrown_for((die.throw.result for die in dice), run[-1].before)
    for die, torpedo in zip(dice, running, strict=False):
        for ship in die.before.vessels:
            if die.throw.purpose == f"A torpedo from {torpedo.firer} at {ship.name}":
                yield Encounter(die, torpedo, launched_in(torpedo, die.before), ship)


def launched_in(torpedo: Torpedo, state: State) -> int:
    """The turn in which a torpedo was launched, if it has yet to make this turn's run."""
    return state.turn.number - (distance(torpedo.origin, torpedo.at) - 1) // torpedoes.RUN


# The period's words for vessels, and for where a thing lay from the convoy

YARDS_A_SQUARE = 500
SIDE_NAMES = {ALLIES: "the Allies", AXIS: "the Axis"}
INSIDE = "inside the convoy"

_KINDS = {
    "freighter": "merchantman",
    "s-boot": "E-boat",
    "vosper": "motor torpedo boat",
    "elco": "PT boat",
    "higgins": "PT boat",
    "mas": "MAS boat",
    "fairmile": "motor gunboat",
}
_MOST_INTRODUCED = 6

Unit = Vessel | Listing


def kind_of(unit: Unit) -> str:
    """A campaign's escorts each have a class of their own, such as `sloop-2`."""
    kind = re.sub(r"-\d+$", "", unit.type)
    if kind == "submarine" and re.match(r"U\W?\d", unit.name):
        return "U-boat"
    return _KINDS.get(kind, spoken(kind))


def by_kind(units: Iterable[Unit]) -> str:
    return tally(map(kind_of, units))


def by_name(units: Sequence[Unit]) -> str:
    """`the sloop Stork, and the corvettes Aubretia and Bluebell`."""
    if len(units) > _MOST_INTRODUCED:
        return by_kind(units)
    kinds = grouped(units, kind_of)
    return clauses(_titled(kind, [unit.name for unit in own]) for kind, own in kinds.items())


def _titled(kind: str, names: Sequence[str]) -> str:
    """A U-boat's name says what she is."""
    if kind == "U-boat":
        return listed(names)
    return f"the {plural_of(kind) if names[1:] else kind} {listed(names)}"


def ships(names: Iterable[str]) -> str:
    """The ships' names, each once, or their number if there are many."""
    return named(each_once(names), "ships")


def yards(squares: int) -> str:
    return f"{squares * YARDS_A_SQUARE:,} yards"


def station(at: Point, state: State) -> str:
    """`on the port bow`, of a convoy that is bound east. Ships that cannot move are left out."""
    convoy = _main_body(state)
    if not convoy:
        return "in open water"
    ahead, to_port = _beyond(at.x, [p.x for p in convoy]), _beyond(at.y, [p.y for p in convoy])
    if not (ahead or to_port):
        return INSIDE
    if 3 * abs(to_port) < abs(ahead):
        return "ahead" if ahead > 0 else "astern"
    part = "beam" if 3 * abs(ahead) < abs(to_port) else "bow" if ahead > 0 else "quarter"
    return f"on the {'port' if to_port > 0 else 'starboard'} {part}"


def whereabouts(at: Point, state: State, *, briefly: bool = False) -> str:
    """`1,500 yards out on the convoy's port bow`, measured from the nearest of its ships."""
    where = station(at, state)
    apart = min((distance(at, ship) for ship in _main_body(state)), default=0)
    if where == INSIDE or not apart:
        return where
    if where in ("ahead", "astern"):
        return f"{yards(apart)} {where}" if briefly else f"{yards(apart)} {where} of the convoy"
    where = where if briefly else where.replace("the", "the convoy's")
    return f"{yards(apart)} out {where}" if apart > 1 else f"close in {where}"


def _main_body(state: State) -> list[Point]:
    afloat = state.merchants()
    return [ship.at for ship in [ship for ship in afloat if not is_stopped(ship, state)] or afloat]


def _beyond(value: int, others: Sequence[int]) -> int:
    return max(value - max(others), 0) + min(value - min(others), 0)


def is_stopped(ship: Vessel, state: State) -> bool:
    return ship.harm is Harm.WRECKED and not top_speed(ship, state.class_of(ship))


def gear(parts: Sequence[str], ship: Vessel, state: State) -> str:
    """What has been knocked out: `her ASDIC and two guns`."""
    kind, fittings = state.class_of(ship), [part for part in parts if part in (ASDIC, THROWER)]
    guns = len(parts) - len(fittings)
    lost = [f"her {listed(fittings)}"] if fittings else []
    if guns and kind.submarine:
        lost.append("her deck gun")
    elif guns:
        lost.append(a_or_some(guns, "gun"))
    return listed(lost)


# The narrator


class Beat(NamedTuple):
    """A sentence that belongs at a step. It is worded only once those before it have been."""

    step: Moment
    tell: Callable[[], Sentence]


class Narrator(Voice):
    """Remembers what the reader has been told: the turn, the ships met, and who `she` is."""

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
        """A phrase for the turn, with a space after it, or nothing if the turn has not changed.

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
        """Her name or a pronoun. A pronoun never refers to a sentence that brief reports omit."""
        return name if main and not self._last_was_main else self._pronouns.get(name, name)

    def again(self, ship: Vessel) -> dict[str, str]:
        """What the next sentence calls her where `she` would be unclear: her kind, or her name."""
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
        """Makes a sentence that tells these `blows`. `then` has what the next may call a vessel."""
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
            ways = ", leaving her dead in the water", ", bringing her to a stop"
            return self.vary("stopped", *ways)
        return ""

    def _loss(self, last: Blow) -> ToldLoss:
        ship, state = last.ship, last.step.before
        hers = (b for b in self.blows if b.ship.name == ship.name and b.step.n <= last.step.n)
        latest = {blow.by: blow.step.n for blow in hers if state[blow.by].side != ship.side}
        return ToldLoss(ship.name, tuple(latest), tuple(latest.values()))


def by_victim(blows: Sequence[Blow]) -> list[list[Blow]]:
    return list(grouped(blows, lambda blow: blow.ship.name).values())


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


def _odds(blow: Blow) -> ToldOdds | None:
    """The odds that one shot would do as much, if it sank or wrecked a ship outright."""
    if blow.means is Means.COLLISION:
        return None
    if blow.means is Means.DEPTH_CHARGES:
        return ToldOdds.of("a kill with one pattern at that depth", [blow.cause])
    since = [step for step in blow.step.throws if step.n > blow.cause.n]
    harm = throws_in(since, damage.DAMAGE.id)[0]
    results = [result for _, _, result in reversed(damage.Opposed.needs)]
    if harm.throw.result == Harm.DAMAGED:
        return None
    aimed = throws_in(blow.step.throws, blow.means.value)
    hits = aimed[-2:] if blow.cause.throw.result == "a six" else aimed[-1:]
    as_bad = harm.chance_of(*results[: results.index(harm.throw.result) + 1])
    weapon = "gun" if blow.means is Means.GUNFIRE else "torpedo"
    chance = prod((hit.chance_of() for hit in hits), start=as_bad)
    return ToldOdds(f"so heavy a blow from one {weapon}", chance, entries_of((hits, harm)))
