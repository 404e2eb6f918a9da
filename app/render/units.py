"""Draws units: ships from above, counters with a sign and a figure, and cards."""

from functools import lru_cache
from math import cos, radians, sin

from decklog.domain.boards.open_table import Point
from decklog.domain.scene import Unit
from decklog.render import style
from decklog.render.frame import Frame, text
from decklog.render.labels import Box, width_of
from decklog.render.silhouettes import EMBLEMS, FLAME, PLANS, SIGNS
from decklog.render.text import escaped

SYMBOL_SIZE = 22
_LEAST_DETAILED = 13
"""A ship that is shorter than this, in pixels, is only a hull."""
_BOLD = ' font-weight="bold"'
_NOWHERE = Point(0, 0)


def draw(unit: Unit, frame: Frame) -> str:
    """Draws a unit as one element that refers to nothing outside itself."""
    x, y = _middle(unit, frame)
    length = round(_length(unit, frame), 1)
    body = _body(unit.but(at=_NOWHERE, name="", label=""), length, frame.palette.sheen)
    is_plain = unit.condition == "sound" or unit.silhouette == "card"
    title = escaped(unit.name) + ("" if is_plain else f": {unit.condition}")
    if unit.stacked:
        up = frame.pixel(unit.at)[1] - y
        body = f'<path d="M0 0V{up:.0f}" stroke="{_colour(unit)}" stroke-width="1.5"/>{body}'
    return f'<g transform="translate({x:.1f} {y:.1f})"><title>{title}</title>{body}</g>'


def box(unit: Unit, frame: Frame) -> Box:
    """The room that a unit takes up."""
    return Box(*_middle(unit, frame), *_extent(unit, _length(unit, frame)))


def is_tab(unit: Unit) -> bool:
    """Whether it is an oblong counter of a fixed size, with its sign beside its figure."""
    return bool(unit.figure) and not unit.length


def _middle(unit: Unit, frame: Frame) -> tuple[float, float]:
    x, y = frame.pixel(unit.at)
    return x, y + unit.stacked * (style.COUNTER[1] + 4)


def _length(unit: Unit, frame: Frame) -> float:
    return max(unit.length * frame.scale, 0.5) if unit.length else SYMBOL_SIZE


def _extent(unit: Unit, length: float) -> tuple[float, float]:
    if is_tab(unit):
        return style.COUNTER[0] / 2, style.COUNTER[1] / 2
    if unit.silhouette not in PLANS:
        return length * (0.36 if unit.silhouette == "card" else 0.5), length / 2
    across, down = _spread(unit, length)
    return across, down + (8 if unit.figure else 4 if _has_bar(unit) else 0)


def _spread(ship: Unit, length: float) -> tuple[float, float]:
    """Half the width and the height of a hull as she lies, taking her for an ellipse."""
    east, north = sin(radians(ship.heading)), cos(radians(ship.heading))
    half, beam = length / 2, length * PLANS[ship.silhouette].beam / 100 + 1
    return abs(complex(half * east, beam * north)), abs(complex(half * north, beam * east))


@lru_cache(maxsize=2_048)  # A unit looks the same wherever it goes.
def _body(unit: Unit, length: float, sheen: float) -> str:
    if is_tab(unit):
        return _tab(unit)
    if unit.silhouette == "card":
        return _card(unit, length)
    return _ship(unit, length, sheen) if unit.silhouette in PLANS else _square(unit, length)


def _colour(unit: Unit) -> str:
    return style.WRECK if unit.condition == "lost" else style.side_colour(unit.side)


def _paint(unit: Unit) -> tuple[str, str]:
    """A unit's colour, and that of what is written on it. One that is hidden is pale."""
    colour = _colour(unit)
    if unit.condition in ("hidden", "lost"):
        return style.mixed(colour, "#ffffff", 0.8), colour
    return colour, "#fff"


def _edge(unit: Unit, width: float) -> str:
    colour = _colour(unit)
    dashes = f' stroke-dasharray="{3 * width:.2g}"' if unit.condition == "hidden" else ""
    return f'stroke="{style.mixed(colour, "#000000", 0.5)}" stroke-width="{width:.2g}"{dashes}'


