"""Why an order may not be given. It sees only the giver's view, so it can betray nothing."""

import re

from decklog.domain.boards.open_table import Point
from decklog.domain.boards.square_grid import COMPASS, arcs_of, distance, heading_of, step
from decklog.domain.errors import BadInput, Refused
from decklog.domain.system import Order
from decklog.domain.systems.approaches import (
    activations,
    damage,
    movement,
    seeing,
    submarines,
    torpedoes,
    turns,
)
from decklog.domain.systems.approaches import orders as o
from decklog.domain.systems.approaches.scenario import AXIS, enemy_of
from decklog.domain.systems.approaches.state import (
    ASDIC,
    DEEP,
    Harm,
    State,
    Step,
    Vessel,
    square_name,
)
from decklog.domain.words import counted, find_name, listed, match_name

CLEAR_OF_THE_CONVOY = 6

AT_STEP: dict[Step, tuple[type[Order], ...]] = {
    Step.SET_UP: (o.Lay, o.Hide, o.Ready),
    Step.CONVOY: (o.Steam, o.Move),
    Step.CARDS: (o.Ready, o.Drift),
    Step.ACTIVATION: (o.Move, o.Spot, o.Fire, o.Torpedo, o.Search, o.Dive, o.Rise, o.Done),
}


def check(state: State, side: str, order: Order) -> Order:
    if type(order) not in (kinds := AT_STEP[state.turn.step]):
        names = (str(kind.__struct_config__.tag) for kind in kinds)
        raise Refused(
            f'"{order.kind}" cannot be ordered in this step. Order {listed(names, "or")}.'
        )
    match order:
        case o.Lay():
            return _lay(order, state)
        case o.Hide():
            return _hide(order, state)
        case o.Drift():
            return _drift(order, state)
        case o.Ready() if state.turn.step is Step.SET_UP:
            placed = {hidden.vessel for hidden in state.hidden}
            if left := [v.name for v in state.unseen() if v.name not in placed]:
                raise Refused(f"Every vessel must be under a card. Hide {listed(left)}.")
    if isinstance(order, o.VesselOrder):
        vessel = actor(order.vessel, side, state)
        return _vessel_order(order.but(vessel=vessel.name), vessel, state.with_vessels(vessel))
    return order


def read_square(text: str) -> Point:
    parts = re.fullmatch(r"([0-9]{1,3})\s*[-./ ]\s*([0-9]{1,3})", text)
    if parts is None:
        raise BadInput(f'"{text[:40]}" is not a square. Write east and then north, as in 12-7.')
    return Point(int(parts[1]), int(parts[2]))


def read_direction(text: str) -> str:
    initials = re.sub(r"(north|south|east|west)[- ]?", lambda word: word[0][0], text.lower())
    return find_name(initials.upper(), COMPASS, "direction")


def _check_water(at: Point, state: State) -> None:
    if not state.is_water(at):
        raise Refused(
            f"{square_name(at)} is {'land' if state.is_on_board(at) else 'off the board'}."
        )


def _lay(order: o.Lay, state: State) -> Order:
    squares, taken = list(map(read_square, order.at)), {card.at for card in state.cards}
    if len(squares) > (left := state.scenario.cards - len(state.cards)):
        raise Refused(f"You have {counted(left, 'card')} left to lay, not {len(squares)}.")
    for at in squares:
        _check_water(at, state)
        if at.x < CLEAR_OF_THE_CONVOY:
            raise Refused(
                f"{square_name(at)} is {at.x} from the convoy's edge. A card starts at least 6."
            )
        if at in taken:
            raise Refused(f"There is already a card on {square_name(at)}.")
        taken.add(at)
    return o.Lay(tuple(map(square_name, squares)))


def _card(typed: str, state: State) -> str:
    return find_name(typed, (card.letter for card in state.cards), "card")


def _hide(order: o.Hide, state: State) -> Order:
    """Ruling: one vessel a card."""
    unseen = {listing.name: listing for listing in state.unseen()}
    name, card = find_name(order.vessel, unseen, "attacker"), _card(order.card, state)
    if other := next((h for h in state.hidden if h.card == card and h.vessel != name), None):
        raise Refused(f"{other.vessel} is already under card {card}.")
    return o.Hide(name, card, order.surfaced or not state.class_of(unseen[name]).submarine)


def _drift(order: o.Drift, state: State) -> Order:
    direction = read_direction(order.direction)
    letters = tuple(dict.fromkeys(_card(typed, state) for typed in order.cards))
    for letter in letters:
        if letter in state.turn.drifted:
            raise Refused(f"Card {letter} has moved in this turn.")
        _check_water(step(state.card(letter).at, heading_of(direction)), state)
    return o.Drift(letters, direction)


