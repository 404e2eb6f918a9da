"""Gunfire, as far as the straddle: one d6 for each gun."""

from typing import Any, Self

from decklog.domain import kit
from decklog.domain.boards.square_grid import arcs_of, distance
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Roll
from decklog.domain.chance.table import Source, Table, bare_table
from decklog.domain.errors import Refused
from decklog.domain.frozen import Frozen
from decklog.domain.printouts import PrintedTable, house, unless_changed
from decklog.domain.system import Name, OrderField, Rule
from decklog.domain.systems.approaches.model import ASDIC, SeaTable, State, Vessel
from decklog.domain.systems.approaches.rules import activations, damage, seeing
from decklog.domain.systems.approaches.rules.damage import Number
from decklog.domain.systems.approaches.scenario import GUNS
from decklog.domain.words import find_name, listed

STRADDLE, MISS = "straddle", "miss"
NEAR, FAR = 4, 5
FULL_SPEED, CRAWL = 6, 2

GUNFIRE = Rule(
    "Gunfire",
    id="approaches.straddle",
    published=f"A d6 for each gun straddles on {NEAR}+ within half range, and otherwise on {FAR}+. "
    f"Add 1 for a target at speed {CRAWL} or less. Take 1 off for each of the two vessels that is "
    f"at speed {FULL_SPEED}, for each that is evading, and for a submarine's deck gun. If it needs "
    "7 or more, two sixes running do it.",
    ruling="There are four arcs of 90°. A diagonal is in both of its arcs.",
    failures=(MISS,),
)
_A_SIX = Roll(GUNFIRE.id, 1, 6, {1: MISS, 6: "a six"})


class Shot(Frozen):
    """All that bears on the chance of a straddle."""

    distance: Number
    range: Number
    target_speed: Number = 3
    firer_speed: Number = 3
    firer_evading: bool = False
    target_evading: bool = False
    submarine: bool = False

    @property
    def needs(self) -> int:
        return NEAR if 2 * self.distance <= self.range else FAR

    @property
    def modifiers(self) -> dict[str, int]:
        rows = (
            (f"target at speed {FULL_SPEED}", -1, self.target_speed >= FULL_SPEED),
            (f"target at speed {CRAWL} or less", +1, self.target_speed <= CRAWL),
            (f"firer at speed {FULL_SPEED}", -1, self.firer_speed >= FULL_SPEED),
            ("firer evading", -1, self.firer_evading),
            ("target evading", -1, self.target_evading),
            ("a submarine's deck gun", -1, self.submarine),
        )
        return {cause: modifier for cause, modifier, applies in rows if applies}


def straddle(shot: Shot, purpose: str, table: Table[Any]) -> str:
    if shot.distance > shot.range:
        return MISS
    if shot.needs - sum(shot.modifiers.values()) <= 6:
        die = Roll(GUNFIRE.id, 1, 6, {1: MISS, shot.needs: STRADDLE})
        return table.roll(die.modified(shot.modifiers), purpose)
    sixes = (table.roll(_A_SIX, f"{purpose}, {n} of two sixes") for n in ("first", "second"))
    return MISS if MISS in sixes else STRADDLE


def _guns_bearing(vessel: Vessel, target: Vessel, state: State) -> list[str]:
    """Her working guns that have the target within their range and arcs."""
    arcs, apart = arcs_of(vessel.at, vessel.heading, target.at), distance(vessel.at, target.at)
    return [
        name
        for name, mount in damage.mounts(vessel, state).items()
        if damage.attack_of(name, vessel, state) and arcs & set(mount.arcs)
        if apart <= state.scenario.guns[mount.gun].range
    ]


def targets(vessel: Vessel, state: State) -> dict[str, list[str]]:
    """The enemies that she can fire at now, each with the guns that bear."""
    used = activations.so_far(vessel, state).used
    bearing = {
        enemy.name: [gun for gun in _guns_bearing(vessel, enemy, state) if gun not in used]
        for enemy in (seeing.in_sight(vessel, state) if ASDIC not in used else ())
    }
    return {name: guns for name, guns in bearing.items() if guns}


