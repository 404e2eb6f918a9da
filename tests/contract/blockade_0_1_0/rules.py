"""The game. Each watch, the runner steers for a channel in secret, and the cruiser searches one."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from decklog.domain.chance.dice import Roll
from decklog.domain.chance.table import Table
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import Fact
from decklog.domain.system import Order, Rule, Scenario


class Side(StrEnum):
    RUNNER = "runner"
    CRUISER = "cruiser"


class Channel(StrEnum):
    SWASH = "Swash"
    NARROWS = "Narrows"
    FAIRWAY = "Fairway"


SEA_ROOM = {Channel.SWASH: -1, Channel.NARROWS: 0, Channel.FAIRWAY: +1}
GUNFIRE = Roll("blockade.gunfire", 2, 6, {2: "miss", 6: "hit", 10: "raked"})
DAMAGE = {"miss": 0, "hit": 1, "raked": 2}
RULES = {
    GUNFIRE.rule: Rule(
        "Gunfire",
        published="A cruiser that finds the runner throws 2d6, adding 1 in the Fairway and taking "
        "1 off in the Swash. A 6 hits, for one point of hull. A 10 rakes her, for two.",
        failures=("miss",),
    )
}


class Night(Scenario, kw_only=True):
    runner: str
    cruiser: str
    watches: Annotated[int, Meta(ge=1, le=8)] = 4
    hull: Annotated[int, Meta(ge=1, le=9)] = 2
    automaton: tuple[Side, ...] = ()


class Steer(Order, tag="steer"):
    channel: Channel


class Search(Order, tag="search"):
    channel: Channel


class Steered(Fact, tag="blockade.steered"):
    channel: Channel


class WatchBegun(Fact, tag="blockade.watch-begun"):
    pass


class Searched(Fact, tag="blockade.searched"):
    channel: Channel
    found: bool
    damage: int = 0


class Sweep(Frozen):
    """What came of one watch's search."""

    channel: Channel
    found: bool


class PositionTaken(Fact, tag="blockade.position"):
    version: int
    sweeps: tuple[Sweep, ...]
    damage: int
    under_way: bool


class CoursePlotted(Fact, tag="blockade.course"):
    """The runner's secret part of a position."""

    version: int
    course: tuple[Channel, ...]


class State(Frozen):
    """`course` is the runner's channel in each watch. It is empty in the cruiser's view."""

    scenario: Night
    course: tuple[Channel, ...] = ()
    sweeps: tuple[Sweep, ...] = ()
    damage: int = 0
    under_way: bool = False

    @property
    def hull(self) -> int:
        return max(self.scenario.hull - self.damage, 0)

    @property
    def winner(self) -> Side | None:
        if not self.hull:
            return Side.CRUISER
        return Side.RUNNER if len(self.sweeps) >= self.scenario.watches else None

    @property
    def watch(self) -> int:
        return len(self.sweeps) + (self.winner is None)


def steer(channel: Channel, table: Table[State]) -> None:
    table.declare(Steered(channel), lane=Side.RUNNER)
    table.declare(WatchBegun())


def search(channel: Channel, table: Table[State]) -> None:
    if table.state.course[-1] == channel:
        gunfire = GUNFIRE.modified({f"in the {channel}": SEA_ROOM[channel]})
        shot = table.roll(gunfire, f"Firing on {table.state.scenario.runner}")
        table.declare(Searched(channel, found=True, damage=DAMAGE[shot]))
    else:
        table.declare(Searched(channel, found=False))


def evolve(state: State, fact: Fact) -> State:
    match fact:
        case Steered(channel):
            return state.but(course=(*state.course, channel))
        case WatchBegun():
            return state.but(under_way=True)
        case Searched(channel, found, damage):
            sweeps = (*state.sweeps, Sweep(channel, found))
            return state.but(sweeps=sweeps, damage=state.damage + damage, under_way=False)
        case PositionTaken(_, sweeps, damage, under_way):
            return state.but(sweeps=sweeps, damage=damage, under_way=under_way)
        case CoursePlotted(_, course):
            return state.but(course=course)
    raise TypeError(f"{fact.kind} is not a fact of this game")
