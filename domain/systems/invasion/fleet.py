"""`invasion.embark`, `invasion.arrival` and `invasion.reinforcement`."""

from typing import Any

from decklog.domain.chance.dice import Roll, Total
from decklog.domain.chance.table import Table
from decklog.domain.systems.invasion import orders
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.facts import (
    BeachNamed,
    Embarked,
    FleetArrived,
    Landed,
    ReinforcementsSought,
)
from decklog.domain.systems.invasion.scenario import INVADER
from decklog.domain.systems.invasion.state import Force, InvasionTable, State
from decklog.domain.systems.invasion.troops import SHIP_LOAD, Troops

ARRIVAL = "invasion.arrival"
COMING = "they arrive"
REINFORCEMENT = Roll("invasion.reinforcement", 1, 6, {1: "not yet", 4: COMING})


def embark(order: orders.Embark, table: InvasionTable) -> None:
    state = table.state
    garrison, troops = state[INVADER, order.garrison], t.read(order.troops, state.arms)
    fleet = t.ships_for(t.total([state.now.at_sea, troops]), state.arms)
    table.declare(Embarked(troops, garrison.but(troops=t.less(garrison.troops, troops)), fleet))


def sail(beach: str, table: InvasionTable) -> None:
    """The beach is named before any die is thrown."""
    table.declare(BeachNamed(beach))
    fleet = t.ships_for(table.state.now.at_sea, table.state.arms)
    table.declare(FleetArrived(ships_arriving(fleet, table), fleet))


def ships_arriving(fleet: int, table: Table[Any]) -> int:
    """A d6, and then that many d6."""
    dice = table.roll(Total(ARRIVAL, 1, 6), "How many dice to throw for the fleet")
    return min(fleet, table.roll(Total(ARRIVAL, dice, 6), f"Ships that arrive, of {fleet}"))


def room_ashore(state: State) -> int:
    return state.now.ships_arrived * SHIP_LOAD


def fair_share(state: State) -> Troops:
    """As many as the ships hold, in the proportions in which they sailed."""
    at_sea, room = state.now.at_sea, room_ashore(state)
    load = max(t.load_of(at_sea, state.arms), room)
    share = {kind: number * room // load for kind, number in at_sea.items()}
    for kind in sorted(share, key=lambda kind: (-state.arms[kind].load, kind)):
        spare = (room - t.load_of(share, state.arms)) // state.arms[kind].load
        share[kind] = min(at_sea[kind], share[kind] + spare)
    return t.total([share])


def land(order: orders.Disembark, table: InvasionTable) -> Force:
    state = table.state
    column = Force(INVADER, order.name, t.read(order.troops, state.arms), state.at(state.now.beach))
    table.declare(Landed(column))
    return column


def seek_reinforcements(table: InvasionTable) -> None:
    """Ruling: one throw a meeting, and the beach may be a new one."""
    table.declare(ReinforcementsSought(table.roll(REINFORCEMENT, "Reinforcements") == COMING))
