"""Buttons, fields and forms for a `Surface`. Text is escaped here, and HTML is passed through."""

from decklog.render.text import escaped


def button(act: str, text: str, *, kind: str = "", title: str = "") -> str:
    hint = f' title="{escaped(title)}" aria-label="{escaped(title)}"' * bool(title)
    return f'<button class="{kind}" data-act="{escaped(act)}"{hint}>{escaped(text)}</button>'


def entry(name: str, label: str, value: object = "", *, hint: str = "", kind: str = "text") -> str:
    contents = f'value="{escaped(str(value))}" placeholder="{escaped(hint)}"'
    return _labelled(label, f'<input type="{kind}" name="{escaped(name)}" {contents}>')


def text_box(name: str, label: str, text: str) -> str:
    attributes = f'name="{escaped(name)}" aria-label="{escaped(label)}" rows="8"'
    return f"<textarea {attributes}>{escaped(text)}</textarea>"


def tick(name: str, label: str, on: bool = False) -> str:
    box = f'<input type="checkbox" name="{escaped(name)}"{" checked" * on}>'
    return f'<label class="tick">{box}{escaped(label)}</label>'


def menu(
    name: str, label: str, options: dict[str, str], chosen: object = "", *, act: str = ""
) -> str:
    """`options` has the text for each value. With an `act`, a change is sent at once."""
    items = "".join(
        f'<option value="{escaped(value)}"{" selected" * (value == str(chosen))}>'
        f"{escaped(text)}</option>"
        for value, text in options.items()
    )
    attributes = (
        f'name="{escaped(name)}" aria-label="{escaped(label or name)}" data-change="{escaped(act)}"'
    )
    return _labelled(label, f"<select {attributes}>{items}</select>")


def paragraphs(*lines: str, kind: str = "") -> str:
    return "".join(f'<p class="{kind}">{escaped(line)}</p>' for line in lines if line)


def row(*controls: str, clears: bool = False) -> str:
    """A form on one line. One that `clears` is emptied when it is sent."""
    return f'<form class="row"{" data-clears" * clears}>{"".join(controls)}</form>'


def fold(summary: str, html: str) -> str:
    return f"<details><summary>{escaped(summary)}</summary>{html}</details>"


def paper(html: str) -> str:
    """A page that lies over the console, until its button sends `close`."""
    return f'<div class="paper">{button("close", "Close", kind="close")}{html}</div>'


def _labelled(label: str, control: str) -> str:
    return f"<label><span>{escaped(label)}</span>{control}</label>"
