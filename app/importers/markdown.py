"""The tables in a Markdown page, as plain text."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from markdown_it.token import Token

from decklog.domain.errors import BadInput
from decklog.domain.markdown_work import LimitedParser, TooMuchWork
from decklog.importers.grids import LONGEST_CELL, MOST_CELLS, Grid, tidied

LONGEST_PAGE = 200_000

_PARSER = LimitedParser(most_tokens=4 * MOST_CELLS)
_CELL_BORDER = re.compile(r"(?<!\\)\|")


def read_markdown(text: str, path: Path) -> list[Grid]:
    """Each table is named by the heading above it."""
    if len(text) > LONGEST_PAGE:
        raise BadInput(f"{path} has over {LONGEST_PAGE:,} characters. Save its table as CSV.")
    for n, line in enumerate(text.split("\n"), start=1):
        if len(line) > LONGEST_CELL:
            raise BadInput(f"{path}, line {n}: this has over {LONGEST_CELL:,} characters.")
    try:
        return [Grid(name, tidied(rows, path)) for name, rows in _tables(text)]
    except TooMuchWork:
        raise BadInput(
            f"{path} has too many quotations or missing cells to be read. "
            "Copy the table alone into a new file, or save it as CSV."
        ) from None


def _tables(text: str) -> Iterator[tuple[str, list[tuple[int, list[str]]]]]:
    lines, title = text.split("\n"), ""
    rows: list[tuple[int, list[str]]] = []
    for token, following in pairwise([*_PARSER.tokens(text), Token("", "", 0)]):
        match token.type:
            case "heading_open":
                title = _plain(following)
            case "tr_open" if token.map:
                rows.append((token.map[0] + 1, []))
            case "th_open" | "td_open":
                rows[-1][1].append(_plain(following))
            case "tr_close":
                # The parser drops cells beyond the last heading, which would hide a slip.
                n, cells = rows[-1]
                cells += _CELL_BORDER.split(lines[n - 1].strip("> \t").removeprefix("|"))[
                    len(cells) :
                ]
            case "table_close":
                yield title or f"line {rows[0][0]}", rows
                rows = []


def _plain(inline: Token) -> str:
    return "".join(
        " " if part.content.startswith("<br") else part.content * (part.type != "html_inline")
        for part in inline.children or ()
    )
