"""Why an order may not be given, with the figures."""

from decklog.domain.boards.land import MILE, miles
from decklog.domain.dates import days_between, read_date
from decklog.domain.errors import BadInput, Refused
from decklog.domain.system import Order
from decklog.domain.systems.invasion import columns, fleet, meetings, orders
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER, SIDES
from decklog.domain.systems.invasion.state import Force, Stage, State, strength
from decklog.domain.words import counted, find_name, listed, match_name

MERGING_RANGE = MILE // 10

_COLUMN_ORDERS = (orders.March, orders.Halt, orders.Split, orders.Merge)
_AT_STAGE: dict[Stage, tuple[type[Order], ...]] = {
    Stage.CAUSE: (orders.Declare,),
    Stage.DEPARTURE: (orders.Embark, orders.Sail),
    Stage.BEACH: (orders.Sail,),
    Stage.ARRIVAL: (orders.Disembark,),
    Stage.INVADERS_ROUTE: (*_COLUMN_ORDERS, orders.Ready),
    Stage.DEFENDERS_ROUTE: (*_COLUMN_ORDERS, orders.Ready),
    Stage.BATTLE: (orders.Survivors, orders.Fight),
    Stage.LANDING: (),
    Stage.REINFORCEMENT: (orders.Reinforce, orders.Embark, orders.Adjourn),
    Stage.BETWEEN: (*_COLUMN_ORDERS, orders.Meet),
}


def to_move(state: State) -> tuple[str, ...]:
    match state.now.stage:
        case Stage.OVER:
            return ()
        case Stage.DEFENDERS_ROUTE:
            return (DEFENDER,)
        case Stage.BATTLE | Stage.BETWEEN:
            proposal = state.now.proposal
            first = proposal.side if proposal else next(iter(_reported(state)), DEFENDER)
            return tuple(sorted(SIDES, key=lambda side: side == first))
    return (INVADER,)


def _reported(state: State) -> list[str]:
    return list(state.fight.reported) if state.now.stage is Stage.BATTLE else []


def kinds_now(state: State) -> tuple[type[Order], ...]:
    return (*_AT_STAGE[state.now.stage], orders.Concede)


def check(state: State, side: str, order: Order) -> Order:
    if type(order) not in kinds_now(state):
        kinds = (str(kind.__struct_config__.tag) for kind in _AT_STAGE[state.now.stage])
        raise Refused(
            f'"{order.kind}" cannot be ordered at this stage. Order {listed(kinds, "or")}.'
        )
    match order:
        case orders.Declare():
            if not order.cause:
                raise BadInput("An invasion needs a cause.")
            return order.but(date=read_date(order.date))
        case orders.Embark():
            return _embark(order, state)
        case orders.Sail():
            return _sail(order, state)
        case orders.Disembark():
            return _land(order, state)
        case orders.March() | orders.Halt() | orders.Split() | orders.Merge():
            return _column_order(order, side, state)
        case orders.Fight():
            proposal = meetings.put_to(side, state)
            order = orders.Fight(order.by or orders.Way(proposal.what if proposal else "dice"))
            _check_fight(order, state)
        case orders.Survivors():
            return _survivors(order, side, state)
        case orders.Reinforce() if not state.now.at_sea:
            raise Refused("There are no troops at sea. Embark a garrison first, or adjourn.")
        case orders.Meet():
            return _meet(order, side, state)
    return order


def _force(typed: str, side: str, state: State) -> Force:
    names = columns.taken_names(side, state)
    garrisons = (g.town for g in state.scenario.garrisons if g.side == side)
    if not match_name(typed, names) and (town := match_name(typed, garrisons)):
        raise Refused(f"The garrison of {town} is absent.")
    return state[side, find_name(typed, names, f"{side}'s column or garrison")]


def town(typed: str, state: State) -> str:
    return find_name(typed, state.land.towns(), "town")


def _new_name(typed: str, stem: str, side: str, state: State) -> str:
    if twin := match_name(typed, columns.taken_names(side, state)):
        raise Refused(f'You already have a force called "{twin}".')
    if len(typed) > 100:
        raise BadInput("A column's name may have up to 100 characters.")
    return typed or columns.free_name(stem, side, state)