def _ship(unit: Unit, length: float, sheen: float) -> str:
    plan, size = PLANS[unit.silhouette], length / 100
    paleness = 0.42 if unit.condition in ("hidden", "lost") else sheen
    fill = style.mixed(_colour(unit), "#ffffff", paleness)
    is_lost, pixel = unit.condition == "lost", 1 / size
    drawn = f'<path d="{plan.hull}" fill="{fill}" {_edge(unit, 0.9 * pixel)}/>'
    if not is_lost:
        rim = f'fill="none" stroke="#fff" stroke-opacity=".85" stroke-width="{2.8 * pixel:.2g}"'
        drawn = f'<path d="{plan.hull}" {rim}/>{drawn}'
    if length >= _LEAST_DETAILED:
        works = "#c4bcae" if unit.condition in ("damaged", "burning") else "#fbf6e9"
        dark = (
            style.FAINT
            if unit.condition in ("hidden", "lost")
            else style.mixed(fill, "#000000", 0.7)
        )
        drawn += (
            f'<path d="{plan.works}" fill="{works}" stroke="{dark}"/>'
            f'<path d="{plan.fittings}" fill="{dark}"/>'
        )
    turned = f'transform="rotate({unit.heading - 90}) scale({size:.3g})" stroke-linejoin="round"'
    if is_lost:
        return f'<g {turned} opacity=".6">{drawn}</g>{_cross(length / 5)}'
    radius = min(max(length / 11, 3.6), 6.5)
    aft, way = length / 2 + radius / 5, radians(unit.heading)
    below = _spread(unit, length)[1] + 2.5
    return (
        f"<g {turned}>{drawn}</g>{_emblem(unit, -aft * sin(way), aft * cos(way), radius)}"
        f"{_harm(unit, min(max(length / 50, 0.55), 1.4))}"
        f"{_plate(unit, below) if unit.figure else _bar(unit, below, min(0.6 * length + 4, 30))}"
    )


def _plate(ship: Unit, y: float) -> str:
    """Draws a ship's figure under her."""
    half = 4.8 * width_of(ship.figure) + 4
    return (
        f'<rect x="{-half:.1f}" y="{y - 6:.1f}" width="{2 * half:.1f}" height="11" rx="3" '
        f'fill="{style.side_colour(ship.side)}" stroke="#fff"/>'
        f"{text(0, y - 0.5, ship.figure, 8.5, '#fff', _BOLD)}{_bar(ship, y + 6, 2 * half)}"
    )


def _tab(unit: Unit) -> str:
    (wide, high), ink = style.COUNTER, _paint(unit)[1]
    sign = _sign(unit, 9.5 - wide / 2, 0, 0.7)
    room = wide - (20 if sign else 6)
    size = min(10, room / (1.12 * width_of(unit.figure)))
    look = ' font-style="italic"' if unit.condition == "hidden" else _BOLD
    return (
        f"{_card_stock(unit, wide, high)}{sign}"
        f"{text(7 if sign else 0, 0, unit.figure, size, ink, look)}"
        f"{_emblem(unit, wide / 2 - 1, 1.5 - high / 2, 5)}{_bar(unit, high / 2, wide - 8)}"
    )


def _square(unit: Unit, length: float) -> str:
    half, ink = length / 2, _paint(unit)[1]
    has_both = unit.figure and unit.silhouette in SIGNS
    sign = _sign(unit, 0, -0.17 * length, length / 38) if has_both else _sign(unit, 0, 0, half / 13)
    size = min(0.36 if has_both else 0.44, 0.72 / (width_of(unit.figure) or 1)) * length
    figure = text(0, 0.28 * length if has_both else 0, unit.figure, size, ink, _BOLD)
    radius = min(max(length / 6, 3.2), 6.5, half)
    return (
        f"{_card_stock(unit, length, length)}{sign}{figure if size > 4 else ''}"
        f"{_emblem(unit, half - radius / 3, radius / 3 - half, radius)}"
        f"{_bar(unit, half + 1, 0.8 * length)}"
        f"{_cross(0.6 * half) if unit.condition == 'lost' else ''}"
    )


