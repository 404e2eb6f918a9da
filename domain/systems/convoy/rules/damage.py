"""Damage: for each hit, shuffle the pack and turn one card."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import cache
from itertools import groupby

from decklog.domain import kit
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.cards import RANKS, Draw
from decklog.domain.chance.table import Source, Table
from decklog.domain.errors import BadField
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import BattleBegun
from decklog.domain.printouts import Clause, PrintedTable, span
from decklog.domain.system import Rule
from decklog.domain.systems.convoy.model import (
    HULL_HITS_TO_HALVE_SPEED,
    HULL_HITS_TO_SINK,
    HULL_HITS_TO_STOP,
    Action,
    ConvoyTable,
    Damage,
    Fate,
    Fire,
    Ship,
    State,
    in_port,
)
from decklog.domain.systems.convoy.rules.victory import Disabled, lose
from decklog.domain.systems.convoy.scenario import (
    CLASSES,
    ConvoyScenario,
    Listing,
    Part,
    Turrets,
    Type,
)
from decklog.domain.words import counted, listed

DAMAGE_TABLE = {
    Part.TURRET: ("2 3 4 5", "Turret lost. With none left, a fire."),
    Part.UPPERWORKS: ("6", "A destroyer’s tubes, or a carrier’s flight deck. Otherwise no effect."),
    Part.CONNING_TOWER: ("7", "Conning tower: half speed, straight on and no guns, for a count."),
    Part.HULL: ("8 9", "Hull: she loses a quarter of her speed."),
    Part.RUDDER: ("10", "Rudder: she holds her course, or her turn."),
    Part.ENGINE_ROOM: ("J", "Engines: stopped for a count, then half speed."),
    Part.FIRE: ("Q", "Fire: turn another card, as above."),
    Part.WATERLINE: ("K", "Holed: she stops, can still fire, and sinks after a count."),
    Part.MAGAZINE: ("A", "Magazine: turn two more cards, as above."),
}
"""The cards that strike each part, and the result. A scenario may move the cards about."""
PARTS = {rank: part for part, (ranks, _) in DAMAGE_TABLE.items() for rank in ranks.split()}
_ONLY_ON_WARSHIPS = (Part.TURRET, Part.UPPERWORKS, Part.CONNING_TOWER)
MOVES_TO_BLOW_UP = 5

PLAYED_OUT = "When an action ends, fires and sinkings are played out."
ABANDONMENT = f"A ship that ends an action with {HULL_HITS_TO_STOP} hull hits is abandoned."

DAMAGE = Rule(
    "Damage",
    id="convoy.damage",
    published="Each hit turns a card from a shuffled pack. A count is a further card’s pips, in "
    "moves, with aces and pictures as 1. A fire goes by the next card: black, out; diamond, "
    "controllable; heart, major. A magazine blows up if the next two are red. A ship stops at "
    f"{HULL_HITS_TO_STOP} hull hits, and sinks at {HULL_HITS_TO_SINK}. On a merchantman, a "
    "turret, tubes or conning tower card is a hull hit.",
    ruling="Further cards come from the rest of the pack. Counts start next move. A repeated stop "
    "keeps the longer, and a sinking the shorter. Halve speed once, after hull losses. "
    f"{PLAYED_OUT} Stops end, and rudders are freed. {ABANDONMENT}",
    failures=("black",),
)
COUNT = Draw.by_rank(DAMAGE.id, {rank: int(rank) if rank.isdigit() else 1 for rank in RANKS})
BLAZE = Draw.by_suit(
    DAMAGE.id, {"C": Fire.OUT, "S": Fire.OUT, "D": Fire.CONTROLLABLE, "H": Fire.MAJOR}
)
COLOUR = Draw.by_suit(DAMAGE.id, {"C": "black", "S": "black", "D": "red", "H": "red"})


class Effect(StrEnum):
    """What came of a shot, or of a clock."""

    MISS = "miss"
    TURRET = "turret"
    TUBES = "tubes"
    FLIGHT_DECK = "flight-deck"
    SUPERSTRUCTURE = "superstructure"
    CONNING_TOWER = "conning-tower"
    HULL = "hull"
    RUDDER = "rudder"
    ENGINE_ROOM = "engine-room"
    FIRE_OUT = "fire-out"
    FIRE_CONTROLLABLE = "fire-controllable"
    FIRE_MAJOR = "fire-major"
    SINKING = "sinking"
    MAGAZINE_HOLDS = "magazine-holds"
    BLOWS_UP = "blows-up"
    FIRE_SPREADS = "fire-spreads"
    FIRE_PUT_OUT = "fire-put-out"
    CONTROL_REGAINED = "control-regained"
    UNDER_WAY = "under-way"
    RUDDER_FREED = "rudder-freed"
    REPORTED = "reported"


def parts_of(ship: Ship, state: State) -> dict[str, Part]:
    """The damage table as it applies to this ship now."""

    def on_her(part: Part) -> Part:
        if ship.is_merchant and part in _ONLY_ON_WARSHIPS:
            return Part.HULL
        if part is Part.TURRET and not ship.turrets_left:
            return Part.FIRE
        return part

    return {rank: on_her(part) for rank, part in state.scenario.damage.items()}


def take_hit(target: str, by: str, table: ConvoyTable) -> Effect:
    card = Draw.by_rank(DAMAGE.id, parts_of(table.state[target], table.state))
    return suffer(target, table.draw(card, f"Damage to {target}", shuffle=True), by, table)


def suffer(target: str, part: Part, by: str, table: ConvoyTable) -> Effect:
    """Marks a hit on her chart, with any further cards that it calls for."""
    effect, damage = _result(table.state[target], part, table)
    table.declare(ChartMarked(target, effect, damage, by))
    if effect is Effect.BLOWS_UP:
        lose(target, Fate.BLOWN_UP, table)
    elif damage.hull >= HULL_HITS_TO_SINK:
        lose(target, Fate.SUNK, table)
    return effect


def _result(ship: Ship, part: Part, table: ConvoyTable) -> tuple[Effect, Damage]:
    """What a hit on that part does, and her chart afterwards."""
    hurt, move = ship.damage, table.state.fight.move

    def clock(purpose: str) -> int:
        return move + table.draw(COUNT, purpose, shuffle=False)

    match part:
        case Part.TURRET:
            return Effect.TURRET, hurt.but(turrets=hurt.turrets + 1)
        case Part.UPPERWORKS:
            return _in_upperworks(ship)
        case Part.CONNING_TOWER:
            until = clock(f"How many moves {ship.name} is out of control")
            return Effect.CONNING_TOWER, hurt.but(conning_until=max(until, hurt.conning_until))
        case Part.HULL:
            return Effect.HULL, hurt.but(hull=hurt.hull + 1)
        case Part.RUDDER:
            return Effect.RUDDER, hurt.but(rudder=ship.turning) if hurt.rudder is None else hurt
        case Part.ENGINE_ROOM:
            until = max(clock(f"How many moves {ship.name} lies stopped"), hurt.stopped_until)
            return Effect.ENGINE_ROOM, hurt.but(engines=True, stopped_until=until)
        case Part.FIRE:
            fire = table.draw(BLAZE, f"Fire in {ship.name}", shuffle=False)
            return Effect(f"fire-{fire}"), alight(hurt, fire, move)
        case Part.WATERLINE:
            after = clock(f"Moves until {ship.name} sinks")
            return Effect.SINKING, hurt.but(sinks_after=min(after, hurt.sinks_after or after))
        case Part.MAGAZINE:
            colours = [
                table.draw(COLOUR, f"The magazine of {ship.name}, {which} card", shuffle=False)
                for which in ("first", "second")
            ]
            effect = Effect.BLOWS_UP if colours == ["red", "red"] else Effect.MAGAZINE_HOLDS
            return effect, hurt.but(near_magazine=hurt.near_magazine + 1)


def _in_upperworks(ship: Ship) -> tuple[Effect, Damage]:
    """Ruling: a destroyer loses the tubes on both sides."""
    hurt = ship.damage
    if ship.type is Type.CARRIER:
        return Effect.FLIGHT_DECK, hurt.but(flight_deck=True)
    if ship.type is Type.DESTROYER:
        return Effect.TUBES, hurt.but(tubes=True)
    return Effect.SUPERSTRUCTURE, hurt.but(superstructure=hurt.superstructure + 1)


def alight(hurt: Damage, fire: Fire, move: int) -> Damage:
    """Ruling: only the worst fire counts, and a new one never resets the clock."""
    if fire is Fire.MAJOR and hurt.fire is not Fire.MAJOR:
        return hurt.but(fire=fire, fire_since=move, blows_up_after=move + MOVES_TO_BLOW_UP)
    if fire is Fire.CONTROLLABLE and hurt.fire is Fire.OUT:
        return hurt.but(fire=fire, fire_since=move)
    return hurt


class ChartMarked(kit.GameFact, tag="convoy.chart-marked"):
    """`damage` is her whole chart afterwards. `by` is the ship that hit her, if one did."""

    ship: str
    effect: Effect
    damage: Damage
    by: str = ""

    def apply(self, state: State) -> State:
        return state.updated(self.ship, damage=self.damage)

    def tell(self, before: State) -> str:
        ship = before[self.ship].but(damage=self.damage)
        if self.effect in _RECOVERIES:
            return _RECOVERIES[self.effect].format(ship.name)
        if self.effect is Effect.REPORTED:
            return f"{ship.name} now has {lasting_damage(ship) or 'no damage'}."
        return f"{self.by} hits {ship.name}: {_harm(ship, self.effect, before.fight.move)}."

    def causes(self, it: PastEvent[State]) -> Causes:
        match self.effect:
            case Effect.REPORTED:
                return fought_elsewhere(it, self.ship)
            case Effect.CONTROL_REGAINED:
                return _count_for(mark_that_set(it, self.ship, lambda hurt: hurt.conning_until))
            case Effect.UNDER_WAY:
                return _count_for(mark_that_set(it, self.ship, lambda hurt: hurt.stopped_until))
            case Effect.RUDDER_FREED:
                return _RUDDER_FREED
            case Effect.SINKING | Effect.CONNING_TOWER | Effect.ENGINE_ROOM:
                count = it.throw()
                return Causes(count and count.throw(), (count,))
            case Effect.MAGAZINE_HOLDS:
                cards = it.throws()[:2][::-1]
                return Causes(next((c for c in cards if c.result == "black"), None), tuple(cards))
        return Causes(it.throw())


_RECOVERIES = {
    Effect.FIRE_SPREADS: "The fire in {} spreads: it is now a major fire.",
    Effect.FIRE_PUT_OUT: "The fire in {} is put out.",
    Effect.CONTROL_REGAINED: "{} is back under control.",
    Effect.UNDER_WAY: "The engines of {} are running again, at half power.",
    Effect.RUDDER_FREED: "The rudder of {} is freed.",
}


def _harm(ship: Ship, effect: Effect, move: int) -> str:
    hurt = ship.damage

    def moves(until: int) -> str:
        return counted(until - move, "move")

    holed = ("first", "second", "third", "fourth", "fifth")[hurt.hull - 1] + " hull hit"
    stopped = hurt.hull == HULL_HITS_TO_STOP
    return {
        Effect.TURRET: f"a turret is destroyed, leaving {ship.turrets_left or 'none'}",
        Effect.TUBES: "her torpedo tubes are destroyed",
        Effect.FLIGHT_DECK: "her flight deck is out of action",
        Effect.SUPERSTRUCTURE: "the superstructure, with no effect",
        Effect.CONNING_TOWER: f"the conning tower, out for {moves(hurt.conning_until)}",
        Effect.HULL: f"her {holed}, which stops her" if stopped else f"her {holed}",
        Effect.RUDDER: "her rudder jams, and she circles" if hurt.rudder else "her rudder jams",
        Effect.ENGINE_ROOM: f"the engine room, stopping her for {moves(hurt.stopped_until)}",
        Effect.FIRE_OUT: "a fire, which is put out at once",
        Effect.FIRE_CONTROLLABLE: "a controllable fire",
        Effect.FIRE_MAJOR: "a major fire",
        Effect.SINKING: f"holed below the waterline, with {moves(hurt.sinks_after)} to live",
        Effect.MAGAZINE_HOLDS: "near the magazine, which holds",
        Effect.BLOWS_UP: "the magazine",
    }[effect]


def lasting_damage(ship: Ship) -> str:
    hurt = ship.damage
    items = (
        hurt.hull and counted(hurt.hull, "hull hit"),
        hurt.turrets and f"{counted(hurt.turrets, 'turret')} lost",
        hurt.tubes and "no tubes",
        hurt.flight_deck and "no flight deck",
        hurt.engines and "damaged engines",
    )
    return listed(filter(None, items))


OWN_TABLE = Causes(
    why="No throw in this log decided this: it was entered from the players' own table."
)
_RUDDER_FREED = Causes(why="No throw decided this: every rudder is freed when an action ends.")


def by_ruling(causes: Causes, ruling: str) -> Causes:
    """The same causes, with the ruling as their remark unless they have one already."""
    return causes.but(why=causes.why or f"Decklog's ruling: {ruling}")


def fought_elsewhere(it: PastEvent[State], ship: str) -> Causes:
    """The damage that she took into a battle counts if the battle's rules say that it told."""
    battle = it.from_battle(ship)
    if battle is None:
        return OWN_TABLE
    if not any(cause.is_a(BattleBegun) for cause in battle.every):
        return battle
    if it.before[ship].damage.hull >= HULL_HITS_TO_HALVE_SPEED:
        return battle.but(also=(*battle.also, *marks_that_filled(it, ship, lambda hurt: hurt.hull)))
    return battle.but(also=(*battle.also, mark_that_set(it, ship, lambda hurt: hurt.engines)))


