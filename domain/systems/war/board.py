"""The part of the map that stays still: the ground, the links, and the land round each place."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from statistics import median_low
from zlib import crc32

from decklog.domain.boards.backdrop import Backdrop, Feature, Rings, Scenery
from decklog.domain.boards.land import MILE
from decklog.domain.boards.open_table import Point
from decklog.domain.frozen import remembering_last
from decklog.domain.scene import Line, LineStyle, Picture, Region, RegionStyle, Shape, rectangle
from decklog.domain.systems.war import ground
from decklog.domain.systems.war.atlas import Atlas, atlas_of, ends
from decklog.domain.systems.war.model import State
from decklog.domain.systems.war.records import Force, Whereabouts
from decklog.domain.systems.war.scenario import SEA, CellShape, Grid, WarScenario

_LINES: dict[str, LineStyle] = {"road": "highway", "river": "river", SEA: "lane"}
_GROUND: dict[str, RegionStyle] = {
    **dict.fromkeys((SEA, "lake", "water"), "water"),
    **dict.fromkeys(("forest", "woods", "jungle"), "forest"),
    **dict.fromkeys(("mountains", "mountain"), "mountains"),
    **dict.fromkeys(("marsh", "swamp"), "marsh"),
    "hills": "hills",
    "desert": "desert",
}
"""How each kind of scenery is drawn, and a cell or an area that has it as a tag."""
_STEPS = 12
_MOST_WINDING = 500
"""With more links than this they are drawn straight."""


class Board:
    """Its points are measured from its south-west corner.

    `spacing` is the usual distance between neighbouring places, and sets the scale of all that is
    made up. `areas` has the outline of each cell, or of each place on a map of areas.
    """

    def __init__(self, atlas: Atlas, backdrop: Backdrop, grid: Grid | None) -> None:
        self._atlas, self._picture = atlas, backdrop.picture
        self.places = atlas.places
        self.origin, self.size = _bounds(atlas, backdrop, grid)
        self.points = dict(zip(atlas.points, self._moved(atlas.points.values()), strict=True))
        self._links, self._seas = (
            atlas.source[1],
            {n for n, p in atlas.places.items() if SEA in p.tags},
        )
        lengths = [
            self.points[a].range_to(self.points[b]) for a, b in (k.between for k in self._links)
        ]
        self.spacing = max(min(median_low(lengths or [self.size.x]), self.size.x // 6), MILE // 2)
        self._cells = {name for name, place in atlas.places.items() if grid and place.cell}
        self.areas: dict[str, list[Rings]] = {
            name: [(_cell(grid, at),)]
            for name, at in self.points.items()
            if grid and name in self._cells
        }
        for outline in backdrop.outlines:
            self.areas.setdefault(outline.place, []).append(tuple(map(self._moved, outline.rings)))
        self._features = [f.but(rings=tuple(map(self._moved, f.rings))) for f in backdrop.features]
        self._winds = not (grid or backdrop.picture) and len(self._links) <= _MOST_WINDING
        self._land = self._dry_land()
        self._pieces = self._ground_of_each_place()
        self.territory = lru_cache(maxsize=32)(self._territory)
        self.ground, self.ways = tuple(self._ground()), tuple(self._ways())

    def path(self, start: str, end: str) -> tuple[Point, ...]:
        """The line of a link. It winds a little, and always in the same way."""
        one, other = ends(start, end)
        (x, y), far = self.points[one], self.points[other]
        if not self._winds:
            return self.points[start], self.points[end]
        east, north, whim = far.x - x, far.y - y, crc32(f"{one} {other}".encode())
        bow, twist = (whim % 21 - 10) / 45, (whim // 21 % 21 - 10) / 22
        points = []
        for t in (step / _STEPS for step in range(_STEPS + 1)):
            aside = t * (1 - t) * (bow + twist * (1 - 2 * t))
            points.append(
                Point(round(x + t * east - aside * north), round(y + t * north + aside * east))
            )
        return tuple(points if start == one else points[::-1])

    def path_on(self, where: Whereabouts) -> tuple[Point, ...]:
        """The line from there to the end of its link. At a place it is just the one point."""
        if not where.toward:
            return (self.points[where.at],)
        path = self.path(where.at, where.toward)
        step, part = divmod(where.gone * (len(path) - 1), where.of)
        before, *ahead = path[step:]
        pairs = zip(before, ahead[0] if ahead else before, strict=True)
        return Point(*(a + (b - a) * part // where.of for a, b in pairs)), *ahead

    def point(self, where: Whereabouts) -> Point:
        return self.path_on(where)[0]

    def _territory(self, places: tuple[str, ...]) -> tuple[Rings, Rings]:
        """The ground of these places as one, and a band inside its edge."""
        pieces = [self._pieces[place] for place in places if place in self._pieces]
        land = None if self.areas and not self._cells else self._land
        return ground.territory(pieces, land, self.spacing, wanders=not self.areas)

    def _moved(self, ring: Iterable[Point]) -> tuple[Point, ...]:
        return tuple(Point(x - self.origin.x, y - self.origin.y) for x, y in ring)

    def _dry_land(self) -> ground.Ground:
        """The scenario's own coast or areas. With neither, all is dry unless there is a sea."""
        beyond = self.spacing // 2  # So that the edge of the map is not drawn as a shore.
        corners = Point(-beyond, -beyond), Point(self.size.x + beyond, self.size.y + beyond)
        frame = ground.ground_of([(rectangle(*corners),)])
        if coast := [each.rings for each in self._features if each.kind is Scenery.LAND]:
            return ground.ground_of(coast) & frame
        if self._cells:
            dry = (name for name in self.areas if "water" not in self._styles(name))
            return ground.rounded((r for name in dry for r in self.areas[name]), self.spacing)
        if self.areas:
            return ground.ground_of(rings for pieces in self.areas.values() for rings in pieces)
        if self._picture or not (self._seas or SEA in self._atlas.kinds):
            return frame
        towns = (at for name, at in self.points.items() if name not in self._seas)
        by_land = (k for k in self._links if k.kind != SEA and self._seas.isdisjoint(k.between))
        roads = (self.path(*link.between) for link in by_land)
        return (
            ground.islands(towns, roads, map(self.points.__getitem__, self._seas), self.spacing)
            & frame
        )

    def _ground_of_each_place(self) -> Mapping[str, ground.Ground]:
        if self.areas:
            return {name: ground.ground_of(pieces) for name, pieces in self.areas.items()}
        towns = {name: at for name, at in self.points.items() if name not in self._seas}
        has_a_coast = any(each.kind is Scenery.LAND for each in self._features)
        return ground.nearest_ground(towns, self.size, self.spacing * (3 if has_a_coast else 1))

    def _ground(self) -> Iterator[Shape]:
        if self._picture:
            yield Picture(self._picture, self.size)
        else:
            yield Region(ground.rings_of(self._land), "land")
            yield from self._terrain_of_areas()
        yield from (_drawn(each) for each in self._features if each.kind is not Scenery.LAND)
        if self.areas:
            yield from (Region(r, "territory") for pieces in self.areas.values() for r in pieces)

    def _terrain_of_areas(self) -> Iterator[Region]:
        by_style: dict[RegionStyle, list[Rings]] = {}
        for name, pieces in self.areas.items():
            for style in self._styles(name):
                by_style.setdefault(style, []).extend(pieces)
        for style, pieces in by_style.items():
            if not self._cells:
                yield Region(ground.rings_of(ground.ground_of(pieces)), style)
            elif style != "water":
                whole = ground.rounded(pieces, self.spacing) & self._land
                yield Region(ground.rings_of(whole), style)
            elif any(each.kind is Scenery.LAND for each in self._features):
                yield Region(ground.rings_of(ground.rounded(pieces, self.spacing)), style)

    def _styles(self, place: str) -> list[RegionStyle]:
        return list(dict.fromkeys(_GROUND[t] for t in self.places[place].tags if t in _GROUND))

    def _ways(self) -> Iterator[Line]:
        """On a grid, roads and the like are drawn, but not the way from each cell to the next."""
        terrains = {tag for name in self._cells for tag in self.places[name].tags[:1]}
        for link in self._links:
            if not (link.kind in terrains and self._cells.issuperset(link.between)):
                yield Line(self.path(*link.between), _LINES.get(link.kind, "trail"))


