"""An attack on the results table, the hits that it scores, freak hits, and damage control."""

from decimal import Decimal
from typing import Annotated

from msgspec import Meta

from decklog.domain import kit
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Roll
from decklog.domain.chance.table import Source, bare_table
from decklog.domain.errors import BadField
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import Modifier
from decklog.domain.printouts import PrintedTable
from decklog.domain.system import Rule, Telling, Weight
from decklog.domain.systems.ca.model import SPEED_LIMITS, Berth, Phase, SeaTable, Ship, Shot, State
from decklog.domain.systems.ca.scenario import Effect, Freak, Type
from decklog.domain.systems.ca.tables import (
    COMBINED,
    HOUSE_TABLES,
    NONE,
    SCORES,
    SUNK,
    Results,
    caption,
    hits_in,
)
from decklog.domain.words import counted, listed

MOST_OF_A_KIND, SINKING = 3, 5
FREAK_ON, REPAIRS_ON = 1, 6
FREAK, NO_FREAK = "a freak hit", "nothing"
REPAIRED, NO_REPAIR = "a P hit is repaired", "no repair"

ATTACK = Rule(
    "Attacks",
    id="ca.attack",
    published="Divide strength by defence, rounding in the defender’s favour, and throw a d6. "
    "Halve gunnery through her bow or stern hex, or for a split, keeping fractions. Ships with one "
    f"target add their strengths, and add {COMBINED} to the die. Every torpedo hit is a P.",
    parent="Extended range halves gunnery.",
    ruling="Guns with one target must combine. Torpedoes never do.",
    house="The table, unless it is the players’ own.",
    failures=(NONE,),
)
HITS = Rule(
    "Hits",
    id="ca.hits",
    published=f"P hits hold her speed to {', then '.join(map(str, SPEED_LIMITS.values()))}. Each W "
    f"takes a third off her gunnery and torpedoes, for good. At most {MOST_OF_A_KIND} of a kind "
    f"count, and {SINKING} that count sink her.",
)
FREAK_HIT = Rule(
    "Freak hits",
    id="ca.freak-hit",
    published=f"When a W counts on any ship but a DD, throw a d6. On a {FREAK_ON}, throw again on "
    "the freak table. The effect lasts for her next player-turn.",
    house=ATTACK.house,
    failures=(NO_FREAK,),
)
DAMAGE_CONTROL = Rule(
    "Damage control",
    id="ca.damage-control",
    published=f"In her own player-turn, each ship with P hits throws a d6. A {REPAIRS_ON} removes "
    "one.",
    failures=(NO_REPAIR,),
)
_FREAK_DIE = Roll(FREAK_HIT.id, 1, 6, {FREAK_ON: FREAK, FREAK_ON + 1: NO_FREAK})
_REPAIR_DIE = Roll(DAMAGE_CONTROL.id, 1, 6, {1: NO_REPAIR, REPAIRS_ON: REPAIRED})
_EFFECTS = {
    Effect.HALF_GUNS: "gunnery halved",
    Effect.NO_GUNS: "no gunnery",
    Effect.NO_TORPEDOES: "no torpedoes",
    Effect.NO_SIGNALS: "may not split or combine",
    Effect.NO_TURNS: "no turns",
}


def _die(results: Results, odds: str, *, combined: bool) -> Roll[str]:
    roll = Roll(ATTACK.id, 1, 6, dict(zip(SCORES, results.columns[odds], strict=True)))
    return roll.modified({"combined fire": COMBINED if combined else 0})


def attack(
    firers: tuple[str, ...],
    name: str,
    strength: Decimal,
    table: SeaTable,
    *,
    torpedo: bool,
    gunnery: Modifier | None = None,
) -> None:
    """Throws for one attack, and declares what it does. A submarine's has no `firers`.

    Low throws are good, so a bonus to `gunnery` comes off the die.
    """
    state, strength = table.state, Decimal(shown(strength))
    target = state[name]
    counter = state.profile(target).counter
    odds = state.results.column(strength, counter.defence)
    if odds is None:
        table.declare(Attacked(firers, name, strength))
        return
    weapon, source = "Torpedoes" if torpedo else "Gunfire", state.scenario.source_of("results")
    result = table.roll(
        _die(state.results, odds, combined=len(firers) > 1).modified(
            {gunnery.name: -gunnery.value} if gunnery else {}
        ),
        f"{weapon} from {listed(firers) or 'a submarine'} at {name}, "
        f"{strength} to {counter.defence}, at {odds} on {source}",
    )
    table.declare(Attacked(firers, name, strength, odds, result, torpedo))
    struck = after(target, result, torpedo=torpedo)
    if struck != target:
        table.declare(Struck(struck, state.top_speed(struck), torpedo))
    if struck.w > target.w and not struck.sunk and counter.type is not Type.DD:
        _freak_hit(name, table)


