"""The orders of "CA"."""

from msgspec import field

from decklog.domain.boards.hex_grid import Arc, Facing
from decklog.domain.system import Name, Order

OFF = "off"


class PlotSubmarine(Order, tag="plot"):
    """Secretly write down your submarine's hex, and the game-turn in which she will fire."""

    at: Name
    turn: int


class PtBoat(Order, tag="pt-boat"):
    """Send the PT boat at a destroyer. It can be done only once."""

    target: Name


class Fire(Order, tag="fire"):
    """Declare her target, or two to split her fire. The dice are thrown at `done`."""

    ship: Name
    target: Name
    second: str = field(name="and", default="")


class Hold(Order, tag="hold"):
    """Take back her declared fire."""

    ship: Name


class Torpedo(Order, tag="torpedo"):
    """Fire torpedoes at a ship, or a spread at two that are adjacent."""

    ship: Name
    target: Name
    second: str = field(name="and", default="")
    tubes: Arc | None = None


class Move(Order, tag="move"):
    """Move her whole speed: to a hex, or turning to a facing as soon as she can."""

    ship: Name
    to: str = ""
    facing: Facing | None = None


class Steer(Order, tag="steer"):
    """Move every ship that has not moved, turning as near to this facing as she can."""

    facing: Facing


class ChangeSpeed(Order, tag="speed"):
    """Change her speed, by +1 or by up to −2."""

    ship: Name
    to: int


class Full(Order, tag="full"):
    """Every ship that can goes one faster."""


class Done(Order, tag="done"):
    """End this phase. Declared fire is thrown for, and ships that have not moved go straight on."""


ORDERS = (PlotSubmarine, PtBoat, Fire, Hold, Torpedo, Move, Steer, ChangeSpeed, Full, Done)
