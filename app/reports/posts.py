"""The report as a post for a blog or a forum: Markdown or BBCode, with a folder of pictures."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from decklog.render import bbcode, markdown, typeset
from decklog.render.prose import Node
from decklog.reports import album
from decklog.reports.drafting import Draft
from decklog.reports.report import Report
from decklog.reports.templating import Templates


class Dialect(NamedTuple):
    template: str
    escaped: Callable[[str], str]
    written: Callable[[Node], str]


MARKDOWN = Dialect("report.md.j2", markdown.escaped, markdown.written)
BBCODE = Dialect("report.bbcode.j2", bbcode.escaped, bbcode.written)


def write(dialect: Dialect, report: Report, templates: Templates, path: Path) -> Path:
    draft = Draft(report)
    drawings = draft.plates.drawings()
    pngs = dict(zip(drawings, typeset.as_pngs(list(drawings.values())), strict=True))
    pictures = pngs | draft.plates.photographs
    names = {file: album.name_for(file.replace(".svg", ".png"), p) for file, p in pictures.items()}
    folder = quote(os.fsencode(album.folder_for(path).name))
    filters: Mapping[str, Callable[[Any], str]] = {
        "picture": lambda figure: Markup(f"{folder}/{names[figure.file]}"),
        "prose": lambda own: Markup(dialect.written(own.tree)),
        "quoted": lambda text: Markup(markdown.quoted(str(text))),
        "superscript": bbcode.superscript,
    }
    text = templates.fill(dialect.template, dialect.escaped, filters, report=draft.manuscript)
    return album.write(path, text, {names[file]: picture for file, picture in pictures.items()})
