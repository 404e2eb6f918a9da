"""Which earlier entries each throw and result follows from."""

from collections.abc import Iterator

from decklog.domain.boards.square_grid import step
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.log.events import DiceRolled
from decklog.domain.systems.approaches import damage, gunnery, seeing, submarines, torpedoes, turns
from decklog.domain.systems.approaches import facts as f
from decklog.domain.systems.approaches.scenario import SIDES
from decklog.domain.systems.approaches.state import Harm, State, Torpedo

Past = PastEvent[State]

_DEPTH_CHARGES = "approaches.depth-charge"
_RAMMING = "No throw decides what harm a collision does: the rules fix it by the vessels' sizes."


def causes(it: Past) -> Causes:
    match it.event:
        case f.TurnBegun():
            return Causes(it.throw(seeing.VISIBILITY.rule))
        case f.StepBegun() if all(_can_act(side, it.before) for side in SIDES):
            return Causes.latest_of(*it.throws(turns.INITIATIVE.rule))
        case f.DepthChanged(by=by) | f.Revealed(by=by) | f.DecoyFound(by=by) if by:
            return Causes(it.throw(submarines.SONAR.rule, _DEPTH_CHARGES))
        case f.Rammed():
            return Causes(why=_RAMMING)
        case f.Harmed(vessel=vessel):
            return Causes(_blow(it), (*_knock_outs(it), *_earlier_blows(it, vessel.name)))
        case f.TorpedoesRan():
            return Causes(also=tuple(each for each in it.in_order() if _is_meeting(each)))
        case DiceRolled(rule=damage.RULE):
            return Causes(it.throw() if _is_blow(it) else _blow(it))
        case DiceRolled(rule=gunnery.RULE, purpose=purpose):
            is_second = purpose.endswith("second of two sixes")
            return Causes(it.throw() if is_second else it.last(lambda each: each.is_a(f.Fired)))
        case DiceRolled(rule=torpedoes.RULE):
            lot = it.throw(torpedoes.RULE)
            picked = lot and _is_meeting(it) and not _is_meeting(lot)
            return Causes(_launch(it), (lot,) if picked else (), unordered=True)
    return Causes()


def causes_of_aftermath(end: Past, name: str) -> Causes:
    """What left the vessel in her final state, and what cost her any guns."""
    last = next(end.changes(lambda state: _plight(name, state)), None)
    if last is None or not last.is_a(f.Harmed):
        return Causes(last, unordered=True)
    if _plight(name, end.after)[0] is Harm.SINKING:
        return Causes(last, tuple(_earlier_blows(last, name)))
    harms = (each for each in end.earlier() if _harms(each, name))
    dice = (die for each in harms for die in _knock_outs(each) if die.result == damage.KNOCKED_OUT)
    return Causes(_blow(last), (*_earlier_blows(last, name), *dice))


def _can_act(side: str, state: State) -> bool:
    return bool(turns.yet_to_act(side, state) or turns.lurkers(side, state))


# Damage


def _harms(it: Past, name: str) -> bool:
    return isinstance(it.event, f.Harmed) and it.event.vessel.name == name


def _plight(name: str, state: State) -> tuple[Harm, bool]:
    found = ((vessel.harm, vessel.weakened) for vessel in state.vessels if vessel.name == name)
    return next(found, (Harm.SOUND, False))


def _is_blow(it: Past) -> bool:
    is_opposed = isinstance(it.event, DiceRolled) and it.event.reading == damage.Opposed.reading
    return is_opposed or it.is_throw(_DEPTH_CHARGES) or it.is_a(f.Rammed)


def _blow(it: Past) -> Past | None:
    """The damage throw, depth charges or collision that did this harm."""
    return it.last(_is_blow)


def _knock_outs(harmed: Past) -> list[Past]:
    blow = _blow(harmed)
    return [die for die in harmed.throws(damage.RULE) if blow and die.n > blow.n]


def _earlier_blows(harmed: Past, name: str) -> Iterator[Past | None]:
    """Those without which this one would have done less."""
    dealt = _dealt(harmed, name)
    if dealt is _plight(name, harmed.after)[0]:
        return
    # A second Wrecked result sinks her whether or not she has been weakened.
    depth = 1 if dealt is Harm.WRECKED else 2
    earlier = next(harmed.changes(lambda state: _plight(name, state)[:depth]), None)
    if earlier and earlier.is_a(f.Harmed):
        yield _blow(earlier)
        yield from _earlier_blows(earlier, name)
    else:
        yield earlier


def _dealt(harmed: Past, name: str) -> Harm | None:
    """What the blow would have done to a sound vessel."""
    blow, state = _blow(harmed), harmed.before
    if blow is None:
        return None
    if not isinstance(blow.event, f.Rammed):
        return Harm.SINKING if blow.is_throw(_DEPTH_CHARGES) else Harm(blow.result)
    if name == blow.event.rammer:
        return Harm.DAMAGED
    ours, theirs = (state.class_of(state[each]).defence for each in (name, blow.event.rammer))
    return Harm.WRECKED if ours >= theirs else Harm.SINKING


# Torpedoes


def _is_meeting(it: Past) -> bool:
    """Whether it is a torpedo's throw to hit, and not a lot for which ship it meets next."""
    return it.is_throw(torpedoes.RULE) and not it.purpose.startswith("Next in the way")


def _launch(it: Past) -> Past | None:
    """Where the torpedo that this die is for came from, however many turns it has run."""
    torpedo = _torpedo(it)
    if torpedo is None:
        return None
    at = torpedo.at

    def is_running(state: State) -> bool:
        course = (torpedo.firer, torpedo.origin, at)
        return any((each.firer, each.origin, each.at) == course for each in state.torpedoes)

    for each in it.changes(lambda state: state.torpedoes):
        if each.is_a(f.TorpedoesRan):
            at = step(at, torpedo.heading, -torpedoes.RUN)
        elif not (each.before and is_running(each.before)):
            return each
    return None


def _torpedo(it: Past) -> Torpedo | None:
    """They run one after another, and each throws at every ship in its way until it hits."""
    state = it.before
    thrown = [each.result for each in it.in_order() if _is_meeting(each)]
    for torpedo in state.torpedoes:
        squares = torpedoes.track(torpedo, state)
        for _ in (ship for at in squares for ship in torpedoes.in_its_way(torpedo, at, state)):
            if not thrown:
                return torpedo
            if thrown.pop() == torpedoes.HIT:
                break
    return None
