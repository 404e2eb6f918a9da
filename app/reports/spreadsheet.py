"""The log of a report as CSV, for a spreadsheet."""

import csv
import io
import re

import msgspec

from decklog.domain.narration import Line
from decklog.render.text import printable
from decklog.reports.report import Report

COLUMNS = ("entry", "time", "turn", "chapter", "lane", "kind", "text", "undone", "event")
_LONGEST_CELL = 32_000
"""Excel spills anything much longer into the rows below."""

_FORMULA = re.compile(r"""(^|[;\t\n])(?=[\s"]*[-+=@＝＋－＠])""")
"""A spreadsheet that parts its columns at semicolons or tabs begins a cell after each of those."""


def as_csv(report: Report) -> bytes:
    """It opens with the mark by which Excel knows UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows((COLUMNS, *(map(_cell, _row(line)) for line in report.log)))
    return text.getvalue().encode("utf-8-sig")


def _row(line: Line) -> tuple[object, ...]:
    event = {key: value for key, value in (line.event or {}).items() if key != "jpeg"}
    time = line.time[:19].replace("T", " ")
    about = line.n, time, line.turn, line.chapter, line.lane, line.kind
    return *about, line.text, "yes" * line.undone, msgspec.json.encode(event).decode()


def _cell(value: object) -> str:
    text = _FORMULA.sub(r"\1'", printable(str(value)))
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"
