"""`convoy.ranging`: who may fire at whom, and whether the shots hit."""

from enum import StrEnum

from decklog.domain.chance.dice import Handful, Roll
from decklog.domain.systems.convoy.damage import take_hit
from decklog.domain.systems.convoy.ships import Ship, Weapon, enemy_of
from decklog.domain.systems.convoy.state import Attack, ConvoyTable, State


class Fall(StrEnum):
    UNDER = "under"
    HIT = "hit"
    OVER = "over"


RANGING = Roll("convoy.ranging", 1, 6, {1: Fall.UNDER, 3: Fall.HIT, 5: Fall.OVER})


def can_fire_at(ship: Ship, target: Ship, state: State) -> bool:
    return bool(ship.working_turrets) and ship.range_to(target) <= state.gun_range(ship)


def gun_targets(ship: Ship, state: State) -> list[Ship]:
    """The enemy ships within her range, nearest first."""
    if not ship.working_turrets:
        return []
    enemies = state.on_table(enemy_of(ship.side))
    at, reach = ship.position, state.gun_range(ship)
    return sorted((e for e in enemies if at.range_to(e.position) <= reach), key=ship.range_to)


def lay_guns(ship: Ship, target: Ship, state: State, estimate: int | None = None) -> Attack:
    """Ruling: one die for each working turret. Option: one a ship."""
    shots = 1 if state.scenario.options.one_die_a_ship else ship.working_turrets
    return Attack(ship.name, target.name, Weapon.GUNS, shots, ship.range_to(target), estimate)


def fire_guns(attack: Attack, table: ConvoyTable) -> None:
    for _ in range(hits(attack, table)):
        if table.state.ships[attack.target].afloat:
            take_hit(attack.target, attack.firer, table)


def hits(attack: Attack, table: ConvoyTable) -> int:
    """Option: an estimate takes the place of the dice."""
    if attack.estimate is not None:
        return attack.shots if well_judged(attack, table.state) else 0
    return table.roll(Handful(RANGING, attack.shots), ranging_on(attack)).count(Fall.HIT)


def ranging_on(attack: Attack) -> str:
    with_what = "" if attack.weapon is Weapon.GUNS else " with torpedoes"
    return f"{attack.firer} ranging on {attack.target}{with_what}"


def well_judged(attack: Attack, state: State) -> bool:
    """House: an estimate hits within half an inch."""
    return abs((attack.estimate or 0) - attack.yards) <= state.scenario.house.estimate_within
