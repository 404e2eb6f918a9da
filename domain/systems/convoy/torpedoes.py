"""Torpedoes, from ships and from U-boats."""

from decklog.domain.boards.open_table import turn_between
from decklog.domain.chance.cards import RANKS, Draw, ranks_from
from decklog.domain.systems.convoy.damage import parts_of, suffer
from decklog.domain.systems.convoy.facts import Effect
from decklog.domain.systems.convoy.gunnery import hits
from decklog.domain.systems.convoy.ships import Part, Ship, Weapon, enemy_of
from decklog.domain.systems.convoy.state import Attack, ConvoyTable, State
from decklog.domain.systems.convoy.tables import TORPEDO_RANGE

HITS_ON = ranks_from("8")
RUNS_DEEP = "runs deep"


def tubes_facing(ship: Ship, target: Ship) -> Weapon:
    turn = turn_between(ship.heading, ship.position.bearing_to(target.position))
    return Weapon.PORT_TUBES if turn < 0 else Weapon.STARBOARD_TUBES


def torpedo_targets(ship: Ship, state: State) -> list[Ship]:
    """Nearest first. House: each side of a ship has one salvo for each action."""
    if not ship.has_tubes:
        return []
    targets = (
        enemy
        for enemy in state.on_table(enemy_of(ship.side))
        if ship.range_to(enemy) <= TORPEDO_RANGE
        and tubes_facing(ship, enemy) not in ship.salvos_fired
    )
    return sorted(targets, key=ship.range_to)


def lay_tubes(ship: Ship, target: Ship, estimate: int | None = None) -> Attack:
    tubes = tubes_facing(ship, target)
    return Attack(ship.name, target.name, tubes, 1, ship.range_to(target), estimate)


def fire_salvo(attack: Attack, table: ConvoyTable) -> None:
    """Ruling: a ship throws the ranging die first."""
    if hits(attack, table):
        run_torpedo("convoy.torpedo", attack.target, attack.firer, table)


def run_torpedo(rule: str, target: str, by: str, table: ConvoyTable) -> Effect:
    """It hits on 8 to ace. Ruling: that one card also gives the damage."""
    parts = parts_of(table.state.ships[target], table.state)
    card = Draw.by_rank(rule, {r: parts[r] if r in HITS_ON else RUNS_DEEP for r in RANKS})
    part = table.draw(card, f"Torpedo from {by} at {target}", shuffle=True)
    return suffer(target, part, by, table) if isinstance(part, Part) else Effect.MISS
