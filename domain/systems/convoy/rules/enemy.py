"""Who the convoy has met, how many there are, and where they come from."""

from collections.abc import Iterable, Iterator
from itertools import chain, count

from decklog.domain import kit
from decklog.domain.boards.open_table import octant
from decklog.domain.causes import Causes, PastEvent
from decklog.domain.chance.dice import Roll, Total
from decklog.domain.printouts import Clause, PrintedTable, house
from decklog.domain.story.steps import grouped
from decklog.domain.story.voice import clauses
from decklog.domain.system import Rule, Telling, Weight
from decklog.domain.systems.convoy.model import Action, ConvoyTable, Ship, State, launch, yards_at
from decklog.domain.systems.convoy.rules import formation
from decklog.domain.systems.convoy.rules.movement import Run, placed
from decklog.domain.systems.convoy.scenario import AXIS, Encounter, Group, Listing, Type
from decklog.domain.words import commas, identity, listed

ENEMY = Rule(
    "The enemy",
    id="convoy.enemy",
    published="A d6 on the enemy chart says what the convoy has met.",
    house="The numbers of ships, and their bearing, are diced for.",
)

# The rows are published. House: the dice for numbers, and that a plain cruiser is heavy.
_CRUISER = Group(Type.HEAVY_CRUISER)
_DESTROYERS = Group(Type.DESTROYER, "d3")
ENEMY_CHART = (
    Encounter((1, 2), "a wolf pack", (Group(Type.U_BOAT, "d6"),)),
    Encounter((3,), "a cruiser and destroyers", (_CRUISER, _DESTROYERS)),
    Encounter(
        (4,),
        "light cruisers, a cruiser and destroyers",
        (Group(Type.LIGHT_CRUISER, "d3"), _CRUISER, _DESTROYERS),
    ),
    Encounter((5,), "frigates and destroyers", (Group(Type.FRIGATE, "d3"), _DESTROYERS)),
    Encounter(
        (6,), "a battleship and aircraft", (Group(Type.BATTLESHIP), Group(Type.AIRCRAFT, "d6"))
    ),
)


def appear(table: ConvoyTable) -> None:
    state = table.state
    chart = {face: row for row in state.scenario.enemy for face in row.faces}
    names = [chart[face].name for face in sorted(chart)]
    name = table.roll(Roll.among(ENEMY.id, names), "The enemy")
    row = next(row for row in chart.values() if row.name == name)
    types = [group.type for group in row.groups for _ in range(_how_many(group, table))]
    bearings = Roll.among(ENEMY.id, state.scenario.house.bearings)
    bearing = table.roll(bearings, "The enemy's bearing, in degrees from dead ahead")
    ships = tuple(_entering(list(_named(types, state)), bearing, state))
    table.declare(EnemySighted(name, bearing, ships, formation.form_up(state)))


def _how_many(group: Group, table: ConvoyTable) -> int:
    if group.number.isdigit():
        return int(group.number)
    return table.roll(Total(ENEMY.id, 1, int(group.number[1:])), f"How many {group.type.plural}")


def _named(types: list[Type], state: State) -> Iterator[Ship]:
    """A raider that has scored never comes back, and a damaged one not on this voyage."""
    away = (*state.tally.raiders_scored, *state.at_sea.raiders_hurt)
    taken = {identity(name) for name in (*state.ships, *away)}
    for kind in types:
        numbered = map(f"{kind.heading} {{}}".format, count(1))
        names = chain(state.scenario.enemy_names.get(kind, ()), numbered)
        name = next(name for name in names if identity(name) not in taken)
        taken.add(identity(name))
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


class EnemySighted(kit.GameFact, tag="convoy.enemy-sighted"):
    enemy: str
    bearing: int
    ships: tuple[Ship, ...]
    convoy: tuple[Run, ...]

    def apply(self, state: State) -> State:
        voyage = state.at_sea
        return placed(self.convoy, state.with_units(*self.ships)).but(
            voyage=voyage.but(contacts=(*voyage.contacts, voyage.route[-1])),
            action=Action(self.enemy, self.bearing),
        )

    def tell(self, before: State) -> Telling:
        text = f"Enemy {bearing_in_words(self.bearing)}: {squadron(self.ships)}."
        return Telling(text, Weight.NEWS, mark="contact")

    def causes(self, it: PastEvent[State]) -> Causes:
        throws = it.throws(ENEMY.id)
        return Causes(throws[-1] if throws else None, tuple(throws))


def squadron(ships: Iterable[Ship]) -> str:
    """Names ships by class: `the heavy cruiser Lützow, and the destroyers Z4 and Z10`."""

    def of_a_class(kind: Type, names: list[str]) -> str:
        obvious = (name.rpartition(" ")[0].lower() == kind.singular.lower() for name in names)
        if all(obvious) or all(name.startswith("U-") for name in names):
            return listed(names)
        return f"the {kind.plural if names[1:] else kind.singular} {listed(names)}"

    classes = grouped(ships, lambda ship: ship.type)
    return clauses(of_a_class(kind, kit.names(alike)) for kind, alike in classes.items())


def bearing_in_words(bearing: int) -> str:
    """A bearing from dead ahead, as a lookout would call it."""
    calls = (
        "ahead",
        "on the starboard bow",
        "on the starboard beam",
        "on the starboard quarter",
        "astern",
        "on the port quarter",
        "on the port beam",
        "on the port bow",
    )
    return calls[octant(bearing)]


@kit.printed_with(ENEMY)
def _enemy_chart(view: State) -> kit.Passages:
    def force(group: Group) -> str:
        return f"{group.number} {group.type.singular if group.number == '1' else group.type.plural}"

    scenario, bearings = view.scenario, view.scenario.house.bearings
    if scenario.enemy != ENEMY_CHART:
        yield Clause("The chart is the players’.", "changed")
    rows = ((commas(row.faces), commas(map(force, row.groups))) for row in scenario.enemy)
    yield PrintedTable.of(("d6", "The convoy meets"), rows)
    degrees = listed((f"{bearing}°" for bearing in bearings), "or")
    yield house(f"On a d{len(bearings)}, they bear {degrees} from ahead.")
    if scenario.wolf_packs:
        yield house(f"Wolf packs are fought under the {scenario.wolf_packs} rules.")
