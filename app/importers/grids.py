"""Reads a grid of cells as random tables: its totals or weights, its results and its dice."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import pairwise

from decklog.domain.chance.random_tables import MOST_ROWS
from decklog.domain.frozen import Frozen
from decklog.domain.log.homemade import RandomRow, RandomTable
from decklog.importers import headings, ranges
from decklog.importers.blocks import TOO_MANY_CELLS, Block, cell, filled
from decklog.importers.cells import MOST_CELLS, MOST_COLUMNS, SheetRow
from decklog.importers.drafts import Draft, Fault, Reading, as_name, told_apart
from decklog.importers.ranges import Span, dice_in, is_date, spans_in, without_dice

_NOTHING = re.compile(r"[-–—]+|n/?a", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)
_SERIAL_DAY = re.compile(r"[345][0-9]{4}")
_DATE = (
    'a spreadsheet seems to have turned {} into the date "{}". '
    'Format the cells as text, or write "2 to 4" for 2-4, and type them again.'
)


class _Layout(Frozen):
    """One table's part of a grid. Each row has its totals or its weight, and then its results."""

    block: Block
    top: list[str]
    rows: list[SheetRow]
    notes: Sequence[str] = ()


def tables_in(block: Block) -> Iterator[Draft[RandomTable]]:
    width = max(len(row.texts) for row in block.rows)
    if (
        len(block.rows) > MOST_ROWS + 1
        or width > MOST_COLUMNS
        or width * len(block.rows) > 5 * MOST_CELLS
    ):
        limits = f"{MOST_ROWS:,} rows and {MOST_COLUMNS} columns"
        raise Fault(
            block.place(), f"a table may spread over {limits}, or {5 * MOST_CELLS:,} cells."
        )
    block = _upright(_without_margin(block))
    top, body = _headings_and_body(block)
    top, body = _with_ends_joined(top, body)
    name, place = without_dice(block.title), block.place()
    weight = next((i for i, text in enumerate(top) if _holds_weights(text, body, i)), None)
    rolls = _roll_columns(top, body, weight)
    width = max(len(row.texts) for row in block.rows)
    if not rolls:
        others = [i for i in range(width) if i != weight and not _is_index(top, body, i)]
        layout = _layout(block, top, body, weight, others)
        hinted = weight is not None or dice_in(block.title) or any(map(headings.is_roll, top))
        yield Draft(name, place, partial(_by_weight, layout, weight is not None), not hinted)
        return
    parts = _parts(block, top, body, rolls, weight)
    for part in parts:
        label = without_dice(part.top[0]) if not headings.is_roll(part.top[0]) else ""
        label = label or next(filter(None, part.top[1:]), "")
        own = f"{name} {label}".strip() if parts[1:] else name
        stated = dice_in(part.top[0]) or headings.is_roll(part.top[0]) or dice_in(block.title)
        first = spans_in(part.rows[0].texts[0]) if part.rows else []
        plausible = part.rows[1:] and (not first or (first[0][0] or 0) in (0, 1, 2, 3, 11))
        yield Draft(own, place, partial(_by_totals, part), not (stated or plausible))


def carries_on(first: Block, second: Block) -> bool:
    """Whether the second grid is the rest of the first, as when a table runs over a page."""
    same = first.rows[0].texts == second.rows[0].texts and second.title in ("", first.title)
    if not (same and second.rows[1:] and first.sheet is second.sheet):
        return False
    end, start = spans_in(cell(first.rows[-1], 0)), spans_in(cell(second.rows[1], 0))
    if end and start:
        return (start[0][0] or 0) > (end[-1][1] or 10**10)
    return bool(first.sheet.rows) and not second.preamble


def _without_margin(block: Block) -> Block:
    margin = min(next(i for i, text in enumerate(row.texts) if text) for row in block.rows)
    return block.but(rows=[SheetRow(row.n, row.texts[margin:]) for row in block.rows])


