"""Reads a player's decks from a spreadsheet, a page of text or Foundry's JSON."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from decklog.domain.chance.decks import checked
from decklog.domain.log.homemade import Card, Deck
from decklog.domain.play.shelving import MOST_DECKS
from decklog.importers import datasworn, foundry, headings
from decklog.importers.blocks import TOO_MANY_CELLS, Block, Passage, cell, contents_of, filled
from decklog.importers.cards import gathered
from decklog.importers.cells import SheetRow, quoted
from decklog.importers.drafts import Draft, Fault, Reading, Shelving, finished
from decklog.importers.json_items import Item
from decklog.importers.pasted import items_of
from decklog.importers.ranges import dice_in, spans_in

_A_TABLE = "this looks like a random table, not a deck. Try decklog tables."
_COUNT = re.compile(r"[x×]? ?([0-9]{1,9})(?:[.,]0+)? ?(?:[x×]|cop(?:y|ies)|cards?)?", re.I)
_COUNT_BEFORE = re.compile(r"(?:([0-9]{1,9}) ?[x×]|[x×]([0-9]{1,9})|\(([0-9]{1,3})\)):? (.+)", re.I)
_COUNT_AFTER = re.compile(
    r" (?:[x×] ?([0-9]{1,9})|[(\[][x×]?([0-9]{1,3})(?:[x×]| cop(?:y|ies)| cards?)?[)\]])$", re.I
)
_NUMBER = re.compile(r"([0-9]{1,4})([.):]| [-–—])? (?!of )(.+)")
_TEXT_BREAK = re.compile(r": | [-–—] ")
_PICTURE = re.compile(r"\b(image|img|art|artwork|icon|url|file|filename|path)\b")
_TOTAL = re.compile(r"(grand )?(totals?|sum)( cards)?:?( [0-9]+( cards)?)?", re.I)


def read_decks(path: Path, name: str | None = None) -> list[Deck]:
    """The decks in a file, or the one after a `#`. `name` renames the only one."""
    return finished(Shelving("deck", MOST_DECKS, checked), path, name, _drafts)


def _drafts(path: Path, notes: list[str]) -> Iterator[Draft[Deck]]:
    contents = contents_of(path, notes)
    if items := [each for each in contents if isinstance(each, Item)]:
        yield from _in_json(items)
    blocks: list[Block] = []
    for part in contents:
        if isinstance(part, Passage):
            title, others, lines = items_of(part)
            if lines:
                block = Block(title, [SheetRow(line.n, [line.text]) for line in lines])
                marked = lines[0].bulleted or any(_listed(x.text).copies > 1 for x in lines)
                prose = not marked and all(line.text.endswith((".", ":")) for line in lines)
                read = partial(
                    _from_list, block, block.note(others, "Skipped {}: not in the list.")
                )
                yield Draft(title, block.place(), read, prose or not lines[1:])
        elif isinstance(part, Block) and blocks and _carries_on(blocks[-1], part):
            blocks[-1].rows.extend(part.rows[1:])
        elif isinstance(part, Block):
            blocks.append(part)
    for block in blocks:
        yield from _in_grid(block)


def _carries_on(first: Block, second: Block) -> bool:
    """Whether a sheet only repeats its headings, as it does at the top of each printed page."""
    same = first.rows[0].texts == second.rows[0].texts and first.sheet is second.sheet
    return same and bool(first.sheet.rows) and not second.preamble


def _in_json(items: list[Item]) -> list[Draft[Deck]]:
    if drafts := [*foundry.decks_in(items)]:
        return drafts
    if any(map(foundry.is_table, items)) or any(datasworn.tables_in(items)):
        raise Fault("", _A_TABLE)
    raise Fault("", "this JSON has none of Foundry's Cards in it.")


def _from_list(block: Block, notes: list[str]) -> Reading[Deck]:
    rows = (
        block.rows[1:]
        if headings.key(filled(block.rows[0])[0]) in ("card", "cards", "name", "title", "card name")
        else block.rows
    )
    notes += block.note(
        (row for row in rows if _TOTAL.fullmatch(filled(row)[0])), "Skipped {}: a sum."
    )
    rows = [row for row in rows if not _TOTAL.fullmatch(filled(row)[0])]
    lines = [filled(row)[0] for row in rows]
    openings = [line.partition(" ")[0] for line in lines]
    if dice_in(block.title) or sum(map(_is_range, openings)) > len(lines) // 4:
        raise Fault(block.place(), _A_TABLE)
    cards = [*map(_listed, lines)]
    numbered = [
        found
        for line in lines
        if (found := _NUMBER.fullmatch(line)) and not _COUNT_BEFORE.match(line)
    ]
    if numbered[1:] and len(numbered) == len(lines):
        in_order = [int(each[1]) for each in numbered] == [*range(1, len(lines) + 1)]
        are_copies = not in_order and not any(each[2] in (".", ")") for each in numbered)
        cards = [_listed(f"{each[1]}x {each[3]}" if are_copies else each[3]) for each in numbered]
        how = "its number of copies" if are_copies else "its place in the list"
        notes.append(f"The number before each card is taken as {how}.")
    elif numbered:
        notes.append(
            f'The number in "{numbered[0][0][:60]}" is part of its name. For copies, write "3x".'
        )
    return gathered(zip(map(block.place, rows), cards, strict=True), notes)


def _is_range(text: str) -> bool:
    return any(low != high for low, high in spans_in(text))


def _listed(line: str) -> Card:
    """Reads `3x Quiet week`, `Fever x2` or `Fever (2): One force rests`."""
    if before := _COUNT_BEFORE.fullmatch(line):
        line = before[4]
    name, text = (*_TEXT_BREAK.split(line, maxsplit=1), "")[:2]
    if before:
        return Card(name, text, int(before[1] or before[2] or before[3]))
    if after := _COUNT_AFTER.search(name):
        return Card(name[: after.start()], text, int(after[1] or after[2]))
    if (
        (after := _COUNT_AFTER.search(f" {text}"))
        and (after[2] or not after.start())
        and re.search("[x×c]", after[0])
    ):
        return Card(name, text[: after.start()].strip(), int(after[1] or after[2]))
    return Card(name, text)


def _in_grid(block: Block) -> Iterator[Draft[Deck]]:
    """Yields the grid's deck, or one for each name in its `Deck` column."""
    first, *rest = block.rows
    if not any(filled(row)[1:] for row in block.rows):
        yield Draft(block.title, block.place(), partial(_from_list, block, []))
        return
    known = headings.score(first.texts)
    counted_below = rest and any(map(_COUNT.fullmatch, rest[0].texts))
    headed = known or (counted_below and not any(map(_COUNT.fullmatch, first.texts)))
    top, body = (first.texts, rest) if headed else ([], block.rows)
    keys = [*map(headings.key, top)]
    decks = defaultdict(list)
    name = block.title
    for row in body:
        name = (cell(row, keys.index("deck")) if "deck" in keys else "") or name
        decks[name].append(row)
    doubtful = not known or _is_table(top, body)
    for name, rows in decks.items():
        yield Draft(name, block.place(), partial(_from_grid, block, top, rows), doubtful)


