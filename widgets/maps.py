"""Maps on ipyleaflet, with no network. A board is one SVG picture, which is panned and zoomed."""

from base64 import b64encode
from collections.abc import Sequence
from math import log2

from ipyleaflet import ImageOverlay, Map, ZoomControl, projections

from decklog.domain.scene import Scene
from decklog.render import svg

_SPAN = 80
"""Every board is scaled to fit this many of Leaflet's units, which it takes for degrees."""
_WIDTH = 720
"""A map's width in pixels, until the browser reports it."""


class BoardMap:
    """The map under the console's live layer, which tells it what to show and where to look."""

    def __init__(self, height: str = "100%") -> None:
        self._board = ImageOverlay(url="")
        self.widget = Map(
            layers=(self._board,),
            crs=projections.Simple,
            attribution_control=False,
            zoom_control=False,
            scroll_wheel_zoom=True,
            double_click_zoom=False,
            keyboard_pan_offset=24,
            zoom_snap=0,
            zoom_delta=0.5,
            zoom=3,
            min_zoom=0,
            max_zoom=9,
            layout={"width": "100%", "height": height, "margin": "0"},
        )
        self.widget.add(ZoomControl(position="bottomright"))

    def show_board(self, picture: str, width: int, height: int) -> None:
        degrees = _SPAN / max(width, height)
        with self._board.hold_sync():
            self._board.url = "data:image/svg+xml;base64," + b64encode(picture.encode()).decode()
            self._board.bounds = (0, 0), (height * degrees, width * degrees)

    def look(self, centre: Sequence[float], zoom: float) -> None:
        with self.widget.hold_sync():
            self.widget.center, self.widget.zoom = (
                list(centre),
                min(max(zoom, 0), self.widget.max_zoom),
            )


class StillMap(BoardMap):
    """A map that shows a whole scene as one picture, redrawn for each zoom."""

    def __init__(self, height: int) -> None:
        super().__init__(f"{height}px")
        self._scene: Scene | None = None
        self._size = _WIDTH, height
        self.widget.observe(self._resized, "pixel_bounds")
        self.widget.observe(lambda _: self._draw(), "zoom")

    def show(self, scene: Scene) -> None:
        before, self._scene = self._scene, scene
        if before is None or (before.width, before.height) != (scene.width, scene.height):
            self.fit()
        self._draw()

    def fit(self) -> None:
        if scene := self._scene:
            frame = svg.Frame.focused(scene) if scene.large else svg.Frame.whole(scene)
            degrees, (width, height) = _SPAN / max(scene.width, scene.height), self._size
            middle = frame.south + frame.height / 2, frame.west + frame.width / 2
            scale = min(width / frame.width, height / frame.height)
            self.look([each * degrees for each in middle], log2(scale / degrees))

    def _draw(self) -> None:
        if scene := self._scene:
            scale = _SPAN / max(scene.width, scene.height) * 2 ** float(self.widget.zoom)
            canvas = svg.Canvas(svg.Frame.whole(scene, max(_WIDTH, round(scene.width * scale))))
            self.show_board("".join(canvas.pieces(scene, "The map")), scene.width, scene.height)

    def _resized(self, change: dict[str, tuple[tuple[float, ...], ...]]) -> None:
        (left, _), (right, _) = change["new"]
        if (width := round(right - left)) > 0 and abs(width - self._size[0]) > 2:
            self._size = width, self._size[1]
            self.fit()
