"""`portable.damage`: a die for each hit, and the owner's choice on a six."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import Any

from decklog.domain.chance.dice import Roll
from decklog.domain.chance.table import Table
from decklog.domain.systems.portable.facts import GunLost, Holed, Slowed, StandingSet
from decklog.domain.systems.portable.scenario import Grade, Loss
from decklog.domain.systems.portable.state import SeaTable, Ship

RULE = "portable.damage"
TELLS = 4
ALWAYS = "always "

CHANCE_CHOOSES = Roll("portable.six", 1, 6, {1: Loss.FLOTATION, 3: Loss.GUN, 5: Loss.SPEED})
"""House, as an option."""


class Harm(StrEnum):
    NONE = "no damage"
    ONE = "one point"
    SIX = "two points and another die"

    @property
    def points(self) -> int:
        return list(Harm).index(self)


def modifiers(gun: Grade, bonus: int, armour: Grade) -> dict[str, int]:
    return {f"{gun} guns on {armour} armour": gun.number - armour.number, "the calibre": bonus}


def die(blow: Mapping[str, int], *, by_score: bool = False) -> Roll[Harm] | None:
    """None if no face can hurt.

    Ruling: the modified die must reach 4, and then a natural 6 is two points. Option: any modified
    score of 6 is.
    """
    best = 6 + sum(blow.values())
    if best < TELLS:
        return None
    rows = {0: Harm.NONE, TELLS: Harm.ONE} | {6 if by_score else best: Harm.SIX}
    return Roll(RULE, 1, 6, rows).modified(blow)


def harms(roll: Roll[Harm] | None, purpose: str, table: Table[Any]) -> Iterator[Harm]:
    """What one hit does, a die at a time. Sixes go on without limit, until the caller stops."""
    while roll and (harm := table.roll(roll, purpose)) is not Harm.NONE:
        yield harm
        if harm is not Harm.SIX:
            return


def take_hit(name: str, by: str, blow: Mapping[str, int], table: SeaTable) -> None:
    """Ruling: a swap replaces both points, and the extra die is still thrown."""
    if not table.state[name].present:
        return
    roll = die(blow, by_score=table.state.scenario.options.modified_score)
    for harm in harms(roll, f"Damage to {name} from {by}", table):
        ship = table.state[name]
        match _choice(ship, table) if harm is Harm.SIX else Loss.FLOTATION:
            case Loss.FLOTATION:
                table.declare(Holed(name, min(harm.points, ship.flotation)))
            case Loss.GUN:
                place = next_battery(ship)
                following = (place + 1) % len(ship.batteries)
                table.declare(GunLost(name, ship.batteries[place].name, following))
            case Loss.SPEED:
                table.declare(Slowed(name))
        if not table.state[name].present:
            return


def losses_open_to(ship: Ship) -> list[Loss]:
    """Ruling: she can give up only what she still has."""
    guns = any(battery.dice for battery in ship.batteries)
    return [Loss.FLOTATION, *[Loss.GUN] * guns, *[Loss.SPEED] * (ship.speed > 0)]


def next_battery(ship: Ship) -> int:
    """Gun dice are given up through the calibres in rotation, heaviest first."""
    count = len(ship.batteries)
    places = ((ship.next_loss + step) % count for step in range(count))
    return next(place for place in places if ship.batteries[place].dice)


def _choice(ship: Ship, table: SeaTable) -> Loss:
    losses = losses_open_to(ship)
    if len(losses) == 1:
        return losses[0]
    if table.state.scenario.options.die_chooses:
        purpose = f"What {ship.name} loses to a six (house table)"
        thrown = table.roll_for(ship.side, CHANCE_CHOOSES, purpose)
        return thrown if thrown in losses else Loss.FLOTATION
    if ship.standing in losses:
        return ship.standing
    options = [*map(str, losses), *(ALWAYS + loss for loss in losses)]
    answer = table.choose(ship.side, _question(ship, losses), options)
    loss = Loss(answer.removeprefix(ALWAYS))
    if answer.startswith(ALWAYS):
        table.declare(StandingSet((ship.name,), loss))
    return loss


def _question(ship: Ship, losses: list[Loss]) -> str:
    costs = [f"2 of her {ship.flotation} flotation (critical at {ship.critical})"]
    if Loss.GUN in losses:
        costs.append(f"a die of her {ship.batteries[next_battery(ship)].name} guns")
    if Loss.SPEED in losses:
        costs.append(f"1 of her speed of {ship.speed}")
    return f"A six costs {ship.name} {', or '.join(costs)}"