def _count_for(hit: PastEvent[State] | None) -> Causes:
    """When a clock runs out was decided by the card that counted its moves."""
    return Causes(hit and (hit.throw() or hit), (hit,))


def mark_that_set(
    it: PastEvent[State], ship: str, box: Callable[[Damage], object]
) -> PastEvent[State] | None:
    """The entry that gave a box of her chart its present value."""
    return it.setting(lambda state: box(state[ship].damage))


def marks_that_filled(
    it: PastEvent[State], ship: str, boxes: Callable[[Damage], int]
) -> Iterator[PastEvent[State]]:
    """The entries that filled a row of boxes on her chart. A report replaces any before it."""
    for mark in it.building_up(lambda state: boxes(state[ship].damage)):
        yield mark
        if isinstance(mark.event, ChartMarked) and mark.event.effect is Effect.REPORTED:
            return


@kit.causes_of(Disabled)
def _weapons_lost(it: PastEvent[State]) -> Causes:
    assert isinstance(it.event, Disabled)
    return Causes.latest_of(
        *marks_that_filled(it, it.event.ship, lambda hurt: hurt.turrets),
        mark_that_set(it, it.event.ship, lambda hurt: hurt.tubes),
        mark_that_set(it, it.event.ship, lambda hurt: hurt.flight_deck),
    )


