"""Where an action stands. Nothing in it is secret."""

from enum import StrEnum

from decklog.domain.boards.hex_grid import Facing, Hex, Pose
from decklog.domain.chance.table import Table
from decklog.domain.frozen import Frozen
from decklog.domain.systems.portable.scenario import Grade, Loss, PortableScenario

TORPEDOES = "torpedoes"


class Step(StrEnum):
    FIRE = "fire"
    MOVE = "move"


class Battery(Frozen, omit_defaults=True):
    """All her guns of one calibre. It last fired at `target`, in the turn `fired`."""

    name: str
    grade: Grade
    dice: int
    bonus: int = 0
    target: str = ""
    fired: int = 0


class Ship(Frozen, omit_defaults=True):
    """`batteries` run from the heaviest, and `next_loss` is the place that the rotation is at."""

    name: str
    side: str
    at: Hex
    facing: Facing
    armour: Grade
    full_flotation: int
    flotation: int
    critical: int
    speed: int
    batteries: tuple[Battery, ...]
    torpedo_dice: int = 0
    destroyer: bool = False
    next_loss: int = 0
    standing: Loss | None = None
    wake: tuple[Hex, ...] = ()
    gone: bool = False

    @property
    def pose(self) -> Pose:
        return Pose(self.at, self.facing)

    @property
    def present(self) -> bool:
        return self.flotation > 0 and not self.gone

    @property
    def breaking_off(self) -> bool:
        return self.flotation <= self.critical

    def battery(self, name: str) -> Battery:
        return next(battery for battery in self.batteries if battery.name == name)


class Salvo(Frozen):
    """A battery, or her torpedoes, as it was when the turn's fire was declared."""

    ship: str
    weapon: str
    dice: int


class Shot(Frozen):
    salvo: Salvo
    target: str


class Turn(Frozen):
    """`sides` have yet to finish this step. `engaged` is the ships that began the turn afloat."""

    number: int
    step: Step
    sides: tuple[str, ...]
    engaged: tuple[str, ...] = ()
    ready: tuple[Salvo, ...] = ()
    shots: tuple[Shot, ...] = ()
    moved: tuple[str, ...] = ()
    first: str = ""
    """The side that moves first in this turn, and so fires first in the next."""


class State(Frozen):
    scenario: PortableScenario
    turn: Turn
    ships: dict[str, Ship] = {}
    outcome: str | None = None

    def __getitem__(self, name: str) -> Ship:
        return self.ships[name]

    def fleet(self, side: str) -> list[Ship]:
        return [ship for ship in self.ships.values() if ship.side == side]

    def enemies(self, side: str) -> list[Ship]:
        return [ship for ship in self.ships.values() if ship.side != side and ship.present]

    def occupied(self) -> set[Hex]:
        """Fire is simultaneous, so a ship that it sinks is in the way until it is over."""
        sinking = self.turn.engaged if self.turn.step is Step.FIRE else ()
        return {ship.at for ship in self.ships.values() if ship.present or ship.name in sinking}

    def with_ships(self, *ships: Ship) -> "State":
        return self.but(ships=self.ships | {ship.name: ship for ship in ships})

    def then(self, **changes: object) -> "State":
        return self.but(turn=self.turn.but(**changes))


SeaTable = Table[State]
