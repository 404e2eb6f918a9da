"""An example of each order that is legal now."""

from collections.abc import Iterator

from decklog.domain.dates import days_after
from decklog.domain.errors import DecklogError
from decklog.domain.system import Offer, Order
from decklog.domain.systems.invasion import fleet, legality, meetings, orders
from decklog.domain.systems.invasion import troops as t
from decklog.domain.systems.invasion.scenario import DEFENDER, INVADER
from decklog.domain.systems.invasion.state import Force, State, strength

FORTNIGHT = 14
Example = tuple[Order, dict[str, list[str]]]


def offers(state: State, side: str) -> Iterator[Offer]:
    for kind in legality.kinds_now(state):
        for order, choices in _examples(kind, state, side):
            try:
                legality.check(
                    state, side, order.but(date="2000-01-01") if kind is orders.Declare else order
                )
            except DecklogError:
                continue
            yield Offer(order, kind.__doc__ or "", choices)


def in_the_war(side: str, state: State) -> list[Force]:
    """The forces that can be ordered to march."""
    return [force for force in state.of(side) if side == DEFENDER or not force.garrison]


def next_date(state: State) -> str:
    return days_after(state.now.date, FORTNIGHT)


def _examples(kind: type[Order], state: State, side: str) -> Iterator[Example]:
    forces = in_the_war(side, state)
    names = [force.name for force in forces]
    match kind:
        case orders.Declare:
            yield orders.Declare("The crown is ours by right."), {}
        case orders.Embark:
            at_home = [force.name for force in state.of(INVADER) if force.garrison]
            yield from ((orders.Embark(name), {"garrison": at_home}) for name in at_home[:1])
        case orders.Sail:
            yield orders.Sail(state.scenario.beaches[0]), {"beach": list(state.scenario.beaches)}
        case orders.Disembark:
            yield orders.Disembark(t.in_words(fleet.fair_share(state))), {}
        case orders.March:
            yield from _marches(forces, state)
        case orders.Halt:
            yield from ((orders.Halt(name), {"column": names}) for name in names[:1])
        case orders.Split:
            for force in [force for force in forces if t.men(force.troops) > 1][:1]:
                arm, number = min(force.troops.items())
                yield orders.Split(force.name, t.in_words({arm: (number + 1) // 2})), {}
        case orders.Merge:
            yield from ((orders.Merge(a, b), {}) for a in names for b in names if a > b)
        case orders.Fight:
            yield from ((orders.Fight(way), {}) for way in orders.Way)
        case orders.Survivors:
            yield orders.Survivors(t.in_words(strength(state.in_battle(side)))), {}
        case orders.Meet:
            proposal = meetings.put_to(side, state)
            yield orders.Meet(proposal.what if proposal else next_date(state)), {}
        case _:
            yield kind(), {}


def _marches(forces: list[Force], state: State) -> Iterator[Example]:
    capital = state.scenario.capital
    joined = state.marches.joined_to(state.at(capital))
    towns = [name for name, place in state.land.towns().items() if place in joined]
    names = [force.name for force in forces if state.marches.joined_to(force.position) == joined]
    if names:
        yield orders.March(names[0], capital), {"column": names, "to": towns}
