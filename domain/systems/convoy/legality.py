"""Why an order may not be given."""

from collections.abc import Iterable

from decklog.domain.boards.open_table import turn_between
from decklog.domain.errors import Refused
from decklog.domain.system import Order
from decklog.domain.systems.convoy import action, formation, orders, own_table
from decklog.domain.systems.convoy.movement import yet_to_move
from decklog.domain.systems.convoy.offers import kinds_now, offers
from decklog.domain.systems.convoy.ships import ALLIES, AXIS, Ship, Weapon, enemy_of
from decklog.domain.systems.convoy.state import Phase, State
from decklog.domain.systems.convoy.tables import TORPEDO_RANGE
from decklog.domain.systems.convoy.torpedoes import tubes_facing
from decklog.domain.systems.convoy.voyage import tracks_left
from decklog.domain.systems.convoy.wording import figure, side_name, turn_in_words
from decklog.domain.words import find_name, listed, loosely, spoken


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
        raise Refused("In this campaign the dice find the range, so leave out the estimate.")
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
