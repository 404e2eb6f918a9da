"""Cuts a workbook, a CSV file or a page of text into the grids and lists that are in it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise
from pathlib import Path
from typing import Literal

from decklog.domain.errors import BadInput
from decklog.domain.frozen import Frozen
from decklog.importers import headings
from decklog.importers.cells import LONGEST_CELL, SheetRow, Worksheet, few, quoted, tidied, tidy
from decklog.importers.drafts import Fault
from decklog.importers.files import read_text, reading
from decklog.importers.json_items import Item, is_json, items_in
from decklog.importers.markup import markdown_words
from decklog.importers.ranges import dice_in, is_date, spans_in, without_dice
from decklog.importers.sheets import MOST_TITLE_ROWS, read_sheets

LONGEST_PAGE = 1_000_000
MOST_LINES = 50_000
TOO_MANY_CELLS = (
    "there are more cells than headings. "
    "Give every column a heading, and put quotation marks round a cell with a comma in it."
)

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNNAMED_SHEET = re.compile(r"(sheet|tabelle|feuille|feuil|hoja|foglio|blad|table) ?[0-9]*", re.I)
_FRONT_MATTER = re.compile(r"---\n(?=[\w-]+:).*?\n---\n", re.DOTALL)
_RULE = re.compile(r"(?=.*-)(?=.*\|)[-|:+ \t]+")
_DECORATION = re.compile(r"[-=*_+ ]{3,}|(```|~~~).*|\^[\w-]+|<!--.*|\[!\w+\][-+]?|(#[^\s#]+ ?)+")
_TITLE = re.compile(r"#{1,6} (.*)|\*\*([^*]+)\*\*:?|__([^_]+)__:?|\[!\w+\][-+]? (.+)")
_BORDER = re.compile(r"\[\[[^][]*+\]\]|\\\||(\|)")
_BULLET = re.compile(r"(?:[-*+•◦▪‣–][ \t]+|•)(?:\[[ x]\] )?")


class Block(Frozen):
    """Rows that belong together, with the `title` and any `preamble` that stand above them."""

    title: str
    rows: list[SheetRow]
    preamble: str = ""
    sheet: Worksheet = Worksheet("", [])

    def place(self, row: SheetRow | None = None) -> str:
        return self.sheet.place((row or self.rows[0]).n)

    def note(self, rows: Iterable["SheetRow | Line"], words: str) -> list[str]:
        """A note on those rows, if there are any. Their numbers take the place of `{}`."""
        numbers = [row.n for row in rows]
        noun = self.sheet.row_word + ("s" if numbers[1:] else "")
        return [words.format(f"{noun} {few(numbers)}")] if numbers else []


class Line(Frozen):
    """A line of a page. `text` has no markup, and `spaced` is the line as it was written."""

    n: int
    text: str
    spaced: str = ""
    bulleted: bool = False
    indented: bool = False


class Passage(Frozen):
    """The lines of a page, other than its grids, that follow one title."""

    title: str
    lines: list[Line]


def contents_of(path: Path, notes: list[str]) -> Sequence[Block | Passage | Item]:
    """What is in a file of any kind, going by its contents and not by its name."""
    with reading(path), path.open("rb") as file:
        is_workbook = path.is_file() and file.read(4) in _WORKBOOKS
    if is_workbook:
        found, others = read_sheets(path, "", lambda _: 1)
        if others:
            notes.append(f"These sheets are empty or hidden, and are not read: {quoted(others)}.")
        return [block for each in found for block in _stacked(each.sheet, notes)]
    text = read_text(path)
    if not text.strip():
        raise BadInput(f"{path} is empty.")
    if is_json(text):
        return items_in(text)
    if re.match(r"\s*(<\?xml|<!doctype|<html|%PDF|\{\\rtf)", text, re.IGNORECASE):
        raise Fault("", "this kind of file cannot be read. Copy the rows into a plain text file.")
    if separator := _separator(text):
        rows = tidied(_delimited(text, separator), path)
        return [*_stacked(Worksheet("", rows, separator=separator), notes)]
    return [*_page(text)]


def filled(row: SheetRow) -> list[str]:
    return [text for text in row.texts if text]


def cell(row: SheetRow, column: int | None) -> str:
    return row.texts[column] if column is not None and column < len(row.texts) else ""


def _separator(text: str) -> str:
    """What parts the cells, if this is CSV or the like, and not prose with commas in it."""
    opening = text[: 5 * LONGEST_CELL]
    lines = [line.strip("> ") for line in opening.split("\n")]
    if any(_RULE.fullmatch(line) for line in lines):
        return ""

    def likelihood(separator: str) -> tuple[float, int]:
        reader = csv.reader(io.StringIO(opening), delimiter=separator)
        rows = [row for row in islice(reader, 200) if any(map(str.strip, row))]
        cut = [[*map(tidy, row)] for row in rows if row[1:]]
        if not cut:
            return 0, 0
        width, alike = Counter(map(len, cut)).most_common(1)[0]
        tight = sum(not row[1].startswith(" ") for row in rows if row[1:])
        numbered = sum(_starts_with_totals(row) for row in cut)
        headed = any(headings.score(row) > 1 for row in cut[:MOST_TITLE_ROWS])
        headed = headed or (len(rows[0]) > 1 and headings.score(cut[0]) > 0 and alike > 1)
        regular = min(alike, tight) > max(0.8 * len(rows), 1)
        likely = (headed and 3 * len(cut) > len(rows)) or 2 * numbered > len(rows) or regular
        return (headed + (alike + numbered) / len(rows), width) if likely else (0, 0)

    (best, _), separator = max((likelihood(each), each) for each in ",;\t")
    return separator if best else ""


def _starts_with_totals(cells: list[str]) -> bool:
    """In `2,3 Fog` the comma is part of the totals, so that does not count."""
    first, second = cells[:2]
    more = re.match(r"([0-9]{1,9})[ .:)]", second)
    if more and first.isdecimal() and first[:9] == str(int(more[1]) - 1):
        return False
    return bool(spans_in(first)) or is_date(first)


def _delimited(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """In text that was pasted with tabs, a quotation mark is often only a quotation mark."""
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text))
    speech = separator == "\t" and re.search(r'(?m)(?:^|\t)"[^"\t\n]*+"[^"\t\n]', text)
    quoting: Literal[0, 3] = csv.QUOTE_NONE if speech else csv.QUOTE_MINIMAL
    reader = csv.reader(
        lines, delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting
    )
    n = 1
    try:
        for cells in reader:
            if cells[:1] not in (["sep="], [f"sep={separator}"]):
                yield n, cells
            n = reader.line_num + 1
    except csv.Error as fault:
        why = f'check the quotation marks ({fault}). Inside a quoted cell, write " twice.'
        raise Fault(f"line {n}", why) from None


def _stacked(sheet: Worksheet, notes: list[str]) -> Iterator[Block]:
    """Parts grids that stand one above another. Each starts with a title or with its headings."""
    name = "" if _UNNAMED_SHEET.fullmatch(sheet.name) else sheet.name
    rows = [row for row in sheet.rows if any(row.texts)]
    if not any(filled(row)[1:] for row in rows):
        yield Block(name, rows, sheet=sheet)
        return
    after_gap = {row.n for above, row in pairwise(sheet.rows) if not any(above.texts)}
    groups: list[tuple[list[SheetRow], list[SheetRow]]] = []
    lone: list[SheetRow] = []
    for row in rows:
        first, *others = filled(row)
        if not others and not spans_in(first):
            lone.append(row)
            continue
        gap = next((i for i, each in enumerate(lone) if each.n in after_gap), None)
        restarts = gap is not None and bool(groups) and _restarts(groups[-1][1], first)
        if not groups or restarts or headings.open_a_grid(row.texts):
            start = 0 if not groups else max(len(lone) - 1, 0) if gap is None else gap
            if groups:
                groups[-1][1].extend(lone[:start])
            groups.append((lone[start:], [row]))
        else:
            groups[-1][1].extend([*lone, row])
        lone = []
    groups[-1][1].extend(lone)
    for (above, body), following in zip(groups, [*groups[1:], None], strict=True):
        block = Block(name, body, " ".join(filled(row)[0] for row in above), sheet)
        if (
            following
            and len(body) < 3
            and not headings.score(body[0].texts)
            and not spans_in(filled(body[-1])[0])
        ):
            notes += block.note([*above, *body], "Skipped {}, above the headings.")
        elif above and not (headings.score(body[0].texts) or any(map(spans_in, body[0].texts))):
            yield block.but(rows=[*above, *body], preamble="")
        else:
            notes += block.note(above[1:], "Skipped {}, above the headings.")
            yield block.but(title=filled(above[0])[0].lstrip("# ")) if above else block


def _restarts(rows: list[SheetRow], first: str) -> bool:
    """Whether a row that begins with `first` begins as one of a grid's first rows did."""
    starts = {span[0] for row in rows[:3] for span in spans_in(filled(row)[0])}
    return any(span[0] in starts for span in spans_in(first))


