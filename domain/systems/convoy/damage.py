"""`convoy.damage`: for each hit, shuffle the pack and turn one card."""

from decklog.domain.chance.cards import RANKS, Draw
from decklog.domain.systems.convoy.facts import ChartMarked, Effect
from decklog.domain.systems.convoy.ships import (
    HULL_HITS_TO_SINK,
    Damage,
    Fate,
    Fire,
    Part,
    Ship,
    Type,
)
from decklog.domain.systems.convoy.state import ConvoyTable, State
from decklog.domain.systems.convoy.victory import lose

RULE = "convoy.damage"

DAMAGE = {
    "2": Part.TURRET,
    "3": Part.TURRET,
    "4": Part.TURRET,
    "5": Part.TURRET,
    "6": Part.UPPERWORKS,
    "7": Part.CONNING_TOWER,
    "8": Part.HULL,
    "9": Part.HULL,
    "10": Part.RUDDER,
    "J": Part.ENGINE_ROOM,
    "Q": Part.FIRE,
    "K": Part.WATERLINE,
    "A": Part.MAGAZINE,
}

FIRE_BY_SUIT = {"C": Fire.OUT, "S": Fire.OUT, "D": Fire.CONTROLLABLE, "H": Fire.MAJOR}
MOVES_TO_BLOW_UP = 5

# Ruling: these follow-up cards come from the cards that remain.
COUNT = Draw.by_rank(RULE, {rank: int(rank) if rank.isdigit() else 1 for rank in RANKS})
BLAZE = Draw.by_suit(RULE, FIRE_BY_SUIT)
COLOUR = Draw.by_suit(RULE, {"C": "black", "S": "black", "D": "red", "H": "red"})

_ONLY_ON_WARSHIPS = (Part.TURRET, Part.UPPERWORKS, Part.CONNING_TOWER)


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
    card = Draw.by_rank(RULE, parts_of(table.state.ships[target], table.state))
    return suffer(target, table.draw(card, f"Damage to {target}", shuffle=True), by, table)


def suffer(target: str, part: Part, by: str, table: ConvoyTable) -> Effect:
    """Marks a hit on her chart, with any further cards that it calls for."""
    effect, damage = _result(table.state.ships[target], part, table)
    table.declare(ChartMarked(target, effect, damage, by))
    if effect is Effect.BLOWS_UP:
        lose(target, Fate.BLOWN_UP, table)
    elif damage.hull >= HULL_HITS_TO_SINK:
        lose(target, Fate.SUNK, table)
    return effect


def _result(ship: Ship, part: Part, table: ConvoyTable) -> tuple[Effect, Damage]:
    """Ruling: a repeated 7 or jack keeps the longer clock, and a repeated king the shorter."""
    hurt, move = ship.damage, table.state.fight.move

    def clock(purpose: str) -> int:
        """Ruling: clocks start on the next move."""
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
