"""Makes a scene ready for the live map: a picture of the board, and the pieces that lie over it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from statistics import median

import msgspec

from decklog.console.messages import MapOnShow, MapView
from decklog.domain.boards.open_table import Point
from decklog.domain.frozen import remembering_last
from decklog.domain.game import Game
from decklog.domain.map_input import UnitCard
from decklog.domain.scene import Line, Region, Scene, Shape, Spot, Unit, around
from decklog.render import svg
from decklog.render.text import escaped

_FEWEST_PIXELS, _MOST_PIXELS = 200, 40_000
_ROOM = 0.08
_SHOTS = ("gunfire", "torpedo")


def map_view(
    scene: Scene, on_show: MapOnShow, marks: Sequence[Shape] = (), selected: str = ""
) -> MapView:
    """`marks` are drawn under the units, and are kept in view with the one that is `selected`."""
    frame = svg.Frame.focused(scene) if scene.large else svg.Frame.whole(scene)
    corners: tuple[float, ...] = (
        frame.west,
        frame.south,
        frame.west + frame.width,
        frame.south + frame.height,
    )
    units = units_in(scene)
    chosen = [unit for unit in units if unit.name == selected]
    action = _corners(scene.focus)
    corners = _widened(corners, action, scene) if action else corners
    wanted = _corners(around(_points((*chosen, *marks)))) if chosen else ()
    length = median(unit.length for unit in units) if units else 0
    view = MapView(scene.width, scene.height, corners, action, wanted, length, selected=selected)
    if (on_show.width, on_show.height) != (scene.width, scene.height):
        return view
    pixels = min(max(on_show.pixels, _FEWEST_PIXELS), _MOST_PIXELS)
    key = f"{_key_of(scene.but(units=(), focus=None, key=''))}-{pixels}"
    canvas, piece = _drawing(svg.Frame.whole(scene, pixels))
    return view.but(
        pixels=pixels,
        board=key,
        picture="" if key == on_show.board else svg.board_layer(scene, pixels),
        parts=[piece(part) for part in canvas.parts((*marks, *scene.units))],
    )


def _widened(frame: Sequence[float], action: Sequence[int], scene: Scene) -> tuple[float, ...]:
    """The frame, with room for all of the action. One that is three by two may have cut it off."""
    room = _ROOM * max(action[2] - action[0], action[3] - action[1])
    west, south = (max(min(frame[i], action[i] - room), 0) for i in (0, 1))
    east, north = (max(frame[i], action[i] + room) for i in (2, 3))
    return west, south, min(east, scene.width), min(north, scene.height)


def _corners(area: tuple[Point, Point] | None) -> tuple[int, ...]:
    return (*area[0], *area[1]) if area else ()


def area_of(units: Iterable[Unit]) -> tuple[int, ...]:
    return _corners(around(unit.at for unit in units))


def units_in(scene: Scene) -> list[Unit]:
    return [shape for shape in scene.units if isinstance(shape, Unit)]


def cards_of(game: Game) -> Mapping[str, UnitCard]:
    """A card for each unit: the rule set's own, or else the unit's rows of the record sheets."""
    if (own := game.system.map_input.cards(game.state)) is not None:
        return own
    cards: dict[str, list[tuple[str, str]]] = {}
    for sheet in game.system.sheets(game.state):
        for name, *cells in filter(None, sheet.rows):
            filled = (each for each in zip(sheet.columns[1:], cells, strict=False) if each[1])
            cards.setdefault(name, []).extend(filled)
    return cards


@remembering_last
def _key_of(board: Scene) -> str:
    return sha256(msgspec.json.encode(board)).hexdigest()[:16]


@lru_cache(maxsize=8)
def _drawing(frame: svg.Frame) -> tuple[svg.Canvas, Callable[[svg.Part], str]]:
    """A canvas, and a function that wraps one of its parts in what the script needs to know."""
    canvas = svg.Canvas(frame)

    def piece(part: svg.Part) -> str:
        shape, drawn, name = part
        if isinstance(shape, Unit):
            x, y, across, down = canvas.box(shape)
            return (
                f'<g data-unit="{escaped(shape.name)}" data-at="{x:.0f} {y:.0f} {across:.0f} '
                f'{down:.0f}" data-state="{_state(shape)}">{drawn}{name}</g>'
            )
        is_shot = isinstance(shape, Line) and shape.style in _SHOTS
        return f"<g{' data-shot' if is_shot else ''}>{drawn}{name}</g>"

    return canvas, piece


def _state(unit: Unit) -> str:
    """The script shows a hit when this gets worse."""
    return f"{unit.condition} {'' if unit.health is None else unit.health}"


def _points(shapes: Iterable[Shape]) -> Iterable[Point]:
    """Where the units, reaches and routes are. A ring at a gun's range would be too far out."""
    for shape in shapes:
        if isinstance(shape, Unit | Spot):
            yield shape.at
        elif isinstance(shape, Region):
            yield from (point for ring in shape.rings for point in ring)
        elif isinstance(shape, Line) and shape.style != "arc":
            yield from shape.points
