"""Writes forum BBCode in which users' text stays text."""

import re

from decklog.render.markdown_tree import MarkdownNode
from decklog.render.text import printable

_TAGS = {"em": "i", "strong": "b", "s": "s", "heading": "b", "th": "b", "blockquote": "quote"}
_BLOCKS = ("root", "list_item", "blockquote")
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def escaped(text: str) -> str:
    """Breaks each tag with an invisible character, as no escape works on every forum."""
    return re.sub(r"[\[<]", "\\g<0>\N{WORD JOINER}", printable(text))


def superscript(number: int) -> str:
    """A number in raised characters, since not every forum has a tag for that."""
    return str(number).translate(_SUPERSCRIPT)


def written(node: MarkdownNode) -> str:
    pieces = [written(child) for child in node.children]
    inner = ("\n\n" if node.kind in _BLOCKS else "").join(pieces) or escaped(node.text)
    match node.kind:
        case "softbreak" | "hardbreak":
            return "\n"
        case "link":
            return f"[url={node.address}]{inner}[/url]"
        case "ordered_list" if node.text != "1":  # A forum's list can only count from 1.
            numbered = enumerate(pieces, start=int(node.text))
            return "\n".join(f"{number}. {item}" for number, item in numbered)
        case "bullet_list" | "ordered_list":
            items = "".join(f"[*]{item}\n" for item in pieces)
            opening = "[list=1]" if node.kind == "ordered_list" else "[list]"
            return f"{opening}\n{items}[/list]"
        case "fence" | "code_block":
            return f"[code]{inner.rstrip()}[/code]"
        case "hr":
            return "* * *"
        case "tr":
            return f"{' | '.join(pieces)}\n"
    return f"[{tag}]{inner}[/{tag}]" if (tag := _TAGS.get(node.kind)) else inner
