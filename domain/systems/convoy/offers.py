"""An example of each order that is legal now."""

from collections.abc import Iterator

from decklog.domain.kit.offering import offer
from decklog.domain.system import Offer, Order
from decklog.domain.systems.convoy import action, formation, orders
from decklog.domain.systems.convoy.gunnery import gun_targets
from decklog.domain.systems.convoy.movement import yet_to_move
from decklog.domain.systems.convoy.ships import ALLIES, AXIS
from decklog.domain.systems.convoy.state import Phase, State
from decklog.domain.systems.convoy.torpedoes import torpedo_targets
from decklog.domain.systems.convoy.voyage import tracks_left

_IN_PHASE: dict[Phase, tuple[type[Order], ...]] = {
    Phase.CONTACT: (orders.Fight, orders.HandOver, orders.OwnTable),
    Phase.MOVEMENT: (orders.Move, orders.Steer, orders.HandOver, orders.BreakOff),
    Phase.FIRE: (orders.OpenFire, orders.Aim, orders.HandOver),
    Phase.ELSEWHERE: (),
    Phase.OWN_TABLE: (orders.EndAction, orders.ReportDamage),
}


def kinds_now(state: State) -> tuple[type[Order], ...]:
    if state.action:
        return _IN_PHASE[state.action.phase]
    return (orders.Advance if state.voyage else orders.Sail, orders.Station)


def offers(state: State, side: str) -> Iterator[Offer]:
    for kind in kinds_now(state):
        yield from _examples(kind, state, side)


def _examples(kind: type[Order], state: State, side: str) -> Iterator[Offer]:
    match kind:
        case orders.Sail:
            yield offer(orders.Sail(tracks_left(state)[0]), track=tracks_left(state))
        case orders.Station:
            names = [ship.name for ship in state.fleet(ALLIES) if ship.afloat]
            places = sorted({ship.station for ship in state.fleet(ALLIES)} | set(formation.POSTS))
            yield offer(orders.Station(names[0], "ahead"), ship=names, at=places)
        case orders.Steer:
            most = state.scenario.house.greatest_turn // 15 * 15
            movers = yet_to_move(side, state)
            names = [orders.CONVOY] * any(ship.is_merchant for ship in movers)
            free = (ship for ship in movers if ship.forced_turn is None)
            names += [ship.name for ship in sorted(free, key=lambda ship: ship.is_merchant)]
            if names:
                turns = list(range(-most, most + 1, 15))
                yield offer(orders.Steer(names[0]), ship=names, turn=turns)
        case orders.Aim:
            for ship in state.on_table(side):
                for tubes, find in ((False, gun_targets), (True, torpedo_targets)):
                    if names := [target.name for target in find(ship, state)]:
                        yield offer(orders.Aim(ship.name, names[0], tubes), target=names)
        case orders.ReportDamage:
            names = [ship.name for ship in (*state.on_table(ALLIES), *state.on_table(AXIS))]
            yield offer(orders.ReportDamage(names[0], hull=1), ship=names, hull=[0, 1, 2, 3, 4])
        case orders.BreakOff if side == ALLIES and action.pursuer(state):
            return
        case orders.HandOver if side in state.fight.handed_over:
            return
        case _:
            yield offer(kind())
