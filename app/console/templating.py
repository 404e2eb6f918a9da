"""The console's templates, stylesheet and script."""

from functools import cache
from importlib import resources

import jinja2
import msgspec
from markupsafe import Markup

from decklog.domain.chance.cards import card_name
from decklog.domain.words import capitalised, counted, listed, shortened
from decklog.render import document
from decklog.render.text import printable

_SCRIPTS = (
    "morph",
    "drafts",
    "later",
    "clicks",
    "pieces",
    "viewport",
    "board",
    "dialogs",
    "console",
)


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _printable(value: object) -> object:
    return printable(value) if type(value) is str else value


_environment = jinja2.Environment(
    loader=jinja2.PackageLoader("decklog.console"),
    autoescape=True,
    auto_reload=False,
    finalize=_printable,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.filters |= {
    "capitalised": capitalised,
    "card_name": card_name,
    "counted": counted,
    "json": as_json,
    "listed": listed,
    "shortened": shortened,
    "document": lambda each: Markup(each.body()),
}


def render(template: str, /, **context: object) -> Markup:
    return Markup(_environment.get_template(f"{template}.html.j2").render(context))


@cache
def stylesheet() -> str:
    """Every stylesheet in one. The first has the colours and controls that the others use."""
    names = sorted(file.name for file in _static().iterdir() if file.name.endswith(".css"))
    return document.STYLE + "".join(map(static, names))


def script(host: str) -> str:
    """The console's script in one module, followed by a host's own, which starts it."""
    return "\n".join((*(static(f"{name}.js") for name in _SCRIPTS), host))


def static(name: str) -> str:
    return _static().joinpath(name).read_text("utf-8")


def _static() -> resources.abc.Traversable:
    return resources.files("decklog.console") / "static"
