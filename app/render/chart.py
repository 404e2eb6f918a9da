"""Draws the chart itself: sea, coasts, country, lines and marks, and the border round them."""

from hashlib import sha256
from math import atan2, cos, degrees, dist, sin

from decklog.domain.scene import Line, Picture, Pin, Region, Scene, Spot, Text
from decklog.render import style
from decklog.render.frame import Frame, halo, text
from decklog.render.labels import width_of

TEXT_SIZE = 14
FAINT_SIZE = 8
COUNTRY_SIZE = 19
BORDER = 7
SERIF = f' font-family="{style.MAP_FONT}"'

_SPACING = 5
"""The space between the letters of a country's name."""
_ROSE = 62
"""How far the middle of the compass rose is from the picture's edges."""


def backdrop(frame: Frame) -> str:
    """Draws the sea or the paper, which darkens a little towards its edges.

    It uses no gradient or pattern, since their ids would recur on a page of several maps.
    """
    look, width, height = frame.palette, frame.pixels, round(2 * frame.page.down) + 1
    page, step = f'width="{width}" height="{height}"', min(width, height) // 22
    shade = "".join(f'<rect {page} stroke-width="{n * step}"/>' for n in range(1, 13))
    pitch = max(90, (width + height) // 40)
    mark = style.PAPER_GRAIN if frame.surface == "paper" else style.WAVE
    grain = "".join(
        f"M{x + (x * y + 7 * y) % 61} {y + (x * y + 3 * x) % 47}{mark}"
        for x in range(11, width, pitch * 3 // 2)
        for y in range(17, height, pitch)
    )
    return (
        f'<g fill="none"><rect {page} fill="{look.sea}"/>'
        f'<g stroke="{look.deep}" stroke-opacity=".07">{shade}</g>'
        f'<path d="{grain}" stroke="{look.ripple}" stroke-width=".8"/></g>'
    )


def furniture(scene: Scene, frame: Frame, *, ruled: bool = True) -> str:
    """Draws the border, and on a map that is to scale, the scale and a compass rose."""
    is_scan = any(isinstance(shape, Picture) for shape in scene.board)
    has_rose = scene.wind is not None or (scene.ruler and not is_scan)
    rose = _rose(scene, frame) if has_rose else ""
    ruler = _ruler(*scene.ruler, frame) if scene.ruler and ruled else ""
    return f"<g>{rose}{ruler}{_border(frame)}</g>"


def _border(frame: Frame) -> str:
    look, (_, _, across, down) = frame.palette, frame.page

    def ruled(inset: float, colour: str, width: float, more: str = "") -> str:
        return (
            f'<rect x="{inset}" y="{inset}" width="{2 * max(across - inset, 0):.1f}" '
            f'height="{2 * max(down - inset, 0):.1f}" fill="none" stroke="{colour}" '
            f'stroke-width="{width}"{more}/>'
        )

    bars = "" if frame.surface == "paper" else ruled(5.5, look.rule, 3, ' stroke-dasharray="36"')
    lines = ruled(4, look.rule, 0.8) + ruled(BORDER, look.rule, 0.8)
    return ruled(BORDER / 2, look.paper, BORDER) + bars + lines


def _ruler(length: int, words: str, frame: Frame) -> str:
    look, long, y = frame.palette, length * frame.scale, 2 * frame.page.down - 44
    if long > frame.pixels / 2:
        return ""
    bar = f'd="M46 {y:.1f}h{long:.1f}"'
    return (
        f'<path {bar} stroke="{look.ink}" stroke-width="5" stroke-linecap="square"/>'
        f'<path {bar} stroke="{look.paper}" stroke-width="3" stroke-dasharray="{long / 5:.1f}"/>'
        + text(44, y - 11, words, 10, look.ink, f'{SERIF} font-style="italic"', "start")
    )


def _rose(scene: Scene, frame: Frame) -> str:
    """Draws a compass rose in the corner that is furthest from any name, with the wind on it."""
    look, east, south = frame.palette, frame.pixels - _ROSE, 2 * frame.page.down - _ROSE
    taken = [frame.pixel(s.at) for s in scene.board if isinstance(s, Text) and not s.faint]
    taken += [frame.pixel(s.at) for s in scene.units if isinstance(s, Pin) and s.label]
    x, y = max(
        ((east, _ROSE + 6), (east, south), (_ROSE, _ROSE + 6)),
        key=lambda corner: min([2 * _ROSE, *(dist(corner, at) for at in taken)]),
    )
    points = "".join(
        f'<g transform="rotate({turn}) scale({size})"><path d="M0-36L6-6L0 0Z" fill="{look.ink}"/>'
        f'<path d="M0-36L-6-6L0 0Z" fill="{look.paper}"/></g>'
        for size, first in ((0.66, 45), (1, 0))
        for turn in range(first, 360, 90)
    )
    wind = ""
    if scene.wind is not None:
        wind = (
            f'<path transform="rotate({scene.wind})" d="M-7-48L0-42L7-48V-36L2.5-31V26H9L0 46L-9 26'
            f'H-2.5V-31L-7-36Z" fill="{style.WIND}" stroke="#fff" stroke-width="1.2"/>'
            + text(-6, 50, f"Wind from {scene.wind:03}°", 11, look.ink, SERIF + halo(look.halo))
        )
    return (
        f'<g transform="translate({x:.0f} {y:.0f})"><g opacity=".7"><g stroke="{look.ink}" '
        'stroke-width=".6"><circle r="30" fill="none"/><circle r="28" fill="none" '
        f'stroke-width="4" stroke-dasharray=".7 4.798"/>{points}</g>'
        f"{text(0, -44, 'N', 12, look.ink, SERIF)}</g>{wind}</g>"
    )


def region(shape: Region, frame: Frame) -> str:
    rings = "".join(f"M{frame.points(ring)}Z" for ring in shape.rings)
    if shape.style in ("land", "water") and shape.side is None:
        return _shore(rings, frame.palette, is_land=shape.style == "land")
    fill, opacity, outline, width = frame.palette.regions[shape.style]
    if shape.side is not None:
        outline = style.side_colour(shape.side)
        fill = style.TINTS.get(outline, outline) if shape.style == "territory" else outline
        opacity = opacity or style.WASH
    more = style.REGION_EDGES.get(shape.style, "")
    drawn = (
        f'<path d="{rings}" fill="{fill}" fill-opacity="{opacity}" fill-rule="evenodd" '
        f'stroke="{outline}" stroke-width="{width}" stroke-linejoin="round"{more}/>'
    )
    if shape.style not in style.TEXTURES:
        return drawn
    # Each region defines its own pattern, since a replay shows any of a picture's pieces alone.
    (ink, body, sign), tile = style.TEXTURES[shape.style], style.TEXTURE_TILE
    name = _id(shape.style, rings)
    signs = "".join(
        f'<path transform="translate({x} {y})" d="{sign}"/>' for x, y in style.TEXTURE_SPOTS
    )
    return (
        f'<g>{drawn}<pattern id="{name}" width="{tile}" height="{tile}" '
        f'patternUnits="userSpaceOnUse"><g fill="{body}" stroke="{ink}" stroke-width="0.7">'
        f'{signs}</g></pattern><path d="{rings}" fill="url(#{name})" fill-rule="evenodd"/></g>'
    )


def _shore(rings: str, look: style.Palette, *, is_land: bool) -> str:
    """Draws land or water, with shallows on the wet side of its shore and sand on the dry."""
    name = _id("shore", rings)

    def bands(colour: str, opacity: float, *widths: float) -> str:
        uses = "".join(f'<use href="#{name}" stroke-width="{width}"/>' for width in widths)
        return f'<g stroke="{colour}" stroke-opacity="{opacity}">{uses}</g>'

    shallows, sand = bands(look.shallows, 0.3, 54, 32, 17, 7), bands(look.sand, 0.25, 20, 10, 4)
    outside, fill, inside = (shallows, look.land, sand) if is_land else (sand, look.sea, shallows)
    return (
        f'<g fill="none" stroke-linejoin="round"><defs><path id="{name}" d="{rings}" '
        f'fill-rule="evenodd" clip-rule="evenodd"/></defs><clipPath id="{name}-in">'
        f'<use href="#{name}"/></clipPath>{outside}<use href="#{name}" fill="{fill}"/>'
        f'<g clip-path="url(#{name}-in)">{inside}</g>{bands(look.coast, 1, 1.1)}</g>'
    )


def _id(kind: str, rings: str) -> str:
    return f"{kind}-{sha256(rings.encode()).hexdigest()[:8]}"


def line(shape: Line, frame: Frame) -> str:
    colour, width, dashes = frame.palette.lines[shape.style]
    if shape.side is not None:
        # At night a line is paler than a hull, unless it has a course's white casing.
        paleness = 0 if shape.style == "course" else 2.5 * frame.palette.sheen
        colour = style.mixed(style.side_colour(shape.side), "#ffffff", paleness)
    head = ""
    if shape.style in style.ARROWS and shape.points:
        points, head = _arrow(shape, frame, colour)
    else:
        points = frame.points(shape.points)
    dashed = f' stroke-dasharray="{" ".join(map(str, dashes))}"' if dashes else ""
    start = f'<polyline points="{points}" fill="none"'
    drawn = f'{start} stroke="{colour}" stroke-width="{width}"{dashed}/>{head}'
    if shape.style not in style.CASINGS:
        return f'<g opacity=".8">{drawn}</g>' if head else drawn
    casing, opacity, wider = style.CASINGS[shape.style]
    return (
        f'<g stroke-linejoin="round">{start} stroke="{casing}" stroke-opacity="{opacity}" '
        f'stroke-width="{width + wider:g}" stroke-linecap="round"/>{drawn}</g>'
    )


def _arrow(shape: Line, frame: Frame, colour: str) -> tuple[str, str]:
    """The points of an arrow's shaft, and its head."""
    long, head = style.ARROWS[shape.style]
    points = list(shape.points)
    x, y = end = frame.pixel(points[-1])
    while points[1:] and dist(frame.pixel(points[-1]), end) < long:
        points.pop()
    last = frame.pixel(points[-1])
    bearing, long = atan2(y - last[1], x - last[0]), min(long, dist(last, end))
    shaft = f"{frame.points(points)} {x - long * cos(bearing):.1f},{y - long * sin(bearing):.1f}"
    placed = f"translate({x:.1f} {y:.1f}) rotate({degrees(bearing):.0f})"
    return shaft, f'<path {head} fill="{colour}" transform="{placed}"/>'


def pin(shape: Pin, frame: Frame) -> str:
    x, y = frame.pixel(shape.at)
    if shape.mark in ("", "town") and not shape.badges:
        radius = 4 if shape.mark or shape.important else 2.6
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="#fff" stroke="{style.INK}"/>'
    drawn, marks = "", (shape.mark or "town", *shape.badges)
    for mark in marks:
        fill, ink, outline = style.MARKS[mark]
        offset = style.BADGE_OFFSETS.get(mark, "0 0") if mark != shape.mark else "0 0"
        drawn += (
            f'<path transform="translate({offset})" d="{outline}" fill="{fill}" stroke="{ink}"/>'
        )
    return (
        f'<g transform="translate({x:.1f} {y:.1f})" stroke-width="1.2" stroke-linejoin="round">'
        f"<title>{', '.join(marks)}</title>{drawn}</g>"
    )


def spot(shape: Spot, frame: Frame) -> str:
    fill, outline, ink = style.SPOTS[shape.style]
    (x, y), radius = frame.pixel(shape.at), shape.radius * frame.scale
    circle, words = f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"', shape.text
    if shape.style == "choice":
        drawn = (
            f'{circle} fill="none" stroke="{style.INK}" stroke-opacity=".7" stroke-width="4.5"/>'
            f'{circle} fill="{fill}" fill-opacity=".55" stroke="{outline}" stroke-width="2.5"/>'
        )
    else:
        drawn = f'{circle} fill="{fill}" stroke="{outline}" stroke-width="1.5"/>'
    if shape.style == "port" and radius > 9 and not words:
        placed = f"translate({x:.1f} {y:.1f}) scale({radius / 7.5:.2f})"
        drawn += f'<path transform="{placed}" d="{style.ANCHOR}" fill="none" stroke="{ink}"/>'
    return f"<g>{drawn}{text(x, y, words, radius, ink, SERIF)}</g>"


def words(shape: Text, frame: Frame) -> str:
    look, (x, y) = frame.palette, frame.pixel(shape.at)
    if shape.faint:
        return text(x, y, shape.text, FAINT_SIZE, look.faint, align=shape.align)
    if not shape.country:
        return text(x, y, shape.text, TEXT_SIZE, look.ink, SERIF + halo(look.halo), shape.align)
    # A long name is made smaller and moved inwards, so that the picture's edge does not cut it.
    long = 1.1 * COUNTRY_SIZE * width_of(shape.text) + _SPACING * len(shape.text)
    share = min(1, 0.6 * frame.pixels / (long or 1))
    across, down = share * long / 2 + 2 * BORDER, COUNTRY_SIZE / 2 + 2 * BORDER
    if 0 <= x <= frame.pixels and 0 <= y <= 2 * frame.page.down:
        x = min(max(x, across), frame.pixels - across)
        y = min(max(y, down), 2 * frame.page.down - down)
    spread = f'{SERIF} letter-spacing="{share * _SPACING:.1f}" opacity=".42"'
    return text(x, y, shape.text, share * COUNTRY_SIZE, look.ink, spread)
