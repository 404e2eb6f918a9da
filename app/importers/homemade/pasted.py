"""Finds the tables in lines of text, such as a numbered list or rows pasted from a book."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from decklog.importers.cells import SheetRow
from decklog.importers.homemade import headings
from decklog.importers.homemade.blocks import Block
from decklog.importers.homemade.lists import heads_rows
from decklog.importers.homemade.markup import markdown_words
from decklog.importers.homemade.pages import TextLine, TextRun, is_title
from decklog.importers.homemade.ranges import dice_in, is_date, spans_in, without_dice

_BREAK = re.compile(r"[.:)\]](?![0-9])| |$|(?<=[0-9])(?=[A-Z][a-z])")
_LEAD = re.compile(r"[.:)\]|=→]*+ ?(?:[-–—=→:|]++>?(?: |$))?")
_LONGEST_TOTALS = 30
_FAR = 10**10


class _Numbered(NamedTuple):
    """A line that begins with totals, with the lowest and the highest of them."""

    line: TextLine
    totals: str
    words: str
    low: int
    high: int


_Run = list[tuple[_Numbered, list[TextLine]]]
"""The rows of one table, each with the lines that it runs on to."""


def _numbered(line: TextLine) -> _Numbered | None:
    """Takes the longest opening that gives totals, but `1 - 2 wolves` may yet prove to be row 1."""
    return next(_readings(line), None)


def _readings(line: TextLine) -> Iterator[_Numbered]:
    text = line.text
    if not re.search("[0-9]", text[:12]):
        return
    for cut in reversed([*_BREAK.finditer(text, 0, _LONGEST_TOTALS)]):
        totals, rest = text[: cut.start()], text[cut.start() :]
        is_sign = re.search(r" [-–—+]$|[0-9] [-–−+][0-9]| [0-9]+%$", totals)
        if (
            (spans := spans_in(totals))
            and not is_sign
            and (cut[0] or not rest or rest[0].isupper())
        ):
            low, high = spans[0][0], spans[-1][1]
            words = _LEAD.sub("", rest, count=1)
            yield _Numbered(
                line, totals, words, -_FAR if low is None else low, _FAR if high is None else high
            )
        elif is_date(totals) and "-" in totals:
            yield _Numbered(line, totals, rest, 0, 0)


def numbered_lists(
    passage: TextRun, joined: list[TextLine], skipped: list[TextLine]
) -> list[Block]:
    """Each run of numbered lines as a grid. It adds to the lines that are `joined` or `skipped`."""
    starts = {row.line.n: row for row in _rows_in(passage.lines)}
    if len(starts) < 2:
        return []
    runs: list[tuple[list[TextLine], _Run]] = []
    run: _Run = []
    between: list[TextLine] = []
    for line in passage.lines:
        if (row := starts.get(line.n)) is None:
            between.append(line)
            continue
        written = [each for each in between if each.text]
        if run and not _starts_afresh(row, run, between):
            run[-1][1].extend(written)
        else:
            if run:
                run[-1][1].extend(wrapped := _wrapped(between, before_table=True))
                written = written[len(wrapped) :]
            runs.append((written, run := []))
        run.append((row, []))
        between = []
    run[-1][1].extend(wrapped := _wrapped(between, before_table=False))
    joined += (line for _, run in runs for row, more in run if row.words for line in more)
    skipped += (line for above, _ in runs for line in above if line not in _titles(above))
    skipped += [line for line in between if line.text][len(wrapped) :]
    return [_grid(passage.title, above, run) for above, run in runs]


def _titles(above: list[TextLine]) -> list[TextLine]:
    return [line for line in above[-2:] if is_title(line.text)]


def _rows_in(lines: list[TextLine]) -> list[_Numbered]:
    """The lines that start rows. A wrapped line may begin with a number too, but is out of step."""
    found = [readings for line in lines if (readings := [*_readings(line)])]
    if len({each[0].line.bulleted for each in found}) > 1:
        found = [each for each in found if not each[0].line.bulleted]
    bullets = sum(line.bulleted and not line.indented for line in lines)
    if found and found[0][0].line.bulleted and len(found) < bullets:
        return []
    counting = all(_runs_on(each[0]) for each in found)
    if counting and 5 * len(found) < 3 * sum(bool(line.text) for line in lines):
        return []
    if found and not found[0][0].line.indented:
        found = [each for each in found if not _is_nested(each[0])]
    dashed = all(re.match(r"[^ ]+ [-–—] ", each[0].line.text) for each in found)
    short = [each[-1] for each in found]
    if dashed and all(a.high + 1 == b.low for a, b in pairwise(short)):
        return short
    rows: list[_Numbered] = []
    for (row, *_), following in zip(found, [*found[1:], None], strict=False):
        if not (rows and following and following[0].low == rows[-1].high + 1 and _runs_on(row)):
            rows.append(row)
    return rows


def _is_nested(row: _Numbered) -> bool:
    """Whether it is an item of a list within a row, and is not merely set in to line up."""
    return row.line.indented and row.line.text.startswith(f"{row.totals}. ")


def _runs_on(row: _Numbered) -> bool:
    """Whether its number may only count something, as in `3 wolves`."""
    return row.totals.isdecimal() and bool(re.match(r"[0-9]+ [a-z]", row.line.text))


def _starts_afresh(row: _Numbered, run: _Run, between: list[TextLine]) -> bool:
    first, last = run[0][0], run[-1][0]
    texts = [line.text for line in between if line.text]
    falling = first.low >= last.low and row.high + 1 == last.low
    if not between or falling or last.high + 1 == row.low:
        return False
    if not texts:
        return row.low <= first.low < last.low
    has_title = len(_wrapped(between, before_table=False)) < len(texts)
    return has_title or row.low <= first.low < last.low or heads_rows(texts[-1])


def _wrapped(lines: list[TextLine], *, before_table: bool) -> list[TextLine]:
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


def _grid(title: str, above: list[TextLine], run: _Run) -> Block:
    rows = [
        SheetRow(row.line.n, [row.totals, " ".join([row.words, *(x.text for x in more)]).strip()])
        for row, more in run
    ]
    if all(row.line.text.startswith("1. ") for row, _ in run):  # As Markdown allows.
        rows = [SheetRow(row.n, [str(i), row.texts[1]]) for i, row in enumerate(rows, start=1)]
    rows = _in_halves(rows, run[-1][0].high)
    titles = [line.text for line in _titles(above)]
    last = titles[-1] if titles and titles[-1] == above[-1].text else ""
    if last and (columns := _in_columns(above[-1], run)):
        rows, titles = columns, titles[:-1]
    elif _is_heading_row(last) or (
        titles[1:] and heads_rows(last) and last.startswith(dice_in(last))
    ):
        rows.insert(0, SheetRow(above[-1].n, [dice_in(titles.pop()) or "Roll", "Result"]))
    named = [text for text in titles if without_dice(text) and not text.lower().startswith("roll ")]
    if named and (not title or dice_in(named[-1]) or not named[-1].endswith(":")):
        title = named[-1]
    return Block(title, rows, " ".join(line.text for line in above[-2:]))


def _in_columns(top: TextLine, run: _Run) -> list[SheetRow]:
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
        second = start and _numbered(TextLine(row.n, row.texts[1][start.end() :]))
        if (
            start
            and second
            and second.words
            and not (_runs_on(second) and row.texts[1][0].isupper())
        ):
            left.append(SheetRow(row.n, [row.texts[0], row.texts[1][: start.start()]]))
            right.append(SheetRow(row.n, [second.totals, second.words]))
            last = second.high
        elif row is rows[-1] and right[1:]:
            left.append(row)
        else:
            return rows
    return [*left, *_in_halves(right, last)] if len(rows) < 200 else [*left, *right]
