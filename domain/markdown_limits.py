"""Parses Markdown with no more work than is in proportion to its length.

Left to itself, the parser may read on to the end from each quotation, and it fills out a table's
short rows with any number of empty cells.
"""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

_WORK_PER_CHARACTER = 50
_WORK_FOR_ANY_TEXT = 20_000
_STEP = 10
"""The work of making a token or of coming to a line. Reading a character counts as 1."""


class TooMuchWork(Exception):
    """The parser was stopped before the end of the text."""


class LimitedParser(MarkdownIt):
    """A parser of CommonMark with tables, which gives up after `most_tokens` block tokens."""

    def __init__(self, most_tokens: int, **options: object) -> None:
        super().__init__("commonmark", options)
        self._most_tokens = most_tokens
        self.enable("table")
        reading_ahead = ["paragraph", "reference", "blockquote", "list"]
        self.block.ruler.before("table", "count_work", self._count_work, {"alt": reading_ahead})

    def tokens(self, text: str) -> list[Token]:
        """The parsed text, or else it raises `TooMuchWork`."""
        return self.parse(text, {"work_left": _WORK_FOR_ANY_TEXT + _WORK_PER_CHARACTER * len(text)})

    def _count_work(self, state: StateBlock, line: int, _end: int, _silent: bool) -> bool:
        """A rule that matches nothing, and is tried first whenever the parser looks at a line."""
        state.env["work_left"] -= _STEP + state.eMarks[line] - state.bMarks[line]
        made = len(state.tokens)
        if made > self._most_tokens or state.env["work_left"] < _STEP * made:
            raise TooMuchWork
        return False
