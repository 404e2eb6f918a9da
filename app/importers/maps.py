"""Reads a scenario's `[map]`: towns, roads and a coast, given inline, as tables or as GeoJSON."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from decklog.domain.boards.land import MILE, Land
from decklog.domain.boards.survey import XY, Highway, Projection, Survey, surveyed
from decklog.domain.errors import BadField, BadInput, NotFound
from decklog.domain.frozen import Frozen
from decklog.domain.schema import conform
from decklog.domain.words import find_name, loosely, normalised
from decklog.importers.cells import tidy
from decklog.importers.files import DEEPEST, read_text
from decklog.importers.pictures import read_picture
from decklog.importers.sheets import table_beside
from decklog.importers.tables import NumberColumn, read_numbers, read_table

_TOWN_KEYS = ("name", "lat", "lon", "x", "y")
_ROAD_KEYS = ("from", "to", "miles", "name", "towns")
_ALIASES = {
    **dict.fromkeys(("town", "town name", "place", "place name", "city", "settlement"), "name"),
    **dict.fromkeys(("longitude", "long", "lng"), "lon"),
    **dict.fromkeys(("distance", "length", "mile", "mileage"), "miles"),
    "latitude": "lat",
    "east": "x",
    "north": "y",
    "start": "from",
    "end": "to",
}
_IN_MILES = dict.fromkeys(("x", "y", "miles"), NumberColumn(units="mi|miles?"))
_NUMBER = re.compile(r"([+-]?(?:\d++[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,2})?)\s*+°?\s*([nsew]?)")
_FARTHEST = 20_000

MOST_POINTS = 500_000
MOST_SHAPES = 20_000
"""The limit counts only shapes of the kind that is being read."""
_NESTING = {"Point": (2,), "LineString": (2, 2), "Polygon": (1, 3, 2)}
"""The least length of a shape's list of coordinates, and of the lists at each depth within it."""
_MARK = re.compile(r'"(?:\\.|[^"\\])*+"?|(?P<opens>[\[{])|(?P<closes>[\]}])')
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
"""It comes with text that is copied from a forum or a chat."""


class MapSources(Frozen):
    """The keys of `[map]`. `units` is needed only where a GeoJSON file's numbers are miles."""

    towns: Any
    roads: Any = ()
    coast: str = ""
    picture: str = ""
    picture_width: Any = None
    gap: Any = 1.5
    units: str = "degrees"


class GeoFeature(NamedTuple):
    """One shape from a GeoJSON file. `source` says where it is, for messages."""

    source: str
    name: str
    coordinates: Any


class _MapRecord(NamedTuple):
    source: str
    fields: Mapping[str, Any]


def read_map(table: object, scenario: Path) -> Land:
    try:
        sources = conform(table, MapSources)
    except BadField as fault:
        raise BadField(("map", *fault.path), fault.why) from None
    reader = _MapReader(sources, scenario)
    survey = reader.survey()
    try:
        return surveyed(survey)
    except BadInput as fault:
        # A fault in one road already says where that road was given.
        raise fault if ": " in str(fault) else BadField(("map",), str(fault)) from None


