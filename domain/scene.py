"""What a system shows: shapes in board units, and record sheets. Renderers do the rest.

x runs east and y north. Shapes name a style, never a colour, so that every game looks alike.
"""

from typing import Literal

from decklog.domain.boards.open_table import Point
from decklog.domain.frozen import Frozen

LineStyle = Literal["grid", "route", "travelled", "wake", "gunfire", "torpedo"]
SpotStyle = Literal["place", "visited", "danger", "port"]
Silhouette = Literal["merchant", "warship", "capital-ship", "submarine", "aircraft", "counter"]
Condition = Literal["sound", "damaged", "burning", "lost", "hidden"]


class Line(Frozen):
    points: tuple[Point, ...]
    style: LineStyle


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


class Unit(Frozen):
    """`side` is an index into the system's sides. `label` is shown where there is room."""

    at: Point
    length: int
    silhouette: Silhouette
    side: int
    name: str
    label: str = ""
    heading: int = 90
    condition: Condition = "sound"


Shape = Line | Spot | Text | Unit


class Scene(Frozen):
    """`board` is what stays still from move to move. `focus` is the part worth a close look."""

    width: int
    height: int
    board: tuple[Shape, ...]
    units: tuple[Shape, ...]
    focus: tuple[Point, Point] | None = None
    key: str = ""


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
