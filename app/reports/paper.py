"""The report as PDF pages."""

import msgspec

from decklog.render import typeset
from decklog.render.text import printable
from decklog.reports.drafting import Draft
from decklog.reports.report import Report
from decklog.reports.templating import Templates, broken

_TEMPLATE = "report.typ"


def as_pdf(report: Report, templates: Templates) -> bytes:
    draft = Draft(report)
    drawings = {file: typeset.lettered(svg) for file, svg in draft.plates.drawings().items()}
    files = drawings | draft.plates.photographs
    try:
        return typeset.as_pdf(templates.text(_TEMPLATE), _printable(draft.manuscript), files)
    except typeset.TemplateError as fault:
        raise broken(templates.path(_TEMPLATE), fault.line, str(fault)) from None


def _printable(value: object) -> object:
    match value:
        case str():
            return printable(value)
        case tuple():
            return [_printable(each) for each in value]
        case msgspec.Struct():
            return {key: _printable(each) for key, each in msgspec.structs.asdict(value).items()}
    return value
