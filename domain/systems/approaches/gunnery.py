"""`approaches.straddle`: one d6 for each weapon."""

from typing import Annotated, Any

from msgspec import Meta

from decklog.domain.boards.square_grid import arcs_of, distance
from decklog.domain.chance.dice import Roll
from decklog.domain.chance.table import Table
from decklog.domain.frozen import Frozen
from decklog.domain.systems.approaches import damage
from decklog.domain.systems.approaches.facts import Fired
from decklog.domain.systems.approaches.state import SeaTable, State, Vessel

RULE = "approaches.straddle"
STRADDLE, MISS = "straddle", "miss"
FULL_SPEED, CRAWL = 6, 2

Number = Annotated[int, Meta(ge=0, le=1_000)]
_A_SIX = Roll(RULE, 1, 6, {1: MISS, 6: "a six"})


class Shot(Frozen):
    distance: Number
    range: Number
    target_speed: Number = 3
    firer_speed: Number = 3
    firer_evading: bool = False
    target_evading: bool = False
    submarine: bool = False

    @property
    def needs(self) -> int:
        return 4 if 2 * self.distance <= self.range else 5

    @property
    def modifiers(self) -> dict[str, int]:
        return {
            "target at speed 6": -(self.target_speed >= FULL_SPEED),
            "target at speed 2 or less": int(self.target_speed <= CRAWL),
            "firer at speed 6": -(self.firer_speed >= FULL_SPEED),
            "firer evading": -self.firer_evading,
            "target evading": -self.target_evading,
            "a submarine's deck gun": -self.submarine,
        }


def straddle(shot: Shot, purpose: str, table: Table[Any]) -> str:
    """If it needs 7 or more, a 6 followed by another 6 straddles."""
    if shot.distance > shot.range:
        return MISS
    if shot.needs - sum(shot.modifiers.values()) <= 6:
        return table.roll(
            Roll(RULE, 1, 6, {1: MISS, shot.needs: STRADDLE}).modified(shot.modifiers), purpose
        )
    sixes = (table.roll(_A_SIX, f"{purpose}, {n} of two sixes") for n in ("first", "second"))
    return MISS if MISS in sixes else STRADDLE


def guns_bearing(vessel: Vessel, target: Vessel, state: State) -> list[str]:
    """Those that work, and have the target within their range and arcs."""
    arcs, apart = arcs_of(vessel.at, vessel.heading, target.at), distance(vessel.at, target.at)
    return [
        name
        for name, mount in damage.mounts(vessel, state).items()
        if damage.attack_of(name, vessel, state) and arcs & set(mount.arcs)
        if apart <= state.scenario.guns[mount.gun].range
    ]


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
