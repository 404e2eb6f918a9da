"""`approaches.move` and `approaches.collision`."""

from typing import NamedTuple

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import step
from decklog.domain.systems.approaches import damage, submarines
from decklog.domain.systems.approaches.facts import Moved, Rammed
from decklog.domain.systems.approaches.orders import Move
from decklog.domain.systems.approaches.state import (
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

    @property
    def outcome(self) -> Vessel:
        """Ruling: a vessel that is brought up short loses her way."""
        return self.vessel.but(speed=0) if self.stopped_short else self.vessel


def speeds(vessel: Vessel, state: State) -> range:
    """Parent: speed changes by 1 a turn, or by 2 for the fast boats."""
    kind = state.class_of(vessel)
    change, top = 2 if kind.fast else 1, top_speed(vessel, kind)
    return range(max(min(vessel.speed - change, top), 0), min(vessel.speed + change, top) + 1)


def sharpest_turn(vessel: Vessel, state: State) -> int:
    return 90 if state.class_of(vessel).fast else 45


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
        speed = vessel.speed if order.speed is None else order.speed
        if not speed:
            return self._on_the_spot(order)
        at, heading = vessel.at, vessel.heading
        wake: list[Point] = []
        passes: list[Vessel] = []
        rams, stopped_short, across = None, False, False
        for turn in (*order.turns, *[0] * speed)[: speed - order.evade]:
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

    def _on_the_spot(self, order: Move) -> Passage:
        vessel = self._vessel
        alone = vessel.markers or len(self._state.in_square(vessel.at)) < 2
        heading = (vessel.heading + sum(order.turns) * bool(alone)) % 360
        return Passage(vessel.but(speed=0, heading=heading, evading=order.evade, wake=()))

    def _met_in(self, at: Point, *, ramming: bool) -> list[Vessel]:
        """Ruling: a boat at periscope depth is rammed only by order."""
        if at not in self._others:
            return []
        return [v for v in self._others[at] if v.markers <= ramming * PERISCOPE]

    def _is_closed(self, at: Point, there: list[Vessel]) -> bool:
        """Ruling: a fourth ship stops short. So does one at land, a wreck or the edge."""
        if there and (len(there) >= STACK or any(v.harm is Harm.SINKING for v in there)):
            return True
        return not (self._state.is_on_board if self._kind.aircraft else self._state.is_water)(at)


def move(order: Move, table: SeaTable) -> None:
    way = Waters(table.state[order.vessel], table.state).passage(order)
    vessel = way.outcome
    table.declare(Moved((vessel,)))
    armed = order.charges and damage.has_working(THROWER, vessel, table.state)
    for boat in way.passes if armed else ():
        if table.state[boat.name].afloat and table.state[boat.name].markers:
            submarines.drop_charges(vessel.name, boat.name, table)
    if way.rams:
        _collide(vessel, way.rams, table)
    if order.dive and table.state[vessel.name].harm is Harm.SOUND:
        submarines.change_depth(vessel.name, 1, table)


def _collide(rammer: Vessel, rammed: Vessel, table: SeaTable) -> None:
    """Ruling: size is defence, and equal counts as larger."""
    larger = table.state.class_of(rammed).defence >= table.state.class_of(rammer).defence
    table.declare(Rammed(rammer.name, rammed.name))
    damage.suffer(rammer.name, Harm.DAMAGED, rammed.name, table)
    damage.suffer(rammed.name, Harm.WRECKED if larger else Harm.SINKING, rammer.name, table)
