"""One renderer for every system's scenes, on the live map and in reports alike."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from hashlib import sha256
from typing import NamedTuple

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import (
    Line,
    Picture,
    Pin,
    Region,
    Scene,
    Shape,
    Silhouette,
    Spot,
    Text,
    Unit,
)
from decklog.render import chart, style, units
from decklog.render.frame import Frame as Frame
from decklog.render.frame import halo, text
from decklog.render.labels import Box, Label, Placed, place_labels
from decklog.render.silhouettes import PLANS
from decklog.render.text import escaped

LABEL_SIZE = 11
MINOR_SIZE = 9
MOST_LABELS = 300
"""A map with more units and towns than this is crowded."""
MOST_MINOR_LABELS = 3_000

_CLOSING = "</g></svg>"
_MOST_KEPT = 16_384
"""How many drawings of each kind are kept from one picture to the next."""
_JPEG = re.compile(r"data:image/jpeg;base64,[A-Za-z0-9+/=]*")
"""A log may come from a stranger, so a picture is never an address to fetch."""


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
        self._frame = frame
        self._shape = lru_cache(_MOST_KEPT)(partial(_shape, frame=frame, linked=linked))

    def pieces(self, scene: Scene, description: str) -> list[str]:
        """A picture, shape by shape."""
        parts, still = self.parts((*scene.board, *scene.units)), len(scene.board)
        drawn = [part.drawn for part in parts]
        return [
            _opening(self._frame, description),
            chart.backdrop(self._frame),
            *drawn[:still],
            chart.furniture(scene, self._frame),
            *drawn[still:],
            *(part.name for part in parts if part.name),
            _CLOSING,
        ]

    def parts(self, shapes: Sequence[Shape]) -> list[Part]:
        towns = tuple(shape for shape in shapes if isinstance(shape, Pin))
        forces = tuple(shape for shape in shapes if isinstance(shape, Unit))
        written = _names(towns, forces, self._frame)
        names = dict(zip(map(id, (*towns, *forces)), written, strict=True))
        return [Part(shape, self._drawn(shape), names.get(id(shape), "")) for shape in shapes]

    def box(self, unit: Unit) -> Box:
        """The room that a unit takes up in the picture."""
        return units.box(unit, self._frame)

    def _drawn(self, shape: Shape) -> str:
        try:
            if isinstance(shape, Pin | Unit) or (
                isinstance(shape, Line) and shape.side is not None
            ):
                return _small_shape(shape, self._frame)
            return self._shape(shape)
        except TypeError:  # A rule set from outside may give its points in a list.
            return self._shape.__wrapped__(shape)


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
    """The board for a live map, which has a scale of its own that stays in view."""
    frame = Frame.whole(scene, pixels)
    parts, over = Canvas(frame).parts(scene.board), chart.furniture(scene, frame, ruled=False)
    return _layer(frame, "The board", chart.backdrop(frame), parts, over)


def units_layer(scene: Scene, pixels: int) -> str:
    frame = Frame.whole(scene, pixels)
    return _layer(frame, "The units", "", Canvas(frame).parts(scene.units), "")


def _layer(frame: Frame, description: str, under: str, parts: Sequence[Part], over: str) -> str:
    drawn, names = (part.drawn for part in parts), (part.name for part in parts)
    return "".join((_opening(frame, description), under, *drawn, over, *names, _CLOSING))


def _opening(frame: Frame, description: str) -> str:
    """Opens a picture that is cut off at its border, even in a space of another shape."""
    tag = opening_tag(f"{frame.pixels} {2 * frame.page.down:.1f}", description)
    return f'{tag}<g clip-path="inset(0) view-box" font-weight="normal">'


def specimen(side: int, silhouette: Silhouette = "capital-ship") -> str:
    """One of a side's units, for a key. A land game gives a silhouette such as "foot"."""
    length, name = (34, "A ship") if silhouette in PLANS else (13, "A unit")
    unit = Unit(Point(21, 8), 15 if silhouette == "aircraft" else length, silhouette, side, name)
    drawn = units.draw(unit, Frame(0, 0, 40, 16, 40))
    return f'<svg viewBox="0 0 40 16" aria-hidden="true">{drawn}</svg>'


