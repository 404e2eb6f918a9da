"""One renderer for every system's scenes, on the live map and in reports alike."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from hashlib import sha256
from itertools import islice
from math import atan2, cos, degrees, dist, sin
from typing import NamedTuple

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import Line, Picture, Pin, Region, Scene, Shape, Spot, Text, Unit
from decklog.render import style
from decklog.render.labels import Box, Label, place_labels
from decklog.render.text import escaped

WIDTH = 900
LABEL_SIZE = 11
TEXT_SIZE = 14
FAINT_SIZE = 8
MINOR_SIZE = 8.5
COUNTRY_SIZE = 17
SYMBOL_SIZE = 15
MOST_LABELS = 300
MOST_MINOR_LABELS = 3_000

_ARROW = 18
_NOWHERE = Point(0, 0)
_JPEG = re.compile(r"data:image/jpeg;base64,[A-Za-z0-9+/=]*")
"""A log may come from a stranger, so a picture is never an address to fetch."""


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
        """The scene's focus with room around it, three wide by two high if the board allows."""
        if scene.focus is None:
            return cls.whole(scene)
        low, high = scene.focus
        width = max(high.x - low.x, (high.y - low.y) * 1.5) + 0.15 * scene.width
        width = max(width, 0.45 * scene.width)
        width, height = min(width, scene.width), min(width / 1.5, scene.height)
        west = min(max((low.x + high.x - width) / 2, 0), scene.width - width)
        south = min(max((low.y + high.y - height) / 2, 0), scene.height - height)
        return cls(west, south, width, height)

    @property
    def scale(self) -> float:
        return self.pixels / self.width

    @property
    def page(self) -> Box:
        middle = self.pixels / 2, self.height * self.scale / 2
        return Box(*middle, *middle)

    def pixel(self, point: Point) -> tuple[float, float]:
        return (point.x - self.west) * self.scale, (self.south + self.height - point.y) * self.scale


class Part(NamedTuple):
    """One shape of a picture in SVG, and apart from that its name, if there is room for one."""

    shape: Shape
    drawn: str
    name: str


class Canvas:
    """Draws pictures in one frame. A shape that stays still from one to the next is drawn once.

    If it is `linked`, they take a scanned map from the page's `scans`.
    """

    def __init__(self, frame: Frame, *, linked: bool = False) -> None:
        self._frame, self._page = frame, frame.page
        self._shape = cache(partial(_shape, frame=frame, linked=linked))
        self._label = cache(partial(_label, frame=frame, page=self._page))
        self._name = cache(_name)

    def pieces(self, scene: Scene, description: str) -> list[str]:
        """A picture, shape by shape."""
        return self.layer((*scene.board, *scene.units), description, sea=True)

    def layer(self, shapes: Sequence[Shape], description: str, *, sea: bool) -> list[str]:
        width, height = self._frame.pixels, self._frame.height * self._frame.scale
        parts = self.parts(shapes)
        return [
            opening_tag(f"{width} {height:.1f}", description),
            f'<rect width="{width}" height="{height:.1f}" fill="{style.SEA}"/>' if sea else "",
            *(part.drawn for part in parts),
            *(part.name for part in parts if part.name),
            "</svg>",
        ]

    def parts(self, shapes: Sequence[Shape]) -> list[Part]:
        names = self._names(shapes)
        return [Part(shape, self._drawn(shape), names.get(id(shape), "")) for shape in shapes]

    def box(self, unit: Unit) -> Box:
        """The room that a unit takes up in the picture."""
        return _box(unit, self._frame)

    def _drawn(self, shape: Shape) -> str:
        try:
            return self._shape(shape)
        except TypeError:  # A rule set from outside may give its points in a list.
            return self._shape.__wrapped__(shape)

    def _names(self, shapes: Sequence[Shape]) -> dict[int, str]:
        """The names that there is room for, by the identity of their shapes."""
        units = [shape for shape in shapes if isinstance(shape, Unit)]
        pins = sorted((s for s in shapes if isinstance(s, Pin)), key=lambda pin: not pin.important)
        # A counter with a figure on it says enough by itself, so its name comes last.
        counters = [unit for unit in units if unit.figure]
        shown: list[Unit | Pin] = [*(unit for unit in units if not unit.figure), *pins, *counters]
        # A crowded map of marked places has a name only where there is clear room for one.
        is_crowded = len(shown) > MOST_LABELS and any(pin.mark for pin in pins)
        most = MOST_MINOR_LABELS if is_crowded else MOST_LABELS
        named = list(islice(filter(self._label, shown), most))
        wanted = [label for label in map(self._label, named) if label]
        if is_crowded:
            wanted = [label._replace(minor=True) for label in wanted]
        places = place_labels(wanted, LABEL_SIZE, self._page)
        return {
            id(each): self._name(each, at) for each, at in zip(named, places, strict=True) if at
        }


