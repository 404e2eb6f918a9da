"""A widget that shows HTML and calls Python, and the buttons, fields and dice to put in it.

The functions here escape the text that they are given, and pass HTML through.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import resources
from typing import Any

import anywidget
import ipywidgets
import traitlets

from decklog.domain.chance.cards import card_name
from decklog.domain.errors import DecklogError
from decklog.render.text import escaped

Values = dict[str, Any]
Handler = Callable[[str, Values], object]

_SCRIPT = """
function render({ model, el }) {
  el.classList.add("decklog", "tex2jax_ignore", "mathjax_ignore");
  const draw = () => {
    const opened = el.querySelectorAll("details[open]");
    const read = el.querySelector(".paper .story")?.closest(".paper").scrollTop;
    el.innerHTML = model.get("html");
    if (read && !el.querySelector(".refused")) el.querySelector(".paper")?.scrollTo(0, read);
    const folds = el.querySelector(".refused") ? [...el.querySelectorAll("details")] : [];
    for (const open of opened) {  // After a refusal, each is kept with what was typed in it.
      folds.find(fold => fold.textContent === open.textContent)?.replaceWith(open);
    }
  };
  const send = (act, form) => {
    const fields = form ? [...form.elements].filter(field => field.name) : [];
    const values = fields.map(f => [f.name, f.type === "checkbox" ? f.checked : f.value]);
    model.send({ act, values: Object.fromEntries(values) });
    if (form && "clears" in form.dataset) form.reset();
  };
  el.addEventListener("click", event => {
    const source = event.target.closest("[data-act]");
    if (source) { event.preventDefault(); send(source.dataset.act, source.closest("form")); }
  });
  el.addEventListener("change", event => {
    if (event.target.dataset.change) send(event.target.dataset.change, event.target.form);
  });
  el.addEventListener("submit", event => event.preventDefault());
  el.addEventListener("keydown", event => event.stopPropagation());  // Not to Jupyter's shortcuts.
  let due;  // Text waits for three frames, so that the map comes first and a drag stays smooth.
  model.on("change:html", () => { due ??= setTimeout(() => { due = null; draw(); }, 50); });
  draw();
}
export default { render };
"""
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}
"""The places of each face's pips, on a grid of nine."""
_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


class Surface(anywidget.AnyWidget):
    """Shows HTML, which must already be escaped.

    A click on an element with `data-act` calls the handler with that word, and its form's values.
    """

    _esm = _SCRIPT
    _css = resources.files("decklog.widgets").joinpath("console.css").read_text("utf-8")
    html = traitlets.Unicode("").tag(sync=True)

    def __init__(self, handler: Handler | None = None, html: str = "", **layout: str) -> None:
        super().__init__(html=html, layout=layout)
        if handler:
            self.on_msg(lambda _, sent, __: handler(str(sent["act"]), dict(sent["values"])))

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        """Shows the reason here if the block is refused."""
        try:
            yield
        except DecklogError as error:
            self.html = paragraphs(str(error), kind="refused")


class Displayable:
    """Something that shows as its `widget` when it is the last thing in a notebook's cell."""

    widget: ipywidgets.Widget

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle = self.widget._repr_mimebundle_(**options)
        return dict(bundle[0] if isinstance(bundle, tuple) else bundle)  # anywidget adds metadata.


def stacked(*widgets: ipywidgets.Widget, **layout: str) -> ipywidgets.VBox:
    return ipywidgets.VBox(widgets, layout=layout)


def abreast(*widgets: ipywidgets.Widget, **layout: str) -> ipywidgets.HBox:
    """Puts widgets side by side, or on more lines where the page is too narrow."""
    return ipywidgets.HBox(widgets, layout={"flex_flow": "row wrap"} | layout)


def button(act: str, text: str, *, kind: str = "", title: str = "") -> str:
    hint = f' title="{escaped(title)}" aria-label="{escaped(title)}"' if title else ""
    return f'<button class="{kind}" data-act="{escaped(act)}"{hint}>{escaped(text)}</button>'


def entry(
    name: str,
    label: str,
    value: object = "",
    *,
    hint: str = "",
    kind: str = "text",
    remark: str = "",
) -> str:
    contents = f'value="{escaped(str(value))}" placeholder="{escaped(hint)}"'
    return _labelled(label, f'<input type="{kind}" name="{escaped(name)}" {contents}>', remark)


def text_box(name: str, label: str, text: str) -> str:
    attributes = f'name="{escaped(name)}" aria-label="{escaped(label)}" rows="8"'
    return f"<textarea {attributes}>{escaped(text)}</textarea>"


def tick(name: str, label: str, on: bool = False) -> str:
    box = f'<input type="checkbox" name="{escaped(name)}"{" checked" if on else ""}>'
    return f'<label class="tick">{box}{escaped(label)}</label>'


def menu(
    name: str,
    label: str,
    options: dict[str, str],
    chosen: object = "",
    *,
    act: str = "",
    remark: str = "",
) -> str:
    """`options` has the text for each value. With an `act`, a change is sent at once."""
    items = "".join(
        f'<option value="{escaped(value)}"{" selected" if value == str(chosen) else ""}>'
        f"{escaped(text)}</option>"
        for value, text in options.items()
    )
    attributes = (
        f'name="{escaped(name)}" aria-label="{escaped(label or name)}" data-change="{escaped(act)}"'
    )
    return _labelled(label, f"<select {attributes}>{items}</select>", remark)


def paragraphs(*lines: str, kind: str = "") -> str:
    return "".join(f'<p class="{kind}">{escaped(line)}</p>' for line in lines if line)


def row(*controls: str, clears: bool = False) -> str:
    """A form on one line. One that `clears` is emptied when it is sent."""
    return f'<form class="row"{" data-clears" if clears else ""}>{"".join(controls)}</form>'


def fold(summary: str, html: str, *, is_open: bool = False) -> str:
    tag = "<details open>" if is_open else "<details>"
    return f"{tag}<summary>{escaped(summary)}</summary>{html}</details>"


def paper(html: str) -> str:
    """A page that lies over the console, until its button sends `close`."""
    return f'<div class="paper">{button("close", "Close", kind="close")}{html}</div>'


def _labelled(label: str, control: str, remark: str) -> str:
    after = f'<small class="faint">{escaped(remark)}</small>' if remark else ""
    return f"<label><span>{escaped(label)}</span>{control}{after}</label>"


def die_face(face: int, sides: int, labels: Sequence[int] = ()) -> str:
    """A die that shows that number. One with a negative label shows its signs."""
    if labels or sides > 6:
        sign = "+" if face > 0 > min(labels, default=0) else ""
        return f'<b class="die" title="d{sides:d}">{sign}{face:d}</b>'
    spots = (divmod(int(place), 3) for place in _PIPS[face])
    pips = "".join(f'<circle cx="{4 + 5 * x}" cy="{4 + 5 * y}" r="1.7"/>' for y, x in spots)
    return f'<svg class="die" viewBox="0 0 18 18" role="img" aria-label="{face}">{pips}</svg>'


def card_face(name: str) -> str:
    return f'<b class="card {name[-1]}" title="{card_name(name)}">{name[:-1]}{_SUITS[name[-1]]}</b>'
