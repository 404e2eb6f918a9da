"""A wolf pack that is fought under another rule set. House: how the two sets' damage compares."""

from decklog.domain.battles import Aftermath, Engagement, UnitCondition, UnitRecord
from decklog.domain.systems.convoy.facts import ChartMarked, Effect
from decklog.domain.systems.convoy.ships import (
    ALLIES,
    AXIS,
    HULL_HITS_TO_STOP,
    Damage,
    Fate,
    Ship,
    Type,
)
from decklog.domain.systems.convoy.state import ConvoyTable, State
from decklog.domain.systems.convoy.uboats import can_hunt
from decklog.domain.systems.convoy.victory import lose

HULL_HITS = {"damaged": 2, "wrecked": 3}


def is_fought_elsewhere(state: State) -> bool:
    return bool(state.scenario.wolf_packs) and all(s.type is Type.U_BOAT for s in state.fleet(AXIS))


def engagement(state: State) -> Engagement:
    def force(ship: Ship) -> UnitRecord:
        return UnitRecord(
            ship.name,
            ship.side,
            ship.type.value,
            condition=UnitCondition("damaged" if _is_damaged(ship) else "none"),
            station=ship.station,
            knots=int(ship.knots),
            turrets=ship.turrets_left,
            hunts_submarines=can_hunt(ship),
        )

    forces = tuple(force(ship) for ship in state.ships.values() if ship.afloat)
    terms = {"title": f"The wolf pack in {state.at_sea.route[-1]}"}
    return Engagement(state.scenario.wolf_packs, terms, {ALLIES: ALLIES, AXIS: AXIS}, forces)


def take_back(aftermath: Aftermath, table: ConvoyTable) -> None:
    for force in aftermath.units:
        ship = table.state.ships[force.id]
        if not force.strength:
            lose(ship.name, Fate.SUNK, table)
        elif ship.side == ALLIES and (damage := _damage(ship, force)) != ship.damage:
            table.declare(ChartMarked(ship.name, Effect.REPORTED, damage))


def _is_damaged(ship: Ship) -> bool:
    """Whether she is at half speed or less."""
    return ship.damage.hull >= HULL_HITS["damaged"] or ship.damage.engines


def _damage(ship: Ship, force: UnitRecord) -> Damage:
    """A ship that comes back unable to move has four hull hits, and so is abandoned."""
    hurt, state = ship.damage, force.condition.harm
    hull = 0 if state == "damaged" and _is_damaged(ship) else HULL_HITS.get(state, 0)
    hull = HULL_HITS_TO_STOP if force.condition.stopped else hull
    return hurt.but(hull=max(hurt.hull, hull), turrets=hurt.turrets + force.condition.guns_lost)