def opening_tag(size: str, description: str, attributes: str = "") -> str:
    """Returns a drawing's `<svg>` tag. `size` is its width and height, as in `400 120`."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}" role="img" '
        f'aria-label="{escaped(description)}" font-family="{style.FONT}"{attributes}>'
    )


def _shape(shape: Shape, frame: Frame, linked: bool) -> str:
    match shape:
        case Line():
            return chart.line(shape, frame)
        case Region():
            return chart.region(shape, frame)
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
        case Pin():
            return chart.pin(shape, frame)
        case Spot():
            return chart.spot(shape, frame)
        case Text():
            return chart.words(shape, frame)
        case Unit():
            return units.draw(shape, frame)


@lru_cache(maxsize=_MOST_KEPT)  # An order changes few of these.
def _small_shape(shape: Pin | Unit | Line, frame: Frame) -> str:
    return _shape(shape, frame, linked=False)


def _address(scan: Picture) -> str:
    return scan.url if _JPEG.fullmatch(scan.url) else ""


@lru_cache(maxsize=2)
def _anchor(scan: Picture) -> str:
    return f"scan-{sha256(scan.url.encode()).hexdigest()[:8]}"


@lru_cache(maxsize=16)  # Many orders move nothing.
def _names(towns: tuple[Pin, ...], forces: tuple[Unit, ...], frame: Frame) -> list[str]:
    """The name of each town and then of each unit in SVG, or blank where there is no room."""
    page, every = frame.page, (*towns, *forces)
    inside = Box(page.x, page.y, page.across - chart.BORDER, page.down - chart.BORDER)
    wanted = {n: label for n, shape in enumerate(every) if (label := _label(shape, frame))}
    places = sorted((n for n in wanted if n < len(towns)), key=lambda n: not towns[n].important)
    cards = {n for n, unit in enumerate(forces, len(towns)) if unit.silhouette == "card"}
    # A card lies under whatever hides at it, so it is no rival for a name.
    obstacles = [wanted[n].hull for n in wanted if n in cards]
    others = [n for n in wanted if n >= len(towns) and n not in cards]
    is_crowded = len(wanted) > MOST_LABELS
    for group in places, others:
        for n in [n for n in group if wanted[n].text][MOST_MINOR_LABELS:]:
            wanted[n] = wanted[n]._replace(text="")
    found = place_labels(
        tuple(wanted[n] for n in places),
        [wanted[n] for n in others],
        obstacles,
        inside,
        crowded=is_crowded,
    )
    placed = dict(zip((*places, *others), found, strict=True))
    return [_name(each, at, frame) if (at := placed.get(n)) else "" for n, each in enumerate(every)]


@lru_cache(maxsize=_MOST_KEPT)
def _label(shape: Unit | Pin, frame: Frame) -> Label | None:
    """The label that a unit or a town wants, unless it is out of the picture."""
    if isinstance(shape, Pin):
        half = max(style.MARK_RADII.get(mark, 5) for mark in (shape.mark, *shape.badges))
        box = Box(*frame.pixel(shape.at), 14 if "port" in shape.badges else half, half)
        label = Label(box, shape.label, LABEL_SIZE)
    elif units.is_tab(shape):
        label = Label(units.box(shape, frame), shape.label, MINOR_SIZE, beside=True)
    else:
        label = Label(units.box(shape, frame), shape.label, LABEL_SIZE)
    return label if frame.page.overlaps(label.hull) else None


@lru_cache(maxsize=_MOST_KEPT)
def _name(shape: Unit | Pin, at: Placed, frame: Frame) -> str:
    look = frame.palette
    if isinstance(shape, Unit):
        ink, more = look.wreck if shape.condition == "lost" else look.side(shape.side), ""
    elif shape.mark == "sea":
        ink, more = style.DEEP, f'{chart.SERIF} font-style="italic"'
    else:
        ink, more = look.ink, chart.SERIF
    name = text(at.box.x, at.box.y, shape.label, 2 * at.box.down, ink, more + halo(look.halo))
    if not at.leader:
        return name
    (x, y), (u, v) = at.leader
    return (
        f'<g><line x1="{x:.1f}" y1="{y:.1f}" x2="{u:.1f}" y2="{v:.1f}" stroke="{ink}"/>'
        f'<circle cx="{u:.1f}" cy="{v:.1f}" r="1.6" fill="{ink}"/>{name}</g>'
    )