def actor(typed: str, side: str, state: State) -> Vessel:
    """The vessel, as she is or as she would appear, if she may act now."""
    own = [listing.name for listing in state.scenario.vessels if listing.side == side]
    name, active = find_name(typed, own, f"{side} vessel"), state.turn.active
    if active and active.vessel != name:
        raise Refused(f"{active.vessel} is still active. Finish with her, or order done.")
    if hidden := next((h for h in state.hidden if h.vessel == name), None):
        if not turns.lurkers(AXIS, state):
            raise Refused("Your hidden vessels have all passed in this turn.")
        return seeing.uncovered(hidden, state)
    vessel = state[name]
    if not vessel.afloat or vessel.broken:
        raise Refused(f"{name} is out of the fight.")
    if name in state.turn.acted:
        raise Refused(f"{name} has had her go in this turn.")
    if bool(state.class_of(vessel).cargo) != (state.turn.step is Step.CONVOY):
        raise Refused(
            "Merchantmen move in the convoy's step, and warships when they are activated."
        )
    return vessel


def _vessel_order(order: o.VesselOrder, vessel: Vessel, state: State) -> Order:
    done = activations.so_far(vessel, state)
    if done.moved and isinstance(order, o.Move | o.Dive | o.Rise):
        raise Refused(f"{vessel.name} has moved.")
    match order:
        case o.Move():
            return _move(order, vessel, state)
        case o.Fire():
            return _fire(order, vessel, state)
        case o.Torpedo():
            return _torpedo(order.but(direction=read_direction(order.direction)), vessel, state)
        case o.Search():
            return _search(order, vessel, state)
        case o.Spot() if done.spotted:
            raise Refused(f"{vessel.name} has looked out in this turn.")
        case o.Dive() | o.Rise() if not vessel.markers:
            raise Refused(f"{vessel.name} is on the surface. A boat goes under with move dive=yes.")
        case o.Dive() if vessel.markers >= submarines.MOST_MARKERS:
            raise Refused(f"{vessel.name} can go no deeper.")
    return order


def _move(order: o.Move, vessel: Vessel, state: State) -> Order:
    name, allowed = vessel.name, movement.speeds(vessel, state)
    speed = vessel.speed if order.speed is None else order.speed
    if speed not in allowed:
        raise Refused(f"{name} is at speed {vessel.speed}, and may make {listed(allowed, 'or')}.")
    if order.evade and speed < movement.SPEED_TO_EVADE:
        raise Refused(f"Evading needs speed {movement.SPEED_TO_EVADE}, not {speed}.")
    if order.dive and (vessel.markers or not state.class_of(vessel).submarine):
        raise Refused(f"{name} is not a submarine on the surface.")
    if order.dive and vessel.harm is not Harm.SOUND:
        raise Refused(f"{name} is {vessel.harm}, and cannot dive.")
    most = movement.sharpest_turn(vessel, state) if speed else movement.TURN_ON_THE_SPOT
    if len(order.turns) > (squares := max(speed - order.evade, 1)):
        raise Refused(
            f"{name} has {counted(squares, 'turn')} to make in this move, not {len(order.turns)}."
        )
    if any(turn % 45 or abs(turn) > most for turn in order.turns):
        raise Refused(f"Each turn is {listed(range(-most, most + 1, 45), 'or')} degrees.")
    return order.but(speed=speed)


def _fire(order: o.Fire, vessel: Vessel, state: State) -> Order:
    enemies = [v.name for v in state.scenario.vessels if v.side == enemy_of(vessel.side)]
    name = find_name(order.target, enemies, "enemy")
    if name not in (enemy.name for enemy in seeing.in_sight(vessel, state)):
        raise Refused(f"{vessel.name} cannot see {name}.")
    gun = order.gun and find_name(order.gun, damage.mounts(vessel, state), f"gun in {vessel.name}")
    ready = activations.targets(vessel, state).get(name, [])
    if not ready or (gun and gun not in ready):
        arcs = listed(sorted(arcs_of(vessel.at, vessel.heading, state[name].at)))
        raise Refused(
            f"{vessel.name} has no {gun or 'gun'} ready that bears on {name}, "
            f"at range {distance(vessel.at, state[name].at)} ({arcs})."
        )
    return o.Fire(vessel.name, name, gun)


def _torpedo(order: o.Torpedo, vessel: Vessel, state: State) -> Order:
    heading = heading_of(order.direction)
    if vessel.markers >= DEEP:
        raise Refused(f"{vessel.name} is too deep to fire.")
    loaded = len(torpedoes.tubes_facing(vessel, heading))
    if not 1 <= order.count <= loaded:
        tubes = counted(loaded, "loaded tube")
        raise Refused(
            f"{vessel.name} has {tubes} facing {order.direction}, so cannot fire {order.count}."
        )
    if heading not in activations.torpedo_headings(vessel, state):
        raise Refused(f"{vessel.name} sees no enemy in that arc, or has used her ASDIC instead.")
    return order


def _search(order: o.Search, vessel: Vessel, state: State) -> Order:
    if not damage.has_working(ASDIC, vessel, state):
        raise Refused(f"{vessel.name} has no working ASDIC.")
    if activations.so_far(vessel, state).used:
        raise Refused(
            f"A search is in place of firing, and {vessel.name} has done one or the other."
        )
    echoes = activations.searchable(vessel, state)
    if target := match_name(order.target, echoes):
        return o.Search(vessel.name, target)
    raise Refused(
        "ASDIC reaches a card, or a boat with more than two markers, within 3 and not astern. "
        f"For {vessel.name} that is {listed(echoes, 'or') or 'nothing'}."
    )
