"""The orders of a landing. In its turn each unit may move, fire and land, in any order."""

from decklog.domain.system import Name, Order
from decklog.domain.systems.landing.scenario import Weapon


class Move(Order, tag="move"):
    """Move to a place, in inches east and north, or towards a unit or the objective."""

    unit: Name
    to: Name


class Fire(Order, tag="fire"):
    """Fire cannon or muskets, or throw grenades."""

    unit: Name
    target: Name
    weapon: Weapon | None = None


class PutAshore(Order, tag="land"):
    """Land men from a ship that touches the shore."""

    unit: Name
    men: int | None = None


class Join(Order, tag="join"):
    """Join troops to others of their side that they touch."""

    unit: Name
    into: Name


class Done(Order, tag="done"):
    """End your turn. Units that touch the enemy then fight hand to hand."""


ORDERS = (Move, Fire, PutAshore, Join, Done)
