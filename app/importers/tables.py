"""A table with a row of headings, from any kind of file."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from warnings import warn

from decklog.domain.errors import Advice, BadInput
from decklog.domain.words import loosely
from decklog.importers.asides import Aside, sorted_out
from decklog.importers.grids import few, quoted
from decklog.importers.sheets import Headed, one_of, read_sheets

Synonyms = Mapping[str, Sequence[str]]
"""Each key that is wanted, with its other headings, best first. The first key must be there."""

REMARKS = "remarks"
REMARK_HEADINGS = ("notes", "note", "comments", "comment", "remark")

_UNIT = re.compile(
    r"[(\[](knots|kn|kts?|t|(long |gross )?tons|gross|grt|miles|mi|deg(rees)?|°|in(ch|ches)?)[)\]]"
)


@dataclass
class Row:
    """`fields` has the cells by key, and `others` by heading where there is no key."""

    place: str
    headings: Mapping[str, str]
    fields: dict[str, str]
    others: dict[str, str]


@dataclass
class Table:
    """Its rows, and a sentence for each thing that was assumed or skipped in reading them."""

    path: Path
    rows: list[Row] = field(default_factory=list)
    separator: str = ""
    assumed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def fault(self, row: Row, key: str, why: str) -> BadInput:
        column = f', column "{row.headings.get(key, key)}"' if key else ""
        return BadInput(f"{self.path}, {row.place}{column}: {why}")

    def other_headings(self) -> list[str]:
        return list(dict.fromkeys(heading for row in self.rows for heading in row.others))

    def leave_other_columns(self) -> None:
        if headings := self.other_headings():
            self.skipped.append(f"These columns are not used: {quoted(headings)}.")

    def advise(self) -> None:
        if notes := [*self.assumed, *self.skipped]:
            warn(Advice("\n".join(f"{self.path}: {note}" for note in notes)), stacklevel=2)


def read_table(path: Path, subject: str, synonyms: Synonyms) -> Table:
    """Sheets that all have the first key are read as one, unless they overlap."""
    first = next(iter(synonyms))

    def merit(cells: list[str]) -> int:
        keys = _columns(cells, synonyms)
        return len(keys) if first in keys else 0

    table, sheets = _opened(path, subject, first, merit)
    seen: set[str] = set()
    for sheet in sheets:
        columns = _columns(_headings(sheet), synonyms)
        rows = list(_rows(table, sheet, columns, columns[first]))
        names = {loosely(row.fields[first]) for row in rows if first in row.fields}
        if names & seen:
            raise one_of(path, sheets, f'list the same {first}, "{min(names & seen)}"')
        seen |= names
        table.rows += rows
    if sheets[1:]:
        table.assumed.append(f"{quoted(sheet.grid.name for sheet in sheets)} are read as one.")
    return _not_empty(table)


def read_grid(path: Path, subject: str, key: str) -> Table:
    """Its headings, of which one is `key`, are its keys. Every row has them all."""

    def merit(cells: list[str]) -> int:
        return min(2, sum(map(bool, cells))) if key in map(gist, cells) else 0

    table, (sheet, *rivals) = _opened(path, subject, key, merit)
    if rivals:
        raise one_of(path, [sheet, *rivals], f"could each be the {subject} table")
    headings = _headings(sheet)
    asides = ("", REMARKS, *REMARK_HEADINGS)
    columns = {text: i for i, text in enumerate(headings) if gist(text) not in asides}
    for row in _rows(table, sheet, columns, [*map(gist, headings)].index(key)):
        row.fields = dict.fromkeys(columns, "") | row.fields
        table.rows.append(row)
    table.leave_other_columns()
    return _not_empty(table)


@lru_cache(maxsize=1_024)
def gist(heading: str) -> str:
    """`ship type` for `shipType`, and `tons` for `Tons (GRT)`. Other units are not dropped."""
    words = loosely(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading))
    if re.fullmatch(r"((max|top)\.? )?speed,? (in )?[(\[]?(knots|kn|kts?)\.?[)\]]?", words):
        return "knots"
    return " ".join(_UNIT.sub("", words).replace(".", " ").strip("*#: ").split())


def _opened(
    path: Path, subject: str, key: str, merit: Callable[[list[str]], int]
) -> tuple[Table, list[Headed]]:
    sheets, others = read_sheets(path, subject, merit)
    if not sheets:
        raise BadInput(f'{path} has no "{key}" column. It needs a row of headings.')
    table = Table(path, separator=sheets[0].grid.separator)
    if others:
        table.skipped.append(f"These sheets are not read: {quoted(others)}.")
    return table, sheets


def _not_empty(table: Table) -> Table:
    if not table.rows:
        raise BadInput(f"{table.path} has a heading row, but nothing under it.")
    return table


def _headings(sheet: Headed) -> list[str]:
    return sheet.grid.rows[sheet.top].texts


def _columns(headings: list[str], synonyms: Synonyms) -> dict[str, int]:
    """Where each key is. A heading that is a key itself is no other key's synonym."""
    places = {gist(heading): i for i, heading in reversed([*enumerate(headings)])}
    columns = {key: places.pop(loosely(key)) for key in synonyms if loosely(key) in places}
    for key, others in synonyms.items():
        if key not in columns and (found := [other for other in others if other in places]):
            columns[key] = places.pop(found[0])
    return dict(sorted(columns.items(), key=lambda column: column[1]))


def _rows(table: Table, sheet: Headed, columns: Mapping[str, int], first: int) -> Iterator[Row]:
    grid, headings = sheet.grid, _headings(sheet)
    keys = {i: key for key, i in columns.items()}
    named = {key: headings[i] for key, i in columns.items()}
    gists = [*map(gist, headings)]
    if twice := [key for key, i in columns.items() if gists.count(gists[i]) > 1]:
        raise BadInput(
            f"{table.path}, {grid.place(grid.rows[sheet.top].n)}: there is more than one column "
            f"for {few(twice)}. Remove or rename one."
        )
    left_out: dict[Aside, list[int]] = defaultdict(list)
    unheaded: set[int] = set()
    for cells, aside in sorted_out(grid.rows, sheet.top, first):
        if aside:
            left_out[aside].append(cells.n)
            continue
        row = Row(grid.place(cells.n), named, {}, {})
        if grid.row_word == "line" and any(cells.texts[len(headings) :]):
            raise table.fault(
                row,
                "",
                f"there are {len(cells.texts)} cells, but only {len(headings)} headings. Give "
                "every column a heading, and put quotation marks round a cell with a comma in it.",
            )
        for i, (heading, text) in enumerate(zip_longest(headings, cells.texts, fillvalue="")):
            if text and i in keys:
                row.fields[keys[i]] = text
            elif text and heading:
                row.others[heading] = ", ".join(filter(None, (row.others.get(heading), text)))
            elif text:
                unheaded.add(i + 1)
        yield row
    of = f' of "{grid.name}"' if grid.name else ""
    table.skipped += (
        f"Skipped {grid.row_word}{'s' * (len(numbers) > 1)} {few(numbers)}{of}: {aside}."
        for aside, numbers in left_out.items()
    )
    table.skipped += (f"Skipped column {n}{of}: it has no heading." for n in sorted(unheaded))
