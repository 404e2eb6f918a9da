"""The words beside the map, as HTML. All that comes from a campaign is escaped."""

from collections.abc import Sequence

import ipywidgets

from decklog.domain.narration import Line
from decklog.handle.moment import Moment
from decklog.render import html
from decklog.render.text import escaped

_STYLE = """<style>
.decklog-map .leaflet-container { background: #d9d9d6; }
.decklog { line-height: 1.4; overflow-wrap: anywhere; }
.decklog h3, .decklog p { margin: 0 0 2px; }
.decklog .faint, .decklog .w0, .decklog th { color: var(--jp-ui-font-color2, #667); }
.decklog .w2 { font-weight: 600; }
.decklog-log { display: flex; flex-direction: column-reverse; height: 480px; overflow-y: auto; }
.decklog-log > div { display: flex; gap: 8px; padding: 2px 6px; white-space: pre-wrap; }
.decklog-log > div:first-child { background: rgba(31, 95, 168, 0.14); margin-bottom: auto; }
.decklog-log .faint { flex: 0 0 3em; text-align: right; font-weight: normal; }
.decklog table { border-collapse: collapse; margin-bottom: 12px; overflow-wrap: normal; }
.decklog caption { font-weight: 600; text-align: left; }
.decklog th, .decklog td { padding: 1px 14px 1px 0; text-align: left; font-weight: normal; }
</style>"""


def heading(title: str, moment: Moment) -> str:
    waiting = f" {moment.waiting.prompt}" if moment.waiting else ""
    return _panel(
        f"<h3>{escaped(title)} · {escaped(moment.chapter)}</h3>"
        f"<p>{escaped(moment.situation + waiting)}</p>"
    )


def caption(moment: Moment, key: str) -> str:
    score = "".join(f"<p>{escaped(line)}</p>" for line in moment.score.lines)
    return _panel(f'{score}<p class="faint">{escaped(key)}</p>')


def log(lines: Sequence[Line]) -> str:
    """Newest first, in a reversed column: the browser then keeps the newest line in view."""
    rows = (
        f'<div class="w{line.weight.value}"><span class="faint">{line.n}</span>'
        f"<span>{'(undone) ' * line.undone}{escaped(line.text)}</span></div>"
        for line in reversed(lines)
    )
    return _panel(f'<div class="decklog-log">{"".join(rows)}</div>')


def sheets(moment: Moment) -> str:
    return _panel("".join(map(html.table, moment.sheets)))


def message(*lines: str) -> str:
    return _panel("".join(f"<p>{escaped(line)}</p>" for line in lines))


def title(text: str) -> str:
    return _panel(f"<h3>{escaped(text)}</h3>")


def styles() -> ipywidgets.HTML:
    return ipywidgets.HTML(_STYLE, layout=ipywidgets.Layout(display="none"))


def _panel(inner: str) -> str:
    return f'<div class="decklog">{inner}</div>'
