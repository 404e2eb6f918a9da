"""Checks and carries out a free roll, of dice or on one of the campaign's own tables."""

from decklog.domain.chance import notation
from decklog.domain.chance.formula import Formula, Roller, is_one_throw
from decklog.domain.chance.shelf import Shelf
from decklog.domain.chance.table import Source
from decklog.domain.chance.table_rolls import TableRoll
from decklog.domain.errors import BadInput, NotFound
from decklog.domain.log.events import RollPart, RollRead
from decklog.domain.play import free
from decklog.domain.play.free import FreeRoll
from decklog.domain.words import find_name, suggestion


def check(shelf: Shelf, order: FreeRoll) -> FreeRoll:
    """The order with any table and column spelt properly."""
    if table := shelf.table(order.table or order.dice):
        notation.modified(table.dice, order.modifier)  # This refuses a total that is too large.
        if order.column and not table.columns:
            raise BadInput(f'The table "{table.name}" has no columns to choose from.')
        column = order.column and find_name(order.column, table.columns, "column")
        return order.but(dice="", table=table.name, column=column, digits=False)
    if order.table:
        raise _no_table(order.table, shelf)
    try:
        formula_of(order)
    except notation.NotDice as fault:
        if not (shelf.tables or order.column):
            raise
        looks_like_dice = any(map(str.isdigit, order.dice))
        missing = _no_table(order.dice, shelf)
        raise BadInput(f"{fault} {missing}") if looks_like_dice else missing from None
    if order.column:
        raise BadInput(f'"{order.dice[:40]}" is dice, and only a table has a column to choose.')
    return order


def formula_of(order: FreeRoll) -> Formula:
    dice = order.dice if order.digits else notation.as_in_0_1_0(order.dice)
    return notation.modified(dice, order.modifier)


def carry_out(shelf: Shelf, order: FreeRoll, lane: str, source: Source) -> None:
    """A roll of one throw is one entry. Any other ends with an entry that gives its result."""
    if table := shelf.table(order.table):
        roll = TableRoll(shelf, Roller(source, free.TABLE, lane), order.purpose)
        text = roll.on(table, order.modifier, order.column)
        source.write(RollRead(order.purpose, tuple(roll.parts), text), lane)
        return
    formula, comment = formula_of(order), notation.parse(order.dice).comment
    thrown = Roller(source, free.ROLL, lane).roll(formula, order.purpose, comment=comment)
    if not is_one_throw(formula):
        source.write(
            RollRead(order.purpose, (RollPart(order.dice, *thrown, order.modifier),)), lane
        )


def _no_table(name: str, shelf: Shelf) -> NotFound:
    return NotFound(f'There is no table called "{name[:60]}".{suggestion(name[:60], shelf.tables)}')
