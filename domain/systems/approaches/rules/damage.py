"""Damage: an opposed throw for each hit, collisions, and what each state does to a vessel."""

from collections.abc import Iterator
from math import ceil
from typing import Annotated

from msgspec import Meta

from decklog.domain import kit
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Faces, Roll, Throw
from decklog.domain.chance.table import Source, bare_table
from decklog.domain.frozen import Frozen
from decklog.domain.log.events import DiceRolled, Modifier
from decklog.domain.printouts import PrintedTable
from decklog.domain.system import Rule, Telling, Weight
from decklog.domain.systems.approaches.model import (
    ASDIC,
    DAMAGED_SPEED_LOSS,
    THROWER,
    WRECKED_SPEED_LOSS,
    Harm,
    SeaTable,
    State,
    Vessel,
    top_speed,
)
from decklog.domain.systems.approaches.scenario import Mount
from decklog.domain.words import listed

Past = PastEvent[State]
Number = Annotated[int, Meta(ge=0, le=1_000)]

SPLINTERS, KNOCKED_OUT, STILL_WORKS = "splinters", "knocked out", "still works"
DAMAGES, WRECKS, SINKS = 1, 4, 6
KNOCK_OUTS = {Harm.DAMAGED: 5, Harm.WRECKED: 4}
DEPTH_CHARGE_RULE = "approaches.depth-charge"

DAMAGE = Rule(
    "Damage",
    id="approaches.damage",
    published=f"Throw d6 + attack, less d6 + defence. On {DAMAGES} or more she is Damaged, on "
    f"{WRECKS} Wrecked, and on {SINKS} Sinking. Damaged twice is Wrecked, and Wrecked twice is "
    "Sinking. Each larger gun, thrower and ASDIC is knocked out on "
    f"{KNOCK_OUTS[Harm.DAMAGED]}+ if she is Damaged, or {KNOCK_OUTS[Harm.WRECKED]}+ if Wrecked.",
    ruling="Throw for knock-outs once in each new state. Round a half up. Wrecked on a Damaged "
    "ship is Wrecked, and two more Damaged results sink a Wrecked one.",
    house="Most speeds, attacks and defences are Decklog's.",
    failures=(SPLINTERS, STILL_WORKS),
)
COLLISION = Rule(
    "Collisions",
    id="approaches.collision",
    published="The rammer is Damaged. The rammed ship is Wrecked if larger, or else Sinking.",
    ruling="Size is defence, and equal is larger.",
)


@kit.printed_with(DAMAGE)
def _effects(view: State) -> kit.Passages:
    rows = (
        ("Damaged", f"Speed −{DAMAGED_SPEED_LOSS}, but at least 1. Light guns at half."),
        ("Wrecked", f"Speed −{WRECKED_SPEED_LOSS}. No light guns."),
        ("Sinking", "She cannot move or fire, and is an obstacle."),
    )
    yield PrintedTable.of(("State", "Effect"), rows)


class Opposed(Throw[str]):
    """The first die plus the attack, less the second plus the defence."""

    needs = (
        (-99, DAMAGES - 1, SPLINTERS),
        (DAMAGES, WRECKS - 1, "damaged"),
        (WRECKS, SINKS - 1, "wrecked"),
        (SINKS, 99, "sinking"),
    )
    reading = "difference"

    def __init__(self, attack: int, defence: int) -> None:
        super().__init__(DAMAGE.id, 2, 6)
        self.modifiers = (Modifier("attack", attack), Modifier("defence", -defence))

    def read(self, faces: Faces) -> str:
        margin = self._score((faces[0], -faces[1]))
        return next((harm for least, _, harm in reversed(self.needs) if margin >= least), SPLINTERS)


def hit(name: str, attack: int, by: str, table: SeaTable) -> None:
    defence = table.state.class_of(table.state[name]).defence
    result = table.roll(Opposed(attack, defence), f"Damage to {name}, first die less second")
    if result != SPLINTERS:
        suffer(name, Harm(result), by, table)


def collide(rammer: Vessel, rammed: Vessel, table: SeaTable) -> None:
    table.declare(Rammed(rammer.name, rammed.name))
    suffer(rammer.name, Harm.DAMAGED, rammed.name, table)
    suffer(rammed.name, _harm_from_ramming(rammer, rammed, table.state), rammer.name, table)


def _harm_from_ramming(rammer: Vessel, rammed: Vessel, state: State) -> Harm:
    is_larger = state.class_of(rammed).defence >= state.class_of(rammer).defence
    return Harm.WRECKED if is_larger else Harm.SINKING


def suffer(name: str, result: Harm, by: str, table: SeaTable) -> None:
    """Applies one result to her, and throws for knock-outs if it leaves her in a new state."""
    state = table.state
    before = state[name]
    vessel, kind = _worsened(before, result), state.class_of(before)
    if vessel.harm is not before.harm and vessel.harm in KNOCK_OUTS:
        throw = Roll(DAMAGE.id, 1, 6, {1: STILL_WORKS, KNOCK_OUTS[vessel.harm]: KNOCKED_OUT})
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
    if Harm.SINKING in (vessel.harm, result):
        return vessel.but(harm=Harm.SINKING)
    if vessel.harm is Harm.WRECKED:
        sinks = result is Harm.WRECKED or vessel.weakened
        return vessel.but(harm=Harm.SINKING) if sinks else vessel.but(weakened=True)
    return vessel.but(harm=Harm.WRECKED if vessel.harm is Harm.DAMAGED else result)


