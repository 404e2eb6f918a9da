"""A short document, such as a dispute sheet, that reads alike in a terminal and on a page."""

import textwrap
from collections.abc import Iterator

from decklog.domain.frozen import Frozen
from decklog.domain.scene import Scene, Sheet
from decklog.render import charts, html, svg
from decklog.render.charts import BarChart
from decklog.render.columns import in_columns
from decklog.render.text import escaped, printable

_COLUMNS = 100
_MARK = "◀"

STYLE = """
.decklog-page { max-width: 52rem; line-height: 1.5; overflow-wrap: anywhere; }
.decklog-page h1 { margin: 0 0 .5rem; font-size: 1.7rem; line-height: 1.2; }
.decklog-page h2 { margin: 1.6rem 0 .4rem; padding-top: .6rem; border-top: 1px solid #d5dde3;
  color: #5f7180; font: 600 .8rem system-ui, "DejaVu Sans", sans-serif; letter-spacing: .06em;
  text-transform: uppercase; }
.decklog-page p { margin: .4rem 0; white-space: pre-wrap; }
.decklog-page .lead { padding: .6rem 1rem; border-left: 4px solid #1f5fa8; background: #1f5fa818; }
.decklog-page .alarm { padding: .6rem 1rem; border-left: 4px solid #b5322a; background: #b5322a18; }
.decklog-page .working { font: .75rem "DejaVu Sans Mono", monospace; margin-left: 1.5rem; }
.decklog-page table { margin: .6rem 0; border-collapse: collapse; overflow-wrap: break-word;
  font: .85rem system-ui, "DejaVu Sans", sans-serif; }
.decklog-page caption { text-align: left; font-weight: 600; white-space: nowrap; }
.decklog-page th, .decklog-page td { padding: .15rem 1.2rem .15rem .4rem; text-align: left; }
.decklog-page th { color: #5f7180; font-weight: normal; border-bottom: 1px solid #d5dde3; }
.decklog-page tr.marked td { background: #f08a0033; font-weight: 600; }
.decklog-page figure { display: inline-block; width: 25rem; max-width: 100%;
  margin: .4rem .6rem .4rem 0; vertical-align: top; break-inside: avoid; }
.decklog-page figure img { display: block; max-width: 100%; }
.decklog-page .byline { margin-top: 1.2rem; }
.decklog-page .prose p { white-space: normal; }
.decklog-page .prose :is(h1, h2, h3) { margin: .6rem 0 .2rem; padding: 0; border: 0; color: inherit;
  font: bold 1.1rem Georgia, "DejaVu Serif", serif; letter-spacing: 0; text-transform: none; }
.decklog-page figcaption, .decklog-page .byline {
  color: #5f7180; font: .8rem system-ui, "DejaVu Sans", sans-serif; }
"""


class Heading(Frozen):
    text: str


class Paragraph(Frozen):
    """A paragraph. Its `style` is blank, or `lead`, `alarm` or `working`."""

    text: str
    style: str = ""


class Grid(Frozen):
    sheet: Sheet
    marked: tuple[int, ...] = ()


class Drawing(Frozen):
    """A picture in SVG, which a terminal leaves out."""

    scene: Scene
    caption: str


class Prose(Frozen):
    """A player's own words."""

    byline: str
    markdown: str


class Photo(Frozen):
    """A photograph, of which a terminal shows only the number and caption."""

    n: int
    jpeg: bytes
    caption: str


Block = Heading | Paragraph | Grid | Drawing | BarChart | Prose | Photo


class Document(Frozen):
    title: str
    blocks: tuple[Block, ...]

    def text(self) -> str:
        lines = [self.title, *(line for block in self.blocks for line in _lines(block))]
        return printable("\n".join(lines))

    def body(self) -> str:
        """The document in HTML, for a page that has its `STYLE` already."""
        title = f"<h1>{escaped(self.title)}</h1>" if self.title else ""
        return f'<div class="decklog-page">{title}{"".join(map(_html, self.blocks))}</div>'

    def fragment(self) -> str:
        return f"<style>{STYLE}</style>{self.body()}"

    def page(self) -> str:
        """The document as one web page that loads nothing and runs nothing."""
        return (
            '<!doctype html><html lang="en"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            '<meta http-equiv="Content-Security-Policy" '
            "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">"
            f"<title>{escaped(self.title)}</title></head>"
            '<body style="max-width: 52rem; margin: 2rem auto; padding: 0 1rem; color: #1d2a35; '
            "background: #fdfcf9; font-family: Georgia, 'DejaVu Serif', serif\">"
            f"{self.fragment()}</body></html>"
        )


def _html(block: Block) -> str:
    match block:
        case Heading():
            return f"<h2>{escaped(block.text)}</h2>"
        case Paragraph():
            return f'<p class="{block.style}">{escaped(block.text)}</p>'
        case Grid():
            return html.table(block.sheet, block.marked)
        case Prose():
            from decklog.render import markdown_reader

            words = f'<div class="prose">{markdown_reader.as_html(block.markdown)}</div>'
            return f'<p class="byline">{escaped(block.byline)}</p>{words}'
        case Photo():
            picture, caption = html.photograph(block.jpeg, block.caption), block.caption
        case Drawing():
            picture, caption = svg.picture(block.scene, block.caption), block.caption
        case BarChart():
            picture, caption = charts.as_svg(block), block.title
    return f"<figure><figcaption>{escaped(caption)}</figcaption>{picture}</figure>"


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Heading():
            yield from ("", block.text.upper())
        case Paragraph(style="working"):
            yield f"    {block.text}"
        case Paragraph():
            for paragraph in block.text.split("\n"):
                yield from textwrap.wrap(paragraph, _COLUMNS, break_long_words=False)
        case Prose():
            yield from ("", block.byline)
            for line in block.markdown.splitlines():
                wrapped = textwrap.wrap(line, _COLUMNS - 4, break_long_words=False)
                yield from [f"    {part}" for part in wrapped] or [""]
        case Photo():
            yield f"    [Photograph {block.n}{f': {block.caption}' if block.caption else ''}]"
        case Grid():
            yield from _grid(block.sheet.without_blank_columns(), block.marked)
        case BarChart():
            yield from charts.as_text(block)


def _grid(sheet: Sheet, marked: tuple[int, ...]) -> Iterator[str]:
    if sheet.title:
        yield sheet.title
    for i, row in enumerate(in_columns((sheet.columns, *sheet.rows)), start=-1):
        for n, line in enumerate(row):
            yield f"  {line}  {_MARK if i in marked and n == 0 else ''}".rstrip()
