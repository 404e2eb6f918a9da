"""Measures an xlsx or ods workbook, and makes the copy of it that calamine is given.

calamine allocates every cell between a sheet's corners, and ends the process if memory runs out. A
file of 2 kB can ask for 500 GB, so each workbook is measured first, a piece at a time.
"""

import io
import re
from array import array
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from decklog.domain.errors import BadInput
from decklog.importers.cells import UNSAVED, Limits, TooLong

MOST_SHEETS = 100

_MOST_PARTS = 2_000
_DEEPEST = 40
_TAGS_A_CELL = 8
_PIECE = 1_000_000
_PLAIN_CELL = re.compile(
    rb'<c r="([A-Z]++)([0-9]++)"(?: s="[0-9]++")?(?: t="s"><v>([0-9]++)</v>|'
    rb'(?: t="[a-r]\w*+")?>(?:<v>[^<]*+</v>|<is><t>[^<]*+</t></is>))</c>'
)
_HARDER = re.compile(rb'c(?<=[<:]c)(?! r="\w++"(?: s="[0-9]++")? ?/>)[\s/>]|sheetData|table[\s/>]')
_XLSX_FORMULA = re.compile(rb"<c\b([^<>]*)><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v>(0?)</v>)?</c>")
_ODS_FORMULA = re.compile(rb"<table:table-cell\b([^<>]*)/>")
_RECALCULATE = re.compile(rb'fullCalcOnLoad="(1|true)"')
_TYPE = re.compile(rb' t="\w*"')


def too_big(path: Path) -> BadInput:
    return TooLong(
        f"{path} holds far more than a table needs, once unpacked. "
        "Copy the table alone into a new file."
    )


def too_many_sheets(path: Path) -> BadInput:
    return BadInput(f"{path} has over {MOST_SHEETS} sheets. Copy the table into a new file.")


def measured_copy(path: Path, limits: Limits) -> io.BytesIO:
    """Checks a workbook's size, and returns a copy with only the parts that were checked."""
    copy, measure = io.BytesIO(), _Measure(path, limits)
    with ZipFile(path) as archive, ZipFile(copy, "w", ZIP_DEFLATED, compresslevel=1) as checked:
        wanted = {p.filename: p for p in archive.infolist() if _is_read(p.filename)}
        if len(wanted) > _MOST_PARTS or sum(p.file_size for p in wanted.values()) > limits.unpacked:
            raise too_big(path)
        never_calculated = False
        for name in sorted(wanted, key=lambda name: name != "xl/workbook.xml"):
            if wanted[name].compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile("No spreadsheet compresses in this way.")
            parser = measure.parser()
            with archive.open(name) as part, checked.open(name, "w") as kept:
                for piece in _pieces(part):
                    never_calculated |= name == "xl/workbook.xml" and bool(
                        _RECALCULATE.search(piece)
                    )
                    piece = _without_false_blanks(piece, never_calculated)
                    measure.count_tags(piece)
                    if name != "mimetype":
                        parser.Parse(measure.take_plain_cells(piece))
                    kept.write(piece)
            if name != "mimetype" and wanted[name].file_size:
                parser.Parse(b"", True)
    measure.finish()
    copy.seek(0)
    return copy


def _is_read(name: str) -> bool:
    return name.endswith((".xml", ".rels")) or name == "mimetype"


def _pieces(part: IO[bytes]) -> Iterator[bytes]:
    """Yields a part of a workbook in pieces. Where it can, a piece ends with a row."""
    rest = b""
    while piece := part.read(_PIECE):
        whole, end, rest = (rest + piece).rpartition(b"row>")
        if not end:
            whole, rest = rest, b""
        yield whole + end
    yield rest


def _without_false_blanks(xml: bytes, never_calculated: bool) -> bytes:
    """Makes text of errors such as #REF!, and of formulas with no value, which would look empty.

    In a workbook that was `never_calculated`, its writer may have put 0 for want of a value.
    """

    def xlsx(cell: re.Match[bytes]) -> bytes:
        is_saved = not never_calculated if cell[2] else b' t="str"' in cell[1]
        if is_saved:
            return cell[0]
        return b'<c%s t="str"><v>%s</v></c>' % (_TYPE.sub(b"", cell[1]), UNSAVED.encode())

    def ods(cell: re.Match[bytes]) -> bytes:
        if b":formula=" not in cell[1] or b"value=" in cell[1]:
            return cell[0]
        others = re.sub(rb' office:value-type="\w*"', b"", cell[1])
        text = b'office:value-type="string" office:string-value="%s"' % UNSAVED.encode()
        return b"<table:table-cell%s %s/>" % (others, text)

    if b"<f" in xml:
        xml = _XLSX_FORMULA.sub(xlsx, xml)
    if b":formula=" in xml:
        xml = _ODS_FORMULA.sub(ods, xml)
    return xml.replace(b' t="e"', b' t="str"')


