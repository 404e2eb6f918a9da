"""HTML whose buttons and forms call Python. Whatever is put in it must already be escaped."""

from collections.abc import Callable
from importlib import resources
from typing import Any

import anywidget
import traitlets

Values = dict[str, Any]
Handler = Callable[[str, Values], object]

_SCRIPT = """
function render({ model, el }) {
  el.classList.add("decklog", "tex2jax_ignore", "mathjax_ignore");
  const draw = () => {
    const open = el.querySelector("details[open]");
    const read = el.querySelector(".paper .story")?.closest(".paper").scrollTop;
    el.innerHTML = model.get("html");
    if (read && !el.querySelector(".refused")) el.querySelector(".paper")?.scrollTo(0, read);
    const same = [...el.querySelectorAll("details")].find(d => d.textContent === open?.textContent);
    if (same && el.querySelector(".refused")) same.replaceWith(open);  // With what was typed in it.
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


class Surface(anywidget.AnyWidget):
    """An element with `data-act` calls the handler with that word, and with its form's values."""

    _esm = _SCRIPT
    _css = resources.files("decklog.widgets").joinpath("console.css").read_text("utf-8")
    html = traitlets.Unicode("").tag(sync=True)

    def __init__(self, handler: Handler | None = None, html: str = "", **layout: str) -> None:
        super().__init__(html=html, layout=layout)
        if handler:
            self.on_msg(lambda _, sent, __: handler(str(sent["act"]), dict(sent["values"])))
