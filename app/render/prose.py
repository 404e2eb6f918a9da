"""Players' Markdown as HTML that runs nothing and loads nothing, or as a tree for other formats."""

from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from decklog.domain.frozen import Frozen
from decklog.render.text import printable

_SCHEMES = ("http://", "https://", "mailto:")
_DEEPEST = 12
"""Whatever is nested further is plain text, as Typst follows a tree only so far."""


class _Reader(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802 (the library's name)
        return url.strip().lower().startswith(_SCHEMES)


_READER = (
    _Reader("commonmark", {"html": False, "breaks": True})
    .enable(["table", "strikethrough"])
    .disable("image")
)


def as_html(markdown: str) -> str:
    """Raw HTML stays text, a picture from elsewhere is only a link, and line breaks are kept."""
    return str(_READER.render(printable(markdown)))


class Node(Frozen):
    """`kind` is markdown-it's name for it, such as `paragraph`, `em` or `bullet_list`.

    `text` is the words of a leaf, the address of a link, or the first number of an ordered list.
    """

    kind: str
    text: str
    children: tuple["Node", ...]

    @property
    def address(self) -> str:
        """A link's, with no character that could end the markup round it."""
        return quote(self.text, safe="%/:?#=&@+,;")


def as_tree(markdown: str) -> Node:
    """Read just as it is for HTML."""
    return Node("root", "", _nodes(SyntaxTreeNode(_READER.parse(printable(markdown)))))


def _nodes(parent: SyntaxTreeNode, depth: int = 0) -> tuple[Node, ...]:
    if depth > _DEEPEST:
        leaves = (token.content for token in parent.to_tokens())
        return (Node("text", "".join(leaves), ()),)
    return tuple(Node(node.type, _text(node), _nodes(node, depth + 1)) for node in parent.children)


def _text(node: SyntaxTreeNode) -> str:
    match node.type:
        case "link":
            return str(node.attrs["href"])
        case "ordered_list":
            return str(node.attrs.get("start", 1))
    return "" if node.children else node.content