def _page(text: str) -> Iterator[Block | Passage]:
    if len(text) > LONGEST_PAGE or text.count("\n") > MOST_LINES:
        limits = f"{LONGEST_PAGE:,} characters and {MOST_LINES:,} lines"
        raise Fault("", f"a page may have {limits}. Copy what you need into a new file.")
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    passage = Passage("", [])
    for is_grid, run in _runs(text):
        if is_grid:
            above = [line.text for line in passage.lines if line.text]
            rows = [SheetRow(n, _cells(line)) for n, line in run if not _RULE.fullmatch(line)]
            title = passage.title
            if above and is_title(above[-1]) and (not title or dice_in(above[-1])):
                title = above[-1] if without_dice(above[-1]) else title
            if rows := [row for row in rows if any(row.texts)]:
                yield from (passage, Block(title, rows, " ".join(above[-2:])))
                passage = Passage(passage.title, [])
            continue
        for (n, line), (_, below) in pairwise([*run, (0, "")]):
            if title := _title(line.strip(), below.strip(), passage):
                yield passage
                passage = Passage(title, [])
            else:
                passage.lines.append(_line(n, line))
    yield passage


def is_title(line: str) -> bool:
    """Whether a line is short enough to be a title, and does not end as a sentence does."""
    return 0 < len(line) <= 80 and not line.endswith((".", ",", ";", "!"))