def _is_table(top: list[str], body: list[SheetRow]) -> bool:
    if {*map(headings.key, top)} & {"card", "card name", *headings.COPIES}:
        return False
    firsts = [filled(row)[0] for row in body]
    return any(map(headings.is_roll, top[:1])) or sum(map(_is_range, firsts)) > len(body) // 4


def _from_grid(block: Block, top: list[str], body: list[SheetRow]) -> Reading[Deck]:
    if _is_table(top, body):
        raise Fault(block.place(), _A_TABLE)
    if headings.are_a_roster(top) and "card" not in map(headings.key, top):
        raise Fault(block.place(), "this looks like a roster, not a deck. Try decklog roster.")
    notes: list[str] = []
    name, copies, others = _columns(block, top, body, notes)
    cards, skipped, uncounted = [], [], []
    wide = all(filled(row)[1:] for row in body[:-1][:20])
    for row in body:
        if top and block.sheet.separator and row.texts[len(top) :]:
            raise Fault(block.place(row), TOO_MANY_CELLS)
        written, title = cell(row, copies), cell(row, name)
        count = _COUNT.fullmatch(written or "1")
        is_note = not filled(row)[1:] and (
            not title or (wide and copies is not None and row is body[-1] and len(title) > 30)
        )
        if is_note or _TOTAL.fullmatch(title or filled(row)[0]) or (count and int(count[1]) == 0):
            skipped.append(row)
            continue
        if not count:
            raise Fault(block.place(row), f'"{written[:60]}" is not a number of copies.')
        if not title:
            raise Fault(block.place(row), "the card has no name.")
        if copies is not None and not written:
            uncounted.append(row)
        text = "; ".join(label + cell(row, i) for i, label in others.items() if cell(row, i))
        cards.append((block.place(row), Card(title, text, int(count[1]))))
    notes += block.note(skipped, "Skipped {}: a note, a sum or a card with no copies.")
    notes += block.note(uncounted, "No copies are given on {}, so one is assumed.")
    return gathered(cards, notes)


