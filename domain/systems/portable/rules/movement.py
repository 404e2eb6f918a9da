"""Movement, and breaking off."""

from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from decklog.domain import kit
from decklog.domain.boards.hex_grid import FACINGS, Facing, Hex
from decklog.domain.boards.hex_sea import OFF, Edge, Sea, destination
from decklog.domain.errors import Refused
from decklog.domain.kit.hex_chart import HexChart
from decklog.domain.map_input import Outlook
from decklog.domain.system import Name, OrderField, Rule, Telling, Weight
from decklog.domain.systems.portable.model import SeaTable, Ship, State
from decklog.domain.words import counted, listed

MOVEMENT = Rule(
    "Movement",
    id="portable.move",
    published="A hex costs a movement point, and so does each turn of 60°.",
    parent="With no flotation a ship sinks. At her critical point she must break off.",
    ruling="She must then leave the map, or end further from the nearest enemy, if she can. "
    "No other ship may leave.",
    house="A hex holds one ship, and no other may pass through it.",
)


class Course(NamedTuple):
    """`path` starts where she is. It ends off the map if she is `leaving`."""

    path: tuple[Hex, ...]
    facing: Facing
    cost: int
    leaving: bool = False

    @property
    def end(self) -> Hex:
        return self.path[-1]

    @property
    def destination(self) -> str:
        """Where it ends, as an order would name it."""
        return OFF if self.leaving else str(self.end)


def courses(ship: Ship, state: State) -> Sequence[Course]:
    """The cheapest way to each hex and facing that she may end on, cheapest first."""
    (column, row), free_turn = ship.at, state.scenario.options.first_turn_free
    # Only ships nearby can be in her way, so a move elsewhere leaves her courses in the cache.
    near = (at for at in state.occupied() if abs(at.row - row) <= ship.speed)
    others = frozenset(at for at in near if abs(at.column - column) <= ship.speed)
    edge = state.scenario.edge_of(ship.side)
    every = _within_reach(ship, others, state.scenario.sea, edge, free_turn=free_turn)
    enemies = [enemy.at for enemy in state.enemies(ship.side)]
    if not (ship.breaking_off and enemies):
        return every
    now = clearance(ship.at, enemies)
    return [c for c in every if c.leaving or clearance(c.end, enemies) > now] or every


def clearance(at: Hex, enemies: list[Hex]) -> int:
    return min(map(at.range_to, enemies), default=0)


@lru_cache(maxsize=256)
def _within_reach(
    ship: Ship, occupied: frozenset[Hex], sea: Sea, edge: Edge | None, *, free_turn: bool
) -> tuple[Course, ...]:
    water, ships = sea.water, occupied - {ship.at}
    start: tuple[Hex, ...] = (ship.at,)
    queue = deque([(start, ship.facing, 0, free_turn)])
    found: dict[tuple[Hex, Facing], Course] = {}
    tried = set()
    while queue:
        path, facing, cost, free = queue.popleft()
        at = path[-1]
        if (at, facing, free) in tried:
            continue
        tried.add((at, facing, free))
        leaving = len(path) > 1 and at not in water
        found.setdefault((at, facing), Course(path, facing, cost, leaving))
        if leaving:
            continue
        if cost < ship.speed:
            ahead = at.ahead(facing)
            if (ahead in water and ahead not in ships) or _may_leave_by(ahead, ship, sea, edge):
                queue.append(((*path, ahead), facing, cost + 1, free))
        for turn in (1, -1):
            if free:
                queue.appendleft((path, facing.turned(turn), cost, False))
            elif cost < ship.speed:
                queue.append((path, facing.turned(turn), cost + 1, False))
    return tuple(found.values())


def _may_leave_by(at: Hex, ship: Ship, sea: Sea, own: Edge | None) -> bool:
    crossed = sea.edge_crossed(at)
    return crossed is not None and (ship.breaking_off or crossed is own)


