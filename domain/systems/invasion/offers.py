"""An example of each order that is legal now."""

from collections.abc import Iterator

from decklog.domain.dates import ANY_DAY, days_after
from decklog.domain.kit.offering import allowed_by, offer
from decklog.domain.system import Offer, Order
from decklog.domain.systems.invasion import fleet, legality, meetings, orders
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.scenario import INVADER
from decklog.domain.systems.invasion.state import Force, State, strength

CAUSE = "The crown is ours by right."
FORTNIGHT = 14


def offers(state: State, side: str) -> Iterator[Offer]:
    def check(order: Order) -> Order:
        dated = order.but(date=ANY_DAY) if isinstance(order, orders.Declare) else order
        return legality.check(state, side, dated)

    for kind in legality.kinds_now(state):
        yield from allowed_by(check, _examples(kind, state, side))


def next_date(state: State) -> str:
    return days_after(state.now.date, FORTNIGHT)


def _examples(kind: type[Order], state: State, side: str) -> Iterator[Offer]:
    forces = state.in_the_war(side)
    names = [force.name for force in forces]
    match kind:
        case orders.Declare:
            yield offer(orders.Declare(CAUSE))
        case orders.Embark:
            at_home = [force.name for force in state.of(INVADER) if force.garrison]
            if at_home:
                yield offer(orders.Embark(at_home[0]), garrison=at_home)
        case orders.Sail:
            yield offer(orders.Sail(state.scenario.beaches[0]), beach=list(state.scenario.beaches))
        case orders.Disembark:
            yield offer(orders.Disembark(t.in_words(fleet.fair_share(state))))
        case orders.March:
            yield from _marches(forces, state)
        case orders.Halt:
            if names:
                yield offer(orders.Halt(names[0]), column=names)
        case orders.Split:
            for force in [force for force in forces if t.men(force.troops) > 1][:1]:
                arm, number = min(force.troops.items())
                yield offer(orders.Split(force.name, t.in_words({arm: (number + 1) // 2})))
        case orders.Merge:
            yield from (offer(orders.Merge(a, b)) for a in names for b in names if a > b)
        case orders.Fight:
            yield from (offer(orders.Fight(way)) for way in orders.Way)
        case orders.Survivors:
            yield offer(orders.Survivors(t.in_words(strength(state.in_battle(side)))))
        case orders.Meet:
            proposal = meetings.put_to(side, state)
            yield offer(orders.Meet(proposal.what if proposal else next_date(state)))
        case _:
            yield offer(kind())


def _marches(forces: list[Force], state: State) -> Iterator[Offer]:
    capital = state.scenario.capital
    joined = state.marches.joined_to(state.at(capital))
    towns = [name for name, place in state.land.towns().items() if place in joined]
    names = [force.name for force in forces if state.marches.joined_to(force.position) == joined]
    if names:
        yield offer(orders.March(names[0], capital), column=names, to=towns)
