"""The after-action report, as one web page that loads nothing and runs nothing."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from decklog.handle.campaign import Campaign
from decklog.render import html
from decklog.render.text import printable
from decklog.reports.chapters import chapters


def _as_text(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_TEMPLATES = Environment(
    loader=PackageLoader("decklog.reports"),
    autoescape=True,
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
# The renderers escape all that they are given.
_TEMPLATES.filters["picture"] = lambda moment: Markup(moment.svg())
_TEMPLATES.filters["table"] = lambda sheet: Markup(html.table(sheet))


def as_html(campaign: Campaign) -> str:
    now = campaign.at()
    return _TEMPLATES.get_template("after_action.html").render(
        campaign=campaign,
        about=campaign.about,
        now=now,
        chapters=list(chapters(campaign, now.n)),
        audit=campaign.verify(),
    )
