"""What passes between a campaign and the rule set that fights one of its battles."""

from typing import Any, Literal

from decklog.domain.frozen import Frozen


class UnitCondition(Frozen):
    """The lasting harm that a unit has suffered, in terms that any rule set can convert."""

    harm: Literal["none", "damaged", "wrecked"] = "none"
    stopped: bool = False
    guns_lost: int = 0
    men_afloat: int = 0
    """How many of its men have not got ashore."""


class UnitRecord(Frozen):
    """A unit that goes into another rule set's battle, or comes out of it.

    The battle shows the `id` as the unit's name, and gives it back unchanged.
    """

    id: str
    side: str
    type: str
    strength: int = 1
    """Hulls or men. It comes back as 0 if the unit is lost."""
    condition: UnitCondition = UnitCondition()
    station: str = ""
    knots: int = 0
    turrets: int = 0
    hunts_submarines: bool = False


class Engagement(Frozen):
    """A call for a battle under `system`, whose scenario starts from `terms`.

    `seats` gives the campaign's side for each of the battle's. Units name the battle's sides.
    """

    system: str
    terms: dict[str, Any]
    seats: dict[str, str]
    units: tuple[UnitRecord, ...]


class Aftermath(Frozen):
    """What a battle gives back. Its sides are the battle's own."""

    winner: str | None
    units: tuple[UnitRecord, ...]