def _upright(block: Block) -> Block:
    """Turns a table whose totals run along the top."""
    top, *body = block.rows
    across = top.texts[2:] and all(map(spans_in, top.texts[1:]))
    if not (across and body) or any(_has_totals(cell(row, 0)) for row in body):
        return block
    columns = range(max(len(row.texts) for row in block.rows))
    return block.but(rows=[SheetRow(top.n, [cell(row, i) for row in block.rows]) for i in columns])


def _has_totals(text: str) -> bool:
    return is_date(text) or bool(spans_in(text))


def _headings_and_body(block: Block) -> tuple[list[str], list[SheetRow]]:
    first, *rest = block.rows
    if not any(row.texts[1:] for row in block.rows):
        is_heading = headings.score(first.texts) and not dice_in(first.texts[0])
    elif _has_totals(first.texts[0]):
        is_heading = False
    elif rest and not first.texts[0] and headings.is_roll(cell(rest[0], 0)):
        first, *rest = rest
        is_heading = True
    else:
        numbers = [i for i, text in enumerate(first.texts) if _has_totals(text)]
        below = bool(rest) and _has_totals(cell(rest[0], 0))
        is_heading = below or not numbers or headings.is_roll(first.texts[0])
    return (first.texts, rest) if is_heading else ([], block.rows)


def _with_ends_joined(top: list[str], body: list[SheetRow]) -> tuple[list[str], list[SheetRow]]:
    """Makes one column of two such as `From` and `To`."""
    for i, (low, high) in enumerate(pairwise(map(headings.key, top))):
        if (
            low in headings.LOW
            and high in headings.HIGH
            and not any(map(headings.is_roll, top[:i]))
        ):
            rows = []
            for row in body:
                a, b = cell(row, i), cell(row, i + 1)
                totals = f"{a} to {b}" if a and b else a or (b and f"up to {b}")
                rows.append(SheetRow(row.n, [*row.texts[:i], totals, *row.texts[i + 2 :]]))
            return [*top[:i], "Roll", *top[i + 2 :]], rows
    return top, body


def _column(body: list[SheetRow], i: int) -> list[str]:
    return [text for row in body if (text := cell(row, i)) and not _NOTHING.fullmatch(text)]


def _holds_weights(heading: str, body: list[SheetRow], i: int) -> bool:
    """A column that is headed `%` may instead have the totals of a d100."""
    texts, key = _column(body, i), headings.key(heading)
    if key not in headings.WEIGHT and not (texts and all(text.endswith("%") for text in texts)):
        return False
    numbers = [ranges.weight_in(text) for text in texts]
    if any(n is None and _has_totals(text) for n, text in zip(numbers, texts, strict=True)):
        return False
    return any(numbers) and numbers != [*range(1, 101)]


def _is_index(top: list[str], body: list[SheetRow], i: int) -> bool:
    return i == 0 and bool(top[1:]) and _column(body, 0) == [str(n + 1) for n in range(len(body))]


def _roll_columns(top: list[str], body: list[SheetRow], weight: int | None) -> list[int]:
    """The first column of totals, and any others that carry it on or stand in its place."""
    found: list[int] = []
    first: list[int] = []
    last = 0
    for i in range(max((len(row.texts) for row in body), default=0)):
        texts, heading = _column(body, i), "".join(top[i : i + 1])
        named, totals = headings.is_roll(heading), [text for text in texts if _has_totals(text)]
        if i == weight or not totals or (2 * len(totals) < len(texts) and (found or not named)):
            continue
        ends = [end for text in totals for span in spans_in(text) for end in span if end]
        rising = bool(ends) and ends == sorted(ends) and len({*totals}) == len(totals)
        ranged = not all(map(str.isdecimal, totals))
        if not found:
            elsewhere = any(map(headings.is_roll, top[i + 1 :])) and not ranged
            is_roll = named or (
                (i == 0 or (rising and ranged and ends[0] <= 11))
                and not elsewhere
                and (weight is None or ranged or bool(dice_in(heading)))
            )
        else:
            follows = rising and ends[0] == last + 1 and i > found[-1] + 1
            alike = rising and ranged and first[:1] + first[-1:] == [ends[0], ends[-1]]
            is_roll = (named and (rising or heading == top[found[0]])) or alike
            is_roll = is_roll or (follows and heading in ("", *top[found[0] : found[0] + 1]))
        if is_roll:
            found.append(i)
            first, last = first or ends, max(ends, default=0)
    return found


