"""Whatever is in a table file, it is read or refused, quickly and in little memory."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest

from decklog import BadInput
from decklog.importers import scenarios
from decklog.importers.rosters import read_ships
from decklog.systems import installed
from tests.importers.saving import rewritten, saved

ROWS = [["name", "tons"], ["Puck", 1065]]
SHEET = "xl/worksheets/sheet1.xml"
CAPPED = """
import resource, sys
from pathlib import Path
from decklog import BadInput
from decklog.importers.rosters import read_ships

resource.setrlimit(resource.RLIMIT_DATA, (500_000_000, 500_000_000))
for name in sys.argv[1:]:
    try:
        print(len(read_ships(Path(name))[0]), "read")
    except BadInput as refusal:
        print(refusal)
"""


def xlsx(name, rows):
    return rewritten(saved(name, ROWS), SHEET, b"</sheetData>", rows + b"</sheetData>")


def ods(name, down, across, content=b""):
    rows = (
        b'<table:table-row table:number-rows-repeated="%d"><table:table-cell %s '
        b'table:number-columns-repeated="%d">%s</table:table-cell></table:table-row></table:table>'
    ) % (down, b'office:value-type="string"' * bool(content), across, content)
    return rewritten(saved(name, ROWS), "content.xml", b"</table:table>", rows)


def text(name, content):
    Path(name).write_text(content)
    return name


@pytest.mark.skipif(sys.platform != "linux", reason="it caps memory as Linux does")
def test_files_past_the_limits_are_refused_under_a_cap_on_memory():
    far = b'<row r="1048576"><c r="XFD1048576"%s</row>'
    answers = {
        xlsx("sparse.xlsx", far % b"><v>1</v></c>"): "more than 10,000 rows",
        xlsx("styled.xlsx", far % b' s="0"/>'): "1 read",
        xlsx("square.xlsx", b'<row><c r="GR9000"><v>1</v></c></row>'): "more than 200,000 cells",
        xlsx("bomb.xlsx", b" " * 21_000_000): "far more than a table needs",
        xlsx("tags.xlsx", b"<a/>" * 2_000_000): "far more than a table needs",
        xlsx("deep.xlsx", b"<si>a" * 30_000 + b"</si>" * 30_000): "is damaged",
        ods("full.ods", 1_000_000, 16_000, b"<text:p>x</text:p>"): "more than 10,000 rows",
        ods("padded.ods", 1_048_574, 16_384): "1 read",
        ods("spaces.ods", 1, 1, b'<text:p><text:s text:c="2000000000"/></text:p>'): "far more",
        ods("echo.ods", 900, 200, b"<text:p>%s</text:p>" % (b"x" * 9_000)): "far more",
        text("long.csv", "name\n" + "a\n" * 2_000_000): "more than 10,000 rows",
        text("wide.csv", "name" + ",a" * 300): "more than 256 columns",
        text("line.csv", "name\n" + "," * 5_000_000): "over 100,000 characters",
        text("cell.csv", "name\n" + "a" * 10_001): "a cell has over 10,000 characters",
        text("long.md", "|name|\n|---|\n" + "|a|\n" * 60_000): "over 200,000 characters",
    }
    ran = subprocess.run(
        [sys.executable, "-c", CAPPED, *answers], capture_output=True, text=True, timeout=60
    )
    assert ran.returncode == 0, ran.stderr
    said = zip(answers.values(), ran.stdout.splitlines(), strict=True)
    assert [line for wanted, line in said if wanted not in line] == []


HEADINGS = "name,class,Type,GRT,speed,kts,side,at,guns,belt,Pdt.,notes,flag,die,1-1,"
VALUES = 'Puck|A (Br)|**|Total|DD|Escorts|10.042|1,065|9,5 kn|-1|1e999|²|٣|8 x 13.5"|usn|0505|---|'
LETTERS = "0019.,,;' -|\"\\\t\r\n\x0c\x85*_#(xé🇳"


def any_table(random):
    def cell():
        scrawl = "".join(random.choices(LETTERS, k=random.randrange(6)))
        return scrawl if random.random() < 0.2 else random.choice(VALUES.split("|"))

    headings = ["Vessel", *random.sample(HEADINGS.split(","), random.randrange(6))]
    rows = [[cell() for _ in headings] for _ in range(random.randrange(4))]
    separator = random.choice(",;\t|")
    rule = [["---"] * len(headings)] * (separator == "|")
    return "\n".join(map(separator.join, [headings, *rule, *rows]))


def test_any_text_is_read_or_refused():
    random, path, read = Random(84), Path("any.csv"), 0
    for _ in range(150):
        path.write_bytes(any_table(random).encode())
        scenario = random.choice(["hx84", "coronel", "java-sea", "western-approaches"])
        with suppress(BadInput):
            read += bool(read_ships(path))
        with suppress(BadInput):
            scenarios.load(scenario, installed(), roster=path)
        with suppress(BadInput):
            scenarios.table_settings(installed()["ca"], {"results": path})
    assert 15 < read < 135


@pytest.mark.parametrize(("name", "part"), [("r.xlsx", SHEET), ("r.ods", "content.xml")])
def test_any_damage_to_a_workbook_is_read_or_refused(name, part):
    random, path, refused = Random(84), saved(name, ROWS), 0
    whole = path.read_bytes()
    with ZipFile(path) as archive:
        xml = archive.read(part)
    for n in range(60):
        data = bytearray(xml if n % 2 else whole)
        data[random.randrange(len(data))] = random.choice(b'019AZ-"<\xff')
        path.write_bytes(whole if n % 2 else data)
        try:
            read_ships(rewritten(path, part, xml, bytes(data)) if n % 2 else path)
        except BadInput:
            refused += 1
    assert 0 < refused < 60
