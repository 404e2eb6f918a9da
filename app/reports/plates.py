"""The pictures of one report, by the names that its manuscript gives them."""

from decklog.render import scores, svg
from decklog.render.scores import ScoreChart
from decklog.reports.report import Map

PIXELS = 720
"""A map's width. It is less than the live map's, so that the lettering is larger on a page."""


class Plates:
    def __init__(self) -> None:
        self.photographs: dict[str, bytes] = {}
        self._figures: dict[str, Map | ScoreChart] = {}

    def add(self, name: str, picture: Map | ScoreChart | bytes) -> str:
        """Gives the name of its file."""
        if isinstance(picture, bytes):
            self.photographs[file := f"{name}.jpg"] = picture
        else:
            self._figures[file := f"{name}.svg"] = picture
        return file

    def drawings(self, *, linked: bool = False) -> dict[str, str]:
        """The maps and the chart in SVG. If `linked`, they need `svg.scans` on the same page."""
        return {file: _drawn(figure, linked) for file, figure in self._figures.items()}


def _drawn(figure: Map | ScoreChart, linked: bool) -> str:
    if isinstance(figure, ScoreChart):
        return scores.as_svg(figure)
    frame = svg.Frame.focused(figure.scene)._replace(pixels=PIXELS)
    return "".join(svg.pieces(figure.scene, "A map of the position", frame, linked=linked))
