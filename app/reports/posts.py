"""The report as a post for a blog or a forum: Markdown or BBCode, with a folder of pictures.

A picture's name ends in its own hash. So a new one never replaces what the old text still shows,
and one left by an earlier run can be told from any file that a user has added or altered.
"""

import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from decklog.domain.errors import BadInput
from decklog.render import bbcode, markdown, typeset
from decklog.render.markdown_tree import MarkdownNode
from decklog.reports.drafting import ReportDraft
from decklog.reports.gathering import Report
from decklog.reports.templating import Templates
from decklog.store.files import write_file


class Dialect(NamedTuple):
    template: str
    escaped: Callable[[str], str]
    written: Callable[[MarkdownNode], str]


DIALECTS = {
    ".md": Dialect("report.md.j2", markdown.escaped, markdown.written),
    ".bbcode": Dialect("report.bbcode.j2", bbcode.escaped, bbcode.written),
}


def write(dialect: Dialect, report: Report, templates: Templates, path: Path) -> Path:
    draft = ReportDraft(report)
    drawings = draft.drawings()
    pngs = dict(zip(drawings, typeset.as_pngs(list(drawings.values())), strict=True))
    pictures = pngs | draft.photographs
    names = {file: _hashed_name(file.replace(".svg", ".png"), p) for file, p in pictures.items()}
    folder = path.with_name(f"{path.stem}-{path.suffix[1:]}-pictures")
    address = quote(os.fsencode(folder.name))
    filters: Mapping[str, Callable[[Any], str]] = {
        "picture": lambda figure: Markup(f"{address}/{names[figure.file]}"),
        "prose": lambda own: Markup(dialect.written(own.tree)),
        "quoted": lambda text: Markup(markdown.quoted(str(text))),
        "superscript": bbcode.superscript,
    }
    text = templates.fill(dialect.template, dialect.escaped, filters, report=draft.manuscript)
    by_name = {names[file]: picture for file, picture in pictures.items()}
    return _write_all(path, text, folder, by_name)


def _hashed_name(file: str, picture: bytes) -> str:
    return f"{Path(file).stem}{_hash_suffix(picture)}{Path(file).suffix}"


def _write_all(path: Path, text: str, folder: Path, pictures: Mapping[str, bytes]) -> Path:
    """Writes the text and its pictures, or on failure leaves everything as it was."""
    try:
        wanted: Collection[str] = _generated(folder)
        try:
            if pictures:
                folder.mkdir(exist_ok=True)
            for name, picture in pictures.items():
                if not (folder / name).exists():
                    write_file(folder / name, [picture])
            written = write_file(path, [text.encode()])
            wanted = pictures
        finally:
            _keep_only(wanted, folder)
    except OSError as fault:
        raise BadInput(f"The folder {folder} cannot be written: {fault.strerror}.") from None
    return written


def _keep_only(wanted: Collection[str], folder: Path) -> None:
    for name in _generated(folder).difference(wanted):
        (folder / name).unlink()
    with suppress(OSError):  # It is left unless it is empty.
        folder.rmdir()


def _generated(folder: Path) -> set[str]:
    """The pictures in the folder that Decklog wrote and nobody has altered."""
    files = (file for kind in ("png", "jpg") for file in folder.glob(f"*-????????.{kind}"))
    return {f.name for f in files if f.is_file() and f.stem.endswith(_hash_suffix(f.read_bytes()))}


def _hash_suffix(picture: bytes) -> str:
    return f"-{sha256(picture).hexdigest()[:8]}"