def fire(name: str, at: str, guns: list[str], table: SeaTable) -> None:
    table.declare(Fired(name, at, tuple(guns)))
    for gun in guns:
        state = table.state
        firer, target = state[name], state[at]
        shot = Shot(
            distance(firer.at, target.at),
            state.scenario.guns[damage.mounts(firer, state)[gun].gun].range,
            target.speed,
            firer.speed,
            firer.evading,
            target.evading,
            state.class_of(firer).submarine,
        )
        if target.afloat and straddle(shot, f"The {gun} of {name} at {at}", table) == STRADDLE:
            damage.hit(at, damage.attack_of(gun, firer, state), name, table)


class Fire(activations.VesselOrder, tag="fire"):
    """Fire every gun that bears, or the one that is named."""

    label = "Fire guns"
    target: Name
    gun: str = ""

    @classmethod
    def choices_for(cls, vessel: Vessel, view: State) -> dict[str, Any]:
        return {"target": kit.Legal(targets(vessel, view))}

    def form_for(self, vessel: Vessel, view: State) -> kit.Form:
        if (guns := targets(vessel, view)[self.target])[1:]:
            yield OrderField("gun", "With", guns, words={"": "Every gun that bears"})

    def check_for(self, vessel: Vessel, view: State) -> Self:
        enemies = [v.name for v in view.scenario.vessels if v.side != vessel.side]
        name = find_name(self.target, enemies, "enemy")
        if name not in kit.names(seeing.in_sight(vessel, view)):
            raise Refused(f"{vessel.name} cannot see {name}.")
        gun = self.gun and find_name(self.gun, damage.mounts(vessel, view), f"gun in {vessel.name}")
        ready = targets(vessel, view).get(name, [])
        if not ready or (gun and gun not in ready):
            arcs = listed(sorted(arcs_of(vessel.at, vessel.heading, view[name].at)))
            raise Refused(
                f"{vessel.name} has no {gun or 'gun'} ready that bears on {name}, "
                f"at range {distance(vessel.at, view[name].at)} ({arcs})."
            )
        return self.but(target=name, gun=gun)

    def attack(self, table: SeaTable) -> list[str]:
        # A ship that she has only now spotted may have come between them.
        bearing = targets(table.state[self.vessel], table.state).get(self.target, [])
        if guns := [self.gun] if self.gun else bearing:
            fire(self.vessel, self.target, guns, table)
        return guns


class Fired(kit.GameFact, tag="approaches.fired"):
    firer: str
    target: str
    guns: tuple[str, ...]

    def apply(self, state: State) -> State:
        return state.then(shots=(*state.turn.shots, (state[self.firer].at, state[self.target].at)))

    def tell(self, before: State) -> str:
        return f"{self.firer} fires on {self.target} with her {listed(self.guns)}."


@kit.causes_of(GUNFIRE)
def _the_order_or_the_first_six(it: PastEvent[State]) -> Causes:
    is_second = it.purpose.endswith("second of two sixes")
    return Causes(it.throw() if is_second else it.last(lambda each: each.is_a(Fired)))


@kit.odds_of(GUNFIRE.id, "One gun's shot")
def _one_shot(shot: Shot, source: Source) -> str:
    return straddle(shot, "A shot", bare_table(source))


@kit.printed_with(GUNFIRE)
def _guns_in_use(view: State) -> kit.Passages:
    names = {mount.gun for kind in view.scenario.classes_in_use().values() for mount in kind.guns}
    guns = {name: gun for name, gun in view.scenario.guns.items() if name in names}
    rows = ((f"{n} (light)" if gun.light else n, gun.range, gun.attack) for n, gun in guns.items())
    yield unless_changed(house("The guns:"), guns, {name: GUNS.get(name) for name in guns})
    yield PrintedTable.of(("Gun", "Range", "Attack"), rows)