def _columns(
    block: Block, top: list[str], body: list[SheetRow], notes: list[str]
) -> tuple[int, int | None, dict[int, str]]:
    """The columns of names and of copies, and those that make up the text, each with its label."""
    width = len(top) or max(len(row.texts) for row in body)
    keys = [*map(headings.key, top)] or [""] * width
    columns = [[text for row in body if (text := cell(row, i))] for i in range(width)]
    numeric = [i for i, texts in enumerate(columns) if texts and all(map(_COUNT.fullmatch, texts))]
    serial = [i for i in numeric if _is_serial(columns[i])]
    worded = [i for i, texts in enumerate(columns) if texts and i not in numeric]
    named = [keys.index(key) for key in headings.CARD if key in keys]
    name = next(iter([i for i in named if i in worded] or named or worded or numeric), 0)
    copies = next((keys.index(key) for key in headings.COPIES if key in keys), None)
    if not named:
        notes.append(f'No column is headed "Card" or "Name", so column {name + 1} names the cards.')
    if copies is None:
        maybe = ("", "number", "no", "n", "#", "num", "x", "frequency", "weight")
        guesses = [i for i in numeric if keys[i] in maybe and i not in (name, *serial)]
        if guesses:
            copies = guesses[0]
            notes.append(f"Column {copies + 1} is taken as the number of copies.")
        elif figures := [top[i] for i in numeric if i not in (name, *serial)]:
            notes.append(
                f'Each row is one card. If "{figures[0][:60]}" counts them, head it "Copies".'
            )
    rest = [i for i in range(width) if columns[i] and i not in (name, copies) and keys[i] != "deck"]
    left = [
        i
        for i in rest
        if keys[i] in headings.INDEX
        or (i in serial and keys[i] in ("", "card"))
        or _PICTURE.search(keys[i])
    ]
    if left:
        labels = (top[i] if keys[i] else str(i + 1) for i in left)
        notes.append(f"These columns are left out: {quoted(labels)}.")
    rest = sorted((i for i in rest if i not in left), key=lambda i: keys[i] not in headings.TEXT)
    return name, copies, {i: "" if keys[i] in ("", *headings.TEXT) else f"{top[i]}: " for i in rest}


def _is_serial(texts: list[str]) -> bool:
    """Whether the numbers only count the rows, and so say nothing of copies."""
    if not all(map(str.isdecimal, texts)):
        return False
    return len(texts) > 1 and [*map(int, texts)] == [
        *range(int(texts[0]), int(texts[0]) + len(texts))
    ]