class _MapReader:
    def __init__(self, sources: MapSources, scenario: Path) -> None:
        self._sources = sources
        self._scenario = scenario
        if sources.units not in ("degrees", "miles"):
            raise BadField(("map", "units"), "expected degrees or miles.")
        self._on_a_globe = sources.units == "degrees"
        self._flatten: Callable[[float, float], XY] = lambda x, y: (x * MILE, y * MILE)

    def survey(self) -> Survey:
        sources = self._sources
        towns = self._towns()
        highways: list[Highway] = []
        lines = []
        for road in self._listed("roads", "LineString", _ROAD_KEYS):
            if isinstance(road, GeoFeature):
                lines.append([self._flat(at, road.source) for at in road.coordinates])
            else:
                highways += _highways(road, towns)
        land = read_features(self._file("coast", sources.coast), "Polygon") if sources.coast else ()
        coast = [
            [[self._flat(at, piece.source) for at in ring] for ring in piece.coordinates]
            for piece in land
        ]
        gap = _number(sources.gap, f"{self._scenario}: map.gap", 0, 10)
        return self._with_picture(Survey(towns, highways, lines, coast, round(gap * MILE)))

    def _with_picture(self, survey: Survey) -> Survey:
        if not self._sources.picture:
            return survey
        if self._on_a_globe:
            raise BadField(("map", "picture"), "over a picture, towns have x and y in miles.")
        if self._sources.picture_width is None:
            raise BadField(("map", "picture_width"), "this is needed: its width in miles.")
        where = f"{self._scenario}: map.picture_width"
        width = _number(self._sources.picture_width, where, 1, _FARTHEST) * MILE
        picture, shape = read_picture(self._file("picture", self._sources.picture))
        return survey._replace(board=(width, width * shape), picture=picture)

    def _towns(self) -> dict[str, XY]:
        found: dict[str, GeoFeature] = {}
        for given in self._listed("towns", "Point", _TOWN_KEYS):
            town = given if isinstance(given, GeoFeature) else self._town(given, first=not found)
            name = tidy(town.name)
            if not 1 <= len(name) <= 100:
                raise BadInput(f"{town.source}: a town needs a name, of up to 100 characters.")
            if loosely(name) in found:
                raise BadInput(f'{town.source}: there is already a town called "{name}".')
            found[loosely(name)] = town._replace(name=name)
        if len(found) < 2:
            raise BadField(("map", "towns"), "a map needs at least two.")
        if self._on_a_globe:
            self._flatten = Projection([town.coordinates for town in found.values()])
        return {name: self._flat(at, source) for source, name, at in found.values()}

    def _town(self, town: _MapRecord, *, first: bool) -> GeoFeature:
        if first:
            self._on_a_globe = "lat" in town.fields or "lon" in town.fields
        keys = ("lon", "lat") if self._on_a_globe else ("x", "y")
        if not all(key in town.fields for key in keys):
            wanted = "lat and lon, or x and y in miles" if first else " and ".join(sorted(keys))
            raise BadInput(f"{town.source}: this town needs {wanted}.")
        limits = {"lat": 90, "lon": 180, "x": _FARTHEST, "y": _FARTHEST}
        x, y = (_number(town.fields[k], f"{town.source}, {k}", -limits[k], limits[k]) for k in keys)
        return GeoFeature(town.source, str(town.fields.get("name", "")), (x, y))

    def _flat(self, at: XY, source: str) -> XY:
        x, y = at
        if self._on_a_globe and not (abs(x) <= 180 and abs(y) <= 90):
            raise BadInput(f"{source}: {x:g}, {y:g} is not a longitude and latitude in degrees.")
        if max(abs(x), abs(y)) > _FARTHEST:
            raise BadInput(f"{source}: {x:g}, {y:g} is too far out to be in miles.")
        return self._flatten(x, y)

    def _listed(
        self, key: str, shape: str, keys: tuple[str, ...]
    ) -> Iterator[GeoFeature | _MapRecord]:
        """Yields what a key holds, which is a file's name, or a list of tables and files' names."""
        given = getattr(self._sources, key)
        for n, item in enumerate(given if isinstance(given, list | tuple) else [given]):
            if isinstance(item, dict):
                fields = {_ALIASES.get(loosely(k), loosely(k)): v for k, v in item.items()}
                if unknown := [k for k in fields if k not in keys]:
                    why = f'"{unknown[0]}" is not one of {", ".join(keys)}.'
                    raise BadField(("map", key, n), why)
                yield _MapRecord(f"{self._scenario}: map.{key}[{n + 1}]", fields)
            elif (path := self._file(key, item)).suffix.lower() in (".geojson", ".json"):
                yield from read_features(path, shape)
            else:
                yield from _records(path, key, keys)

    def _file(self, key: str, name: object) -> Path:
        return table_beside(self._scenario, name, ("map", key))


def _records(path: Path, subject: str, keys: tuple[str, ...]) -> list[_MapRecord]:
    synonyms = {key: [other for other in _ALIASES if _ALIASES[other] == key] for key in keys}
    table = read_table(path, subject, synonyms)
    read_numbers(table, _IN_MILES)
    table.leave_other_columns()
    table.advise()
    return [_MapRecord(f"{path}, {row.place}", row.fields) for row in table.rows]


