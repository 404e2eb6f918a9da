"""Which earlier entries each throw and result follows from."""

from collections.abc import Iterator
from itertools import takewhile

from decklog.domain.causes import Causes, PastEvent
from decklog.domain.log.events import StateCorrected
from decklog.domain.systems.landing import facts as f
from decklog.domain.systems.landing.state import State, Unit

Past = PastEvent[State]

_OUTNUMBERED = "No throw decided this: it had less than half its enemy's men, and yielded at once."
_BATTLE = "No one throw decided this: it adds up the losses of the whole landing."


def causes(it: Past) -> Causes:
    match it.event:
        case f.Fired(target=target) if target.sunk:
            holes = it.building_up(lambda state: state[target.name].holes)
            return Causes(_to_hit(it), tuple(map(_to_hit, holes)))
        case f.Fired(target=target):
            return Causes(it.throw(), _if_destroyed(it, target))
        case f.Fought(attacker=attacker, defender=defender):
            worst = min(
                defender, attacker, key=lambda u: (u.men > 0, u.men - it.before[u.name].men)
            )
            earlier = (*_if_destroyed(it, attacker), *_if_destroyed(it, defender))
            return Causes(_blow_at(worst.name, it), (*it.throws(), *earlier))
        case f.Yielded(winner=winner, loser=loser):
            pair = {winner.name, loser.name}
            melee = takewhile(
                lambda each: each.is_throw() or _fighters(each) == pair, it.in_order()
            )
            rounds = [each for each in melee if each.is_a(f.Fought)]
            also = (*rounds, *_casualties(it, loser.name))
            if not rounds:
                return Causes(also=also, why=_OUTNUMBERED)
            return Causes(_blow_at(loser.name, rounds[0]), also)
    # The cannon's second throw counts the men whom its hits have killed.
    return Causes(it.throw() if it.is_throw("landing.cannon") else None)


def causes_of_aftermath(end: Past, name: str) -> Causes:
    """The campaign's forces are mixed together here, so every loss bears on each of them."""
    changes = end.earlier()
    losses = (each for each in changes if each.before and _men(each.after) != _men(each.before))
    return Causes(also=tuple(losses), why=_BATTLE, unordered=True)


def _men(state: State) -> int:
    return sum(unit.men for unit in state.units)


def _fighters(it: Past) -> set[str]:
    fought = it.event
    return {fought.attacker.name, fought.defender.name} if isinstance(fought, f.Fought) else set()


def _to_hit(it: Past) -> Past:
    """The first throw of a shot. An override or a position, which has none, stands for itself."""
    return (it.throws() or [it])[-1]


def _blow_at(name: str, fought: Past) -> Past | None:
    """In each round the attacker throws first, and then the defender."""
    last = fought.throw()
    is_attacker = isinstance(fought.event, f.Fought) and fought.event.attacker.name == name
    return last if is_attacker else last and last.throw()


def _if_destroyed(it: Past, unit: Unit) -> tuple[Past | None, ...]:
    return () if unit.men else tuple(_casualties(it, unit.name))


def _casualties(it: Past, name: str) -> Iterator[Past | None]:
    """The fire and the blows that have cost a unit men, since it last changed hands."""
    for each in it.changes(lambda state: state[name].men):
        match each.event:
            case f.Fought():
                yield _blow_at(name, each)
            case f.Fired() | f.PositionTaken() | StateCorrected():
                yield each
            case f.Yielded(loser=loser) if loser.name == name:
                return
