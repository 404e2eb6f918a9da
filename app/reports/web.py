"""The report as one web page, which loads nothing and runs only its own script."""

from base64 import b64encode
from hashlib import sha256

from markupsafe import Markup

from decklog.render import prose, svg
from decklog.render.text import escaped
from decklog.reports import replay
from decklog.reports.drafting import Draft
from decklog.reports.manuscript import Figure, OwnWords
from decklog.reports.report import Report
from decklog.reports.templating import Templates


def as_html(report: Report, templates: Templates) -> bytes:
    draft, script = Draft(report), templates.text("report.js")
    drawings = draft.plates.drawings(linked=True)

    def picture(figure: Figure) -> Markup:
        if figure.file in drawings:
            return Markup(drawings[figure.file])
        jpeg = b64encode(draft.plates.photographs[figure.file]).decode()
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
        replay=replay.packed(report),
    )
    return page.encode()


def _prose(own: OwnWords) -> Markup:
    return Markup(prose.as_html(own.markdown))


def _policy(script: str) -> str:
    digest = b64encode(sha256(script.encode()).digest()).decode()
    return (
        "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; "
        f"script-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    )