def _embark(order: orders.Embark, state: State) -> Order:
    garrison = _force(order.garrison, INVADER, state)
    if not garrison.garrison:
        raise Refused(f"{garrison.name} has already landed.")
    troops = t.taken_from(garrison.troops, order.troops, state.arms, f"are in {garrison.name}")
    if not troops:
        raise Refused("Someone must embark.")
    return orders.Embark(garrison.name, t.in_words(troops))


def _sail(order: orders.Sail, state: State) -> Order:
    if not state.now.at_sea:
        raise Refused("No one has embarked.")
    beach, beaches = town(order.beach, state), state.scenario.beaches
    if beach not in beaches:
        at = state.at(beach).at
        nearest = min(beaches, key=lambda other: at.range_to(state.at(other).at))
        raise Refused(f"A fleet cannot land at {beach}. The nearest beach is {nearest}.")
    return orders.Sail(beach)


def _land(order: orders.Disembark, state: State) -> Order:
    troops = fleet.fair_share(state)
    if order.troops:
        troops = t.taken_from(state.now.at_sea, order.troops, state.arms, "are at sea")
    if (load := t.load_of(troops, state.arms)) > fleet.room_ashore(state):
        raise Refused(
            f"Those troops take the room of {load} infantry, or "
            f"{counted(t.ships_for(troops, state.arms), 'ship')}. Only {state.now.ships_arrived} "
            f"arrived, with room for {fleet.room_ashore(state)}."
        )
    return orders.Disembark(t.in_words(troops), _new_name(order.name, "Army", INVADER, state))


def _column_order(order: orders.ColumnOrder, side: str, state: State) -> Order:
    force = _force(order.column, side, state)
    if force.garrison and side == INVADER:
        raise Refused(f"{force.name} is a garrison at home. It can only embark, at a meeting.")
    order = order.but(column=force.name)
    match order:
        case orders.March():
            order = order.but(
                to=town(order.to, state), via=tuple(town(v, state) for v in order.via)
            )
            columns.outcome(side, order, state)
        case orders.Split():
            troops = t.taken_from(force.troops, order.troops, state.arms, f"are in {force.name}")
            if troops in ({}, force.troops):
                raise Refused("A split must leave some men in each part.")
            name = _new_name(order.name, force.name, side, state)
            return order.but(troops=t.in_words(troops), name=name)
        case orders.Merge():
            host = _force(order.into, side, state)
            if host == force:
                raise Refused("A column cannot merge with itself.")
            if (apart := force.range_to(host)) > MERGING_RANGE:
                raise Refused(f"{force.name} and {host.name} are {miles(apart)} miles apart.")
            return order.but(into=host.name)
    return order


def _check_fight(order: orders.Fight, state: State) -> None:
    if state.fight.reported:
        raise Refused("Survivors have been typed in for this battle. Type in the other side's.")
    if order.by is orders.Way.LANDING and not state.fight.on_the_beach:
        raise Refused("The landing rules are only for a landing that is opposed on the beach.")


def _survivors(order: orders.Survivors, side: str, state: State) -> Order:
    if not order.troops:
        raise BadInput('Say who survived, or "all", or "none".')
    troops = t.taken_from(strength(state.in_battle(side)), order.troops, state.arms, "fought")
    winner = order.winner and find_name(order.winner, SIDES, "side")
    claimed = state.fight.winner
    if winner and claimed not in ("", winner) and side not in state.fight.reported:
        raise Refused(f"The other side says that the {claimed} won. One of you must type it again.")
    return orders.Survivors(t.in_words(troops), winner)


def _meet(order: orders.Meet, side: str, state: State) -> Order:
    proposal = meetings.put_to(side, state)
    date = read_date(order.date or (proposal.what if proposal else ""))
    if (early := days_between(date, state.now.date)) > 0:
        raise Refused(
            f"{date} is {counted(early, 'day')} before the last meeting, on {state.now.date}."
        )
    usual = proposal.cap if proposal else state.now.cap
    return orders.Meet(date, usual if order.cap is None else order.cap)
