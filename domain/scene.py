"""What a system shows: shapes in board units, and record sheets. Renderers do the rest.

x runs east and y north. Shapes name a style, never a colour, so that every game looks alike.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Literal, cast

from decklog.domain.boards.open_table import Point
from decklog.domain.frozen import Frozen
from decklog.domain.words import listed, side_title, words_in

LineStyle = Literal[
    "grid",
    "route",
    "travelled",
    "wake",
    "gunfire",
    "torpedo",
    "road",
    "march",
    "plan",
    "arc",
    "track",
    "river",
    "trail",
    "lane",
    "highway",
    "advance",
    "border",
    "course",
]
RegionStyle = Literal[
    "land",
    "water",
    "reach",
    "objective",
    "smoke",
    "sight",
    "territory",
    "forest",
    "hills",
    "marsh",
    "desert",
    "mountains",
    "paper",
]
PinMark = Literal["", "fortress", "port", "depot", "town", "sea", "siege", "battle"]
SpotStyle = Literal["place", "visited", "danger", "port", "blank", "choice"]
Silhouette = Literal[
    "merchant",
    "warship",
    "capital-ship",
    "submarine",
    "aircraft",
    "counter",
    "column",
    "garrison",
    "card",
    "tanker",
    "cruiser",
    "carrier",
    "torpedo-boat",
    "sailing-ship",
    "foot",
    "horse",
    "guns",
    "battery",
]
"""A "warship" is a destroyer or an escort, and a "counter" is a plain square."""
Surface = Literal["sea", "night", "paper"]
Condition = Literal["sound", "damaged", "burning", "lost", "hidden"]

COLOUR_NAMES = (
    ("blue",),
    ("red",),
    ("green",),
    ("purple", "violet"),
    ("brown", "yellow", "gold"),
    ("teal", "cyan"),
    ("orange",),
    ("black", "grey", "gray"),
)
"""What each of the sides' colours may be called, in the order in which sides take them."""
EMBLEM_NAMES = ("no emblem", "diamond", "two bars", "ring", "cross", "triangle", "bar", "chequer")


def condition_of(**flags: object) -> Condition:
    """The first of the named conditions whose flag is true, or else "sound"."""
    return next((cast(Condition, name) for name, flag in flags.items() if flag), "sound")


