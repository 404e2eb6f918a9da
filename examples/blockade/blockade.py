"""Blockade: each watch, a runner steers for a channel in secret, and a cruiser searches one."""

from enum import StrEnum
from random import Random
from typing import Annotated

from msgspec import Meta

from decklog.domain import kit
from decklog.domain.boards.open_table import Point
from decklog.domain.chance.dice import Roll
from decklog.domain.chance.table import Table
from decklog.domain.frozen import Frozen
from decklog.domain.scene import Condition, Line, Region, Scene, Shape, Sheet, Spot, Text, Unit
from decklog.domain.system import Rule, Scenario, Score, Telling, Weight

Side = StrEnum("Side", ["RUNNER", "CRUISER"])
Channel = StrEnum("Channel", {"SWASH": "Swash", "NARROWS": "Narrows", "FAIRWAY": "Fairway"})
KEY = "Each search is marked with its watch: grey if it found nothing, and red if it found her."


class Night(Scenario, kw_only=True):
    runner: str
    cruiser: str
    watches: Annotated[int, Meta(ge=1, le=8)] = 4
    hull: Annotated[int, Meta(ge=1, le=9)] = 2
    automaton: tuple[Side, ...] = ()


class Sweep(Frozen):
    channel: Channel
    found: bool


class State(Frozen):
    scenario: Night
    course: tuple[Channel, ...] = ()  # It is empty in the cruiser's view.
    sweeps: tuple[Sweep, ...] = ()
    damage: int = 0
    under_way: bool = False

    @property
    def hull(self) -> int:
        return max(self.scenario.hull - self.damage, 0)

    @property
    def outcome(self) -> Side | None:
        if not self.hull:
            return Side.CRUISER
        return Side.RUNNER if len(self.sweeps) >= self.scenario.watches else None


class PositionTaken(kit.Position, tag="blockade.position"):
    sweeps: tuple[Sweep, ...]
    damage: int
    under_way: bool


class CoursePlotted(kit.Position, tag="blockade.course"):
    lane = Side.RUNNER
    course: tuple[Channel, ...]


class Steer(kit.GameOrder, tag="steer"):
    """Choose this watch's channel. The cruiser is not told which."""

    wording = "steer for the {channel}"
    secret = True
    channel: Channel

    def carry_out(self, side: str, table: Table[State]) -> None:
        table.declare(Steered(self.channel), lane=Side.RUNNER)
        table.declare(WatchBegun())


class Steered(kit.GameFact, tag="blockade.steered"):
    wording = "{scenario.runner} steers for the {channel}."
    channel: Channel

    def apply(self, state: State) -> State:
        return state.but(course=(*state.course, self.channel))


class WatchBegun(kit.Update, tag="blockade.watch-begun"):
    wording = "{scenario.runner} is under way in the dark."
    also_sets = {"under_way": True}


GUNFIRE = Rule(
    "Gunfire",
    id="blockade.gunfire",
    published="A cruiser that finds the runner throws 2d6, adding 1 in the Fairway and taking "
    "1 off in the Swash. A 6 hits, for one point of hull. A 10 rakes her, for two.",
    failures=("miss",),
)
SHOT = Roll(GUNFIRE.id, 2, 6, {2: "miss", 6: "hit", 10: "raked"})
SEA_ROOM = {Channel.SWASH: -1, Channel.NARROWS: 0, Channel.FAIRWAY: +1}
DAMAGE = {"miss": 0, "hit": 1, "raked": 2}


class Search(kit.GameOrder, tag="search"):
    """Search one channel, and fire on the runner if she is in it."""

    wording = "search the {channel}"
    channel: Channel

    def carry_out(self, side: str, table: Table[State]) -> None:
        damage = 0
        if found := table.state.course[-1] == self.channel:
            shot = SHOT.modified({f"in the {self.channel}": SEA_ROOM[self.channel]})
            damage = DAMAGE[table.roll(shot, f"Firing on {table.state.scenario.runner}")]
        table.declare(Searched(self.channel, found, damage))


