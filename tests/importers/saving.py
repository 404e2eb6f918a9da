"""Saves rows of cells in each kind of file that Decklog reads."""

import csv
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

KINDS = ("csv", "tsv", "md", "xlsx", "xls", "ods")


def saved(name, rows=None, **sheets):
    path, sheets = Path(name), sheets or {"Sheet1": rows}
    savers = {".xlsx": _xlsx, ".xls": _xls, ".ods": _ods, ".md": _markdown}
    savers.get(path.suffix, _delimited)(path, sheets)
    return path


def rewritten(path, part, old, new):
    """The workbook, with a change to the XML inside it."""
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts[part]
    parts[part] = parts[part].replace(old, new, 1)
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def _delimited(path, sheets):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, "excel-tab" if path.suffix == ".tsv" else "excel").writerows(
            *sheets.values()
        )


def _markdown(path, sheets):
    lines = []
    for name, rows in sheets.items():
        headings, *body = (f"| {' | '.join(map(str, row))} |" for row in rows)
        lines += [f"## {name}", "", headings, "|:--" * len(rows[0]) + "|", *body, ""]
    path.write_text("\n".join(lines), "utf-8")


def _xlsx(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    book.save(path)


def _xls(path, sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for n, row in enumerate(rows):
            for column, cell in enumerate(row):
                sheet.write(n, column, cell)
    book.save(path)


def _ods(path, sheets):
    book = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = Table(name=name)
        for row in rows:
            sheet.addElement(cells := TableRow())
            for value in row or [""]:
                cells.addElement(_ods_cell(value))
        book.spreadsheet.addElement(sheet)
    book.save(str(path))


def _ods_cell(value):
    if value == "":
        return TableCell()
    is_text = isinstance(value, str)
    cell = TableCell(valuetype="string") if is_text else TableCell(valuetype="float", value=value)
    cell.addElement(P(text=str(value)))
    return cell