TARGET, FIRER = "the target", "the firer"


class Target(Frozen):
    """`turrets` and `aa` are those of her class, unless they are given."""

    target: Type = Type.MERCHANT
    turrets: Turrets | None = None
    aa: bool | None = None


def table_for_odds(given: Target, source: Source) -> ConvoyTable:
    """A table with one undamaged ship on it, whose name is `TARGET`."""
    return Table(_under_fire(given), lambda state, fact: fact.apply(state), source)


@cache
def _under_fire(given: Target) -> State:
    if not given.target.is_surface_ship:
        raise BadField(("target",), "U-boats and aircraft do not take damage cards.")
    ship = Listing(name=TARGET, type=given.target, turrets=given.turrets, aa=given.aa)
    scenario = ConvoyScenario(title="Odds", ships=(ship,), classes=CLASSES, damage=PARTS)
    return in_port(scenario).but(action=Action(FIRER, bearing=0, move=1))


@kit.printed_with(DAMAGE)
def _damage_table(view: State) -> kit.Passages:
    if view.scenario.damage != PARTS:
        yield Clause("For each hit, read the players’ table.", "changed")
    runs = groupby(RANKS, key=view.scenario.damage.__getitem__)
    rows = ((span(list(ranks)), DAMAGE_TABLE[part][1]) for part, ranks in runs)
    yield PrintedTable.of(("Card", "Result"), rows)