def _runs(text: str) -> Iterator[tuple[bool, list[tuple[int, str]]]]:
    """Yields runs of numbered lines, and says of each whether it is a grid drawn with bars."""
    lines = []
    for n, line in enumerate(text.split("\n"), start=1):
        if len(line) > LONGEST_CELL:
            raise Fault(f"line {n}", f"this has over {LONGEST_CELL:,} characters.")
        lines.append((n, re.sub(r"^(?:> ?)++(?![=0-9])", "", line)))
    for barred, group in groupby(lines, key=lambda line: any(_BORDER.findall(line[1]))):
        run = [*group]
        drawn = (line.lstrip().startswith("|") or _RULE.fullmatch(line) for _, line in run)
        is_grid = barred and (any(drawn) or (len(run) > 1 and not _BULLET.match(run[0][1])))
        yield is_grid, run


def _cells(line: str) -> list[str]:
    line = line.strip().removeprefix("|")
    bars = [-1, *(bar.start() for bar in _BORDER.finditer(line) if bar[1]), len(line)]
    cells = [markdown_words(line[a + 1 : b].replace("\\|", "|").strip()) for a, b in pairwise(bars)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _title(line: str, below: str, passage: Passage) -> str:
    """The title that a line gives, if it is a heading or is bold. Dice alone join the last one."""
    underlined = re.fullmatch(r"={3,}|-{3,}", below) and not (
        passage.lines[-1:] and passage.lines[-1].text
    )
    found = _TITLE.fullmatch(line)
    title = (
        markdown_words("".join(found.groups("")).rstrip("# ") if found else line)
        if found or underlined
        else ""
    )
    if title and not without_dice(title):
        return f"{without_dice(passage.title)} {title}".strip()
    return "" if spans_in(title) else title


def _line(n: int, written: str) -> Line:
    line = written.strip()
    if _DECORATION.fullmatch(line):
        return Line(n, "")
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    if re.fullmatch(r'"(?:[^"]|"")*+"', line) and re.search('[,"]', line[1:-1]):
        line = line[1:-1].replace('""', '"')
    return Line(n, markdown_words(line), line, bool(bullet), written.startswith(("  ", "\t")))