def _highways(road: _MapRecord, towns: Mapping[str, XY]) -> Iterator[Highway]:
    fields = road.fields
    stops = fields.get("towns", [fields[end] for end in ("from", "to") if end in fields])
    if not isinstance(stops, list) or len(stops) < 2:
        raise BadInput(f'{road.source}: a road needs "from" and "to", or a list of "towns".')
    try:
        names = [
            name if name in towns else find_name(name, towns, "town") for name in map(str, stops)
        ]
    except NotFound as fault:
        raise BadInput(f"{road.source}: {fault}") from None
    length = None
    if "miles" in fields:
        if names[2:]:
            raise BadInput(f"{road.source}: miles can be given only for a road between two towns.")
        length = round(_number(fields["miles"], f"{road.source}, miles", 0, _FARTHEST) * MILE)
    for start, end in pairwise(names):
        if start == end:
            raise BadInput(f"{road.source}: this road goes from {start} to {end}.")
        yield Highway(start, end, length, road.source)


def _number(value: object, source: str, least: float, most: float) -> float:
    """Reads a number with a decimal point or comma, and perhaps a compass point: `1,33° W`."""
    text = str(value)
    if most > 1_000 and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text.strip()):
        raise BadInput(f'{source}: "{text}" could be read two ways. Write it without a comma.')
    parts = _NUMBER.fullmatch(normalised("NFKC", text).replace("−", "-").strip().lower())
    if parts:
        number = float(parts[1].replace(",", ".")) * (-1 if parts[2] in ("s", "w") else 1)
        if least <= number <= most:
            return number
    raise BadInput(f'{source}: expected a decimal from {least:,} to {most:,}, not "{text[:40]}".')


def read_features(path: Path, kind: str) -> list[GeoFeature]:
    """Returns every shape of one `kind` in a GeoJSON file: Point, LineString or Polygon."""
    features = list(islice(_features(_read_json(path), kind, str(path), ""), MOST_SHAPES + 1))
    if len(features) > MOST_SHAPES:
        raise BadInput(f"{path} has more than {MOST_SHAPES:,} shapes. Keep to the campaign's area.")
    if not features:
        raise BadInput(f"{path} has no {kind} in it. Is it the right GeoJSON file?")
    return features


def _read_json(path: Path) -> Any:
    """Parses JSON after measuring it, as each bracket costs fifty times its size in memory."""
    text = _FENCE.sub("", read_text(path))
    if not text.strip():
        raise BadInput(f"{path} is empty.")
    depth = opened = 0
    for mark in _MARK.finditer(text):
        if mark["opens"]:
            opened, depth = opened + 1, depth + 1
        elif mark["closes"]:
            depth -= 1
        if depth > DEEPEST:
            raise BadInput(f"{path} is nested more than {DEEPEST} deep.")
        if opened > MOST_POINTS:
            raise BadInput(f"{path} has more than {MOST_POINTS:,} points. Simplify it, or clip it.")
        if depth < 0:
            break
    try:
        return json.loads(text)
    except ValueError as fault:
        raise BadInput(f"{path} is not valid JSON: {fault}.") from None


def _features(node: Any, kind: str, source: str, name: str) -> Iterator[GeoFeature]:
    match node:
        case {"features": list(parts)} | list(parts):
            for n, part in enumerate(parts, start=1):
                yield from _features(part, kind, f"{source}, feature {n}", name)
        case {"geometry": geometry}:
            properties = node.get("properties")
            named = properties.items() if isinstance(properties, dict) else ()
            name = next((str(v) for k, v in named if k.strip().lower() == "name" and v), "")
            yield from _features(geometry, kind, source, name)
        case {"geometries": list(parts)}:
            for part in parts:
                yield from _features(part, kind, source, name)
        case {"type": str(found)} if found.lower().removeprefix("multi") == kind.lower():
            coordinates = node.get("coordinates")
            several = found.lower() != kind.lower() and isinstance(coordinates, list)
            for part in coordinates if several else [coordinates]:
                yield GeoFeature(source, name, _checked(part, _NESTING[kind], kind, source))
        case {"type": str(found)} if found.removeprefix("Multi") not in _NESTING:
            raise BadInput(f'{source}: "{found[:40]}" is not a shape, or its contents are missing.')


def _checked(coordinates: Any, least: tuple[int, ...], kind: str, source: str) -> Any:
    if not isinstance(coordinates, list) or len(coordinates) < least[0]:
        raise BadInput(f"{source}: its coordinates are not those of a {kind}.")
    if least[1:]:
        return [_checked(part, least[1:], kind, source) for part in coordinates]
    if not all(type(n) in (int, float) and abs(n) < 1e9 for n in coordinates[:2]):
        raise BadInput(f"{source}: {str(coordinates)[:60]} is not a pair of numbers.")
    return coordinates[0], coordinates[1]
