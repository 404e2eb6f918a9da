"""What the rules declare."""

from decklog.domain.boards.hex_grid import Facing, Hex
from decklog.domain.log.events import Fact
from decklog.domain.systems.portable.scenario import Loss
from decklog.domain.systems.portable.state import Salvo, Ship, Shot, Step, Turn


class PositionTaken(Fact, tag="portable.position"):
    version: int
    turn: Turn
    ships: tuple[Ship, ...]
    outcome: str | None = None


class Formed(Fact, tag="portable.formed"):
    ships: tuple[Ship, ...]


class FireDeclared(Fact, tag="portable.fire-declared"):
    """A turn begins. Whatever befalls them in it, these will fire as they are now."""

    turn: int
    sides: tuple[str, ...]
    engaged: tuple[str, ...]
    ready: tuple[Salvo, ...]


class StepBegun(Fact, tag="portable.step-begun"):
    step: Step
    sides: tuple[str, ...]


class Fired(Fact, tag="portable.fired"):
    shot: Shot
    hits: int


class Holed(Fact, tag="portable.holed"):
    ship: str
    points: int


class GunLost(Fact, tag="portable.gun-lost"):
    ship: str
    battery: str
    next_loss: int


class Slowed(Fact, tag="portable.slowed"):
    ship: str


class StandingSet(Fact, tag="portable.standing-set"):
    ships: tuple[str, ...]
    choice: Loss | None = None


class Moved(Fact, tag="portable.moved"):
    """`path` starts where she did."""

    ship: str
    path: tuple[Hex, ...]
    facing: Facing
    gone: bool = False


class Ended(Fact, tag="portable.ended"):
    outcome: str


FACTS = (
    PositionTaken,
    Formed,
    FireDeclared,
    StepBegun,
    Fired,
    Holed,
    GunLost,
    Slowed,
    StandingSet,
    Moved,
    Ended,
)
