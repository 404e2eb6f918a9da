"""The older xls workbooks, and formulas that have no saved value."""

import struct
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
import xlwt

from decklog import Advice, BadInput
from decklog.importers.rosters import read_ships
from tests.importers.saving import rewritten, saved

HEADINGS = ["name", "tons"]
SHEET = "xl/worksheets/sheet1.xml"
VAST = 2**32 - 1, 0, 2**16 - 1


def tons(path, **where):
    return [ship.tons for ship in read_ships(Path(path), where)[0]]


def xls(write):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Ships")
    for column, heading in enumerate([*HEADINGS, "class"]):
        sheet.write(0, column, heading)
    sheet.write(1, 0, "Puck")
    write(sheet)
    book.save("r.xls")
    return Path("r.xls")


def test_cells_merged_down_a_column_of_an_xls_sheet_count_for_each_row():
    roster = xls(lambda sheet: (sheet.write_merge(1, 2, 2, 2, "DD"), sheet.write(2, 0, "Göta")))
    ships = read_ships(roster)[0]
    assert [(ship.name, ship.type) for ship in ships] == [
        ("Puck", "destroyer"),
        ("Göta", "destroyer"),
    ]


def test_an_error_in_an_xls_cell_is_not_a_blank():
    with pytest.raises(BadInput, match=r'row 2, column "tons".*#REF!'):
        tons(xls(lambda sheet: sheet.row(1).set_cell_error(1, "#REF!")))


def test_a_small_xls_file_that_claims_a_vast_sheet_is_refused_or_harmless():
    with pytest.raises(BadInput, match="more than 10,000 rows"):
        tons(xls(lambda sheet: sheet.write(65_535, 255, 1)))
    roster = xls(lambda sheet: sheet.write(1, 1, 1065))
    true, vast = (struct.pack("<2H2L2H", 0x200, 14, 0, *size) for size in [(2, 0, 3), VAST])
    assert true in roster.read_bytes()
    roster.write_bytes(roster.read_bytes().replace(true, vast))
    assert tons(roster) == [1065]


def test_an_xls_file_with_a_password_is_said_to_have_one():
    roster = xls(lambda _: None)
    interface, password = (struct.pack("<3H", kind, 2, 1200) for kind in (0xE1, 0x2F))
    roster.write_bytes(roster.read_bytes().replace(interface, password, 1))
    with pytest.raises(BadInput, match="has a password"):
        tons(roster)


def test_any_damage_to_an_xls_file_is_read_or_refused():
    random, roster = Random(84), saved("r.xls", [HEADINGS, ["Puck", 1065]])
    whole, read = roster.read_bytes(), 0
    for _ in range(60):
        data = bytearray(whole)
        for _ in range(8):
            data[random.randrange(len(data))] = random.randrange(256)
        roster.write_bytes(data)
        with suppress(BadInput):
            read += len(tons(roster))
    assert 0 < read < 60
    roster.write_bytes(whole[:900])
    with pytest.raises(BadInput, match="is damaged"):
        tons(roster)


@pytest.mark.parametrize(
    ("row", "where", "cell"),
    [
        (["Puck", "=1000+65"], {}, "B2"),
        (['="Pu"&"ck"', 1065], {}, "A2"),
        (["Puck", 1065, "=80+4"], {"convoy": 84}, "C2"),
    ],
)
def test_a_formula_with_no_saved_value_is_refused_by_its_cell(row, where, cell):
    with pytest.raises(BadInput, match=f'"Sheet1", cell {cell}: .* formula with no saved value'):
        tons(saved("r.xlsx", [[*HEADINGS, "convoy"], row]), **where)


def test_a_table_of_results_with_such_a_formula_is_refused_too(run):
    ran = run("tables", saved("t.xlsx", [["d6", "Result"], ["1-3", '="Fog"'], ["4-6", "Rain"]]))
    assert (ran.status, "cell B2: this is a formula with no saved value" in ran.err) == (2, True)


def formula(worked):
    roster = saved("r.xlsx", [HEADINGS, ["Puck", "=1"]])
    return rewritten(
        roster, SHEET, b'<c r="B2"><f>1</f><v', b'<c r="B2"%s</c><c r="C2"><v' % worked
    )


def test_a_saved_value_is_read_even_if_it_is_blank():
    assert tons(formula(b"><f>1</f><v>1065</v>")) == [1065]
    assert tons(formula(b' t="str"><f>1</f><v></v>')) == [None]


def test_a_nought_is_a_value_only_if_the_workbook_has_been_calculated():
    roster = formula(b"><f>1</f><v>0</v>")
    with pytest.raises(BadInput, match="cell B2"):
        tons(roster)
    assert tons(rewritten(roster, "xl/workbook.xml", b'fullCalcOnLoad="1"', b"")) == [0]


def test_a_formula_that_is_not_needed_does_not_stop_the_roster():
    rows = [[*HEADINGS, "Cost"], ["Puck", 1065, "=B2*2"], ["Total", "=B2"], ["", "=B2"]]
    ships, table = read_ships(saved("r.xlsx", rows))
    assert [ship.tons for ship in ships] == [1065]
    assert 'Skipped C2 of "Sheet1": a formula with no saved value.' in table.skipped


def test_a_formula_with_no_saved_value_is_found_in_ods_and_suspected_in_xls():
    cell = b'<table:table-cell table:formula="of:=1"/>'
    roster = saved("r.ods", [HEADINGS, ["Puck", ""]])
    with pytest.raises(BadInput, match="cell B2"):
        tons(rewritten(roster, "content.xml", b"<table:table-cell/>", cell))
    with pytest.warns(Advice, match="formula with no saved value in B2"):
        tons(xls(lambda sheet: sheet.write(1, 1, xlwt.Formula("1000+65"))))
