"""Reduces Markdown and HTML to their words, keeping any dice and calls of other tables."""

import re

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from decklog.importers.cells import tidy

_MARKDOWN = MarkdownIt("commonmark", {"maxNesting": 3})
_MARKED = re.compile(r"[*_`<&\\]|\]\(")
_TIMES = re.compile(r"(?<=[0-9])\*(?=[0-9(])")
_WIKI_LINK = re.compile(r"!?\[\[([^][|#^]*+)([#^][^][|]*+)?(?:\|([^][]*+))?\]\]")
_ROLLER = re.compile(r"^dice(?:-mod|[-+])?: ?([^|]*).*")
_BREAKS = ("br", "p", "div", "li", "tr", "td", "th", "hr", "h1", "h2", "h3", "h4", "h5", "h6")
_STYLES = ("b", "i", "u", "a", "em", "strong", "span", "font", "small", "sup", "sub", "img", "ul")
_UNPAIRED = ("br", "hr", "img", "li")
_TAG = re.compile(rf"</?(?:({'|'.join(_BREAKS)})|{'|'.join(_STYLES)}|center)\b", re.IGNORECASE)


def markdown_words(text: str) -> str:
    """The words of a line of Markdown. Obsidian's `dice: 2d6` gives `2d6`."""
    if _MARKED.search(text):
        words = []
        for part in _MARKDOWN.parseInline(_TIMES.sub(r"\\*", text))[0].children or ():
            if part.type == "code_inline":
                words.append(_ROLLER.sub(r"\1", part.content.replace("\\*", "*")))
            elif part.type.endswith("break"):
                words.append(" ")
            elif part.type == "html_inline" and (tag := _markup(part.content, text)):
                words.append(" " if tag[1] else "")
            elif not part.content.startswith("<!--"):
                words.append(part.content)
        text = "".join(words)
    return tidy(_WIKI_LINK.sub(_linked, text))


def _markup(written: str, line: str) -> re.Match[str] | None:
    """A tag that is meant as one. A stray one among the words, such as `<b>`, is only text."""
    if not (tag := _TAG.match(written)):
        return None
    name, line = tag[0].lstrip("</").lower(), line.strip().lower()
    is_paired = re.search(rf"<{name}\b", line) and f"</{name}>" in line
    is_at_an_end = line.endswith if written.startswith("</") else line.startswith
    is_a_block = tag[1] and is_at_an_end(written.lower())
    return tag if name in _UNPAIRED or is_paired or is_a_block else None


def _linked(link: re.Match[str]) -> str:
    """A link to a page or a heading stays in brackets, since that may be a table to roll on."""
    page, part, label = link.groups("")
    heading = "" if "^" in part else part[1:]
    return label or f"[[{heading or page}]]"


def html_words(text: str) -> str:
    if "<" in text or "&" in text:
        text = BeautifulSoup(f"<p>{_TAG.sub(_spaced, text)}</p>", "html.parser").get_text()
    return tidy(text)


def _spaced(tag: re.Match[str]) -> str:
    return f" {tag[0]}" if tag[1] else tag[0]