def after(ship: Ship, result: str, *, torpedo: bool) -> Ship:
    """The ship once she has taken the hits of a result, so far as they count."""
    p, w = hits_in(result)
    p, w = (p + w, 0) if torpedo else (p, w)
    p, w = min(ship.p + p, MOST_OF_A_KIND), min(ship.w + w, MOST_OF_A_KIND)
    return ship.but(p=p, w=w, sunk=result == SUNK or p + w >= SINKING)


def _freak_hit(name: str, table: SeaTable) -> None:
    scenario = table.state.scenario
    if table.roll(_FREAK_DIE, f"The chance of a freak hit on {name}") == FREAK:
        rows = {freak.die: freak for freak in scenario.tables.freaks}
        roll = Roll(FREAK_HIT.id, 1, 6, rows)
        purpose = f"The freak hit on {name}, on {scenario.source_of('freaks')}"
        table.declare(FreakHit(name, table.roll(roll, purpose)))


def control_damage(side: str, table: SeaTable) -> None:
    """Throws for the side's repairs, and ends the effects of its freak hits.

    House: a P hit from an earlier action needs a dockyard.
    """
    for ship in table.state.in_play(side):
        purpose = f"Damage control in {ship.name}"
        if ship.p > ship.old_p and table.roll(_REPAIR_DIE, purpose) == REPAIRED:
            table.declare(Repaired(ship.name))
    if shaken := tuple(ship.name for ship in table.state.in_play(side) if ship.freaks):
        table.declare(Recovered(shaken))


def shown(strength: Decimal) -> str:
    """A strength as it is written, with no trailing zeros."""
    return f"{strength.normalize():f}"


def hits_in_words(ship: Ship) -> str:
    return listed(f"{n} {kind}" for n, kind in ((ship.p, "P"), (ship.w, "W")) if n)


def effects_in_words(freak: Freak) -> str:
    words = [_EFFECTS[effect] for effect in dict.fromkeys(freak.effects) if effect in _EFFECTS]
    if slower := freak.effects.count(Effect.SLOWER):
        words.append(f"speed falls by {slower}")
    return listed(words) or "no effect"


class Attacked(kit.GameFact, tag="ca.attacked"):
    """An attack and its result. It has no `odds` if it was too weak to make."""

    firers: tuple[str, ...]
    target: str
    strength: Decimal
    odds: str = ""
    result: str = ""
    torpedo: bool = False

    def apply(self, state: State) -> State:
        shots = (Shot(firer, self.target, self.torpedo) for firer in self.firers)
        return state.then(shots=(*state.turn.shots, *shots))

    def tell(self, before: State) -> str:
        who = listed(self.firers) or "the submarine"
        text = f"{'Torpedoes' if self.torpedo else 'Gunfire'} from {who} at {self.target}"
        if self.odds:
            return f"{text}, at {self.odds}: {'no effect' if self.result == NONE else self.result}."
        return f"{text}: {self.strength} is below {before.results.least}, and does nothing."