def _parts(
    block: Block, top: list[str], body: list[SheetRow], rolls: list[int], weight: int | None
) -> list[_Layout]:
    """A table for each column of totals, unless it only carries on from the one before."""
    width = max(len(row.texts) for row in block.rows)
    leading = [i for i in range(rolls[0]) if not _is_index(top, body, i)]
    groups = [[*range(start + 1, end)] for start, end in pairwise([*rolls, width])]
    shared = leading
    for group in reversed(groups):
        group[:] = shared = group or shared
    if leading and groups[-1] != leading:
        groups[0] = leading + groups[0]
    parts: list[_Layout] = []
    for roll, group in zip(rolls, groups, strict=True):
        odds = (
            weight
            if weight and weight in group[1:] and "weight" not in top[weight].lower()
            else None
        )
        part = _layout(block, top, body, roll, [i for i in group if i != odds])
        if odds is not None:
            part = part.but(notes=[f'The column "{top[odds]}" is left out: the totals decide.'])
        if (
            parts
            and len(part.top) == len(parts[-1].top)
            and _first_total(part) > _first_total(parts[-1])
            and _first_total(part) not in _totals(parts[-1])
        ):
            parts[-1].rows.extend(part.rows)
        else:
            parts.append(part)
    return parts


def _first_total(part: _Layout) -> int:
    return next((span[0] or 0 for row in part.rows for span in spans_in(row.texts[0])), 0)


def _totals(part: _Layout) -> range:
    ends = [end for row in part.rows for span in spans_in(row.texts[0]) for end in span if end]
    return range(min(ends, default=0), max(ends, default=0) + 1)


def _layout(
    block: Block, top: list[str], body: list[SheetRow], first: int | None, others: list[int]
) -> _Layout:
    used = [i for i in others if any(cell(row, i) for row in body)]
    heading = SheetRow(0, top)
    rows = (SheetRow(row.n, [cell(row, i) for i in (first, *used)]) for row in body)
    return _Layout(
        block, [cell(heading, i) for i in (first, *used)], [r for r in rows if any(r.texts)]
    )


def _by_totals(layout: _Layout) -> Reading[RandomTable]:
    block, skipped, joined = layout.block, list[SheetRow](), list[SheetRow]()
    kept: list[tuple[SheetRow, list[Span]]] = []
    small = any(row.texts[0][:1].isdecimal() and len(row.texts[0]) < 5 for row in layout.rows)
    for row in layout.rows:
        totals, *results = row.texts
        if is_date(totals) or (small and _SERIAL_DAY.fullmatch(totals)):
            raise Fault(block.place(row), _DATE.format("a range", totals))
        if spans := spans_in(totals):
            kept.append((row, spans))
        elif not totals and kept and row.n == max([kept[-1][0].n, *(r.n for r in joined[-1:])]) + 1:
            above = kept[-1][0].texts
            above[1:] = [
                f"{a} {b}".strip()[:20_000] for a, b in zip(above[1:], results, strict=True)
            ]
            joined.append(row)
        elif _is_aside(row, layout.top):
            skipped.append(row)
        else:
            why = f'"{totals[:60]}" is not a total or a range, such as 7, 2-4 or 12+.'
            raise Fault(block.place(row), why)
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
        notes.append(f"No dice are given, so it is rolled on {dice}, to suit its rows.")
    if not dice:
        low, *_, high = ranges.ends_of(rows) * 2
        raise Fault(
            block.place(),
            f"the rows run from {low} to {high}, and no dice are given. "
            'Name them in the title or above the totals, as in "2d6".',
        )
    if dice.lower() in ("d66", "1d66") and len(_totals(layout)) == 66:
        dice = ranges.one_die(66)
    notes += ranges.notes_on_reach(rows, dice)
    return reading.but(record=reading.record.but(dice=dice))


