"""The rows of a table that are not its subject: titles, gaps, totals and footnotes."""

import re
from collections.abc import Iterator
from enum import StrEnum

from decklog.importers.grids import Cells
from decklog.importers.ship_classes import usual_class

_TOTAL = re.compile(
    r"((grand|sub|convoy|fleet)[ -]?)?(totals?|totaal|totale|sum|summe|gesamt|average|mean)"
    r"( (of )?(all )?(ships|vessels|tons|tonnage|grt|men))?\s*([:=(].*|\d.*)?"
    r"|\d+ (ships|vessels|merchantmen|units)( in all)?",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"(#|//|[*†] |(sources?|notes?|n\.?b\.?) ?:).*|.*:", re.IGNORECASE)
_FURNITURE = re.compile(
    r"[-–=:+]+|(```|~~~)\w*|[(\[]?(t|tons|grt|kn|kts|knots|°)[)\]]?", re.IGNORECASE
)
"""Rules, the fence round a block of code, and units under the headings."""


class Aside(StrEnum):
    TITLE = "above the headings"
    BLANK = "blank"
    TOTAL = "totals"
    HEADINGS = "the headings again"
    STRUCK = "struck out"
    NOTE = "not part of the table"


def sorted_out(rows: list[Cells], top: int, key: int) -> Iterator[tuple[Cells, Aside | None]]:
    """Each row but the headings, at `top`, with why it is left out if it is.

    `key` is the column that every proper row fills.
    """
    yield from ((row, Aside.TITLE if any(row.texts) else Aside.BLANK) for row in rows[:top])
    headings, *body = rows[top:]
    while body and not any(body[-1].texts):
        body.pop()
    foot = _foot(body)
    sums: dict[int, int] = {}
    summed = 0
    for i, row in enumerate(body):
        aside = _aside(row, headings, key) or (Aside.NOTE if i >= foot else None)
        figures = dict(_figures(row))
        nameless = not any(row.texts[key : key + 1])
        if not aside and nameless and summed > 1 and figures.items() & sums.items():
            aside = Aside.TOTAL
        if not aside:
            sums |= {column: sums.get(column, 0) + n for column, n in figures.items()}
            summed += 1
        yield row, aside


def _aside(row: Cells, headings: Cells, key: int) -> Aside | None:
    filled = _filled(row)
    name = "".join(row.texts[key : key + 1])
    if not filled:
        return Aside.BLANK
    if _TOTAL.fullmatch(name) or (not any(map(str.isalpha, name)) and _TOTAL.fullmatch(filled[0])):
        return Aside.TOTAL
    if re.fullmatch(r"~~[^~]+~~", name):
        return Aside.STRUCK
    if name.endswith(":") and usual_class(name[:-1]):
        return None
    if filled == _filled(headings):
        return Aside.HEADINGS
    if all(map(_FURNITURE.fullmatch, filled)):
        return Aside.NOTE
    prose = not name and any(map(str.isalpha, filled[0])) and not any(row.texts[key:])
    if len(filled) == 1 and (prose or _FOOTNOTE.fullmatch(filled[0])):
        return Aside.NOTE
    return None


def _foot(body: list[Cells]) -> int:
    """Where the notes begin: lone cells after a gap, under rows that all have more."""
    counts = [len(_filled(row)) for row in body]
    end = max((i + 1 for i, count in enumerate(counts) if count > 1), default=0)
    return end if end and counts[end : end + 1] == [0] and 1 not in counts[:end] else len(body)


def _filled(row: Cells) -> list[str]:
    return [text for text in row.texts if text]


def _figures(row: Cells) -> Iterator[tuple[int, int]]:
    for column, text in enumerate(row.texts):
        if re.fullmatch(r"[0-9][0-9,. ]{0,15}", text):
            yield column, int(re.sub(r"\D", "", text))