def picture(scene: Scene, description: str) -> str:
    """The whole scene in one picture, closed in on its focus."""
    return "".join(Canvas(Frame.focused(scene)).pieces(scene, description))


def scans(scenes: Iterable[Scene]) -> str:
    """Each scanned map once, for all the linked pictures on a page."""
    found = dict.fromkeys(s for scene in scenes for s in scene.board if isinstance(s, Picture))
    images = "".join(
        f'<image id="{_anchor(scan)}" width="1" height="1" preserveAspectRatio="none" '
        f'href="{_address(scan)}"/>'
        for scan in found
    )
    return f'<svg class="scans" aria-hidden="true"><defs>{images}</defs></svg>' if images else ""


def board_layer(scene: Scene, pixels: int) -> str:
    return "".join(Canvas(Frame.whole(scene, pixels)).layer(scene.board, "The board", sea=True))


def units_layer(scene: Scene, pixels: int) -> str:
    return "".join(Canvas(Frame.whole(scene, pixels)).layer(scene.units, "The units", sea=False))


def specimen(side: int) -> str:
    """One of a side's ships, for a key."""
    ship = _unit(Unit(Point(20, 8), 36, "capital-ship", side, "A ship"), Frame(0, 0, 40, 16, 40))
    return f'<svg viewBox="0 0 40 16" aria-hidden="true">{ship}</svg>'


