"""`convoy.uboat-torpedo` and `convoy.hunt`."""

from enum import StrEnum

from decklog.domain.chance.cards import RANKS, Draw, ranks_from
from decklog.domain.chance.dice import Roll
from decklog.domain.systems.convoy import raids
from decklog.domain.systems.convoy.ships import ALLIES, Ship, Type
from decklog.domain.systems.convoy.state import ConvoyTable, State
from decklog.domain.systems.convoy.torpedoes import run_torpedo


class Hunt(StrEnum):
    UNDETECTED = "undetected"
    MISSED = "missed"
    DRIVEN_OFF = "driven-off"


TORPEDO = "convoy.uboat-torpedo"
FIRING_RANGE = 3_000
HUNTING_RANGE = 4_000

DETECTED = "detected"
DETECTION = Roll("convoy.hunt", 2, 6, {2: Hunt.UNDETECTED.value, 7: DETECTED})
DEPTH_CHARGES = Draw.by_rank(
    "convoy.hunt", {r: Hunt.DRIVEN_OFF if r in ranks_from("7") else Hunt.MISSED for r in RANKS}
)


def attack_with_boats(table: ConvoyTable) -> None:
    """Ruling: the boat fires first, then each hunter tries once. House: three attacks a boat."""
    for boat in raids.ready(Type.U_BOAT, table.state):
        target = raids.run_in(TORPEDO, boat, FIRING_RANGE, table)
        if target is None:
            return
        run_torpedo(TORPEDO, target.name, boat.name, table)
        for hunter in hunters_near(target, table.state):
            if hunt(hunter.name, boat.name, table) is Hunt.DRIVEN_OFF:
                raids.drive_off(boat.name, hunter.name, table)
                break
        raids.leave_if_spent(boat.name, table.state.scenario.house.uboat_attacks, table)


def can_hunt(ship: Ship) -> bool:
    return ship.has_tubes or ship.depth_charges


def hunters_near(target: Ship, state: State) -> list[Ship]:
    return [
        ship
        for ship in state.on_table(ALLIES)
        if can_hunt(ship) and ship.range_to(target) <= HUNTING_RANGE
    ]


def hunt(hunter: str, boat: str, table: ConvoyTable) -> Hunt:
    with table.thrown_by(ALLIES):
        if table.roll(DETECTION, f"{hunter} searching for {boat}") != DETECTED:
            return Hunt.UNDETECTED
        return table.draw(DEPTH_CHARGES, f"{hunter} attacking {boat}", shuffle=True)
