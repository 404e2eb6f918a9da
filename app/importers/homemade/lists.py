"""Finds the items of a plain or bulleted list in a passage, and tells a list from prose."""

import re
from itertools import pairwise

from decklog.importers.cells import LONGEST_CELL, SheetRow
from decklog.importers.homemade import headings
from decklog.importers.homemade.blocks import Block
from decklog.importers.homemade.pages import TextLine, TextRun, is_title
from decklog.importers.homemade.ranges import dice_in, without_dice

_NAMES_A_LIST = re.compile(r"(:| table| chart|^\w+ (deck|cards))$", re.IGNORECASE)
_NUMBERED = re.compile(r"[0-9]{1,4}[.)] ")


def list_in(passage: TextRun, *, alone: bool) -> tuple[Block | None, list[TextLine]]:
    """The passage's list, with one cell to a row, and the lines that are no part of it.

    Lines that stand apart and end as sentences are prose, unless they are `alone` in the file.
    """
    title, items, others = passage.title, list[TextLine](), []
    written = [line for line in passage.lines if line.text]
    marked = [line.bulleted or bool(_NUMBERED.match(line.text)) for line in written]
    has_marks = sum(marked) > 1
    for line, is_marked in zip(written, marked, strict=True):
        if items and line.indented and not items[-1].indented:
            items[-1] = items[-1].but(text=f"{items[-1].text} {line.text}"[: 2 * LONGEST_CELL])
        elif is_marked or not has_marks:
            items.append(line)
        else:
            others.append(line)
    if not items or not (has_marks or alone or _is_list(items)):
        return None, written
    if not title and others and others[0] is written[0] and is_title(others[0].text):
        title = others.pop(0).text
    elif not has_marks and items[2:] and is_title(first := items[0].text):
        set_apart = items[1].n - items[0].n > items[2].n - items[1].n
        if _NAMES_A_LIST.search(first) or heads_rows(first) or (set_apart and not title):
            title = items.pop(0).text
    rows = [SheetRow(line.n, [line.text]) for line in (items if has_marks else _joined(items))]
    return Block(title.removesuffix(":"), rows), others


def _joined(lines: list[TextLine]) -> list[TextLine]:
    """Makes one item of each paragraph, if every one is a name with sentences under it."""
    paragraphs: list[list[TextLine]] = []
    for line in lines:
        if paragraphs and paragraphs[-1][-1].n + 1 == line.n:
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    if paragraphs[1:] and all(is_title(p[0].text) and not is_title(p[-1].text) for p in paragraphs):
        return [as_item(name.text, rest).but(n=name.n) for name, *rest in paragraphs]
    return lines


def as_item(name: str, lines: list[TextLine]) -> TextLine:
    """A name and the lines under it as one line: `Fever: One force rests.`"""
    words = " ".join(line.text for line in lines if line.text)
    return TextLine(lines[0].n, f"{name.removesuffix(':')}: {words}")


def _is_list(lines: list[TextLine]) -> bool:
    close = sum(below.n == line.n + 1 for line, below in pairwise(lines))
    short = lines[2:] and all(is_title(line.text) for line in lines)
    return 2 * close >= len(lines) or bool(short)


def heads_rows(text: str) -> bool:
    """Whether a line is like `d6 Weather` or `Weather (2d6)`, and not like `2d6 raiders`."""
    if not is_title(text) or without_dice(text)[:1].islower():
        return False
    first, dice = text.partition(" ")[0], dice_in(text)
    return bool(dice) and (headings.is_roll(first) or text.rstrip("):").endswith(dice))
