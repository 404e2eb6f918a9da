"""Bar charts, in SVG and in characters."""

from collections.abc import Iterator

from decklog.domain.frozen import Frozen
from decklog.render import style
from decklog.render.svg import opening_tag
from decklog.render.text import escaped

_WIDTH, _ROW, _LABELS, _NOTES = 400, 18, 118, 104
_LONGEST_LABEL = 18
_CHARACTERS = 30


class Bar(Frozen):
    """A rule is drawn from `low` to `high`. If they are equal it is one mark, such as a mean."""

    label: str
    value: float
    low: float
    high: float
    note: str


class BarChart(Frozen):
    title: str
    bars: tuple[Bar, ...]

    @property
    def top(self) -> float:
        return max((max(bar.value, bar.high) for bar in self.bars), default=0) or 1


def as_svg(chart: BarChart) -> str:
    scale, parts = (_WIDTH - _LABELS - _NOTES) / chart.top, []
    for i, bar in enumerate(chart.bars):
        y, low, high = i * _ROW + 2, _LABELS + bar.low * scale, _LABELS + bar.high * scale
        label = f"{bar.label[: _LONGEST_LABEL - 1]}…" if bar.label[_LONGEST_LABEL:] else bar.label
        parts.append(
            f'<text x="{_LABELS - 6}" y="{y + 11}" text-anchor="end">{escaped(label)}'
            f"<title>{escaped(bar.label)}</title></text>"
            f'<rect x="{_LABELS}" y="{y + 1}" width="{bar.value * scale:.1f}" height="12" '
            f'fill="{style.SIDES[0]}" fill-opacity="0.55"/>'
            f'<path d="M{low:.1f} {y - 1}v16m0-8H{high:.1f}m0-8v16" stroke="{style.FIRE}" '
            'stroke-width="1.6" fill="none"/>'
            f'<text x="{_WIDTH - _NOTES + 6}" y="{y + 11}">{escaped(bar.note)}</text>'
        )
    size = f"{_WIDTH} {len(chart.bars) * _ROW + 4}"
    opening = opening_tag(size, chart.title, ' font-size="10" fill="currentColor"')
    return "".join((opening, *parts, "</svg>"))


def as_text(chart: BarChart) -> Iterator[str]:
    width = max((len(bar.label) for bar in chart.bars), default=0)
    yield f"  {chart.title}"
    for bar in chart.bars:
        filled = "█" * round(_CHARACTERS * bar.value / chart.top)
        yield f"    {bar.label:>{width}}  {filled:<{_CHARACTERS}}  {bar.note}"
