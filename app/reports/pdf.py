"""The report as PDF pages."""

import re

import msgspec

from decklog.render import typeset
from decklog.render.markdown_tree import MarkdownNode
from decklog.render.text import printable
from decklog.reports.drafting import ReportDraft
from decklog.reports.gathering import Report
from decklog.reports.manuscript import AuditSection
from decklog.reports.templating import Templates, template_error

_TEMPLATE = "report.typ"
_LONG_WORD = re.compile(r"(?:(?!/[a-z])\S){40}(?=\S)")
"""An address is left alone if it can be broken at its slashes."""
_PART = re.compile(r".{1,4000}$|.{2000,4000} |.{4000}")
"""As much of a line as is set at once. It ends at a space if it can."""


def as_pdf(report: Report, templates: Templates) -> bytes:
    draft = ReportDraft(report)
    drawings = {file: typeset.lettered(svg) for file, svg in draft.drawings().items()}
    files = drawings | draft.photographs
    try:
        return typeset.as_pdf(templates.text(_TEMPLATE), _printable(draft.manuscript), files)
    except typeset.TemplateError as fault:
        raise template_error(templates.path(_TEMPLATE), fault.line, str(fault)) from None


def _printable(value: object) -> object:
    """The manuscript as JSON's own types. An address and a receipt stay exactly as they are."""
    match value:
        case str():
            return _breakable(printable(value))
        case tuple():
            return [_printable(each) for each in value]
        case MarkdownNode(kind="link"):
            return _fields(value) | {"text": value.text}
        case AuditSection():
            return _fields(value) | {"receipt": value.receipt}
        case msgspec.Struct():
            return _fields(value)
    return value


def _fields(record: msgspec.Struct) -> dict[str, object]:
    return {key: _printable(each) for key, each in msgspec.structs.asdict(record).items()}


def _breakable(text: str) -> str:
    """A long word would run off the page, so it is given places at which a line may end.

    Accents and the like take no room, and Typst crashes if one line has tens of thousands of them.
    So a very long paragraph is also cut into several lines.
    """
    text = _LONG_WORD.sub("\\g<0>\N{ZERO WIDTH SPACE}", text)
    return "\n".join(part for line in text.split("\n") for part in _PART.findall(line) or [""])
