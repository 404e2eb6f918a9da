"""An action fought with the player's own models, of which only the result is recorded."""

from decklog.domain.systems.convoy import action, raids
from decklog.domain.systems.convoy.facts import ChartMarked, Effect, Ending, PhaseBegun
from decklog.domain.systems.convoy.orders import EndAction, ReportDamage
from decklog.domain.systems.convoy.scenario import Casualty
from decklog.domain.systems.convoy.ships import ALLIES, Damage, Fate, Ship, Type
from decklog.domain.systems.convoy.state import ConvoyTable, Phase
from decklog.domain.systems.convoy.victory import lose
from decklog.domain.words import counted


def begin(table: ConvoyTable) -> None:
    table.declare(PhaseBegun(0, Phase.OWN_TABLE, ALLIES))


def report_damage(order: ReportDamage, table: ConvoyTable) -> None:
    damage = as_reported(table.state.ships[order.ship], order)
    table.declare(ChartMarked(order.ship, Effect.REPORTED, damage))


def finish(order: EndAction, table: ConvoyTable) -> None:
    for name in order.sunk:
        lose(name, Fate.SUNK, table)
    for name in order.driven_off:
        raids.drive_off(name, "", table)
    action.end(Ending.REPORTED, 1, table)


def as_reported(ship: Ship, report: ReportDamage | Casualty) -> Damage:
    """Her chart, with whatever the report mentions set to what it says."""
    boxes = {
        "hull": report.hull,
        "turrets": report.turrets_lost,
        "tubes": report.tubes,
        "flight_deck": report.flight_deck,
        "engines": report.engines,
    }
    return ship.damage.but(**{box: value for box, value in boxes.items() if value is not None})


def objection(ship: Ship, damage: Damage) -> str | None:
    """Why this ship cannot have this damage, if she cannot."""
    if not ship.type.is_surface_ship:
        return f"{ship.name} has no damage chart: U-boats and aircraft are driven off or sunk."
    if damage.turrets > ship.turrets:
        return (
            f"{ship.name} has {counted(ship.turrets, 'turret')}, so cannot lose {damage.turrets}."
        )
    if damage.tubes and not ship.torpedoes:
        return f"{ship.name} has no torpedo tubes to lose."
    if damage.flight_deck and ship.type is not Type.CARRIER:
        return f"{ship.name} has no flight deck to lose."
    return None
