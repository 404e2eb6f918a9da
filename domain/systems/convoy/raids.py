"""What U-boats and aircraft have in common: a target picked by lot, and a run in on her."""

from decklog.domain.kit.tables import by_lot
from decklog.domain.systems.convoy.facts import Departure, RunIn, Withdrew
from decklog.domain.systems.convoy.formation import CONVOY_COURSE
from decklog.domain.systems.convoy.ships import ALLIES, AXIS, Ship, Type
from decklog.domain.systems.convoy.state import ConvoyTable, State
from decklog.domain.systems.convoy.victory import worth

_FAN = 25
"""The degrees between one attacker's approach and the next's."""


def ready(kind: Type, state: State) -> list[Ship]:
    return [raider for raider in state.engaged(AXIS) if raider.type is kind]


def run_in(rule: str, raider: Ship, yards: int, table: ConvoyTable) -> Ship | None:
    """Picks her target and places her `yards` from it. Ruling: evenly among the ships afloat."""
    state = table.state
    names = [ship.name for ship in state.on_table(ALLIES)]
    if not names:
        return None
    target = state.ships[by_lot(rule, names, f"The target of {raider.name}", table)]
    fan = _FAN * [ship.name for ship in state.fleet(AXIS)].index(raider.name)
    at = state.area.nearest(target.position.moved(CONVOY_COURSE + state.fight.bearing + fan, yards))
    table.declare(RunIn(raider.name, target.name, at, at.bearing_to(target.position)))
    return target


def drive_off(name: str, by: str, table: ConvoyTable) -> None:
    """Only aircraft score by being driven off."""
    raider = table.state.ships[name]
    points = worth(raider, table.state) if raider.type is Type.AIRCRAFT else 0
    table.declare(Withdrew(name, Departure.DRIVEN_OFF, points, by))


def leave_if_spent(name: str, attacks: int, table: ConvoyTable) -> None:
    raider = table.state.ships[name]
    if raider.in_action and raider.attacks >= attacks:
        table.declare(Withdrew(name, Departure.SPENT))
