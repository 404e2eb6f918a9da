"""Parts the grids that stand one above another in a sheet, and finds the title of each."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Protocol

from decklog.domain.frozen import Frozen
from decklog.importers.cells import SheetRow, Worksheet, few
from decklog.importers.homemade import headings
from decklog.importers.homemade.ranges import has_totals, spans_in

TOO_MANY_CELLS = (
    "there are more cells than headings. "
    "Give every column a heading, and put quotation marks round a cell with a comma in it."
)

_UNNAMED = re.compile(r"(sheet|tabelle|feuille|feuil|hoja|foglio|blad) ?[0-9]*", re.IGNORECASE)
_REMARK = re.compile(
    r"[# ]*(exported|generated|created|printed|updated|source|author|date|version|note)\b[^:]*:",
    re.IGNORECASE,
)


class _HasNumber(Protocol):
    @property
    def n(self) -> int: ...


class Block(Frozen):
    """Rows that belong together, with the `title` and any `preamble` that stand above them."""

    title: str
    rows: list[SheetRow]
    preamble: str = ""
    sheet: Worksheet = Worksheet("", [])

    def place(self, row: SheetRow | None = None) -> str:
        return self.sheet.place((row or self.rows[0]).n)

    def note(self, rows: Iterable[_HasNumber], words: str) -> list[str]:
        """A note on those rows, if there are any. Their numbers take the place of `{}`."""
        numbers = [row.n for row in rows]
        noun = self.sheet.row_word + ("s" if numbers[1:] else "")
        return [words.format(f"{noun} {few(numbers)}")] if numbers else []


PAGE = Block("", [])
"""For a note on lines of a page that belong to no grid."""


def filled(row: SheetRow) -> list[str]:
    return [text for text in row.texts if text]


def cell(row: SheetRow, column: int | None) -> str:
    return row.texts[column] if column is not None and column < len(row.texts) else ""


def blocks_in(sheet: Worksheet, notes: list[str]) -> Iterator[Block]:
    name = "" if _UNNAMED.fullmatch(sheet.name) else sheet.name
    rows = [row for row in sheet.rows if any(row.texts)]
    if not any(filled(row)[1:] for row in rows):
        if rows:
            yield _without_margin(Block(name, rows, sheet=sheet))
        return
    grids = _grids(sheet, rows)
    for i, (above, body) in enumerate(grids):
        block = Block(name, body, " ".join(filled(row)[0] for row in above), sheet)
        is_headed = headings.score(body[0].texts) or any(map(has_totals, body[0].texts))
        if i == 0 and grids[1:] and _is_banner(body):
            notes += block.note([*above, *body], "Skipped {}, above the headings.")
        elif above and not (is_headed or any(has_totals(filled(row)[0]) for row in body[:2])):
            yield _without_margin(block.but(rows=[*above, *body], preamble=""))
        else:
            titles = [row for row in above if not _REMARK.match(filled(row)[0])][:1]
            title = filled(titles[0])[0].lstrip("# ") if titles else name
            others = (row for row in above if row not in titles)
            notes += block.note(others, "Skipped {}, above the headings.")
            yield _without_margin(block.but(title=title))


def _is_banner(rows: list[SheetRow]) -> bool:
    """Whether the rows above the first sure headings are too few to be a grid of their own."""
    if len(rows) == 2:
        return not (headings.score(rows[0].texts) or has_totals(filled(rows[1])[0]))
    return len(rows) == 1


def _grids(sheet: Worksheet, rows: list[SheetRow]) -> list[tuple[list[SheetRow], list[SheetRow]]]:
    """Each grid's rows, after any lone cells above them, which hold its title."""
    after_gap = {row.n for above, row in pairwise(sheet.rows) if not any(above.texts)}
    grids: list[tuple[list[SheetRow], list[SheetRow]]] = []
    lone: list[SheetRow] = []
    for row, below in pairwise([*rows, SheetRow(0, ["-"])]):
        first, *others = filled(row)
        if not others and not spans_in(first):
            lone.append(row)
            continue
        body = grids[-1][1] if grids else []
        gap = next((i for i, each in enumerate(lone) if each.n in after_gap), None)
        if not body:
            grids.append((lone, [row]))
        elif row.texts == body[0].texts and gap is None and _is_page_break(body, below):
            body += lone
        elif _are_headings(row, below) or (lone and _restarts(body, row)):
            start = max(len(lone) - 1, 0) if gap is None else gap
            body += lone[:start]
            grids.append((lone[start:], [row]))
        else:
            body += [*lone, row]
        lone = []
    grids[-1][1].extend(lone)
    return grids


def _is_page_break(body: list[SheetRow], below: SheetRow) -> bool:
    """Whether a repeat of the first row only gives the headings again, and the grid goes on."""
    return bool(headings.score(body[0].texts)) and not _restarts(body, below)


def _are_headings(row: SheetRow, below: SheetRow) -> bool:
    """Whether a row is surely one of headings, though it comes below other rows."""
    first, *others = texts = filled(row)
    if headings.is_roll(first):
        across = others[1:] and all(map(has_totals, others))
        return bool(across) or has_totals(filled(below)[0])
    known = [text for text in texts if headings.is_known(text)]
    has_dice = any(map(headings.is_roll, others)) and any(map(has_totals, below.texts))
    return len(known) + has_dice > 1 and not any(map(has_totals, texts))


def _restarts(body: list[SheetRow], row: SheetRow) -> bool:
    """Whether a row's totals go back to where a table might begin."""
    first, last, again = (
        [low or 0 for each in rows for low, _ in spans_in(filled(each)[0])]
        for rows in (body[:3], body[-3:], [row])
    )
    return bool(first and last and again) and again[0] <= min(max(first[0], 3), last[-1])


def _without_margin(block: Block) -> Block:
    margin = min(next(i for i, text in enumerate(row.texts) if text) for row in block.rows)
    return block.but(rows=[SheetRow(row.n, row.texts[margin:]) for row in block.rows])
