"""The game's two pictures, the chart of tracks and the table."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from decklog.domain.boards.open_table import Area, Point
from decklog.domain.frozen import remembering_last
from decklog.domain.scene import (
    Line,
    Region,
    Scene,
    Shape,
    Silhouette,
    Spot,
    Text,
    Unit,
    around,
    condition_of,
    grid,
    percentage,
    rectangle,
)
from decklog.domain.systems.convoy.model import (
    HULL_HITS_TO_SINK,
    Attack,
    Damage,
    Fire,
    Phase,
    Ship,
    State,
    Weapon,
)
from decklog.domain.systems.convoy.rules import formation
from decklog.domain.systems.convoy.rules.voyage import PORT, legs
from decklog.domain.systems.convoy.scenario import ALLIES, Type

_STEP = 100
_PANEL = 860
"""The height of the diagram that is under the chart of tracks."""
_HOME = "home"
_GRID = 6_000
_KEY = (
    "A bar shows the hull that a damaged ship has left, a flame is a fire, "
    "and crossed ships are lost."
)
_SILHOUETTES: dict[Type, tuple[Silhouette, int]] = {
    Type.MERCHANT: ("merchant", 700),
    Type.U_BOAT: ("submarine", 760),
    Type.AIRCRAFT: ("aircraft", 560),
    Type.BATTLESHIP: ("capital-ship", 1_250),
    Type.BATTLECRUISER: ("capital-ship", 1_200),
    Type.CARRIER: ("carrier", 1_200),
    Type.HEAVY_CRUISER: ("cruiser", 1_050),
    Type.LIGHT_CRUISER: ("cruiser", 950),
    Type.ARMED_MERCHANT_CRUISER: ("merchant", 900),
}
"""Lengths are in yards of table: far over scale, as models are."""


def scene(view: State) -> Scene:
    if view.action:
        names_all = view.action.phase is Phase.OWN_TABLE
        return _table((view.area, tuple(view.ships.values()), view.action.shooting, names_all))
    return _chart(view)


def _chart(state: State) -> Scene:
    """The tracks, one above another, and under them the convoy in its order of march."""
    scenario = state.scenario
    width = _STEP * max(11, max(len(track.squares) for track in scenario.tracks) + 2) + _STEP
    floor, rows = _PANEL + _STEP, len(scenario.tracks)
    height = floor + _STEP * rows
    squares = grid(Point(0, _PANEL), Point(width, height), _STEP // 2)
    places = {
        square: Point(
            _STEP + (width - 2 * _STEP) * place // (len(track.squares) + 1),
            floor + _STEP * (rows - 1 - row),
        )
        for row, track in enumerate(scenario.tracks)
        for place, square in enumerate(track.square_names(), start=1)
    }
    middle = floor + _STEP * (rows - 1) // 2
    places |= {
        _HOME: Point(_STEP * 3 // 4, middle),
        PORT: Point(width - _STEP * 3 // 4, middle),
    }
    return Scene(
        width,
        height,
        (*squares, *_tracks(state, places), *_panel(width)),
        (*_progress(state, places), *_order_of_march(state, width)),
        key=(
            "The squares are named in order, and each shows its contact number. "
            f"2d6 no higher than that is a contact; red squares had one. {_KEY}"
        ),
    )


def _tracks(state: State, places: dict[str, Point]) -> Iterator[Shape]:
    scenario = state.scenario
    starts = [(_HOME, f"{track.name} 1") for track in scenario.tracks if track.from_port]
    for start, end in (*starts, *legs(scenario)):
        yield Line((places[start], places[end]), "route")
    for square, number in scenario.numbers().items():
        yield Spot(places[square], 20, "place", str(number))
    for track in scenario.tracks:
        yield Text(places[f"{track.name} 1"].moved(0, 34), track.name, "start")
    for port, name in ((_HOME, scenario.home_port), (PORT, scenario.destination)):
        yield Spot(places[port], 17, "port")
        below = places[port].moved(180, 52)
        if port == _HOME:
            yield Text(below.moved(270, 30), name, "start")
        else:
            yield Text(below.moved(90, 30), name, "end")


def _progress(state: State, places: dict[str, Point]) -> Iterator[Shape]:
    numbers = state.scenario.numbers()
    voyages = [*state.past, *filter(None, [state.voyage])]
    for voyage in voyages:
        for start, end in pairwise([_HOME, *voyage.route]):
            bearing = places[start].bearing_to(places[end])
            ends = places[start].moved(bearing, 17), places[end].moved(bearing, -20)
            yield Line(ends, "travelled")
    for voyage in voyages:
        for square in voyage.route:
            met = square in voyage.contacts
            yield Spot(places[square], 20, "danger" if met else "visited", str(numbers[square]))
    for result in state.results:
        track = next(track for track in state.scenario.tracks if track.name == result.track)
        last = places[track.square_names()[-1]]
        yield Text(last.moved(0, 32), f"{result.home} of {result.sailed} home")
    if state.merchants():
        route = state.voyage.route if state.voyage else ()
        here = PORT if state.winner else route[-1] if route else _HOME
        above = 38 if here in (_HOME, PORT) else -38
        yield Unit(places[here].moved(0, above), 60, "merchant", 0, "The convoy")


def _panel(width: int) -> Iterator[Shape]:
    yield Region((rectangle(Point(0, 0), Point(width, _PANEL)),), "paper")
    yield Text(Point(45, _PANEL - 36), "Order of sailing", "start")
    yield Text(Point(width - 160, _PANEL - 36), "Course", "end")
    yield Line((Point(width - 150, _PANEL - 36), Point(width - 50, _PANEL - 36)), "advance")


def _order_of_march(state: State, width: int) -> Iterator[Shape]:
    """Each ship at her station, with a numbered line along each column."""
    ships = state.units_of(ALLIES)
    places = formation.layout((ship.station for ship in ships), state.scenario.house)
    taken = [places[ship.station] for ship in ships]
    spacing = state.scenario.house.spacing
    deep = max(2 * max(abs(p.y) for p in taken), 6 * spacing)
    long = max(2 * max(abs(p.x) for p in taken), 6 * spacing)
    across, down = width - 200, _PANEL - 250
    points = [
        Point(width // 2 + x * across // long, _PANEL // 2 - 55 + y * down // deep)
        for x, y in taken
    ]
    columns = {
        ship.station[:-1]: at
        for ship, at in zip(ships, points, strict=True)
        if ship.station not in formation.POSTS
    }
    xs = [at.x for s, at in zip(ships, points, strict=True) if s.station not in formation.POSTS]
    for number, (_, y) in columns.items():
        yield Line((Point(min(xs) - 72, y), Point(max(xs) + 50, y)), "grid")
        yield Spot(Point(min(xs) - 84, y), 12, "place", number)
    length = min(60, 3 * spacing * down // deep // 2, 4 * spacing * across // long // 5)
    for ship, at in zip(ships, points, strict=True):
        yield _unit(ship, at).but(length=length if ship.is_merchant else 70, heading=90)


@remembering_last  # Half of an action's entries change nothing that is on the table.
def _table(shows: tuple[Area, tuple[Ship, ...], tuple[Attack, ...], bool]) -> Scene:
    area, ships, shooting, names_all = shows
    busy = {name for attack in shooting for name in (attack.firer, attack.target)}
    shown = [s for s in ships if s.at and area.holds(s.at)]
    shown = [ship for ship in shown if not ship.withdrawn or ship.name in busy]
    models = [_model(ship, names_all or ship.name in busy) for ship in shown]
    units: list[Shape] = [wake for _, wake in models if wake]
    named = {ship.name: ship for ship in ships}
    for attack in shooting:
        ends = named[attack.firer].position, named[attack.target].position
        units.append(Line(ends, "gunfire" if attack.weapon is Weapon.GUNS else "torpedo"))
    units += sorted((unit for unit, _ in models), key=lambda unit: unit.condition != "lost")
    focus = around(unit.at for unit, _ in models)
    key = f"Each square is {_GRID:,} yards, or one foot of table. {_KEY}"
    return Scene(*area, _squares(*area), tuple(units), focus, key, ruler=(5_000, "5,000 yards"))


@lru_cache(maxsize=4)
def _squares(width: int, height: int) -> tuple[Line, ...]:
    return tuple(grid(Point(0, 0), Point(width, height), _GRID))


@lru_cache(maxsize=256)  # Few ships change from one entry to the next.
def _model(ship: Ship, is_named: bool) -> tuple[Unit, Line | None]:
    """A ship on the table, and her wake if she is under way."""
    unit = _unit(ship, ship.position)
    if ship.is_merchant and not is_named:
        unit = unit.but(label="")
    if ship.wake and ship.afloat and ship.best_pace:
        return unit, Line((ship.wake, ship.position), "wake")
    return unit, None


def _unit(ship: Ship, at: Point) -> Unit:
    silhouette, length = _SILHOUETTES.get(ship.type, ("warship", 800))
    condition = condition_of(
        lost=not ship.afloat,
        burning=ship.damage.fire is not Fire.OUT,
        damaged=ship.damage.but(near_magazine=0, superstructure=0) != Damage(),
    )
    side = 0 if ship.side == ALLIES else 1
    unit = Unit(at, length, silhouette, side, ship.name, ship.name, ship.heading, condition)
    return unit.but(health=percentage(HULL_HITS_TO_SINK - ship.damage.hull, HULL_HITS_TO_SINK))
