"""Which orders may be given now, and why the others may not."""

from collections.abc import Iterable, Iterator

from decklog.domain.boards.open_table import turn_between
from decklog.domain.errors import Refused
from decklog.domain.system import Offer, Order
from decklog.domain.systems.convoy import action, formation, orders, own_table
from decklog.domain.systems.convoy.gunnery import gun_targets
from decklog.domain.systems.convoy.movement import yet_to_move
from decklog.domain.systems.convoy.ships import ALLIES, AXIS, Ship, Weapon, enemy_of
from decklog.domain.systems.convoy.state import Phase, State
from decklog.domain.systems.convoy.tables import TORPEDO_RANGE
from decklog.domain.systems.convoy.torpedoes import torpedo_targets, tubes_facing
from decklog.domain.systems.convoy.voyage import tracks_left
from decklog.domain.systems.convoy.wording import figure, side_name, turn_in_words
from decklog.domain.words import find_name, listed, loosely, spoken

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
        text = (kind.__doc__ or "").partition("\n")[0]
        for order, choices in _examples(kind, state, side):
            yield Offer(order, text, choices)


def _examples(
    kind: type[Order], state: State, side: str
) -> Iterator[tuple[Order, dict[str, list[str] | list[int]]]]:
    match kind:
        case orders.Sail:
            yield orders.Sail(tracks_left(state)[0]), {"track": tracks_left(state)}
        case orders.Station:
            names = [ship.name for ship in state.fleet(ALLIES) if ship.afloat]
            places = sorted({ship.station for ship in state.fleet(ALLIES)} | set(formation.POSTS))
            yield orders.Station(names[0], "ahead"), {"ship": names, "at": places}
        case orders.Steer:
            most = state.scenario.house.greatest_turn // 15 * 15
            movers = yet_to_move(side, state)
            names = [orders.CONVOY] * any(ship.is_merchant for ship in movers)
            free = (ship for ship in movers if ship.forced_turn is None)
            names += [ship.name for ship in sorted(free, key=lambda ship: ship.is_merchant)]
            if names:
                turns = list(range(-most, most + 1, 15))
                yield orders.Steer(names[0]), {"ship": names, "turn": turns}
        case orders.Aim:
            for ship in state.on_table(side):
                for tubes, find in ((False, gun_targets), (True, torpedo_targets)):
                    if names := [target.name for target in find(ship, state)]:
                        yield orders.Aim(ship.name, names[0], tubes), {"target": names}
        case orders.ReportDamage:
            names = [ship.name for ship in (*state.on_table(ALLIES), *state.on_table(AXIS))]
            yield orders.ReportDamage(names[0], hull=1), {"ship": names, "hull": [0, 1, 2, 3, 4]}
        case orders.BreakOff if side == ALLIES and action.pursuer(state):
            return
        case orders.HandOver if side in state.fight.handed_over:
            return
        case _:
            yield kind(), {}


def check(state: State, side: str, order: Order) -> Order:
    if type(order) not in kinds_now(state):
        kinds = listed(dict.fromkeys(offer.order.kind for offer in offers(state, side)), "or")
        raise Refused(f'"{order.kind}" cannot be ordered {_moment(state)}. Order {kinds}.')
    match order:
        case orders.Sail():
            return _sail(order, state)
        case orders.Station():
            ship = _ship(order.ship, state, ALLIES)
            return orders.Station(ship.name, formation.read_station(order.at))
        case orders.Steer():
            return _steer(order, state, side)
        case orders.Aim():
            return _aim(order, state, side)
        case orders.BreakOff() if side == ALLIES and (raider := action.pursuer(state)):
            raise Refused(f"The convoy cannot break off while {raider.name} can reach it.")
        case orders.HandOver() if side in state.fight.handed_over:
            raise Refused("The automaton already has this side.")
        case orders.ReportDamage():
            ship = _ship(order.ship, state)
            if objection := own_table.objection(ship, own_table.as_reported(ship, order)):
                raise Refused(objection)
            return order.but(ship=ship.name)
        case orders.EndAction():
            return _end_action(order, state)
    return order


def _moment(state: State) -> str:
    if state.action is None:
        return "between actions" if state.voyage else "in port"
    return {
        Phase.CONTACT: "until you have chosen how to fight this action",
        Phase.MOVEMENT: "while ships are moving",
        Phase.FIRE: "while guns are being laid",
        Phase.OWN_TABLE: "while the action is on your own table",
    }[state.action.phase]