def course_for(order: "Move", state: State) -> Course:
    """The course that an order describes, or the reason why there is none."""
    ship = state[order.ship]
    legal = (c for c in courses(ship, state) if order.facing in (None, c.facing))
    if order.to == OFF:
        course = next((c for c in legal if c.leaving), None)
    elif order.to:
        at = state.scenario.sea.sea_hex(order.to, here=ship.at)
        course = next((c for c in legal if c.end == at), None)
    else:
        course = steaming(ship, order.facing, state)
    if course is None:
        raise Refused(_why_not(order, ship, state))
    return course


def steaming(ship: Ship, facing: Facing | None, state: State) -> Course | None:
    """Her longest straight course, after turning to the facing if one is given."""
    facing = facing or ship.facing
    line = tuple(ship.at.ahead(facing, hexes) for hexes in range(ship.speed + 1))
    legal = (course for course in courses(ship, state) if course.facing is facing)
    straight = (course for course in legal if course.path == line[: len(course.path)])
    return max(straight, key=lambda course: len(course.path), default=None)


def _why_not(order: "Move", ship: Ship, state: State) -> str:
    if order.to == OFF and not ship.breaking_off:
        if edge := state.scenario.edge_of(ship.side):
            return f"{ship.name} may leave only by the {edge} edge, and cannot cross it this turn."
        return f"{ship.name} may leave the map only once she has to break off."
    goal = {OFF: "leave the map", "": "steam on"}.get(order.to, f"reach {order.to}")
    goal += f" facing {order.facing}" if order.facing else ""
    if order.to not in ("", OFF, str(ship.at)) and Hex.named(order.to) in state.occupied():
        return f"{ship.name} cannot {goal}: there is a ship in it."
    limit = f"she has {ship.speed} points, and each hex or 60° turn costs one"
    if ship.breaking_off:
        limit += ". She is breaking off, so she must also open the range or leave"
    return f"{ship.name} cannot {goal}: {limit}."


def flight(ship: Ship, state: State) -> Course:
    """Her course when she breaks off: off the map, or else as far from the enemy as she can."""
    enemies = [enemy.at for enemy in state.enemies(ship.side)]
    return max(courses(ship, state), key=lambda c: (c.leaving, clearance(c.end, enemies)))


def yet_to_move(side: str, state: State) -> list[Ship]:
    """The ships still to move, leaders first, so that a line does not get in its own way."""
    ships = [ship for ship in state.in_play(side) if ship.name not in state.turn.moved]
    return sorted(ships, key=lambda ship: ship.pose.lag)


def follow(name: str, course: Course, table: SeaTable) -> None:
    table.declare(Moved(name, course.path, course.facing, course.leaving))


def finish(side: str, table: SeaTable) -> None:
    for ship in yet_to_move(side, table.state):
        if ship.breaking_off:
            follow(ship.name, flight(ship, table.state), table)


_FACINGS = dict(
    zip(
        FACINGS,
        ("North", "North-east", "South-east", "South", "South-west", "North-west"),
        strict=True,
    )
)


