"""Chance that belongs to no rule set: free rolls and draws, and the automaton's own roll."""

from typing import Annotated, Any

from msgspec import Meta

from decklog.domain.chance.cards import Draw
from decklog.domain.chance.dice import Total
from decklog.domain.chance.notation import Notation
from decklog.domain.chance.table import Table
from decklog.domain.system import Order

VERSION = 1
ROLL = "journal.roll"
DRAW = "journal.draw"
WHIM = Total("automaton.whim", 1, 2**32)
"""The one fair roll that seeds a decision of an automaton that needs chance."""
NO_RULE = (ROLL, DRAW, WHIM.rule)
"""No rule calls for these throws, so no result follows from them."""

Purpose = Annotated[str, Meta(min_length=1, max_length=1_000)]


class FreeRoll(Order, tag="roll"):
    dice: str
    purpose: Purpose
    secret: bool = False


class FreeDraw(Order, tag="draw"):
    purpose: Purpose
    shuffle: bool = False
    secret: bool = False


FreeOrder = FreeRoll | FreeDraw
FREE_ORDERS: dict[str, type[FreeOrder]] = {"roll": FreeRoll, "draw": FreeDraw}


def carry_out(order: FreeOrder, lane: str, table: Table[Any]) -> None:
    if isinstance(order, FreeRoll):
        table.roll(Notation(ROLL, order.dice), order.purpose, lane=lane)
    else:
        table.draw(Draw(DRAW, lambda card: ""), order.purpose, shuffle=order.shuffle, lane=lane)
