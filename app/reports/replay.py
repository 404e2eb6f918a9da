"""Packs the frames of a replay small enough to travel inside a web page."""

import gzip
from base64 import b64encode
from collections.abc import Sequence
from itertools import groupby

import msgspec

from decklog.domain.scene import around
from decklog.render import svg
from decklog.render.text import printable
from decklog.reports.plates import PIXELS
from decklog.reports.report import Map, Report


def packed(report: Report) -> str:
    """JSON, in gzip, in base 64. It is blank if the picture never changes.

    Each frame lists its `pieces` of SVG by number, so whatever stays still is stored once.
    """
    if all(moment.scene == report.replay[0].scene for moment in report.replay):
        return ""
    pieces: dict[str, int] = {}
    frames = []

    def setting(moment: Map) -> tuple[int, int, int]:
        return report.chapter_at(moment.n), moment.scene.width, moment.scene.height

    for (chapter, _, _), run in groupby(report.replay, key=setting):
        moments = list(run)
        view = _steady(moments)
        title = printable(report.chapters[chapter - 1].title) if chapter else ""
        for moment in moments:
            drawn = svg.pieces(moment.scene, "The replay", view, linked=True)
            numbers = [pieces.setdefault(piece, len(pieces)) for piece in drawn]
            caption = printable(moment.caption)
            frames.append({"n": moment.n, "title": title, "caption": caption, "pieces": numbers})
    data = msgspec.json.encode({"pieces": list(pieces), "frames": frames})
    return b64encode(gzip.compress(data, 6, mtime=0)).decode()


def _steady(moments: Sequence[Map]) -> svg.Frame:
    """One view for a whole chapter, so that it is the units that move and not the board."""
    focus = around(corner for moment in moments for corner in moment.scene.focus or ())
    return svg.Frame.focused(moments[0].scene.but(focus=focus))._replace(pixels=PIXELS)
