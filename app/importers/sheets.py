"""Opens a table file of any kind, by what is in it, and finds the sheets that are wanted."""

import re
from pathlib import Path
from typing import NamedTuple

from decklog.domain.errors import BadInput, NotFound
from decklog.domain.words import match_name, suggestion
from decklog.importers.delimited import MOST_TITLE_ROWS, Merit, read_delimited
from decklog.importers.files import beside, read_text, unreadable
from decklog.importers.grids import Grid, quoted

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".ods", ".md", ".markdown")

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)(?=.*-)[ \t>]*+[|:-][ \t|:-]{2,}+$", re.MULTILINE)


class Headed(NamedTuple):
    """A grid, and which of its rows has the headings."""

    grid: Grid
    top: int
    merit: int


def table_beside(scenario: Path, name: object, field: tuple[str, ...]) -> Path:
    """Like `beside`, for a name that may end in `#Sheet`."""
    if isinstance(name, str) and (sheet := _sheet_in(name)):
        return Path(f"{beside(scenario, name.removesuffix(f'#{sheet}'), field)}#{sheet}")
    return beside(scenario, name, field)


def read_sheets(path: Path, subject: str, merit: Merit) -> tuple[list[Headed], list[str]]:
    """The sheets that have the headings, and the names of the others.

    One that is named after a `#`, or else is called by the `subject`, is taken alone.
    """
    asked = _sheet_in(str(path))
    grids, hidden = _grids(Path(str(path).removesuffix(f"#{asked}")) if asked else path, merit)
    if asked:
        names = [grid.name for grid in grids if grid.name]
        if (name := match_name(asked, names)) is None:
            raise NotFound(f'{path}: there is no sheet called "{asked}".{suggestion(asked, names)}')
        grids, hidden = [grid for grid in grids if grid.name == name], []
    grids = [grid for grid in grids if any(any(row.texts) for row in grid.rows)]
    if not grids:
        raise BadInput(f"{path} is empty.")
    found = [headed for grid in grids if (headed := _headed(grid, merit)).merit]
    found = (
        [headed for headed in found if match_name(headed.grid.name, [subject])]
        or [headed for headed in found if headed.merit > 1]
        or found
    )
    taken = [headed.grid for headed in found]
    return found, [grid.name for grid in grids if grid not in taken] + hidden


def one_of(path: Path, sheets: list[Headed], why: str) -> BadInput:
    names = [headed.grid.name for headed in sheets]
    return BadInput(
        f'{path}: {quoted(names)} {why}. Say which to read, as in "{path.name}#{names[0]}".'
    )


def _sheet_in(name: str) -> str:
    file, _, sheet = name.rpartition("#")
    return sheet if file.lower().endswith(SUFFIXES) else ""


def _grids(path: Path, merit: Merit) -> tuple[list[Grid], list[str]]:
    try:
        with path.open("rb") as file:
            start = file.read(len(_ZIP)) if path.is_file() else b""
    except OSError as fault:
        raise unreadable(path, fault) from None
    if start == _OLD_OFFICE:
        raise BadInput(f"{path} is an old xls file, or has a password. Save it as plain xlsx.")
    if start == _ZIP:
        from decklog.importers.workbooks import read_workbook

        return read_workbook(path)
    text = read_text(path)
    if _MARKDOWN_RULE.search(text):
        from decklog.importers.markdown import read_markdown

        if tables := read_markdown(text, path):
            return tables, []
    return [read_delimited(text, path, merit)] if text else [], []


def _headed(grid: Grid, merit: Merit) -> Headed:
    rows = enumerate(grid.rows[: MOST_TITLE_ROWS + 1])
    return max((Headed(grid, i, merit(row.texts)) for i, row in rows), key=lambda h: h.merit)