class Move(kit.GameOrder, tag="move"):
    """Move her to a hex, or turn her to a facing and steam on at full speed."""

    wording = "{ship} to move"
    routine = True
    ship: Name
    to: str = ""
    facing: Facing | None = None

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        for ship in yet_to_move(side, view):
            yield from cls.candidates_for(view, side, ship.name)

    @classmethod
    def candidates_for(cls, view: State, side: str, unit: str) -> kit.Candidates:
        if (ship := view.ships.get(unit)) and ship.side == side and not ship.why_out:
            ends = {course.destination for course in courses(ship, view)}
            yield cls.candidate(ship=unit, to=kit.Legal(sorted(ends)))

    def form(self, view: State, side: str) -> kit.Form:
        ship = view[self.ship]
        ends = (c.facing for c in courses(ship, view) if self.to in ("", c.destination))
        facings = sorted(set(ends), key=FACINGS.index)
        places = {"": "Straight on at full speed", OFF: "Off the map"}
        yield OrderField("to", "To hex", now=str(ship.at), words=places)
        words = {"": "As she comes"} | _FACINGS
        yield OrderField("facing", "Facing", facings, now=ship.facing, words=words)

    def warning(self, view: State, side: str) -> str:
        is_leaving = course_for(self, view).leaving
        return f"Take {self.ship} off the map? She cannot come back." if is_leaving else ""

    def outlook(self, view: State, side: str) -> Outlook:
        course, points = course_for(self, view), counted(view[self.ship].speed, "point")
        where = "off the map" if course.leaving else f"{course.end}, facing {course.facing}"
        line = HexChart(view.scenario.sea).line(course.path, "course")
        text = f"{self.ship}: {where}, for {course.cost} of her {points}."
        return Outlook(text, [line] if course.path[1:] else [])

    def check(self, view: State, side: str) -> Self:
        ship = view.own(self.ship, side)
        if ship.name in view.turn.moved:
            raise Refused(f"{ship.name} has moved in this turn.")
        order = self.but(ship=ship.name, to=destination(self.to))
        course_for(order, view)
        return order

    def carry_out(self, side: str, table: SeaTable) -> None:
        follow(self.ship, course_for(self, table.state), table)


class Steam(kit.GameOrder, tag="steam"):
    """The ships that have not moved steam on at full speed, after turning to any facing given."""

    label = "Steam on together"
    wording = "steam on"
    routine = True
    facing: Facing | None = None

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        yield cls.candidate(facing=list(FACINGS))

    def form(self, view: State, side: str) -> kit.Form:
        yield OrderField("facing", "Turn first to", words={"": "No turn"} | _FACINGS)

    def warning(self, view: State, side: str) -> str:
        gone = [name for name, course in self._courses(view, side).items() if course.leaving]
        return f"This takes {listed(gone)} off the map for good. Go on?" if gone else ""

    def outlook(self, view: State, side: str) -> Outlook:
        chart, found = HexChart(view.scenario.sea), self._courses(view, side)
        text = f"{counted(len(found), 'ship steams', 'ships steam')} on."
        if left := [ship.name for ship in yet_to_move(side, view) if ship.name not in found]:
            text += f" {listed(left)} cannot."
        return Outlook(text, [chart.line(c.path, "course") for c in found.values() if c.path[1:]])

    def check(self, view: State, side: str) -> None:
        if not any(steaming(ship, self.facing, view) for ship in yet_to_move(side, view)):
            raise Refused("No ship that has yet to move can steam that way.")

    def carry_out(self, side: str, table: SeaTable) -> None:
        for name, course in self._courses(table.state, side).items():
            follow(name, course, table)

    def _courses(self, state: State, side: str) -> dict[str, Course]:
        """A ship that cannot do as she is told is left for her own order."""
        found = {}
        for ship in yet_to_move(side, state):
            if course := steaming(ship, self.facing, state):
                found[ship.name] = course
                state = Moved(ship.name, course.path, course.facing, course.leaving).apply(state)
        return found


class Moved(kit.GameFact, tag="portable.moved"):
    """A ship moves along `path`, whose first hex is the one that she was in."""

    ship: str
    path: tuple[Hex, ...]
    facing: Facing
    gone: bool = False

    def apply(self, state: State) -> State:
        ship = state[self.ship].but(
            at=self.path[-1], wake=self.path, facing=self.facing, gone=self.gone
        )
        return state.with_units(ship).then(moved=(*state.turn.moved, ship.name))

    def tell(self, before: State) -> Telling:
        if self.gone:
            return Telling(f"{self.ship} escapes from the action.", Weight.NEWS)
        verb = "moves to" if self.path[1:] else "stays in"
        return Telling(f"{self.ship} {verb} {self.path[-1]}, facing {self.facing}.", Weight.RESULT)


@kit.printed_with(MOVEMENT)
def _free_turn(view: State) -> kit.Passages:
    if view.scenario.options.first_turn_free:
        yield "Her first turn is free."
