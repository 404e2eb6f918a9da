"""Finds the tables in lines of text, such as a numbered list or rows pasted from a book."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from decklog.importers import headings
from decklog.importers.blocks import Block, Line, Passage, is_title
from decklog.importers.cells import LONGEST_CELL, SheetRow
from decklog.importers.markup import markdown_words
from decklog.importers.ranges import dice_in, is_date, spans_in, without_dice

_BREAK = re.compile(r"[.:)\]](?![0-9])| |$|(?<=[0-9])(?=[A-Z][a-z])")
_LEAD = re.compile(r"[.:)\]|=→]*+ ?(?:[-–—=→:|]++>?(?: |$))?")
_LONGEST_TOTALS = 30
_FAR = 10**10


class Numbered(NamedTuple):
    """A line that begins with totals, with the lowest and the highest of them."""

    line: Line
    totals: str
    words: str
    low: int
    high: int


def numbered(line: Line) -> Numbered | None:
    """Takes the longest opening that gives totals, but `1 - 2 wolves` may yet prove to be row 1."""
    return next(_readings(line), None)


def _readings(line: Line) -> Iterator[Numbered]:
    text = line.text
    if not re.search("[0-9]", text[:12]):
        return
    for cut in reversed([*_BREAK.finditer(text, 0, _LONGEST_TOTALS)]):
        totals, rest = text[: cut.start()], text[cut.start() :]
        dash = rest and re.search(r" [-–—+]$", totals)
        if (spans := spans_in(totals)) and not dash and (cut[0] or not rest or rest[0].isupper()):
            low, high = spans[0][0], spans[-1][1]
            words = _LEAD.sub("", rest, count=1)
            yield Numbered(
                line, totals, words, -_FAR if low is None else low, _FAR if high is None else high
            )
        elif is_date(totals) and "-" in totals:
            yield Numbered(line, totals, rest, 0, 0)


def lists_in(passage: Passage, notes: list[str]) -> Iterator[Block]:
    """Yields each run of numbered lines as a grid. If there is none, it yields the bare list."""
    rows = _rows_in(passage.lines)
    if len(rows) < 2:
        yield from _bare_list(passage)
        return
    starts = {row.line.n: row for row in rows}
    runs: list[tuple[list[Line], list[tuple[Numbered, list[Line]]]]] = []
    between: list[Line] = []
    for line in passage.lines:
        if (row := starts.get(line.n)) is None:
            between.append(line)
            continue
        if runs and not _starts_afresh(row, runs[-1][1], between):
            runs[-1][1][-1][1].extend(each for each in between if each.text)
            runs[-1][1].append((row, []))
        else:
            wrapped = _wrapped(between, before_table=True) if runs else []
            if wrapped:
                runs[-1][1][-1][1].extend(wrapped)
            runs.append(([each for each in between if each.text][len(wrapped) :], [(row, [])]))
        between = []
    runs[-1][1][-1][1].extend(wrapped := _wrapped(between, before_table=False))
    page = Block("", [])
    joined = (line for _, run in runs for row, more in run if row.words for line in more)
    notes += page.note(joined, "The words on {} are joined to the row above.")
    left = [line for line in between if line.text][len(wrapped) :]
    left += (line for above, _ in runs for line in above[:-2])
    notes += page.note(sorted(left, key=lambda line: line.n), "Skipped {}: not part of a table.")
    for above, run in runs:
        yield _grid(passage.title, above, run)


def _rows_in(lines: list[Line]) -> list[Numbered]:
    """The lines that start rows. A wrapped line may begin with a number too, but is out of step."""
    found = [readings for line in lines if (readings := [*_readings(line)])]
    if len({each[0].line.bulleted for each in found}) > 1:
        found = [each for each in found if not each[0].line.bulleted]
    bullets = sum(line.bulleted and not line.indented for line in lines)
    if found and found[0][0].line.bulleted and len(found) < bullets:
        return []
    if any(not each[0].line.indented for each in found[:1]):
        found = [each for each in found if not _is_nested(each[0])]
    dashed = all(re.match(r"[^ ]+ [-–—] ", each[0].line.text) for each in found)
    short = [each[-1] for each in found]
    if dashed and all(a.high + 1 == b.low for a, b in pairwise(short)):
        return short
    rows: list[Numbered] = []
    for (row, *_), following in zip(found, [*found[1:], None], strict=False):
        if not (rows and following and following[0].low == rows[-1].high + 1 and _runs_on(row)):
            rows.append(row)
    return rows


def _is_nested(row: Numbered) -> bool:
    """Whether it is an item of a list within a row, and is not merely set in to line up."""
    return row.line.indented and row.line.text.startswith(f"{row.totals}. ")


def _runs_on(row: Numbered) -> bool:
    return row.totals.isdecimal() and bool(re.match(r"[0-9]+ [a-z]", row.line.text))


def _starts_afresh(
    row: Numbered, run: list[tuple[Numbered, list[Line]]], between: list[Line]
) -> bool:
    first, last = run[0][0], run[-1][0]
    texts = [line.text for line in between if line.text]
    if not between or last.high + 1 == row.low or row.high + 1 == last.low:
        return False
    if not texts:
        return row.low <= first.low < last.low
    has_title = len(_wrapped(between, before_table=False)) < len(texts)
    return has_title or row.low <= first.low < last.low or _heads_rows(texts[-1])


def _heads_rows(text: str) -> bool:
    """Whether a line is like `d6 Result` or `Weather (2d6)`."""
    first, dice = text.partition(" ")[0], dice_in(text)
    if not is_title(text) or without_dice(text)[:1].islower():
        return False
    return headings.is_roll(first) or (bool(dice) and text.rstrip("):").endswith(dice))


def _wrapped(lines: list[Line], *, before_table: bool) -> list[Line]:
    """The lines that finish the row above them, leaving any title for the table that follows."""
    wrapped = [*takewhile(lambda line: line.text, lines)]
    if before_table and not any(line.text for line in lines[len(wrapped) :]):
        if wrapped and _is_heading_row(wrapped[-1].text):
            wrapped.pop()
        if (
            wrapped
            and is_title(wrapped[-1].text)
            and not without_dice(wrapped[-1].text)[:1].islower()
        ):
            wrapped.pop()
        return wrapped
    rest = (line for line in lines[len(wrapped) :] if line.text)
    return [*wrapped, *takewhile(lambda line: line.indented, rest)]


def _is_heading_row(text: str) -> bool:
    first, _, rest = text.partition(" ")
    known = headings.score([rest]) or not rest or not dice_in(first)
    return headings.is_roll(text) or (headings.is_roll(first) and bool(known) and is_title(text))


def _grid(title: str, above: list[Line], run: list[tuple[Numbered, list[Line]]]) -> Block:
    texts = [line.text for line in above[-2:]]
    rows = [
        SheetRow(row.line.n, [row.totals, " ".join([row.words, *(x.text for x in more)]).strip()])
        for row, more in run
    ]
    if len({row.texts[0] for row in rows}) == 1 and run[0][0].line.text.startswith("1."):
        rows = [SheetRow(row.n, [str(i), row.texts[1]]) for i, row in enumerate(rows, start=1)]
    rows = _in_halves(rows, run[-1][0].high)
    if above and (columns := _in_columns(above[-1], run)):
        rows = columns
        texts.pop()
    elif texts and (
        _is_heading_row(texts[-1])
        or (
            texts[1:]
            and _heads_rows(texts[-1])
            and is_title(texts[0])
            and texts[-1].startswith(dice_in(texts[-1]))
        )
    ):
        rows.insert(0, SheetRow(above[-1].n, [dice_in(texts.pop()) or "Roll", "Result"]))
    named = [text for text in texts if is_title(text) and without_dice(text)]
    if named and (not title or dice_in(named[-1]) or not named[-1].endswith(":")):
        title = named[0] if named[-1].lower().startswith("roll") else named[-1]
    return Block(title, rows, " ".join(texts))


def _in_columns(top: Line, run: list[tuple[Numbered, list[Line]]]) -> list[SheetRow]:
    """The rows as cells, if they line up under headings that are set wide apart or are odds."""
    lines = [top, *(row.line for row, _ in run)]
    are_odds = len(re.findall(r"[0-9][-:][0-9]", top.text)) > 1
    gap = re.compile(r"\s+" if are_odds else r"\s{2,}|\t")
    rows = [SheetRow(line.n, [*map(markdown_words, gap.split(line.spaced))]) for line in lines]
    width = len(rows[1].texts)
    if are_odds and len(rows[0].texts) == width - 1:
        rows[0].texts.insert(0, "")
    even = all(len(row.texts) == width for row in rows) and not any(more for _, more in run)
    return rows if even and width > 2 else []


def _in_halves(rows: list[SheetRow], last: int) -> list[SheetRow]:
    """Parts lines such as `1 Wolves 4 Bears`, if the second totals carry on from the first."""
    left, right = [], []
    for row in rows:
        start = re.search(rf" (?=0?{last + 1}(?![0-9]))", row.texts[1])
        second = start and numbered(Line(row.n, row.texts[1][start.end() :]))
        if start and second and second.words:
            left.append(SheetRow(row.n, [row.texts[0], row.texts[1][: start.start()]]))
            right.append(SheetRow(row.n, [second.totals, second.words]))
            last = second.high
        elif row is rows[-1] and right[1:]:
            left.append(row)
        else:
            return rows
    return [*left, *_in_halves(right, last)] if len(rows) < 200 else [*left, *right]


def _bare_list(passage: Passage) -> Iterator[Block]:
    title, above, lines = items_of(passage)
    if lines:
        rows = [SheetRow(line.n, [line.text]) for line in lines]
        yield Block(title, rows, " ".join(line.text for line in above))


def items_of(passage: Passage) -> tuple[str, list[Line], list[Line]]:
    """A list's title, the lines that are no part of it, and its items, each on one line."""
    title, items, others = passage.title, list[Line](), []
    written = [line for line in passage.lines if line.text]
    marked = [line.bulleted or bool(re.match(r"[0-9]{1,4}[.)] ", line.text)) for line in written]
    has_marks = sum(marked) > 1
    for line, is_marked in zip(written, marked, strict=True):
        if items and line.indented and not items[-1].indented:
            items[-1] = items[-1].but(text=f"{items[-1].text} {line.text}"[: 2 * LONGEST_CELL])
        elif is_marked or not has_marks:
            items.append(line)
        else:
            others.append(line)
    if not title and others and others[0] is written[0] and is_title(others[0].text):
        title = others.pop(0).text
    elif not has_marks and items[2:] and is_title(first := items[0].text):
        set_apart = items[1].n - items[0].n > items[2].n - items[1].n
        if first.endswith(":") or _heads_rows(first) or (set_apart and not title):
            title = items.pop(0).text
    return title, others, items
