"""Outlines for the map: the land round each place, a side's territory, and islands."""

from collections.abc import Iterable, Mapping, Sequence
from math import sin
from typing import Any

from decklog.domain.boards.backdrop import Rings
from decklog.domain.boards.open_table import Point

Ground = Any
"""A shapely geometry. That library is slow to load, so it is imported where it is used."""


def ground_of(pieces: Iterable[Rings]) -> Ground:
    import shapely

    return shapely.union_all([shapely.Polygon(r[0], r[1:]).buffer(0) for r in pieces if r[0][2:]])


def rings_of(ground: Ground) -> Rings:
    """All its outlines and holes, as one `Region` takes them."""
    parts = (p for p in getattr(ground, "geoms", [ground]) if p.geom_type == "Polygon")
    rings = (
        ring for part in parts if not part.is_empty for ring in (part.exterior, *part.interiors)
    )
    return tuple(tuple(Point(round(x), round(y)) for x, y in ring.coords) for ring in rings)


def _wandering(ground: Ground, spacing: int) -> Ground:
    """Bends its edges as a frontier bends. Two that share an edge go on sharing it."""
    import shapely

    def bend(along: float, across: float) -> float:
        u, v = along / spacing, across / spacing
        return along + spacing * (sin(5.3 * v + 2.1 * u) / 22 + sin(14.9 * v - 6.7 * u) / 60)

    def bent(corners: Any) -> Any:
        moved = corners.copy()
        moved[:] = [(bend(x, y), bend(y, -x)) for x, y in corners]
        return moved

    return (
        ground
        if ground.is_empty
        else shapely.transform(ground.segmentize(spacing / 20), bent).buffer(0)
    )


def nearest_ground(points: Mapping[str, Point], size: Point, radius: int) -> dict[str, Ground]:
    """For each place, the ground that is nearer to it than to any other, and within the radius."""
    import shapely

    sites = {at: name for name, at in points.items()}
    frame = shapely.box(0, 0, *size).buffer(radius, join_style="mitre")
    if len(sites) < 2:
        return {name: shapely.Point(at).buffer(radius) for at, name in sites.items()}
    cells = shapely.voronoi_polygons(shapely.MultiPoint(list(sites)), extend_to=frame, ordered=True)
    return {
        name: cell & shapely.Point(at).buffer(radius, 8)
        for (at, name), cell in zip(sites.items(), cells.geoms, strict=True)
    }


def islands(
    towns: Iterable[Point], roads: Iterable[Sequence[Point]], seas: Iterable[Point], spacing: int
) -> Ground:
    """Makes up land round the towns and roads of a map that has no coast of its own."""
    import shapely

    marks = shapely.GeometryCollection(
        [*map(shapely.Point, towns), *map(shapely.LineString, roads)]
    )
    cores = shapely.get_parts(marks.buffer(spacing / 20, 4))
    each = [core.buffer(spacing * 0.85, 6).buffer(-spacing * 0.6, 6) for core in cores]
    touching = shapely.STRtree(each).query(each, "intersects").T if each else ()
    straits = [(each[i] & each[j]).buffer(spacing / 10, 4) for i, j in touching if i < j]
    open_sea = shapely.MultiPoint(list(seas)).buffer(spacing * 0.45, 6)
    land = shapely.union_all(each) - shapely.union_all([open_sea, *straits])
    return shapely.union_all([_wandering(_wandering(land, spacing), spacing // 2), *cores])


def rounded(pieces: Iterable[Rings], spacing: int) -> Ground:
    """Cells as one piece of country, whose edge no longer shows their corners."""
    radius = spacing * 0.4
    whole = ground_of(pieces).buffer(radius, 4).buffer(-2 * radius, 4).buffer(radius, 4)
    return _wandering(whole, spacing).simplify(spacing / 100)


def territory(
    pieces: Sequence[Ground], land: Ground | None, spacing: int, *, wanders: bool
) -> tuple[Rings, Rings]:
    """The pieces as one, and a band inside its edge. With `land`, they are cut to fit it."""
    import shapely

    whole = shapely.union_all(pieces).buffer(spacing / 100, 1).buffer(-spacing / 100, 1)
    if land is not None:
        whole = (_wandering(whole, spacing) if wanders else whole) & land
    whole = whole.simplify(spacing / 300)
    return rings_of(whole), rings_of(whole - whole.buffer(-spacing / 18, 3))


def open_spot(region: Rings, avoiding: Iterable[Point], spacing: int) -> Point | None:
    """Where a long name could be written across the region, as far as may be from some points."""
    import shapely
    from shapely.affinity import scale

    flat = scale(ground_of((ring,) for ring in region), 1 / 3, 1, origin=(0, 0))
    points = shapely.MultiPoint([(x / 3, y) for x, y in avoiding])
    if (room := flat - points.buffer(spacing / 8, 2)).is_empty:
        return None
    radius = shapely.maximum_inscribed_circle(room, spacing / 50)
    x, y = radius.coords[0]
    return Point(round(3 * x), round(y)) if radius.length > spacing / 5 else None