def _is_aside(row: SheetRow, top: list[str]) -> bool:
    """Whether a row with no totals is a note, a sum or a result that cannot come up."""
    first = row.texts[0]
    if not first or first == top[0] or _NOTHING.fullmatch(first) or _TOTAL.fullmatch(first):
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


def _by_weight(layout: _Layout, weighted: bool) -> Reading[RandomTable]:
    block, kept, weights, skipped = layout.block, [], [], []
    if headings.are_a_roster(layout.top):
        raise Fault(block.place(), "this looks like a roster, not a table. Try decklog roster.")
    if any(headings.key(text) in ("card", "copies", "card name") for text in layout.top):
        raise Fault(block.place(), "this looks like a deck, not a table. Try decklog decks.")
    for row in layout.rows:
        weight = ranges.weight_in(row.texts[0]) if weighted else Decimal(1)
        words = [*filter(None, row.texts[1:])]
        if weight == 0 or not words or _TOTAL.fullmatch(words[0]):
            skipped.append(row)
        elif weight is None:
            written = f'"{row.texts[0][:60]}"' if row.texts[0] else "a blank"
            raise Fault(block.place(row), f"{written} is not a weight, such as 3 or 25%.")
        else:
            kept.append(row)
            weights.append(weight)
    notes = block.note(skipped, "Skipped {}: a sum, or a result with no chance or no words.")
    spans = ranges.shared_out(weights)
    reading = _reading(layout, [*zip(kept, spans, strict=True)], notes)
    total = spans[-1][1] or 0
    dice = dice_in(block.title) or next(filter(headings.is_roll, filter(dice_in, layout.top)), "")
    if dice and ranges.reach(dice) == (1, total):
        return reading.but(record=reading.record.but(dice=dice))
    totals = ranges.totals_on(dice) if dice and not weighted else []
    if len(totals) == total:
        rows = (r.but(low=n, high=n) for r, n in zip(reading.record.rows, totals, strict=True))
        notes.append(f"The rows have no totals, so they take those of {dice} in order.")
        return reading.but(record=reading.record.but(dice=dice, rows=tuple(rows)))
    if dice:
        what = f"the weights add up to {total:,}" if weighted else f"there are {total:,} results"
        raise Fault(block.place(), f"{what}, which does not suit {dice}. Give each row its totals.")
    dice = ranges.one_die(total)
    how = "by their weights" if weighted else "equally"
    notes.append(f"The rows have no totals, so they share a {dice} {how}.")
    if any("%" in text for text in (layout.top[0], kept[0].texts[0])) and sum(weights) != 100:
        notes.append(f"The chances add up to {sum(weights)}%, not 100%.")
    return reading.but(record=reading.record.but(dice=dice))


def _reading(
    layout: _Layout, entries: list[tuple[SheetRow, Span]], notes: list[str]
) -> Reading[RandomTable]:
    """The table but for its dice. A cell with no heading belongs with the one to its left."""
    block, top = layout.block, layout.top
    if not entries or not top[1:]:
        raise Fault(block.place(), "there are no results to roll for.")
    for heading in top[1:]:
        if top[2:] and re.fullmatch(r"[0-9]{4}-[0-9-]{5}|[0-9]{2}:[0-9]{2}:00", heading):
            raise Fault(block.place(), _DATE.format("a heading", heading))
    starts = [i for i, heading in enumerate(top) if i == 1 or (i and heading)]
    if starts[1:] and not top[-1] and block.sheet.separator:
        long = next(row for row in layout.rows if row.texts[-1])
        raise Fault(block.place(long), TOO_MANY_CELLS)
    columns = told_apart([as_name(top[i]) or "Result" for i in starts]) if starts[1:] else []
    rows, blank = [], []
    for row, span in entries:
        cells = [", ".join(filter(None, row.texts[a:b])) for a, b in pairwise([*starts, len(top)])]
        if not any(cells):
            blank.append(row)
        rows.append(row_of(span, columns, cells))
    notes += [*layout.notes, *block.note(blank, "There is no result on {}, so a dash is given.")]
    table = RandomTable("", "", tuple(rows), tuple(columns))
    return Reading(table, [block.place(row) for row, _ in entries], notes)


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
