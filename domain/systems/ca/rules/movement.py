"""Movement, leaving the map, and changes of speed."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from decklog.domain import kit
from decklog.domain.boards.hex_grid import FACINGS, Facing, Hex, Pose
from decklog.domain.boards.hex_sea import OFF, destination
from decklog.domain.errors import Refused
from decklog.domain.kit.hex_chart import HexChart
from decklog.domain.map_input import Outlook
from decklog.domain.scene import Line
from decklog.domain.system import Name, OrderField, Rule, Telling, Weight
from decklog.domain.systems.ca.model import Berth, SeaTable, Ship, State
from decklog.domain.systems.ca.rules import night
from decklog.domain.systems.ca.scenario import Effect
from decklog.domain.words import counted, listed

FASTER, SLOWER = 1, 2
_COMPASS: dict[str, str] = {facing: facing.value for facing in FACINGS}

MOVEMENT = Rule(
    "Movement",
    id="ca.movement",
    house="A ship moves her whole speed, and may turn one hexside in each hex that she enters. "
    f"Speed may rise by {FASTER} or fall by {SLOWER}. One ship to a hex.",
)

Course = tuple[Pose, ...]
"""Where she starts, and then each hex that she enters, with her facing as she leaves it."""


class Helm:
    """Finds the courses that one ship may take.

    Ruling: if she is boxed in she goes as far as she can, which is `steps` hexes. If that is
    nowhere, she may turn one hexside where she is.
    """

    def __init__(self, ship: Ship, state: State) -> None:
        self.berth = berth = state.berths[ship.name]
        self._sea, self._water = state.scenario.sea, state.scenario.sea.water
        self._ships = state.occupied(ship.side) - {berth.at}
        way_out = state.scenario.exit_of(ship.side)
        self._exit = way_out.edge if way_out else None
        self.turns = (0,) if ship.suffering(Effect.NO_TURNS) else (0, 1, -1)
        self.speed = self.steps = max(berth.speed - ship.suffering(Effect.SLOWER), 0)
        while not (self.is_whole(self.following(())) or self.find() or self.leaving()):
            self.steps -= 1

    def find(self, to: Hex | None = None, facing: Facing | None = None) -> Course | None:
        """A course that ends on the map. She turns to `facing` as soon as she can."""
        return self._search(to, facing, leave=False)

    def leaving(self) -> Course | None:
        return self._search(None, None, leave=True) if self._exit else None

    def steering(self, facing: Facing) -> Course | None:
        """A course that ends on this heading. It leaves the map if that takes her over her exit."""
        for start in self.starts(facing):
            course = self.following(self._turns_to(facing, start), start)
            if course[-1].facing is facing and self.is_whole(course):
                return course
        return self.find(facing=facing)

    def nearest_to(self, facing: Facing) -> Course:
        """The course that ends nearest to this heading, with room to sail on if there is any."""
        held = self.speed > 0 and self.steps == 0
        plain = self.following(self._turns_to(facing, self.berth.pose))
        if self.is_whole(plain) and plain[-1].facing is facing and not held:
            return plain
        facings = sorted(
            FACINGS,
            key=lambda other: (held and other is self.berth.facing, abs(facing.turn_to(other))),
        )
        courses = [course for course in map(self.steering, facings) if course]
        onward = (c for c in courses if self._has_sea_room(c[-1]))
        course = next(onward, None) or next(iter(courses), None) or self.leaving()
        assert course is not None
        return course

    def following(self, turns: Iterable[int], start: Pose | None = None) -> Course:
        """Makes these turns, one in each hex, and then runs straight as far as is clear."""
        course, turning = [start or self.berth.pose], iter(turns)
        while len(course) <= self.steps and course[-1].at in self._water:
            at, facing = course[-1]
            ahead = at.ahead(facing)
            if self._is_clear(ahead):
                course.append(Pose(ahead, facing.turned(next(turning, 0))))
            elif self._is_exit(ahead):
                course.append(Pose(ahead, facing))
            else:
                break
        return tuple(course)

    def is_whole(self, course: Course) -> bool:
        """Whether the course uses all of her move, or takes her off the map."""
        return len(course) > self.steps or course[-1].at not in self._water

    def ends(self) -> set[Pose]:
        """Every hex and facing on the map that she could end on."""
        poses = set(self.starts())
        for _ in range(self.steps):
            entered = {Pose(at.ahead(facing), facing) for at, facing in poses}
            clear = (pose for pose in entered if self._is_clear(pose.at))
            poses = {Pose(at, facing.turned(turn)) for at, facing in clear for turn in self.turns}
        return poses

    def destinations(self) -> dict[str, list[str]]:
        """Each place that an order may send her to, with the facings that she may have there."""
        places: dict[str, list[str]] = {OFF: []} if self.leaving() else {}
        for at, facing in sorted(self.ends()):
            places.setdefault(str(at), []).append(facing)
        return places

    def starts(self, wanted: Facing | None = None) -> list[Pose]:
        """How she may face as she moves off, which is any way if she was dead in the water."""
        at, facing = self.berth.pose
        turns: Sequence[int] = (0,)
        if self.speed:
            turns = range(6) if self.berth.adrift else turns if self.steps else self.turns
        poses = (Pose(at, facing.turned(turn)) for turn in turns)
        return sorted(poses, key=lambda pose: abs(pose.facing.turn_to(wanted or facing)))

    def _search(self, to: Hex | None, wanted: Facing | None, *, leave: bool) -> Course | None:
        tried: set[tuple[Pose, int]] = set()

        def onward(course: Course) -> Iterator[Course]:
            (at, facing), left = course[-1], self.steps + 1 - len(course)
            ahead = at.ahead(facing)
            if not left:
                if not leave and to in (None, at) and wanted in (None, facing):
                    yield course
            elif leave and self._is_exit(ahead):
                yield (*course, Pose(ahead, facing))
            elif self._is_clear(ahead) and self._is_within(ahead, left - 1, to, leave):
                facings = [facing.turned(turn) for turn in self.turns]
                for turned in sorted(facings, key=lambda f: abs(f.turn_to(wanted or facing))):
                    if (step := (Pose(ahead, turned), left)) not in tried:
                        tried.add(step)
                        yield from onward((*course, step[0]))

        return next((found for start in self.starts(wanted) for found in onward((start,))), None)

    def _is_within(self, at: Hex, steps: int, to: Hex | None, leave: bool) -> bool:
        if leave and self._exit:
            return self._sea.hexes_to(self._exit, at) <= steps
        return to is None or at.range_to(to) <= steps

    def _turns_to(self, facing: Facing, start: Pose) -> list[int]:
        turn = start.facing.turn_to(facing) if self.turns[1:] else 0
        return [1 if turn > 0 else -1] * abs(turn)

    def _has_sea_room(self, pose: Pose) -> bool:
        ahead = pose.at.ahead(pose.facing)
        return ahead in self._water or self._is_exit(ahead)

    def _is_clear(self, at: Hex) -> bool:
        return at in self._water and at not in self._ships

    def _is_exit(self, at: Hex) -> bool:
        return self._exit is not None and self._sea.edge_crossed(at) is self._exit


def course_for(order: "Move", state: State) -> Course:
    """Finds the course that an order describes. It raises `Refused` if there is none."""
    ship = state[order.ship]
    helm = Helm(ship, state)
    if order.to == OFF:
        if not state.scenario.exit_of(ship.side):
            raise Refused(f"{ship.name} has no edge to leave by in this scenario.")
        course, goal = helm.leaving(), "leave the map"
    elif order.to:
        at = state.scenario.sea.sea_hex(order.to, here=helm.berth.at)
        if at != helm.berth.at and at in state.occupied(ship.side):
            raise Refused(f"{ship.name} cannot end in {at}: there is a ship in it.")
        course, goal = helm.find(at, order.facing), f"end in {at}"
    else:
        course = helm.steering(order.facing) if order.facing else helm.nearest_to(helm.berth.facing)
        goal = "end"
    if course is None:
        goal += f" facing {order.facing}" if order.facing else ""
        raise Refused(f"{ship.name} cannot {goal}: {limits(helm)}.")
    return course


def limits(helm: Helm) -> str:
    """Says what holds her back, as the end of a sentence."""
    at, facing = helm.berth.pose
    if not helm.steps:
        blocked = "the way ahead is land, a ship, or an edge that is not her exit"
        why = f"{blocked}, so she can only turn" if helm.speed else "she is stopped"
        return f"in {at}, facing {facing}, {why}"
    hexes = counted(helm.steps, "clear hex")
    turning = "turning at most one hexside in each" if helm.turns[1:] else "and cannot turn"
    return f"from {at}, facing {facing}, she must enter {hexes}, {turning}"


def yet_to_act(side: str, state: State) -> list[Ship]:
    """The ships still to act in this phase, leaders first, so that a line keeps clear of itself."""
    ships = [ship for ship in state.in_play(side) if ship.name not in state.acted]
    return sorted(ships, key=lambda ship: state.berths[ship.name].pose.lag)


def _unless_already(deed: str, typed: str, side: str, state: State) -> Ship:
    ship = state.own(typed, side)
    if ship.name in state.acted:
        raise Refused(f"{ship.name} has already {deed} in this turn.")
    return ship


def follow(name: str, course: Course, table: SeaTable) -> None:
    state, (at, facing) = table.state, course[-1]
    berth, wake = state.berths[name], tuple(pose.at for pose in course)
    moved = berth.but(at=at, facing=facing, adrift=berth.adrift and not wake[1:], wake=wake)
    table.declare(Moved(moved), lane=night.lane_for(state[name].side, state))


def steer(side: str, facing: Facing | None, table: SeaTable) -> None:
    for name, course in steered(side, facing, table.state).items():
        follow(name, course, table)


def steered(side: str, facing: Facing | None, state: State) -> dict[str, Course]:
    """The course of each ship yet to move, if all turn to this facing, or else go straight on."""
    courses = {}
    for ship in yet_to_act(side, state):
        helm = Helm(ship, state)
        courses[ship.name] = course = helm.nearest_to(facing or helm.berth.facing)
        state = state.with_berths(helm.berth.but(at=course[-1].at))
    return courses


def course_lines(courses: Iterable[Course], state: State) -> list[Line]:
    chart = HexChart(state.scenario.sea)
    return [chart.line((at for at, _ in course), "course") for course in courses if course[1:]]


def finish(side: str, table: SeaTable) -> None:
    """Ships that have not moved go straight on, and any that have crossed an edge are gone."""
    steer(side, None, table)
    state, sea = table.state, table.state.scenario.sea
    if off := [s.name for s in state.in_play(side) if sea.edge_crossed(state.berths[s.name].at)]:
        table.declare(Departed(tuple(off)))


class Move(night.SecretAtNight, tag="move"):
    """Move her whole speed: to a hex, or turning to a facing as soon as she can."""

    wording = "{ship} to move"
    routine = True
    ship: Name
    to: str = ""
    facing: Facing | None = None

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for ship in yet_to_act(side, view):
            yield cls.candidate(ship=ship.name, facing=list(FACINGS))

    def form(self, view: State, side: str) -> kit.Form:
        helm = Helm(view[self.ship], view)
        places, words = helm.destinations(), {"": "Any", OFF: "Off the map"}
        if helm.steps:
            yield OrderField("to", "To hex", list(places), now=str(helm.berth.at), words=words)
        if (facings := [facing for facing in FACINGS if helm.steering(facing)])[1:]:
            facings = [facing for facing in facings if facing in places.get(self.to, facings)]
            yield OrderField(
                "facing", "End facing", facings, now=helm.berth.facing, words=_COMPASS | words
            )

    def check(self, view: State, side: str) -> Self:
        to = destination(self.to)
        order = self.but(ship=_unless_already("moved", self.ship, side, view).name, to=to)
        course_for(order, view)
        return order

    def outlook(self, view: State, side: str) -> Outlook:
        course = course_for(self, view)
        at, facing = course[-1]
        ends = (
            f"ends in {at}, facing {facing}" if at in view.scenario.sea.water else "leaves the map"
        )
        return Outlook(f"{self.ship} {ends}.", course_lines([course], view))

    def carry_out(self, side: str, table: SeaTable) -> None:
        follow(self.ship, course_for(self, table.state), table)


class Steer(night.SecretAtNight, tag="steer"):
    """Move every ship that has not moved, turning as near to this facing as she can."""

    label = "Steer together"
    wording = "steer {facing}"
    facing: Facing

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for leader in yet_to_act(side, view)[:1]:
            yield cls.candidate(facing=list(map(view.berths[leader.name].facing.turned, range(6))))

    def form(self, view: State, side: str) -> kit.Form:
        yield OrderField("facing", "Turn towards", FACINGS, words=_COMPASS)

    def check(self, view: State, side: str) -> None:
        if not yet_to_act(side, view):
            raise Refused("Every ship has moved.")

    def outlook(self, view: State, side: str) -> Outlook:
        courses = steered(side, self.facing, view)
        text = f"{counted(len(courses), 'ship')} will steer {self.facing}, as the map shows."
        if off := [n for n, each in courses.items() if each[-1].at not in view.scenario.sea.water]:
            text += f" {listed(off)} will leave the map."
        return Outlook(text, course_lines(courses.values(), view))

    def carry_out(self, side: str, table: SeaTable) -> None:
        steer(side, self.facing, table)


def speeds(ship: Ship, state: State) -> list[int]:
    """The speeds that she may change to, from the lowest."""
    now = state.berths[ship.name].speed
    fastest = min(now + FASTER, state.top_speed(ship))
    return [speed for speed in range(max(now - SLOWER, 0), fastest + 1) if speed != now]


def below_top_speed(side: str, state: State) -> list[Ship]:
    return [s for s in yet_to_act(side, state) if state.berths[s.name].speed < state.top_speed(s)]


class ChangeSpeed(night.SecretAtNight, tag="speed"):
    """Change her speed, by +1 or by up to −2."""

    label = "Change speed"
    wording = "{ship} to change speed"
    ship: Name
    to: int

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for ship in yet_to_act(side, view):
            yield cls.candidate(ship=ship.name, to=kit.Legal(reversed(speeds(ship, view))))

    def form(self, view: State, side: str) -> kit.Form:
        yield OrderField("to", "New speed", unit="hexes", now=str(view.berths[self.ship].speed))

    def check(self, view: State, side: str) -> Self:
        ship = _unless_already("changed speed", self.ship, side, view)
        if self.to not in (allowed := speeds(ship, view)):
            choice = f"may change to {listed(allowed, 'or')}" if allowed else "cannot change it"
            raise Refused(f"{ship.name} is at speed {view.berths[ship.name].speed}, and {choice}.")
        return self.but(ship=ship.name)

    def carry_out(self, side: str, table: SeaTable) -> None:
        berth = table.state.berths[self.ship].but(speed=self.to)
        table.declare(SpeedChanged(berth), lane=self.lane(table.state, side))


class Full(night.SecretAtNight, tag="full"):
    """Every ship that can goes one faster."""

    label = "Work up speed together"
    wording = "full speed"

    def check(self, view: State, side: str) -> None:
        if not below_top_speed(side, view):
            raise Refused("No ship can go any faster in this turn.")

    def carry_out(self, side: str, table: SeaTable) -> None:
        for ship in below_top_speed(side, table.state):
            ChangeSpeed(ship.name, speeds(ship, table.state)[-1]).carry_out(side, table)


class Manoeuvred(kit.GameFact):
    """A ship has acted in this phase, and `berth` is how that leaves her."""

    berth: Berth

    def apply(self, state: State) -> State:
        return state.with_berths(self.berth).but(acted=(*state.acted, self.berth.ship))


class Moved(Manoeuvred, tag="ca.moved"):
    def tell(self, before: State) -> str:
        berth = self.berth
        if before.scenario.sea.edge_crossed(berth.at):
            return f"{berth.ship} steams off the map."
        stays = "cannot go on, and stays in" if berth.speed else "stays in"
        verb = "moves to" if berth.wake[1:] else stays
        return f"{berth.ship} {verb} {berth.at}, facing {berth.facing}."


class SpeedChanged(Manoeuvred, tag="ca.speed-changed"):
    def tell(self, before: State) -> str:
        ship, speed = self.berth.ship, self.berth.speed
        verb = "works up" if speed > before.berths[ship].speed else "slows"
        return f"{ship} {verb} to {speed}."


class Departed(kit.GameFact, tag="ca.departed"):
    ships: tuple[str, ...]

    def apply(self, state: State) -> State:
        return state.with_units(*(state[name].but(left=True) for name in self.ships))

    def tell(self, before: State) -> Telling:
        verb = "leave" if self.ships[1:] else "leaves"
        return Telling(f"{listed(self.ships)} {verb} the map.", Weight.NEWS)
