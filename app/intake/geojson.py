"""GeoJSON: named points, lines and polygons, however they are nested."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from decklog.domain.errors import BadInput
from decklog.intake.files import read_text

_DEPTHS = {"Point": 0, "LineString": 1, "Polygon": 2}
_LEAST_POINTS = {"LineString": 2, "Polygon": 3}


class Feature(NamedTuple):
    """`source` says where it is, for messages."""

    source: str
    name: str
    coordinates: Any


def read_features(path: Path, kind: str) -> list[Feature]:
    """Every Point, LineString or Polygon in the file. One file may hold all three."""
    try:
        document = json.loads(read_text(path))
        features = list(_features(document, kind, str(path), ""))
    except (ValueError, RecursionError) as fault:
        raise BadInput(f"{path} is not valid JSON: {fault}.") from None
    if not features:
        raise BadInput(f"{path} has no {kind} in it. Is it the right GeoJSON file?")
    return features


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
