"""Plain ipywidgets, for the widgets that are not part of the console."""

import ipywidgets

from decklog.render.text import escaped


class Words(ipywidgets.HTML):  # type: ignore[misc]
    """Paragraphs of text. Neither markup nor dollar signs in it mean anything."""

    def __init__(self, *lines: str, tag: str = "p", **layout: str) -> None:
        super().__init__(layout=layout, _dom_classes=("tex2jax_ignore", "mathjax_ignore"))
        self._tag = tag
        self.say(*lines)

    def say(self, *lines: str) -> None:
        style = 'style="line-height: 1.4; margin: .4em 0"'
        self.value = "".join(f"<{self._tag} {style}>{escaped(x)}</{self._tag}>" for x in lines if x)


def stacked(*widgets: ipywidgets.Widget, **layout: str) -> ipywidgets.VBox:
    return ipywidgets.VBox(widgets, layout=layout)


def abreast(*widgets: ipywidgets.Widget, **layout: str) -> ipywidgets.HBox:
    """Puts widgets side by side, or on more lines where the page is too narrow."""
    return ipywidgets.HBox(widgets, layout={"flex_flow": "row wrap"} | layout)
