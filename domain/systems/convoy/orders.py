"""The orders of the convoy game. The first line of each docstring is its help text."""

from decimal import Decimal
from typing import Annotated

from msgspec import Meta

from decklog.domain.system import Name, Order
from decklog.domain.systems.convoy.scenario import HullHits, Turrets, Yards

CONVOY = "convoy"
"""In `steer`, stands for every merchantman that has yet to move."""


class Station(Order, tag="station"):
    """Change the order of march."""

    ship: Name
    at: Name


class Sail(Order, tag="sail"):
    """Put to sea. The track may be left out when only one remains."""

    track: str = ""


class Advance(Order, tag="advance"):
    """Steam on one square, and throw for a contact."""


class Fight(Order, tag="fight"):
    """Play the action move by move."""


class HandOver(Order, tag="hand-over"):
    """Let the automaton play your side for the rest of this action."""


class OwnTable(Order, tag="own-table"):
    """Fight the action on your own table, and type in the result."""


class Steer(Order, tag="steer"):
    """Move one ship, or the convoy. A negative turn is to port; a course is a compass bearing."""

    ship: Name
    turn: int = 0
    course: Annotated[int, Meta(ge=0, le=360)] | None = None
    knots: Decimal | None = None


class Move(Order, tag="move"):
    """Finish moving. Ships that you have not steered hold their course and speed."""


class Aim(Order, tag="aim"):
    """Lay a ship's guns, or her torpedoes, on a target."""

    ship: Name
    target: Name
    torpedoes: bool = False
    estimate: Yards | None = None


class OpenFire(Order, tag="fire"):
    """Finish aiming. Guns that you have not aimed fire at the nearest enemy, unless you hold."""

    hold: bool = False


class BreakOff(Order, tag="break-off"):
    """End the action by leaving it."""


class ReportDamage(Order, tag="damage"):
    """Set a ship's lasting damage to what it now is on your own table."""

    ship: Name
    hull: HullHits | None = None
    turrets_lost: Turrets | None = None
    tubes: bool | None = None
    flight_deck: bool | None = None
    engines: bool | None = None


class EndAction(Order, tag="end-action"):
    """Finish an action on your own table, naming the ships sunk and the raiders driven off."""

    sunk: tuple[Name, ...] = ()
    driven_off: tuple[Name, ...] = ()


ORDERS = (
    Station,
    Sail,
    Advance,
    Fight,
    HandOver,
    OwnTable,
    Steer,
    Move,
    Aim,
    OpenFire,
    BreakOff,
    ReportDamage,
    EndAction,
)
