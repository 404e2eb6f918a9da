"""Cuts Markdown or plain text into its grids and the passages between them.

It goes line by line, since people leave out much that a Markdown parser needs to see a table.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from decklog.domain.frozen import Frozen
from decklog.importers.cells import LONGEST_CELL, SheetRow, Worksheet
from decklog.importers.homemade.blocks import Block, blocks_in
from decklog.importers.homemade.drafts import FaultInFile
from decklog.importers.homemade.markup import markdown_words
from decklog.importers.homemade.ranges import dice_in, spans_in, without_dice

LONGEST_PAGE = 1_000_000
MOST_LINES = 20_000
RULE = re.compile(r"(?=.*-)(?=.*\|)[-|:+ \t]+")
"""Matches the line under a Markdown table's headings."""

_FRONT_MATTER = re.compile(r"---\n(?=[\w-]++:).*?\n---\n", re.DOTALL)
_QUOTED = re.compile(r"^(?:> ?)++(?![=0-9])")
_DECORATION = re.compile(
    r"[-=*_+ ]{3,}|(```|~~~|<!--).*|\^[\w-]+|\[!\w+\][-+]?|(#[a-z][^\s#]*+ ?)++|`dice: ?\[.*"
)
_TITLE = re.compile(
    r"#{1,6} (.*)|\[!\w+\][-+]? (.+)|(?:\*\*|__)(?![0-9]++[-–.:) ])([^*_]++)[*_:]++"
)
_BORDER = re.compile(r"\[\[[^][]*+\]\]|\\\||(\|)")
_BULLET = re.compile(r"(?:[-*+•◦▪‣–][ \t]+|•)(?:\[[ x]\] )?")


class TextLine(Frozen):
    """A line of a page. `text` has no markup, and `spaced` is the line as it was written."""

    n: int
    text: str
    spaced: str = ""
    bulleted: bool = False
    indented: bool = False


class TextRun(Frozen):
    """The lines of a page, other than its grids, that follow one title."""

    title: str
    lines: list[TextLine]


def parts_of(text: str, notes: list[str]) -> list[Block | TextRun]:
    parts = _parts(text, notes)
    return [part for part in parts if isinstance(part, Block) or any(x.text for x in part.lines)]


def _parts(text: str, notes: list[str]) -> Iterator[Block | TextRun]:
    if len(text) > LONGEST_PAGE or text.count("\n") > MOST_LINES:
        limits = f"{LONGEST_PAGE:,} characters and {MOST_LINES:,} lines"
        raise FaultInFile("", f"a page may have {limits}. Copy what you need into a new file.")
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    passage = TextRun("", [])
    for is_grid, run in _runs(text):
        if is_grid:
            rows = [SheetRow(n, _cells(line)) for n, line in run if not RULE.fullmatch(line)]
            title, preamble = _above_grid(passage)
            yield passage
            for block in blocks_in(Worksheet(title, rows), notes):
                yield block.but(preamble=block.preamble or preamble)
            passage = TextRun(passage.title, [])
            continue
        for (n, line), (_, below) in pairwise([*run, (0, "")]):
            if title := _title(line.strip(), below.strip(), passage):
                yield passage
                passage = TextRun(title, [])
            else:
                passage.lines.append(_line(n, line))
    yield passage


def _above_grid(passage: TextRun) -> tuple[str, str]:
    """A grid's title, and the words just above it. A line that is its title is taken away."""
    above = [line for line in passage.lines if line.text][-2:]
    title, last = passage.title, above[-1].text if above else ""
    if is_title(last) and not above[-1].bulleted and (not title or dice_in(last)):
        instruction = last.lower().startswith("roll ") or not without_dice(last)
        title = title if instruction else last
        passage.lines.remove(above[-1])
    return title, " ".join(line.text for line in above)


def is_title(line: str) -> bool:
    """Whether a line is short enough to be a title, and does not end as a sentence does."""
    return 0 < len(line) <= 80 and not line.endswith((".", ",", ";", "!"))


def _runs(text: str) -> Iterator[tuple[bool, list[tuple[int, str]]]]:
    """Yields runs of numbered lines, and says of each whether it is a grid drawn with bars."""
    lines = []
    for n, line in enumerate(text.split("\n"), start=1):
        if len(line) > LONGEST_CELL:
            raise FaultInFile(f"line {n}", f"this has over {LONGEST_CELL:,} characters.")
        lines.append((n, _QUOTED.sub("", line)))
    for barred, group in groupby(lines, key=lambda line: any(_BORDER.findall(line[1]))):
        run = [*group]
        drawn = (line.lstrip().startswith("|") or RULE.fullmatch(line) for _, line in run)
        is_grid = barred and (any(drawn) or (len(run) > 1 and not _BULLET.match(run[0][1])))
        yield is_grid, run


def _cells(line: str) -> list[str]:
    line = line.strip().removeprefix("|")
    bars = [-1, *(bar.start() for bar in _BORDER.finditer(line) if bar[1]), len(line)]
    cells = [markdown_words(line[a + 1 : b].replace("\\|", "|").strip()) for a, b in pairwise(bars)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _title(line: str, below: str, passage: TextRun) -> str:
    """The title that a line gives, if it is a heading or is bold. Dice alone join the last one."""
    stands_alone = not (passage.lines and passage.lines[-1].text)
    if found := _TITLE.fullmatch(line):
        title = markdown_words("".join(found.groups("")).rstrip("# "))
    elif stands_alone and re.fullmatch(r"={3,}|-{3,}", below):
        title = markdown_words(line)
    else:
        return ""
    if spans_in(title) or (not line.startswith("#") and not is_title(title)):
        return ""
    if title and not without_dice(title):
        return f"{without_dice(passage.title)} {title}".strip()
    return re.sub(r"^Table[-:] ", "", title)


def _line(n: int, written: str) -> TextLine:
    line = written.strip()
    if _DECORATION.fullmatch(line):
        return TextLine(n, "")
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    if re.fullmatch(r'"(?:[^"]|"")*+"', line) and re.search('[,"]', line[1:-1]):
        line = line[1:-1].replace('""', '"')
    return TextLine(n, markdown_words(line), line, bool(bullet), written.startswith(("  ", "\t")))
