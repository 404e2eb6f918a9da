"""Which earlier entries each throw and result follows from."""

from itertools import takewhile

from decklog.domain.causes import Causes, PastEvent
from decklog.domain.systems.ca import facts as f
from decklog.domain.systems.ca import hits, results
from decklog.domain.systems.ca.state import Phase, Ship, State

Past = PastEvent[State]

_LOT = "ca.submarine"


def causes(it: Past) -> Causes:
    match it.event:
        case f.Attacked(odds=""):
            return Causes(why="No die was thrown: the attack was too weak for the table.")
        case f.Attacked(torpedo=torpedo, firers=firers):
            return Causes(it.throw(), () if torpedo else _aims(it, firers))
        case f.Struck(ship=ship):
            return Causes(it.previous(), _earlier_hits(it, ship))
        case f.FreakHit() | f.Repaired():
            return Causes(it.throw())
        case f.SubmarineFired():
            return Causes(it.throw(_LOT) or _plot(it), unordered=True)
    if it.is_throw(_LOT):
        return Causes(_plot(it), unordered=True)
    if it.is_throw(hits.FREAK_CHANCE.rule):
        return Causes(it.previous())
    if it.is_throw(results.RULE) and it.before.turn.phase is not Phase.GUNNERY:
        return Causes(it.last(lambda each: each.is_a(f.TubesFired, f.SubmarineFired)))
    return Causes()


def _aims(it: Past, firers: tuple[str, ...]) -> tuple[Past | None, ...]:
    """Each firer's last declaration in this phase."""
    phase = takewhile(lambda each: not each.is_a(f.PhaseBegun), it.earlier())
    latest: dict[str, Past] = {}
    for each in phase:
        if isinstance(each.event, f.Aimed):
            latest.setdefault(each.event.aim.ship, each)
    return tuple(map(latest.get, firers))


def _earlier_hits(it: Past, ship: Ship) -> tuple[Past, ...]:
    """They count if she sinks by their number, and not by a result that sinks her outright."""
    die = it.last(lambda each: each.is_throw(results.RULE))
    if not ship.sunk or (die and die.result == results.SUNK):
        return ()
    return (
        *it.building_up(lambda state: state[ship.name].p),
        *it.building_up(lambda state: state[ship.name].w),
    )


def _plot(it: Past) -> Past | None:
    """A submarine attacks at the end of her enemy's player-turn."""
    for each in it.earlier():
        if isinstance(each.event, f.Plotted) and each.event.plot.side != it.before.turn.side:
            return each
    return None
