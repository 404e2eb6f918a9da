"""Reads the sheets of an xlsx or ods workbook, with calamine.

calamine allocates every cell between a sheet's corners, and ends the process if memory runs out. A
file of 2 kB can ask for 500 GB, so each workbook is measured first.
"""

import datetime
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from decklog.domain.errors import BadInput
from decklog.importers.cells import Worksheet, check_size, tidied
from decklog.importers.files import LARGEST

_LONGEST_LABEL = 100
"""Anything longer in cells that are merged down a column is a note, and is not repeated."""

_MOST_SHEETS = 100
_MOST_PARTS = 2_000
_DEEPEST = 40
_MOST_TAGS = 1_000_000
_REFERENCE = re.compile(r"([A-Z]{1,7})(\d+)")


def read_workbook(path: Path) -> tuple[list[Worksheet], list[str]]:
    """Returns the visible sheets, and the names of the hidden ones."""
    try:
        with CalamineWorkbook.from_filelike(_measured_copy(path)) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            hidden = [s.name for s in sheets if s.visible != SheetVisibleEnum.Visible]
            visible = [_worksheet(book, s.name, path) for s in sheets if s.name not in hidden]
    except PasswordError:
        raise BadInput(f"{path} has a password. Save a copy without one.") from None
    except (BadInput, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in calamine's Rust is not an `Exception`.
        why = f"{path} is damaged, or is not a workbook. Save it again as xlsx, ods or CSV."
        raise BadInput(why) from None
    return visible, hidden


def _worksheet(book: CalamineWorkbook, name: str, path: Path) -> Worksheet:
    """Reads one sheet. Cells merged down a column, such as a side or class, count for each row."""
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
    return Worksheet(name, tidied(rows, path), "row")


def _text(value: object) -> str:
    """Writes a value as the spreadsheet shows it, without a float's rounding noise."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)


class _CellBlock(NamedTuple):
    """A block of identical cells: its last row and column, and the characters in them all."""

    row: int
    column: int
    characters: int


def _measured_copy(path: Path) -> io.BytesIO:
    """Checks a workbook's size, and returns a copy with only the parts that were checked."""
    parts = _unpacked(path)
    _measure([fromstring(xml) for name, xml in parts.items() if xml and "." in name], path)
    copy = io.BytesIO()
    with ZipFile(copy, "w") as archive:
        for name, content in parts.items():
            # calamine would give an error, such as #REF!, as an empty cell.
            archive.writestr(name, content.replace(b' t="e"', b' t="str"'))
    copy.seek(0)
    return copy


def _too_big(path: Path) -> BadInput:
    return BadInput(
        f"{path} holds far more than a table needs, once unpacked. "
        "Copy the table alone into a new file."
    )


def _unpacked(path: Path) -> dict[str, bytes]:
    if path.stat().st_size > LARGEST:
        raise _too_big(path)
    parts = {}
    with ZipFile(path) as archive:
        wanted = [p for p in archive.infolist() if p.filename.endswith((".xml", ".rels"))]
        wanted += [p for p in archive.infolist() if p.filename == "mimetype"]
        if len(wanted) > _MOST_PARTS or sum(part.file_size for part in wanted) > LARGEST:
            raise _too_big(path)
        for part in wanted:
            if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile("No spreadsheet compresses in this way.")
            with archive.open(part) as file:
                parts[part.filename] = file.read(part.file_size)
    if any(b"<!ENTITY" in xml or b"\0" in xml for xml in parts.values()):
        raise ValueError("No spreadsheet writes entities, or anything but UTF-8.")
    if sum(xml.count(b"<") + xml.count(b"=") // 2 for xml in parts.values()) > _MOST_TAGS:
        raise _too_big(path)
    return parts


def _measure(parts: list[Element], path: Path) -> None:
    found = _by_tag(parts)
    shared = [_length(text) for text in found["si"]]
    sheets = [
        *(_xlsx_blocks(sheet, shared) for sheet in found["sheetData"]),
        *(_ods_blocks(sheet) for sheet in found["table"]),
    ]
    if max(len(sheets), len(found["sheet"])) > _MOST_SHEETS:
        raise BadInput(f"{path} has over {_MOST_SHEETS} sheets. Copy the table into a new file.")
    cells = characters = 0
    for sheet in sheets:
        rows = columns = 0
        for block in sheet:
            rows, columns = max(rows, block.row), max(columns, block.column)
            characters += block.characters
        cells += rows * columns
        check_size(path, rows, columns, cells)
    promised = sum(int(part.get("uniqueCount", 0)) for part in found["sst"])
    if characters > LARGEST or promised > _MOST_TAGS:
        raise _too_big(path)


def _by_tag(level: list[Element]) -> dict[str, list[Element]]:
    found = defaultdict(list)
    for _ in range(_DEEPEST):
        for element in level:
            found[_tag(element)].append(element)
        level = [child for element in level for child in element]
    if level:
        raise ValueError("No spreadsheet nests its elements so deeply.")
    return found


def _xlsx_blocks(sheet: Element, shared: list[int]) -> Iterator[_CellBlock]:
    """Yields an xlsx sheet's filled cells. One that gives no reference follows the one before."""
    n = 0
    for row in sheet:
        n, column = int(row.get("r", n + 1)), 0
        for cell in row.iterfind(".//{*}c") if _tag(row) == "row" else [row]:
            at, column = n, column + 1
            if reference := cell.get("r"):
                at, column = _position(reference)
            if len(cell):
                index = cell.findtext("{*}v") if cell.get("t") == "s" else None
                yield _CellBlock(at, column, shared[int(index)] if index else _length(cell))


def _position(reference: str) -> tuple[int, int]:
    parts = _REFERENCE.fullmatch(reference.upper())
    if parts is None:
        raise ValueError(reference)
    letters = reversed(parts[1])
    return int(parts[2]), sum((ord(c) - ord("@")) * 26**i for i, c in enumerate(letters))


def _ods_blocks(sheet: Element) -> Iterator[_CellBlock]:
    """Yields an ods sheet's filled cells. Empty ones run to the sheet's edge, but cost nothing."""
    n = 0
    for row in sheet.iterfind(".//{*}table-row"):
        high = _repeats(row, "number-rows-repeated")
        n, column = n + high, 0
        for cell in row:
            wide = _repeats(cell, "number-columns-repeated")
            column += wide
            values = [v for key, v in cell.items() if "value" in key or key.endswith("formula")]
            if values or len(cell):
                spaces = sum(_repeats(space, "c") for space in cell.iterfind(".//{*}s"))
                length = _length(cell) + spaces + sum(map(len, values))
                yield _CellBlock(n, column, high * wide * length)


def _repeats(element: Element, attribute: str) -> int:
    return max([1, *(int(v) for key, v in element.items() if key.endswith(f"}}{attribute}"))])


def _length(element: Element) -> int:
    return sum(map(len, element.itertext()))


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
