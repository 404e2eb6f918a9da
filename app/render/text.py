"""Makes users' text safe to show in a terminal, a page or a shell command."""

import html
import re
import shlex
import sys

_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Replaces the control characters that drive a terminal, reorder a page or break XML."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def escaped(text: str) -> str:
    """The text, made safe to put in HTML or SVG."""
    return html.escape(printable(text))


def quoted(word: str) -> str:
    """Quotes a word for a shell, in double quotation marks unless they are not enough."""
    if re.fullmatch(r"[\w.,:/+-]+", word):
        return word
    if sys.platform != "win32" and re.search(r'["$`\\!]', word):
        return shlex.quote(word)
    return '"{}"'.format(word.replace('"', '""'))
