"""A note's Markdown as a tree, from which each format of report writes it out."""

from urllib.parse import quote

from decklog.domain.frozen import Frozen


class MarkdownNode(Frozen):
    """`kind` is markdown-it's name for it, such as `paragraph`, `em` or `bullet_list`.

    `text` is the words of a leaf, the address of a link, or the first number of an ordered list.
    """

    kind: str
    text: str
    children: tuple["MarkdownNode", ...]

    @property
    def address(self) -> str:
        """A link's address, with any character that could end the markup round it escaped."""
        return quote(self.text, safe="%/:?#=&@+,;")