def opening_tag(size: str, description: str, attributes: str = "") -> str:
    """Returns a drawing's `<svg>` tag. `size` is its width and height, as in `400 120`."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}" role="img" '
        f'aria-label="{escaped(description)}" font-family="{style.FONT}"{attributes}>'
    )


def _shape(shape: Shape, frame: Frame, linked: bool) -> str:
    match shape:
        case Line(style="advance"):
            return _arrow(shape, frame)
        case Line():
            colour, width, dashes = style.LINES[shape.style]
            colour = colour if shape.side is None else style.side_colour(shape.side)
            points = _points(shape.points, frame)
            dashed = f' stroke-dasharray="{" ".join(map(str, dashes))}"' if dashes else ""
            return (
                f'<polyline points="{points}" fill="none" stroke="{colour}" '
                f'stroke-width="{width}"{dashed}/>'
            )
        case Region():
            return _region(shape, frame)
        case Picture():
            x, y = frame.pixel(Point(0, shape.corner.y))
            width, height = (side * frame.scale for side in shape.corner)
            if linked:
                placed = f"matrix({width:.1f} 0 0 {height:.1f} {x:.1f} {y:.1f})"
                return f'<use href="#{_anchor(shape)}" transform="{placed}"/>'
            return (
                f'<image x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
                f'href="{_address(shape)}"/>'
            )
        case Pin() if shape.mark:
            return _marks(shape, frame)
        case Pin():
            (x, y), dot = frame.pixel(shape.at), 3 if shape.important else 2
            return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{dot}" fill="{style.INK}"/>'
        case Spot():
            fill, outline, ink = style.SPOTS[shape.style]
            (x, y), radius = frame.pixel(shape.at), shape.radius * frame.scale
            return (
                f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{fill}" '
                f'stroke="{outline}" stroke-width="1.5"/>' + _text(x, y, shape.text, radius, ink)
            )
        case Text(country=True):
            name = _text(*frame.pixel(shape.at), shape.text, COUNTRY_SIZE, style.INK)
            return f'<g font-family="{style.MAP_FONT}" letter-spacing="4" opacity="0.36">{name}</g>'
        case Text():
            size, ink = (FAINT_SIZE, style.FAINT) if shape.faint else (TEXT_SIZE, style.INK)
            return _text(*frame.pixel(shape.at), shape.text, size, ink, shape.align)
        case Unit(silhouette="card"):
            (x, y), size = frame.pixel(shape.at), _length(shape, frame) / 100
            return (
                f'<g transform="translate({x:.1f} {y:.1f}) scale({size:.3f})">'
                f'<title>{escaped(shape.name)}</title><path d="{style.OUTLINES["card"]}" '
                f'fill="{_colour(shape)}" stroke="#fff" stroke-width="8"/>'
                f"{_text(0, 0, shape.figure, 56, '#fff')}</g>"
            )
        case Unit():
            return _counter(shape, frame) if shape.figure else _unit(shape, frame)


def _region(region: Region, frame: Frame) -> str:
    fill, opacity, outline = style.REGIONS[region.style]
    if region.side is not None:
        outline = style.side_colour(region.side)
        fill = style.TINTS.get(outline, outline) if region.style == "territory" else outline
        opacity = opacity or style.WASH
    rings = "".join(f"M{_points(ring, frame)}Z" for ring in region.rings)
    soft = ' stroke-opacity="0.35"' if region.style == "territory" else ""
    drawn = (
        f'<path d="{rings}" fill="{fill}" fill-opacity="{opacity}" fill-rule="evenodd" '
        f'stroke="{outline}" stroke-width="0.8"{soft}/>'
    )
    if region.style not in style.TEXTURES:
        return drawn
    # Each region defines its own pattern, since a replay shows any of a picture's pieces alone.
    (ink, body, sign), tile = style.TEXTURES[region.style], style.TEXTURE_TILE
    name = f"{region.style}-{sha256(rings.encode()).hexdigest()[:8]}"
    signs = "".join(
        f'<path transform="translate({x} {y})" d="{sign}"/>' for x, y in style.TEXTURE_SPOTS
    )
    return (
        f'<g>{drawn}<pattern id="{name}" width="{tile}" height="{tile}" '
        f'patternUnits="userSpaceOnUse"><g fill="{body}" stroke="{ink}" stroke-width="0.7">'
        f'{signs}</g></pattern><path d="{rings}" fill="url(#{name})" fill-rule="evenodd"/></g>'
    )


def _arrow(line: Line, frame: Frame) -> str:
    """A line that ends in an arrowhead, short of whatever it points at."""
    colour, width, _ = style.LINES[line.style]
    colour = colour if line.side is None else style.side_colour(line.side)
    pixels = [frame.pixel(point) for point in line.points]
    x, y = end = pixels[-1]
    while pixels[1:] and dist(pixels[-1], end) < _ARROW:
        pixels.pop()
    bearing = atan2(y - pixels[-1][1], x - pixels[-1][0])
    neck = x - _ARROW * cos(bearing), y - _ARROW * sin(bearing)
    shaft = " ".join("{:.1f},{:.1f}".format(*each) for each in (*pixels, neck))
    return (
        f'<g opacity="0.75"><polyline points="{shaft}" fill="none" stroke="{colour}" '
        f'stroke-width="{width}" stroke-linejoin="round"/><path d="M-8 0L-19-5.5V5.5Z" '
        f'fill="{colour}" transform="translate({x:.1f} {y:.1f}) rotate({degrees(bearing):.0f})"/>'
        "</g>"
    )


def _marks(pin: Pin, frame: Frame) -> str:
    drawn = ""
    for mark in pin.mark, *pin.badges:
        fill, ink, outline = style.MARKS[mark]
        offset = style.BADGE_OFFSETS.get(mark, "0 0") if mark != pin.mark else "0 0"
        drawn += (
            f'<path transform="translate({offset})" d="{outline}" fill="{fill}" stroke="{ink}"/>'
        )
    (x, y), title = frame.pixel(pin.at), ", ".join((pin.mark, *pin.badges))
    return (
        f'<g transform="translate({x:.1f} {y:.1f})" stroke-width="1.2" stroke-linejoin="round">'
        f"<title>{title}</title>{drawn}</g>"
    )


def _counter(unit: Unit, frame: Frame) -> str:
    """Draws a counter with its figure. One that is only reported is white, with a dashed edge."""
    (x, y), colour = frame.pixel(unit.at), _colour(unit)
    outline = style.COUNTERS.get(unit.silhouette, style.COUNTERS["counter"])
    is_solid = unit.condition not in ("hidden", "lost")
    fill, ink = (colour, "#fff") if is_solid else ("#fff", colour)
    edge = (
        'stroke="#fff" stroke-width="0.8"' if is_solid else f'stroke="{ink}" stroke-dasharray="3 2"'
    )
    glow = f'<path d="{outline}" stroke="{style.FIRE}" stroke-width="5" stroke-linejoin="round"/>'
    if emblem := style.EMBLEMS[unit.side % len(style.EMBLEMS)]:
        emblem = f'<path transform="translate(-7.5 0) scale(.3)" d="{emblem}" fill="{ink}"/>'
    weight = 'font-weight="bold"' if is_solid else 'font-style="italic"'
    figure = _text(4.5 if emblem else 0, 0, unit.figure, 8.5, ink)
    return (
        f'<g transform="translate({x:.1f} {y:.1f})" {weight}>'
        f"<title>{escaped(unit.name)}</title>{glow if unit.condition == 'burning' else ''}"
        f'<path d="{outline}" fill="{fill}" {edge}/>{emblem}{figure}</g>'
    )


def _address(scan: Picture) -> str:
    return scan.url if _JPEG.fullmatch(scan.url) else ""


@lru_cache(maxsize=2)
def _anchor(scan: Picture) -> str:
    return f"scan-{sha256(scan.url.encode()).hexdigest()[:8]}"


def _unit(unit: Unit, frame: Frame) -> str:
    (x, y), size = frame.pixel(unit.at), _length(unit, frame) / 100
    placed = f"translate({x:.1f} {y:.1f}) rotate({unit.heading - 90}) scale({size:.3f})"
    return f'<g transform="{placed}">{_hull(unit.but(at=_NOWHERE, heading=0), size)}</g>'


@lru_cache(maxsize=1_024)  # It looks the same wherever it goes.
def _hull(unit: Unit, size: float) -> str:
    """Draws a unit: pale if damaged, with a flame if burning, and crossed out if lost."""
    colour = _colour(unit)
    fill = {"sound": 1, "damaged": 0.3, "burning": 0.3, "hidden": 0.55, "lost": 0}[unit.condition]
    outline = f'd="{style.OUTLINES[unit.silhouette]}"'
    stroke = f'stroke="{colour}" stroke-width="{1.1 / size:.2f}"'
    dashed = f' stroke-dasharray="{3 / size:.1f}"' if unit.condition == "hidden" else ""
    extra = {
        "burning": f'<circle r="22" fill="{style.FIRE}"/>',
        "lost": f'<path d="M-28-28L28 28M-28 28L28-28" {stroke}/>',
    }.get(unit.condition, "")
    extra += "" if unit.condition == "lost" else _emblem(unit)
    return (
        f"<title>{escaped(unit.name)}: {unit.condition}</title>"
        f'<path {outline} fill="#fff" stroke="#fff" stroke-width="{2.6 / size:.2f}"/>'
        f'<path {outline} fill="{colour}" fill-opacity="{fill}" {stroke}{dashed}/>{extra}'
    )


def _emblem(unit: Unit) -> str:
    side = unit.side % len(style.EMBLEMS)
    if not style.EMBLEMS[side]:
        return ""
    drawn = f'<path d="{style.EMBLEMS[side]}" fill="#fff" stroke="#000"'
    if side == 1:
        return f'{drawn} stroke-width="4"/>'
    enlarged = style.ENLARGED_EMBLEMS.get(unit.silhouette, "scale(1)")
    return f'{drawn} stroke-width="1.5" transform="{enlarged}"/>'


def _label(shape: Unit | Pin, frame: Frame, page: Box) -> Label | None:
    """The label that a unit or a town wants, unless it is out of the picture."""
    if not page.overlaps(box := _box(shape, frame)):
        return None
    if isinstance(shape, Unit) and shape.figure:
        return Label(box, shape.label, above=False, size=MINOR_SIZE, minor=True)
    return Label(box, shape.label, isinstance(shape, Pin))


def _name(shape: Unit | Pin, at: Box) -> str:
    colour = style.INK if isinstance(shape, Pin) else _colour(shape)
    if isinstance(shape, Unit) or not shape.mark:
        return _text(at.x, at.y, shape.label, 2 * at.down, colour, halo=True)
    colour, look = (style.DEEP, "italic") if shape.mark == "sea" else (colour, "normal")
    name = _text(at.x, at.y, shape.label, LABEL_SIZE, colour, halo=True)
    return name and f'<g font-family="{style.MAP_FONT}" font-style="{look}">{name}</g>'


def _box(shape: Unit | Pin, frame: Frame) -> Box:
    if isinstance(shape, Pin) and shape.mark:
        half = max(style.MARK_RADII.get(mark, 5) for mark in (shape.mark, *shape.badges))
        return Box(*frame.pixel(shape.at), 14 if "port" in shape.badges else half, half)
    if isinstance(shape, Pin):
        half = SYMBOL_SIZE / 2 if shape.important else 3
        return Box(*frame.pixel(shape.at), half, half)
    if shape.figure and not shape.length:
        return Box(*frame.pixel(shape.at), style.COUNTER[0] / 2, style.COUNTER[1] / 2)
    half = _length(shape, frame) / 2
    is_hull = shape.length and shape.silhouette not in ("counter", "aircraft")
    slim = is_hull and shape.heading % 180 == 90
    return Box(*frame.pixel(shape.at), half, half * (0.4 if slim else 0.9))


def _length(unit: Unit, frame: Frame) -> float:
    return unit.length * frame.scale or SYMBOL_SIZE


def _points(points: Sequence[Point], frame: Frame) -> str:
    return " ".join("{:.1f},{:.1f}".format(*frame.pixel(point)) for point in points)


def _colour(unit: Unit) -> str:
    return style.WRECK if unit.condition == "lost" else style.side_colour(unit.side)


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
    outline = (
        ' stroke="#fff" stroke-opacity="0.7" stroke-width="3" paint-order="stroke"' if halo else ""
    )
    return (
        f'<text x="{x:.1f}" y="{y + size * 0.35:.1f}" font-size="{size:.1f}" fill="{ink}" '
        f'text-anchor="{align}"{outline}>{escaped(text)}</text>'
    )
