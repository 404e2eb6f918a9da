"""The automaton, which plays from its own side's view.

The invader lands near the capital but clear of its garrisons, and marches on it when he looks
strong enough. The defender gathers at the capital, and sallies when he looks the stronger.
"""

from decklog.domain.boards.land import MILE
from decklog.domain.system import Order
from decklog.domain.systems.invasion.model import Force, Phase, State, Way
from decklog.domain.systems.invasion.rules import battles, columns, fleet, meetings
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, enemy_of


def decide(state: State, side: str) -> Order | None:
    now, proposal = state.now, meetings.put_to(side, state)
    match now.stage:
        case Phase.CAUSE:
            return meetings.Declare(meetings.USUAL_CAUSE)
        case Phase.DEPARTURE | Phase.REINFORCEMENT if at_home := state.at_home():
            return fleet.Embark(at_home[0].name)
        case Phase.DEPARTURE | Phase.BEACH:
            return fleet.Sail(_best_beach(state))
        case Phase.ARRIVAL:
            return fleet.Disembark()
        case Phase.INVADERS_ROUTE | Phase.DEFENDERS_ROUTE:
            return _column_order(side, state) or meetings.Ready()
        case Phase.REINFORCEMENT:
            return fleet.Reinforce() if now.at_sea else meetings.Adjourn()
        case Phase.BATTLE if proposal:
            return battles.Fight(Way(proposal.what))
        case Phase.BATTLE if not (now.proposal or state.fight.reported):
            return battles.Fight(Way.LANDING if state.fight.on_the_beach else Way.DICE)
        case Phase.BETWEEN if proposal:
            return _column_order(side, state) or meetings.Meet(proposal.what)
        case Phase.BETWEEN if side == _convener(state) and not now.proposal:
            return _column_order(side, state) or meetings.Meet(meetings.next_date(state))
    return None


def _convener(state: State) -> str:
    """The side that proposes the next date. It is left to a human player, if there is one."""
    return DEFENDER if state.scenario.automaton == (INVADER,) else INVADER


def _best_beach(state: State) -> str:
    ashore = state.in_the_war(INVADER)

    def drawback(beach: str) -> int:
        at = state.at(beach).at
        near = [
            f for f in state.of(DEFENDER) if at.range_to(f.position.at) <= 3 * state.contact_range
        ]
        to_friends = min((at.range_to(force.position.at) for force in ashore), default=0)
        return at.range_to(state.capital.at) + to_friends + MILE * state.worth(*near) // 3

    return min(state.scenario.beaches, key=drawback)


def _column_order(side: str, state: State) -> Order | None:
    forces = state.in_the_war(side)
    for force in forces:
        for other in forces:
            together = columns.are_together(force, other)
            if together and (other.garrison, force.name) > (force.garrison, other.name):
                return columns.Merge(force.name, other.name)
    for force in (force for force in forces if not force.ordered):
        goal = _goal(force, state)
        there = state.at(goal)
        reachable = there.place in state.marches.joined_to(force.position)
        if reachable and force.position.place != there.place:
            return columns.March(force.name, goal)
        if force.route:
            return columns.Halt(force.name)
    return None


def _goal(force: Force, state: State) -> str:
    capital = state.scenario.capital
    ours, theirs = (state.in_the_war(side) for side in (force.side, enemy_of(force.side)))
    if force.side == DEFENDER:
        confident = theirs and 2 * state.worth(force) > 3 * state.worth(*theirs)
        if confident and state.now.holder == DEFENDER and len(ours) > 1:
            return state.nearest_town(max(theirs, key=state.worth).position.at)
        return capital
    main = max(ours, key=state.worth)
    guards = [f for f in theirs if f.position.at.range_to(state.capital.at) <= 30 * MILE]
    last_chance = state.now.meeting + 1 >= state.scenario.house.meetings
    more_to_come = state.now.at_sea or len(ours) > 1
    if state.worth(main) > state.worth(*guards) or last_chance or not more_to_come:
        return capital
    return state.nearest_town(main.position.at)
