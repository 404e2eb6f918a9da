"""Reads the rows of a grid as a random table, by their totals, their weights or their order."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise

from decklog.domain.log.homemade import RandomRow, RandomTable
from decklog.importers.cells import LONGEST_CELL, SheetRow
from decklog.importers.homemade import headings, ranges
from decklog.importers.homemade.blocks import TOO_MANY_CELLS, Block, cell, filled
from decklog.importers.homemade.drafts import AsRead, Draft, FaultInFile, as_name, told_apart
from decklog.importers.homemade.layouts import NOTHING, Layout, layouts_in
from decklog.importers.homemade.ranges import Span, dice_in, is_date, spans_in, without_dice

_SERIAL_DAY = re.compile(r"[345][0-9]{4}")
_DATE = (
    'a spreadsheet seems to have turned {} into the date "{}". '
    'Format the cells as text, or write "2 to 4" for 2-4, and type them again.'
)


def tables_in(block: Block) -> Iterator[Draft[RandomTable]]:
    for layout in layouts_in(block):
        first, *results = layout.top
        label = "" if headings.is_roll(first) or layout.by != "totals" else without_dice(first)
        label = label or next((each for each in results if not headings.is_known(each)), "")
        has_dice = dice_in(block.title) or dice_in(first) or any(map(headings.is_roll, layout.top))
        if layout.by == "totals":
            read = partial(_by_totals, layout)
            likely = has_dice or (
                layout.rows[1:] and min(layout.ends, default=0) in (0, 1, 2, 3, 11)
            )
        else:
            read = partial(_by_weight, layout)
            on_own_sheet = block.sheet.row_word == "row" and not layout.top[2:]
            likely = layout.rows[1:] and (has_dice or on_own_sheet or layout.by == "weights")
        yield Draft(without_dice(block.title), block.place(), read, not likely, label)


def carries_on(first: Block, second: Block) -> bool:
    """Whether the second grid is the rest of the first, as when a table runs over a page."""
    if first.rows[0].texts != second.rows[0].texts or second.title not in ("", first.title):
        return False
    end = spans_in(cell(first.rows[-1], 0))
    start = spans_in(cell(second.rows[1], 0)) if second.rows[1:] else []
    return bool(end and start and end[-1][1] and (start[0][0] or 0) == end[-1][1] + 1)


def _by_totals(layout: Layout) -> AsRead[RandomTable]:
    block, skipped, joined = layout.block, list[SheetRow](), list[SheetRow]()
    kept: list[tuple[SheetRow, list[Span]]] = []
    small = any(row.texts[0][:1].isdecimal() and len(row.texts[0]) < 5 for row in layout.rows)
    for row in layout.rows:
        totals, *results = row.texts
        if is_date(totals) or (small and _SERIAL_DAY.fullmatch(totals)):
            raise FaultInFile(block.place(row), _DATE.format("a range", totals))
        if spans := spans_in(totals):
            kept.append((row, spans))
        elif not totals and kept and row.n == max([kept[-1][0].n, *(r.n for r in joined[-1:])]) + 1:
            above = kept[-1][0].texts
            above[1:] = [
                f"{a} {b}".strip()[: 2 * LONGEST_CELL]
                for a, b in zip(above[1:], results, strict=True)
            ]
            joined.append(row)
        elif _is_aside(row, layout.top):
            skipped.append(row)
        else:
            why = f'"{totals[:60]}" is not a total or a range, such as 7, 2-4 or 12+.'
            raise FaultInFile(block.place(row), why)
    notes = [
        *block.note(joined, "The words on {} have no totals, and are joined to the row above."),
        *block.note(skipped, "Skipped {}: no totals are given."),
    ]
    entries = [(row, span) for row, spans in kept for span in spans]
    dice = dice_in(layout.top[0]) or dice_in(block.title)
    entries = _with_zero_high(entries, dice, notes)
    reading = _reading(layout, entries, notes)
    rows = reading.record.rows
    hint = dice_in(block.preamble) or next(filter(None, map(dice_in, layout.top)), "")
    if not dice and hint and ranges.suits(hint, rows):
        dice = hint
    if not dice:
        dice = ranges.likely_dice(rows)
        why = f"The {hint} that is mentioned does not fit" if hint else "No dice are given"
        notes.append(f"{why}, so it is rolled on {dice}, to suit its rows.")
    if not dice:
        low, *_, high = ranges.ends_of(rows) * 2
        raise FaultInFile(
            block.place(),
            f"the rows run from {low} to {high}, and no dice are given. "
            'Name them in the title or above the totals, as in "2d6".',
        )
    if (
        dice.lower() in ("d66", "1d66")
        and ranges.ends_of(rows)[-1] == 66
        and ranges.ends_of(rows)[:1] == [1]
    ):
        dice = ranges.one_die(66)
        notes.append(f"Its rows run from 1 to 66, which is not a d66, so it is rolled on {dice}.")
    notes += ranges.notes_on_reach(rows, dice)
    return reading.but(record=reading.record.but(dice=dice))


def _is_aside(row: SheetRow, top: list[str]) -> bool:
    """Whether a row with no totals is a note, a sum or a result that cannot come up."""
    first = row.texts[0]
    if not first or first == top[0] or NOTHING.fullmatch(first) or headings.is_sum(first):
        return True
    return not filled(row)[1:] and not first[0].isdecimal()


def _with_zero_high(
    entries: list[tuple[SheetRow, Span]], dice: str, notes: list[str]
) -> list[tuple[SheetRow, Span]]:
    """Reads the `0` of a d10 as 10, and the `00` of a d100 as 100, as typed dice are read."""
    ends = [end for _, span in entries for end in span]
    known = [end for end in ends if end is not None]
    sides = max(known, default=0) + 1
    if None in ends or sides not in (10, 100, 1_000) or min(known) != 0:
        return entries
    if dice and ranges.reach(dice) != (1, sides):
        return entries
    moved: list[tuple[SheetRow, Span]] = []
    for row, (low, high) in entries:
        if high != 0:
            moved.append((row, (low or 1, high)))
        if low == 0:
            moved.append((row, (sides, sides)))
    if entries[0][1][0] == 0:
        notes.append(f"The die's 0 counts as {sides}. To keep it lowest, roll on d{sides}-1.")
    return moved


def _by_weight(layout: Layout) -> AsRead[RandomTable]:
    weighted = layout.by == "weights"
    block, kept, weights, skipped = layout.block, [], [], []
    if headings.are_a_roster(layout.top):
        raise FaultInFile(
            block.place(), "this looks like a roster, not a table. Try decklog roster."
        )
    if any(headings.key(text) in ("card", "copies", "card name") for text in layout.top):
        raise FaultInFile(block.place(), "this looks like a deck, not a table. Try decklog decks.")
    for row in layout.rows:
        weight = ranges.weight_in(row.texts[0]) if weighted else Fraction(1)
        words = [*filter(None, row.texts[1:])]
        if weight == 0 or not words or headings.is_sum(words[0]):
            skipped.append(row)
        elif weight is None:
            written = f'"{row.texts[0][:60]}"' if row.texts[0] else "a blank"
            raise FaultInFile(block.place(row), f"{written} is not a weight, such as 3 or 25%.")
        else:
            kept.append(row)
            weights.append(weight)
    notes = block.note(skipped, "Skipped {}: a sum, or a result with no chance or no words.")
    if not kept[1:]:
        raise FaultInFile(
            block.place(), "a table needs two results or more, each on a line of its own."
        )
    spans = ranges.shared_out(weights)
    reading = _reading(layout, [*zip(kept, spans, strict=True)], notes)
    total = spans[-1][1] or 0
    dice = dice_in(block.title) or dice_in(next(filter(headings.is_roll, layout.top), ""))
    if dice and ranges.reach(dice) == (1, total):
        return reading.but(record=reading.record.but(dice=dice))
    totals = ranges.totals_on(dice) if dice and not weighted else []
    if len(totals) == total:
        rows = (r.but(low=n, high=n) for r, n in zip(reading.record.rows, totals, strict=True))
        notes.append(f"The rows have no totals, so they take those of {dice} in order.")
        return reading.but(record=reading.record.but(dice=dice, rows=tuple(rows)))
    if dice:
        what = f"the weights add up to {total:,}" if weighted else f"there are {total:,} results"
        raise FaultInFile(
            block.place(), f"{what}, which does not suit {dice}. Give each row its totals."
        )
    dice = ranges.one_die(total)
    how = "by their weights" if weighted else "equally"
    notes.append(f"The rows have no totals, so they share a {dice} {how}.")
    if any("%" in text for text in (layout.top[0], kept[0].texts[0])) and sum(weights) != 100:
        notes.append(f"The chances add up to {float(sum(weights)):g}%, not 100%.")
    return reading.but(record=reading.record.but(dice=dice))


def _reading(
    layout: Layout, entries: list[tuple[SheetRow, Span]], notes: list[str]
) -> AsRead[RandomTable]:
    """The table but for its dice. A cell with no heading belongs with the one to its left."""
    block, top = layout.block, layout.top
    if not entries or not top[1:]:
        raise FaultInFile(block.place(), "there are no results to roll for.")
    for heading in top[1:]:
        if top[2:] and re.fullmatch(r"[0-9]{4}-[0-9-]{5}|[0-9]{2}:[0-9]{2}:00", heading):
            raise FaultInFile(block.place(), _DATE.format("a heading", heading))
    starts = [i for i, heading in enumerate(top) if i == 1 or (i and heading)]
    if starts[1:] and not top[-1] and block.sheet.separator:
        long = next(row for row in layout.rows if row.texts[-1])
        raise FaultInFile(block.place(long), TOO_MANY_CELLS)
    columns = told_apart([as_name(top[i]) or "Result" for i in starts]) if starts[1:] else []
    rows, blank = [], []
    for row, span in entries:
        cells = [", ".join(filter(None, row.texts[a:b])) for a, b in pairwise([*starts, len(top)])]
        if not any(cells):
            blank.append(row)
        rows.append(row_of(span, columns, cells))
    notes += [*layout.notes, *block.note(blank, "There is no result on {}, so a dash is given.")]
    table = RandomTable("", "", tuple(rows), tuple(columns))
    return AsRead(table, [block.place(row) for row, _ in entries], notes)


def row_of(span: Span, columns: Sequence[str], cells: Sequence[str]) -> RandomRow:
    """A row whose text has all its cells: `Fog: Sight is halved`, or `AE at 1:1; DR at 2:1`."""
    if not columns or (not columns[2:] and headings.key(columns[1]) in headings.TEXT):
        text = ": ".join(filter(None, cells))
    else:
        text = "; ".join(
            f"{words} at {heading}" if ":" in heading else f"{heading}: {words}"
            for heading, words in zip(columns, cells, strict=True)
            if words
        )
    return RandomRow(*span, text or "—", tuple(words or "—" for words in cells) if columns else ())
