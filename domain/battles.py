"""What passes between a campaign and the rule set that fights one of its battles.

It is in terms that any rule set can convert. Each has one adapter, which is its `stage` and its
`aftermath`, and ignores what it has no rule for.
"""

from decimal import Decimal
from typing import Annotated, Any, Literal

from msgspec import Meta, field

from decklog.domain.frozen import Frozen
from decklog.domain.log.events import Modifier
from decklog.domain.wording import seldom

PerCent = Annotated[int, Meta(ge=0, le=100)]
_Words = Annotated[str, Meta(max_length=200)]


class Particulars(Frozen, omit_defaults=True):
    """A ship as she was built. `guns` is as in `2 x 9.2, 16 x 6`, and `belt` is in inches."""

    kind: _Words = field(default="", name="class")
    tons: Annotated[int, Meta(ge=0, le=200_000)] = 0
    belt: _Words = ""
    guns: _Words = ""
    knots: Decimal | None = None
    tubes: Annotated[int, Meta(ge=0, le=200)] = 0


class UnitCondition(Frozen, omit_defaults=True):
    """The lasting harm that a unit has suffered, besides its loss of strength.

    `guns`, `speed` and `torpedoes` are the percentages that it has left. `guns` has one for each
    battery, from the heaviest, and none if they are whole.
    """

    harm: Annotated[Literal["none", "damaged", "wrecked"], seldom("Harm")] = "none"
    stopped: Annotated[bool, seldom("Stopped")] = False
    guns_lost: Annotated[int, seldom("Guns lost")] = 0
    men_afloat: Annotated[int, seldom("Men afloat")] = 0
    """How many of its men have not got ashore."""
    guns: tuple[PerCent, ...] = ()
    speed: PerCent = 100
    torpedoes: PerCent = 100


class UnitRecord(Frozen):
    """A unit that goes into another rule set's battle, or comes out of it.

    The battle shows the `id` as the unit's name, and gives it back unchanged.
    """

    id: str
    side: str
    type: str
    strength: int = 1
    """Men, or a ship's flotation. It comes back as 0 if the unit is lost."""
    condition: UnitCondition = UnitCondition()
    station: str = ""
    knots: int = 0
    turrets: int = 0
    hunts_submarines: bool = False
    full: int = 0
    """Its strength when it is whole, if the campaign keeps that."""
    ship: Particulars | None = None
    """It is None for troops."""
    hours_late: int = 0
    gunnery: Modifier | None = None
    """A house modifier to its fire, named for its cause, such as its captain."""
    broke_off: bool = False
    """Whether it left the battle before the end."""


class Setting(Frozen):
    """Where and when a battle is. Bearings are in degrees, clockwise from north, from the field."""

    title: str
    place: str = ""
    date: str = ""
    """In ISO form, if the campaign's calendar is ours."""
    night: bool = False
    attacker: str = ""
    comes_from: dict[str, int] = {}
    """The bearing of each side's approach. One that was there already may have none."""
    coast: int | None = None
    automaton: tuple[str, ...] = ()
    options: dict[str, Any] = {}
    """Keys of the rule set's own scenario, as the players have written them."""


class Engagement(Frozen):
    """A call for a battle under `system`.

    `seats` gives the campaign's side for each of the sides that the setting and the units name.
    """

    system: str
    setting: Setting
    seats: dict[str, str]
    units: tuple[UnitRecord, ...]

    def with_sides(self, names: dict[str, str]) -> "Engagement":
        """The same call, with each of its sides under the name that the battle's rules have."""
        setting = self.setting
        return Engagement(
            self.system,
            setting.but(
                attacker=names.get(setting.attacker, ""),
                comes_from={names[side]: way for side, way in setting.comes_from.items()},
                automaton=tuple(names[side] for side in setting.automaton),
            ),
            {names[side]: seat for side, seat in self.seats.items()},
            tuple(unit.but(side=names[unit.side]) for unit in self.units),
        )


class Aftermath(Frozen):
    """What a battle gives back. Its sides are the battle's own, and `seats` has the campaign's."""

    winner: str | None
    units: tuple[UnitRecord, ...]
    seats: dict[str, str] = {}
    """The core fills this in."""
