"""Reads a player's Markdown into tokens that every format can show.

Any text at all may be stored, so none is refused. What cannot be shown as Markdown, in full and at
a cost in proportion to its length, is shown as it was typed.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from decklog.domain.markdown_limits import LimitedParser, TooMuchWork
from decklog.render.markdown_tree import MarkdownNode
from decklog.render.text import printable

_DEEPEST = 20
"""Lists, items, quotations and emphasis inside one another. The parser drops what is deeper."""
_MOST_TOKENS = 40_000
"""About 12,000 cells or 8,000 items, each of which takes Typst tens of kilobytes to set."""
_REPEATED_PER_CHARACTER = 5
_REPEATED_IN_ANY_TEXT = 2_000
_INDENT = 5
"""About the most characters that one level of nesting puts before a line."""

_SCHEMES = ("http://", "https://", "mailto:")
_LANGUAGE = re.compile(r"[a-z0-9+#-]{0,20}")
_TABLE_MARKS = re.compile(r"[\s|\\>]")


class _Parser(LimitedParser):
    def validateLink(self, url: str) -> bool:  # noqa: N802 (the library's name)
        return url.strip().lower().startswith(_SCHEMES)


PARSER = _Parser(
    _MOST_TOKENS,
    html=False,
    breaks=True,
    maxNesting=_DEEPEST,
    inline_definitions=True,
    store_labels=True,
)
PARSER.enable("strikethrough").disable("image")


def read(markdown: str) -> list[Token]:
    """Parses Markdown. A block that would lose words, or a text too costly, is left as typed."""
    text = printable(markdown)
    lines = text.split("\n")
    try:
        parsed = PARSER.tokens(text)
    except TooMuchWork:
        return _as_typed(lines)
    tokens: list[Token] = []
    for block in _blocks(parsed):
        if _is_too_deep(block) or _hides_words(block, lines):
            tokens += _as_typed(_source(block[0], lines))
        else:
            tokens += block
    if _repeated(tokens) > _REPEATED_IN_ANY_TEXT + _REPEATED_PER_CHARACTER * len(text):
        return _as_typed(lines)
    return list(_with_unused_addresses(tokens, lines))


def _blocks(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """The tokens of each outermost paragraph, list, table or the like."""
    start = 0
    for end, depth in enumerate(accumulate(token.nesting for token in tokens), start=1):
        if depth == 0:
            yield tokens[start:end]
            start = end


def _flattened(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from token.children or ()


def _source(token: Token, lines: Sequence[str]) -> Sequence[str]:
    first, end = token.map or (0, 0)
    return lines[first:end]


def _is_too_deep(block: Sequence[Token]) -> bool:
    return max(accumulate(token.nesting for token in _flattened(block))) >= _DEEPEST


def _hides_words(block: Sequence[Token], lines: Sequence[str]) -> bool:
    """Markdown leaves out the words after an opening fence, and cells beyond the last heading."""
    typed = kept = 0
    for token in block:
        if token.type == "fence" and not _LANGUAGE.fullmatch(token.info.strip()):
            return True
        if token.type == "tr_open":
            typed, kept = len(_TABLE_MARKS.sub("", "".join(_source(token, lines)))), 0
        elif token.type == "inline":
            kept += len(_TABLE_MARKS.sub("", token.content))
        elif token.type == "th_close":
            typed = 0  # The headings are all kept, and their line may begin with a bullet.
        elif token.type == "tr_close" and kept < typed:
            return True
    return False


def _repeated(tokens: Sequence[Token]) -> int:
    """The characters that may be typed once and written often: addresses, and indentation."""
    addresses = sum(len(address) + len(title) for _, address, title in _links(tokens))
    return addresses + sum(_INDENT * token.level * token.content.count("\n") for token in tokens)


def _links(tokens: Sequence[Token]) -> Iterator[tuple[str, str, str]]:
    """The label that each link refers to, if any, and its address and title."""
    for token in _flattened(tokens):
        if token.type == "link_open":
            address, title = token.attrs["href"], token.attrs.get("title", "")
            yield token.meta.get("label", ""), str(address), str(title)


def _with_unused_addresses(tokens: Sequence[Token], lines: Sequence[str]) -> Iterator[Token]:
    """A line such as `[map]: https://example.org` is shown as typed, unless a link uses it."""
    used = set(_links(tokens))
    for token in tokens:
        if token.type != "definition":
            yield token
        elif (token.meta["id"], token.meta["url"], token.meta["title"]) not in used:
            yield from _as_typed(_source(token, lines))


def _as_typed(lines: Sequence[str]) -> list[Token]:
    """Paragraphs in which no character is markup."""
    tokens = []
    for paragraph in re.split(r"\n{2,}", "\n".join(line.strip() for line in lines).strip()):
        pieces = [
            Token("softbreak", "br", 0) if piece == "\n" else Token("text", "", 0, content=piece)
            for piece in re.split("(\n)", paragraph)
        ]
        tokens += [
            Token("paragraph_open", "p", 1, block=True),
            Token("inline", "", 0, children=pieces),
            Token("paragraph_close", "p", -1, block=True),
        ]
    return tokens


def as_html(markdown: str) -> str:
    """Raw HTML stays text, a picture from elsewhere is only a link, and line breaks are kept."""
    page = PARSER.renderer.render(read(markdown), PARSER.options, {})
    return printable(page)  # An entity such as `&#x202e;` can spell a control character.


def as_tree(markdown: str) -> MarkdownNode:
    """The Markdown as a tree for other formats, read just as it is for HTML."""
    return MarkdownNode("root", "", tuple(_nodes(SyntaxTreeNode(read(markdown)))))


def _nodes(parent: SyntaxTreeNode) -> Iterator[MarkdownNode]:
    for node in parent.children:
        yield MarkdownNode(node.type, _text(node), tuple(_nodes(node)))
        if node.type == "link" and (title := node.attrs.get("title")):
            # Only a web page can show it on the link.
            yield MarkdownNode("text", f" ({title})", ())


def _text(node: SyntaxTreeNode) -> str:
    match node.type:
        case "link":
            return str(node.attrs["href"])
        case "ordered_list":
            return str(node.attrs.get("start", 1))
    return "" if node.children else node.content
