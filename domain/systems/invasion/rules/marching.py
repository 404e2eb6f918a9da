"""The marching itself, a day at a time, with stragglers, contact and the proof of distance."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from decklog.domain import kit
from decklog.domain.boards.land import MapPosition, Stretch, miles, whereabouts
from decklog.domain.boards.open_table import Point
from decklog.domain.chance.dice import Total
from decklog.domain.frozen import Frozen
from decklog.domain.printouts import house
from decklog.domain.system import Rule, Telling, Weight
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.model import Battle, Force, InvasionTable, Key, Proof, State
from decklog.domain.systems.invasion.rules import victory
from decklog.domain.systems.invasion.rules.columns import CYCLE, Gait
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER
from decklog.domain.systems.invasion.troops import Troops
from decklog.domain.words import counted

TICKS = 240
"""How often in a day the distances are checked. The fastest riders go 220 yards in between."""

FORCED_MARCH = Rule(
    "A forced march",
    id="invasion.forced-march",
    house="It keeps full speed on the slow day, and loses a d6 per cent of each troop type.",
)
CONTACT = Rule("Contact", id="invasion.contact", published="Where the armies meet, they fight.")


@kit.printed_with(CONTACT)
def _distance_and_respite(view: State) -> kit.Passages:
    numbers = view.scenario.house
    yield house(
        f"Forces halt and fight within {counted(numbers.contact_miles, 'mile')} of each other. "
        f"They then leave each other alone for {counted(numbers.respite_days, 'day')}."
    )


class Stint(NamedTuple):
    """How far a column has got. It has finished `passed` steps of its route."""

    position: MapPosition
    passed: int = 0
    road: int = 0
    across: int = 0


class Move(Frozen, omit_defaults=True):
    """A force at the end of a day. It has finished `passed` steps of its route."""

    force: Key
    position: MapPosition
    passed: int = 0
    tired: int = 0
    wait: int = 0
    proof: Proof | None = None


def march_until_contact(table: InvasionTable) -> None:
    """At the first meeting the armies march until they meet, or have all arrived."""
    day = table.state.now.day
    while any(f.route for f in table.state.forces):
        if any(f.engaged for f in table.state.forces):
            break
        day += 1
        _march_a_day(day, table)
    table.declare(MarchingEnded(day))


def march_for(days: int, table: InvasionTable) -> None:
    """Marches the days between meetings. Forces that meet halt, and the others march on."""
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
    halts, contacts = _contacts_on(day, state)
    moves = [move for f in state.forces if (move := _move(f, halts.get(f.key, TICKS), day, state))]
    if moves or contacts:
        table.declare(DayMarched(day, tuple(moves)))
    for pair in contacts:
        table.declare(ContactMade(pair))
    for move in moves:
        if move.proof and move.proof.forced:
            _straggle(table.state[move.force], table)
    capital = state.capital.place
    passed = ((m.force[0], step) for m in moves for step in state[m.force].route[: m.passed])
    entered_by = {side for side, step in passed if step.place == capital}
    victory.see_who_holds_the_capital(table, entered_by)


def _contacts_on(day: int, state: State) -> tuple[dict[Key, int], list[tuple[Key, Key]]]:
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
            MapPosition(step.to, step.place) if done else _part_way(stint.position, step, gone),
            stint.passed + 1 if done else stint.passed,
            stint.road + (gone if step.road else 0),
            stint.across + (0 if step.road else gone),
        )
        if not done:
            break
    return stint


def _part_way(start: MapPosition, step: Stretch, gone: int) -> MapPosition:
    (x, y), to = start.at, step.to
    at = Point(x + (to.x - x) * gone // step.length, y + (to.y - y) * gone // step.length)
    onward = step.but(length=step.length - gone)
    return MapPosition(at, None, (onward, *_ways_back(start, step, gone)))


def _ways_back(start: MapPosition, step: Stretch, gone: int) -> Iterator[Stretch]:
    if start.place is not None:
        yield Stretch(start.at, start.place, gone, step.road)
    elif step in start.exits:
        yield from (way.but(length=way.length + gone) for way in start.exits if way != step)


def _straggle(force: Force, table: InvasionTable) -> None:
    purpose = f"Per cent of {force.name} lost on a forced march"
    toll = table.roll_for(force.side, Total(FORCED_MARCH.id, 1, 6), purpose)
    table.declare(Straggled(force.key, t.per_cent_of(force.troops, toll)))


def next_battle(state: State) -> Battle | None:
    """The first group of halted forces that are linked by contact."""
    engaged = [force for force in state.forces if force.engaged]
    group = engaged[:1]
    for force in group:
        group += [
            other for other in state.enemies_near(force) if other.engaged and other not in group
        ]
    if not group:
        return None
    return Battle(state.where(group[0]), tuple(sorted(force.key for force in group)))


class DayMarched(kit.GameFact, tag="invasion.day-marched"):
    day: int
    moves: tuple[Move, ...]

    @property
    def proof(self) -> list[Proof]:
        return [move.proof for move in self.moves if move.proof]

    def apply(self, state: State) -> State:
        def after(move: Move) -> Force:
            force = state[move.force]
            route = force.route[move.passed :]
            if route and move.proof and move.position.exits:
                route = (move.position.exits[0], *route[1:])
            return force.but(position=move.position, route=route, tired=move.tired, wait=move.wait)

        proof = (*state.now.proof, *self.proof)
        return state.with_units(*map(after, self.moves)).then(day=self.day, proof=proof)

    def tell(self, before: State) -> Telling:
        if not self.proof:
            return Telling(f"Day {self.day} is a day of rest.")
        return Telling("\n".join((f"Day {self.day}.", *map(_in_words, self.proof))), Weight.RESULT)


def _in_words(row: Proof) -> str:
    ground = ""
    if row.across and row.used != row.road + row.across:
        ground = f" ({miles(row.across)} across country, so counting as {miles(row.used)})"
    pace = " on a forced day" if row.forced else " on a slow day" if row.slow else ""
    return (
        f"{row.name} marches {miles(row.road + row.across)} miles{ground} of "
        f"{miles(row.allowance)} allowed{pace}, and ends {row.where}."
    )


class Straggled(kit.GameFact, tag="invasion.straggled"):
    decided_by = (FORCED_MARCH,)
    force: Key
    lost: Troops

    def apply(self, state: State) -> State:
        force = state[self.force]
        state = state.with_units(force.but(troops=t.less(force.troops, self.lost)))
        return state.with_losses({force.side: self.lost})

    def tell(self, before: State) -> str:
        toll = t.in_words(self.lost) if self.lost else "no men"
        return f"The forced march costs {self.force[1]} {toll}."


class ContactMade(kit.GameFact, tag="invasion.contact-made"):
    forces: tuple[Key, Key]

    def apply(self, state: State) -> State:
        return state.with_units(*(state[key].but(engaged=True) for key in self.forces))

    def tell(self, before: State) -> Telling:
        (_, ours), (_, theirs) = self.forces
        return Telling(
            f"{ours} and {theirs} are in contact, and halt.", Weight.RESULT, mark="contact"
        )


class MarchingEnded(kit.GameFact, tag="invasion.marching-ended"):
    wording = "The marching ends with day {day}."
    weight = Weight.DETAIL
    day: int

    def apply(self, state: State) -> State:
        forces = (force.but(ordered=False) for force in state.forces)
        return state.with_units(*forces).then(day=self.day, marched=True)
