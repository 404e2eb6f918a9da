"""Charts and references as PDF pages. `printouts.typ` lays them out."""

from collections.abc import Iterator, Sequence
from importlib import resources

from decklog.domain.frozen import Frozen
from decklog.domain.printouts import CardGroup, Clause, Origin, PrintedTable, RuleText, Section
from decklog.render.typeset import as_pdf

ORIGINS: dict[Origin, str] = {
    "parent": "from the game that these rules amend.",
    "ruling": "Decklog’s reading, where the text is silent or unclear.",
    "house": "Decklog’s or the players’, and not the authors’.",
    "changed": "the players’ own, in place of the usual.",
}
MOST_COLUMNS = 10


class Booklet(Frozen):
    """What is printed for one game. `as_at` says when, and for whose eyes."""

    title: str
    as_at: str
    situation: str
    credit: str
    groups: Sequence[CardGroup]
    sections: Sequence[Section]


def pages(booklets: Sequence[Booklet], paper: str) -> bytes:
    template = resources.files("decklog.render").joinpath("printouts.typ").read_text("utf-8")
    games = [{"booklet": _narrowed(each), "origins": _origins_in(each)} for each in booklets]
    return as_pdf(template, {"paper": paper, "games": games}, files={})


def _origins_in(booklet: Booklet) -> dict[Origin, str]:
    passages = (passage for section in booklet.sections for passage in section.passages)
    used = {passage.origin for passage in passages if isinstance(passage, Clause)}
    return {origin: meaning for origin, meaning in ORIGINS.items() if origin in used}


def _narrowed(booklet: Booklet) -> Booklet:
    sections = [
        section.but(passages=tuple(part for whole in section.passages for part in _parts(whole)))
        for section in booklet.sections
    ]
    return booklet.but(sections=sections)


def _parts(passage: RuleText) -> Iterator[RuleText]:
    """Splits a table that is too wide into several, each of which repeats its first column."""
    if not isinstance(passage, PrintedTable) or len(passage.columns) <= MOST_COLUMNS:
        yield passage
        return
    for start in range(1, len(passage.columns), MOST_COLUMNS - 1):
        end = start + MOST_COLUMNS - 1
        columns, *rows = ((row[0], *row[start:end]) for row in (passage.columns, *passage.rows))
        yield PrintedTable(columns, rows)
