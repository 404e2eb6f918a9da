"""Players' Markdown as HTML that runs nothing and loads nothing, or as a tree for other formats."""

from collections.abc import Iterator
from urllib.parse import quote

from markdown_it.tree import SyntaxTreeNode

from decklog.domain.frozen import Frozen
from decklog.render.markdown_reader import PARSER, read
from decklog.render.text import printable


def as_html(markdown: str) -> str:
    """Raw HTML stays text, a picture from elsewhere is only a link, and line breaks are kept."""
    page = PARSER.renderer.render(read(markdown), PARSER.options, {})
    return printable(page)  # An entity such as `&#x202e;` can spell a control character.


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
    return Node("root", "", tuple(_nodes(SyntaxTreeNode(read(markdown)))))


def _nodes(parent: SyntaxTreeNode) -> Iterator[Node]:
    for node in parent.children:
        yield Node(node.type, _text(node), tuple(_nodes(node)))
        if node.type == "link" and (title := node.attrs.get("title")):
            yield Node("text", f" ({title})", ())  # Only a web page can show it on the link.


def _text(node: SyntaxTreeNode) -> str:
    match node.type:
        case "link":
            return str(node.attrs["href"])
        case "ordered_list":
            return str(node.attrs.get("start", 1))
    return "" if node.children else node.content
