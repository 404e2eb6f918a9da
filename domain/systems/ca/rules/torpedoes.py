"""Torpedoes: their sides and reloads, what blocks them, and spreads."""

from contextlib import suppress
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple, Self

from decklog.domain import kit
from decklog.domain.boards.hex_grid import Hex, HexArc, obstruction
from decklog.domain.errors import Refused
from decklog.domain.printouts import PrintedTable
from decklog.domain.system import OrderField, Rule, Weight
from decklog.domain.systems.ca.model import Berth, SeaTable, Ship, State, Tubes
from decklog.domain.systems.ca.rules import combat, gunnery, victory
from decklog.domain.systems.ca.scenario import Effect, Type
from decklog.domain.systems.ca.tables import Profile, caption
from decklog.domain.words import listed

BEAMS = (HexArc.PORT, HexArc.STARBOARD)

TORPEDOES = Rule(
    "Torpedoes",
    id="ca.torpedoes",
    published="A cruiser fires half her strength from each side, and a destroyer all of hers to "
    "either. Never through her bow or stern hex, unless she is dead in the water, nor through a "
    "ship, even one torpedoed and sunk in this player-turn. A hexside is clear unless both its "
    "hexes are occupied. A spread is half the load at each of two adjacent ships, at normal range.",
    ruling="Round a spread down. Corners do not block, nor do unspotted ships.",
)


class Launch(NamedTuple):
    """A legal attack: the tubes that make it, and its strength on each target."""

    tubes: Tubes
    strengths: dict[str, Decimal]


class Torpedo(gunnery.Attack, tag="torpedo"):
    """Fire torpedoes at a ship, or a spread at two that are adjacent."""

    label = "Fire torpedoes"
    tubes: HexArc | None = None

    def form(self, view: State, side: str) -> kit.Form:
        ship = view[self.ship]
        spreads = (order.targets for order in possible(ship, view) if order.second)
        if names := [
            n for pair in spreads if self.target in pair for n in pair if n != self.target
        ]:
            yield OrderField("and", "Spread with", names)
        beams = [tubes.beam for tubes in loaded(ship, view.turn.number)]
        if view.berths[ship.name].dead and beams[1:]:
            yield OrderField("tubes", "From the tubes to", beams)

    def check(self, view: State, side: str) -> Self:
        order = super().check(view, side)
        plan(order, view)
        return order

    def carry_out(self, side: str, table: SeaTable) -> None:
        state = table.state
        ship, launch = state[self.ship], plan(self, state)
        ready = state.turn.number + state.profile(ship).torpedoes.reload_turns
        spent = launch.tubes.but(loads=launch.tubes.loads - 1, ready=ready)
        tubes = tuple(spent if each == launch.tubes else each for each in ship.tubes)
        table.declare(TubesFired(ship.but(tubes=tubes)))
        for target, strength in launch.strengths.items():
            combat.attack((ship.name,), target, strength, table, torpedo=True)
        victory.end_if_swept(table)

    def in_words(self) -> str:
        return f"{self.ship} to fire torpedoes at {listed(self.targets)}"


class TubesFired(kit.UnitUpdate, tag="ca.tubes-fired"):
    wording = "{ship.name} launches torpedoes."
    weight = Weight.DETAIL
    ship: Ship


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


def plan(order: Torpedo, state: State) -> Launch:
    """Works out the attack that an order makes. It raises `Refused` if there can be none."""
    ship = state[order.ship]
    berth, chart = state.berths[ship.name], state.chart(ship.side)
    targets = [chart[name] for name in order.targets]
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
        defence = state.defence(target.ship)
        if state.results.column(each, defence) is None:
            raise Refused(
                f"A strength of {combat.shown(each)} against the {defence} of {target.ship} is "
                f"below {state.results.least}, so there is no attack."
            )
    return Launch(tubes, {target.ship: each for target in targets})


def _check_line(ship: Ship, berth: Berth, target: Berth, state: State) -> None:
    distance, reach = berth.at.range_to(target.at), state.profile(ship).torpedoes.extended
    if distance > reach:
        raise Refused(
            f"{target.ship} is {distance} hexes from {ship.name}, whose torpedoes reach {reach}."
        )
    arc = berth.arc_of(target.at)
    if arc and arc.end_on:
        fault: object = f"passes through {gunnery.end_hex(berth, arc)}"
    else:
        fault = obstruction(berth.at, target.at, _obstacles(ship.side, state))
    if fault:
        raise Refused(
            f"{ship.name} cannot fire torpedoes at {target.ship}: the line to {target.at} {fault}."
        )


def _obstacles(side: str, state: State) -> set[Hex]:
    """The land, and the ships and fresh wrecks that the side knows of."""
    chart = state.chart(side)
    wrecks = {chart[name].at for name in state.turn.wrecks if name in chart}
    return state.occupied(side) | wrecks | state.scenario.sea.shore


def _check_spread(targets: list[Berth], far: list[Berth], normal: int) -> None:
    first, second = (target.at for target in targets)
    if first.range_to(second) != 1:
        raise Refused(f"A spread needs two adjacent ships, and {first} is not next to {second}.")
    if far:
        raise Refused(
            f"A spread is fired at normal range only, and {far[0].ship} is over {normal}."
        )


def _tubes(ship: Ship, arcs: set[HexArc | None], chosen: HexArc | None, state: State) -> Tubes:
    """The loaded tubes that bear on the targets. Dead in the water, she may choose the side."""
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
    """The attack that she could make on each single ship."""
    if not loaded(ship, state.turn.number):
        return {}
    found = {}
    at, reach = state.berths[ship.name].at, state.profile(ship).torpedoes.extended
    for name, berth in state.in_sight(ship.side).items():
        if at.range_to(berth.at) <= reach:
            with suppress(Refused):
                found[name] = plan(Torpedo(ship.name, name), state)
    return found


def possible(ship: Ship, state: State) -> dict[Torpedo, Launch]:
    """Every attack that she could make: those on single ships, and then the spreads."""
    singles = targets(ship, state)
    found = {Torpedo(ship.name, name): launch for name, launch in singles.items()}
    for pair in combinations(singles, 2):
        first, second = (state.chart(ship.side)[name].at for name in pair)
        if first.range_to(second) == 1:
            with suppress(Refused):
                spread = Torpedo(ship.name, *pair)
                found[spread] = plan(spread, state)
    return found


@kit.printed_with(TORPEDOES)
def _ranges_and_reloads(view: State) -> kit.Passages:
    tubes = view.scenario.tables.torpedoes
    rows = ((row.side.upper(), row.normal, row.extended, row.reloads_in_words) for row in tubes)
    yield caption("torpedoes", "Extended range halves the strength.", view.scenario)
    yield PrintedTable.of(("Side", "Normal", "Extended", "Reloads"), rows)
