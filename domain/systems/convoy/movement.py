"""Moving on the table. House: a ship turns first, by up to 90°, and then runs straight."""

from collections.abc import Iterable

from decklog.domain.boards.open_table import turn_between
from decklog.domain.systems.convoy.facts import Departure, Moved, Run, Withdrew
from decklog.domain.systems.convoy.formation import convoy_pace
from decklog.domain.systems.convoy.orders import CONVOY, Steer
from decklog.domain.systems.convoy.ships import Ship, yards_at
from decklog.domain.systems.convoy.state import ConvoyTable, State


def yet_to_move(side: str, state: State) -> list[Ship]:
    steered = state.fight.steered
    return [ship for ship in state.on_table(side) if ship.name not in steered and ship.best_pace]


def run_of(ship: Ship, turn: int, pace: int) -> Run:
    """Where she ends up, as far as her damage lets her obey."""
    turn = turn if ship.forced_turn is None else ship.forced_turn
    heading = (ship.heading + turn) % 360
    to = ship.position.moved(heading, min(pace, ship.best_pace))
    return Run(ship.name, to, heading, turn, pace)


def steer(side: str, order: Steer, table: ConvoyTable) -> None:
    state = table.state
    if order.ship == CONVOY:
        ships = [ship for ship in yet_to_move(side, state) if ship.is_merchant]
        pace = convoy_pace(state)
    else:
        ships = [state.ships[order.ship]]
        pace = yards_at(ships[0].knots)
    if order.knots is not None:
        pace = yards_at(order.knots)
    most = state.scenario.house.greatest_turn

    def turn_of(ship: Ship) -> int:
        if order.course is None:
            return order.turn
        return max(-most, min(most, turn_between(ship.heading, order.course)))

    _move((run_of(ship, turn_of(ship), pace) for ship in ships), table)


def hold_course(side: str, table: ConvoyTable) -> None:
    _move((run_of(ship, 0, ship.pace) for ship in yet_to_move(side, table.state)), table)


def _move(moves: Iterable[Run], table: ConvoyTable) -> None:
    """House: a ship that leaves the table is out of the action."""
    if runs := tuple(moves):
        table.declare(Moved(runs))
    for run in runs:
        if not table.state.area.holds(run.to):
            table.declare(Withdrew(run.ship, Departure.LEFT_TABLE))
