"""Checks a scenario, and sets out its ships."""

from collections.abc import Iterator

from decklog.domain.boards.hex_grid import Facing, Hex
from decklog.domain.dates import read_date
from decklog.domain.errors import BadField, at_field
from decklog.domain.log.events import Fact
from decklog.domain.log.lanes import OPEN
from decklog.domain.systems.ca import auxiliaries, evolve, night, rulebook, torpedoes, turns
from decklog.domain.systems.ca.facts import Formed, Placed
from decklog.domain.systems.ca.scenario import SIDES, CaScenario, Listing
from decklog.domain.systems.ca.state import Berth, Phase, Ship, State, Turn
from decklog.domain.words import automaton_sides, check_unique, field_name


def prepare(scenario: CaScenario) -> CaScenario:
    scenario.sea.check(("sea",))
    check_unique((ship.name for ship in scenario.ships), "ship", ("ships",))
    for i, ship in enumerate(scenario.ships):
        if not ship.at:
            raise BadField(("ships", i, "at"), "this is needed, but was not given.")
    scenario.sea.berths((ship.at for ship in scenario.ships), "ships")
    return with_tables(scenario)


def with_tables(scenario: CaScenario) -> CaScenario:
    """The checks that need no ship's place, which at night a public scenario lacks."""
    tables = rulebook.completed(scenario.tables)
    exits = (
        way.but(side=field_name(way.side, SIDES, "side", ("exits", i, "side")))
        for i, way in enumerate(scenario.exits)
    )
    scenario = scenario.but(
        tables=tables,
        house_tables=rulebook.house_tables(tables),
        first=field_name(scenario.first, SIDES, "side", ("first",)),
        automaton=automaton_sides(scenario.automaton, SIDES),
        exits=tuple(exits),
        date=_date(scenario.date),
    )
    scenario = scenario.but(ships=tuple(_listing(i, scenario) for i in range(len(scenario.ships))))
    _check_terms(scenario)
    return scenario


def _date(text: str) -> str:
    with at_field("date"):
        return read_date(text)


def _listing(i: int, scenario: CaScenario) -> Listing:
    ship = scenario.ships[i]
    side = field_name(ship.side, SIDES, "side", ("ships", i, "side"))
    classes = [counter.name for counter in scenario.tables.counters if counter.side == side]
    counter = field_name(ship.counter, classes, f"{side.upper()} counter", ("ships", i, "class"))
    top = rulebook.rulebook(scenario.tables).profiles[side, counter].performance.speed
    if (ship.speed or 0) > top:
        raise BadField(("ships", i, "speed"), f"her top speed is {top}.")
    return ship.but(side=side, counter=counter, at=ship.at and str(Hex.named(ship.at)))


def _check_terms(scenario: CaScenario) -> None:
    for side in SIDES:
        if not any(ship.side == side for ship in scenario.ships):
            raise BadField(("ships",), f"{side} has no ship.")
        if sum(way.side == side for way in scenario.exits) > 1:
            raise BadField(("exits",), f"{side} may have only one.")
    if scenario.pt_boat and not scenario.sea.land:
        raise BadField(("pt_boat",), "a PT boat needs a map with land.")
    if scenario.submarines and scenario.turns < auxiliaries.FIRST_TURN:
        raise BadField(("submarines",), f"they need at least {auxiliaries.FIRST_TURN} turns.")
    fastest = max(row.speed for row in scenario.tables.types)
    if scenario.night and scenario.eyes < fastest:
        why = f"this must be at least {fastest}, the top speed, or ships would collide unseen."
        raise BadField(("eyes",), why)


def public(scenario: CaScenario) -> CaScenario:
    if not scenario.night:
        return scenario
    return scenario.but(
        ships=tuple(s.but(at="", facing=Facing.N, speed=None) for s in scenario.ships)
    )


def blank(scenario: CaScenario) -> State:
    return State(scenario, Turn(0, scenario.first, Phase.PLOT))


def set_up(scenario: CaScenario) -> Iterator[tuple[str, Fact]]:
    """From a night's public scenario it gives only the open facts."""
    profiles = rulebook.rulebook(scenario.tables).profiles
    ships = (
        Ship(s.name, s.side, s.counter, torpedoes.tubes_of(profiles[s.side, s.counter]))
        for s in scenario.ships
    )
    formed = Formed(tuple(ships))
    yield OPEN, formed
    state = evolve.apply(formed, blank(scenario))
    for side in SIDES:
        berths = tuple(_berth(s, state) for s in scenario.ships if s.side == side and s.at)
        state = state.with_berths(*berths)
        yield night.lane_for(side, state), Placed(berths)
    if scenario.night and state.berths:
        yield from ((side, night.sighting(side, state)) for side in SIDES)
    yield OPEN, turns.opening(state)


def _berth(listing: Listing, state: State) -> Berth:
    speed = state.top_speed(state[listing.name]) if listing.speed is None else listing.speed
    return Berth(listing.name, Hex.named(listing.at), listing.facing, speed)
