"""How the automaton plays, from its own side's view.

The invader lands near the capital but clear of its garrisons, and marches on it when he looks
strong enough. The defender gathers at the capital, and sallies when he looks the stronger.
"""

from decklog.domain.boards.land import MILE
from decklog.domain.system import Order
from decklog.domain.systems.invasion import battles, legality, meetings, offers, orders
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, enemy_of
from decklog.domain.systems.invasion.state import Force, Stage, State, strength


def decide(state: State, side: str) -> Order | None:
    now, proposal = state.now, meetings.put_to(side, state)
    at_home = [force.name for force in state.of(INVADER) if force.garrison]
    match now.stage:
        case Stage.CAUSE:
            return orders.Declare(offers.CAUSE)
        case Stage.DEPARTURE | Stage.REINFORCEMENT if at_home:
            return orders.Embark(at_home[0])
        case Stage.DEPARTURE | Stage.BEACH:
            return orders.Sail(_best_beach(state))
        case Stage.ARRIVAL:
            return orders.Disembark()
        case Stage.INVADERS_ROUTE | Stage.DEFENDERS_ROUTE:
            return _column_order(side, state) or orders.Ready()
        case Stage.REINFORCEMENT:
            return orders.Reinforce() if now.at_sea else orders.Adjourn()
        case Stage.BATTLE if proposal:
            return orders.Fight(orders.Way(proposal.what))
        case Stage.BATTLE if not (now.proposal or state.fight.reported):
            return orders.Fight(orders.Way.LANDING if state.fight.on_the_beach else orders.Way.DICE)
        case Stage.BETWEEN if proposal:
            return _column_order(side, state) or orders.Meet(proposal.what)
        case Stage.BETWEEN if side == _convener(state) and not now.proposal:
            return _column_order(side, state) or orders.Meet(offers.next_date(state))
    return None


def _convener(state: State) -> str:
    """The side that names the date: never one that plays unasked, as a person knows the day."""
    return DEFENDER if state.scenario.automaton == (INVADER,) else INVADER


def _best_beach(state: State) -> str:
    capital = state.at(state.scenario.capital).at
    ashore = state.in_the_war(INVADER)

    def drawback(beach: str) -> int:
        at = state.at(beach).at
        near = [
            f for f in state.of(DEFENDER) if at.range_to(f.position.at) <= 3 * state.contact_range
        ]
        to_friends = min((at.range_to(force.position.at) for force in ashore), default=0)
        return at.range_to(capital) + to_friends + MILE * _worth(near, state) // 3

    return min(state.scenario.beaches, key=drawback)


def _column_order(side: str, state: State) -> Order | None:
    forces = state.in_the_war(side)
    for force in forces:
        for other in forces:
            together = force.range_to(other) <= legality.MERGING_RANGE
            if together and (other.garrison, force.name) > (force.garrison, other.name):
                return orders.Merge(force.name, other.name)
    for force in (force for force in forces if not force.ordered):
        goal = _goal(force, state)
        there = state.at(goal)
        reachable = there.place in state.marches.joined_to(force.position)
        if reachable and force.position.place != there.place:
            return orders.March(force.name, goal)
        if force.route:
            return orders.Halt(force.name)
    return None


def _goal(force: Force, state: State) -> str:
    capital = state.scenario.capital
    ours, theirs = (state.in_the_war(side) for side in (force.side, enemy_of(force.side)))
    if force.side == DEFENDER:
        confident = theirs and 2 * _worth([force], state) > 3 * _worth(theirs, state)
        if confident and state.now.holder == DEFENDER and len(ours) > 1:
            return _nearest_town(max(theirs, key=lambda f: _worth([f], state)), state)
        return capital
    main = max(ours, key=lambda f: _worth([f], state))
    guards = [f for f in theirs if f.position.at.range_to(state.at(capital).at) <= 30 * MILE]
    last_chance = state.now.meeting + 1 >= state.scenario.house.meetings
    more_to_come = state.now.at_sea or len(ours) > 1
    if _worth([main], state) > _worth(guards, state) or last_chance or not more_to_come:
        return capital
    return _nearest_town(main, state)


def _nearest_town(force: Force, state: State) -> str:
    towns = (place for place in state.land.places if place.name)
    return min(towns, key=lambda place: force.position.at.range_to(place.at)).name


def _worth(forces: list[Force], state: State) -> int:
    return battles.fighting_worth(strength(forces), state)