class Searched(kit.GameFact, tag="blockade.searched"):
    channel: Channel
    found: bool
    damage: int = 0

    def apply(self, state: State) -> State:
        sweeps = (*state.sweeps, Sweep(self.channel, self.found))
        return state.but(sweeps=sweeps, damage=state.damage + self.damage, under_way=False)

    def tell(self, before: State) -> Telling:
        night, after = before.scenario, self.apply(before)
        text = f"{night.cruiser} searches the {self.channel} in vain."
        if self.found:
            shot = ("misses", "hits her", "rakes her")[self.damage]
            text = f"{night.cruiser} finds {night.runner} in the {self.channel}, and {shot}."
        end = f" {Blockade().situation(after)}" if after.outcome else ""
        return Telling(text + end, Weight.NEWS, closes=True)


class Blockade(kit.Rulebook[Night, State]):
    name = "blockade"
    sequence = (
        kit.Step("steering", "until the runner has steered", Side.RUNNER, (Steer,)),
        kit.Step("searching", "while the cruiser is searching", Side.CRUISER, (Search,)),
    )
    amendable = ("watches", "automaton")
    sealed_orders_show = True
    turn_name = "Watch"

    def phase(self, view: State) -> str:
        return "searching" if view.under_way else "steering"

    def turn(self, view: State) -> int:
        return len(view.sweeps) if view.outcome else len(view.sweeps) + 1

    def deal(self, view: State, side: str, random: Random) -> State:
        """Makes up a course that agrees with what the cruiser's searches have found."""
        ways = [[c for c in Channel if (c == s.channel) == s.found] for s in view.sweeps]
        ways += [list(Channel)] if view.under_way else []
        return view if side == Side.RUNNER else view.but(course=tuple(map(random.choice, ways)))

    def situation(self, view: State) -> str:
        runner, cruiser = view.scenario.runner, view.scenario.cruiser
        if view.outcome:
            return f"{runner} is safe in port." if view.hull else f"{runner} is sunk."
        step = f"{cruiser} is to search" if view.under_way else f"{runner} is to steer"
        return f"Watch {self.turn(view)} of {view.scenario.watches}: {step}."

    def sheets(self, view: State) -> list[Sheet]:
        row = (view.scenario.runner, f"{view.hull} of {view.scenario.hull}", ", ".join(view.course))
        return [Sheet("The runner", ("Ship", "Hull", "Course"), (row,))]

    def score(self, view: State) -> Score:
        line = f"The {view.outcome} wins." if view.outcome else f"Hull left: {view.hull}."
        return Score((line,), view.outcome, {"points of hull lost": view.scenario.hull - view.hull})

    def scene(self, view: State) -> Scene:
        """Each channel is a row, and each watch a column. Unseen, she stays where last found."""
        night, port = view.scenario, _at(view.scenario.watches + 1, Channel.NARROWS)
        quay, edge = Point(port.x - 30, port.y), port.x + 50
        shore = (Point(quay.x, 0), port, Point(quay.x, 300), Point(edge, 300), Point(edge, 0))
        board: list[Shape] = [Region((shore,), "land")]
        for channel in Channel:
            end = _at(night.watches, channel)
            board.append(Line((Point(0, end.y), end, port), "route"))
            board.append(Text(Point(10, end.y + 12), channel, "start"))
        shapes: list[Shape] = []
        at = _at(night.watches, Channel.NARROWS)
        for watch, sweep in enumerate(view.sweeps, start=1):
            at = _at(watch, sweep.channel)
            shapes += [Spot(at.moved(180, 32), 8, "danger" if sweep.found else "blank", str(watch))]
        shapes.append(Unit(at.moved(0, 32), 44, "warship", 1, night.cruiser, night.cruiser, 270))
        course = [_at(watch, channel) for watch, channel in enumerate(view.course, start=1)]
        found = [_at(watch, s.channel) for watch, s in enumerate(view.sweeps, start=1) if s.found]
        home = [quay] if view.outcome is Side.RUNNER else []
        track = (Point(80, 150), *(course or found), *home)
        seen: Condition = ("damaged" if view.damage else "sound") if course or home else "hidden"
        shapes += [Line(track, "march", 0)] if course else []
        state = seen if view.hull else "lost"
        shapes.append(Unit(track[-1], 36, "merchant", 0, night.runner, night.runner, 90, state))
        return Scene(edge, 300, (*board, Spot(port, 8, "port")), tuple(shapes), key=KEY)


def _at(watch: int, channel: Channel) -> Point:
    return Point(100 * watch + 50, 250 - 100 * list(Channel).index(channel))
