"""The marching itself, a day at a time, with contact and the proof of distance.

House (`invasion.battle`): forces that come within five miles at any time of day halt and fight.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from decklog.domain.boards.land import Position, Step, whereabouts
from decklog.domain.boards.open_table import Point
from decklog.domain.chance.dice import Total
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion import victory
from decklog.domain.systems.invasion.facts import (
    ContactMade,
    DayMarched,
    MarchingEnded,
    Move,
    Straggled,
)
from decklog.domain.systems.invasion.pace import CYCLE, Gait
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER
from decklog.domain.systems.invasion.state import Force, InvasionTable, Key, Proof, State

TICKS = 240
"""How often in a day the distances are checked. The fastest riders go 220 yards in between."""

STRAGGLERS = Total("invasion.forced-march", 1, 6)


class Stint(NamedTuple):
    """How far a column has got. It has finished `passed` steps of its route."""

    position: Position
    passed: int = 0
    road: int = 0
    across: int = 0


def march_until_contact(table: InvasionTable) -> None:
    """At the first meeting the armies march until they meet, or have all arrived."""
    day = table.state.now.day
    while any(f.route for f in table.state.forces) and not any(
        f.engaged for f in table.state.forces
    ):
        day += 1
        _march_a_day(day, table)
    table.declare(MarchingEnded(day))


def march_for(days: int, table: InvasionTable) -> None:
    """`invasion.interval`. Forces that meet stand where they are, and the others march on."""
    first = table.state.now.day + 1
    for day in range(first, first + days):
        if day > first and not any(_is_restless(force, day) for force in table.state.forces):
            break
        _march_a_day(day, table)
    table.declare(MarchingEnded(first + days - 1))


def _is_restless(force: Force, day: int) -> bool:
    return bool(force.tired or force.respite >= day - 1 > 0 or (force.route and not force.engaged))


def _march_a_day(day: int, table: InvasionTable) -> None:
    state = table.state
    halts, contacts = contacts_on(day, state)
    moves = [move for f in state.forces if (move := _move(f, halts.get(f.key, TICKS), day, state))]
    if moves or contacts:
        table.declare(DayMarched(day, tuple(moves)))
    for pair in contacts:
        table.declare(ContactMade(pair))
    for move in moves:
        if move.proof and move.proof.forced:
            _straggle(table.state[move.force], table)
    capital = state.at(state.scenario.capital).place
    passed = ((m.force[0], step) for m in moves for step in state[m.force].route[: m.passed])
    victory.see_who_holds_the_capital(
        table, {side for side, step in passed if step.place == capital}
    )


def contacts_on(day: int, state: State) -> tuple[dict[Key, int], list[tuple[Key, Key]]]:
    """The tick at which each force is halted, and the pairs that meet, earliest first."""
    halts = {force.key: 0 for force in state.forces if force.engaged}
    pairs = [
        (ours.key, theirs.key)
        for ours, theirs in product(state.of(INVADER), state.of(DEFENDER))
        if not (ours.fought == theirs.fought and day <= min(ours.respite, theirs.respite))
        and ours.range_to(theirs)
        <= state.contact_range + _reach(ours, state) + _reach(theirs, state)
    ]
    near = {key: state[key] for key in {key for pair in pairs for key in pair}}
    at = {key: force.position.at for key, force in near.items()}
    marching = {key: force for key, force in near.items() if _is_marching(force)}
    contacts = []
    for tick in range(TICKS + 1):
        at |= {k: _stint(f, tick, state).position.at for k, f in marching.items() if k not in halts}
        for ours, theirs in pairs:
            both_halted = ours in halts and theirs in halts
            if not both_halted and at[ours].range_to(at[theirs]) <= state.contact_range:
                contacts.append((ours, theirs))
                halts = {ours: tick, theirs: tick} | halts
        if marching.keys() <= halts.keys():
            break
    return halts, contacts


def _reach(force: Force, state: State) -> int:
    return Gait.of(force, state.arms).speed if _is_marching(force) else 0


def _is_marching(force: Force) -> bool:
    return bool(force.route) and not force.wait and not force.engaged


def _move(force: Force, ticks: int, day: int, state: State) -> Move | None:
    stint = _stint(force, ticks, state)
    if not (stint.road or stint.across or stint.passed):
        rests = force.tired or (force.wait and force.route and not force.engaged)
        return Move(force.key, force.position, wait=max(force.wait - 1, 0)) if rests else None
    gait = Gait.of(force, state.arms)
    gone = stint.road + stint.across
    forced = gait.is_slow() and force.forced and gone > gait.speed // 2
    slow = gait.is_slow() and not forced
    used, allowance = (gone, gait.speed // 2) if slow else (gone + stint.across, gait.speed)
    where = whereabouts(stint.position, state.land)
    proof = Proof(day, *force.key, stint.road, stint.across, used, allowance, slow, forced, where)
    return Move(force.key, stint.position, stint.passed, (force.tired + 1) % CYCLE, proof=proof)


def _stint(force: Force, ticks: int, state: State) -> Stint:
    """Where a force is after so much of the day."""
    stint = Stint(force.position)
    if not _is_marching(force):
        return stint
    gait = Gait.of(force, state.arms)
    effort = gait.speed * ticks // TICKS
    for step in force.route:
        cost = 1 if step.road and (force.forced or not gait.is_slow()) else 2
        gone = min(step.length, effort // cost)
        if gone < step.length and not gone:
            break
        effort -= gone * cost
        done = gone == step.length
        stint = Stint(
            Position(step.to, step.place) if done else _part_way(stint.position, step, gone),
            stint.passed + done,
            stint.road + gone * step.road,
            stint.across + gone * (not step.road),
        )
        if not done:
            break
    return stint


def _part_way(start: Position, step: Step, gone: int) -> Position:
    (x, y), to = start.at, step.to
    at = Point(x + (to.x - x) * gone // step.length, y + (to.y - y) * gone // step.length)
    onward = step.but(length=step.length - gone)
    return Position(at, None, (onward, *_ways_back(start, step, gone)))


def _ways_back(start: Position, step: Step, gone: int) -> Iterator[Step]:
    if start.place is not None:
        yield Step(start.at, start.place, gone, step.road)
    elif step in start.exits:
        yield from (way.but(length=way.length + gone) for way in start.exits if way != step)


def _straggle(force: Force, table: InvasionTable) -> None:
    """House: a forced march costs d6 per cent of each type, to the nearest man."""
    purpose = f"Per cent of {force.name} lost on a forced march"
    toll = table.roll_for(force.side, STRAGGLERS, purpose)
    lost = t.total([{kind: (number * toll + 50) // 100 for kind, number in force.troops.items()}])
    table.declare(Straggled(force.key, lost))
