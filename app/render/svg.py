"""One renderer for every system's scenes, on the live map and in reports alike."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import Line, Scene, Shape, Spot, Text, Unit
from decklog.render import style
from decklog.render.labels import Box, place_labels
from decklog.render.text import escaped

WIDTH = 900
LABEL_SIZE = 11
TEXT_SIZE = 14


class Frame(NamedTuple):
    """The part of a board that a picture shows, in board units."""

    west: float
    south: float
    width: float
    height: float
    pixels: int = WIDTH
    """The picture's width. Lettering has a fixed size in these, so more of them make it finer."""

    @classmethod
    def whole(cls, scene: Scene, pixels: int = WIDTH) -> "Frame":
        return cls(0, 0, scene.width, scene.height, pixels)

    @classmethod
    def focused(cls, scene: Scene) -> "Frame":
        """The scene's focus with room around it, in the board's own proportions."""
        if scene.focus is None:
            return cls.whole(scene)
        low, high = scene.focus
        part = max((high.x - low.x) / scene.width, (high.y - low.y) / scene.height)
        part = min(max(part + 0.15, 0.45), 1)
        width, height = scene.width * part, scene.height * part
        west = min(max((low.x + high.x - width) / 2, 0), scene.width - width)
        south = min(max((low.y + high.y - height) / 2, 0), scene.height - height)
        return cls(west, south, width, height)

    @property
    def scale(self) -> float:
        return self.pixels / self.width

    def pixel(self, point: Point) -> tuple[float, float]:
        return (point.x - self.west) * self.scale, (self.south + self.height - point.y) * self.scale


def picture(scene: Scene, description: str) -> str:
    """The whole scene in one picture, closed in on its focus."""
    return _document(Frame.focused(scene), (*scene.board, *scene.units), description, sea=True)


def board_layer(scene: Scene, pixels: int) -> str:
    return _document(Frame.whole(scene, pixels), scene.board, "The board", sea=True)


def units_layer(scene: Scene, pixels: int) -> str:
    return _document(Frame.whole(scene, pixels), scene.units, "The units", sea=False)


def _document(frame: Frame, shapes: Sequence[Shape], description: str, *, sea: bool) -> str:
    width, height = frame.pixels, frame.height * frame.scale
    return "".join(
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height:.1f}" '
            f'role="img" aria-label="{escaped(description)}" font-family="{style.FONT}">',
            f'<rect width="{width}" height="{height:.1f}" fill="{style.SEA}"/>' if sea else "",
            *(_shape(shape, frame) for shape in shapes),
            *_labels([shape for shape in shapes if isinstance(shape, Unit)], frame),
            "</svg>",
        )
    )


def _shape(shape: Shape, frame: Frame) -> str:
    match shape:
        case Line():
            colour, width, dashes = style.LINES[shape.style]
            points = " ".join("{:.1f},{:.1f}".format(*frame.pixel(p)) for p in shape.points)
            dashed = f' stroke-dasharray="{" ".join(map(str, dashes))}"' if dashes else ""
            return (
                f'<polyline points="{points}" fill="none" stroke="{colour}" '
                f'stroke-width="{width}"{dashed}/>'
            )
        case Spot():
            fill, outline, ink = style.SPOTS[shape.style]
            (x, y), radius = frame.pixel(shape.at), shape.radius * frame.scale
            return (
                f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{fill}" '
                f'stroke="{outline}" stroke-width="1.5"/>' + _text(x, y, shape.text, radius, ink)
            )
        case Text():
            return _text(*frame.pixel(shape.at), shape.text, TEXT_SIZE, style.INK, shape.align)
        case Unit():
            return _unit(shape, frame)


def _unit(unit: Unit, frame: Frame) -> str:
    """Condition does not rely on colour: pale if hurt, an ember if alight, crossed if lost."""
    (x, y), size = frame.pixel(unit.at), unit.length * frame.scale / 100
    colour = style.FAINT if unit.condition == "lost" else _colour(unit)
    fill = {"sound": 1, "damaged": 0.3, "burning": 0.3, "hidden": 0.3, "lost": 0}[unit.condition]
    outline = f'd="{style.OUTLINES[unit.silhouette]}"'
    stroke = f'stroke="{colour}" stroke-width="{1.1 / size:.2f}"'
    dashed = f' stroke-dasharray="{3 / size:.1f}"' if unit.condition == "hidden" else ""
    extra = {
        "burning": f'<circle r="22" fill="{style.FIRE}"/>',
        "lost": f'<path d="M-28-28L28 28M-28 28L28-28" {stroke}/>',
    }.get(unit.condition, "")
    return (
        f'<g transform="translate({x:.1f} {y:.1f}) rotate({unit.heading - 90}) scale({size:.3f})">'
        f"<title>{escaped(unit.name)}: {unit.condition}</title>"
        f'<path {outline} fill="{style.SEA}"/>'
        f'<path {outline} fill="{colour}" fill-opacity="{fill}" {stroke}{dashed}/>{extra}</g>'
    )


def _labels(units: list[Unit], frame: Frame) -> Iterator[str]:
    def box(unit: Unit) -> Box:
        half = unit.length * frame.scale / 2
        flat = unit.heading % 180 == 90 and unit.silhouette not in ("counter", "aircraft")
        return Box(*frame.pixel(unit.at), half, half * (0.4 if flat else 0.9))

    middle = frame.pixels / 2, frame.height * frame.scale / 2
    page = Box(*middle, *middle)
    boxes = place_labels([(box(unit), unit.label) for unit in units], LABEL_SIZE, page)
    for unit, label in zip(units, boxes, strict=True):
        if label:
            colour = style.FAINT if unit.condition == "lost" else _colour(unit)
            yield _text(label.x, label.y, unit.label, LABEL_SIZE, colour, halo=True)


def _colour(unit: Unit) -> str:
    return style.SIDES[unit.side % len(style.SIDES)]


def _text(
    x: float,
    y: float,
    text: str,
    size: float,
    ink: str,
    align: str = "middle",
    *,
    halo: bool = False,
) -> str:
    if not text:
        return ""
    outline = f' stroke="{style.SEA}" stroke-width="3" paint-order="stroke"' if halo else ""
    return (
        f'<text x="{x:.1f}" y="{y + size * 0.35:.1f}" font-size="{size:.1f}" fill="{ink}" '
        f'text-anchor="{align}"{outline}>{escaped(text)}</text>'
    )