class Struck(kit.GameFact, tag="ca.struck"):
    """A ship is hit. `ship` is how that leaves her, and `limit` is now her top speed."""

    ship: Ship
    limit: int
    torpedo: bool = False

    def apply(self, state: State) -> State:
        if self.ship.sunk and self.torpedo:
            state = state.then(wrecks=(*state.turn.wrecks, self.ship.name))
        berths, contacts = self._slowed(state.berths), self._slowed(state.contacts)
        return state.with_units(self.ship).but(berths=berths, contacts=contacts)

    def _slowed(self, known: dict[str, Berth]) -> dict[str, Berth]:
        if berth := known.get(self.ship.name):
            speed, adrift = min(berth.speed, self.limit), berth.adrift or not self.limit
            return known | {berth.ship: berth.but(speed=speed, adrift=adrift)}
        return known

    def tell(self, before: State) -> Telling:
        ship, turn = self.ship, before.turn
        firers = [s.firer for s in turn.shots if (s.target, s.torpedo) == (ship.name, self.torpedo)]
        if turn.phase is Phase.SPEED:
            firers = ["a submarine"]
        by = (
            f"torpedoes from {listed(firers[-1:])}"
            if self.torpedo
            else f"gunfire from {listed(firers)}"
        )
        if ship.sunk:
            return Telling(f"{ship.name} is sunk by {by}.", Weight.NEWS, mark="loss")
        hits = (ship.p, "speed (P)"), (ship.w, "weapons (W)")
        now = listed(f"{counted(n, 'hit')} to her {part}" for n, part in hits if n)
        if ship.p > before[ship.name].p and not self.limit:
            now += ", and is dead in the water"
        return Telling(f"{ship.name} is hit by {by}. She now has {now}.", Weight.NEWS)

    def causes(self, it: PastEvent[State]) -> Causes:
        """Her earlier hits count if she sinks by their number, and not by a result of "sunk"."""
        name, die = self.ship.name, it.last(lambda each: each.is_throw(ATTACK.id))
        if not self.ship.sunk or (die and die.result == SUNK):
            return Causes(it.previous())
        p_hits = it.building_up(lambda state: state[name].p)
        w_hits = it.building_up(lambda state: state[name].w)
        return Causes(it.previous(), (*p_hits, *w_hits))


class FreakHit(kit.GameFact, tag="ca.freak-hit"):
    decided_by = (FREAK_HIT,)
    ship: str
    freak: Freak

    def apply(self, state: State) -> State:
        return state.updated(self.ship, freaks=(*state[self.ship].freaks, self.freak))

    def tell(self, before: State) -> Telling:
        what = f"{self.freak.name} ({effects_in_words(self.freak)})"
        return Telling(f"A freak hit on {self.ship}: {what} for her next turn.", Weight.NEWS)


class Recovered(kit.GameFact, tag="ca.recovered"):
    ships: tuple[str, ...]

    def apply(self, state: State) -> State:
        return state.with_units(*(state[name].but(freaks=()) for name in self.ships))

    def tell(self, before: State) -> str:
        return f"The freak hits on {listed(self.ships)} are put right."


class Repaired(kit.GameFact, tag="ca.repaired"):
    wording = "{ship} repairs a P hit."
    decided_by = (DAMAGE_CONTROL,)
    ship: str

    def apply(self, state: State) -> State:
        return state.updated(self.ship, p=state[self.ship].p - 1)


@kit.causes_of(FREAK_HIT)
def _the_entry_before(it: PastEvent[State]) -> Causes:
    return Causes(it.previous())


class OneAttack(Frozen):
    strength: Decimal
    defence: Annotated[int, Meta(ge=1, le=999)]
    combined: bool = False


@kit.odds_of(ATTACK.id, "An attack, on Decklog's house table")
def _result_of(given: OneAttack, source: Source) -> str:
    if given.strength < 0:
        raise BadField(("strength",), "this cannot be below 0.")
    results = Results(HOUSE_TABLES.results)
    if odds := results.column(given.strength, given.defence):
        return bare_table(source).roll(_die(results, odds, combined=given.combined), "An attack")
    return NONE


@kit.printed_with(ATTACK)
def _results_table(view: State) -> kit.Passages:
    columns = view.results.columns
    cells = (["–" if cell == NONE else cell for cell in column] for column in columns.values())
    yield caption("results", f"The results. Below {view.results.least}, no attack.", view.scenario)
    yield PrintedTable.of(("Die", *columns), zip(SCORES, *cells, strict=True))


@kit.printed_with(FREAK_HIT)
def _freak_table(view: State) -> kit.Passages:
    rows = ((row.die, row.name, effects_in_words(row)) for row in view.scenario.tables.freaks)
    yield caption("freaks", "The freak hits.", view.scenario)
    yield PrintedTable.of(("d6", "Hit", "Effect"), rows)