def mounts(vessel: Vessel, state: State) -> dict[str, Mount]:
    """Her guns by name, such as `102mm` or, when she has several, `102mm 2`."""
    guns = state.class_of(vessel).guns
    calibres, named = [mount.gun for mount in guns], {}
    for i, mount in enumerate(guns):
        number = calibres[: i + 1].count(mount.gun)
        named[f"{mount.gun} {number}" if calibres.count(mount.gun) > 1 else mount.gun] = mount
    return named


def attack_of(gun: str, vessel: Vessel, state: State) -> int:
    """The gun's attack in her present state, or 0 if it cannot fire."""
    calibre = state.scenario.guns[mounts(vessel, state)[gun].gun]
    if gun in vessel.knocked_out or vessel.markers or not vessel.afloat:
        return 0
    if calibre.light and vessel.harm is not Harm.SOUND:
        return ceil(calibre.attack / 2) if vessel.harm is Harm.DAMAGED else 0
    return calibre.attack


def has_working(part: str, vessel: Vessel, state: State) -> bool:
    return part in _larger_parts(vessel, state)


def _larger_parts(vessel: Vessel, state: State) -> list[str]:
    """What she still has that could be knocked out."""
    kind, guns = state.class_of(vessel), state.scenario.guns
    fitted = {name: not guns[mount.gun].light for name, mount in mounts(vessel, state).items()}
    fitted |= {THROWER: kind.depth_charges, ASDIC: kind.asdic}
    return [part for part, has in fitted.items() if has and part not in vessel.knocked_out]


class Rammed(kit.GameFact, tag="approaches.rammed"):
    wording = "{rammer} rams {rammed}."
    weight = Weight.NEWS
    rammer: str
    rammed: str

    def apply(self, state: State) -> State:
        return state

    def causes(self, it: Past) -> Causes:
        why = "No throw decides what harm a collision does: the rules fix it by the vessels' sizes."
        return Causes(why=why)


class Harmed(kit.UnitUpdate, tag="approaches.harmed"):
    vessel: Vessel
    by: str

    def tell(self, before: State) -> Telling:
        ship, was = self.vessel, before[self.vessel.name]
        lost = [part for part in ship.knocked_out if part not in was.knocked_out]
        how = f"by {self.by}, losing her {listed(lost)}" if lost else f"by {self.by}"
        if ship.harm is Harm.SINKING:
            return Telling(f"{ship.name} is sunk {how}.", Weight.NEWS, mark="loss")
        harm = "weakened further" if ship.harm is was.harm else ship.harm
        return Telling(f"{ship.name} is {harm} {how}.", Weight.NEWS)

    def causes(self, it: Past) -> Causes:
        return Causes(_blow(it), (*_knock_outs(it), *_earlier_blows(it, self.vessel.name)))


@kit.causes_of(DAMAGE)
def _the_hit_or_the_blow(it: Past) -> Causes:
    """A damage throw follows from the hit before it, and a knock-out from the harm done."""
    return Causes(it.throw() if _is_blow(it) else _blow(it))


def causes_of_final_state(end: Past, name: str) -> Causes:
    """What left the vessel in her final state, and what cost her any guns."""
    last = next(end.changes(lambda state: _plight(name, state)), None)
    if last is None or not last.is_a(Harmed):
        return Causes(last, unordered=True)
    if _plight(name, end.after)[0] is Harm.SINKING:
        return Causes(last, tuple(_earlier_blows(last, name)))
    harms = (each for each in end.earlier() if _harms(each, name))
    dice = (die for each in harms for die in _knock_outs(each) if die.result == KNOCKED_OUT)
    return Causes(_blow(last), (*_earlier_blows(last, name), *dice))


def _harms(it: Past, name: str) -> bool:
    return isinstance(it.event, Harmed) and it.event.vessel.name == name


def _plight(name: str, state: State) -> tuple[Harm, bool]:
    vessel = state.seen(name)
    return (vessel.harm, vessel.weakened) if vessel else (Harm.SOUND, False)


def _is_blow(it: Past) -> bool:
    is_opposed = isinstance(it.event, DiceRolled) and it.event.reading == Opposed.reading
    return is_opposed or it.is_throw(DEPTH_CHARGE_RULE) or it.is_a(Rammed)


def _blow(it: Past) -> Past | None:
    """The damage throw, depth charges or collision that did this harm."""
    return it.last(_is_blow)


def _knock_outs(harmed: Past) -> list[Past]:
    blow = _blow(harmed)
    return [die for die in harmed.throws(DAMAGE.id) if blow and die.n > blow.n]


def _earlier_blows(harmed: Past, name: str) -> Iterator[Past | None]:
    """The earlier blows without which this one would have done less."""
    dealt = _dealt(harmed, name)
    if dealt is _plight(name, harmed.after)[0]:
        return
    # A second Wrecked result sinks her whether or not she has been weakened.
    depth = 1 if dealt is Harm.WRECKED else 2
    earlier = next(harmed.changes(lambda state: _plight(name, state)[:depth]), None)
    if earlier and earlier.is_a(Harmed):
        yield _blow(earlier)
        yield from _earlier_blows(earlier, name)
    else:
        yield earlier


def _dealt(harmed: Past, name: str) -> Harm | None:
    """What the blow would have done to a sound vessel."""
    blow, state = _blow(harmed), harmed.before
    if blow is None:
        return None
    if not isinstance(blow.event, Rammed):
        return Harm.SINKING if blow.is_throw(DEPTH_CHARGE_RULE) else Harm(blow.result)
    if name == blow.event.rammer:
        return Harm.DAMAGED
    return _harm_from_ramming(state[blow.event.rammer], state[name], state)


class Hit(Frozen):
    attack: Number
    defence: Number


@kit.odds_of(DAMAGE.id, "The damage from one hit")
def _one_hit(given: Hit, source: Source) -> str:
    return bare_table(source).roll(Opposed(given.attack, given.defence), "Damage")
