"""Writes Markdown in which users' text stays text, whatever a blog's own reader allows."""

import re
from collections.abc import Iterator
from itertools import count
from textwrap import indent

from decklog.render.markdown_tree import MarkdownNode
from decklog.render.text import printable

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "{": "&#123;", "$": "&#36;", "~": "&#126;"}
"""Not every reader lets a backslash escape these. A site generator would act on a brace."""
_MARKS = re.compile(r"[\\`*_\[\]|#&<>{$~]|^[-+=:]|!$")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_AROUND = {"em": "*", "strong": "**", "s": "~~"}


def escaped(text: str) -> str:
    """Escapes text and puts it on one line, so that it cannot end a heading or begin a block."""
    line = _MARKS.sub(lambda m: _ENTITIES.get(m[0], f"\\{m[0]}"), _one_line(text))
    return _LIST_NUMBER.sub(r"\1\\\2", line)


def written(node: MarkdownNode) -> str:
    inner = [written(child) for child in node.children]
    match node.kind:
        case "root" | "list_item":
            return "\n\n".join(inner)
        case "softbreak" | "hardbreak":
            return "  \n"
        case "em" | "strong" | "s":
            return "".join((_AROUND[node.kind], *inner, _AROUND[node.kind]))
        case "link":
            return f"[{''.join(inner)}]({node.address})"
        case "heading":
            return f"#### {''.join(inner)}"
        case "blockquote":
            return quoted("\n\n".join(inner))
        case "bullet_list" | "ordered_list":
            return "\n".join(_items(node, inner))
        case "fence" | "code_block":
            return "  \n".join(map(escaped, node.text.splitlines()))
        case "hr":
            return "* * *"
        case "thead":
            return f"{inner[0]}|{' --- |' * len(node.children[0].children)}\n"
        case "tr":
            return f"| {' | '.join(inner)} |\n"
    return "".join(inner) or escaped(node.text)


def quoted(markdown: str) -> str:
    return indent(markdown.rstrip(), "> ", lambda _: True)


def _items(node: MarkdownNode, items: list[str]) -> Iterator[str]:
    for number, item in zip(count(int(node.text or 1)), items):
        bullet = f"{number}. " if node.kind == "ordered_list" else "- "
        yield bullet + indent(item, " " * len(bullet)).lstrip()


def _one_line(text: str) -> str:
    """Joins the lines. A leading space before a list's mark is made unbreakable, to disarm it."""
    line = re.sub(r"\s+", " ", printable(text))
    return re.sub(r"^ (?=[-+=:]|\d+[.)])", "\N{NO-BREAK SPACE}", line)
