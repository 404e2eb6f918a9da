"""The convoy game's terms, as they are written in a sentence."""

from decimal import Decimal
from fractions import Fraction

from decklog.domain.boards.open_table import octant
from decklog.domain.systems.convoy.ships import ALLIES, Type
from decklog.domain.words import spoken


def singular(kind: Type) -> str:
    return {Type.U_BOAT: "U-boat", Type.MERCHANT: "merchantman"}.get(kind, spoken(kind))


def plural(kind: Type) -> str:
    return {Type.AIRCRAFT: "aircraft", Type.MERCHANT: "merchantmen"}.get(kind, singular(kind) + "s")


def title_of(kind: Type) -> str:
    return singular(kind)[0].upper() + singular(kind)[1:]


def side_name(side: str) -> str:
    return "the Allies" if side == ALLIES else "the Axis"


def figure(number: Fraction | Decimal) -> str:
    """`9`, `6.75`, `3.38`."""
    return f"{Decimal(round(number * 100)) / 100:f}"


def turn_in_words(turn: int) -> str:
    return f"{abs(turn)}° to {'port' if turn < 0 else 'starboard'}"


def bearing_in_words(bearing: int) -> str:
    """A bearing from dead ahead, as a lookout would call it."""
    calls = (
        "ahead",
        "on the starboard bow",
        "on the starboard beam",
        "on the starboard quarter",
        "astern",
        "on the port quarter",
        "on the port beam",
        "on the port bow",
    )
    return calls[octant(bearing)]
