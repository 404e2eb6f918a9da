"""GeoJSON: named points, lines and polygons, however they are nested."""

import json
import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from decklog.domain.errors import BadInput
from decklog.importers.files import DEEPEST, read_text

MOST_POINTS = 500_000
MOST_SHAPES = 20_000
"""Of the kind that is being read."""

_DEPTHS = {"Point": 0, "LineString": 1, "Polygon": 2}
_MARK = re.compile(r'"(?:\\.|[^"\\])*+"?|(?P<opens>[\[{])|(?P<closes>[\]}])')
_LEAST_POINTS = {"LineString": 2, "Polygon": 3}


class Feature(NamedTuple):
    """`source` says where it is, for messages."""

    source: str
    name: str
    coordinates: Any


def read_features(path: Path, kind: str) -> list[Feature]:
    """Every Point, LineString or Polygon in the file. One file may hold all three."""
    features = list(islice(_features(_document(path), kind, str(path), ""), MOST_SHAPES + 1))
    if len(features) > MOST_SHAPES:
        raise BadInput(f"{path} has more than {MOST_SHAPES:,} shapes. Keep to the campaign's area.")
    if not features:
        raise BadInput(f"{path} has no {kind} in it. Is it the right GeoJSON file?")
    return features


def _document(path: Path) -> Any:
    """It is measured before it is parsed, as each bracket costs fifty times its size in memory."""
    text = read_text(path)
    depth = opened = 0
    for mark in _MARK.finditer(text):
        opened += bool(mark["opens"])
        depth += bool(mark["opens"]) - bool(mark["closes"])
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


def _features(node: Any, kind: str, source: str, name: str) -> Iterator[Feature]:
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
                yield Feature(source, name, _checked(part, _DEPTHS[kind], kind, source))
        case {"type": str(found)} if found.removeprefix("Multi") not in _DEPTHS:
            raise BadInput(f'{source}: "{found[:40]}" is not a shape, or its contents are missing.')


def _checked(coordinates: Any, depth: int, kind: str, source: str) -> Any:
    least = (2, _LEAST_POINTS.get(kind), 1)[depth] or 0
    if not isinstance(coordinates, list) or len(coordinates) < least:
        raise BadInput(f"{source}: its coordinates are not those of a {kind}.")
    if depth:
        return [_checked(part, depth - 1, kind, source) for part in coordinates]
    if not all(
        type(n) in (int, float) and abs(n) < 1e9 and math.isfinite(n) for n in coordinates[:2]
    ):
        raise BadInput(f"{source}: {str(coordinates)[:60]} is not a pair of numbers.")
    return coordinates[0], coordinates[1]
