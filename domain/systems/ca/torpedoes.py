"""Torpedoes: their sides and reloads, what blocks them, and spreads."""

from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from decklog.domain.boards.hex_grid import Arc, Hex, obstruction
from decklog.domain.errors import Refused
from decklog.domain.systems.ca import gunnery, hits
from decklog.domain.systems.ca.facts import TubesFired
from decklog.domain.systems.ca.orders import Torpedo
from decklog.domain.systems.ca.rulebook import Profile
from decklog.domain.systems.ca.scenario import Effect, Type
from decklog.domain.systems.ca.state import Berth, SeaTable, Ship, State, Tubes

BEAMS = (Arc.PORT, Arc.STARBOARD)


class Launch(NamedTuple):
    """A legal attack: the tubes that make it, and its strength on each target."""

    tubes: Tubes
    strengths: dict[str, Decimal]


def tubes_of(profile: Profile) -> tuple[Tubes, ...]:
    """A destroyer fires everything to either side. Any other ship has a set on each."""
    beams = (None,) if profile.counter.type is Type.DD else BEAMS
    return tuple(Tubes(1 + profile.torpedoes.reloads, b) for b in beams if profile.counter.torpedo)


def loaded(ship: Ship, turn: int) -> list[Tubes]:
    return [tubes for tubes in ship.tubes if tubes.loads and tubes.ready <= turn]


def load(ship: Ship, state: State) -> int:
    """The strength of one set of her tubes. A half is taken to the nearest whole number."""
    strength = ship.worn(state.profile(ship).counter.torpedo)
    return strength if len(ship.tubes) == 1 else (strength + 1) // 2


def obstacles(side: str, state: State) -> set[Hex]:
    """Ruling: a ship that the side has not spotted does not block."""
    chart = state.chart(side)
    wrecks = {chart[name].at for name in state.turn.wrecks if name in chart}
    return state.occupied(side) | wrecks | state.scenario.sea.shore


def plan(order: Torpedo, state: State) -> Launch:
    """The attack that an order makes, or the reason why it cannot be made."""
    ship = state[order.ship]
    berth, chart = state.berths[ship.name], state.chart(ship.side)
    targets = [chart[name] for name in (order.target, order.second) if name]
    if why := gunnery.silenced(ship, state, Effect.NO_TORPEDOES):
        raise Refused(why)
    if not (ship.tubes and load(ship, state)):
        raise Refused(f"{ship.name} has no torpedo strength.")
    for target in targets:
        _check_line(ship, berth, target, state)
    tubes = _tubes(ship, {berth.arc_of(target.at) for target in targets}, order.tubes, state)
    normal = state.profile(ship).torpedoes.normal
    far = [target for target in targets if berth.at.range_to(target.at) > normal]
    if targets[1:]:
        _check_spread(targets, far, normal)
    each = Decimal(load(ship, state) // len(targets)) / (2 if far else 1)
    for target in targets:
        defence = state.profile(state[target.ship]).counter.defence
        if state.results.column(each, defence) is None:
            raise Refused(
                f"A strength of {hits.shown(each)} against the {defence} of {target.ship} is "
                f"below {state.results.least}, so there is no attack."
            )
    return Launch(tubes, {target.ship: each for target in targets})


def _check_line(ship: Ship, berth: Berth, target: Berth, state: State) -> None:
    """Along a hexside is clear unless both its hexes are taken. Ruling: a corner never blocks."""
    distance, reach = berth.at.range_to(target.at), state.profile(ship).torpedoes.extended
    if distance > reach:
        raise Refused(
            f"{target.ship} is {distance} hexes from {ship.name}, whose torpedoes reach {reach}."
        )
    arc = berth.arc_of(target.at)
    if arc and arc.end_on:
        fault: object = f"passes through {gunnery.end_hex(berth, arc)}"
    else:
        fault = obstruction(berth.at, target.at, obstacles(ship.side, state))
    if fault:
        raise Refused(
            f"{ship.name} cannot fire torpedoes at {target.ship}: the line to {target.at} {fault}."
        )


def are_adjacent(first: Berth, second: Berth) -> bool:
    return first.at.range_to(second.at) == 1


def _check_spread(targets: list[Berth], far: list[Berth], normal: int) -> None:
    first, second = targets
    if not are_adjacent(first, second):
        raise Refused(
            f"A spread needs two adjacent ships, and {first.at} is not next to {second.at}."
        )
    if far:
        raise Refused(
            f"A spread is fired at normal range only, and {far[0].ship} is over {normal}."
        )


def _tubes(ship: Ship, arcs: set[Arc | None], chosen: Arc | None, state: State) -> Tubes:
    """Dead in the water, she picks the side."""
    if len(arcs) > 1:
        raise Refused(f"A spread is fired to one side of {ship.name}, and these are on both.")
    beam = arcs.pop() or chosen
    if chosen and (chosen is not beam or chosen.end_on):
        where = "port or starboard" if chosen.end_on else f"the {beam} ones"
        raise Refused(f"The tubes that bear are {where}, not the {chosen}.")
    bearing = [tubes for tubes in ship.tubes if None in (beam, tubes.beam) or tubes.beam is beam]
    if not bearing:
        raise Refused(f"{ship.name} has no {beam} tubes.")
    for tubes in loaded(ship, state.turn.number):
        if tubes in bearing:
            return tubes
    which = f"{beam} tubes" if beam and bearing[0].beam else "tubes"
    ready = min((tubes.ready for tubes in bearing if tubes.loads), default=0)
    plight = f"are reloading until turn {ready}" if ready else "are empty"
    raise Refused(f"The {which} of {ship.name} {plight}.")


def targets(ship: Ship, state: State) -> dict[str, Launch]:
    """The ships that she could attack singly."""
    if not loaded(ship, state.turn.number):
        return {}
    found = {}
    at, reach = state.berths[ship.name].at, state.profile(ship).torpedoes.extended
    for name, berth in state.in_sight(ship.side).items():
        if at.range_to(berth.at) <= reach:
            with suppress(Refused):
                found[name] = plan(Torpedo(ship.name, name), state)
    return found


def fire(order: Torpedo, table: SeaTable) -> None:
    """Ruling: torpedo attacks never combine."""
    state = table.state
    ship, launch = state[order.ship], plan(order, state)
    ready = state.turn.number + state.profile(ship).torpedoes.reload_turns
    spent = launch.tubes.but(loads=launch.tubes.loads - 1, ready=ready)
    table.declare(
        TubesFired(ship.but(tubes=tuple(spent if t == launch.tubes else t for t in ship.tubes)))
    )
    for target, strength in launch.strengths.items():
        hits.attack((ship.name,), target, strength, table, torpedo=True)
