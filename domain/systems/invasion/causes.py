"""Which earlier entries each throw and result follows from."""

from decklog.domain.causes import Causes, PastEvent
from decklog.domain.systems.invasion import battles, fleet
from decklog.domain.systems.invasion import facts as f
from decklog.domain.systems.invasion.state import State

_OWN_TABLE = Causes(
    why="No throw in this log decided this: it was entered from the players' own table."
)


def causes(it: PastEvent[State]) -> Causes:
    match it.event:
        case f.FleetArrived() | f.ReinforcementsSought() | f.Straggled():
            return Causes(it.throw())
        case f.SurvivorsReported():
            return _OWN_TABLE
        case f.BattleFought():
            if dice := it.throws(battles.FORTUNE.rule):
                return Causes.latest_of(*dice)
            return it.from_battle() or _OWN_TABLE
        case f.CapitalTaken() | f.Adjourned():
            deciding = f.BattleFought if it.is_a(f.CapitalTaken) else f.ReinforcementsSought
            previous = it.previous()
            return Causes(previous if previous and previous.is_a(deciding) else None)
    # The fleet's first die says how many dice its second throw has.
    return Causes(it.throw(fleet.ARRIVAL) if it.is_throw(fleet.ARRIVAL) else None)