def board_of(scenario: WarScenario) -> Board:
    return _board((atlas_of(scenario), scenario.map, scenario.grid))


@remembering_last
def _board(source: tuple[Atlas, Backdrop, Grid | None]) -> Board:
    return Board(*source)


def route_line(view: State, force: Force, style: LineStyle = "advance") -> Line:
    side = view.scenario.sides.index(force.side) if style == "advance" else None
    return Line(_route(board_of(view.scenario), force.where, force.route), style, side)


@lru_cache(maxsize=4_096)
def _route(board: Board, where: Whereabouts, route: tuple[str, ...]) -> tuple[Point, ...]:
    is_going_back = where.toward and route[:1] == (where.at,)
    points = board.path_on(where.turned() if is_going_back else where)
    for start, end in pairwise(route if where.toward else (where.at, *route)):
        points += board.path(start, end)[1:]
    return points


def _drawn(feature: Feature) -> Shape:
    if feature.kind is Scenery.RIVER:
        return Line(feature.rings[0], "river")
    return Region(feature.rings, _GROUND[feature.kind])


def _bounds(atlas: Atlas, backdrop: Backdrop, grid: Grid | None) -> tuple[Point, Point]:
    """The board's corner and size. It is never much narrower than it is high, or the reverse."""
    if backdrop.corner:
        return Point(0, 0), backdrop.corner
    outlines = (point for each in backdrop.outlines for point in each.rings[0])
    xs, ys = zip(*atlas.points.values(), *outlines, strict=True)
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    margin = grid.miles * MILE if grid else max(width // 12, height // 12, 2 * MILE)
    size = Point(max(width, height * 3 // 4) + 2 * margin, max(height, width // 3) + 2 * margin)
    return Point(min(xs) - (size.x - width) // 2, min(ys) - (size.y - height) // 2), size


def _cell(grid: Grid, centre: Point) -> tuple[Point, ...]:
    half = grid.miles * MILE // 2
    if grid.shape is CellShape.SQUARE:
        return rectangle(
            Point(centre.x - half, centre.y - half), Point(centre.x + half, centre.y + half)
        )
    # A hair too large, so that no crack is left between two cells by rounding.
    return tuple(centre.moved(bearing, half * 1_155 // 1_000 + 2) for bearing in range(30, 360, 60))
