"""Checks a scenario, and fills in its tables, so that the log holds every number in force."""

import re
from collections.abc import Iterator

from decklog.domain.chance.cards import RANKS
from decklog.domain.errors import BadField, Path, at_field
from decklog.domain.systems.convoy import chart, formation, tables
from decklog.domain.systems.convoy.damage import DAMAGE
from decklog.domain.systems.convoy.orders import CONVOY
from decklog.domain.systems.convoy.scenario import ConvoyScenario, Encounter, Fit, Fork, Listing
from decklog.domain.systems.convoy.ships import ALLIES, AXIS, Type
from decklog.domain.systems.convoy.state import refitted
from decklog.domain.words import automaton_sides, check_unique, field_name, listed, loosely

MOST_KNOTS = 60
_NUMBER = re.compile(r"[1-9]|1[0-2]|d([2-9]|1[0-2])")


def prepare(scenario: ConvoyScenario) -> ConvoyScenario:
    for kind, fit in scenario.classes.items():
        _check_fit(fit, kind, ("classes", kind.value))
    for key, given, usual in (
        ("ranges", scenario.ranges, tables.RANGES),
        ("points", scenario.points, tables.POINTS),
    ):
        for kind in given.keys() - usual.keys():
            raise BadField((key, kind.value), "this class has none of its own. See its rated_as.")
    damage = {
        field_name(rank, RANKS, "rank of card", ("damage",)): part
        for rank, part in scenario.damage.items()
    }
    return _charted(scenario).but(
        ships=_mustered(scenario),
        wolf_packs=scenario.wolf_packs
        and field_name(
            scenario.wolf_packs, ["approaches"], "rule set for wolf packs", ("wolf_packs",)
        ),
        automaton=automaton_sides(scenario.automaton, (ALLIES, AXIS)),
        enemy=tuple(_enemy_chart(scenario.enemy or tables.ENEMY)),
        classes={
            kind: refitted(usual, scenario.classes.get(kind, Fit()))
            for kind, usual in tables.CLASSES.items()
        },
        ranges=tables.RANGES | scenario.ranges,
        points=tables.POINTS | scenario.points,
        damage=DAMAGE | damage,
    )


def _mustered(scenario: ConvoyScenario) -> tuple[Listing, ...]:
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
    columns = list(formation.stations(len(scenario.ships)))
    given = {name: station for station, name in holders.items()}
    for ship in scenario.ships:
        if ship.name not in given:
            posts = list(formation.POSTS)
            choices = columns + posts if ship.type is Type.MERCHANT else posts + columns
            station = next(station for station in choices if station not in holders)
            holders[station], given[ship.name] = ship.name, station
    return tuple(ship.but(station=given[ship.name]) for ship in scenario.ships)


def _check_ship(ship: Listing, scenario: ConvoyScenario, path: Path) -> None:
    if loosely(ship.name) == CONVOY:
        raise BadField((*path, "name"), f'"{CONVOY}" is how orders name the whole convoy.')
    if not ship.type.is_surface_ship:
        raise BadField((*path, "class"), "U-boats and aircraft belong on the enemy chart.")
    if ship.type is Type.MERCHANT and ship.tons is None:
        raise BadField((*path, "tons"), f"{ship.name} needs a tonnage, which the enemy scores.")
    _check_fit(refitted(scenario.classes.get(ship.type, Fit()), ship), ship.type, path)


def _check_fit(fit: Fit, kind: Type, path: Path) -> None:
    if fit.knots is not None and kind.is_surface_ship and not 1 <= fit.knots <= MOST_KNOTS:
        raise BadField((*path, "knots"), f"expected 1 to {MOST_KNOTS}, but found {fit.knots}.")
    if fit.rated_as is not None and fit.rated_as not in tables.RANGES:
        raise BadField((*path, "rated_as"), f"expected {listed(tables.RANGES, 'or')}.")
    if kind is Type.MERCHANT and fit.turrets and fit.rated_as is None:
        raise BadField((*path, "turrets"), "an armed merchantman needs rated_as, for her range.")


def _charted(scenario: ConvoyScenario) -> ConvoyScenario:
    scenario = scenario.but(tracks=scenario.tracks or tables.TRACKS)
    check_unique((track.name for track in scenario.tracks), "track", ("tracks",))
    squares = list(chart.numbers(scenario))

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
    if loop := chart.network(scenario).loop():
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
