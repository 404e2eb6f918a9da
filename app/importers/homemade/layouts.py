"""Works out which columns of a grid hold totals, weights and results, and what tables it has."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from decklog.domain.chance.random_tables import MOST_ROWS
from decklog.domain.frozen import Frozen
from decklog.importers.cells import MOST_CELLS, MOST_COLUMNS, SheetRow
from decklog.importers.homemade import headings
from decklog.importers.homemade.blocks import Block, cell
from decklog.importers.homemade.drafts import FaultInFile
from decklog.importers.homemade.ranges import dice_in, has_totals, spans_in, weight_in

NOTHING = re.compile(r"[-–—]+|n/?a", re.IGNORECASE)


class Layout(Frozen):
    """One table's part of a grid, under its headings, which are in `top`.

    Each row has what the table goes `by`, which is blank for a bare list, and then its results.
    """

    block: Block
    by: Literal["totals", "weights", "order"]
    top: list[str]
    rows: list[SheetRow]
    notes: Sequence[str] = ()

    @property
    def ends(self) -> list[int]:
        return _ends([row.texts[0] for row in self.rows])


def layouts_in(block: Block) -> list[Layout]:
    width, height = _width(block.rows), len(block.rows)
    if height > MOST_ROWS + 1 or width > MOST_COLUMNS or width * height > MOST_CELLS:
        limits = f"{MOST_ROWS:,} rows, {MOST_COLUMNS} columns and {MOST_CELLS:,} cells"
        raise FaultInFile(block.place(), f"a table may spread over {limits}.")
    top, body = _with_ends_joined(*_headings_and_body(_upright(block.rows)))
    top = [*top, *[""] * (_width(body) - len(top))]
    weight = next((i for i in range(len(top)) if _holds_weights(top, body, i)), None)
    if rolls := _roll_columns(top, body, weight):
        return _by_totals(block, top, body, rolls, weight)
    others = [i for i in range(len(top)) if i != weight and not _is_index(body, i)]
    layout = _layout(block, "order" if weight is None else "weights", top, body, weight, others)
    if weight is None and any(top) and not headings.score(top):
        return [
            layout.but(notes=block.note(block.rows[:1], "The words on {} are taken as headings."))
        ]
    return [layout]


def _width(rows: list[SheetRow]) -> int:
    return max((len(row.texts) for row in rows), default=0)


def _upright(rows: list[SheetRow]) -> list[SheetRow]:
    """Turns a table whose totals run along the top."""
    top, *body = rows
    across = top.texts[2:] and all(map(spans_in, top.texts[1:]))
    is_data = any(has_totals(cell(row, 0)) for row in body) or (
        body[1:]
        and all(
            has_totals(text) or NOTHING.fullmatch(text) for row in body for text in row.texts[1:]
        )
        and not headings.is_roll(top.texts[0])
    )
    if is_data or not (across and body):
        return rows
    return [SheetRow(top.n, [cell(row, i) for row in rows]) for i in range(_width(rows))]


def _headings_and_body(rows: list[SheetRow]) -> tuple[list[str], list[SheetRow]]:
    first, *rest = rows
    below = cell(rest[0], 0) if rest else ""
    if _width(rows) == 1:
        is_heading = headings.is_known(first.texts[0]) or first.texts[0].startswith("dice:")
    elif has_totals(first.texts[0]):
        is_heading = False
    elif not first.texts[0] and headings.is_roll(below):
        return rest[0].texts, rest[1:]
    else:
        has_numbers = any(map(has_totals, first.texts)) or all(
            dice_in(cell(row, 1)) for row in rows[:2]
        )
        is_heading = has_totals(below) or headings.is_roll(first.texts[0]) or not has_numbers
    return (first.texts, rest) if is_heading else ([], rows)


def _with_ends_joined(top: list[str], body: list[SheetRow]) -> tuple[list[str], list[SheetRow]]:
    """Makes one column of two such as `From` and `To`."""
    for i, (low, high) in enumerate(pairwise(top)):
        if headings.is_roll(low):
            break
        if headings.key(low) in headings.LOW and headings.key(high) in headings.HIGH:
            rows = []
            for row in body:
                a, b = cell(row, i), cell(row, i + 1)
                totals = f"{a} to {b}" if a and b else a or (b and f"up to {b}")
                rows.append(SheetRow(row.n, [*row.texts[:i], totals, *row.texts[i + 2 :]]))
            return [*top[:i], "Roll", *top[i + 2 :]], rows
    return top, body


def _column(body: list[SheetRow], i: int) -> list[str]:
    return [text for row in body if (text := cell(row, i)) and not NOTHING.fullmatch(text)]


def _ends(texts: list[str]) -> list[int]:
    """The numbers in a column of totals, in order. A last `00` stands for one more."""
    ends = [end for text in texts for span in spans_in(text) for end in span if end is not None]
    if ends[2:] and ends[-1] == 0 and ends[-3] in (9, 99):
        ends[-2:] = [ends[-3] + 1]
    return ends


def _holds_weights(top: list[str], body: list[SheetRow], i: int) -> bool:
    """A column that is headed `%` may instead have the totals of a d100."""
    texts = _column(body, i)
    numbers = [*map(weight_in, texts)]
    unheaded_last = i == 1 and top == ["", ""] and all(numbers) and not has_totals(cell(body[0], 0))
    in_per_cent = all(text.endswith("%") for text in texts)
    in_per_cent &= i == 0 or not has_totals("".join(_column(body, 0)[:1]))
    if not (headings.key(top[i]) in headings.WEIGHT or unheaded_last or in_per_cent):
        return False
    if any(re.search("[-–—+]| to ", text[1:]) and has_totals(text) for text in texts):
        return False
    return any(numbers) and numbers != [*range(1, 101)]


def _is_index(body: list[SheetRow], i: int) -> bool:
    """Whether it is a first column that only counts the rows."""
    return i == 0 and _column(body, 0) == [str(n + 1) for n in range(len(body))]


def _roll_columns(top: list[str], body: list[SheetRow], weight: int | None) -> list[int]:
    """The first column of totals, and any others that carry it on or stand in its place."""
    found: list[int] = []
    lowest = highest = 0
    for i, heading in enumerate(top):
        texts = _column(body, i)
        named, totals = headings.is_roll(heading), [*filter(has_totals, texts)]
        if i == weight or not totals or (2 * len(totals) < len(texts) and (found or not named)):
            continue
        ends = _ends(totals) or [0]
        falls = sum(a > b for a, b in pairwise(ends))
        rising = 10 * falls < len(ends) and 10 * len({*totals}) > 9 * len(totals)
        ranged = not all(map(str.isdecimal, totals))
        if found == [0] and not top[i + 1 :]:
            break
        if found:
            same_heading = heading == top[found[0]]
            follows = ends[0] == highest + 1 and i > found[-1] + 1 and (same_heading or not heading)
            alike = ranged and (min(ends), max(ends)) == (lowest, highest)
            is_roll = (named and same_heading) or (rising and (named or follows or alike))
        else:
            has_rival = weight is not None or any(map(headings.is_roll, top[i + 1 :]))
            stands_out = (i == 0 or (rising and ranged and ends[0] <= 11)) and (
                ranged or not has_rival
            )
            is_roll = named or stands_out or (i == 0 and bool(dice_in(heading)))
        if is_roll:
            lowest, highest = lowest if found else min(ends), max(ends)
            found.append(i)
    return found


def _by_totals(
    block: Block, top: list[str], body: list[SheetRow], rolls: list[int], weight: int | None
) -> list[Layout]:
    """A table for each column of totals, unless it only carries on from the one before.

    A column with no results to its right shares those of the next, or else those on the far left.
    """
    notes = []
    if weight is not None and top[2:] and headings.key(top[weight]) in headings.CHANCE:
        notes.append(f'The column "{top[weight]}" is left out, since the totals give the chances.')
    else:
        weight = None
    leading = [i for i in range(rolls[0]) if i != weight and not _is_index(body, i)]
    groups = [[i for i in range(a + 1, b) if i != weight] for a, b in pairwise([*rolls, len(top)])]
    groups[0] = leading + groups[0] if groups[0] else []
    shared = leading
    for group in reversed(groups):
        group[:] = shared = group or shared
    layouts: list[Layout] = []
    for roll, group in zip(rolls, groups, strict=True):
        layout = _layout(block, "totals", top, body, roll, group).but(notes=notes)
        same_shape = layouts and len(layout.top) == len(layouts[-1].top)
        if same_shape and min(layout.ends, default=0) > min(layouts[-1].ends, default=0) + 1:
            layouts[-1].rows.extend(layout.rows)
        else:
            layouts.append(layout)
    return layouts


def _layout(
    block: Block,
    by: Literal["totals", "weights", "order"],
    top: list[str],
    body: list[SheetRow],
    first: int | None,
    others: list[int],
) -> Layout:
    proper = [row for row in body if cell(row, first)] or body
    columns = [first, *(i for i in others if any(cell(row, i) for row in proper))]
    heading, *rows = (
        SheetRow(row.n, [cell(row, i) for i in columns]) for row in (SheetRow(0, top), *body)
    )
    return Layout(block, by, heading.texts, [row for row in rows if any(row.texts)])
