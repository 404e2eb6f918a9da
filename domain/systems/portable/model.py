"""Where an action stands. Nothing in it is secret."""

from enum import StrEnum
from typing import Annotated

from decklog.domain.boards.hex_grid import Facing, Hex, Pose
from decklog.domain.chance.table import Table
from decklog.domain.frozen import Frozen
from decklog.domain.invariants import Count, Dice, SomeDice, between, distinct, filed_by
from decklog.domain.kit.units import HasUnits, ShipName, Side
from decklog.domain.log.events import Modifier
from decklog.domain.systems.portable.scenario import Grade, Loss, PortableScenario
from decklog.domain.wording import UNSHOWN, Wording

TORPEDOES = "torpedoes"


class Phase(StrEnum):
    FIRE = "fire"
    MOVE = "move"


class Battery(Frozen, omit_defaults=True):
    """All her guns of one calibre. It last fired at `target`, in the turn `fired`."""

    name: str
    grade: Grade
    dice: Dice
    bonus: Annotated[int, between(-20, 20)] = 0
    target: Annotated[str, Wording("Last target")] = ""
    fired: Annotated[int, Wording("Last fired in turn")] = 0


class Ship(Frozen, omit_defaults=True):
    """`batteries` run from the heaviest, and `next_loss` is the place that the rotation is at.

    `old_damage` is the flotation that she lost before this action. `arrives` is 0 once she has.
    """

    name: str
    side: Side
    at: Annotated[Hex, between(0, 99), Wording("Hex")]
    facing: Facing
    armour: Grade
    full_flotation: Annotated[int, between(1, 1_000), Wording("Flotation when whole", "points")]
    flotation: Annotated[int, between(-1_000, 1_000), Wording("Flotation left", "points")]
    critical: Annotated[int, Wording("Critical at", "points")]
    speed: Annotated[int, between(0, 30), Wording("Speed", "hexes")]
    batteries: Annotated[tuple[Battery, ...], distinct(lambda battery: battery.name)]
    torpedo_dice: Dice = 0
    destroyer: bool = False
    next_loss: Annotated[int, Wording("Next battery to lose a gun, from 0")] = 0
    standing: Annotated[Loss | None, Wording("What she gives up to a six")] = None
    wake: Annotated[tuple[Hex, ...], UNSHOWN] = ()
    gone: Annotated[bool, Wording("She has left the action")] = False
    old_damage: Annotated[Count, Wording("Flotation lost before this action", "points")] = 0
    arrives: Annotated[Count, Wording("Arrives in turn (0 once she has)")] = 0
    gunnery: Modifier | None = None

    @property
    def pose(self) -> Pose:
        return Pose(self.at, self.facing)

    @property
    def present(self) -> bool:
        return self.flotation > 0 and not self.gone and not self.arrives

    @property
    def why_out(self) -> str:
        if self.arrives and self.flotation > 0:
            return f"does not arrive until turn {self.arrives}"
        return "has left the action" if self.gone else "" if self.flotation > 0 else "has sunk"

    @property
    def breaking_off(self) -> bool:
        return self.flotation <= self.critical

    @property
    def armed(self) -> bool:
        return any(battery.dice for battery in self.batteries)

    def battery(self, name: str) -> Battery:
        return next(battery for battery in self.batteries if battery.name == name)


class Salvo(Frozen):
    """A battery, or her torpedoes, as it was when the turn's fire was declared."""

    ship: ShipName
    weapon: str
    dice: SomeDice


class Shot(Frozen):
    salvo: Salvo
    target: ShipName


class Turn(Frozen):
    """`sides` have yet to finish this step. `engaged` is the ships that began the turn afloat."""

    number: int
    step: Phase
    sides: Annotated[tuple[Side, ...], distinct(str)]
    engaged: tuple[str, ...] = ()
    ready: tuple[Salvo, ...] = ()
    shots: tuple[Shot, ...] = ()
    moved: tuple[str, ...] = ()
    first: str = ""
    """The side that moves first in this turn, and so fires first in the next."""


class State(Frozen, HasUnits[Ship]):
    scenario: PortableScenario
    turn: Turn
    ships: Annotated[dict[str, Ship], filed_by("name")] = {}
    outcome: str | None = None

    def occupied(self) -> set[Hex]:
        """Fire is simultaneous, so a ship that it sinks is in the way until it is over."""
        sinking = self.turn.engaged if self.turn.step is Phase.FIRE else ()
        return {ship.at for ship in self.ships.values() if ship.present or ship.name in sinking}

    def then(self, **changes: object) -> "State":
        return self.but(turn=self.turn.but(**changes))


SeaTable = Table[State]
