"""The orders of an invasion. Troops are written as in `80 heavy infantry, 20 light cavalry`."""

from enum import StrEnum

from decklog.domain.system import Name, Order, Prose
from decklog.domain.systems.invasion.scenario import Days


class Way(StrEnum):
    DICE = "dice"
    LANDING = "landing"


class Declare(Order, tag="declare"):
    """Declare the cause of the invasion. The date is that of this first meeting."""

    cause: Prose
    date: str = ""


class Embark(Order, tag="embark"):
    """Send a garrison to sea, or some of its troops."""

    garrison: Name
    troops: str = ""


class Sail(Order, tag="sail"):
    """Name the beach, and then throw for the ships that arrive."""

    beach: Name


class Disembark(Order, tag="land"):
    """Choose who lands. By default the ships are filled with a share of each type."""

    troops: str = ""
    name: str = ""


class March(Order, tag="march"):
    """Send a column or a garrison by the fastest route. With days=N, only if N are enough."""

    column: Name
    to: Name
    via: tuple[Name, ...] = ()
    forced: bool = False
    wait: Days = 0
    days: Days | None = None


class Halt(Order, tag="halt"):
    """Keep a column where it is."""

    column: Name


class Split(Order, tag="split"):
    """Make a new column out of part of a column or a garrison."""

    column: Name
    troops: str
    name: str = ""


class Merge(Order, tag="merge"):
    """Join a column to another force in the same place."""

    column: Name
    into: Name


class Ready(Order, tag="ready"):
    """Finish disclosing your routes."""


class Fight(Order, tag="fight"):
    """Propose to settle the battle by dice, or with the landing rules; or agree to."""

    by: Way | None = None


class Survivors(Order, tag="survivors"):
    """Type in your survivors from a battle on your own table, and say who won."""

    troops: str
    winner: str = ""


class Reinforce(Order, tag="reinforce"):
    """Throw for the troops at sea."""


class Adjourn(Order, tag="adjourn"):
    """End this meeting."""


class Meet(Order, tag="meet"):
    """Propose to hold the next meeting, today unless you give a date; or agree to."""

    date: str = ""
    cap: Days | None = None


class Concede(Order, tag="concede"):
    """Give up the campaign."""


ColumnOrder = March | Halt | Split | Merge
ORDERS = (
    Declare,
    Embark,
    Sail,
    Disembark,
    March,
    Halt,
    Split,
    Merge,
    Ready,
    Fight,
    Survivors,
    Reinforce,
    Adjourn,
    Meet,
    Concede,
)
