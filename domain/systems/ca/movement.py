"""House: a ship moves her whole speed, and may turn one hexside in each hex that she enters."""

from collections.abc import Iterable, Iterator, Sequence

from decklog.domain.boards.hex_grid import FACINGS, Facing, Hex, Pose
from decklog.domain.errors import Refused
from decklog.domain.systems.ca.facts import Moved, SpeedChanged
from decklog.domain.systems.ca.night import lane_for
from decklog.domain.systems.ca.orders import OFF, Move
from decklog.domain.systems.ca.scenario import Effect
from decklog.domain.systems.ca.state import SeaTable, Ship, State
from decklog.domain.words import counted

FASTER, SLOWER = 1, 2

Course = tuple[Pose, ...]
"""Where she starts, and then each hex that she enters, with her facing as she leaves it."""


class Helm:
    """One ship's possible moves. Ruling: if she is boxed in she goes as far as she can, and if
    that is nowhere she may turn one hexside where she is."""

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
        """Off the map, if it is her way out and that is where this heading takes her."""
        for start in self.starts(facing):
            course = self.following(self._turns_to(facing, start), start)
            if course[-1].facing is facing and self.is_whole(course):
                return course
        return self.find(facing=facing)

    def nearest_to(self, facing: Facing) -> Course:
        """If she has to be turned aside, it is to a heading that she can sail on from."""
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
        """With these turns in the hexes that she enters and then straight, as far as is clear."""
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
        return len(course) > self.steps or course[-1].at not in self._water

    def ends(self) -> set[Pose]:
        """Every hex and facing on the map that she could end on."""
        poses = set(self.starts())
        for _ in range(self.steps):
            entered = {Pose(at.ahead(facing), facing) for at, facing in poses}
            clear = (pose for pose in entered if self._is_clear(pose.at))
            poses = {Pose(at, facing.turned(turn)) for at, facing in clear for turn in self.turns}
        return poses

    def starts(self, wanted: Facing | None = None) -> list[Pose]:
        """A ship that has been dead in the water moves off in any direction."""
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
        turn = start.facing.turn_to(facing) * (len(self.turns) > 1)
        return [1 if turn > 0 else -1] * abs(turn)

    def _has_sea_room(self, pose: Pose) -> bool:
        ahead = pose.at.ahead(pose.facing)
        return ahead in self._water or self._is_exit(ahead)

    def _is_clear(self, at: Hex) -> bool:
        return at in self._water and at not in self._ships

    def _is_exit(self, at: Hex) -> bool:
        return self._exit is not None and self._sea.edge_crossed(at) is self._exit


def course_for(order: Move, state: State) -> Course:
    """The course that an order describes, or the reason why there is none."""
    ship = state[order.ship]
    helm = Helm(ship, state)
    if order.to == OFF:
        if not state.scenario.exit_of(ship.side):
            raise Refused(f"{ship.name} has no edge to leave by in this scenario.")
        course, goal = helm.leaving(), "leave the map"
    elif order.to:
        here = helm.berth.at
        at = here if order.to == str(here) else state.scenario.sea.sea_hex(order.to)
        if at != here and at in state.occupied(ship.side):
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
    at, facing = helm.berth.pose
    if not helm.steps:
        held = (
            "the way ahead is land, a ship, or an edge that is not her exit, so she can only turn"
        )
        return f"in {at}, facing {facing}, {held if helm.speed else 'she is stopped'}"
    hexes = counted(helm.steps, "clear hex", "clear hexes")
    turning = "turning at most one hexside in each" if helm.turns[1:] else "and cannot turn"
    return f"from {at}, facing {facing}, she must enter {hexes}, {turning}"


def yet_to_act(side: str, state: State) -> list[Ship]:
    """Leaders first, so that a line does not get in its own way."""
    ships = [ship for ship in state.fleet(side) if ship.name not in state.acted]
    return sorted(ships, key=lambda ship: state.berths[ship.name].pose.lag)


def follow(name: str, course: Course, table: SeaTable) -> None:
    state, (at, facing) = table.state, course[-1]
    berth, wake = state.berths[name], tuple(pose.at for pose in course)
    moved = berth.but(at=at, facing=facing, adrift=berth.adrift and not wake[1:], wake=wake)
    table.declare(Moved(moved), lane=lane_for(state[name].side, state))


def steer(side: str, facing: Facing | None, table: SeaTable) -> None:
    for ship in yet_to_act(side, table.state):
        helm = Helm(ship, table.state)
        follow(ship.name, helm.nearest_to(facing or helm.berth.facing), table)


def speeds(ship: Ship, state: State) -> list[int]:
    """Those that she may change to."""
    now = state.berths[ship.name].speed
    fastest = min(now + FASTER, state.top_speed(ship))
    return [speed for speed in range(max(now - SLOWER, 0), fastest + 1) if speed != now]


def below_top_speed(side: str, state: State) -> list[Ship]:
    return [s for s in yet_to_act(side, state) if state.berths[s.name].speed < state.top_speed(s)]


def change_speed(name: str, speed: int, table: SeaTable) -> None:
    state = table.state
    changed = SpeedChanged(state.berths[name].but(speed=speed))
    table.declare(changed, lane=lane_for(state[name].side, state))
