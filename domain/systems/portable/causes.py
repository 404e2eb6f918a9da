"""Which earlier entries each throw and result follows from."""

from decklog.domain.causes import Causes, PastEvent
from decklog.domain.systems.portable import damage, gunnery, turns
from decklog.domain.systems.portable import facts as f
from decklog.domain.systems.portable.state import State

Past = PastEvent[State]


def causes(it: Past) -> Causes:
    match it.event:
        case f.Fired():
            return Causes(it.throw(gunnery.RULE))
        case f.Holed() | f.GunLost() | f.Slowed():
            lot = it.throw(damage.CHANCE_CHOOSES.rule)
            return Causes(_damage_die(it), (lot, *_earlier_holes(it)))
        case f.StepBegun():
            return Causes.latest_of(*it.throws(turns.INITIATIVE.rule))
    if it.is_throw(damage.CHANCE_CHOOSES.rule):
        return Causes(_damage_die(it))
    if it.is_throw(damage.RULE):
        # A six earns another die. Any other die is for a hit of its own.
        last = it.last(lambda each: each.is_a(f.Fired) or each.is_throw(damage.RULE))
        is_extra = last is not None and last.result == damage.Harm.SIX
        return Causes(last if is_extra else it.last(lambda each: each.is_a(f.Fired)))
    return Causes()


def _damage_die(it: Past) -> Past | None:
    return it.last(lambda each: each.is_throw(damage.RULE))


def _earlier_holes(it: Past) -> list[Past]:
    """They count if this one sinks her, or brings her down to where she must break off."""
    if not isinstance(it.event, f.Holed):
        return []
    was, now = it.before[it.event.ship], it.after[it.event.ship]
    if now.flotation > 0 and now.breaking_off == was.breaking_off:
        return []
    return list(it.building_up(lambda state: was.full_flotation - state[was.name].flotation))
