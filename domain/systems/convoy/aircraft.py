"""`convoy.aircraft`."""

from decklog.domain.chance.dice import Roll
from decklog.domain.systems.convoy import raids
from decklog.domain.systems.convoy.damage import take_hit
from decklog.domain.systems.convoy.facts import Effect
from decklog.domain.systems.convoy.gunnery import RANGING, Fall
from decklog.domain.systems.convoy.ships import Ship, Type
from decklog.domain.systems.convoy.state import ConvoyTable

RULE = "convoy.aircraft"
RELEASE_RANGE = 1_200

DRIVEN_OFF = "driven-off"
AA_FIRE = Roll(RULE, 2, 6, {2: "presses on", 7: DRIVEN_OFF})


def attack_with_aircraft(table: ConvoyTable) -> None:
    """Each makes one pass a move. House: she has only one to make."""
    for aircraft in raids.ready(Type.AIRCRAFT, table.state):
        target = raids.run_in(RULE, aircraft, RELEASE_RANGE, table)
        if target is None:
            return
        if make_pass(aircraft.name, target, table) == DRIVEN_OFF:
            raids.drive_off(aircraft.name, target.name, table)
        raids.leave_if_spent(aircraft.name, table.state.scenario.house.aircraft_passes, table)


def make_pass(aircraft: str, target: Ship, table: ConvoyTable) -> str:
    """Ruling: only the target's own AA guns protect her, and not while she has no guns."""
    protected = target.aa and not target.guns_silenced
    purpose = f"{target.name}'s AA guns on {aircraft}"
    if protected and table.roll_for(target.side, AA_FIRE, purpose) == DRIVEN_OFF:
        return DRIVEN_OFF
    if table.roll(RANGING, f"{aircraft} bombing {target.name}") is Fall.HIT:
        return take_hit(target.name, aircraft, table)
    return Effect.MISS