def _card_stock(unit: Unit, wide: float, high: float) -> str:
    """Draws a blank counter with its shadow, or with a glow if it is in a fight."""
    shape = f'x="{-wide / 2:g}" y="{-high / 2:g}" width="{wide:g}" height="{high:g}" rx="2.5"'
    under = 'transform="translate(1.2 1.6)" opacity=".35"'
    if unit.condition == "burning":
        under = f'stroke="{style.FIRE}" stroke-width="6"'
    return f'<rect {shape} {under}/><rect {shape} fill="{_paint(unit)[0]}" {_edge(unit, 1)}/>'


def _card(unit: Unit, length: float) -> str:
    """Draws the back of a playing card. It is grey unless it is sound."""
    back = style.side_colour(unit.side) if unit.condition == "sound" else style.FAINT
    back = style.mixed(back, "#000000", 0.2)
    return (
        f'<g transform="scale({length / 100:.3g})">'
        '<rect x="-36" y="-50" width="72" height="100" rx="8" fill="#fbf6e9" stroke="#10161d" '
        f'stroke-width="2"/><path d="M-29-43H29V43H-29Z" fill="{back}"/>'
        '<path d="M0-43L29 0L0 43L-29 0ZM-29-22L-14-43M29-22L14-43M-29 22L-14 43M29 22L14 43" '
        'fill="none" stroke="#fff" stroke-opacity=".35" stroke-width="3"/>'
        f"{text(0, 0, unit.figure, 50 if len(unit.figure) < 2 else 34, '#fff', _BOLD)}</g>"
    )


def _sign(unit: Unit, x: float, y: float, size: float) -> str:
    if unit.silhouette not in SIGNS:
        return ""
    placed = f"translate({x:g} {y:.1f}) scale({size:.2g})"
    return f'<path transform="{placed}" d="{SIGNS[unit.silhouette]}" fill="{_paint(unit)[1]}"/>'


def _emblem(unit: Unit, x: float, y: float, radius: float) -> str:
    if not (emblem := EMBLEMS[unit.side % len(EMBLEMS)]):
        return ""
    return (
        f'<g transform="translate({x:.1f} {y:.1f}) scale({radius / 15:.2g})">'
        f'<circle r="15" fill="#fff" stroke="#10161d" stroke-width="1.6"/><path d="{emblem}"/></g>'
    )


def _has_bar(unit: Unit) -> bool:
    return unit.health < 100 and unit.condition != "lost"


def _bar(unit: Unit, y: float, width: float) -> str:
    """Draws the share of its strength that a unit has left, once it has lost any."""
    if not _has_bar(unit):
        return ""
    colour = next(colour for least, colour in style.HEALTH if max(unit.health, 0) >= least)
    start, left = f"M{-width / 2:.1f} {y:.1f}h", width * max(unit.health, 5) / 100
    return (
        f'<path d="{start}{width:.1f}" stroke="#10161d" stroke-width="4.4" stroke-linecap="round"/>'
        f'<path d="{start}{left:.1f}" stroke="{colour}" stroke-width="2.6"/>'
    )


def _harm(ship: Unit, size: float) -> str:
    """Draws smoke over a damaged ship, and a flame too if she is burning."""
    if ship.condition not in ("damaged", "burning"):
        return ""
    flame = f'<path d="{FLAME}" fill="#ffd23f" stroke="#e2480b" stroke-width="2"/>'
    return (
        f'<g transform="scale({size:.2g})"><g fill="#4a4f55" opacity=".7">'
        '<circle cx="1" cy="-3" r="3.4"/><circle cx="4" cy="-8" r="4.6"/>'
        f'<circle cx="10" cy="-12" r="5"/></g>{flame if ship.condition == "burning" else ""}</g>'
    )


def _cross(arm: float) -> str:
    cross = f'd="M{-arm:.1f} {-arm:.1f}L{arm:.1f} {arm:.1f}m0 {-2 * arm:.1f}L{-arm:.1f} {arm:.1f}"'
    return (
        f'<path {cross} stroke="#fff" stroke-width="3.6"/>'
        f'<path {cross} stroke="#10161d" stroke-width="1.8"/>'
    )