class _Measure:
    """Follows a workbook's XML, and refuses it as soon as it is past a limit."""

    def __init__(self, path: Path, limits: Limits) -> None:
        self._path, self._limits = path, limits
        self._tags = self._depth = self._sheets = self._listed_sheets = 0
        self._earlier_cells = self._characters = 0
        self._rows = self._columns = 0
        """How far this sheet's filled cells spread from A1."""
        self._row = self._column = self._high = 0
        self._cell_row = self._cell_depth = 0
        self._copies = 1
        """How many cells the open one stands for, since ods writes a block of the same as one."""
        self._shared = array("Q")
        """The length of each text that xlsx keeps apart, for cells to name by its index."""
        self._index: str | None = None
        """What has been read of such an index."""
        self._is_shared = False
        self._uses = array("Q")
        self._shared_depth = self._sheet_depth = 0

    def parser(self) -> expat.XMLParserType:
        parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse_declaration
        self._depth = self._cell_depth = self._shared_depth = self._sheet_depth = 0
        return parser

    def count_tags(self, xml: bytes) -> None:
        if b"\0" in xml:
            raise ValueError("No spreadsheet writes anything but UTF-8.")
        self._tags += xml.count(b"<") + xml.count(b"=") // 2
        if self._tags > _TAGS_A_CELL * self._limits.cells:
            raise too_big(self._path)

    def take_plain_cells(self, xml: bytes) -> bytes:
        """Measures a piece's cells all at once if none is unusual, and returns what is left of it.

        That is several times as quick as following each.
        """
        parts = _PLAIN_CELL.split(xml)
        rest = b"".join(parts[::4])
        if len(parts) == 1 or not self._sheet_depth or _HARDER.search(rest):
            return xml
        self._cell_row = max(map(int, parts[2::4]))
        self._column = max(_column(letters.decode()) for letters in set(parts[1::4]))
        self._spread()
        self._uses.extend(map(int, filter(None, parts[3::4])))
        return rest

    def finish(self) -> None:
        if self._characters + sum(self._shared[i] for i in self._uses) > self._limits.unpacked:
            raise too_big(self._path)

    def _start(self, name: str, given: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise ValueError("No spreadsheet nests its elements so deeply.")
        if self._cell_depth and (self._cell_row > self._rows or self._column > self._columns):
            self._spread()
        match _local(name):
            case "c":
                self._cell_row, self._column = self._row, self._column + 1
                if reference := given.get("r"):
                    letters = reference.rstrip("0123456789")
                    self._cell_row, self._column = int(reference[len(letters) :]), _column(letters)
                self._cell_depth, self._is_shared = self._depth, given.get("t") == "s"
            case "v":
                self._index = "" if self._is_shared else None
            case "row":
                self._row, self._column = int(given.get("r", self._row + 1)), 0
            case "si":
                self._shared.append(0)
                self._shared_depth = self._depth
            case "t" | "is" | "p":
                pass
            case other:
                self._start_other(other, given)

    def _start_other(self, tag: str, given: dict[str, str]) -> None:
        match tag:
            case "table-cell" | "covered-table-cell":
                wide = _repeats(given, "number-columns-repeated")
                self._cell_row, self._column = self._row, self._column + wide
                self._cell_depth, self._copies = self._depth, wide * self._high
                if values := [v for key, v in given.items() if "value" in key or "formula" in key]:
                    self._characters += self._copies * sum(map(len, values))
                    self._spread()
            case "table-row":
                self._high = _repeats(given, "number-rows-repeated")
                self._row, self._column = self._row + self._high, 0
            case "s":
                self._characters += self._copies * _repeats(given, "c")
            case "sheetData" | "table" if not self._sheet_depth:
                self._sheet_depth = self._depth
                self._earlier_cells += self._rows * self._columns
                self._rows = self._columns = self._row = self._column = 0
                self._sheets += tag == "sheetData" or "ref" not in given
            case "sheet":
                self._listed_sheets += 1
            case "sst" if int(given.get("uniqueCount", 0)) > _TAGS_A_CELL * self._limits.cells:
                raise too_big(self._path)
        if max(self._sheets, self._listed_sheets) > MOST_SHEETS:
            raise too_many_sheets(self._path)

    def _end(self, name: str) -> None:
        if self._index:
            self._uses.append(int(self._index))
        self._index = None
        if self._depth == self._cell_depth:
            self._cell_depth, self._copies, self._is_shared = 0, 1, False
        elif self._depth == self._shared_depth:
            self._shared_depth = 0
        elif self._depth == self._sheet_depth:
            self._sheet_depth = 0
        self._depth -= 1

    def _text(self, text: str) -> None:
        if self._index is not None:
            self._index += text
        elif self._shared_depth:
            self._shared[-1] += len(text)
        else:
            self._characters += self._copies * len(text)

    def _spread(self) -> None:
        self._rows, self._columns = (
            max(self._rows, self._cell_row),
            max(self._columns, self._column),
        )
        cells = self._earlier_cells + self._rows * self._columns
        self._limits.check(self._path, self._rows, self._columns, cells)


def _refuse_declaration(*_: object) -> None:
    raise ValueError("No spreadsheet declares entities or attributes.")


@lru_cache(maxsize=256)
def _local(name: str) -> str:
    return name.rpartition(":")[2]


@lru_cache(maxsize=256)
def _column(letters: str) -> int:
    """Returns 1 for `A`, and 27 for `AA`."""
    if not re.fullmatch("[A-Za-z]{1,7}", letters):
        raise ValueError(letters)
    return sum((ord(c) - ord("@")) * 26**i for i, c in enumerate(reversed(letters.upper())))


def _repeats(given: dict[str, str], attribute: str) -> int:
    return max([1, *(int(v) for key, v in given.items() if _local(key) == attribute)])
