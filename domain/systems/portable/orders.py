"""The orders of the Portable Naval Wargame."""

from enum import StrEnum

from decklog.domain.boards.hex_grid import Facing
from decklog.domain.system import Name, Order

OFF = "off"


class Habit(StrEnum):
    ASK = "ask"
    FLOTATION = "flotation"
    GUN = "gun"
    SPEED = "speed"


class Fire(Order, tag="fire"):
    """Fire every battery that reaches, or the one that is named."""

    ship: Name
    target: Name
    battery: str = ""


class Torpedo(Order, tag="torpedo"):
    """Make her one torpedo attack."""

    ship: Name
    target: Name


class Again(Order, tag="again"):
    """Every battery that can fires at the same target as last turn."""


class Move(Order, tag="move"):
    """Move her to a hex, or turn her to a facing and steam on at full speed."""

    ship: Name
    to: str = ""
    facing: Facing | None = None


class Steam(Order, tag="steam"):
    """The ships that have not moved steam on at full speed, after turning to any facing given."""

    facing: Facing | None = None


class Standing(Order, tag="standing"):
    """Say what a ship, or the whole fleet, will give up to a six without being asked."""

    lose: Habit
    ship: str = ""


class Done(Order, tag="done"):
    """Finish firing, or moving. Ships that have not moved stay put, unless they must break off."""


ORDERS = (Fire, Torpedo, Again, Move, Steam, Standing, Done)
