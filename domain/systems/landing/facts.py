"""What the landing rules declare."""

from decklog.domain.boards.open_table import Point
from decklog.domain.log.events import Fact
from decklog.domain.systems.landing.scenario import Weapon
from decklog.domain.systems.landing.state import Unit


class PositionTaken(Fact, tag="landing.position"):
    version: int
    units: tuple[Unit, ...]
    side: str
    move: int
    shots: tuple[tuple[Point, Point], ...]
    over: bool
    winner: str | None


class Moved(Fact, tag="landing.moved"):
    unit: Unit


class Landed(Fact, tag="landing.landed"):
    ship: Unit
    party: Unit


class Joined(Fact, tag="landing.joined"):
    unit: Unit
    joiner: str


class Fired(Fact, tag="landing.fired"):
    firer: Unit
    target: Unit
    weapon: Weapon


class Fought(Fact, tag="landing.fought"):
    """One round of a melee."""

    attacker: Unit
    defender: Unit


class Yielded(Fact, tag="landing.yielded"):
    """If the loser is a ship, she now has the winner's side and a prize crew."""

    winner: Unit
    loser: Unit


class TurnBegun(Fact, tag="landing.turn-begun"):
    move: int
    side: str


class Ended(Fact, tag="landing.ended"):
    winner: str | None


FACTS = (PositionTaken, Moved, Landed, Joined, Fired, Fought, Yielded, TurnBegun, Ended)
