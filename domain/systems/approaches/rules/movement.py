"""Moving a vessel, and how merchantmen steer when they are left to themselves."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple, Self

from decklog.domain import kit
from decklog.domain.boards.open_table import Point, turn_between
from decklog.domain.boards.square_grid import step
from decklog.domain.errors import Refused
from decklog.domain.map_input import Outlook
from decklog.domain.schema import conform
from decklog.domain.system import OrderField, Rule, Telling, Weight
from decklog.domain.systems.approaches import chart
from decklog.domain.systems.approaches.model import (
    EAST,
    PERISCOPE,
    THROWER,
    Harm,
    Phase,
    SeaTable,
    State,
    Vessel,
    direction_of,
    square_name,
    top_speed,
)
from decklog.domain.systems.approaches.rules import activations, damage, submarines
from decklog.domain.words import counted, listed

TURN, FAST_TURN, TURN_ON_THE_SPOT = 45, 90, 90
SPEED_CHANGE, FAST_SPEED_CHANGE = 1, 2
SPEED_TO_EVADE = 3
STACK = 3

MOVEMENT = Rule(
    "Moving",
    id="approaches.move",
    published=f"Use her whole speed. She may turn {TURN}° in each square entered, or {FAST_TURN}° "
    f"if she is a fast boat. Staying put, she may turn {TURN_ON_THE_SPOT}°. At speed "
    f"{SPEED_TO_EVADE} or more she may give up a square to evade. A square holds {STACK} ships, on "
    "the same or opposite headings. Any other heading is a collision.",
    parent=f"Speed changes by {SPEED_CHANGE} a turn, or by {FAST_SPEED_CHANGE} for a fast boat.",
    ruling="Evading lasts until her next activation.",
)


@kit.printed_with(MOVEMENT)
def _fast_boats(view: State) -> kit.Passages:
    if fast := [name for name, kind in view.scenario.classes_in_use().items() if kind.fast]:
        yield f"The fast boats here: {listed(fast)}."


def speeds(vessel: Vessel, state: State) -> range:
    """The speeds that she may make in this turn."""
    kind = state.class_of(vessel)
    change, top = FAST_SPEED_CHANGE if kind.fast else SPEED_CHANGE, top_speed(vessel, kind)
    return range(max(min(vessel.speed - change, top), 0), min(vessel.speed + change, top) + 1)


def sharpest_turn(vessel: Vessel, speed: int, state: State) -> int:
    if not speed:
        return TURN_ON_THE_SPOT
    return FAST_TURN if state.class_of(vessel).fast else TURN


def _turn_in_words(turn: int) -> str:
    return f"{abs(turn)}° to {'port' if turn < 0 else 'starboard'}" if turn else "Straight on"


class Move(activations.Manoeuvre, tag="move"):
    """Move a vessel. Her turns are in degrees, one for each square entered, negative to port."""

    routine = True
    speed: int | None = None
    turns: tuple[int, ...] = ()
    evade: bool = False
    dive: bool = False
    ram: bool = False
    charges: bool = True

    @classmethod
    def candidates(cls, view: State, side: str) -> kit.Candidates:
        if view.turn.step is Phase.CONVOY:
            yield cls.candidate(vessel=kit.names(view.merchants()))
        else:
            yield from super().candidates(view, side)

    @classmethod
    def choices_for(cls, vessel: Vessel, view: State) -> dict[str, Any]:
        """The turns are those that are legal at any speed, written as they are typed."""
        choices = {"speed": kit.Legal(speeds(vessel, view)), "turns": kit.Legal(["0", "-45", "45"])}
        if not submarines.why_not_dive(vessel, view):
            choices["dive"] = kit.Legal([False, True])
        return choices

    def form_for(self, vessel: Vessel, view: State) -> kit.Form:
        allowed, speed = speeds(vessel, view), self.speed_of(vessel)
        if allowed[-1]:
            now = f"{vessel.speed}, heading {direction_of(vessel.heading)}"
            words = {"": "As she is"}
            yield OrderField("speed", "Speed", list(allowed), now=now, value=speed, words=words)
        yield from self._turn_fields(vessel, view)
        if allowed[-1] >= SPEED_TO_EVADE:
            yield OrderField("evade", "Give up a square to evade")
        if not submarines.why_not_dive(vessel, view):
            yield OrderField("dive", "Dive at the end of the move")
        depths = {boat.markers for boat in view.enemies(vessel.side) if boat.markers}
        if allowed[-1] and not view.class_of(vessel).aircraft:
            if PERISCOPE in depths:
                yield OrderField("ram", "Ram a boat at periscope depth")
            if depths and damage.has_working(THROWER, vessel, view):
                yield OrderField("charges", "Drop depth charges on a boat passed over")

    def _turn_fields(self, vessel: Vessel, view: State) -> kit.Form:
        """A menu for each square that she enters, or one if she stays where she is."""
        speed = self.speed_of(vessel)
        most, squares = sharpest_turn(vessel, speed, view), max(self.squares(speed), 1)
        words = {turn: _turn_in_words(turn) for turn in range(-most, most + 1, TURN)}
        for n, turn in enumerate((*self.turns, *[0] * squares)[:squares], start=1):
            label = f"In square {n}" if speed else "Turn"
            yield OrderField(f"turn {n}", label, list(words), value=turn, words=words)

    def filled(self, view: State, side: str, values: Mapping[str, Any]) -> Mapping[str, Any]:
        """The turns are gathered from their menus, as far as her speed takes her."""
        own = {name: value for name, value in values.items() if not name.startswith("turn ")}
        vessel = activations.actor(self.vessel, side, view)
        speed = conform(own.get("speed") or self.speed_of(vessel), int)
        squares = max(speed - 1 if own.get("evade") else speed, 1)
        turns = (conform(values.get(f"turn {n + 1}") or 0, int) for n in range(min(squares, 30)))
        return own | {"turns": _trimmed(tuple(turns))}

    def warning(self, view: State, side: str) -> str:
        vessel = activations.actor(self.vessel, side, view)
        rams = not self.ram and Waters(vessel, view).passage(self).rams
        collision = f"{vessel.name} will run into {rams.name}. " if rams else ""
        return collision + (super().warning(view, side) or (collision and "Go on?"))

    def outlook_for(self, vessel: Vessel, view: State) -> Outlook:
        way = Waters(vessel, view).passage(self)
        end, place = way.outcome, square_name(way.vessel.at)
        if way.rams:
            text = f"runs into {way.rams.name} on {place}"
        elif way.stopped_short:
            text = f"is brought up short on {place}, and stops"
        else:
            text = f"ends on {place}, heading {direction_of(end.heading)} at speed {end.speed}"
        if self.charges and way.passes and damage.has_working(THROWER, vessel, view):
            text += f", and drops depth charges on {listed(kit.names(way.passes))}"
        marks = [chart.line((*end.wake, end.at), "course")] if end.wake else []
        return Outlook(f"{vessel.name} {'gets across' if end.gone else text}.", marks)

    def speed_of(self, vessel: Vessel) -> int:
        return vessel.speed if self.speed is None else self.speed

    def squares(self, speed: int) -> int:
        return speed - 1 if self.evade else speed

    def check_for(self, vessel: Vessel, view: State) -> Self:
        super().check_for(vessel, view)
        name, speed, allowed = vessel.name, self.speed_of(vessel), speeds(vessel, view)
        if speed not in allowed:
            may = listed(allowed, "or")
            raise Refused(f"{name} is at speed {vessel.speed}, and may make {may}.")
        if self.evade and speed < SPEED_TO_EVADE:
            raise Refused(f"Evading needs speed {SPEED_TO_EVADE}, not {speed}.")
        if self.dive and (objection := submarines.why_not_dive(vessel, view)):
            raise Refused(objection)
        if len(self.turns) > (squares := max(self.squares(speed), 1)):
            has = counted(squares, "turn")
            raise Refused(f"{name} has {has} to make in this move, not {len(self.turns)}.")
        most = sharpest_turn(vessel, speed, view)
        if any(turn % TURN or abs(turn) > most for turn in self.turns):
            raise Refused(f"Each turn is {listed(range(-most, most + 1, TURN), 'or')} degrees.")
        return self.but(speed=speed)

    def carry_out(self, side: str, table: SeaTable) -> None:
        if table.state.turn.step is Phase.CONVOY:
            self.move(table)
            table.declare(activations.Finished((self.vessel,)))
        else:
            super().carry_out(side, table)

    def move(self, table: SeaTable) -> None:
        way = Waters(table.state[self.vessel], table.state).passage(self)
        vessel = way.outcome
        table.declare(Moved((vessel,)))
        if self.charges and way.passes and damage.has_working(THROWER, vessel, table.state):
            for boat in way.passes:
                if table.state[boat.name].afloat and table.state[boat.name].markers:
                    submarines.drop_charges(vessel.name, boat.name, table)
        if way.rams:
            damage.collide(vessel, way.rams, table)
        if self.dive and table.state[vessel.name].harm is Harm.SOUND:
            submarines.change_depth(vessel.name, 1, table)


class Passage(NamedTuple):
    """Where a move takes her, whom she runs into, and the boats whose squares she leaves."""

    vessel: Vessel
    rams: Vessel | None = None
    passes: tuple[Vessel, ...] = ()
    stopped_short: bool = False

    @property
    def outcome(self) -> Vessel:
        """Ruling: a vessel that is brought up short loses her way."""
        return self.vessel.but(speed=0) if self.stopped_short else self.vessel


_Courses = dict[tuple[Point, int], tuple[int, ...]]
"""For each square and heading, the turns that bring a vessel to it."""


def _turning(turns: tuple[int, ...]) -> int:
    return sum(map(abs, turns))


def _trimmed(turns: tuple[int, ...]) -> tuple[int, ...]:
    """The turns up to the last real one."""
    return _trimmed(turns[:-1]) if turns and not turns[-1] else turns


class Waters:
    """What one vessel could meet as she moves. An aircraft passes over it all."""

    def __init__(self, vessel: Vessel, state: State) -> None:
        self._vessel, self._state, self._kind = vessel, state, state.class_of(vessel)
        self._others: dict[Point, list[Vessel]] = {}
        for other in () if self._kind.aircraft else state.vessels:
            if other.name != vessel.name and not (other.gone or state.class_of(other).aircraft):
                self._others.setdefault(other.at, []).append(other)

    def passage(self, order: Move) -> Passage:
        """She enters a square and may then turn, unless she shares it.

        Ruling: ramming ends a move.
        """
        vessel = self._vessel
        speed = order.speed_of(vessel)
        if not speed:
            return self._on_the_spot(order)
        at, heading = vessel.at, vessel.heading
        wake: list[Point] = []
        passes: list[Vessel] = []
        rams, stopped_short, across = None, False, False
        for turn in (*order.turns, *[0] * speed)[: order.squares(speed)]:
            to = step(at, heading)
            across = bool(self._kind.cargo) and to.x >= self._state.scenario.length
            if across:
                break
            there = self._met_in(to, ramming=order.ram)
            stopped_short = self._is_closed(to, there)
            if stopped_short:
                break
            if at in self._others:
                passes += (v for v in self._others[at] if v.markers and v.side != vessel.side)
            wake.append(at)
            at = to
            if not there:
                heading = (heading + turn) % 360
            elif rams := next((v for v in there if (v.heading - heading) % 180), None):
                break
        end = vessel.but(
            at=at,
            heading=heading,
            speed=speed,
            evading=order.evade,
            wake=tuple(wake),
            gone=vessel.gone or across,
        )
        return Passage(end, rams, () if across else tuple(passes), stopped_short)

    def safe_moves(self) -> dict[Point, Move]:
        """For each square that she can reach with no collision, the plainest move that ends there.

        That is the one with the least change of speed, and then the least turning.
        """
        vessel, found = self._vessel, {}
        allowed = speeds(vessel, self._state)
        courses: list[_Courses] = [{(vessel.at, vessel.heading): ()}]
        for _ in range(allowed[-1]):
            courses.append(self._one_square_on(courses[-1]))
        for speed in sorted(allowed, key=lambda speed: abs(speed - vessel.speed)):
            for (at, _), turns in sorted(courses[speed].items(), key=lambda c: _turning(c[1])):
                if at not in found:
                    found[at] = Move(vessel.name, speed, _trimmed(turns))
        return found

    def _one_square_on(self, courses: _Courses) -> _Courses:
        most, onward = sharpest_turn(self._vessel, 1, self._state), _Courses()
        for (at, heading), turns in courses.items():
            there = self._met_in(to := step(at, heading), ramming=False)
            if self._is_closed(to, there) or any((v.heading - heading) % 180 for v in there):
                continue
            for turn in (0,) if there else range(-most, most + 1, TURN):
                pose, longer = (to, (heading + turn) % 360), (*turns, turn)
                if pose not in onward or _turning(longer) < _turning(onward[pose]):
                    onward[pose] = longer
        return onward

    def _on_the_spot(self, order: Move) -> Passage:
        vessel = self._vessel
        alone = vessel.markers or len(self._state.in_square(vessel.at)) < 2
        heading = (vessel.heading + sum(order.turns)) % 360 if alone else vessel.heading
        return Passage(vessel.but(speed=0, heading=heading, evading=order.evade, wake=()))

    def _met_in(self, at: Point, *, ramming: bool) -> list[Vessel]:
        """Ruling: a boat at periscope depth is rammed only by order."""
        if at not in self._others:
            return []
        deepest = PERISCOPE if ramming else 0
        return [vessel for vessel in self._others[at] if vessel.markers <= deepest]

    def _is_closed(self, at: Point, there: list[Vessel]) -> bool:
        """Ruling: a fourth ship stops short. So does one at land, a wreck or the edge."""
        if there and (len(there) >= STACK or any(v.harm is Harm.SINKING for v in there)):
            return True
        return not (self._state.is_on_board if self._kind.aircraft else self._state.is_water)(at)


class Moved(kit.UnitUpdate, tag="approaches.moved"):
    vessels: tuple[Vessel, ...]

    def tell(self, before: State) -> Telling:
        if across := [vessel.name for vessel in self.vessels if vessel.gone]:
            verb = "get" if across[1:] else "gets"
            return Telling(f"{listed(across)} {verb} across.", Weight.NEWS)
        if len(self.vessels) != 1:
            return Telling("The convoy steams on.", Weight.RESULT)
        [ship] = self.vessels
        goes = f"{'moves to' if ship.wake else 'stays on'} {square_name(ship.at)}"
        way = f"heading {direction_of(ship.heading)} at speed {ship.speed}"
        evading = ", evading" if ship.evading else ""
        return Telling(f"{ship.name} {goes}, {way}{evading}.", Weight.RESULT)


class Steam(kit.GameOrder, tag="steam"):
    """Move the rest of the convoy east, steering round whatever is in the way."""

    label = "Steam on together"
    ends_step = True

    def carry_out(self, side: str, table: SeaTable) -> None:
        state = table.state
        if waiting := [ship for ship in state.merchants() if ship.name not in state.turn.acted]:
            after = after_steaming(state, waiting)
            table.declare(Moved(tuple(after[ship.name] for ship in waiting)))
            table.declare(activations.Finished(tuple(kit.names(waiting))))


def after_steaming(state: State, ships: list[Vessel]) -> State:
    """The state once these ships have made what way they safely can, the leaders first."""
    wrecks = {vessel.at for vessel in state.on_the_surface() if not vessel.afloat}
    for ship in sorted(ships, key=lambda ship: -ship.at.x):
        way = _best_course(ship, wrecks, state)
        state = state.with_units(ship.but(speed=0, wake=()) if way.rams else way.outcome)
    return state


def _best_course(ship: Vessel, wrecks: set[Point], state: State) -> Passage:
    def drawback(way: Passage) -> tuple[bool, bool, int, int]:
        end = way.vessel
        off_course = abs(turn_between(end.heading, EAST)) // 45
        progress = state.scenario.length + 9 if end.gone else end.at.x
        badness = 3 * _peril(end, wrecks, state) + off_course - 2 * progress
        return way.rams is not None, way.stopped_short, badness, -end.speed

    ways = map(Waters(ship, state).passage, _courses(ship, state))
    straight_on = next(ways)
    hindered = straight_on.rams or straight_on.stopped_short
    if ship.heading == EAST and not hindered and not _peril(straight_on.vessel, wrecks, state):
        return straight_on
    return min(straight_on, *ways, key=drawback)


def _courses(ship: Vessel, state: State) -> Iterator[Move]:
    """The moves that a merchantman considers. The first is straight on, at her best speed."""
    for speed in reversed(speeds(ship, state)):
        angles = (0, -45, 45) if speed else (0, -45, 45, -90, 90)
        for turns in product(angles, repeat=2 if speed > 1 else 1):
            yield Move(ship.name, speed, turns)


def _peril(ship: Vessel, wrecks: set[Point], state: State) -> int:
    """A score that rises as she comes nearer to running on to land, a wreck or the edge."""
    for squares in range(1, min(ship.speed, 2) + 2):
        at = step(ship.at, ship.heading, squares)
        if at in wrecks or state.is_land(at) or not 0 <= at.y < state.scenario.width:
            return 5 - squares
    return 0
