"""`ca.attack`, `ca.freak-hit` and `ca.damage-control`: from a strength to hits, and back."""

from decimal import Decimal

from decklog.domain.chance.dice import Roll
from decklog.domain.systems.ca.facts import Attacked, FreakHit, Repaired, Struck
from decklog.domain.systems.ca.results import SUNK, hits_in
from decklog.domain.systems.ca.scenario import Type
from decklog.domain.systems.ca.state import SeaTable, Ship
from decklog.domain.words import listed

MOST_OF_A_KIND = 3
SINKING = 5

FREAK = "a freak hit"
FREAK_CHANCE = Roll("ca.freak-hit", 1, 6, {1: FREAK, 2: "nothing"})
REPAIRED = "a P hit is repaired"
DAMAGE_CONTROL = Roll("ca.damage-control", 1, 6, {1: "no repair", 6: REPAIRED})


def after(ship: Ship, result: str, *, torpedo: bool) -> Ship:
    """At most three of a kind count, and five that count sink her. Every torpedo hit is a P."""
    p, w = hits_in(result)
    p, w = (p + w, 0) if torpedo else (p, w)
    p, w = min(ship.p + p, MOST_OF_A_KIND), min(ship.w + w, MOST_OF_A_KIND)
    return ship.but(p=p, w=w, sunk=result == SUNK or p + w >= SINKING)


def attack(
    firers: tuple[str, ...], name: str, strength: Decimal, table: SeaTable, *, torpedo: bool
) -> None:
    """With no `firers`, it is a submarine's."""
    state, strength = table.state, Decimal(shown(strength))
    target = state[name]
    counter = state.profile(target).counter
    odds = state.results.column(strength, counter.defence)
    if odds is None:
        table.declare(Attacked(firers, name, strength))
        return
    weapon, source = "Torpedoes" if torpedo else "Gunfire", state.scenario.source_of("results")
    result = table.roll(
        state.results.die(odds, combined=len(firers) > 1),
        f"{weapon} from {listed(firers) or 'a submarine'} at {name}, "
        f"{strength} to {counter.defence}, at {odds} on {source}",
    )
    table.declare(Attacked(firers, name, strength, odds, result, torpedo))
    struck = after(target, result, torpedo=torpedo)
    if struck != target:
        table.declare(Struck(struck, state.top_speed(struck), torpedo))
    if struck.w > target.w and not struck.sunk and counter.type is not Type.DD:
        _freak_hit(name, table)


def _freak_hit(name: str, table: SeaTable) -> None:
    scenario = table.state.scenario
    if table.roll(FREAK_CHANCE, f"The chance of a freak hit on {name}") == FREAK:
        rows = {freak.die: freak for freak in scenario.tables.freaks}
        roll = Roll(FREAK_CHANCE.rule, 1, 6, rows)
        purpose = f"The freak hit on {name}, on {scenario.source_of('freaks')}"
        table.declare(FreakHit(name, table.roll(roll, purpose)))


def control_damage(side: str, table: SeaTable) -> None:
    """W hits are permanent."""
    for ship in table.state.fleet(side):
        if ship.p and table.roll(DAMAGE_CONTROL, f"Damage control in {ship.name}") == REPAIRED:
            table.declare(Repaired(ship.name))


def shown(strength: Decimal) -> str:
    return f"{strength.normalize():f}"