def percentage(left: int, whole: int) -> int:
    """A unit's `health`. It is 100 only if nothing is lost, and 0 only if nothing is left."""
    return 100 if left >= whole else max(100 * left // whole, 1) if left > 0 else 0


class Line(Frozen):
    points: tuple[Point, ...]
    style: LineStyle
    side: int | None = None
    """Whose colour it takes, if anyone's."""


class Region(Frozen):
    """An area of the board, given as its outline and then any holes in it."""

    rings: tuple[tuple[Point, ...], ...]
    style: RegionStyle
    side: int | None = None
    """Whose colour it takes, if anyone's. A "territory" of no side is only an outline."""


class Picture(Frozen):
    """A JPEG, as a data URL, from the board's south-west corner to `corner`."""

    url: str
    corner: Point


class Pin(Frozen):
    """A town on a map. The more `important` have their names shown first.

    Its `badges` are drawn small, in and beside its mark.
    """

    at: Point
    label: str
    important: bool = False
    mark: PinMark = ""
    badges: tuple[PinMark, ...] = ()


class Spot(Frozen):
    """A round place on the board, with a few characters inside it."""

    at: Point
    radius: int
    style: SpotStyle
    text: str = ""


class Text(Frozen):
    at: Point
    text: str
    align: Literal["start", "middle", "end"] = "middle"
    faint: bool = False
    country: bool = False
    """It is spread faintly over the map, as a country's name is."""


class Unit(Frozen):
    """`side` is an index into the system's sides. `label` is shown where there is room.

    With no `length` it is a map symbol, which is the same size at any scale. Its `figure`, such as
    its strength, is written on it.
    """

    at: Point
    length: int
    silhouette: Silhouette
    side: int
    name: str
    label: str = ""
    heading: int = 90
    condition: Condition = "sound"
    figure: str = ""
    health: int = 100
    """The percentage of its strength that it has left. Less than all is drawn as a bar."""
    stacked: int = 0
    """How many counters' heights below its place it is drawn, to be clear of others."""


Shape = Line | Region | Picture | Pin | Spot | Text | Unit


class Scene(Frozen):
    """`board` is what stays still from move to move. `focus` is the part worth a close look.

    A `large` board is too much to take in at once, so a live map opens on its focus.
    """

    width: int
    height: int
    board: tuple[Shape, ...]
    units: tuple[Shape, ...]
    focus: tuple[Point, Point] | None = None
    key: str = ""
    large: bool = False
    ruler: tuple[int, str] | None = None
    """A length to draw as the map's scale, and what it is."""
    surface: Surface = "sea"
    """What lies under the board's shapes: the sea by day or by night, or plain paper."""
    wind: int | None = None
    """The bearing that the wind blows from, in a game that has wind."""

    def coloured_for(self, sides: Sequence[str], among: Sequence[str] = ()) -> "Scene":
        """The scene with its sides renumbered so that each has its colour from `by_colour`.

        With more than two sides, its key says which is which.
        """
        colour_of = by_colour(sides, among)
        scene = self.but(key=f"{self.key} {_key_to(colour_of)}".strip()) if sides[2:] else self
        colours = {place: colour_of[side] for place, side in enumerate(sides)}
        if all(place == colour for place, colour in colours.items()):
            return scene

        def coloured(shape: Shape) -> Shape:
            if isinstance(shape, Unit | Line | Region) and shape.side is not None:
                return shape.but(side=colours.get(shape.side, shape.side))
            return shape

        return scene.but(
            board=tuple(map(coloured, self.board)), units=tuple(map(coloured, self.units))
        )


def by_colour(sides: Sequence[str], among: Sequence[str] = ()) -> dict[str, int]:
    """The number of each side's colour, in order of colour.

    The sides of a battle keep those that they have `among` their campaign's.
    """
    every = _colours_of(tuple(dict.fromkeys((*among, *sides))))
    return {side: colour for side, colour in every.items() if side in sides}


def _colours_of(sides: Sequence[str]) -> dict[str, int]:
    """A side with a colour in its name has that one. The rest take what is left: blue, then red."""
    owners: dict[int, str] = {}
    for side in sides:
        words = words_in(side)
        named = (n for n, names in enumerate(COLOUR_NAMES) if any(w in names for w in words))
        if (colour := next(named, None)) is not None:
            owners.setdefault(colour, side)
    spare = (colour for colour in count() if colour not in owners)
    for side in sides:
        if side not in owners.values():
            owners[next(spare)] = side
    return {owners[colour]: colour for colour in sorted(owners)}


def _key_to(colours: dict[str, int]) -> str:
    def look(colour: int) -> str:
        colour %= len(COLOUR_NAMES)
        return f"{COLOUR_NAMES[colour][0]} ({EMBLEM_NAMES[colour]})"

    return f"{listed(f'{side_title(side)} is {look(n)}' for side, n in colours.items())}."


def rectangle(south_west: Point, north_east: Point) -> tuple[Point, ...]:
    """The corners of a rectangle, as the ring of a `Region`."""
    (west, south), (east, north) = south_west, north_east
    return south_west, Point(east, south), north_east, Point(west, north)


def grid(south_west: Point, north_east: Point, pitch: int) -> Iterator[Line]:
    """The lines of a squared board, with its edges."""
    (west, south), (east, north) = south_west, north_east
    for x in (*range(west, east, pitch), east):
        yield Line((Point(x, south), Point(x, north)), "grid")
    for y in (*range(south, north, pitch), north):
        yield Line((Point(west, y), Point(east, y)), "grid")


def around(points: Iterable[Point]) -> tuple[Point, Point] | None:
    """The focus that just holds these points."""
    xs, ys = [*zip(*points, strict=True)] or ((), ())
    return (Point(min(xs), min(ys)), Point(max(xs), max(ys))) if xs else None


class Sheet(Frozen):
    """A table for players to read, such as the damage charts of one side's ships."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def without_blank_columns(self) -> "Sheet":
        used = [i for i in range(len(self.columns)) if any(row[i] for row in self.rows)]
        return Sheet(
            self.title,
            tuple(self.columns[i] for i in used),
            tuple(tuple(row[i] for i in used) for row in self.rows),
        )
