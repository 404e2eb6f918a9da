"""`approaches.damage`: an opposed throw, and what each state does to a vessel."""

from decklog.domain.chance.dice import Faces, Roll, Throw
from decklog.domain.log.events import Modifier
from decklog.domain.systems.approaches.facts import Harmed
from decklog.domain.systems.approaches.scenario import Mount
from decklog.domain.systems.approaches.state import (
    ASDIC,
    THROWER,
    Harm,
    SeaTable,
    State,
    Vessel,
    top_speed,
)

RULE = "approaches.damage"
SPLINTERS = "splinters"
KNOCKED_OUT = "knocked out"

RESULTS = ((6, Harm.SINKING.value), (4, Harm.WRECKED.value), (1, Harm.DAMAGED.value))
KNOCK_OUTS = {
    Harm.DAMAGED: Roll(RULE, 1, 6, {1: "still works", 5: KNOCKED_OUT}),
    Harm.WRECKED: Roll(RULE, 1, 6, {1: "still works", 4: KNOCKED_OUT}),
}


class Opposed(Throw[str]):
    """(The first die + attack) - (the second + defence)."""

    needs = ((-99, 0, SPLINTERS), (1, 3, "damaged"), (4, 5, "wrecked"), (6, 99, "sinking"))
    reading = "difference"

    def __init__(self, attack: int, defence: int) -> None:
        super().__init__(RULE, 2, 6)
        self.modifiers = (Modifier("attack", attack), Modifier("defence", -defence))

    def read(self, faces: Faces) -> str:
        margin = self._score((faces[0], -faces[1]))
        return next((result for least, result in RESULTS if margin >= least), SPLINTERS)


def hit(name: str, attack: int, by: str, table: SeaTable) -> None:
    defence = table.state.class_of(table.state[name]).defence
    result = table.roll(Opposed(attack, defence), f"Damage to {name}, first die less second")
    if result != SPLINTERS:
        suffer(name, Harm(result), by, table)


def suffer(name: str, result: Harm, by: str, table: SeaTable) -> None:
    """Ruling: knock-outs are thrown once for each new state."""
    state = table.state
    before = state[name]
    vessel, kind = _worsened(before, result), state.class_of(before)
    if vessel.harm is not before.harm and vessel.harm in KNOCK_OUTS:
        throw = KNOCK_OUTS[vessel.harm]
        lost = [
            part
            for part in _larger_parts(vessel, state)
            if table.roll(throw, f"The {part} of {name}") == KNOCKED_OUT
        ]
        vessel = vessel.but(knocked_out=(*vessel.knocked_out, *lost))
    gone = vessel.harm is Harm.SINKING and (kind.aircraft or vessel.markers > 0)
    table.declare(
        Harmed(vessel.but(speed=min(vessel.speed, top_speed(vessel, kind)), gone=gone), by)
    )


def _worsened(vessel: Vessel, result: Harm) -> Vessel:
    """Ruling: a Wrecked ship needs another Wrecked result, or two Damaged, to sink."""
    if Harm.SINKING in (vessel.harm, result):
        return vessel.but(harm=Harm.SINKING)
    if vessel.harm is Harm.WRECKED:
        sinks = result is Harm.WRECKED or vessel.weakened
        return vessel.but(harm=Harm.SINKING) if sinks else vessel.but(weakened=True)
    return vessel.but(harm=Harm.WRECKED if vessel.harm is Harm.DAMAGED else result)


def mounts(vessel: Vessel, state: State) -> dict[str, Mount]:
    """Her guns by name, such as `102mm` or, when she has several, `102mm 2`."""
    guns = state.class_of(vessel).guns
    calibres = [mount.gun for mount in guns]
    return {
        mount.gun
        + f" {calibres[: i + 1].count(mount.gun)}" * (calibres.count(mount.gun) > 1): mount
        for i, mount in enumerate(guns)
    }


def attack_of(gun: str, vessel: Vessel, state: State) -> int:
    """It is 0 if the gun cannot fire. Ruling: half an attack is rounded up."""
    calibre = state.scenario.guns[mounts(vessel, state)[gun].gun]
    if gun in vessel.knocked_out or vessel.markers or not vessel.afloat:
        return 0
    if calibre.light and vessel.harm is not Harm.SOUND:
        return -(-calibre.attack // 2) if vessel.harm is Harm.DAMAGED else 0
    return calibre.attack


def has_working(part: str, vessel: Vessel, state: State) -> bool:
    return part in _larger_parts(vessel, state)


def _larger_parts(vessel: Vessel, state: State) -> list[str]:
    kind = state.class_of(vessel)
    guns = [
        name for name, m in mounts(vessel, state).items() if not state.scenario.guns[m.gun].light
    ]
    parts = guns + [THROWER] * kind.depth_charges + [ASDIC] * kind.asdic
    return [part for part in parts if part not in vessel.knocked_out]
