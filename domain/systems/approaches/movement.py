"""`approaches.move` and `approaches.collision`."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from decklog.domain.boards.open_table import Point, turn_between
from decklog.domain.boards.square_grid import step
from decklog.domain.systems.approaches import damage, submarines
from decklog.domain.systems.approaches.facts import Finished, Moved, Rammed
from decklog.domain.systems.approaches.orders import Move
from decklog.domain.systems.approaches.state import (
    EAST,
    PERISCOPE,
    THROWER,
    Harm,
    SeaTable,
    State,
    Vessel,
    top_speed,
)

STACK = 3
SPEED_TO_EVADE = 3
TURN_ON_THE_SPOT = 90


class Passage(NamedTuple):
    """Where a move takes her, whom she runs into, and the boats whose squares she leaves."""

    vessel: Vessel
    rams: Vessel | None = None
    passes: tuple[Vessel, ...] = ()
    stopped_short: bool = False


def speeds(vessel: Vessel, state: State) -> range:
    """Parent: speed changes by 1 a turn, or by 2 for the fast boats."""
    kind = state.class_of(vessel)
    change, top = 2 if kind.fast else 1, top_speed(vessel, kind)
    return range(max(min(vessel.speed - change, top), 0), min(vessel.speed + change, top) + 1)


def sharpest_turn(vessel: Vessel, state: State) -> int:
    return 90 if state.class_of(vessel).fast else 45


def passage(vessel: Vessel, order: Move, state: State) -> Passage:
    """She enters a square and may then turn, unless she shares it. Ruling: ramming ends a move."""
    speed, kind = vessel.speed if order.speed is None else order.speed, state.class_of(vessel)
    here = vessel.but(speed=speed, evading=order.evade, wake=())
    if not speed:
        alone = vessel.markers or sum(v.at == vessel.at for v in state.on_the_surface()) < 2
        return Passage(here.but(heading=(vessel.heading + sum(order.turns) * bool(alone)) % 360))
    others = [
        v
        for v in state.vessels
        if v.name != vessel.name and not (v.gone or state.class_of(v).aircraft)
    ]
    others, passes = [] if kind.aircraft else others, list[Vessel]()
    for turn in (*order.turns, *[0] * speed)[: speed - order.evade]:
        to = step(here.at, here.heading)
        if kind.cargo and to.x >= state.scenario.length:
            return Passage(here.but(gone=True))
        there = [v for v in others if v.at == to and v.markers <= order.ram * PERISCOPE]
        if _is_closed(to, there, state, flying=kind.aircraft):
            return Passage(here, None, tuple(passes), stopped_short=True)
        passes += (v for v in others if v.at == here.at and v.markers and v.side != vessel.side)
        athwart = (v for v in there if (v.heading - here.heading) % 180)
        here = here.but(at=to, wake=(*here.wake, here.at))
        if rammed := next(athwart, None):
            return Passage(here, rammed, tuple(passes))
        here = here.but(heading=(here.heading + turn * (not there)) % 360)
    return Passage(here, None, tuple(passes))


def _is_closed(at: Point, there: list[Vessel], state: State, *, flying: bool) -> bool:
    """Ruling: a fourth ship stops short. So does one at land, a wreck or the edge."""
    full = len(there) >= STACK or any(vessel.harm is Harm.SINKING for vessel in there)
    return full or not state.is_on_board(at) or (state.is_land(at) and not flying)


def move(order: Move, table: SeaTable) -> None:
    """Ruling: a vessel that is brought up short loses her way."""
    vessel, rams, passes, stopped_short = passage(table.state[order.vessel], order, table.state)
    table.declare(Moved((vessel.but(speed=0) if stopped_short else vessel,)))
    for boat in (
        passes if order.charges and damage.has_working(THROWER, vessel, table.state) else ()
    ):
        if table.state[boat.name].afloat and table.state[boat.name].markers:
            submarines.drop_charges(vessel.name, boat.name, table)
    if rams:
        _collide(vessel, rams, table)
    if order.dive and table.state[vessel.name].harm is Harm.SOUND:
        submarines.change_depth(vessel.name, 1, table)


def _collide(rammer: Vessel, rammed: Vessel, table: SeaTable) -> None:
    """Ruling: size is defence, and equal counts as larger."""
    larger = table.state.class_of(rammed).defence >= table.state.class_of(rammer).defence
    table.declare(Rammed(rammer.name, rammed.name))
    damage.suffer(rammer.name, Harm.DAMAGED, rammed.name, table)
    damage.suffer(rammed.name, Harm.WRECKED if larger else Harm.SINKING, rammer.name, table)


def steam(table: SeaTable) -> None:
    """Each merchantman that has not been moved makes what way she can."""
    waiting = [ship for ship in table.state.merchants() if ship.name not in table.state.turn.acted]
    if waiting:
        after = after_steaming(table.state, waiting)
        table.declare(Moved(tuple(after[ship.name] for ship in waiting)))
        table.declare(Finished(tuple(ship.name for ship in waiting)))


def after_steaming(state: State, ships: list[Vessel] | None = None) -> State:
    """The leaders move first. None of them will run into anything."""
    for ship in sorted(state.merchants() if ships is None else ships, key=lambda ship: -ship.at.x):
        way = _best_course(ship, state)
        after = ship.but(wake=()) if way.rams else way.vessel
        state = state.with_vessels(after.but(speed=0) if way.stopped_short or way.rams else after)
    return state


def _best_course(ship: Vessel, state: State) -> Passage:
    courses = _courses(ship, state)
    straight_on = next(courses)
    if (
        ship.heading == EAST
        and not any(_drawback(straight_on, state)[:2])
        and not _peril(straight_on.vessel, state)
    ):
        return straight_on
    return min(straight_on, *courses, key=lambda way: _drawback(way, state))


def _courses(ship: Vessel, state: State) -> Iterator[Passage]:
    for speed in reversed(speeds(ship, state)):
        options = (
            list(product((0, -45, 45), repeat=min(speed, 2)))
            if speed
            else [(0,), (-45,), (45,), (-90,), (90,)]
        )
        for turns in options:
            yield passage(ship, Move(ship.name, speed, turns), state)


def _peril(ship: Vessel, state: State) -> int:
    """The nearer she is to running on to land, a wreck or the edge, the higher."""
    wrecks = {vessel.at for vessel in state.on_the_surface() if not vessel.afloat}
    ahead = (step(ship.at, ship.heading, n) for n in range(1, min(ship.speed, 2) + 2))
    closed = (
        at in wrecks or state.is_land(at) or not 0 <= at.y < state.scenario.width for at in ahead
    )
    return next((4 - n for n, is_closed in enumerate(closed) if is_closed), 0)


def _drawback(way: Passage, state: State) -> tuple[bool, bool, int, int]:
    ship = way.vessel
    off_course = abs(turn_between(ship.heading, EAST)) // 45
    progress = state.scenario.length + 9 if ship.gone else ship.at.x
    badness = 3 * _peril(ship, state) + off_course - 2 * progress
    return way.rams is not None, way.stopped_short, badness, -ship.speed
