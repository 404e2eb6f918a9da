"""`convoy.enemy`: who the convoy has met, how many there are, and where they come from."""

from collections.abc import Iterator
from itertools import chain, count

from decklog.domain.chance.dice import Roll, Total
from decklog.domain.systems.convoy import formation
from decklog.domain.systems.convoy.facts import EnemySighted
from decklog.domain.systems.convoy.scenario import Group, Listing
from decklog.domain.systems.convoy.ships import AXIS, Ship, Type, yards_at
from decklog.domain.systems.convoy.state import ConvoyTable, State, launch
from decklog.domain.systems.convoy.wording import plural, title_of
from decklog.domain.words import loosely

RULE = "convoy.enemy"


def appear(table: ConvoyTable) -> None:
    state = table.state
    chart = {face: row for row in state.scenario.enemy for face in row.faces}
    name = table.roll(Roll.among(RULE, [chart[face].name for face in sorted(chart)]), "The enemy")
    row = next(row for row in chart.values() if row.name == name)
    types = [group.type for group in row.groups for _ in range(_how_many(group, table))]
    bearings = Roll.among(RULE, state.scenario.house.bearings)
    bearing = table.roll(bearings, "The enemy's bearing, in degrees from dead ahead")
    ships = tuple(_entering(list(_named(types, state)), bearing, state))
    table.declare(EnemySighted(name, bearing, ships, formation.form_up(state)))


def _how_many(group: Group, table: ConvoyTable) -> int:
    if group.number.isdigit():
        return int(group.number)
    return table.roll(Total(RULE, 1, int(group.number[1:])), f"How many {plural(group.type)}")


def _named(types: list[Type], state: State) -> Iterator[Ship]:
    """A raider that has scored never comes back, and a damaged one not on this voyage."""
    away = (*state.tally.raiders_scored, *state.at_sea.raiders_hurt)
    taken = {loosely(name) for name in (*state.ships, *away)}
    for kind in types:
        numbered = map(f"{title_of(kind)} {{}}".format, count(1))
        names = chain(state.scenario.enemy_names.get(kind, ()), numbered)
        name = next(name for name in names if loosely(name) not in taken)
        taken.add(loosely(name))
        yield launch(Listing(name=name, type=kind), AXIS, state.scenario.classes)


def _entering(ships: list[Ship], bearing: int, state: State) -> Iterator[Ship]:
    """House: surface ships enter in line abreast at the table's edge, steering for the convoy."""
    direction = formation.CONVOY_COURSE + bearing
    edge = state.area.edge_from(formation.starting_point(state), direction)
    heading = (direction + 180) % 360
    for place, ship in enumerate(ships):
        if ship.type.is_surface_ship:
            abeam = (place + 1) // 2 * (-1) ** place * state.scenario.house.spacing
            at = state.area.nearest(edge.moved(heading + 90, abeam))
            yield ship.but(at=at, heading=heading, pace=yards_at(ship.knots))
        else:
            yield ship
