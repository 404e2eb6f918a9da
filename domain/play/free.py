"""Orders that belong to no rule set: free rolls and cards, and a player's own tables and decks."""

from typing import Annotated

from msgspec import Meta

from decklog.domain.chance.dice import Total
from decklog.domain.system import Order

VERSION = 1
ROLL = "journal.roll"
DRAW = "journal.draw"
TABLE = "journal.table"
DECK = "journal.deck"
WHIM = Total("automaton.whim", 1, 2**32)
"""The one fair roll that seeds a decision of an automaton that needs chance."""
NO_RULE = (ROLL, DRAW, TABLE, DECK, WHIM.rule)
"""No rule calls for these throws, so no result follows from them."""

MOST_DRAWN = 52
MOVES = ("play", "discard", "return", "shuffle")

Purpose = Annotated[str, Meta(min_length=1, max_length=1_000)]


class FreeRoll(Order, tag="roll"):
    """Throws `dice`, or rolls on a `table`. A player may give a table's name for the dice.

    `digits` marks a `d666` as three dice, since in release 0.1.0 it was one.
    """

    dice: str = ""
    purpose: Purpose = ""
    secret: bool = False
    table: str = ""
    column: str = ""
    modifier: int = 0
    digits: bool = False


class FreeDraw(Order, tag="draw"):
    """Draws from the pack of 52, or from a `deck`. A deck's `secret` cards go to a hand."""

    purpose: Purpose
    shuffle: bool = False
    secret: bool = False
    deck: str = ""
    count: Annotated[int, Meta(ge=1, le=MOST_DRAWN)] = 1


class MoveCard(Order, tag="deck.move"):
    """Makes one of the `MOVES`. Its kind has a dot, so that it hides no order of a rule set's."""

    move: str
    deck: str = ""
    card: str = ""
    purpose: Annotated[str, Meta(max_length=1_000)] = ""


FreeOrder = FreeRoll | FreeDraw | MoveCard
FREE_ORDERS: dict[str, type[FreeOrder]] = {
    "roll": FreeRoll,
    "draw": FreeDraw,
    "deck.move": MoveCard,
}
