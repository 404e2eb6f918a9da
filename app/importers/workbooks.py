"""The sheets of an xlsx or ods workbook."""

import datetime
from pathlib import Path

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from decklog.domain.errors import BadInput
from decklog.importers.grids import Grid, check_size, tidied
from decklog.importers.unpacking import damaged, measured

_LONGEST_LABEL = 100
"""Anything longer in cells that are merged down a column is a note, and is not repeated."""


def read_workbook(path: Path) -> tuple[list[Grid], list[str]]:
    """Its visible sheets, and the names of the hidden ones."""
    archive = measured(path)
    try:
        with CalamineWorkbook.from_filelike(archive) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            hidden = [s.name for s in sheets if s.visible != SheetVisibleEnum.Visible]
            grids = [_grid(book, s.name, path) for s in sheets if s.name not in hidden]
    except PasswordError:
        raise BadInput(f"{path} has a password. Save a copy without one.") from None
    except (BadInput, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in calamine's Rust is not an `Exception`.
        raise damaged(path) from None
    return grids, hidden


def _grid(book: CalamineWorkbook, name: str, path: Path) -> Grid:
    """Cells that are merged down a column, such as a side or a class, count for each row."""
    sheet = book.get_sheet_by_name(name)
    values = sheet.to_python(skip_empty_area=False)
    merged = [
        (top, min(bottom + 1, len(values)), left)
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()
        if top < len(values) and left < len(values[top])
    ]
    check_size(path, 0, 0, sum(max(0, end - top) for top, end, _ in merged))
    for top, end, left in merged:
        if len(str(values[top][left])) <= _LONGEST_LABEL:
            for row in values[top:end]:
                row[left] = values[top][left]
    rows = ((n, [_text(value) for value in row]) for n, row in enumerate(values, start=1))
    return Grid(name, tidied(rows, path), "row")


def _text(value: object) -> str:
    """A number as the spreadsheet shows it, without the noise in its last binary places."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)
