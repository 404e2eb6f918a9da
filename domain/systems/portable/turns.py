"""House: fire is simultaneous, and then come the initiative and movement."""

from decklog.domain.chance.dice import Total
from decklog.domain.procedures.lots import dice_off
from decklog.domain.systems.portable import gunnery, movement, victory
from decklog.domain.systems.portable.facts import Ended, FireDeclared, StepBegun
from decklog.domain.systems.portable.state import TORPEDOES, Salvo, SeaTable, Ship, Step
from decklog.domain.words import side_title

INITIATIVE = Total("portable.initiative", 1, 6)


def declaration(turn: int, sides: tuple[str, ...], ships: tuple[Ship, ...]) -> FireDeclared:
    engaged = [ship for ship in ships if ship.present]
    ready = (
        Salvo(ship.name, weapon, dice)
        for ship in engaged
        for weapon, dice in (
            *((b.name, b.dice) for b in ship.batteries),
            (TORPEDOES, ship.torpedo_dice),
        )
        if dice
    )
    return FireDeclared(turn, sides, tuple(ship.name for ship in engaged), tuple(ready))


def finish_step(table: SeaTable) -> None:
    """The side to move has finished. One with nothing to fire at is passed over."""
    turn = table.state.turn
    if turn.step is Step.FIRE:
        _pass_the_fire(turn.sides[1:], table)
        return
    movement.finish(turn.sides[0], table)
    if turn.sides[1:]:
        table.declare(StepBegun(Step.MOVE, turn.sides[1:]))
        return
    sides, ships = (turn.first, turn.sides[0]), tuple(table.state.ships.values())
    table.declare(declaration(turn.number + 1, sides, ships))
    if not any(gunnery.possible(turn.first, table.state)):
        finish_step(table)


def _pass_the_fire(sides: tuple[str, ...], table: SeaTable) -> None:
    state = table.state
    if sides and any(gunnery.possible(sides[0], state)):
        table.declare(StepBegun(Step.FIRE, sides))
    elif outcome := victory.outcome(state):
        table.declare(Ended(outcome))
    else:
        table.declare(StepBegun(Step.MOVE, _order_of_moving(state.scenario.sides, table)))


def _order_of_moving(sides: tuple[str, ...], table: SeaTable) -> tuple[str, ...]:
    """The higher die moves last. Ties are thrown again."""
    purposes = {side: f"{side_title(side)} initiative" for side in sides}
    higher, lower = dice_off(INITIATIVE, purposes, table)
    return lower, higher
