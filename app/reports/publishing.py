"""Writes a report in the format that its file's name asks for."""

from pathlib import Path
from warnings import warn

from decklog.domain.errors import Advice, BadInput
from decklog.domain.log.lanes import OPEN
from decklog.domain.words import counted, listed
from decklog.reports import spreadsheet, web
from decklog.reports.gathering import Report, ReportOptions
from decklog.reports.templating import Templates
from decklog.session.session import CampaignLike, Session, session_of
from decklog.store.files import expanded, write_file

_SUFFIXES = (".html", ".pdf", ".md", ".bbcode", ".csv")
FOR_THE_COMMAND_LINE = "--no-private leaves private notes out."
"""The part of a warning that the console, which has a box to tick, does not show."""


def publish(
    session: Session, path: str | Path, options: ReportOptions, folder: str | Path | None = None
) -> Path:
    path, templates = expanded(path), Templates(folder)
    suffix = path.suffix.lower()
    if suffix not in (*_SUFFIXES, ".htm"):
        raise BadInput(f"A report's name must end in {listed(_SUFFIXES, 'or')}, unlike {path}.")
    report = Report(session, options)
    written = _write(report, templates, path)
    if caution := _caution(report, whole_log=suffix == ".csv"):
        warn(Advice(caution), stacklevel=3)
    return written


def _write(report: Report, templates: Templates, path: Path) -> Path:
    suffix = path.suffix.lower()
    if suffix in (".html", ".htm"):
        return write_file(path, [web.as_html(report, templates)])
    if suffix == ".csv":
        return write_file(path, [spreadsheet.as_csv(report)])
    from decklog.reports import pdf, posts  # These load the Markdown parser, which is slow.

    if suffix == ".pdf":
        return write_file(path, [pdf.as_pdf(report, templates)])
    return posts.write(posts.DIALECTS[suffix], report, templates, path)


def web_page(campaign: CampaignLike) -> str:
    """The whole report, for a server to send."""
    return web.as_html(Report(session_of(campaign), ReportOptions()), Templates()).decode()


def _caution(report: Report, *, whole_log: bool) -> str:
    """A warning about anything private in the report, or blank if there is nothing."""
    held, remedies = [], []
    logged = sum(line.kind == "note.written" and line.lane != OPEN for line in report.log)
    shown = sum(passage.note.private for passage in report.passages() if passage.note)
    if private := logged if whole_log else shown:
        held.append(counted(private, "private note"))
        remedies.append(FOR_THE_COMMAND_LINE)
    if report.has_secrets():
        held.append("secrets that are still sealed from others")
        remedies.append("A report made as no side has only what is open to all.")
    if report.has_private_edits():
        held.append("your own changes to the story, which the others have not seen")
    if not held:
        return ""
    return " ".join((f"Before you share it: this report holds {listed(held)}.", *remedies))
