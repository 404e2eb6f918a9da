"""Opens a file of tables or cards, going by its contents and not by its name."""

import re
from collections.abc import Sequence
from pathlib import Path

from decklog.domain.errors import BadInput
from decklog.importers.cells import quoted
from decklog.importers.files import read_text
from decklog.importers.homemade.blocks import Block, blocks_in
from decklog.importers.homemade.delimited import as_sheet
from decklog.importers.homemade.drafts import FaultInFile
from decklog.importers.homemade.json_items import Item, is_json, items_in
from decklog.importers.homemade.pages import TextRun, parts_of
from decklog.importers.sheets import read_sheets, workbook_mark

_FENCE = re.compile(r"^(```|~~~)[\w -]*+$", re.MULTILINE)
_COMMENT = re.compile(r"^(//|#).*", re.MULTILINE)
_UNREAD = re.compile(r"\s*+(<\?xml|<!doctype|<html|<table|%PDF|\{\\rtf)", re.IGNORECASE)


def contents_of(path: Path, notes: list[str]) -> Sequence[Block | TextRun | Item]:
    """The grids and passages in a file, or else its JSON records."""
    if workbook_mark(path):
        found, others = read_sheets(path, "", lambda _: 1)
        if others:
            notes.append(f"These hidden sheets are not read: {quoted(others)}.")
        return [block for each in found for block in blocks_in(each.sheet, notes)]
    text = _FENCE.sub("", read_text(path))
    if not text.strip():
        raise BadInput(f"{path} is empty.")
    if is_json(bare := _COMMENT.sub("", text)):
        return items_in(bare)
    if _UNREAD.match(text):
        raise FaultInFile(
            "", "this kind of file cannot be read. Copy the rows into a plain text file."
        )
    if sheet := as_sheet(text, path):
        return [*blocks_in(sheet, notes)]
    return parts_of(text, notes)
