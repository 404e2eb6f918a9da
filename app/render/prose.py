"""Players' Markdown as HTML that runs nothing and loads nothing."""

from markdown_it import MarkdownIt

from decklog.render.text import printable

_SCHEMES = ("http://", "https://", "mailto:")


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
