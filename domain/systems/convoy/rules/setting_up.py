"""Checks a scenario, fills in its tables, and sets out any position from which it starts."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Self

from decklog.domain import kit
from decklog.domain.chance.cards import RANKS
from decklog.domain.errors import BadField, Path, at_field
from decklog.domain.roster import RosterHints, Written
from decklog.domain.system import Weight
from decklog.domain.systems.convoy.model import Action, Fate, Ship, State, Tally, Voyage, in_port
from decklog.domain.systems.convoy.rules import elsewhere, formation, victory
from decklog.domain.systems.convoy.rules.damage import PARTS
from decklog.domain.systems.convoy.rules.enemy import ENEMY_CHART
from decklog.domain.systems.convoy.rules.gunnery import RANGES
from decklog.domain.systems.convoy.rules.movement import CONVOY
from decklog.domain.systems.convoy.rules.victory import POINTS
from decklog.domain.systems.convoy.rules.voyage import TRACKS, legs, tracks_left
from decklog.domain.systems.convoy.scenario import (
    ALLIES,
    AXIS,
    CLASSES,
    ConvoyScenario,
    Encounter,
    Fit,
    Fork,
    Listing,
    Result,
    Start,
    Type,
)
from decklog.domain.words import (
    automaton_sides,
    check_unique,
    counted,
    field_name,
    listed,
    loosely,
    spoken,
)

MOST_KNOTS = 60
_NUMBER = re.compile(r"[1-9]|1[0-2]|d([2-9]|1[0-2])")


def prepare(scenario: ConvoyScenario) -> ConvoyScenario:
    """Every table is filled in, so that the log holds every number in force."""
    for kind, fit in scenario.classes.items():
        _check_fit(fit, kind, ("classes", kind.value))
    for key, given, usual in (
        ("ranges", scenario.ranges, RANGES),
        ("points", scenario.points, POINTS),
    ):
        for kind in given.keys() - usual.keys():
            raise BadField((key, kind.value), "this class has none of its own. See its rated_as.")
    damage = {
        field_name(rank, RANKS, "rank of card", ("damage",)): part
        for rank, part in scenario.damage.items()
    }
    scenario = _with_chart(scenario).but(
        ships=_stationed(scenario),
        wolf_packs=_wolf_pack_rules(scenario.wolf_packs),
        automaton=automaton_sides(scenario.automaton, (ALLIES, AXIS)),
        enemy=tuple(_enemy_chart(scenario.enemy or ENEMY_CHART)),
        classes={
            kind: usual.changed_by(scenario.classes.get(kind, Fit()))
            for kind, usual in CLASSES.items()
        },
        ranges=RANGES | scenario.ranges,
        points=POINTS | scenario.points,
        damage=PARTS | damage,
    )
    if scenario.start:
        starting_state(scenario, scenario.start)
    return scenario


def _wolf_pack_rules(typed: str) -> str:
    return typed and field_name(typed, ["approaches"], "rule set for wolf packs", ("wolf_packs",))


def _stationed(scenario: ConvoyScenario) -> tuple[Listing, ...]:
    """The ships, each at a station of her own."""
    check_unique((ship.name for ship in scenario.ships), "ship", ("ships",))
    holders: dict[str, str] = {}
    for i, ship in enumerate(scenario.ships):
        _check_ship(ship, scenario, ("ships", i))
        if ship.station:
            with at_field("ships", i, "station"):
                station = formation.read_station(ship.station)
            if station in holders:
                raise BadField(("ships", i, "station"), f"{holders[station]} is at {station} too.")
            holders[station] = ship.name
    if not any(ship.type is Type.MERCHANT for ship in scenario.ships):
        raise BadField(("ships",), "a convoy needs at least one merchantman.")
    columns, posts = list(formation.stations(len(scenario.ships))), list(formation.POSTS)
    for ship in scenario.ships:
        if not ship.station:
            choices = columns + posts if ship.type is Type.MERCHANT else posts + columns
            holders[next(station for station in choices if station not in holders)] = ship.name
    stations = {name: station for station, name in holders.items()}
    return tuple(ship.but(station=stations[ship.name]) for ship in scenario.ships)


def _check_ship(ship: Listing, scenario: ConvoyScenario, path: Path) -> None:
    if loosely(ship.name) == CONVOY:
        raise BadField((*path, "name"), f'"{CONVOY}" is how orders name the whole convoy.')
    if not ship.type.is_surface_ship:
        raise BadField((*path, "class"), "U-boats and aircraft belong on the enemy chart.")
    if ship.type is Type.MERCHANT and ship.tons is None:
        raise BadField((*path, "tons"), f"{ship.name} needs a tonnage, which the enemy scores.")
    _check_fit(scenario.classes.get(ship.type, Fit()).changed_by(ship), ship.type, path)


def _check_fit(fit: Fit, kind: Type, path: Path) -> None:
    if fit.knots is not None and kind.is_surface_ship and not 1 <= fit.knots <= MOST_KNOTS:
        raise BadField((*path, "knots"), f"expected 1 to {MOST_KNOTS}, but found {fit.knots}.")
    if fit.rated_as is not None and fit.rated_as not in RANGES:
        raise BadField((*path, "rated_as"), f"expected {listed(RANGES, 'or')}.")
    if kind is Type.MERCHANT and fit.turrets and fit.rated_as is None:
        raise BadField((*path, "turrets"), "an armed merchantman needs rated_as, for her range.")


def _with_chart(scenario: ConvoyScenario) -> ConvoyScenario:
    import networkx  # It is slow to load, and replaying a campaign has no need of it.

    scenario = scenario.but(tracks=scenario.tracks or TRACKS)
    check_unique((track.name for track in scenario.tracks), "track", ("tracks",))
    squares = list(scenario.numbers())

    def square(name: str, *path: str | int) -> str:
        return field_name(name, squares, "square", path)

    scenario = scenario.but(
        tracks=tuple(
            track.but(joins=track.joins and square(track.joins, "tracks", i, "joins"))
            for i, track in enumerate(scenario.tracks)
        ),
        forks=tuple(
            Fork(square(fork.start, "forks", i, "from"), square(fork.to, "forks", i, "to"))
            for i, fork in enumerate(scenario.forks)
        ),
    )
    if loop := next(networkx.simple_cycles(networkx.DiGraph(legs(scenario))), None):
        raise BadField(
            ("forks" if scenario.forks else "tracks",),
            f"a convoy could sail round {listed(sorted(loop))} for ever.",
        )
    from_port = sum(track.from_port for track in scenario.tracks)
    if not from_port:
        raise BadField(("tracks",), "no track starts from port.")
    if (scenario.voyages or 0) > from_port:
        raise BadField(("voyages",), f"each track is sailed once, so the most is {from_port}.")
    return scenario.but(voyages=scenario.voyages or from_port)


def _enemy_chart(rows: tuple[Encounter, ...]) -> Iterator[Encounter]:
    check_unique((row.name for row in rows), "row", ("enemy",))
    faces = [face for row in rows for face in row.faces]
    for face in range(1, 7):
        if faces.count(face) != 1:
            why = "is on more than one row" if face in faces else "is on no row"
            raise BadField(("enemy",), f"a throw of {face} {why}.")
    for i, row in enumerate(rows):
        groups = tuple(g.but(number=g.number.lower().replace("1d", "d")) for g in row.groups)
        for k, group in enumerate(groups):
            path = ("enemy", i, "groups", k)
            if group.type is Type.MERCHANT:
                raise BadField((*path, "class"), "the enemy has no merchantmen.")
            if not _NUMBER.fullmatch(group.number):
                why = f'expected 1 to 12, or a die from d2 to d12, but found "{group.number[:20]}".'
                raise BadField((*path, "number"), why)
        yield row.but(groups=groups)


def starting_state(scenario: ConvoyScenario, start: Start) -> State:
    """The state that `start` describes, or a `BadField` if it cannot be."""
    tally = Tally(start.tons_sunk, start.allies_points, start.axis_points)
    state = in_port(scenario).but(tally=tally)
    for i, result in enumerate(start.voyages):
        path = ("start", "voyages", i)
        track = field_name(result.track, tracks_left(state), "unsailed track", (*path, "track"))
        if result.home > result.sailed:
            raise BadField((*path, "home"), "more ships got home than sailed.")
        state = state.but(results=(*state.results, result.but(track=track)))
    if len(state.results) >= (scenario.voyages or 0):
        raise BadField(("start", "voyages"), "this leaves no voyage to play.")
    sailed = len(state.merchants())
    if state.results and scenario.options.survivors_sail_on:
        sailed = state.results[-1].home
    state = _with_casualties(state, start)
    if not state.merchants():
        raise BadField(("start", "ships"), "this leaves no merchantman afloat.")
    return state.but(voyage=_voyage(state, start, sailed))


def _with_casualties(state: State, start: Start) -> State:
    seen = set()
    for i, casualty in enumerate(start.ships):
        path = ("start", "ships", i)
        ship = state.ships[field_name(casualty.name, state.ships, "ship", (*path, "name"))]
        if ship.name in seen:
            raise BadField((*path, "name"), f"{ship.name} is listed twice.")
        seen.add(ship.name)
        damage = elsewhere.as_reported(ship, casualty)
        if objection := elsewhere.objection(ship, damage):
            raise BadField(path, objection)
        state = state.with_units(ship.but(damage=damage))
        if casualty.sunk:
            state = victory.loss(ship, Fate.SUNK, state).apply(state)
    return state


def _voyage(state: State, start: Start, sailed: int) -> Voyage | None:
    if not start.track:
        if start.square:
            raise BadField(("start", "track"), "this is needed, to go with the square.")
        return None
    track = field_name(start.track, tracks_left(state), "unsailed track", ("start", "track"))
    if start.square in ("", "0"):
        return Voyage(track, sailed)
    typed = f"{track} {start.square}" if start.square.isdigit() else start.square
    square = field_name(typed, state.scenario.numbers(), "square", ("start", "square"))
    own = next(t for t in state.scenario.tracks if t.name == track).square_names()
    return Voyage(track, sailed, tuple(own[: own.index(square) + 1] if square in own else [square]))


class PositionTaken(kit.Position, tag="convoy.position"):
    wording = "The campaign is taken up part-way."
    weight = Weight.NEWS
    ships: tuple[Ship, ...]
    results: tuple[Result, ...]
    voyage: Voyage | None
    action: Action | None
    tally: Tally
    winner: str | None
    past: tuple[Voyage, ...]

    @classmethod
    def of(cls, state: State) -> Self:
        return super().of(state).but(ships=tuple(state.every_unit()))

    def apply(self, state: State) -> State:
        taken: State = super().apply(state)
        return taken.but(ships={ship.name: ship for ship in self.ships})


class ConvoyRosterHints(RosterHints):
    def classes(self, scenario: Written) -> Collection[str]:
        return [kind.value for kind in Type]

    def needs_the_rest(self, units: Sequence[Written]) -> bool:
        """Warships alone need a convoy to escort."""
        return all(
            unit.get("class", Type.MERCHANT) != Type.MERCHANT
            for unit in units
            if isinstance(unit, dict)
        )

    def supplied(self, scenario: ConvoyScenario, units: Sequence[Written]) -> Iterator[str]:
        if unclassed := sum("class" not in unit for unit in units):
            yield f"Taken to be merchantmen, having no class: {counted(unclassed, 'ship')}."
        if kinds := [ship.type for ship in scenario.ships[: len(units)] if ship.knots is None]:
            speeds = (
                f"{spoken(kind)} {scenario.classes[kind].knots}" for kind in dict.fromkeys(kinds)
            )
            ships = counted(len(kinds), "ship")
            yield f"The scenario supplies the speed of {ships}, in knots: {listed(speeds)}."
        if unplaced := sum("station" not in unit for unit in units):
            yield f"The scenario supplies the station of {counted(unplaced, 'ship')}."