def _ship(typed: str, state: State, side: str | None = None) -> Ship:
    """A ship that is afloat and present."""
    ship = state.ships[find_name(typed, state.ships, "ship")]
    if side and ship.side != side:
        raise Refused(f"{ship.name} belongs to {side_name(ship.side)}.")
    if not ship.afloat:
        raise Refused(f"{ship.name} has been {spoken(ship.fate)}.")
    if ship.withdrawn:
        raise Refused(f"{ship.name} has left the action.")
    return ship


def _sail(order: orders.Sail, state: State) -> Order:
    left = tracks_left(state)
    if not order.track and left[1:]:
        raise Refused(f"Say which track to sail: {listed(left, 'or')}.")
    track = find_name(order.track or left[0], (t.name for t in state.scenario.tracks), "track")
    if track not in left:
        sailed = any(result.track == track for result in state.results)
        why = "has been sailed already" if sailed else "does not start from port"
        raise Refused(f"The {track} track {why}. Sail {listed(left, 'or')}.")
    return orders.Sail(track)


def _steer(order: orders.Steer, state: State, side: str) -> Order:
    if order.course is not None and order.turn:
        raise Refused("Give a turn or a course, but not both.")
    if order.knots is not None and order.knots < 0:
        raise Refused("Ships do not go astern: the speed must be 0 knots or more.")
    if loosely(order.ship) == orders.CONVOY:
        ships = [ship for ship in yet_to_move(side, state) if ship.is_merchant]
        if not ships:
            raise Refused("You have no merchantman left to move.")
        order, turn = order.but(ship=orders.CONVOY), order.turn
    else:
        ship = _ship(order.ship, state, side)
        turn = order.turn if order.course is None else turn_between(ship.heading, order.course)
        _check_helm(ship, turn, state)
        order, ships = order.but(ship=ship.name), [ship]
    if abs(turn) > (most := state.scenario.house.greatest_turn):
        raise Refused(f"A ship turns up to {most}° in a move, and this is {turn_in_words(turn)}.")
    if order.knots is not None:
        best = max(ship.best_knots for ship in ships)
        if order.knots * 100 > round(best * 100):
            who = "The convoy" if order.ship == orders.CONVOY else order.ship
            raise Refused(f"{who} can make only {figure(best)} knots.")
    return order


def _check_helm(ship: Ship, turn: int, state: State) -> None:
    if not ship.type.is_surface_ship:
        raise Refused(f"{ship.name} is not steered: the dice pick her target.")
    if ship.name in state.fight.steered:
        raise Refused(f"{ship.name} has already moved.")
    if not ship.best_pace:
        raise Refused(f"{ship.name} is stopped.")
    if turn and ship.forced_turn not in (None, turn):
        cause = "conning tower is out" if ship.damage.rudder is None else "rudder is jammed"
        raise Refused(f"{ship.name} cannot be steered: her {cause}.")


def _aim(order: orders.Aim, state: State, side: str) -> Order:
    ship, target = _ship(order.ship, state, side), _ship(order.target, state, enemy_of(side))
    if not ship.type.is_surface_ship:
        raise Refused(f"{ship.name} is not aimed: the dice pick her target.")
    if not target.type.is_surface_ship:
        raise Refused(f"{target.name} cannot be fired at. She is fought off when she attacks.")
    if order.estimate is not None and not state.scenario.options.estimate_range:
        raise Refused("This campaign throws for range: its estimate_range option is off.")
    if order.torpedoes:
        _check_tubes(ship, tubes_facing(ship, target))
    elif not ship.working_turrets:
        raise Refused(f"{ship.name} has no guns that can fire.")
    reach = TORPEDO_RANGE if order.torpedoes else state.gun_range(ship)
    if ship.range_to(target) > reach:
        guessing = state.scenario.options.estimate_range
        yards = "too far" if guessing else f"{ship.range_to(target):,} yards"
        raise Refused(
            f"{target.name} is {yards} from {ship.name}, whose "
            f"{'torpedoes' if order.torpedoes else 'guns'} reach {reach:,}."
        )
    return order.but(ship=ship.name, target=target.name)


def _check_tubes(ship: Ship, tubes: Weapon) -> None:
    if not ship.has_tubes:
        raise Refused(f"{ship.name} has no torpedo tubes that can fire.")
    if tubes in ship.salvos_fired:
        raise Refused(f"{ship.name} has already fired her {spoken(tubes)} in this action.")


def _end_action(order: orders.EndAction, state: State) -> Order:
    def named(typed: Iterable[str], side: str | None) -> tuple[str, ...]:
        return tuple(dict.fromkeys(_ship(name, state, side).name for name in typed))

    sunk, driven_off = named(order.sunk, None), named(order.driven_off, AXIS)
    if both := [name for name in sunk if name in driven_off]:
        raise Refused(f"{listed(both)} cannot be both sunk and driven off.")
    return orders.EndAction(sunk, driven_off)
