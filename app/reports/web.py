"""The report as one web page, which loads nothing and runs only its own script."""

import gzip
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from itertools import groupby

import msgspec
from markupsafe import Markup

from decklog.domain.scene import around
from decklog.render import markdown_reader, svg
from decklog.render.text import escaped, printable
from decklog.reports.drafting import ReportDraft
from decklog.reports.images import PIXELS
from decklog.reports.manuscript import Illustration, OwnWords
from decklog.reports.report import CaptionedMap, Report
from decklog.reports.templating import Templates


def as_html(report: Report, templates: Templates) -> bytes:
    draft, script = ReportDraft(report), templates.text("report.js")
    drawings = draft.images.drawings(linked=True)

    def picture(figure: Illustration) -> Markup:
        if figure.file in drawings:
            return Markup(drawings[figure.file])
        jpeg = b64encode(draft.images.photographs[figure.file]).decode()
        alt = escaped(figure.caption or "A photograph")
        return Markup(f'<img src="data:image/jpeg;base64,{jpeg}" alt="{alt}">')

    page = templates.fill(
        "report.html.j2",
        escaped,
        {"picture": picture, "prose": _prose},
        report=draft.manuscript,
        policy=_policy(script),
        style=Markup(templates.text("report.css")),
        script=Markup(script),
        scans=Markup(svg.scans(each.scene for each in (*report.maps.values(), *report.replay))),
        replay=_packed_replay(report),
    )
    return page.encode()


def _prose(own: OwnWords) -> Markup:
    return Markup(markdown_reader.as_html(own.markdown))


def _policy(script: str) -> str:
    digest = b64encode(sha256(script.encode()).digest()).decode()
    return (
        "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; "
        f"script-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    )


def _packed_replay(report: Report) -> str:
    """The replay's frames as JSON, in gzip, in base 64, or blank if the picture never changes.

    Each frame lists its `pieces` of SVG by number, so whatever stays still is stored once.
    """
    if all(moment.scene == report.replay[0].scene for moment in report.replay):
        return ""
    pieces: dict[str, int] = {}
    frames = []

    def setting(moment: CaptionedMap) -> tuple[int, int, int]:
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


def _steady(moments: Sequence[CaptionedMap]) -> svg.Frame:
    """One view for a whole chapter, so that it is the units that move and not the board."""
    focus = around(corner for moment in moments for corner in moment.scene.focus or ())
    return svg.Frame.focused(moments[0].scene.but(focus=focus))._replace(pixels=PIXELS)
