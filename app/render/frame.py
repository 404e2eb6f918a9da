"""The part of a board that a picture shows, and the writing of points and words in it."""

from collections.abc import Sequence
from typing import NamedTuple

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import Scene, Surface
from decklog.render import style
from decklog.render.labels import Box
from decklog.render.text import escaped

WIDTH = 900


class Frame(NamedTuple):
    """The part of a board that a picture shows, in board units."""

    west: float
    south: float
    width: float
    height: float
    pixels: int = WIDTH
    """The picture's width. Lettering has a fixed size in these, so more of them make it finer."""
    surface: Surface = "sea"

    @classmethod
    def whole(cls, scene: Scene, pixels: int = WIDTH) -> "Frame":
        return cls(0, 0, scene.width, scene.height, pixels, scene.surface)

    @classmethod
    def focused(cls, scene: Scene) -> "Frame":
        """The scene's focus with room around it, three wide by two high if the board allows."""
        if scene.focus is None:
            return cls.whole(scene)
        low, high = scene.focus
        width = max(high.x - low.x, (high.y - low.y) * 1.5) + 0.15 * scene.width
        width = max(width, 0.45 * scene.width)
        width, height = min(width, scene.width), min(width / 1.5, scene.height)
        west = min(max((low.x + high.x - width) / 2, 0), scene.width - width)
        south = min(max((low.y + high.y - height) / 2, 0), scene.height - height)
        return cls(west, south, width, height, surface=scene.surface)

    @property
    def scale(self) -> float:
        return self.pixels / self.width

    @property
    def page(self) -> Box:
        middle = self.pixels / 2, self.height * self.scale / 2
        return Box(*middle, *middle)

    @property
    def palette(self) -> style.Palette:
        return style.PALETTES[self.surface]

    def pixel(self, point: Point) -> tuple[float, float]:
        scale = self.pixels / self.width
        return (point.x - self.west) * scale, (self.south + self.height - point.y) * scale

    def points(self, points: Sequence[Point]) -> str:
        """The points in pixels, as a path or a polyline lists them."""
        west, north, scale = self.west, self.south + self.height, self.scale
        return " ".join([f"{(x - west) * scale:.1f},{(north - y) * scale:.1f}" for x, y in points])


def text(
    x: float, y: float, words: str, size: float, ink: str, more: str = "", align: str = "middle"
) -> str:
    """Writes words with their middle at the height `y`. `more` is any further attributes."""
    if not words:
        return ""
    return (
        f'<text x="{x:.1f}" y="{y + size * 0.35:.1f}" font-size="{size:.1f}" fill="{ink}" '
        f'text-anchor="{align}"{more}>{escaped(words)}</text>'
    )


def halo(colour: str) -> str:
    """The attributes that keep words clear of whatever is behind them."""
    return f' stroke="{colour}" stroke-width="3" stroke-linejoin="round" paint-order="stroke"'
